package math_test

import (
	"testing"

	"github.com/devmath-go/devmath/math/internal/standard"
)

func TestAPI(t *testing.T) { standard.CompareAPI(t, "math") }

func TestGoTests(t *testing.T) {
	standard.GoTests{
		Path: "math",
		StandIns: `
			var ExpGo, Exp2Go, HypotGo, SqrtGo = Exp, Exp2, Hypot, Sqrt
			var TrigReduce func(float64) (uint64, float64)
			var ReduceThreshold float64`,
		Unexported: []string{"TestTrigReduce"},
	}.Run(t)
}
