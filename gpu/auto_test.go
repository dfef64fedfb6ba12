package gpu_test

import (
	"errors"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/devmath-go/devmath/expr"
	"github.com/devmath-go/devmath/gpu"
	"github.com/devmath-go/devmath/internal/check/suite"
	"github.com/devmath-go/devmath/internal/check/suite/ongpu"
	"github.com/devmath-go/devmath/internal/check/suite/random"
	codegen "github.com/devmath-go/devmath/internal/codegen/gpu"
	"github.com/devmath-go/devmath/internal/driver"
)

// A watched device counts its kernels, and reports a failure after so many waits.
type watched struct {
	driver.Device
	waitsLeft, loaded atomic.Int64
}

func (w *watched) Wait(s driver.Stream) error {
	if err := w.Device.Wait(s); err != nil || w.waitsLeft.Add(-1) >= 0 {
		return err
	}
	return gpu.ErrOutOfMemory
}

func (w *watched) Compile(s codegen.Source) (driver.Function, error) {
	w.loaded.Add(1)
	return w.Device.Compile(s)
}

func (w *watched) Unload(f driver.Function) error {
	w.loaded.Add(-1)
	return w.Device.Unload(f)
}

func openWatched(t *testing.T) (*gpu.Auto, *watched) {
	openReal(t)
	w := &watched{Device: must(must(driver.Devices())[0].Open())}
	w.waitsLeft.Store(1 << 40)
	gpu.UseFakeDevices(t, w)
	auto := gpu.OpenAuto(gpu.WithStaging(1 << 20))
	t.Cleanup(func() { check(t, auto.Close()) })
	return auto, w
}

// Each wait of a run in place fails in turn, after its piece was computed.
func TestAutoResumesOnCPU(t *testing.T) {
	auto, w := openWatched(t)
	f := random.New(1)
	for _, trial := range []*random.Trial{
		f.Trial(random.Matrix{Rows: 100, Columns: 300}), f.Trial(random.Matrix{Rows: 2, Columns: 66_000}),
		random.Deep(0).Trial(random.Matrix{Rows: 1, Columns: 40_000}),
	} {
		for waits := int64(0); ; waits += 1 + waits/4 {
			args, verify := relocated(t, auto.Device(), trial, true, func() ongpu.Place { return allPlaces[waits%2] })
			w.waitsLeft.Store(waits)
			choice := must(gpu.RunFavouringGPU(t.Context(), auto, trial.Program, args...))
			if verify(); choice.Side == gpu.GPU && waits > 1 {
				break
			}
			if choice.Reason != gpu.DeviceFailed || !errors.Is(choice.Cause, gpu.ErrOutOfMemory) {
				t.Fatalf("after %d waits: %v", waits, choice)
			}
		}
	}
}

func TestAutoForcedAndResident(t *testing.T) {
	auto, _ := openWatched(t)
	x, y := suite.Ramp(100), make([]float32, 100)
	resident := gpu.Bind("x", must(gpu.Upload(auto.Device(), x)))
	for _, c := range []struct {
		forced gpu.Side
		x      expr.Arg
		want   gpu.Choice
	}{
		{gpu.Either, expr.Slice("x", x), gpu.Choice{Side: gpu.CPU, Reason: gpu.TooSmall}},
		{gpu.Either, resident, gpu.Choice{Side: gpu.GPU, Reason: gpu.DataOnDevice}},
		{gpu.GPU, expr.Slice("x", x), gpu.Choice{Side: gpu.GPU, Reason: gpu.Forced}},
		{gpu.CPU, expr.Slice("x", x), gpu.Choice{Side: gpu.CPU, Reason: gpu.Forced}},
	} {
		clear(y)
		auto.Force(c.forced)
		if got := must(auto.Run(t.Context(), growth, c.x, expr.Slice("y", y))); got != c.want || !slices.Equal(y, expOf(x)) {
			t.Errorf("got %v, want %v", got, c.want)
		}
	}
	if _, err := auto.Run(t.Context(), growth, resident, expr.Slice("y", y)); err == nil {
		t.Error("ran on the CPU with a buffer")
	}
}

func TestAutoWithNoDevice(t *testing.T) {
	gpu.UseFakeDevices(t, newFake())
	closed := gpu.OpenAuto()
	check(t, closed.Close())
	for auto, cause := range map[*gpu.Auto]error{{}: gpu.ErrNoDevice, closed: gpu.ErrClosed} {
		x := suite.Ramp(100_000)
		args := []expr.Arg{expr.Slice("x", x), expr.Slice("y", x)}
		choice := must(auto.Run(t.Context(), growth, args...))
		if choice.Side != gpu.CPU || choice.Reason != gpu.NoDevice || !errors.Is(choice.Cause, cause) || !slices.Equal(x, expOf(suite.Ramp(len(x)))) {
			t.Errorf("got %v: %v", choice, choice.Cause)
		}
		auto.Force(gpu.GPU)
		if _, err := auto.Run(t.Context(), growth, args...); !errors.Is(err, cause) {
			t.Errorf("got %v, want %v", err, cause)
		}
	}
}
