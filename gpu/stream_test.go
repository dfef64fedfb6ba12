package gpu_test

import (
	"context"
	"errors"
	"runtime"
	"runtime/debug"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/devmath-go/devmath/expr"
	"github.com/devmath-go/devmath/gpu"
	"github.com/devmath-go/devmath/internal/check/suite"
	"github.com/devmath-go/devmath/internal/driver"
	"github.com/devmath-go/devmath/vecmath"
)

func download[T gpu.Element](t *testing.T, dev *gpu.Device, b *gpu.Buffer[T]) []T {
	t.Helper()
	s := make([]T, b.Len())
	check(t, gpu.Copy(dev, gpu.Host(s), b))
	return s
}

func (f *fake) queued() (work int) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	for _, queue := range f.streams {
		work += len(queue)
	}
	return work
}

// eventually collects garbage until a condition holds.
func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(10 * time.Second); !holds(); time.Sleep(time.Millisecond) {
		if runtime.GC(); time.Now().After(deadline) {
			t.Fatal("never happened:", what)
		}
	}
}

func TestStreamRunsInOrder(t *testing.T) {
	onEach(t, func(t *testing.T, dev *gpu.Device) {
		x, s := suite.Ramp(100_003), must(dev.NewStream())
		want := slices.Clone(x)
		a, b := must(gpu.Upload(s, x)), must(gpu.Alloc[float32](dev, len(x)))
		// Each of these must see the work that is queued before it.
		for name, read := range map[string]func() []float32{
			"Wait":                 func() []float32 { check(t, s.Wait()); return download(t, must(dev.NewStream()), a) },
			"Wait on the device":   func() []float32 { check(t, dev.Wait()); return download(t, must(dev.NewStream()), a) },
			"a copy on the stream": func() []float32 { return download(t, s, a) },
			"a copy on the device": func() []float32 { return download(t, dev, a) },
			"Free of another buffer": func() []float32 {
				check(t, must(gpu.Alloc[int8](dev, 1)).Free())
				return download(t, must(dev.NewStream()), a)
			},
		} {
			for range 20 {
				check(t, errors.Join(gpu.Cos(s, b, a), gpu.Add(s, b, b, a), gpu.Copy(s, a, b)))
				cosines := make([]float32, len(x))
				vecmath.Cos(cosines, want)
				vecmath.Add(want, cosines, want)
			}
			if !slices.Equal(read(), want) {
				t.Errorf("after %s, the buffer is wrong", name)
			}
		}
	})
}

func TestStreamOnlyQueues(t *testing.T) {
	dev, f := openFake(t)
	s, other, b := must(dev.NewStream()), must(dev.NewStream()), must(gpu.Upload(dev, suite.Ramp(99)))
	check(t, errors.Join(gpu.Exp(s, b, b), gpu.Copy(s, b.Slice(0, 9), b.Slice(9, 18)), other.Wait(), other.Close()))
	check(t, gpu.Exp(dev, gpu.Host(suite.Ramp(9)), gpu.Host(suite.Ramp(9))))
	if got := f.queued(); got != 2 {
		t.Errorf("%d operations are queued, want 2", got)
	}
	if check(t, s.Wait()); f.queued() != 0 {
		t.Error("work is queued after Wait")
	}
}

func TestWaitReturnsTheFirstFailure(t *testing.T) {
	dev, f := openFake(t)
	s, b := must(dev.NewStream()), must(gpu.Alloc[float32](dev, 9))
	if gpu.Exp(s, b, b.Slice(0, 3)) == nil {
		t.Error("different lengths were accepted")
	}
	check(t, s.Wait())

	first, second := errors.New("first"), errors.New("second")
	check(t, gpu.Exp(s, b, b))
	for _, failure := range []error{first, second} {
		f.fail = func(method string) error {
			if method == "Wait" {
				return failure
			}
			return nil
		}
		check(t, must(gpu.Alloc[float32](dev, 0)).Free()) // which waits, and must leave the error to the stream
	}
	f.fail = nil
	if err := s.Wait(); !errors.Is(err, first) {
		t.Errorf("got %v, want the first failure", err)
	}
	check(t, s.Wait())

	f.fail = func(string) error { return second }
	launched := gpu.Exp(s, b, b)
	f.fail = nil
	if closed := s.Close(); !errors.Is(launched, gpu.ErrLaunch) || !errors.Is(closed, second) {
		t.Errorf("a failed launch gives %v, and then Close %v", launched, closed)
	}
}

