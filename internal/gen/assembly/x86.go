package assembly

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/mmcloughlin/avo/attr"

	"github.com/devmath-go/devmath/internal/codegen/vector"
	"github.com/devmath-go/devmath/internal/codegen/x86"
	"github.com/devmath-go/devmath/internal/ir"
)

// poolMacros spell 32 bytes of a pool.
const poolMacros = `
#define ROW(a, b, c, d) QUAD $a; QUAD $b; QUAD $c; QUAD $d
#define ALL(a) ROW(a, a, a, a)
`

// X86 returns the kernels for amd64. Each is two Go functions that have the kernel's name and the
// suffixes AVX512 and AVX2, and take the address of each parameter and then an int, count.
// A partial fold has only the second.
func X86(kernels ...*ir.Kernel) (string, error) {
	var alike []Variants
	for _, k := range kernels {
		alike = append(alike, Variants{k, k})
	}
	return X86Variants(alike...)
}

// AVX512 is [X86] for kernels that have only the first function.
func AVX512(kernels ...*ir.Kernel) (string, error) {
	var alone []Variants
	for _, k := range kernels {
		alone = append(alone, Variants{AVX512: k})
	}
	return X86Variants(alone...)
}

// Variants are the forms of one kernel that suit each instruction set. They have one name and one signature.
type Variants struct{ AVX512, AVX2 *ir.Kernel }

// X86Variants is [X86] for those.
func X86Variants(kernels ...Variants) (string, error) {
	var file avoFile
	var pools strings.Builder
	for _, variants := range kernels {
		k := variants.AVX512
		var pool vector.Pool
		signature := "func(" + strings.Repeat("uintptr, ", len(k.Params)) + "int)"
		add := func(k *ir.Kernel, t *vector.Target) {
			for _, part := range x86.CompileInParts(k, t, &pool) {
				file.add(part, signature, 0)
			}
		}
		if !vector.IsPartial(k) {
			add(k, x86.AVX512)
		}
		if variants.AVX2 != nil {
			add(variants.AVX2, x86.AVX2)
		}
		pools.WriteString(poolAsCode(k.Name, pool.Data()))
	}
	text, err := file.print()
	return poolMacros + text + nameRepeatedRows(pools.String()), err
}

// poolAsCode lays a pool out as a function, since the linker aligns no data to a cache line.
func poolAsCode(name string, data ir.Table) string {
	var text strings.Builder
	fmt.Fprintf(&text, "\nTEXT %s<>(SB), NOSPLIT, $0\n\tPCALIGN $64", name)
	for i := 0; i < data.Len(ir.W64); i += 4 {
		words := []uint64{data.At(ir.W64, i), data.At(ir.W64, i+1), data.At(ir.W64, i+2), data.At(ir.W64, i+3)}
		if slices.Min(words) == slices.Max(words) {
			fmt.Fprintf(&text, "\n\tALL(%#x)", words[0])
		} else {
			fmt.Fprintf(&text, "\n\tROW(%#x,%#x,%#x,%#x)", words[0], words[1], words[2], words[3])
		}
	}
	return text.String() + "\n\tRET\n"
}

var row = regexp.MustCompile(`ROW\(.*`)

// nameRepeatedRows defines a macro for each row that some pools have more than once.
func nameRepeatedRows(pools string) string {
	var macros strings.Builder
	uses, names := map[string]int{}, map[string]string{}
	for _, r := range row.FindAllString(pools, -1) {
		if uses[r]++; uses[r] == 2 {
			names[r] = fmt.Sprint("ROW", len(names))
			fmt.Fprintf(&macros, "\n#define %s %s", names[r], r)
		}
	}
	return macros.String() + row.ReplaceAllStringFunc(pools, func(r string) string { return cmp.Or(names[r], r) })
}

// X86Scalar returns the kernels as functions of one element: see [x86.CompileScalar].
func X86Scalar(kernels ...*ir.Kernel) (string, error) {
	types := func(params []ir.Param) (list string) {
		for _, p := range params {
			list += string(p.Elem) + ", "
		}
		return "(" + list + ")"
	}
	var file avoFile
	var pools strings.Builder
	for _, k := range kernels {
		var pool vector.Pool
		file.add(x86.CompileScalar(k, &pool), "func"+types(k.Inputs())+types(k.Outputs()), attr.NOSPLIT)
		// A bit operation reads a whole register's worth, even of the last constant.
		pools.WriteString(Data(k.Name+"<>", pool.Data()+ir.NewTable(ir.W64, 0, 0)))
	}
	text, err := file.print()
	return text + pools.String(), err
}
