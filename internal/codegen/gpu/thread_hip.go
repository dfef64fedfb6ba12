package gpu

import (
	"fmt"
	"strings"

	"github.com/devmath-go/devmath/internal/ir"
)

// HIP returns the source for ROCm.
func (f Formula) HIP() string {
	w := &hipThread{hip: hip{declared: map[ir.Table]bool{}}}
	f.write(w)
	params := make([]string, f.arguments())
	for i := range params {
		params[i] = fmt.Sprint("u64 arg", i)
	}
	return fmt.Sprintf("%s%sextern \"C\" __global__ void %s(%s) {\n__shared__ f64 areas[%d];\n%s}\n",
		hipPrelude, &w.tables, f.Entry(), strings.Join(params, ", "), 2*areaBytes/8, &w.body)
}

type hipThread struct {
	hip
	variables int
}

func (w *hipThread) line(format string, args ...any) { fmt.Fprintf(&w.body, format+"\n", args...) }

// define declares a new variable.
func (w *hipThread) define(t ir.Type, expression string) value {
	w.variables++
	v := value{name: fmt.Sprint("t", w.variables), Type: t}
	w.line("%s %s = %s;", hipType(t), v.name, expression)
	return v
}

func (w *hipThread) argument(i int) value { return value{name: fmt.Sprint("arg", i), Type: word} }

func (w *hipThread) position() (block, thread value) {
	return w.define(word, "blockIdx.x"), w.define(word, "threadIdx.x")
}

func (w *hipThread) area(i int) value {
	return w.define(word, fmt.Sprint("(u64)areas + ", i*areaBytes))
}

func (w *hipThread) variable(first value) value { return w.define(first.Type, first.name) }

func (w *hipThread) assign(variable, v value) { w.line("%s = %s;", variable.name, v.name) }

func (w *hipThread) integer(op integerOp, a, b value) value {
	forms := []string{plus: "%s + %s", minus: "%s - %s", times: "%s * %s", least: "(s64)%s < (s64)%s ? %[1]s : %[2]s", bitAnd: "%s & %s", shiftRight: "%s >> %s"}
	return w.define(word, fmt.Sprintf(forms[op], a.name, b.name))
}

func (w *hipThread) inline(k *ir.Kernel, inputs ...value) []value {
	in := &inliner{scalarWriter: &w.hip, inputs: inputs, assign: w.assign, alias: func(n *ir.Node, v value) {
		w.line("const %s %s = %s;", hipType(n.Type), w.value(n), v.name)
	}}
	for _, p := range k.Outputs() {
		in.outputs = append(in.outputs, w.define(p.Elem.Lane(), "0"))
	}
	w.block("", func() { lowered(k, hipNative...).Walk(in) })
	return in.outputs
}

func (w *hipThread) block(head string, body func()) {
	w.line("%s{", head)
	body()
	w.line("}")
}

func hipElement(e ir.Elem, base, index value) string {
	return fmt.Sprintf("((%s *)%s)[%s]", hipStored(e), base.name, index.name)
}

func (w *hipThread) load(e ir.Elem, base, index value) value {
	return w.define(e.Lane(), hipExtension(e)+hipElement(e, base, index))
}

func (w *hipThread) store(e ir.Elem, base, index, v value) {
	w.line("%s = %s;", hipElement(e, base, index), v.name)
}

func (w *hipThread) barrier() { w.line("__syncthreads();") }

func (w *hipThread) ifLess(a, b value, body func()) {
	w.block(fmt.Sprintf("if ((s64)%s < (s64)%s) ", a.name, b.name), body)
}

func (w *hipThread) whileLess(a, b value, body func()) {
	w.block(fmt.Sprintf("while ((s64)%s < (s64)%s) ", a.name, b.name), body)
}
