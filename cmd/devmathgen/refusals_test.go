package main

import (
	"fmt"
	"strings"
	"testing"
)

// surroundings is a file of its own, so that the faults of a kernel are in another.
const surroundings = `package user

var (
	gain    float32 = 2
	changed         = [2]float32{1, 2}
	sliced          = [2]float32{1, 2}
	Shared          = [2]float32{1, 2}
	list            = []float32{1, 2}
)

type point struct{ x, y float32 }

func init() { changed[0] = 3; copy(sliced[:], list) }
`

func TestOutsideTheSubset(t *testing.T) {
	t.Parallel()
	cases := []struct{ body, want string }{
		{"p := &x; return *p", "no pointers: pass the value itself"},
		{"return list[0]", "a constant table must be an array"},
		{"s := []float32{x}; return s[0]", "a constant table must be an array"},
		{"f := func() float32 { return x }; return f()", "no closures"},
		{"return func() float32 { return x }()", "no closures"},
		{"return NAME(x - 1)", "no recursion: write a loop"},
		{"return gain * x", "make it a constant, or a uniform parameter"},
		{"gain = x; return x", "cannot change the variable gain"},
		{"return changed[0]", "may be changed at surroundings.go:13"},
		{"return sliced[0]", "may be changed at surroundings.go:13"},
		{"return Shared[0]", "do not export it"},
		{"a := [2]float32{1, 2}; a[0] = x; return a[0]", "only a local variable can be assigned to"},
		{"a := [2]float32{x, 2}; return a[0]", "must be constants"},
		{"var a [2]float32; return a[0]", "a table of constants"},
		{"p := point{x, x}; return p.x", "give each field a variable"},
		{"return float32(math.Exp(float64(x)))", "import github.com/devmath-go/devmath/math"},
		{"return float32(devmath.Jn(3, float64(x)))", "cannot call math.Jn"},
		{"return rand.Float32()", "cannot call math/rand/v2.Float32"},
		{"return real(complex(x, x) * 1i)", "only min, max and len"},
		{"if x < 0 { panic(1) }; return x", "cannot panic: return a NaN"},
		{"again: if x > 1 { x /= 2; goto again }; return x", "no goto"},
		{"defer println(); return x", "has only assignments"},
		{"for range \"abc\" { x++ }; return x", "cannot range over a string"},
		{"s := \"a\"; if x > 0 { s = \"b\" }; return float32(s[0])", "a table cannot be changed"},
		{"if s := \"a\"; s == \"b\" { x++ }; return x", "a table can only be indexed"},
		{"for range map[int]int{} { x++ }; return x", "only floats, integers and bools"},
		{"return generic.AddRounded(x, x, num.Rounding(int32(x)))", "must be a rounding mode"},
		{"for { x++ }", "never returns"},
	}
	source := `package user; import ("math"; "math/rand/v2"; devmath "github.com/devmath-go/devmath/math"; "github.com/devmath-go/devmath/generic"; "github.com/devmath-go/devmath/num")` + "\n"
	for i, c := range cases {
		source += strings.ReplaceAll("//devmath:kernel\nfunc NAME(x float32) float32 { "+c.body+" }\n", "NAME", fmt.Sprint("k", i))
	}
	m := newModule(t, map[string]string{"kernels.go": doubling, "surroundings.go": surroundings})
	m.generate()
	m.write(map[string]string{"kernels.go": source})
	faults := m.refusal()
	for i, c := range cases {
		_, fault, _ := strings.Cut(faults, fmt.Sprintf("kernels.go:%d:", 3+2*i))
		if fault, _, _ = strings.Cut(fault, "\n"); !strings.Contains(fault, c.want) {
			t.Errorf("%s: the fault is %q, but should have %q", c.body, fault, c.want)
		}
	}
}

func TestBadDeclarations(t *testing.T) {
	t.Parallel()
	const kernel = "\n//devmath:kernel\nfunc f(x float32) float32 { return x }\n"
	for _, c := range []struct{ file, source, want string }{
		{"a.go", "//devmath:kernal\nfunc f(x int) int { return x }", "a.go:2:1: the only directive"},
		{"a.go", "// devmath:kernel\nfunc f(x int) int { return x }", "a.go:2:1: the only directive"},
		{"a.go", "//devmath:kernel\n\nfunc f(x int) int { return x }", "directly above a function"},
		{"a.go", "//devmath:kernel uniform=y\nfunc f(x int) int { return x }", `no parameter "y"`},
		{"a.go", "//devmath:kernel uniform=x\nfunc f(x int) int { return x }", "not uniform"},
		{"a.go", "//devmath:kernel fast\nfunc f(x int) int { return x }", "the only option"},
		{"a.go", "//devmath:kernel\nfunc f(x *int) int { return *x }", "a.go:3:8: a kernel cannot have a *int"},
		{"a.go", "//devmath:kernel\nfunc f(x int) {}", "must return something"},
		{"a.go", "//devmath:kernel\nfunc f[T int](x T) T { return x }", "call it from a plain function"},
		{"a.go", "//devmath:kernel\nfunc f(x int) int { return x + y }", "a.go:3:32: undefined: y"},
		{"a.go", "const c = y\n//devmath:kernel\nfunc f(x int) int { return (x + c) * 2 }", "a.go:4:33: the declaration or the import of c"},
		{"a.go", "import \"user/absent\"\n//devmath:kernel\nfunc f(x int) int { return absent.F(x) * 2 }", "a.go:4:35: the declaration or the import of F"},
		{"a.go", "func (" + kernel, "a.go:"},
		{"a.go", "var fSlice int" + kernel, "a.go:2:5: devmathgen declares fSlice itself"},
		{"a.go", "var len int" + kernel, "needs Go's own len"},
		{"a.go", `import "C"` + kernel, "a.go:2: Go allows no assembly in a package that uses cgo"},
		{"a_linux.go", kernel, "in every build"},
		{"devmath_gen.go", kernel, "devmath_gen.go is in the way"},
	} {
		t.Run("", func(t *testing.T) {
			m := newModule(t, map[string]string{c.file: "package user\n" + c.source})
			if fault := m.refusal(); !strings.Contains(fault, c.want) {
				t.Errorf("%q: the fault is %q, but should have %q", c.source, fault, c.want)
			}
		})
	}
}
