//go:build cgo && linux && (amd64 || arm64)

package driver

import (
	"bytes"
	"cmp"
	"debug/elf"
	"encoding/binary"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/devmath-go/devmath/expr"
	"github.com/devmath-go/devmath/internal/check/programs"
	"github.com/devmath-go/devmath/internal/check/suite/random"
	codegen "github.com/devmath-go/devmath/internal/codegen/gpu"
	"github.com/devmath-go/devmath/internal/defs"
	"github.com/devmath-go/devmath/internal/formula"
	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/internal/kernels/operand"
	"github.com/devmath-go/devmath/internal/run"
	"github.com/devmath-go/devmath/num"
)

// These check kernels with the vendors' compilers, which need no GPU.

// A turn is one of several targets that share the catalog's kernels among them.
type turn struct{ number, of int }

// eachKernel tests a turn's share of the catalog, and those that every target gets: each layout of a formula, and random programs and formulas.
// A function's instances go to the targets in rotation, so each target meets every function that has enough of them.
func eachKernel(t *testing.T, own turn, test func(*testing.T, codegen.Source)) {
	run := func(name string, sources func() []codegen.Source) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			for _, source := range sources() {
				test(t, source)
			}
		})
	}
	next := 0
	for _, f := range defs.All() {
		for _, in := range f.Instances() {
			if next++; next%own.of != own.number || !programs.Sampled(next) {
				continue
			}
			run(in.Name, func() []codegen.Source {
				if f.Reduction != nil || f.TakesScalars() || f.Scans() {
					return kernelsOf(formula.NewProgram(formula.Of(in)), lone)
				}
				return []codegen.Source{codegen.Program{Kernel: in.Kernel}}
			})
		}
	}
	run("Layouts", func() []codegen.Source {
		strided := codegen.RowsOf(100, 4)
		strided.Strided = true
		return kernelsOf(programOf(softmax), lone, strided, codegen.RowsOf(3, 1), codegen.RowsOf(16, 8), codegen.RowsOf(5000, 8), codegen.RowsOf(100_001, 1))
	})
	run("DeepFormula", func() []codegen.Source { return kernelsOf(programOf(random.Deep(0).Program), codegen.RowsOf(9, 1)) })
	run("WideFormula", func() []codegen.Source { return kernelsOf(programOf(random.Wide(0, 280, 3).Program), lone) })
	for seed := range programs.Seeds(6) {
		run(fmt.Sprint("Program", seed), func() []codegen.Source {
			return []codegen.Source{codegen.Program{Kernel: programs.Random(seed), Unaligned: seed%2 == 1}}
		})
		run(fmt.Sprint("Formula", seed), func() []codegen.Source {
			return kernelsOf(programOf(random.New(seed).Program), codegen.RowsOf(24<<seed, 8))
		})
	}
}

var lone = codegen.Fit{Vector: 16}

var softmax = expr.MustCompile(func(f *expr.Formula) {
	x := expr.To[float32](expr.Input[num.BFloat16](f, "x"))
	e := expr.Exp(expr.Sub(x, expr.MaxOf(x)))
	f.Output("y", expr.To[num.BFloat16](expr.Div(e, expr.To[float32](expr.Sum(expr.To[float64](e))))))
})

func programOf(p *expr.Program) *formula.Program { return operand.Cast[*run.Program](*p).Formula }