// The fake panics if work runs on memory or with a kernel that is gone.
func TestReleasingWithWorkQueued(t *testing.T) {
	onEach(t, func(t *testing.T, dev *gpu.Device) {
		x, s := suite.Ramp(1<<20), must(dev.NewStream())
		from, to := must(gpu.Upload(dev, x)), must(gpu.Alloc[float32](dev, len(x)))
		check(t, errors.Join(gpu.Exp(s, to, from), from.Free()))
		if !slices.Equal(download(t, s, to), expOf(x)) {
			t.Error("freeing the input changed the result")
		}
		if err := gpu.Exp(s, to, from); !errors.Is(err, gpu.ErrFreed) {
			t.Errorf("got %v for a freed buffer", err)
		}

		closed := must(s.NewStream())
		check(t, errors.Join(gpu.Log(closed, to, to), closed.Close(), closed.Close(), gpu.Exp(s, to, to), dev.Close(), s.Close()))
		for _, err := range []error{gpu.Exp(closed, to, to), gpu.Exp(s, to, to), s.Wait()} {
			if !errors.Is(err, gpu.ErrClosed) {
				t.Errorf("got %v on a closed stream", err)
			}
		}
	})
}

func TestForgottenWithWorkQueued(t *testing.T) {
	dev, f := openFake(t)
	x, to := suite.Ramp(99), must(gpu.Alloc[float32](dev, 99))
	check(t, errors.Join(gpu.Exp(dev, to, to), gpu.Copy(dev, to, gpu.Host(x))))
	before := f.held()
	check(t, gpu.Exp(must(dev.NewStream()), to, must(gpu.Upload(dev, x))))
	eventually(t, "the stream and the buffer are released", func() bool { return f.held() == before })
	if !slices.Equal(download(t, dev, to), expOf(x)) {
		t.Error("the queued work was lost")
	}
}

func softmaxOfScaled(f *expr.Formula) {
	x := expr.Mul(expr.Input[float32](f, "x"), expr.Parameter[float32](f, "scale"))
	e := expr.Exp(expr.Sub(x, expr.MaxOf(x)))
	f.Output("y", expr.Div(e, expr.Sum(e)))
}

// Goroutines share one stream, and so its temporaries. Their programs are collected while the work is queued.
func TestFormulasOnOneStream(t *testing.T) {
	dev := openReal(t)
	s := must(dev.NewStream())
	var all sync.WaitGroup
	for i, columns := range []int{100, 70_001, 300_000} {
		all.Go(func() {
			want := suite.Ramp(2 * columns)
			p, b := expr.MustCompile(softmaxOfScaled), must(gpu.Upload(dev, want))
			for round := range 3 {
				scale, rows := expr.Scalar("scale", 1+i+round*columns), expr.RowLength(columns)
				err := errors.Join(
					p.Run(t.Context(), expr.Slice("x", want), expr.Slice("y", want), scale, rows),
					gpu.Run(t.Context(), s, p, gpu.Bind("x", b), gpu.Bind("y", b), scale, rows))
				if err != nil {
					t.Error(err)
				}
			}
			runtime.GC()
			got := make([]float32, len(want))
			if err := gpu.Copy(s, gpu.Host(got), b); err != nil || !slices.Equal(got, want) {
				t.Errorf("rows of %d are wrong: %v", columns, err)
			}
		})
	}
	all.Wait()
	check(t, s.Wait())
}

func TestStreamOfNoDevice(t *testing.T) {
	for _, dev := range []*gpu.Device{nil, {}} {
		s, err := dev.NewStream()
		if !errors.Is(err, gpu.ErrNoDevice) || !errors.Is(s.Wait(), gpu.ErrNoDevice) || dev.Handle() != 0 || dev.Close() != nil {
			t.Errorf("got %v", err)
		}
	}
}

