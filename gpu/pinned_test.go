package gpu_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/devmath-go/devmath/gpu"
	"github.com/devmath-go/devmath/internal/check/suite"
)

func TestOverlappingPinsAreRefused(t *testing.T) {
	onEach(t, func(t *testing.T, dev *gpu.Device) {
		x := suite.Ramp(200_000)
		want := expOf(x)
		middle := must(gpu.Pin(dev, x[1000:150_000]))
		for _, s := range [][]float32{x, x[1000:150_000], x[2000:3000], x[:1001], x[149_999:]} {
			if _, err := gpu.Pin(dev, s); err == nil || !strings.Contains(err.Error(), "pinned already") {
				t.Errorf("pinning %d elements gave %v", len(s), err)
			}
		}
		before, after := must(gpu.Pin(dev, x[:1000])), must(gpu.Pin(dev, x[150_000:]))
		check(t, errors.Join(gpu.Exp(dev, before, before), gpu.Exp(dev, middle, middle), gpu.Exp(dev, after, after)))
		if !slices.Equal(x, want) {
			t.Error("wrong results")
		}
	})
}

func TestPinForSeveralDevices(t *testing.T) {
	first := openReal(t)
	infos := must(gpu.Devices())
	second, third := must(infos[len(infos)-1].Open()), must(infos[0].Open())
	defer second.Close()
	defer third.Close()

	x := suite.Ramp(300_000)
	want := expOf(expOf(x))
	whole, same := must(gpu.Pin(first, x[:200_000])), must(gpu.Pin(second, x[:200_000]))
	if _, err := gpu.Pin(third, x[100_000:]); err == nil || !strings.Contains(err.Error(), "another device") {
		t.Errorf("pinning across the end of another device's slice gave %v", err)
	}
	part := must(gpu.Pin(third, x[50_000:200_000]))

	// The slice stays pinned for each device when the others have let it go.
	check(t, errors.Join(gpu.Exp(first, whole, whole), first.Close()))
	check(t, errors.Join(gpu.Exp(second, gpu.Host(x[:50_000]), gpu.Host(x[:50_000])), same.Unpin()))
	check(t, errors.Join(gpu.Exp(third, part, part), part.Unpin()))
	if !slices.Equal(x[:200_000], want[:200_000]) {
		t.Error("wrong results")
	}
	check(t, must(gpu.Pin(third, x)).Unpin())
}

func TestReadOnlyPinIsNoOutput(t *testing.T) {
	dev, f := openFake(t)
	f.readOnly = true
	refusesToWrite(t, dev, suite.Ramp(100_000))
}

// refusesToWrite pins a read-only ramp, which must work as an input, and be refused as an output.
func refusesToWrite(t *testing.T, dev *gpu.Device, ramp []float32) {
	pinned, dst := must(gpu.Pin(dev, ramp)), make([]float32, len(ramp))
	for _, err := range []error{
		gpu.Exp(dev, pinned, gpu.Host(dst)), gpu.Copy(dev, pinned, gpu.Host(dst)), gpu.Exp(dev, gpu.Host(ramp[5:10]), gpu.Host(dst[:5])),
	} {
		if err == nil || !strings.Contains(err.Error(), "read-only") {
			t.Errorf("got %v", err)
		}
	}
	check(t, errors.Join(gpu.Exp(dev, gpu.Host(dst), pinned), pinned.Unpin()))
	if !slices.Equal(dst, expOf(suite.Ramp(len(ramp)))) {
		t.Error("wrong results")
	}
}
