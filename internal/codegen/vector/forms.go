package vector

import "fmt"

// nextForm lists where a block loop, whose steps take so many elements, exits to: the loop of the next tolerant form.
// That keeps the rest of the call, unless it exits in turn. On values that come as often as missing
// ones do, a branch for each block would cost more than the form's few instructions.
func (c *compiler) nextForm(elements int) {
	m, next := c.machine, *c
	next.form, next.tolerant = c.form+1, c.tolerant[1:]
	// A form's chain is no shorter than the kernel's, though the masks that it carries make the model doubt that stages pay.
	next.fewestStages = min(c.stages, 2)
	m.Label(c.ofForm(leaveLabel))
	c.abandonPipeline(elements, next.ofForm(blocksLabel))

	body := next.chooseBlock(expandEarly(c.tolerant[0].Renamed(fmt.Sprint(c.kernel.Name, ".tolerant", next.form)), c.target))
	m.JumpIf(Count, Below, next.interleave*c.lanes, singlesLabel)
	next.blockLoop(body, next.interleave*c.lanes)
	m.Jump(singlesLabel)
	c.frame, c.labels = next.frame, next.labels
}

// ofForm returns a label of the block loop that is being listed.
func (c *compiler) ofForm(label string) string {
	if c.form == 0 {
		return label
	}
	return fmt.Sprint(label, "_", c.form)
}
