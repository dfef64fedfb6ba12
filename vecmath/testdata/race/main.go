// Race has a kernel read or write, as its argument says, an element that another goroutine writes.
package main

import (
	"os"

	"github.com/devmath-go/devmath/vecmath"
)

func main() {
	slices := map[string][]float32{"read": make([]float32, 100), "write": make([]float32, 100)}
	shared, done := slices[os.Args[1]], make(chan bool)
	go func() {
		shared[99] = 1
		done <- true
	}()
	vecmath.Exp(slices["write"], slices["read"])
	<-done
}
