//go:build !purego

package native

// On Windows the runtime turns a fault into a panic only if it happens in Go's own code. So a handler
// of ours goes before the runtime's, and makes a fault in native code look like one in [call].
//
// It is added early, so that the program's own handlers go before it and see faults as they are.
func init() {
	const first = 1
	if added, _, _ := kernel32.NewProc("AddVectoredExceptionHandler").Call(first, faultHandler()); added == 0 {
		Disabled.Store(true)
	}
}

// faultHandler returns the address of that handler.
func faultHandler() uintptr
