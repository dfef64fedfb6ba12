package gpu_test

import (
	"errors"
	"slices"
	"sync"
	"unsafe"

	"github.com/devmath-go/devmath/internal/check/suite"
	codegen "github.com/devmath-go/devmath/internal/codegen/gpu"
	"github.com/devmath-go/devmath/internal/driver"
)

// A fake is a driver in Go. It runs the CPU's kernels, holds work back until its stream is waited for,
// refuses memory that is neither its own nor pinned, counts what is held, and fails on request.
type fake struct {
	mutex    sync.Mutex
	regions  map[driver.Pointer][]byte
	streams  map[driver.Stream][]func()
	programs map[uintptr]codegen.Program
	serial   uintptr
	host     int
	compiles int
	readOnly bool // whether it takes what it is asked to register for a read-only mapping
	// fail, if set, gives the error of each call.
	fail func(method string) error
}

func newFake() *fake {
	return &fake{regions: map[driver.Pointer][]byte{}, streams: map[driver.Stream][]func(){}, programs: map[uintptr]codegen.Program{}}
}

func (f *fake) held() int {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	return len(f.regions) + len(f.streams) + len(f.programs)
}

func (f *fake) do(method string, work func()) error {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if f.fail != nil {
		if err := f.fail(method); err != nil {
			return err
		}
	}
	work()
	return nil
}

func (f *fake) add(memory []byte) driver.Pointer {
	p := driver.Pointer(unsafe.Pointer(&memory[0]))
	f.regions[p] = memory
	return p
}

func (f *fake) at(p driver.Pointer, bytes int) []byte {
	for start, region := range f.regions {
		if offset := int(p - start); p >= start && offset+bytes <= len(region) {
			return region[offset : offset+bytes]
		}
	}
	panic("the device was given memory that it cannot reach")
}

func (f *fake) Alloc(bytes int) (p driver.Pointer, err error) {
	if bytes > 1<<30 {
		return 0, driver.ErrOutOfMemory
	}
	err = f.do("Alloc", func() { p = f.add(slices.Repeat([]byte{0xA5}, bytes)) })
	return p, err
}

func (f *fake) Free(p driver.Pointer) error { return f.do("Free", func() { delete(f.regions, p) }) }

func (f *fake) Locate(p driver.Pointer) (found driver.Range, err error) {
	err = errors.New("no such memory")
	f.do("Locate", func() {
		for start, region := range f.regions {
			if end := start + driver.Pointer(len(region)); start <= p && p < end {
				found, err = driver.Range{Start: start, End: end}, nil
			}
		}
	})
	return found, err
}

func (f *fake) FreeMemory() (int64, error) { return int64(-f.held()), nil }

func (f *fake) AllocHost(bytes int) (p unsafe.Pointer, err error) {
	err = f.do("AllocHost", func() {
		p = unsafe.Pointer(&f.regions[f.add(make([]byte, bytes))][0])
		f.host += bytes
	})
	return p, err
}

func (f *fake) FreeHost(p unsafe.Pointer) error { return f.Free(driver.Pointer(p)) }

func (f *fake) Register(p unsafe.Pointer, bytes int) (driver.Registration, error) {
	release := func() error { return f.Free(driver.Pointer(p)) }
	return driver.Registration{ReadOnly: f.readOnly, Release: release}, f.do("Register", func() { f.add(unsafe.Slice((*byte)(p), bytes)) })
}

func (f *fake) Compile(source codegen.Source) (function driver.Function, err error) {
	p, plain := source.(codegen.Program)
	if !plain {
		return function, errors.ErrUnsupported
	}
	err = f.do("Compile", func() {
		f.serial++
		f.compiles++
		f.programs[f.serial], function.Entry = p, f.serial
	})
	return function, err
}

func (f *fake) Load([]byte, string) (driver.Function, error) {
	return driver.Function{}, errors.ErrUnsupported
}

func (f *fake) Unload(function driver.Function) error {
	return f.do("Unload", func() { delete(f.programs, function.Entry) })
}

func (f *fake) NewStream() (s driver.Stream, err error) {
	err = f.do("NewStream", func() {
		f.serial++
		s = driver.Stream(f.serial)
		f.streams[s] = nil
	})
	return s, err
}

func (f *fake) DestroyStream(s driver.Stream) error {
	return f.do("DestroyStream", func() { delete(f.streams, s) })
}

func (f *fake) enqueue(method string, s driver.Stream, work func()) error {
	return f.do(method, func() { f.streams[s] = append(f.streams[s], work) })
}

func (f *fake) Copy(s driver.Stream, dst, src driver.Pointer, bytes int) error {
	return f.enqueue("Copy", s, func() { copy(f.at(dst, bytes), f.at(src, bytes)) })
}

func (f *fake) Zero(s driver.Stream, p driver.Pointer, bytes int) error {
	return f.enqueue("Zero", s, func() { clear(f.at(p, bytes)) })
}

var kernelsByName = sync.OnceValue(func() map[string]suite.Kernel {
	byName := map[string]suite.Kernel{}
	for _, k := range suite.All() {
		byName[k.Name] = k
	}
	return byName
})

func (f *fake) Launch(s driver.Stream, function driver.Function, grid codegen.Grid, args []uint64) error {
	args = slices.Clone(args)
	return f.enqueue("Launch", s, func() {
		p, n := f.programs[function.Entry], int(args[len(args)-1])
		var views []suite.Slice
		for i, param := range p.Params {
			views = append(views, suite.Slice{Elem: param.Elem, Bytes: f.at(driver.Pointer(args[i]), n*param.Elem.Size())})
		}
		kernelsByName()[p.Name].Vector(suite.Cut(views, 0, min(n, grid.Blocks*p.PerBlock())))
	})
}

func (f *fake) Wait(s driver.Stream) error {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	queue := f.streams[s]
	f.streams[s] = nil
	if f.fail != nil {
		if err := f.fail("Wait"); err != nil {
			return err
		}
	}
	for _, work := range queue {
		work()
	}
	return nil
}

func (f *fake) Close() error { return nil }
