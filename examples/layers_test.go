package examples_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"unsafe"

	"github.com/devmath-go/devmath/examples"
	"github.com/devmath-go/devmath/expr"
	"github.com/devmath-go/devmath/num"
	"github.com/devmath-go/devmath/vecmath"
)

// The references here are the textbook formulas in float64, which has the range and the digits to spare for float32 data.

// unit is the most relative error of one rounding to float32, and tiniest its least magnitude.
const unit, tiniest = 0x1p-24, math.SmallestNonzeroFloat32

// anyRow returns n values of about one magnitude, which may be any. One row in four has a special value too.
func anyRow(r *rand.Rand, n int) []float32 {
	scale, centre := pick(r, 0, 1, 1, 30, 1e38, 1e-44, magnitude(r, -44, 38)), pick(r, 0, 0, 1, 1e7)
	row := make([]float32, n)
	for i := range row {
		row[i] = float32(min(max(scale*(centre+r.NormFloat64()), -math.MaxFloat32), math.MaxFloat32))
	}
	if r.IntN(4) == 0 {
		row[r.IntN(n)] = float32(pick(r, 0, inf, -inf, nan, math.MaxFloat32, -math.MaxFloat32, tiniest))
	}
	return row
}

func normals(r *rand.Rand, n int) []float32 {
	row := make([]float32, n)
	for i := range row {
		row[i] = float32(r.NormFloat64())
	}
	return row
}

// eachRow runs a test on many rows, of lengths from 1 to 300.
func eachRow(test func(r *rand.Rand, x []float32)) {
	r := seeded()
	for range 1500 {
		test(r, anyRow(r, int(magnitude(r, 0, 2.5))))
	}
}

// near reports whether got is want as a float32, or within the tolerance of it, or of an underflow.
func near(got float32, want, tolerance float64) bool {
	return same(float64(got), float64(float32(want))) || !math.IsInf(want, 0) && math.Abs(float64(got)-want) <= tolerance+2*tiniest
}

func meanOf(x []float32, f func(float64) float64) (mean float64) {
	for _, v := range x {
		mean += f(float64(v))
	}
	return mean / float64(len(x))
}

// over is a/b, but 0 for 0/0.
func over(a, b float64) float64 {
	if a == 0 && b == 0 {
		return 0
	}
	return a / b
}

func TestRMSNorm(t *testing.T) {
	eachRow(func(r *rand.Rand, x []float32) {
		y, weight, eps := slices.Clone(x), normals(r, len(x)), pick(r, 0, 1e-5)
		run(t, examples.RMSNorm, expr.Slice("x", y), expr.Slice("y", y), expr.Slice("weight", weight), expr.Scalar("eps", eps))
		root := math.Sqrt(meanOf(x, func(v float64) float64 { return v * v }) + eps)
		for i := range x {
			if want := over(float64(x[i]), root) * float64(weight[i]); !near(y[i], want, 4*unit*math.Abs(want)+2*tiniest) {
				t.Fatalf("element %d of %v gives %v, want %v", i, x, y[i], want)
			}
		}
	})
}

func TestLayerNorm(t *testing.T) {
	eachRow(func(r *rand.Rand, x []float32) {
		y, weight, bias, eps := slices.Clone(x), normals(r, len(x)), normals(r, len(x)), pick(r, 0, 1e-5)
		run(t, examples.LayerNorm, expr.Slice("x", y), expr.Slice("y", y), expr.Slice("weight", weight), expr.Slice("bias", bias), expr.Scalar("eps", eps))
		mean := meanOf(x, func(v float64) float64 { return v })
		root := math.Sqrt(meanOf(x, func(v float64) float64 { return (v - mean) * (v - mean) }) + eps)
		for i := range x {
			scaled := over(float64(x[i])-mean, root) * float64(weight[i])
			if want := scaled + float64(bias[i]); !near(y[i], want, 8*unit*(math.Abs(scaled)+math.Abs(want))+unit/2*math.Abs(float64(weight[i]))) {
				t.Fatalf("element %d of %v gives %v, want %v", i, x, y[i], want)
			}
		}
	})
}