// kernelsOf returns those of a program's body in some fits, and if one is for a lone row, those of its passes too.
func kernelsOf(p *formula.Program, fits ...codegen.Fit) (all []codegen.Source) {
	if p.Phased {
		for _, phase := range p.Phases().List {
			all = append(all, kernelsOf(formula.NewProgram(phase.Graph), fits...)...)
		}
		return all
	}
	sources := map[codegen.Source]bool{}
	add := func(g *formula.Graph, fit codegen.Fit) {
		for _, k := range p.Chain(g).Kernels {
			if !k.Graph.Scans() {
				sources[codegen.Formula{Graph: k.Graph, Fit: fit}] = true
				continue
			}
			scan := codegen.ScanFor(k.Graph.Outputs[0].Elem, cmp.Or(fit.Columns, 1<<20))
			sources[scan], sources[codegen.ScanTree{Elem: scan.Elem}] = true, true
			scan.TotalsOnly = scan.Segmented
			sources[scan] = true
		}
	}
	for _, fit := range fits {
		add(p.Body, fit)
	}
	for _, pass := range p.QueuedPasses() {
		if pass.Elements != nil && slices.Contains(fits, lone) {
			add(pass.Elements, lone)
			if guard := pass.Elements.Guard; guard != nil {
				sources[codegen.Formula{Graph: p.Chain(pass.Elements).Kernels[0].Graph, Fit: lone, Guard: guard.Sum.T}] = true
			}
		}
	}
	return slices.Collect(maps.Keys(sources))
}

// runOn runs a tool on a file with the given contents.
func runOn(t *testing.T, contents []byte, tool string, args ...string) string {
	path := filepath.Join(t.TempDir(), "kernel")
	if err := os.WriteFile(path, contents, 0o666); err != nil {
		t.Fatal(err)
	}
	out, err := exec.Command(tool, append(args, path)...).CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", tool, err, out)
	}
	return string(out)
}

// unrounded matches PTX that may be contracted, approximate or flushed.
var unrounded = regexp.MustCompile(`\b(add|sub|mul|div|fma|mad|sqrt)\.f\d\d|\.ftz|\.approx`)

func TestPTX(t *testing.T) {
	ptxas := os.Getenv("DEVMATH_PTXAS")
	if ptxas == "" {
		t.Log("not assembling: DEVMATH_PTXAS does not name ptxas")
	}
	if ptxas != "" {
		runOn(t, []byte(codegen.PTX(codegen.Tabulated{}, 80)), ptxas, "-arch=sm_80", "-Werror", "-o", os.DevNull)
	}
	capabilities := []int{codegen.Hopper, 75}
	for i, capability := range capabilities {
		t.Run(fmt.Sprint("sm_", capability), func(t *testing.T) {
			eachKernel(t, turn{i, len(capabilities)}, func(t *testing.T, p codegen.Source) {
				ptx := codegen.PTX(p, capability)
				if found := unrounded.FindString(ptx); found != "" {
					t.Errorf("the PTX has %q", found)
				}
				if ptxas != "" {
					runOn(t, []byte(ptx), ptxas, fmt.Sprint("-arch=sm_", capability), "-Werror", "-o", os.DevNull)
				}
			})
		})
	}
}

// amdAssembly compiles for an architecture, checks the floating-point mode that
// the kernel starts in, and returns its instructions.
func amdAssembly(t *testing.T, p codegen.Source, architecture string) string {
	code, err := CompileHIP(p, architecture)
	if err != nil {
		t.Fatal(err)
	}
	object, err := elf.NewFile(bytes.NewReader(code))
	if err != nil {
		t.Fatal(err)
	}
	symbols, _ := object.Symbols()
	descriptor := symbols[slices.IndexFunc(symbols, func(s elf.Symbol) bool { return s.Name == p.Entry()+".kd" })]
	section := object.Sections[descriptor.Section]
	data, _ := section.Data()
	const resources, nearestWithSubnormals = 48, 0xF0
	if mode := byte(binary.LittleEndian.Uint32(data[descriptor.Value-section.Addr+resources:]) >> 12); mode != nearestWithSubnormals {
		t.Errorf("floating-point mode %#x", mode)
	}
	return runOn(t, code, os.Getenv("DEVMATH_ROCM"), "-d", "--mcpu="+architecture)
}

var (
	amdFused    = regexp.MustCompile(`\bv_(pk_|dual_)?fma\w*_f(32|64)`)
	amdFlushing = regexp.MustCompile(`\bv_(mad|mac|madak|madmk)_(legacy_)?f32|s_denorm_mode|s_setreg`)
	// A quotient of 64-bit integers joins and splits their halves as floats, by factors of ±2**32. Those are never subnormal.
	amdIntegerHalves = regexp.MustCompile(`\bv_(mac|madmk)_f32.*\b0x[4c]f800000\b`)
)

