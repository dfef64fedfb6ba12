package gpu

import (
	"fmt"

	"github.com/devmath-go/devmath/internal/ir"
)

// PTX returns the module for CUDA.
func (f Formula) PTX() string {
	w := &ptxThread{ptx{offsets: map[ir.Table]int{}}}
	f.write(w)
	return w.module(f.Entry(), f.arguments(), fmt.Sprintf(".shared .align 8 .b8 areas[%d];\n", 2*areaBytes), w.body.String())
}

type ptxThread struct{ ptx }

// define writes an instruction whose first operand is a new register.
func (w *ptxThread) define(t ir.Type, instruction, operands string) value {
	v := value{name: w.newRegister(t), Type: t}
	w.line(instruction + " " + v.name + ", " + operands)
	return v
}

func (w *ptxThread) argument(i int) value {
	return w.define(word, "ld.param.u64", fmt.Sprintf("[arg%d]", i))
}

func (w *ptxThread) position() (block, thread value) {
	w.line("mov.u32 %block, %ctaid.x;\nmov.u32 %thread, %tid.x")
	return w.define(word, "cvt.u64.u32", "%block"), w.define(word, "cvt.u64.u32", "%thread")
}

func (w *ptxThread) area(i int) value {
	v := w.integer(plus, w.define(word, "mov.u64", "areas"), literal(i*areaBytes))
	v.shared = true
	return v
}

func (w *ptxThread) variable(first value) value {
	return w.define(first.Type, "mov."+ptxType(first.Type), first.name)
}

func (w *ptxThread) assign(variable, v value) { w.move(variable.name, variable.Type, v.name) }

func (w *ptxThread) integer(op integerOp, a, b value) value {
	names := []string{plus: "add.s64", minus: "sub.s64", times: "mul.lo.s64", least: "min.s64", bitAnd: "and.b64", shiftRight: "shr.u64"}
	return w.define(word, names[op], a.name+", "+b.name)
}

func (w *ptxThread) inline(k *ir.Kernel, inputs ...value) []value {
	k = lowered(k, ptxNative...)
	w.addTables(k)
	w.names = map[*ir.Node]string{}
	in := &inliner{scalarWriter: &w.ptx, inputs: inputs, assign: w.assign, alias: func(n *ir.Node, v value) { w.names[n] = v.name }}
	for _, p := range k.Outputs() {
		in.outputs = append(in.outputs, value{name: w.newRegister(p.Elem.Lane()), Type: p.Elem.Lane()})
	}
	k.Walk(in)
	return in.outputs
}

// address returns the state space and the operand for an element.
func (w *ptxThread) address(e ir.Elem, base, index value) (space, operand string) {
	at := w.define(word, "mad.lo.s64", fmt.Sprintf("%s, %d, %s", index.name, e.Size(), base.name))
	return map[bool]string{true: "shared", false: "global"}[base.shared], "[" + at.name + "]"
}

func (w *ptxThread) load(e ir.Elem, base, index value) value {
	space, at := w.address(e, base, index)
	return w.define(e.Lane(), "ld."+space+"."+ptxStored(e), at)
}

func (w *ptxThread) store(e ir.Elem, base, index, v value) {
	space, at := w.address(e, base, index)
	w.line(fmt.Sprintf("st.%s.b%d %s, %s", space, 8*e.Size(), at, v.name))
}

func (w *ptxThread) barrier() { w.line("barrier.sync 0") }

func (w *ptxThread) ifLess(a, b value, body func()) {
	after := w.newLabel()
	w.line(fmt.Sprintf("setp.ge.s64 %%inside, %s, %s;\n@%%inside bra %s", a.name, b.name, after))
	body()
	w.body.WriteString(after + ":\n")
}

func (w *ptxThread) whileLess(a, b value, body func()) {
	start := w.newLabel()
	w.body.WriteString(start + ":\n")
	w.ifLess(a, b, func() {
		body()
		w.line("bra " + start)
	})
}
