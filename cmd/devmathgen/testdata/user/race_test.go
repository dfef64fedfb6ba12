//go:build race

package user

import "testing"

// TestRace must fail.
func TestRace(t *testing.T) {
	x, done := make([]float32, 100), make(chan bool)
	go func() { Twice(x); close(done) }()
	Twice(x)
	<-done
}
