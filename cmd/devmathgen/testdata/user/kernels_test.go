package user

import (
	"bytes"
	"fmt"
	stdmath "math"
	"regexp"
	"runtime"
	"runtime/pprof"
	"slices"
	"strings"
	"testing"
	"time"
)

func expect[T any](t *testing.T, got T, want string) {
	t.Helper()
	if fmt.Sprint(got) != want {
		t.Errorf("got %v, want %s", got, want)
	}
}

func TestWhereGoHasNoResult(t *testing.T) {
	a, b := make([]int32, 3), make([]int32, 3)
	dividedSlice(a, b, []int32{7, stdmath.MinInt32, -7}, []int32{0, -1, 2})
	expect(t, [][]int32{a, b}, "[[0 -2147483648 -3] [7 0 -1]]")
	shiftedSlice(a, b, []int32{7, -7, 7}, []int32{-1, -1, 32})
	expect(t, [][]int32{a, b}, "[[0 0 0] [0 -1 0]]")
	primeSlice(a, []int{0, -1, 1}, []int{3, 3, 2})
	expect(t, a, "[0 0 13]")

	small, large := make([]uint8, 3), make([]int64, 3)
	truncatedSlice(a, small, large, []float64{1e30, -1e30, stdmath.NaN()})
	expect(t, a, "[2147483647 -2147483648 0]")
	expect(t, small, "[255 0 0]")
	expect(t, large, "[9223372036854775807 -9223372036854775808 -9223372036854775808]")

	x := []float32{stdmath.Float32frombits(0x7FC01234)}
	negatedSlice(x, x)
	expect(t, stdmath.Float32bits(x[0]) == 0x7FC00000, "true")
}

func TestBadSlices(t *testing.T) {
	x := []float32{1, 2, 3}
	for _, c := range []struct {
		call func()
		want string
	}{
		{func() { scaledSlice(x[:0], x[1:], 2) }, "scaledSlice.*len"},
		{func() { scaledSlice(x[:2], x[1:], 2) }, "scaledSlice.*overlap"},
		{func() { y := []float64{1}; chainSlice(y, y, []float64{2}) }, "chainSlice.*dst0.*dst1"},
	} {
		func() {
			defer func() {
				if got := fmt.Sprint(recover()); !regexp.MustCompile(c.want).MatchString(got) {
					t.Errorf("the panic is %s, but should match %s", got, c.want)
				}
			}()
			c.call()
		}()
	}
	harmonicSlice(nil, nil, stdmath.MaxInt)
	expect(t, x, "[1 2 3]")
}

func TestInPlaceWithNoAllocation(t *testing.T) {
	for _, n := range []int{1, 17, 700} {
		x, other, rounds := make([]float64, n), make([]float64, n), make([]uint32, n)
		allocations := testing.AllocsPerRun(1, func() {
			for i := range x {
				x[i], rounds[i] = float64(i)/512, uint32(i%5)
			}
			rounds[n-1] = 3_000_000
			chainSlice(x, other, x)
			countSlice(rounds, rounds)
		})
		for i := range x {
			if a, b := chain(float64(i) / 512); a != x[i] || b != other[i] || i < n-1 && rounds[i] != count(uint32(i%5)) {
				t.Fatalf("element %d of %d is wrong", i, n)
			}
		}
		expect(t, rounds[n-1] == count(3_000_000) && allocations == 0, "true")
	}
}

func TestUnusedLanes(t *testing.T) {
	rounds := make([]int32, 3)
	growthSlice(rounds, []float32{2, 10, 100})
	expect(t, rounds, "[3 1 0]")
}

// A collection must stop every goroutine, and so would never end if this one could not be.
func TestCollectorRunsDuringEndlessLoop(t *testing.T) {
	if runtime.GOOS == "js" {
		t.Skip("nothing is preempted")
	}
	go growthSlice(make([]int32, 1000), slices.Repeat([]float32{1}, 1000))
	time.Sleep(time.Millisecond)
	runtime.GC()
	var stacks bytes.Buffer
	pprof.Lookup("goroutine").WriteTo(&stacks, 1)
	expect(t, strings.Contains(stacks.String(), "user.growthSlice"), "true")
}
