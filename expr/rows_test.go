package expr_test

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	. "github.com/devmath-go/devmath/expr"
	"github.com/devmath-go/devmath/internal/kernels/race"
	"github.com/devmath-go/devmath/num"
)

func ascending(n int) []float32 {
	s := make([]float32, n)
	for i := range s {
		s[i] = float32(i)
	}
	return s
}

func wantFault(t *testing.T, err error, cause string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), cause) {
		t.Errorf("got %v, want %q", err, cause)
	}
}

var double = MustCompile(func(f *Formula) { f.Output("y", Mul(Input[float32](f, "x"), 2)) })

var allPairs = MustCompile(func(f *Formula) {
	d := Sub(RowInput[float32](f, "a"), ColumnInput[float32](f, "b"))
	f.Output("total", Sum(Sum(d)))
	f.Output("columns", ColumnSum(d))
})

func TestSizesFollowFromTheArrays(t *testing.T) {
	sums := MustCompile(func(f *Formula) { f.Output("sum", Sum(Input[float32](f, "x"))) })
	sum := make([]float32, 2)
	if check(t, sums.Run(t.Context(), Slice("x", ascending(6)), Slice("sum", sum))); !slices.Equal(sum, []float32{3, 12}) {
		t.Error(sum)
	}
	if check(t, sums.Run(t.Context(), Slice("x", ascending(0)), Slice("sum", sum))); !slices.Equal(sum, []float32{0, 0}) {
		t.Error(sum)
	}
	wantFault(t, sums.Run(t.Context(), Slice("x", ascending(7)), Slice("sum", sum)), "do not make 2 equal rows")
	wantFault(t, sums.Run(t.Context(), Slice("x", ascending(6)), Slice("sum", sum), Rows(2), RowLength(2)), "needs 2 rows of 2")
	wantFault(t, sums.Run(t.Context(), Slice("x", ascending(6)), Slice("sum", sum), Rows(-1)), "must not be negative")

	triangle := MustCompile(func(f *Formula) { f.Output("sum", Sum(Column[float32](f))) })
	wantFault(t, triangle.Run(t.Context(), Slice("sum", sum)), "must be given with RowLength")
	wantFault(t, triangle.Run(t.Context(), Slice("sum", sum), RowLength(1<<24+2)), "Column[float32] would reach 16777217")
	wantFault(t, triangle.Run(t.Context(), Slice("sum", sum), Slice("Column[float32]", sum)), "nothing named")
	if check(t, triangle.Run(t.Context(), Slice("sum", sum), RowLength(5))); sum[1] != 10 || len(triangle.Ports()) != 1 {
		t.Error(sum, triangle.Ports())
	}

	count := MustCompile(func(f *Formula) { f.Output("last", MaxOf(MaxOf(Index[float64](f)))) })
	wantFault(t, count.Run(t.Context(), Slice("last", make([]float64, 1)), Rows(math.MaxInt), RowLength(math.MaxInt)), "more than 2**46")
}

func TestPositionsOfNarrowTypes(t *testing.T) {
	p := MustCompile(func(f *Formula) {
		f.Output("i", Index[uint8](f))
		f.Output("c", Add(Column[num.BFloat16](f), Columns[num.BFloat16](f)))
	})
	i, c := make([]uint8, 257), make([]num.BFloat16, 257)
	wantFault(t, p.Run(t.Context(), Slice("i", i), Slice("c", c)), "Index[uint8] would reach 256")
	call, err := p.Bind(Slice("i", i[:256]), Slice("c", c[:256]), RowLength(4))
	check(t, err)
	for _, columns := range []int{4, 16} {
		check(t, errors.Join(call.Set(RowLength(columns)), call.Run(t.Context())))
		if i[255] != 255 || c[255].Float32() != float32(2*columns-1) {
			t.Error(i[255], c[255])
		}
	}
}

func TestNoRowsAndNoColumns(t *testing.T) {
	for _, size := range [][2]int{{0, 0}, {0, 3}, {3, 0}} {
		total, columns := []float32{7}, slices.Repeat([]float32{7}, size[1])
		check(t, allPairs.Run(t.Context(), Slice("a", ascending(size[0])), Slice("b", ascending(size[1])), Slice("total", total), Slice("columns", columns)))
		if slices.ContainsFunc(append(columns, total...), func(v float32) bool { return math.Float32bits(v) != 0 }) {
			t.Error(size, total, columns)
		}
	}
}

