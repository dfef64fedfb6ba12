package workload

import (
	"context"
	"math"
	"testing"

	"github.com/devmath-go/devmath/internal/check/suite"
)

func results(t *testing.T, d *Data) [][]byte {
	return d.Results(func() {
		if err := d.Compile().Run(context.Background(), d.Arguments()...); err != nil {
			t.Fatalf("%s: %v", d.Title(), err)
		}
	})
}

func TestLoopsAndChainsComputeTheFormula(t *testing.T) {
	for _, w := range All() {
		d := w.NewData(2 * max(w.Columns, 500))
		ours := results(t, d)
		if err := d.Compare(ours, d.Results(d.Loop())); err != nil {
			t.Errorf("the Go loop of %s: %v", w.Title(), err)
		}
		if chain := d.Chain(); chain != nil {
			if err := d.Compare(ours, d.Results(chain)); err != nil {
				t.Errorf("the chain of %s: %v", w.Title(), err)
			}
		}
	}
}

func TestCompareFindsOneWrongElement(t *testing.T) {
	for _, w := range All() {
		d := w.NewData(max(w.Columns, 100))
		ours := results(t, d)
		largest := 0.0
		for _, x := range d.decode(ours[0]) {
			largest = max(largest, math.Abs(x))
		}
		for _, change := range []float64{largest / 20, math.NaN()} {
			theirs := results(t, d)
			s := suite.Slice{Elem: d.Elem, Bytes: theirs[0]}
			s.Set(0, suite.Encode(d.Elem, suite.Decode(d.Elem, s.At(0))+change))
			if d.Compare(ours, theirs) == nil {
				t.Errorf("%s: a change of %v went unseen", w.Title(), change)
			}
		}
	}
}