// BenchmarkQueueing times calls on 4,096 elements, with one wait for each 200.
func BenchmarkQueueing(b *testing.B) {
	dev, err := gpu.Open()
	if err != nil {
		b.Skip("needs a GPU:", err)
	}
	defer dev.Close()
	s, x, y := must(dev.NewStream()), must(gpu.Upload(dev, suite.Ramp(4096))), must(gpu.Alloc[float32](dev, 4096))
	scaled := expr.MustCompile(func(f *expr.Formula) {
		f.Output("y", expr.Exp(expr.Mul(expr.Input[float32](f, "x"), expr.Parameter[float32](f, "scale"))))
	})
	formula := func(p *expr.Program, columns int) func(int) error {
		return func(i int) error {
			return gpu.Run(context.Background(), s, p, gpu.Bind("x", x), gpu.Bind("y", y), expr.Scalar("scale", i), expr.RowLength(columns))
		}
	}
	for i, call := range []func(int) error{
		func(int) error { return gpu.Exp(s, y, x) }, formula(scaled, 4096), formula(expr.MustCompile(softmaxOfScaled), 64), formula(expr.MustCompile(softmaxOfScaled), 4096),
	} {
		b.Run([]string{"function", "formula", "rows", "one-row"}[i], func(b *testing.B) {
			b.ReportAllocs()
			err := call(0)
			for i := 1; b.Loop() && err == nil; i++ {
				if err = call(i); i%200 == 0 && err == nil {
					err = s.Wait()
				}
			}
			if err = errors.Join(err, s.Wait()); err != nil {
				b.Fatal(err)
			}
		})
	}
}

// A countingDriver is the machine's own, and counts the calls that wait or may wait.
type countingDriver struct {
	driver.Device
	waits atomic.Int64
}

func (c *countingDriver) Wait(s driver.Stream) error { c.waits.Add(1); return c.Device.Wait(s) }

func (c *countingDriver) Free(p driver.Pointer) error { c.waits.Add(1); return c.Device.Free(p) }

func TestWhichFormulasWait(t *testing.T) {
	openReal(t)
	counting := &countingDriver{Device: must(must(driver.Devices())[0].Open())}
	gpu.UseFakeDevices(t, counting)
	dev := must(gpu.Open())
	defer dev.Close()
	defer debug.SetGCPercent(debug.SetGCPercent(-1)) // as what is collected is waited for
	s := must(dev.NewStream())
	centered := func(x expr.Value) expr.Value { return expr.Sub(x, expr.Mean(x)) }
	for name, c := range map[string]struct {
		write                  func(x expr.Value) expr.Value
		rows, columns, outputs int
		waits                  bool
	}{
		"short rows":    {centered, 50, 20, 1000, false},
		"long rows":     {centered, 2, 300_000, 600_000, false},
		"one sum":       {expr.Sum, 1, 300_000, 1, false},
		"ColumnSum":     {expr.ColumnSum, 5000, 20, 20, false},
		"over the rows": {func(x expr.Value) expr.Value { return expr.Sub(x, expr.Sum(expr.Sum(x))) }, 50, 20, 1000, true},
	} {
		p := expr.MustCompile(func(f *expr.Formula) { f.Output("y", c.write(expr.Input[float32](f, "x"))) })
		x, want := suite.Ramp(c.rows*c.columns), make([]float32, c.outputs)
		check(t, p.Run(t.Context(), expr.Slice("x", x), expr.Slice("y", want), expr.RowLength(c.columns)))
		from, to := must(gpu.Upload(dev, x)), must(gpu.Alloc[float32](dev, c.outputs))
		for range 2 { // the first run finds room for its temporaries
			counting.waits.Store(0)
			check(t, gpu.Run(t.Context(), s, p, gpu.Bind("x", from), gpu.Bind("y", to), expr.RowLength(c.columns)))
		}
		if waits := counting.waits.Load() > 0; waits != c.waits {
			t.Errorf("%s: the call waited %d times", name, counting.waits.Load())
		}
		if !slices.Equal(download(t, s, to), want) {
			t.Errorf("%s: the result is wrong", name)
		}
	}
}
