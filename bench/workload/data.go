package workload

import (
	"fmt"
	"math"
	"slices"

	"github.com/devmath-go/devmath/internal/check/suite"
	"github.com/devmath-go/devmath/internal/ir"
)

// LongestRun is the number of values that a long input repeats, which is more than a branch predictor can learn.
const LongestRun = 1 << 17

// Data is a workload with arrays to run on.
type Data struct {
	*Workload
	N      int           // the number of elements
	Slices []suite.Slice // one for each of Arrays
	// Runs holds the values that each slice repeats before the formula has run. For a mere output they are zeros.
	Runs []suite.Slice
}

// NewData returns typical inputs of as many whole rows as n elements hold.
func (w *Workload) NewData(n int) *Data {
	d := &Data{Workload: w, N: w.Fit(n)}
	random := suite.Seeded(13)
	for _, a := range w.Arrays {
		length := w.Length(a, d.N)
		run := suite.NewSlice(w.Elem, min(length, LongestRun))
		if a.Input {
			for i := range run.Len() {
				run.Set(i, suite.Encode(w.Elem, a.Lo+(a.Hi-a.Lo)*random.Float64()))
			}
		}
		d.Runs, d.Slices = append(d.Runs, run), append(d.Slices, suite.NewSlice(w.Elem, length))
	}
	d.Refill()
	return d
}

// Refill gives every slice the values that it had before the formula ran.
func (d *Data) Refill() {
	for i, s := range d.Slices {
		for rest := s.Bytes; len(rest) > 0; {
			rest = rest[copy(rest, d.Runs[i].Bytes):]
		}
	}
}

// Sprinkle puts a value in a random share of the places of each input that has one for each element.
func (d *Data) Sprinkle(value, share float64) {
	random := suite.Seeded(14)
	for i, a := range d.Arrays {
		if run := d.Runs[i]; a.Input && !a.Column {
			for _, place := range random.Perm(run.Len())[:int(math.Ceil(share*float64(run.Len())))] {
				run.Set(place, suite.Encode(d.Elem, value))
			}
		}
	}
	d.Refill()
}

// Loop returns the plain Go loop over the data.
func (d *Data) Loop() func() { return d.loop(d) }

// Results calls run, which computes the formula once, and returns the start of each output: as much as its run.
func (d *Data) Results(run func()) (outputs [][]byte) {
	for i, s := range d.Slices {
		copy(s.Bytes, d.Runs[i].Bytes)
	}
	run()
	for i, a := range d.Arrays {
		if a.Result != nil {
			outputs = append(outputs, slices.Clone(d.Slices[i].Bytes[:len(d.Runs[i].Bytes)]))
		}
	}
	return outputs
}

// Compare returns an error unless two sets of [Data.Results] differ only as other roundings would make them.
func (d *Data) Compare(ours, theirs [][]byte) error {
	if !slices.EqualFunc(ours, theirs, func(a, b []byte) bool { return len(a) == len(b) }) {
		return fmt.Errorf("the outputs differ in number or length")
	}
	for output := range ours {
		want, got := d.decode(ours[output]), d.decode(theirs[output])
		// A result that is small through cancellation has the absolute error of a typical one.
		typical := 0.0
		for _, x := range want {
			typical += math.Abs(x) / float64(len(want))
		}
		for i := range want {
			if !(math.Abs(got[i]-want[i]) <= d.tolerance()*(math.Abs(want[i])+typical)) {
				return fmt.Errorf("element %d of output %d is %v, but devmath gives %v", i, output, got[i], want[i])
			}
		}
	}
	return nil
}

// tolerance is the relative difference that other roundings, and another order of addition, can explain.
func (d *Data) tolerance() float64 {
	switch {
	case d.Elem == ir.Float64:
		return 1e-9
	case d.Elem.Half():
		return 0x1p-7
	case d.Columns == 0 && d.Reduces():
		return 1e-4 + 1e-9*float64(d.N) // the peers add in sequence, so their error grows with the length
	}
	return 1e-4
}

func (d *Data) decode(bytes []byte) []float64 {
	s := suite.Slice{Elem: d.Elem, Bytes: bytes}
	values := make([]float64, s.Len())
	for i := range values {
		values[i] = suite.Decode(d.Elem, s.At(i))
	}
	return values
}
