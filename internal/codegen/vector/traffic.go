package vector

import (
	"slices"

	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/internal/ir/cost"
)

// traffic is what a block does to keep memory busy on a long slice.
type traffic struct {
	// The cache lines to ask for well ahead of their use, which Intel's cores need.
	inputs, outputs []Address
	streams         bool // whether the stores also get a streaming form
}

func (c *compiler) trafficOf(body *schedule, elements int) (t traffic) {
	const ahead, line = 2048, 64
	if _, ok := c.machine.(StreamingMachine); !ok || c.kernel.Rows > 0 {
		return t
	}
	for i, p := range c.kernel.Slices() {
		for offset := 0; offset < elements*p.Elem.Size(); offset += line {
			if at := (Address{Pointer(i), ahead + offset}); p.Output {
				t.outputs = append(t.outputs, at)
			} else {
				t.inputs = append(t.inputs, at)
			}
		}
	}
	instructionsPerLine := body.size * c.target.Bytes / line / (len(t.inputs) + len(t.outputs))
	if !cost.WorthPrefetching(instructionsPerLine) {
		t.inputs, t.outputs = nil, nil
	}
	// Only whole, aligned vectors can stream, so the general loop must step by such too.
	outputs := c.kernel.Outputs()
	t.streams = cost.WorthStreaming(instructionsPerLine) && len(outputs) == 1 && !slices.ContainsFunc(body.steps, func(s step) bool {
		return s.Op == ir.OpStore && outputs[0].Elem.PartSize() < s.Width.Bytes()
	})
	return t
}

// run lists the steps of a block, with the prefetches and the streaming stores among them.
func (t traffic) run(a *allocator) {
	m, _ := a.machine.(StreamingMachine)
	prefetch := func(lines []Address) {
		for _, line := range lines {
			m.Prefetch(line)
		}
	}
	firstStore := slices.IndexFunc(a.steps, func(s step) bool { return s.Op == ir.OpStore })
	prefetch(t.inputs)
	a.run(a.steps[:firstStore])
	if t.streams {
		m.JumpIfStreaming(streamLabel)
		m.OutOfLine(func() {
			m.Label(streamLabel)
			m.Stream(func() { a.fork().run(a.steps[firstStore:]) })
			m.Jump(nextLabel)
		})
	}
	prefetch(t.outputs)
	a.run(a.steps[firstStore:])
}
