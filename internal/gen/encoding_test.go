package main

import (
	"bytes"
	"encoding/hex"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/arch/arm64/arm64asm"

	"github.com/devmath-go/devmath/internal/check/programs"
	"github.com/devmath-go/devmath/internal/codegen/arm64"
	"github.com/devmath-go/devmath/internal/codegen/vector"
	"github.com/devmath-go/devmath/internal/codegen/x86"
	"github.com/devmath-go/devmath/internal/defs"
	"github.com/devmath-go/devmath/internal/gen/assembly"
	"github.com/devmath-go/devmath/internal/ir"
)

// The Go assembler is the oracle of the encoders. Instructions that name a symbol are
// left out, as their bytes are the linker's; running native code tests those.

// eachKernel visits every shipped kernel as it is shipped, and the random programs and some kernels on rows as native code.
func eachKernel(visit func(*ir.Kernel, vector.Convention)) {
	for _, f := range functions() {
		for _, in := range f.WithKernels() {
			visit(in.Kernel, vector.Assembly)
		}
	}
	for _, k := range allReductions(functions()).kernels() {
		visit(k, vector.Assembly)
	}
	for _, k := range programs.ForOperations() {
		visit(k, vector.Native)
	}
	for seed := range programs.Seeds(40) {
		visit(programs.Random(seed), vector.Native)
	}
	for _, columns := range []int{2, 3, 5, 7, 8, 12, 20, 64, 100, 2000} {
		visit(rowKernel(ir.Float32, columns), vector.Native)
		visit(rowKernel(ir.Float64, columns), vector.Native)
	}
}

// rowKernel has all that only a formula's kernels do: shuffles, a fold, prefetches and streaming stores.
func rowKernel(e ir.Elem, columns int) *ir.Kernel {
	k := ir.Trace(fmt.Sprint("rows", e, columns), ir.Variant{}, func(c *ir.Call) {
		load := func(p ir.Param) ir.Float { return ir.Float{Node: c.Load(p)} }
		x := load(ir.Param{Name: "x", Elem: e, Prefetch: 2048})
		scale, bias := load(ir.Param{Name: "scale", Elem: e, Extent: ir.EachRow}), load(ir.Param{Name: "bias", Elem: e, Extent: ir.EachColumn})
		c.Store(ir.Param{Name: "y", Elem: e, Streams: true}, ir.Canonical(ir.FMA(x, scale, bias)).Node)
		sum := defs.Catalog{}.Sum().Instance(ir.Variant{T: e}).Reducer
		c.Store(ir.Param{Name: "sum", Elem: e, Extent: ir.EachRow, Fold: sum}, x.Node)
	})
	k.Columns = columns
	return k
}

// A listing is a function, as text for the assembler and as an encoder's bytes.
type listing struct {
	name, text string
	code       []byte
}

// returnAtLabels repeats the function's return after each label. The
// assembler would otherwise shorten a jump that leads to a jump.
func returnAtLabels[I fmt.Stringer](code []I) (out []I) {
	ret := code[slices.IndexFunc(code, func(in I) bool { return strings.TrimSpace(in.String()) == "RET" })]
	for _, in := range code {
		if out = append(out, in); strings.HasSuffix(in.String(), ":") {
			out = append(out, ret)
		}
	}
	return out
}

func TestX86Encoding(t *testing.T) {
	t.Parallel()
	var listings []listing
	add := func(f x86.Function) {
		f.Code = slices.DeleteFunc(f.Code, func(in x86.Instruction) bool { return strings.Contains(in.String(), "(SB)") })
		for _, in := range f.Code {
			for i, o := range in.Operands {
				if a, ok := o.(x86.Argument); ok {
					in.Operands[i] = x86.Memory{Base: x86.Register{Class: x86.General, Number: 4}, Offset: 8 + a.Offset}
				}
			}
		}
		f.Code = returnAtLabels(f.Code)
		listings = append(listings, listing{f.Name, f.String(), x86.Encode(f, 0)})
	}
	eachKernel(func(k *ir.Kernel, c vector.Convention) {
		if !vector.IsPartial(k) {
			add(x86.Compile(variantsOf(k).AVX512, x86.AVX512, c, new(vector.Pool)))
		}
		add(x86.Compile(variantsOf(k).AVX2, x86.AVX2, c, new(vector.Pool)))
	})
	for _, f := range functions() {
		for _, in := range f.WithScalarAssembly() {
			add(x86.CompileScalar(in.Single(), new(vector.Pool)))
		}
		for _, in := range f.WithFusedKernels() {
			add(x86.Compile(fusedKernel(in), x86.AVX512, vector.Assembly, new(vector.Pool)))
		}
	}
	compareWithAssembler(t, "amd64", "", listings)
}

