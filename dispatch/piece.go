//go:build ((amd64 && !openbsd) || arm64) && !purego

package dispatch

// piece is the most elements that go to assembly at once. The runtime cannot interrupt assembly,
// so a kernel's function calls itself for each piece, and can be preempted on entry.
const piece = 8192
