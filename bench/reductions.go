package main

import (
	"fmt"
	"math"
	"strconv"

	"github.com/devmath-go/devmath/internal/check/suite"
	"github.com/devmath-go/devmath/num"
	"github.com/devmath-go/devmath/vecmath"
)

// reductions times those of vecmath on short slices, where a plain loop is hard to beat, and on some that fill the caches.
func (s *study) reductions(sizes []int) error {
	reductionsOf[float32](s, sizes)
	reductionsOf[float64](s, sizes)
	summariesOf[float32](s, sizes)
	summariesOf[float64](s, sizes)
	summariesOf[num.BFloat16](s, sizes)
	return nil
}

func reductionsOf[T num.Float](s *study, sizes []int) {
	title := fmt.Sprintf("Reductions of %T on %v: nanoseconds a call, each beside a Go loop", T(0), s.levels[0])
	g := newGrid(s.out, title, "elements", "Sum", "Go Sum", "Dot", "Go Dot", "MaxOf", "Go MaxOf", "Norm", "Go Norm")
	result := new(T) // storing each keeps the compiler from dropping the call
	random := suite.Seeded(15)
	for _, n := range sizes {
		x, y := make([]T, n), make([]T, n)
		for i := range x {
			x[i], y[i] = T(random.NormFloat64()), T(random.NormFloat64())
		}
		all := []*contender{
			calling("Sum", func() { *result = vecmath.Sum(x) }),
			calling("Go Sum", func() { *result = plainSum(x) }),
			calling("Dot", func() { *result = vecmath.Dot(x, y) }),
			calling("Go Dot", func() { *result = plainDot(x, y) }),
			calling("MaxOf", func() { *result = vecmath.MaxOf(x) }),
			calling("Go MaxOf", func() { *result = plainMax(x) }),
			calling("Norm", func() { *result = vecmath.Norm(x) }),
			calling("Go Norm", func() { *result = T(math.Sqrt(float64(plainDot(x, x)))) }),
		}
		suite.On(s.levels[0], func() { race(s.budget, all...) })
		r := row{}
		for _, c := range all {
			r[c.name] = figure(c.perCall())
		}
		g.add(strconv.Itoa(n), r)
	}
}

func plainSum[T num.Float](x []T) (sum T) {
	for _, v := range x {
		sum += v
	}
	return sum
}

func plainDot[T num.Float](x, y []T) (sum T) {
	for i, v := range x {
		sum += v * y[i]
	}
	return sum
}

func plainMax[T num.Float](x []T) T {
	largest := x[0]
	for _, v := range x {
		if v > largest {
			largest = v
		}
	}
	return largest
}
