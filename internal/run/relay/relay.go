// Package relay hands a panic from a helper goroutine to the goroutine that it works for.
// Otherwise nobody could recover it, and it would end the process.
package relay

import (
	"runtime"
	"runtime/debug"
	"sync/atomic"
)

// A Relay serves one caller and its helpers at a time.
type Relay struct {
	panicOnFault bool
	first        atomic.Pointer[failure]
}

type failure struct {
	value any // of the panic; nil for a call of runtime.Goexit
}

// Begin must be called by the caller before it starts its helpers.
func (r *Relay) Begin() {
	r.panicOnFault = debug.SetPanicOnFault(false)
	debug.SetPanicOnFault(r.panicOnFault)
}

// Help does work on a helper, where a memory fault then does what it would do on the caller.
func (r *Relay) Help(work func()) {
	debug.SetPanicOnFault(r.panicOnFault)
	returned := false
	defer func() {
		if !returned {
			r.first.CompareAndSwap(nil, &failure{recover()})
		}
	}()
	work()
	returned = true
}

// Failed reports whether a helper has panicked, after which the others should stop.
func (r *Relay) Failed() bool { return r.first.Load() != nil }

// End must be called by the caller once its helpers have stopped. It repeats the first of their panics.
func (r *Relay) End() {
	switch f := r.first.Swap(nil); {
	case f == nil:
	case f.value == nil:
		runtime.Goexit()
	default:
		panic(f.value)
	}
}