func TestAllPairsNeedMemoryOnlyForTheLists(t *testing.T) {
	const n = 100_000
	withProcs(t, 2)
	args := []Arg{Slice("a", ascending(n)), Slice("b", ascending(n)), Slice("total", make([]float32, 1)), Slice("columns", make([]float32, n))}
	ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	err := allPairs.Run(ctx, args...)
	runtime.ReadMemStats(&after)
	if bytes := after.TotalAlloc - before.TotalAlloc; !errors.Is(err, context.DeadlineExceeded) || bytes > 64*4*n {
		t.Error(err, bytes)
	}
}

func TestPhasesAllocateNothing(t *testing.T) {
	total, columns := make([]float32, 1), make([]float32, 30)
	call, err := allPairs.Bind(Slice("a", ascending(1500)), Slice("b", ascending(30)), Slice("total", total), Slice("columns", columns), Cores(1))
	check(t, err)
	if n := testing.AllocsPerRun(20, func() { check(t, call.Run(t.Context())) }); n > 0 && !race.Enabled || columns[1] != 1500*1499/2-1500 {
		t.Error(n, columns)
	}
}

func TestLongChainOverTheRows(t *testing.T) {
	p := MustCompile(func(f *Formula) {
		x := Input[float32](f, "x")
		for range 300 {
			x = Sub(Add(x, 1), MinOf(MinOf(x)))
		}
		f.Output("x again", x)
	})
	x := ascending(12)
	if check(t, p.Run(t.Context(), Slice("x", x), Slice("x again", x), Rows(3))); !slices.Equal(x, ascending(13)[1:]) {
		t.Error(x)
	}
}

func TestRowInputInPlaceIsReducedFirst(t *testing.T) {
	p := MustCompile(func(f *Formula) {
		r := RowInput[float32](f, "r")
		f.Output("twice", Mul(r, 2))
		f.Output("total", Sum(r))
	})
	r, total := ascending(4), make([]float32, 1)
	if check(t, p.Run(t.Context(), Slice("r", r), Slice("twice", r), Slice("total", total))); total[0] != 6 || r[3] != 6 {
		t.Error(r, total)
	}
	wantFault(t, p.Run(t.Context(), Slice("r", r), Slice("twice", r), Slice("total", make([]float32, 2))), "needs one for the whole run")
	wantFault(t, p.Run(t.Context(), Slice("r", r), Slice("twice", r), Scalar("total", 1)), "total needs a slice")
}

func TestFaultyMatrices(t *testing.T) {
	x, y := ascending(10), make([]float32, 6)
	for cause, args := range map[string][]Arg{
		"a stride of 0":                   {Matrix("x", x, 0), Slice("y", y), RowLength(2)},
		"a stride of -4":                  {Matrix("x", x, -4), Slice("y", y), RowLength(2)},
		"less than a row of 3":            {Matrix("x", x, 2), Slice("y", y), RowLength(3)},
		"too few for 3 rows of 2":         {Matrix("x", x[1:], 4), Slice("y", y), RowLength(2)},
		"too few for 2 rows of 3":         {Matrix("x", x, math.MaxInt32), Slice("y", y), Rows(2)},
		"must be given with RowLength":    {Matrix("x", x, 4), Matrix("y", y, 2)},
		"x has 3 rows and y has 2":        {Matrix("x", x, 4), Matrix("y", y, 4), RowLength(2)},
		"which is less than a row of 100": {Matrix("x", x, 200), Matrix("y", y, 200), RowLength(100)},
	} {
		if wantFault(t, double.Run(t.Context(), args...), cause); slices.Max(y) != 0 {
			t.Fatal(y)
		}
	}
}

// Two matrices in one slice are refused exactly if they share an element, and are not the same.
func TestMatricesMayInterleave(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		memory, rows, columns := ascending(80), 1+r.IntN(4), 1+r.IntN(3)
		elements := func(start, stride int) (all []int) {
			for i := range rows * columns {
				all = append(all, start+i/columns*stride+i%columns)
			}
			return all
		}
		xStride, yStride := columns+r.IntN(6), columns+r.IntN(6)
		x, y := elements(r.IntN(12), xStride), elements(r.IntN(12), yStride)
		err := double.Run(t.Context(), Matrix("x", memory[x[0]:], xStride), Matrix("y", memory[y[0]:], yStride), Rows(rows), RowLength(columns))

		want, refused := ascending(80), !slices.Equal(x, y) && slices.ContainsFunc(x, func(i int) bool { return slices.Contains(y, i) })
		for i := 0; i < len(x) && !refused; i++ {
			want[y[i]] = float32(2 * x[i])
		}
		if (err != nil) != refused || !slices.Equal(memory, want) {
			t.Fatal(x, y, err, memory)
		}
	}
}