// uncorrectedEstimate returns an instruction that only estimates a root or a quotient, if
// the assembly has too few of those that correct it. Otherwise it returns "".
func uncorrectedEstimate(assembly string) string {
	count := func(pattern string) int { return len(regexp.MustCompile(pattern).FindAllStringIndex(assembly, -1)) }
	for _, c := range []struct {
		estimate, correction string
		each                 int
	}{
		// A quotient of 64-bit integers also starts from that estimate, which it scales by just under 2**64.
		{"v_rcp_f32", "v_div_fixup_f32|0x5f7ffffc", 1}, {"v_rcp_f64", "v_div_fixup_f64", 1},
		{"v_sqrt_f32", `v_(pk_|dual_)?fma\w*_f32`, 1}, {"v_rsq_f64", `v_fma\w*_f64`, 7},
		{"v_sqrt_f64", "nothing", 1}, {"v_rsq_f32", "nothing", 1},
	} {
		if estimates := strings.Count(assembly, c.estimate); estimates > 0 && count(c.correction) < c.each*estimates {
			return c.estimate
		}
	}
	return ""
}

func needROCm(t *testing.T) {
	if os.Getenv("DEVMATH_ROCM") == "" {
		t.Skip("needs hiprtc on the library path, and DEVMATH_ROCM naming an llvm-objdump for it")
	}
}

// rocmArchitectures returns those to compile for. An old compiler does not know the default ones.
func rocmArchitectures() []string {
	return strings.Fields(cmp.Or(os.Getenv("DEVMATH_ROCM_ARCHITECTURES"), "gfx942 gfx1100"))
}

// hasRootOrQuotient matches a statement of HIP source that assigns one.
var hasRootOrQuotient = regexp.MustCompile(`(?m)^.*v\d+ = (.* / |root)`)

// With -short, only the kernels that have a root or a quotient are compiled.
func TestROCm(t *testing.T) {
	needROCm(t)
	t.Log(must(hiprtc()).file)
	for i, architecture := range rocmArchitectures() {
		own := turn{i, len(rocmArchitectures())}
		t.Run(architecture, func(t *testing.T) {
			// The check can see contraction: this would fuse, but for the options.
			tempting := ir.Trace("Tempting", ir.Variant{T: ir.Float32}, func(c *ir.Call) {
				c.SetFloat("dst", ir.Add(ir.Mul(c.Float("x"), c.Float("y")), c.Float("z")))
			})
			if text := amdAssembly(t, codegen.Program{Kernel: tempting}, architecture); amdFused.MatchString(text) {
				t.Error("x*y+z was contracted")
			}
			eachKernel(t, own, func(t *testing.T, p codegen.Source) {
				source := codegen.HIP(p)
				if testing.Short() && !hasRootOrQuotient.MatchString(source) {
					return
				}
				text := amdAssembly(t, p, architecture)
				if found := amdFlushing.FindString(amdIntegerHalves.ReplaceAllString(text, "")); found != "" {
					t.Errorf("subnormals may be flushed: %q", found)
				}
				if found := uncorrectedEstimate(text); found != "" {
					t.Errorf("the estimate of %s is not corrected", found)
				}
				// Roots, quotients and conversions to integers are made of FMAs. Elsewhere, one needs one in the source.
				_, kernel, _ := strings.Cut(source, "__global__")
				if amdFused.MatchString(text) && !regexp.MustCompile(`_fma|root| / |\? \(s64\)|\? \(s32\)`).MatchString(kernel) {
					t.Error("the assembly has an FMA that the source does not")
				}
			})
		})
	}
}

func TestROCmFailureCarriesItsLog(t *testing.T) {
	needROCm(t)
	misnamed := ir.Trace("2fast", ir.Variant{T: ir.Float32}, func(c *ir.Call) { c.SetFloat("dst", c.Float("x")) })
	if _, err := CompileHIP(codegen.Program{Kernel: misnamed}, rocmArchitectures()[0]); err == nil || !strings.Contains(err.Error(), "void 2fast") {
		t.Errorf("got %v", err)
	}
}
