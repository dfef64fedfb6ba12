package main

import (
	"flag"
	"io"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/devmath-go/devmath/bench/workload"
)

// TestMain lets the test binary stand for the program, which starts itself again for the report on tiles.
func TestMain(m *testing.M) {
	if len(os.Args) > 1 && !strings.HasPrefix(os.Args[1], "-") {
		main()
		return
	}
	os.Exit(m.Run())
}

func TestBadArguments(t *testing.T) {
	for _, c := range []struct{ args, want string }{
		{"function", `no command "function"`},
		{"-run Exp", `no command "-run"`},
		{"functions Exp", `"Exp" is not a flag`},
		{"functions -svg x", "not defined: -svg"},
		{"functions -sizes 99999999999", `"99999999999" is not a length`},
		{"functions -sizes 17592186044417M", "is not a length"}, // which wraps around to 1M
		{"functions -sizes 1025M", "is not a length"},
		{"functions -sizes 0", "is not a length"},
		{"functions -sizes 4KM", "is not a length"},
		{"functions -sizes 4,,8", `"" is not a length`},
		{"functions -sizes=", "is not a length"},
		{"functions -types float32,flaot64", `"flaot64" is none of`},
		{"functions -run CExp -types float32", "none of the functions"},
		{"functions -run Exp,Lgo", `"Lgo"`},
		{"functions -run Exp|Lgo", `"Lgo"`},
		{"functions -run Exp(", "not a regular expression"},
		{"functions -isa generic,avx3", `"avx3" is none of`},
		{"functions -inputs usual", `"usual" is none of`},
		{"functions -count 0", `-count: "0"`},
		{"functions -count -1", `-count: "-1"`},
		{"functions -offset -1", "-offset"},
		{"functions -offset 9223372036854775807", "-offset"},
		{"functions -time 0s", "-time"},
		{"functions -time -1ms", "-time"},
		{"functions -peers no/such/folder", "-peers"},
		{"scalar -run Floor", `"Floor"`},
		{"scalar -types Float16", `"Float16" is none of`},
		{"everyday -run Floor", `"Floor"`},
		{"formulas -run Adam,Eve", `"Eve"`},
		{"formulas -only speed,sped", `"sped" is none of`},
		{"formulas -sizes 2000M", "is not a length"},
		{"formulas -only speed -run Softmax -sizes 8", "no formula fits"},
		{"formulas -python no/such/python", "-python"},
		{"examples -run Adam,Eve", `"Eve"`},
		{"steps -data ones", `"ones" is none of`},
		{"examples -size 5K", `"5K" is none of`},
		{"neon -run Exp,Lgo", `"Lgo"`},
		{"neon -cores neoverse-n1,z80", "-cores"},
		{"offload -run Sum", `"Sum"`},
		{"offload -count 0", "-count"},
		{"resident -size 1K,2K", "is not a length"},
		{"torch -run Eve", `"Eve"`},
		{"torch -run SoftmaxBF16 -sizes 4K,512", "no formula fits"},
		{"auto -sizes -4", "is not a length"},
		{"transfers -time 1", "-time"},
	} {
		var out strings.Builder
		if err := run(strings.Fields(c.args), &out); err == nil || !strings.Contains(err.Error(), c.want) || out.Len() > 0 {
			t.Errorf("bench %s: got the error %v and the output %q, want only an error with %s", c.args, err, &out, c.want)
		}
	}
}

func TestSizeBeyondMemory(t *testing.T) {
	if err := fits(1<<30, 1<<30); err == nil || !strings.Contains(err.Error(), "GB of memory") {
		t.Errorf("an exabyte gave %v", err)
	}
	if err := fits(1<<10, 8); err != nil {
		t.Error(err)
	}
}

func TestSelection(t *testing.T) {
	got, err := selected(workload.All(), "adam|Distance/8,(Soft|Hard)plus", workloadNames)
	var titles []string
	for _, w := range got {
		titles = append(titles, w.Title())
	}
	if want := []string{"Softplus", "Adam", "Distance/8"}; err != nil || !slices.Equal(titles, want) {
		t.Errorf("got %v and %v, want %v", titles, err, want)
	}
}

func TestHelp(t *testing.T) {
	for _, c := range commands {
		var out strings.Builder
		if err := run([]string{c.name, "-h"}, &out); err != flag.ErrHelp || !strings.Contains(out.String(), " string") {
			t.Errorf("bench %s -h: got %v and %q", c.name, err, &out)
		}
	}
}

func TestSummaryIsOneScreen(t *testing.T) {
	var out strings.Builder
	err := run(nil, &out)
	if lines := strings.Count(out.String(), "\n"); err != nil || lines > 40 || !strings.Contains(out.String(), "the same bits") {
		t.Errorf("got %v and %d lines:\n%s", err, lines, &out)
	}
}

// Each report returns an error if any contender computes something else.
func TestReportsAgree(t *testing.T) {
	for _, args := range []string{
		"functions -run Exp,Sum -sizes 21 -count 2",
		"unusual -run Exp,Pown,CAbs -sizes 100",
		"scalar -run Exp -types float32",
		"everyday -run ^Pow10",
		"examples -size 4K",
		"steps -sizes 300 -columns 20",
		"kernels -sizes 300",
		"random -sizes 21",
		"activations -sizes 21 -inputs special -python=",
		"formulas -run Adam,SquaredError,RMSNorm/12 -sizes 500 -python=",
	} {
		if err := run(strings.Fields(args+" -time 1us"), io.Discard); err != nil {
			t.Errorf("bench %s: %v", args, err)
		}
	}
}
