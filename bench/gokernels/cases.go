package gokernels

import (
	"fmt"
	"math/rand/v2"
	"unsafe"

	"github.com/devmath-go/devmath/expr"
	"github.com/devmath-go/devmath/math"
)

// A Case is a kernel with its arguments. All the ways to run it write the same outputs.
type Case struct {
	Name        string
	N           int
	Loop, Slice func()
	Program     *expr.Program
	Args        []expr.Arg
	// Addresses has the outputs, and then the parameters, for C. A uniform one is an array of one element.
	Addresses []unsafe.Pointer

	random     *rand.Rand
	parameters []func(*expr.Formula) expr.Value
	outputs    []func() []float64
}

// Cases returns one for each kernel, with n elements.
func Cases(n int) (all []*Case) {
	for _, prepare := range []func(*Case){escape, kepler, studentTail, activation, hash, grey, hue, collatz, legendre, option} {
		c := &Case{N: n, random: rand.New(rand.NewPCG(1, 2))}
		prepare(c)
		all = append(all, c)
	}
	return all
}

// TakeResults returns all the outputs, and clears them.
func (c *Case) TakeResults() (results []float64) {
	for _, take := range c.outputs {
		results = append(results, take()...)
	}
	return results
}

type number interface {
	float32 | float64 | int32 | uint32 | uint8
}

func output[T number](c *Case) []T {
	s := make([]T, c.N)
	c.Args, c.Addresses = append(c.Args, expr.Slice(fmt.Sprint("y", len(c.outputs)), s)), append(c.Addresses, unsafe.Pointer(&s[0]))
	c.outputs = append(c.outputs, func() (values []float64) {
		for _, v := range s {
			values = append(values, float64(v))
		}
		clear(s)
		return values
	})
	return s
}

func input[T number | bool](c *Case, element func(i int) T) []T {
	s, name := make([]T, c.N), fmt.Sprint("x", len(c.parameters))
	for i := range s {
		s[i] = element(i)
	}
	c.Args, c.Addresses = append(c.Args, expr.Slice(name, s)), append(c.Addresses, unsafe.Pointer(&s[0]))
	c.parameters = append(c.parameters, func(f *expr.Formula) expr.Value { return expr.Input[T](f, name) })
	return s
}

// between returns an input of random numbers.
func between[T number](c *Case, low, high float64) []T {
	return input(c, func(int) T { return T(low + (high-low)*c.random.Float64()) })
}

func uniform[T number](c *Case, value T) T {
	name := fmt.Sprint("x", len(c.parameters))
	c.Args, c.Addresses = append(c.Args, expr.Scalar(name, value)), append(c.Addresses, unsafe.Pointer(&value))
	c.parameters = append(c.parameters, func(f *expr.Formula) expr.Value { return expr.Parameter[T](f, name) })
	return value
}

// compile makes the program, from a function that gives its outputs.
func (c *Case) compile(name string, outputs func(x []expr.Value) []expr.Value) {
	c.Name, c.Program = name, expr.MustCompile(func(f *expr.Formula) {
		var x []expr.Value
		for _, declare := range c.parameters {
			x = append(x, declare(f))
		}
		for i, y := range outputs(x) {
			f.Output(fmt.Sprint("y", i), y)
		}
	})
}

func list(values ...expr.Value) []expr.Value { return values }

// escape draws the whole set, row by row.
func escape(c *Case) {
	side := int(math.Ceil(math.Sqrt(float64(c.N))))
	dst := output[int32](c)
	cr := input(c, func(i int) float32 { return -2 + 2.5*float32(i%side)/float32(side) })
	ci := input(c, func(i int) float32 { return -1.25 + 2.5*float32(i/side)/float32(side) })
	limit := uniform[int32](c, 256)
	c.compile("Escape", func(x []expr.Value) []expr.Value { return list(EscapeStep(x[0], x[1], x[2])) })
	c.Slice = func() { EscapeSlice(dst, cr, ci, limit) }
	c.Loop = func() {
		for i := range dst {
			dst[i] = Escape(cr[i], ci[i], limit)
		}
	}
}

func kepler(c *Case) {
	dst, m, e := output[float64](c), between[float64](c, 0, 2*math.Pi), between[float64](c, 0, 0.8)
	c.compile("Kepler", func(x []expr.Value) []expr.Value { return list(KeplerStep(x[0], x[1])) })
	c.Slice = func() { KeplerSlice(dst, m, e) }
	c.Loop = func() {
		for i := range dst {
			dst[i] = Kepler(m[i], e[i])
		}
	}
}