func TestNEONEncoding(t *testing.T) {
	t.Parallel()
	var listings []listing
	macros, words := assembly.Macros{}, map[string]arm64.Instruction{}
	eachKernel(func(k *ir.Kernel, c vector.Convention) {
		f := arm64.Compile(variantsOf(k).AVX2, c)
		macros.Add(f)
		var text strings.Builder
		f.Code = slices.DeleteFunc(returnAtLabels(f.Code), func(in arm64.Instruction) bool {
			line := in.String()
			if strings.Contains(line, "(SB)") || strings.Contains(line, "(FP)") || strings.Contains(line, "RSP") {
				return true
			}
			text.WriteString(line + "\n")
			words[line] = in
			return false
		})
		code, err := arm64.Encode(f, 0)
		if err != nil {
			t.Error(err)
		}
		listings = append(listings, listing{f.Name, text.String(), code})
	})
	compareWithAssembler(t, "arm64", macros.String(), listings)

	// What the assembler takes as mere words must disassemble to the instruction that names the macro.
	for _, in := range words {
		if in.Macro() == "" {
			continue
		}
		word, _ := arm64.Encode(arm64.Function{Code: []arm64.Instruction{in}}, 0)
		want := in.Text()
		if w := strings.Fields(want); w[0] == "orr" && w[2] == w[3]+"," {
			want = "mov " + w[1] + " " + w[3] // its other name
		}
		inst, err := arm64asm.Decode(word)
		if got := arm64asm.GNUSyntax(inst); err != nil || got != want {
			t.Errorf("%#x is %q (%v), not %q", word, got, err, want)
		}
	}
}

func compareWithAssembler(t *testing.T, arch, macros string, listings []listing) {
	const noSplitNoFrame = 4 + 512
	var source strings.Builder
	source.WriteString(macros)
	for i, l := range listings {
		fmt.Fprintf(&source, "TEXT f%d(SB), %d, $0\n%s", i, noSplitNoFrame, l.text)
	}
	folder := t.TempDir()
	if err := os.WriteFile(filepath.Join(folder, "all.s"), []byte(source.String()), 0o666); err != nil {
		t.Fatal(err)
	}
	cmd := exec.Command("go", "tool", "asm", "-p", "main", "-S", "all.s")
	cmd.Dir, cmd.Env = folder, append(os.Environ(), "GOOS=linux", "GOARCH="+arch)
	printed, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %.2000s", err, printed)
	}

	// After each function's heading come its instructions, with their offsets, and then its bytes, 16 to a line.
	functions := strings.Split(string(printed), " STEXT ")[1:]
	if len(functions) != len(listings) {
		t.Fatalf("the assembler lists %d functions, not %d", len(functions), len(listings))
	}
	for i, l := range listings {
		var want []byte
		for line := range strings.Lines(functions[i]) {
			if _, rest, _ := strings.Cut(line, " "); strings.HasPrefix(line, "\t0x") && len(rest) > 47 && rest[2] == ' ' {
				row, _ := hex.DecodeString(strings.ReplaceAll(rest[:47], " ", ""))
				want = append(want, row...)
			}
		}
		if len(l.code) <= len(want) && bytes.Equal(l.code, want[:len(l.code)]) && len(bytes.Trim(want[len(l.code):], "\x00")) == 0 {
			continue
		}
		at := 0
		for at < min(len(l.code), len(want)) && l.code[at] == want[at] {
			at++
		}
		t.Errorf("%s differs at byte %d: %.12x, but the assembler gives %.12x for\n%s", l.name, at, l.code[at:], want[at:], instructionAt(functions[i], at))
	}
}

// instructionAt returns the line of the assembler's listing that covers a byte.
func instructionAt(function string, at int) (found string) {
	for line := range strings.Lines(function) {
		var offset int
		if _, err := fmt.Sscanf(line, "\t0x%x", &offset); err == nil && offset <= at && strings.Contains(line, "all.s") {
			found = line
		}
	}
	return found
}
