package suite

import (
	"slices"
	"testing"

	"github.com/devmath-go/devmath/internal/kernels/isa"
	"github.com/devmath-go/devmath/vecmath"
)

// eachBackEnd calls test with every way that this machine has to run the kernel.
func eachBackEnd(k Kernel, test func(name string, call func([]Slice))) {
	for _, level := range isa.Available() {
		On(level, func() {
			test(level.String(), k.Vector)
			if k.Scalar != nil {
				test("scalar on "+level.String(), k.Scalar)
			}
		})
	}
}

func TestDigests(t *testing.T) {
	t.Log("back ends:", isa.Available())
	recorded, err := ReadDigests(DigestFile)
	if err != nil {
		t.Fatal(err)
	}
	newest := 0
	for _, r := range recorded {
		newest = max(newest, r.Revision)
	}
	if newest != vecmath.Revision {
		t.Errorf("vecmath.Revision is %d, but the newest digest is of revision %d", vecmath.Revision, newest)
	}
	eachKernel(t, All(), func(t *testing.T, k Kernel) {
		cases := k.DigestCases()
		eachBackEnd(k, func(backEnd string, call func([]Slice)) {
			if got, want := Digest(k.Run(call, cases)), recorded[k.Name].Digest; got != want {
				t.Errorf("%s: digest %s, want %q", backEnd, got, want)
			}
		})
	})
}

// agreeWithInterpreter compares every back end with the meaning of the operations,
// and returns the cases for which that leaves the result open.
func agreeWithInterpreter(t *testing.T, k Kernel, cases []Case) (open []Case) {
	want := make([][]uint64, len(cases))
	for i, c := range cases {
		if bits, defined := k.Eval(c); defined {
			want[i] = bits
		} else {
			open = append(open, c)
		}
	}
	eachBackEnd(k, func(backEnd string, call func([]Slice)) {
		outputs, faults := k.Run(call, cases), 0
		for i, c := range cases {
			if got := Row(outputs, i); want[i] != nil && !slices.Equal(got, want[i]) && faults < 5 {
				faults++
				t.Errorf("%s: f(%s) = %s, want %s", backEnd, Describe(k.Inputs(), c), Describe(k.Outputs(), got), Describe(k.Outputs(), want[i]))
			}
		}
	})
	return open
}

func TestDefinitions(t *testing.T) {
	eachKernel(t, Elementwise(), func(t *testing.T, k Kernel) {
		cases := slices.Concat(k.Cases(Typical, Seeded(2), 128), k.Hard(Seeded(3), 600), k.Grid(400))
		if open := agreeWithInterpreter(t, k, cases); open != nil {
			t.Errorf("f(%s) depends on the bits of a computed NaN, or on an operation outside its domain", Describe(k.Inputs(), open[0]))
		}
	})
}
