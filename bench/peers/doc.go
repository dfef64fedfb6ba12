// Package peers calls other math libraries and compilers, for comparison. It finds them at run time
// and leaves out those that are absent. The C ones for the CPU need cgo on linux/amd64.
package peers

import (
	"errors"

	"github.com/devmath-go/devmath/bench/workload"
	"github.com/devmath-go/devmath/internal/check/suite"
)

// ErrAbsent says that a peer cannot run on this machine.
var ErrAbsent = errors.New("not available")

// A Peer is another library's kernel for one function and type.
type Peer struct {
	Name string
	// Repeat calls the kernel the given number of times, from C, so that cgo adds nothing to its time.
	Repeat func(args []suite.Slice, times int)
}

// A Fused is one way to write a workload as a single C loop.
type Fused struct {
	Form string
	// Repeat runs it the given number of times, from C.
	Repeat func(d *workload.Data, times int)
}
