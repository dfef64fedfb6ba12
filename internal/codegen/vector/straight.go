package vector

import "github.com/devmath-go/devmath/internal/ir"

// CompileStraight writes a kernel that has no rare path and is already lowered, to run once
// and with no loop. It returns the size of the frame that it needs.
func CompileStraight(k *ir.Kernel, t *Target, m Machine) (frameSize int) {
	c := &compiler{kernel: k, target: t, machine: m}
	a := c.newAllocator(newProgram(k, m, false), nil)
	a.run(a.steps)
	return c.frame.Size
}
