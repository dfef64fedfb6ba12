package main

import (
	"math"
	"slices"

	"github.com/devmath-go/devmath/examples"
	"github.com/devmath-go/devmath/expr"
	"github.com/devmath-go/devmath/internal/check/suite"
	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/num"
)

// The settings that the peers' formulas have too.
const (
	rowLength        = 1024
	rate, volatility = 0.02, 0.3
)

// A workload is a formula of package examples, with typical inputs.
type workload struct {
	name    string
	program *expr.Program
	elem    ir.Elem
	inputs  []input
	outputs []string
	scalars []expr.Arg
	plain   func(a []suite.Slice) // as a loop over package math
}

type input struct {
	name   string
	lo, hi float64
}

var workloads = []workload{
	{"BlackScholes", examples.BlackScholes, ir.Float64, []input{{"S", 50, 150}, {"K", 50, 150}, {"T", 0.1, 5}}, []string{"call", "put"},
		[]expr.Arg{expr.Scalar("r", rate), expr.Scalar("sigma", volatility)}, plainBlackScholes},
	{"GELU", examples.GELU, ir.BFloat16, []input{{"x", -5, 5}}, []string{"y"}, nil, plainGELU},
	{"Softmax", examples.Softmax, ir.BFloat16, []input{{"x", -10, 10}}, []string{"y"}, nil, plainSoftmax},
	{"GreatCircle", examples.GreatCircle, ir.Float64, []input{{"lat1", -90, 90}, {"lon1", -180, 180}, {"lat2", -90, 90}, {"lon2", -180, 180}},
		[]string{"km"}, nil, plainGreatCircle},
}

// data returns the inputs and then the outputs. Long ones repeat a run that no branch predictor can learn.
func (w workload) data(n int) (all []suite.Slice) {
	r := suite.Seeded(13)
	for _, in := range slices.Concat(w.inputs, make([]input, len(w.outputs))) {
		s, drawn := suite.NewSlice(w.elem, n), min(n, 1<<17)
		for i := range drawn {
			s.Set(i, suite.Encode(w.elem, in.lo+(in.hi-in.lo)*r.Float64()))
		}
		for pattern, rest := s.Cut(0, drawn).Bytes, s.Cut(drawn, n).Bytes; len(rest) > 0; {
			rest = rest[copy(rest, pattern):]
		}
		all = append(all, s)
	}
	return all
}

// arguments returns those of a run, given how to pass each slice.
func (w workload) arguments(data []suite.Slice, pass func(name string, s suite.Slice) expr.Arg, more ...expr.Arg) (args []expr.Arg) {
	for i, in := range w.inputs {
		args = append(args, pass(in.name, data[i]))
	}
	args = append(args, w.scalars...)
	for i, name := range w.outputs {
		args = append(args, pass(name, data[len(w.inputs)+i]))
	}
	return slices.Concat(args, more, []expr.Arg{expr.RowLength(rowLength)})
}

func onHost(name string, s suite.Slice) expr.Arg {
	if s.Elem == ir.Float64 {
		return expr.Slice(name, suite.View[float64](s))
	}
	return expr.Slice(name, suite.View[num.BFloat16](s))
}

// bytes returns how many a run reads and writes for each element.
func (w workload) bytes() int { return (len(w.inputs) + len(w.outputs)) * w.elem.Size() }

func plainBlackScholes(a []suite.Slice) {
	view := suite.View[float64]
	S, K, T, call, put := view(a[0]), view(a[1]), view(a[2]), view(a[3]), view(a[4])
	N := func(x float64) float64 { return math.Erfc(-x/math.Sqrt2) / 2 }
	for i := range S {
		spread := volatility * math.Sqrt(T[i])
		d1 := (math.Log(S[i]/K[i]) + (rate+volatility*volatility/2)*T[i]) / spread
		presentK := K[i] * math.Exp(-rate*T[i])
		call[i] = S[i]*N(d1) - presentK*N(d1-spread)
		put[i] = call[i] - S[i] + presentK
	}
}

// The plain loops convert as a program would that had no library for it.
func widen(x uint16) float64 { return float64(math.Float32frombits(uint32(x) << 16)) }

func narrow(x float64) uint16 {
	bits := math.Float32bits(float32(x))
	return uint16((bits + 0x7FFF + bits>>16&1) >> 16)
}

func plainGELU(a []suite.Slice) {
	y := suite.View[uint16](a[1])
	for i, bits := range suite.View[uint16](a[0]) {
		x := widen(bits)
		y[i] = narrow(x / 2 * (1 + math.Erf(x/math.Sqrt2)))
	}
}

func plainSoftmax(a []suite.Slice) {
	var e [rowLength]float64
	y := suite.View[uint16](a[1])
	for row := range slices.Chunk(suite.View[uint16](a[0]), rowLength) {
		largest, sum := math.Inf(-1), 0.0
		for _, x := range row {
			if widen(x) > largest {
				largest = widen(x)
			}
		}
		for i, x := range row {
			e[i] = math.Exp(widen(x) - largest)
			sum += e[i]
		}
		for i := range row {
			y[i] = narrow(e[i] / sum)
		}
		y = y[rowLength:]
	}
}

func plainGreatCircle(a []suite.Slice) {
	const radians = math.Pi / 180
	view := suite.View[float64]
	lat1, lon1, lat2, lon2, km := view(a[0]), view(a[1]), view(a[2]), view(a[3]), view(a[4])
	for i := range km {
		north, east := math.Sin((lat2[i]-lat1[i])*(radians/2)), math.Sin((lon2[i]-lon1[i])*(radians/2))
		h := north*north + math.Cos(lat1[i]*radians)*math.Cos(lat2[i]*radians)*east*east
		km[i] = 2 * examples.EarthRadius * math.Asin(math.Sqrt(min(h, 1)))
	}
}