func TestRoPE(t *testing.T) {
	r := seeded()
	for range 300 {
		const rows = 3
		pairs, base := 1+r.IntN(40), pick(r, 1e4, 5e5)
		x, positions := anyRow(r, rows*2*pairs), []int32{0, r.Int32N(4096), 1<<24 - r.Int32N(1000)}
		interleaved, halves := slices.Clone(x), slices.Clone(x)
		common := []expr.Arg{expr.Slice("position", positions), expr.Scalar("base", base), expr.RowLength(pairs)}
		z := unsafe.Slice((*complex64)(unsafe.Pointer(&interleaved[0])), rows*pairs)
		run(t, examples.RoPEInterleaved, append(common, expr.Slice("x", z), expr.Slice("y", z))...)
		run(t, examples.RoPEHalves, append(common, expr.Matrix("x1", halves, 2*pairs), expr.Matrix("x2", halves[pairs:], 2*pairs),
			expr.Matrix("y1", halves, 2*pairs), expr.Matrix("y2", halves[pairs:], 2*pairs))...)

		for row, position := range positions {
			for i := range pairs {
				sin, cos := math.Sincos(float64(position) * math.Pow(base, -float64(i)/float64(pairs)))
				check := func(y []float32, first, second int) {
					a, b := float64(x[first]), float64(x[second])
					length, got := math.Hypot(a, b), math.Hypot(float64(y[first]), float64(y[second]))
					if length > math.MaxFloat32 && length < inf {
						return // either part may just overflow
					}
					if finite := length < inf; finite != (got < inf) || finite && !(near(y[first], a*cos-b*sin, 3e-7*length) && near(y[second], b*cos+a*sin, 3e-7*length)) {
						t.Fatalf("pair %d of %d at %d: (%v, %v) gives (%v, %v)", i, pairs, position, a, b, y[first], y[second])
					}
				}
				check(interleaved, 2*(row*pairs+i), 2*(row*pairs+i)+1)
				check(halves, 2*row*pairs+i, 2*row*pairs+pairs+i)
			}
		}
	}
}

// gaps returns how far each score is below the largest, and the sum of their powers. No score is above -Inf.
func gaps(x []float32) (d []float64, total float64) {
	largest := -math.MaxFloat64
	for _, v := range x {
		largest = max(largest, float64(v))
	}
	for i, v := range x {
		if d = append(d, largest-float64(v)); float64(v) == largest {
			d[i] = 0
		}
		total += math.Exp(-d[i])
	}
	return d, total
}

func maskSome(r *rand.Rand, x []float32) {
	share := pick(r, 0, 0, 0.3, 1)
	for i := range x {
		if r.Float64() < share {
			x[i] = float32(-inf)
		}
	}
}

func TestCausalSoftmax(t *testing.T) {
	eachRow(func(r *rand.Rand, x []float32) {
		maskSome(r, x)
		y, position := slices.Clone(x), r.IntN(len(x)+4)-2
		run(t, examples.CausalSoftmax, expr.Slice("x", y), expr.Slice("y", y), expr.Slice("position", []int32{int32(position)}))
		for i := max(position+1, 0); i < len(x); i++ {
			x[i] = float32(-inf)
		}
		d, total := gaps(x)
		for i := range x {
			if want := over(math.Exp(-d[i]), total); !near(y[i], want, (8+d[i])*unit*want) {
				t.Fatalf("element %d of %v gives %v, want %v", i, x, y[i], want)
			}
		}
	})
}

func TestCrossEntropy(t *testing.T) {
	eachRow(func(r *rand.Rand, x []float32) {
		maskSome(r, x)
		label, loss := int(pick(r, -100, float64(len(x)), float64(vecmath.ArgMax(x)), float64(r.IntN(len(x))), float64(r.IntN(len(x))))), make([]float32, 1)
		run(t, examples.CrossEntropy, expr.Slice("logits", x), expr.Slice("label", []int32{int32(label)}), expr.Slice("loss", loss))
		want := nan
		switch d, total := gaps(x); {
		case label < 0:
			want = 0
		case label == len(x) || math.IsNaN(total):
		case d[label] == 0:
			want = 0
			for _, gap := range slices.Delete(d, label, label+1) {
				want += math.Exp(-gap)
			}
			want = math.Log1p(want)
		default:
			want = d[label] + math.Log(max(total, 1))
		}
		// A tiny loss is the power of a gap, whose rounding it magnifies.
		if !near(loss[0], want, (8+max(0, -math.Log(want)))*unit*want+float64(len(x))*tiniest) {
			t.Fatalf("label %d of %v gives %v, want %v", label, x, loss[0], want)
		}
	})
}

func TestQuantize(t *testing.T) {
	checkQuantizer[int8](t, examples.QuantizeInt8, 127, 0, 0.5)
	checkQuantizer[num.Float8E4M3](t, examples.QuantizeFloat8, 448, 1.0/16, 0x1p-10)
}

// checkQuantizer takes the most error as a share of the value, and as one of the scale.
func checkQuantizer[Code num.Number](t *testing.T, p *expr.Program, largestCode float32, ofValue, ofScale float64) {
	eachRow(func(_ *rand.Rand, x []float32) {
		q, scale, codes := make([]Code, len(x)), make([]float32, 1), make([]float32, len(x))
		run(t, p, expr.Slice("x", x), expr.Slice("q", q), expr.Slice("scale", scale))
		vecmath.Convert(codes, q, num.ToNearestEven)
		peak := float64(max(slices.Max(x), -slices.Min(x)))
		for i, code := range codes {
			want := float64(x[i])
			if !(peak < inf) {
				want = nan
			}
			if !near(code*scale[0], want, 1.0001*max(ofValue*math.Abs(want), ofScale*float64(scale[0]))) {
				t.Fatalf("element %d of %v has the code %v and the scale %v", i, x, code, scale[0])
			}
		}
		if peak < inf && peak > 1e-35 && max(slices.Max(codes), -slices.Min(codes)) != largestCode {
			t.Fatalf("%v has the codes %v", x, codes)
		}
	})
}

