package expr_test

import (
	"encoding/binary"
	"errors"
	"hash/fnv"
	"math"
	"os"
	"strings"
	"testing"

	"github.com/devmath-go/devmath/expr"
	"github.com/devmath-go/devmath/generic"
	"github.com/devmath-go/devmath/vecmath"
)

const maxSteps = 1000

var escape = expr.MustCompile(func(f *expr.Formula) {
	decay, kick := expr.Parameter[float32](f, "decay"), expr.Parameter[float32](f, "kick")
	seed := expr.Parameter[uint64](f, "seed")
	first := expr.Mul(expr.Index[uint64](f), maxSteps)
	x, t := expr.Input[float32](f, "start"), expr.Constant[int32](f, 0)
	last := expr.While(maxSteps, []expr.Value{x, t},
		func(s []expr.Value) expr.Value { return expr.Less(expr.Abs(s[0]), 1) },
		func(s []expr.Value) []expr.Value {
			x, t := s[0], s[1]
			u := expr.Uniform[float32](seed, expr.Add(first, expr.To[uint64](t)))
			return []expr.Value{expr.FMA(kick, expr.Sub(u, 0.5), expr.Mul(decay, x)), expr.Add(t, 1)}
		})
	f.Output("steps", last[1])
	f.Output("end", last[0])
})

// escapeThread is one thread of the CUDA kernel in docs/porting.md.
func escapeThread(i int, x, decay, kick float32, seed uint64) (t int32, end float32) {
	random := make([]uint32, maxSteps)
	vecmath.RandomBits(random, seed, uint64(i)*maxSteps)
	for ; t < maxSteps && math.Abs(float64(x)) < 1; t++ {
		u := float32(random[t]>>8) * 0x1p-24
		x = generic.FMA(kick, u-0.5, decay*x)
	}
	return t, x
}

func TestPortedKernel(t *testing.T) {
	const n, decay, kick, seed = 4096, 0.98, 0.25, 42
	start := make([]float32, n)
	for i := range start {
		start[i] = float32(i)/2048 - 1
	}
	eachPlan(t, func(t *testing.T, bind func(*expr.Program, ...expr.Arg) *expr.Call) {
		steps, end := make([]int32, n), make([]float32, n)
		check(t, bind(escape, expr.Slice("start", start), expr.Slice("steps", steps), expr.Slice("end", end),
			expr.Scalar("decay", decay), expr.Scalar("kick", kick), expr.Scalar("seed", seed)).Run(t.Context()))
		for i := range start {
			if wantSteps, wantEnd := escapeThread(i, start[i], decay, kick, seed); steps[i] != wantSteps || end[i] != wantEnd {
				t.Fatalf("particle %d ends at %v after %d steps, want %v after %d", i, end[i], steps[i], wantEnd, wantSteps)
			}
		}
		const ofCUDA = 0x995cb6fc2fdea285 // what the page's kernel gave on an H100
		digest := fnv.New64a()
		if check(t, errors.Join(binary.Write(digest, binary.LittleEndian, steps), binary.Write(digest, binary.LittleEndian, end))); digest.Sum64() != ofCUDA {
			t.Errorf("the digest is %x", digest.Sum64())
		}
	})
}

func TestPortingPageHasThatFormula(t *testing.T) {
	read := func(name string) string {
		text, err := os.ReadFile(name)
		check(t, err)
		return string(text)
	}
	_, code, _ := strings.Cut(read("../docs/porting.md"), "```go\n")
	if code, _, _ = strings.Cut(code, "```"); !strings.Contains(code, "var escape") || !strings.Contains(read("porting_test.go"), code) {
		t.Errorf("the page has another:\n%s", code)
	}
}
