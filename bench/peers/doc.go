// Package peers calls other vector math libraries, for comparison. It loads them at run time
// and leaves out those that are absent. Those for the CPU need cgo on linux/amd64.
package peers

import "github.com/devmath-go/devmath/internal/check/suite"

// A Peer is another library's kernel for one function and type.
type Peer struct {
	Name string
	// Repeat calls the kernel the given number of times, from C, so that cgo adds nothing to its time.
	Repeat func(args []suite.Slice, times int)
}
