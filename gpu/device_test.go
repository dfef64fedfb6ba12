package gpu_test

import (
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/devmath-go/devmath/gpu"
)

func TestNilDevice(t *testing.T) {
	dev, x := new(gpu.Auto).Device(), []float32{1}
	_, freeMemory := dev.FreeMemory()
	_, alloc := gpu.Alloc[float32](dev, 1)
	_, upload := gpu.Upload(dev, x)
	_, pin := gpu.Pin(dev, x)
	_, sum := gpu.Sum(dev, gpu.Host(x))
	_, norm := gpu.Norm(dev, gpu.Host(x))
	for _, err := range []error{
		freeMemory, alloc, upload, pin, sum, norm, gpu.Compile[float32](dev, "Exp"),
		gpu.Exp(dev, gpu.Host(x), gpu.Host(x)), gpu.AddScalar(dev, gpu.Host(x), gpu.Host(x), 1), gpu.Copy(dev, gpu.Host(x), gpu.Host(x)),
	} {
		if !errors.Is(err, gpu.ErrNoDevice) || errors.Is(err, gpu.ErrClosed) {
			t.Errorf("got %v", err)
		}
	}
	if info, err := dev.Info(), dev.Close(); info != (gpu.Info{}) || err != nil {
		t.Errorf("info %v, and closing gave %v", info, err)
	}
}

func TestOpenRefusesWrongROCm(t *testing.T) {
	if os.Getenv("DEVMATH_FAKE_HIP") == "" {
		t.Skip("needs the test double of HIP")
	}
	// Each of these options makes the double's compiler go wrong in one way.
	for _, option := range []string{"-DROOT_ERROR=3", "-DFLUSH"} {
		t.Run(option, func(t *testing.T) {
			t.Setenv("DEVMATH_FAKE_HIP_OPTION", option)
			gpu.ForgetSelfChecks()
			if _, err := gpu.Open(); !errors.Is(err, gpu.ErrNoDevice) || !strings.Contains(err.Error(), "check against the CPU: Sqrt of float32 gives") {
				t.Errorf("got %v", err)
			}
		})
	}
}
