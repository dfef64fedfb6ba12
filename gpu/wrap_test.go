package gpu_test

import (
	"errors"
	"fmt"
	"math"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"
	"unsafe"

	"github.com/devmath-go/devmath/gpu"
	"github.com/devmath-go/devmath/internal/check/suite"
)

// The card is opened twice, and the second opening stands for another library: only the driver knows its memory.
func TestWrap(t *testing.T) {
	onEach(t, func(t *testing.T, dev *gpu.Device) {
		library := must(dev.Info().Open())
		defer library.Close()
		x := suite.Ramp(1 << 19) // whole pages, so that the driver adds no room
		theirs := must(gpu.Upload(library, x))
		s, wrapped := must(dev.NewStream()), must(gpu.Wrap[float32](dev, theirs.Slice(3, 9).Pointer(), len(x)-3))
		check(t, errors.Join(gpu.Exp(s, wrapped, wrapped), wrapped.Free()))
		if err := gpu.Exp(s, wrapped, wrapped); !errors.Is(err, gpu.ErrFreed) || wrapped.Pointer() != 0 {
			t.Errorf("got %v after Free", err)
		}

		address := theirs.Pointer()
		for cause, c := range map[string]struct {
			pointer uintptr
			n       int
		}{
			"negative length":     {address, -1},
			"not aligned":         {address + 2, 1},
			"room for 524287":     {address + 4, len(x)},
			"room for 524288":     {address, math.MaxInt},
			"the address 0x0: ":   {0, 1},
			"gpu.Wrap: the addre": {uintptr(unsafe.Pointer(&x[0])), 1},
		} {
			if _, err := gpu.Wrap[float32](dev, c.pointer, c.n); !strings.Contains(fmt.Sprint(err), cause) {
				t.Errorf("got %v, want %q", err, cause)
			}
		}

		must(gpu.Wrap[int8](dev, address, 1))
		check(t, dev.Close())
		if !slices.Equal(download(t, library, theirs), append(x[:3:3], expOf(x[3:])...)) {
			t.Error("the owner does not find the results in its memory")
		}
	})
}

func TestWrapOfAnotherDevice(t *testing.T) {
	dev := openReal(t)
	for _, info := range must(gpu.Devices()) {
		if info.Platform != dev.Info().Platform || info.Index == dev.Info().Index {
			continue
		}
		other := must(info.Open())
		defer other.Close()
		if _, err := gpu.Wrap[float32](dev, must(gpu.Alloc[float32](other, 1)).Pointer(), 1); !strings.Contains(fmt.Sprint(err), "on the device with index") {
			t.Errorf("got %v", err)
		}
		return
	}
	t.Skip("needs two GPUs")
}

func TestWrapOfABuffer(t *testing.T) {
	onEach(t, func(t *testing.T, dev *gpu.Device) {
		pairs := must(gpu.Upload(dev, []float32{1, 2, 3, 4, 5}))
		if _, err := gpu.Wrap[complex64](dev, pairs.Pointer(), 3); err == nil {
			t.Error("three complex numbers fit in five floats")
		}
		z := must(gpu.Wrap[complex64](dev, pairs.Slice(1, 5).Pointer(), 2))
		if check(t, gpu.Conj(dev, z, z)); !slices.Equal(download(t, dev, pairs), []float32{1, 2, -3, 4, -5}) {
			t.Errorf("got %v", download(t, dev, pairs))
		}
		check(t, pairs.Free())
		if err := gpu.Conj(dev, z, z); !errors.Is(err, gpu.ErrFreed) {
			t.Errorf("got %v once the memory is freed", err)
		}
	})
}

func TestWhatIsLentIsNotCollected(t *testing.T) {
	dev, f := openFake(t)
	if must(gpu.Alloc[float32](dev, 9)).Pointer() == 0 || must(dev.NewStream()).Handle() == 0 {
		t.Fatal("an address or a handle is zero")
	}
	lent := f.held()
	must(gpu.Alloc[float32](dev, 9))
	eventually(t, "a forgotten buffer is freed", func() bool { return f.held() <= lent })
	runtime.GC()
	time.Sleep(10 * time.Millisecond)
	if f.held() != lent {
		t.Error("a buffer or a stream that another library may be using was released")
	}
}
