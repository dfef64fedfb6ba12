package main

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/devmath-go/devmath/internal/check/suite"
	"github.com/devmath-go/devmath/num"
	"github.com/devmath-go/devmath/vecmath"
)

// summariesOf times Mean, LogSumExp and ArgMax beside a copy of their input. The Go loops of a 16-bit type take float32s.
func summariesOf[T num.Real](s *study, sizes []int) {
	title := fmt.Sprintf("Summaries of %T on %v: nanoseconds a call, beside a copy and Go loops", *new(T), s.levels[0])
	g := newGrid(s.out, title, "elements", "copy", "Sum", "Mean", "Go Mean", "LogSumExp", "half -Inf", "Go LogSumExp", "ArgMax", "rising", "Go ArgMax")
	result, index := new(T), new(int) // storing each keeps the compiler from dropping the call
	random := suite.Seeded(15)
	for _, n := range sizes {
		normal := make([]float64, n)
		for i := range normal {
			normal[i] = random.NormFloat64()
		}
		halfMasked := slices.Concat(normal[:n/2], slices.Repeat([]float64{math.Inf(-1)}, n-n/2))
		x, rising, masked, dst := converted[T](normal), converted[T](slices.Sorted(slices.Values(normal))), converted[T](halfMasked), make([]T, n)
		all := []*contender{
			calling("copy", func() { copy(dst, x) }),
			calling("Sum", func() { *result = vecmath.Sum(x) }),
			calling("Mean", func() { *result = vecmath.Mean(x) }),
			calling("LogSumExp", func() { *result = vecmath.LogSumExp(x) }),
			calling("half -Inf", func() { *result = vecmath.LogSumExp(masked) }),
			calling("ArgMax", func() { *index = vecmath.ArgMax(x) }),
			calling("rising", func() { *index = vecmath.ArgMax(rising) }),
		}
		if _, isDouble := any(x).([]float64); isDouble {
			all = append(all, plainSummaries(normal)...)
		} else {
			all = append(all, plainSummaries(converted[float32](normal))...)
		}
		suite.On(s.levels[0], func() { race(s.budget, all...) })
		r := row{}
		for _, c := range all {
			r[c.name] = figure(c.perCall())
		}
		g.add(strconv.Itoa(n), r)
	}
}

func converted[T num.Real](x []float64) []T {
	dst := make([]T, len(x))
	vecmath.Convert(dst, x, num.ToNearestEven)
	return dst
}

func plainSummaries[T num.Float](x []T) []*contender {
	result, index := new(T), new(int)
	return []*contender{
		calling("Go Mean", func() { *result = plainSum(x) / T(len(x)) }),
		calling("Go LogSumExp", func() { *result = plainLogSumExp(x) }),
		calling("Go ArgMax", func() { *index = plainArgMax(x) }),
	}
}

func plainLogSumExp[T num.Float](x []T) T {
	largest, sum := plainMax(x), 0.0
	for _, v := range x {
		sum += math.Exp(float64(v - largest))
	}
	return largest + T(math.Log(sum))
}

func plainArgMax[T num.Float](x []T) (index int) {
	largest := x[0]
	for i, v := range x {
		if v > largest {
			index, largest = i, v
		}
	}
	return index
}
