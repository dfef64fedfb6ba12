package gpu

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/devmath-go/devmath/internal/ir"
)

// PTX returns the module for CUDA. Every operation names its rounding, so none is contracted, and none flushes.
//
// A thread takes all its elements through the ordinary path, which has no branch.
// Then it loads again any that need a rare path, and takes them through the whole kernel.
func (p Program) PTX() string {
	k := lowered(p.Kernel, ptxNative...)
	count, ordinary := p.perThread(), k.Ordinary()
	w := &ptx{Program: p, offsets: map[ir.Table]int{}}
	w.addTables(k)
	for i := range len(p.Params) + 1 {
		fmt.Fprintf(&w.loads, "ld.param.u64 %%arg%d, [arg%[1]d];\n", i)
	}
	w.locate(count)
	code := w.elements(ordinary, count)
	if len(ordinary.Exits) > 0 {
		code += "next:\nsetp.eq.u32 %inside, %pending, 0;\n@%inside ret;\n" +
			"and.b32 %word, %pending, 1;\nsetp.eq.u32 %inside, %word, 0;\n@%inside bra skip;\n" + w.elements(k, 1) +
			fmt.Sprintf("skip:\nshr.u32 %%pending, %%pending, 1;\nsub.s32 %%left, %%left, %d;\n", Threads)
		for i, param := range p.Params {
			code += fmt.Sprintf("add.s64 %%arg%d, %%arg%[1]d, %d;\n", i, Threads*param.Elem.Size())
		}
		code += "bra next;\n"
	}
	return w.module(p.Name, len(p.Params)+1, "", code)
}

var ptxNative = []ir.Op{
	ir.OpNeg, ir.OpAbs, ir.OpUnordered, ir.OpToInt, ir.OpToAnyInt, ir.OpToFloat,
	ir.OpAddRounded, ir.OpMulRounded, ir.OpDivRounded, ir.OpSqrtRounded, ir.OpFMARounded,
	ir.OpSar, ir.OpULess, ir.OpIMin, ir.OpIMax, ir.OpFromFloat16, ir.OpToFloat16,
}

// module puts a kernel's code together with all that it needs declared.
func (w *ptx) module(name string, arguments int, declarations, code string) string {
	params := make([]string, arguments)
	for i := range params {
		params[i] = fmt.Sprintf(".param .u64 arg%d", i)
	}
	var module strings.Builder
	module.WriteString(".version 6.0\n.target sm_50\n.address_size 64\n" + declarations)
	if w.tables != "" {
		fmt.Fprintf(&module, ".global .align 128 .b32 tables[] = {%s};\n", entries(w.tables, ir.W32))
		code = "mov.u64 %tables, tables;\n" + code
	}
	fmt.Fprintf(&module, ".visible .entry %s(%s) .maxntid %d {\n", name, strings.Join(params, ", "), Threads)
	fmt.Fprintf(&module, ".reg .b64 %%arg<%d>, %%tables, %%index, %%first, %%at, %%d<%d>;\n", len(params), w.registers)
	fmt.Fprintf(&module, ".reg .b16 %%half;\n.reg .b32 %%block, %%thread, %%left, %%pending, %%word, %%w<%d>;\n.reg .pred %%inside, %%p<%[1]d>;\n", w.registers)
	return module.String() + code + "ret;\n}\n"
}

type ptx struct {
	Program
	tables              ir.Table // all of them, as one array
	offsets             map[ir.Table]int
	loads, body, stores strings.Builder
	registers           int

	// Of the current element:
	element int
	names   map[*ir.Node]string
	rare    string // the predicate that is true if it needs a rare path, or ""
}

// elements returns the code for some elements: all their loads, then their work, then their stores.
func (w *ptx) elements(k *ir.Kernel, count int) string {
	for w.element = range count {
		w.names, w.rare = map[*ir.Node]string{}, ""
		if k.Walk(w); w.rare != "" {
			w.line(fmt.Sprintf("@%s or.b32 %%pending, %%pending, %d", w.rare, 1<<w.element))
		}
	}
	code := w.loads.String() + w.body.String() + w.stores.String()
	w.loads.Reset()
	w.body.Reset()
	w.stores.Reset()
	return code
}

// locate moves each address to the thread's first element, and finds how many are left from there.
func (w *ptx) locate(count int) {
	fmt.Fprintf(&w.loads, "mov.u32 %%block, %%ctaid.x;\nmov.u32 %%thread, %%tid.x;\ncvt.u64.u32 %%index, %%thread;\n"+
		"mad.wide.u32 %%index, %%block, %d, %%index;\nmov.u64 %%first, %%index;\n", Threads*count)
	if w.Rows > 0 {
		fmt.Fprintf(&w.loads, "and.b64 %%at, %%index, %d;\nmad.lo.s64 %%first, %%at, %d, %%index;\n", -ir.FoldColumns, w.Rows-1)
	}
	fmt.Fprintf(&w.loads, "sub.s64 %%at, %%arg%d, %%first;\nmin.s64 %%at, %%at, 1<<30;\ncvt.s32.s64 %%left, %%at;\nmov.b32 %%pending, 0;\n", len(w.Params))
	for i, p := range w.Params {
		index := map[bool]string{true: "%index", false: "%first"}[p.Output]
		fmt.Fprintf(&w.loads, "mad.lo.s64 %%arg%d, %s, %d, %%arg%[1]d;\n", i, index, p.Elem.Size())
	}
}

