package gpu_test

import (
	"bytes"
	"testing"

	"github.com/devmath-go/devmath/gpu"
	"github.com/devmath-go/devmath/internal/check/suite"
	"github.com/devmath-go/devmath/internal/check/suite/ongpu"
	"github.com/devmath-go/devmath/internal/ir/cost"
)

// A long call on 16-bit buffers may look its results up. Each of these has every input, and a rest that fills no step.
func TestLongCallsOn16Bits(t *testing.T) {
	dev := openReal(t)
	if dev.Info().Platform != "CUDA" {
		t.Skip("needs an NVIDIA GPU")
	}
	stream := must(dev.NewStream())
	for i, k := range suite.All() {
		if len(k.Params) != 2 || k.Every() == nil || k.Params[0].Elem.Size() != 2 || k.Params[1].Elem.Size() != 2 {
			continue
		}
		t.Run(k.Name, func(t *testing.T) {
			t.Parallel()
			n := 2*cost.LeastTabulatedElements + i%3*12_345
			got, want, x := suite.NewSlice(k.Params[0].Elem, n), suite.NewSlice(k.Params[0].Elem, n), suite.NewSlice(k.Params[1].Elem, n)
			for j, bits := 0, suite.View[uint16](x); j < n; j++ {
				bits[j] = uint16(j*40_503 + j>>16)
			}
			k.Vector([]suite.Slice{want, x})
			check(t, ongpu.Run([]*gpu.Device{dev, stream}[i/2%2], k, []suite.Slice{got, x}, ongpu.Resident))
			if !bytes.Equal(got.Bytes, want.Bytes) {
				t.Error("the results differ from the CPU's")
			}
		})
	}
}
