package vector

import "github.com/devmath-go/devmath/internal/ir"

// Setting up a frame costs a short call as much as a vector or two does. So where the rest loop needs none, a shipped
// kernel is two functions with the same arguments, which hand the call to each other by a jump. Its entry has only that loop.
// Its long part has the frame and the other loops, and starts with the general one if the entry has met an unusual vector.

// entryVectors is how many vectors are too many for the entry. No block has more.
const entryVectors = 8

const longLabel = "long" // where the entry hands a call on as it is

// CompileEntry has m list the entry of a kernel, all but its prologue. It reports whether the kernel can have one.
func CompileEntry(k *ir.Kernel, t *Target, m OverlappingMachine) bool {
	c := startCompiler(k, t, m, Assembly)
	if k.Columns > 0 || k.Lines > 0 || k.Scans() || k.Has(opUniform) || IsPartial(k) || !c.hasRestLoop() || !c.hasGeneralLoop() {
		return false
	}
	m.JumpIf(Count, AtLeast, entryVectors*c.lanes, longLabel)
	c.restLoop()
	m.Label(singlesLabel)
	m.SaveArguments()
	m.Label(longLabel)
	m.HandOver()
	m.Label(doneLabel)
	m.Return()
	return c.frame.Size == 0
}

// CompileLong is [Compile] for the long part of a kernel that has an entry.
func CompileLong(k *ir.Kernel, t *Target, m OverlappingMachine) Frame {
	c := startCompiler(k, t, m, Assembly)
	m.JumpIf(Count, Below, entryVectors*c.lanes, singlesLabel)
	c.elementLoops(func() {
		m.Label(restLabel)
		m.JumpIf(Count, Below, 1, doneLabel)
		m.SaveArguments()
		m.HandOver()
	})
	return c.frame
}
