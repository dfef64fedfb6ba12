package vector

import "github.com/devmath-go/devmath/internal/ir"

// CompileStraight writes a kernel that has no rare path and is already lowered, to run once
// and with no loop. It returns the size of the frame that it needs.
func CompileStraight(k *ir.Kernel, t *Target, m Machine) (frameSize int) {
	// With no loop to load them before, no constant is worth a register of its own.
	a := &allocator{compiler: &compiler{kernel: k, target: t, machine: m}, program: newProgram(k, m, false)}
	a.state = state{make([]*ir.Node, t.Vectors+t.Masks), map[*ir.Node]bool{}}
	a.run(a.steps)
	return a.frameSize
}
