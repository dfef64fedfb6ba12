// Package fault helps to test that a panic on any goroutine of a call reaches its caller.
package fault

// Recovered returns what f panics with, or nil.
func Recovered(f func()) (cause any) {
	defer func() { cause = recover() }()
	f()
	return nil
}