func studentTail(c *Case) {
	dst, t, freedom := output[float64](c), between[float64](c, -5, 5), uniform(c, 9.0)
	c.compile("StudentTail", func(x []expr.Value) []expr.Value { return list(StudentTailStep(x[0], x[1])) })
	c.Slice = func() { StudentTailSlice(dst, t, freedom) }
	c.Loop = func() {
		for i := range dst {
			dst[i] = StudentTail(t[i], freedom)
		}
	}
}

func activation(c *Case) {
	dst, x, alpha := output[float32](c), between[float32](c, -6, 6), uniform[float32](c, 0.5)
	c.compile("Activation", func(x []expr.Value) []expr.Value { return list(ActivationStep(x[0], x[1])) })
	c.Slice = func() { ActivationSlice(dst, x, alpha) }
	c.Loop = func() {
		for i := range dst {
			dst[i] = Activation(x[i], alpha)
		}
	}
}

func hash(c *Case) {
	dst, key, seed := output[uint32](c), between[uint32](c, 0, math.MaxUint32), uniform[uint32](c, 12345)
	c.compile("Hash", func(x []expr.Value) []expr.Value { return list(HashStep(x[0], x[1])) })
	c.Slice = func() { HashSlice(dst, key, seed) }
	c.Loop = func() {
		for i := range dst {
			dst[i] = Hash(key[i], seed)
		}
	}
}

func grey(c *Case) {
	dst, red, green, blue := output[uint8](c), between[uint8](c, 0, 256), between[uint8](c, 0, 256), between[uint8](c, 0, 256)
	c.compile("Grey", func(x []expr.Value) []expr.Value { return list(GreyStep(x[0], x[1], x[2])) })
	c.Slice = func() { GreySlice(dst, red, green, blue) }
	c.Loop = func() {
		for i := range dst {
			dst[i] = Grey(red[i], green[i], blue[i])
		}
	}
}

func hue(c *Case) {
	h, s := output[float32](c), output[float32](c)
	red, green, blue := between[float32](c, 0, 1), between[float32](c, 0, 1), between[float32](c, 0, 1)
	c.compile("Hue", func(x []expr.Value) []expr.Value { return list(HueStep(x[0], x[1], x[2])) })
	c.Slice = func() { HueSlice(h, s, red, green, blue) }
	c.Loop = func() {
		for i := range h {
			h[i], s[i] = Hue(red[i], green[i], blue[i])
		}
	}
}

func collatz(c *Case) {
	dst, n := output[int32](c), input(c, func(i int) uint32 { return uint32(i + 1) })
	c.compile("Collatz", func(x []expr.Value) []expr.Value { return list(CollatzStep(x[0])) })
	c.Slice = func() { CollatzSlice(dst, n) }
	c.Loop = func() {
		for i := range dst {
			dst[i] = Collatz(n[i])
		}
	}
}

func legendre(c *Case) {
	dst, x, degree := output[float64](c), between[float64](c, -1, 1), uniform[int32](c, 20)
	c.compile("Legendre", func(x []expr.Value) []expr.Value { return list(LegendreStep(x[0], x[1])) })
	c.Slice = func() { LegendreSlice(dst, x, degree) }
	c.Loop = func() {
		for i := range dst {
			dst[i] = Legendre(x[i], degree)
		}
	}
}

// option has one contract in 50 that has expired.
func option(c *Case) {
	dst, spot, strike := output[float32](c), between[float32](c, 50, 150), between[float32](c, 50, 150)
	years := input(c, func(int) float32 { return float32(c.random.IntN(50)) / 25 })
	put := input(c, func(int) bool { return c.random.IntN(2) == 0 })
	rate, volatility := uniform[float32](c, 0.03), uniform[float32](c, 0.3)
	c.compile("Option", func(x []expr.Value) []expr.Value { return list(OptionStep(x[0], x[1], x[2], x[3], x[4], x[5])) })
	c.Slice = func() { OptionSlice(dst, spot, strike, years, put, rate, volatility) }
	c.Loop = func() {
		for i := range dst {
			dst[i] = Option(spot[i], strike[i], years[i], put[i], rate, volatility)
		}
	}
}