func (w *ptx) newRegister(t ir.Type) string {
	w.registers++
	if t.Kind == ir.KindMask {
		return "%p" + strconv.Itoa(w.registers-1)
	}
	return fmt.Sprint(ir.ByWidth(t.Width, "%w", "%d"), w.registers-1)
}

func (w *ptx) value(n *ir.Node) string {
	switch {
	case n.Op == ir.OpConst && n.Kind == ir.KindFloat:
		return fmt.Sprintf(ir.ByWidth(n.Width, "0f%08X", "0d%016X"), n.Bits)
	case n.Op == ir.OpConst:
		return fmt.Sprintf("%#x", n.Bits)
	case w.names[n] == "":
		w.names[n] = w.newRegister(n.Type)
	}
	return w.names[n]
}

// number is value for an operand of arithmetic. That absorbs neg and abs,
// which cannot serve elsewhere, as they need not keep the bits of a NaN.
func (w *ptx) number(n *ir.Node) string {
	name := map[ir.Op]string{ir.OpNeg: "neg", ir.OpAbs: "abs"}[n.Op]
	if name == "" {
		return w.value(n)
	}
	r := w.newRegister(n.Type)
	w.line(fmt.Sprintf("%s.f%d %s, %s", name, n.Width, r, w.number(n.Args[0])))
	return r
}

func (w *ptx) line(text string) { w.body.WriteString(text + ";\n") }

func (w *ptx) access(n *ir.Node) {
	e := w.Params[n.Param].Elem
	element, part, padding := w.element*Threads, n.Offset, ir.Padding(n.Type)
	switch {
	case w.Rows > 0 && n.Op == ir.OpLoad:
		element, part, padding = part, 0, n.Width.Bits(w.Identity)
	case w.Rows > 0:
		// A row is written whole if its first column has an input.
		fmt.Fprintf(&w.stores, "and.b32 %%word, %%thread, %d;\nneg.s32 %%word, %%word;\n", ir.FoldColumns-1)
		fmt.Fprintf(&w.stores, "setp.gt.s32 %%inside, %%left, %%word;\n@%%inside st.global.b%d [%%arg0], %s;\n", n.Width, w.value(n.Args[0]))
		return
	}
	test := fmt.Sprintf("setp.gt.s32 %%inside, %%left, %d;\n@%%inside", element)
	if n.Op == ir.OpStore && w.rare != "" {
		test = fmt.Sprintf("setp.gt.and.s32 %%inside, %%left, %d, !%s;\n@%%inside", element, w.rare)
	}
	at := fmt.Sprintf("[%%arg%d+%d]", n.Param, element*e.Size()+part*e.PartSize())
	if n.Op == ir.OpStore {
		fmt.Fprintf(&w.stores, "%s st.global.b%d %s, %s;\n", test, 8*e.PartSize(), at, w.value(n.Args[0]))
	} else {
		fmt.Fprintf(&w.loads, "mov.b%d %s, %#x;\n%s ld.global.%s %[2]s, %[6]s;\n", n.Width, w.value(n), padding, test, ptxStored(e), at)
	}
}

// ptxStored returns the type as which a part is loaded.
func ptxStored(e ir.Elem) string {
	return fmt.Sprint(map[bool]string{true: "s", false: "u"}[e.Signed()], 8*e.PartSize())
}

func (w *ptx) move(to string, t ir.Type, from string) {
	w.line(fmt.Sprintf("mov.%s %s, %s", ptxType(t), to, from))
}

func (w *ptx) Declare(variable, value *ir.Node) {
	w.move(w.value(variable), variable.Type, w.value(value))
}

func (w *ptx) Assign(variables, values []*ir.Node) {
	copies := make([]string, len(values))
	for i, v := range values {
		copies[i] = w.newRegister(v.Type)
		w.move(copies[i], v.Type, w.value(v))
	}
	for i, v := range variables {
		w.move(w.value(v), v.Type, copies[i])
	}
}

func (w *ptx) newLabel() string {
	w.registers++
	return fmt.Sprint("L", w.registers)
}

func (w *ptx) If(cond *ir.Node, body func()) {
	after := w.newLabel()
	w.line("@!" + w.value(cond) + " bra " + after)
	body()
	w.body.WriteString(after + ":\n")
}

func (w *ptx) Repeat(cond *ir.Node, body func()) {
	start := w.newLabel()
	w.body.WriteString(start + ":\n")
	body()
	w.line("@" + w.value(cond) + " bra " + start)
}

// addTables appends those of a kernel's tables that are new.
func (w *ptx) addTables(k *ir.Kernel) {
	const line = 128
	for _, n := range k.Live() {
		if _, known := w.offsets[n.Table]; n.Op == ir.OpLookup && !known {
			// No table crosses a cache line that it need not.
			w.tables += ir.Table(make([]byte, -len(w.tables)&(min(len(n.Table), line)-1)))
			w.offsets[n.Table] = len(w.tables)
			w.tables += n.Table
		}
	}
}
