package expr_test

import (
	"math"
	"slices"
	"testing"

	. "github.com/devmath-go/devmath/expr"
	"github.com/devmath-go/devmath/internal/check/programs"
	"github.com/devmath-go/devmath/internal/check/suite"
	"github.com/devmath-go/devmath/internal/check/suite/random"
)

func TestEveryStepBesideGuardPages(t *testing.T) {
	withProcs(t, 2)
	for seed := range programs.Seeds(2) {
		for _, f := range random.EveryStep(seed) {
			trial := f.Trial([]random.Matrix{{Rows: 37, Columns: 7}, {Rows: 5, Columns: 301}}[seed%2])
			eachPlan(t, func(t *testing.T, bind func(*Program, ...Arg) *Call) {
				args, verify := guarded(t, trial).Arguments(seed%3 == 1)
				check(t, bind(f.Program, args...).Run(t.Context()))
				check(t, verify())
			})
		}
	}
}

// Each run has up to two wrong figures among its lengths, strides and sizes, and every array has a guard page at one
// of its ends. A run must fail with nothing written, or else stay inside the arrays.
func TestWrongSizesTouchNothingOutside(t *testing.T) {
	withRows := MustCompile(func(f *Formula) {
		x := Add(Mul(Input[float32](f, "x"), ColumnInput[float32](f, "column")), RowInput[float32](f, "row"))
		f.Output("y", CumSum(Gather(Table[float32](f, "table"), Sub(Index[int64](f), 3), x)))
		f.Output("rows", Mean(x))
		f.Output("columns", ColumnSum(x))
		f.Output("total", Sum(Sum(x)))
	})
	const room = 64 << 10 / 4
	eachPlan(t, func(t *testing.T, _ func(*Program, ...Arg) *Call) {
		r, pages, accepted := suite.Seeded(1), map[string][]float32{}, 0
		for _, port := range withRows.Ports() {
			pages[port.Name] = suite.BetweenGuards[float32](t, room)
		}
		const runs = 1500
		for run := range runs {
			p := []*Program{withRows, double}[run%2]
			rows, columns := r.IntN(12), []int{0, 1, 3, 16, 37}[r.IntN(5)]
			figures, wrong := 0, []int{r.IntN(12), r.IntN(24)}
			figure := func(right int) int {
				if figures++; !slices.Contains(wrong, figures) {
					return right
				}
				return []int{right - 1, right + 1, 2 * right, 0, -1, math.MinInt, math.MaxInt32, math.MaxInt/2 + 2, math.MaxInt}[r.IntN(9)]
			}
			args := []Arg{RowLength(figure(columns)), Rows(figure(rows))}[:r.IntN(3)]
			var outputs []float32
			for _, port := range p.Ports() {
				length := map[Shape]int{PerRun: 1, PerRow: rows, PerColumn: columns, PerElement: rows * columns, AnyLength: 5}[port.Shape]
				stride, isMatrix := columns+r.IntN(4), port.Shape == PerElement && r.IntN(3) > 0
				if isMatrix && rows > 0 {
					length = (rows-1)*stride + columns
				}
				length = min(max(figure(length), 0), 600)
				s := pages[port.Name][r.IntN(2)*(room-length):][:length]
				for i := range s {
					s[i] = 7
				}
				if port.Name == "y" {
					outputs = s
				}
				if args = append(args, Slice(port.Name, s)); isMatrix {
					args[len(args)-1] = Matrix(port.Name, s, figure(stride))
				}
			}
			call, err := p.Bind(args...)
			if err == nil {
				accepted++
				check(t, call.Run(t.Context()))
			} else if p.Run(t.Context(), args...) == nil || slices.ContainsFunc(outputs, func(y float32) bool { return y != 7 }) {
				t.Fatalf("run %d went ahead in spite of %v", run, err)
			}
		}
		if accepted < runs/5 || accepted > runs*4/5 {
			t.Errorf("%d runs of %d were accepted, which tests too few of one kind", accepted, runs)
		}
	})
}
