package vector

import (
	"slices"

	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/internal/ir/cost"
)

const cacheLine = 64

// traffic is what a block does to keep memory busy on a long slice.
type traffic struct {
	inputs, outputs []Address // the cache lines to ask for, well ahead of their use
	streams         []bool    // by output, if any store also gets a streaming form
}

// linesOf returns the cache lines of so many bytes of a parameter, from some way ahead of its pointer.
func linesOf(param, ahead, bytes int) (lines []Address) {
	for offset := 0; offset < bytes; offset += cacheLine {
		lines = append(lines, Address{Pointer(param), ahead + offset})
	}
	return lines
}

// trafficOf does as the parameters say for a native kernel. One that is
// shipped must serve slices of any length, so there the cost model decides.
func (c *compiler) trafficOf(body *schedule, elements int) (t traffic) {
	_, canStream := c.machine.(StreamingMachine)
	params, lines := c.kernel.Slices(), 0
	for _, p := range params {
		lines += (elements*p.Elem.Size() + cacheLine - 1) / cacheLine
	}
	if c.convention == Native {
		t.streams = c.streamingOutputs()
	} else if canStream && c.kernel.Lines == 0 {
		instructionsPerLine := body.size * c.target.Bytes / cacheLine / lines
		for i := range params {
			params[i].Prefetch = cost.PrefetchDistance(instructionsPerLine)
		}
		if len(c.kernel.Outputs()) == 1 && cost.WorthStreaming(instructionsPerLine) && c.storesWholeLanes(0) {
			t.streams = []bool{true}
		}
	}
	if !canStream {
		t.streams = nil
	}

	for i, p := range params {
		switch ahead := linesOf(i, p.Prefetch, elements*p.Elem.Size()); {
		case p.Prefetch == 0:
		case p.Output:
			t.outputs = append(t.outputs, ahead...)
		default:
			t.inputs = append(t.inputs, ahead...)
		}
	}
	return t
}

// storesWholeLanes reports whether an output's elements fill their lanes. Only whole, aligned
// vectors can stream, so that must hold in the general loop too, which sets the alignment.
func (c *compiler) storesWholeLanes(output int) bool {
	return !slices.ContainsFunc(c.kernel.Stores, func(n *ir.Node) bool { return n.Param == output && n.Size < n.Width.Bytes() })
}

// streamingOutputs says which outputs of a native kernel can stream, or is nil if none can.
func (c *compiler) streamingOutputs() []bool {
	streams := make([]bool, len(c.kernel.Outputs()))
	for i, p := range c.kernel.Outputs() {
		streams[i] = p.Streams && c.storesWholeLanes(i)
	}
	if !slices.Contains(streams, true) {
		return nil
	}
	return streams
}

// run lists the steps of a block, with the prefetches and the streaming stores among them.
func (t traffic) run(a *allocator) {
	prefetch := func(lines []Address) {
		for _, line := range lines {
			a.machine.Prefetch(line)
		}
	}
	firstStore := slices.IndexFunc(a.steps, func(s step) bool { return s.Op == ir.OpStore })
	prefetch(t.inputs)
	a.run(a.steps[:firstStore])
	if t.streams != nil {
		m := a.machine.(StreamingMachine)
		m.JumpIfStreaming(a.ofForm(streamLabel))
		m.OutOfLine(func() {
			m.Label(a.ofForm(streamLabel))
			m.Stream(t.streams, func() { a.fork().run(a.steps[firstStore:]) })
			m.Jump(a.ofForm(nextLabel))
		})
	}
	prefetch(t.outputs)
	a.run(a.steps[firstStore:])
}
