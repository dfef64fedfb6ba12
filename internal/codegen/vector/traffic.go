package vector

import (
	"slices"

	"github.com/devmath-go/devmath/internal/ir"
)

// traffic is what a block does to keep memory busy on a long slice.
type traffic struct {
	// The lines to ask for well ahead, which Intel's cores need.
	inputs, outputs []Address
	streams         bool // whether the stores have a streaming form
}

func (c *compiler) trafficOf(p *program, elements int) (t traffic) {
	const ahead, line = 2048, 64
	if _, ok := c.machine.(StreamingMachine); !ok || c.kernel.Rows > 0 {
		return t
	}
	for i, param := range c.kernel.Slices() {
		lines := map[bool]*[]Address{false: &t.inputs, true: &t.outputs}[param.Output]
		for offset := 0; offset < elements*param.Elem.Size(); offset += line {
			*lines = append(*lines, Address{Pointer + Scalar(i), ahead + offset})
		}
	}
	// In the cache, a kernel with little to do has no load to spare. One with much does not wait for memory.
	const little, much = 6, 32
	workPerLine := p.size * c.target.Bytes / line / (len(t.inputs) + len(t.outputs))
	if workPerLine < little {
		t.inputs, t.outputs = nil, nil
	}
	// Only whole, aligned vectors can stream, so the general loop must step by such too.
	outputs := c.kernel.Outputs()
	t.streams = workPerLine < much && len(outputs) == 1 && !slices.ContainsFunc(p.steps, func(s step) bool {
		return s.Op == ir.OpStore && outputs[0].Elem.PartSize() < s.Width.Bytes()
	})
	return t
}

// run writes the steps of a block.
func (t traffic) run(a *allocator) {
	m, _ := a.machine.(StreamingMachine)
	prefetch := func(lines []Address) {
		for _, line := range lines {
			m.Prefetch(line)
		}
	}
	first := slices.IndexFunc(a.steps, func(s step) bool { return s.Op == ir.OpStore })
	prefetch(t.inputs)
	a.run(a.steps[:first])
	if t.streams {
		m.JumpIfStreaming("stream")
		state, slots := a.clone(), slices.Clone(a.slots)
		m.Aside(func() {
			m.Label("stream")
			m.Stream(func() { a.run(a.steps[first:]) })
			m.Jump(next)
		})
		a.state, a.slots = state, slots
	}
	prefetch(t.outputs)
	a.run(a.steps[first:])
}