func TestDropout(t *testing.T) {
	eachRow(func(r *rand.Rand, x []float32) {
		y, u := slices.Clone(x), make([]float32, len(x))
		p, seed, offset := float32(pick(r, 0, 0.1, 0.5, 1, -0.1, 1.5, nan)), r.Uint64(), r.Uint64N(1<<40)
		run(t, examples.Dropout, expr.Slice("x", y), expr.Slice("y", y), expr.Scalar("p", p), expr.Scalar("seed", seed), expr.Scalar("offset", offset))
		vecmath.Uniform(u, seed, offset)
		for i := range x {
			want := float64(x[i]) / (1 - float64(p))
			if !(0 <= p && p <= 1) {
				want = nan
			} else if u[i] < p {
				want = 0
			}
			if !near(y[i], want, 3*unit*math.Abs(want)) {
				t.Fatalf("%v with p = %v and u = %v gives %v, want %v", x[i], p, u[i], y[i], want)
			}
		}
	})
}

func TestAdam(t *testing.T) {
	const β1, β2, rate = 0.9, 0.999, 1e-3
	eachRow(func(r *rand.Rand, g []float32) {
		eps := pick(r, 0, 1e-8)
		w, m, v := normals(r, len(g)), make([]float32, len(g)), make([]float32, len(g))
		for _, step := range []float64{1, 2, 1e9} {
			oldW, oldM, oldV := slices.Clone(w), slices.Clone(m), slices.Clone(v)
			run(t, examples.Adam, expr.Slice("w", w), expr.Slice("g", g), expr.Slice("m", m), expr.Slice("v", v),
				expr.Slice("newW", w), expr.Slice("newM", m), expr.Slice("newV", v),
				expr.Scalar("beta1", β1), expr.Scalar("beta2", β2), expr.Scalar("t", step), expr.Scalar("rate", rate), expr.Scalar("eps", eps))
			for i := range g {
				wantM := β1*float64(oldM[i]) + (1-β1)*float64(g[i])
				wantV := β2*float64(oldV[i]) + (1-β2)*float64(g[i])*float64(g[i])
				if wantV > math.MaxFloat32 {
					wantV = inf
				}
				move := rate * wantM / (1 - math.Pow(β1, step)) / (math.Sqrt((wantV+0x1p-100)/(1-math.Pow(β2, step))) + eps)
				wantW := float64(oldW[i]) - move
				if !near(m[i], wantM, 4*unit*math.Abs(wantM)) || !near(v[i], wantV, 4*unit*wantV) || !near(w[i], wantW, unit*(math.Abs(wantW)+32*math.Abs(move))) {
					t.Fatalf("step %v with g = %v gives %v, %v and %v, want %v, %v and %v", step, g[i], w[i], m[i], v[i], wantW, wantM, wantV)
				}
			}
		}
	})
}

func TestCosineSearch(t *testing.T) {
	eachRow(func(r *rand.Rand, query []float32) {
		var vectors []float32
		score, best := make([]float32, r.IntN(5)), []int64{7}
		for range score {
			vectors = append(vectors, anyRow(r, len(query))...)
		}
		run(t, examples.CosineSearch, expr.Slice("vectors", vectors), expr.Slice("query", query), expr.Slice("score", score), expr.Slice("best", best))
		for row, got := range score {
			var xq, xx, qq float64
			for i, q := range query {
				x := float64(vectors[row*len(query)+i])
				xq, xx, qq = xq+x*float64(q), xx+x*x, qq+float64(q)*float64(q)
			}
			if want := over(xq, math.Sqrt(xx*qq)); !near(got, want, unit) {
				t.Fatalf("row %d of %v against %v scores %v, want %v", row, vectors, query, got, want)
			}
		}
		if best[0] != int64(vecmath.ArgMax(score)) {
			t.Fatalf("the best of %v is %d", score, best[0])
		}
	})
}

// Each program takes no rows at all, and writes nothing but what it has for the whole run.
func TestNoRows(t *testing.T) {
	for _, p := range []*expr.Program{
		examples.RMSNorm, examples.LayerNorm, examples.RoPEInterleaved, examples.RoPEHalves, examples.CausalSoftmax, examples.CrossEntropy,
		examples.QuantizeInt8, examples.QuantizeFloat8, examples.Dropout, examples.Adam, examples.NBody, examples.Mandelbrot, examples.MonteCarlo,
	} {
		args := []expr.Arg{expr.Rows(0), expr.RowLength(4)}
		empty := map[string]func(string) expr.Arg{
			"float32": none[float32], "float64": none[float64], "complex64": none[complex64],
			"int32": none[int32], "int8": none[int8], "num.Float8E4M3": none[num.Float8E4M3],
		}
		for _, port := range p.Ports() {
			switch port.Shape {
			case expr.PerRun:
				args = append(args, expr.Scalar(port.Name, 1))
			case expr.PerColumn:
				args = append(args, expr.Slice(port.Name, make([]float32, 4)))
			default:
				args = append(args, empty[port.Type.String()](port.Name))
			}
		}
		run(t, p, args...)
	}
}

func none[T expr.Element](name string) expr.Arg { return expr.Slice[T](name, nil) }
