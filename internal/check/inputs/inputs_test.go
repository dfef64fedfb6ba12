package inputs

import (
	"math/rand/v2"
	"testing"

	"github.com/devmath-go/devmath/internal/defs"
)

// Without this test, a function that is renamed would silently fall back on the default inputs.
func TestEntriesFitTheirFunctions(t *testing.T) {
	for name, e := range byFunction {
		f := defs.Named(name)
		if f == nil {
			t.Errorf("inputs are listed for %s, which is not defined", name)
			continue
		}
		kernel, parts := f.Instances()[0], 0
		for _, p := range kernel.Inputs() {
			parts += p.Elem.Parts()
		}
		if len(e.typical) > len(kernel.Inputs()) {
			t.Errorf("%s has %d ranges for %d inputs", name, len(e.typical), len(kernel.Inputs()))
		}
		if e.hard == nil {
			continue
		}
		if drawn := e.hard(rand.New(rand.NewPCG(1, 0)), kernel.T.Width()); len(drawn) != parts {
			t.Errorf("the generator of %s draws %d values for %d parts", name, len(drawn), parts)
		}
	}
}
