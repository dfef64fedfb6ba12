// Bench times every function on each back end that the machine has, beside Go's math
// package and any peers, and shows that the back ends return the same bits.
// If there is a GPU, it also shows from what size offloading pays.
//
//	go run ./bench [flags]
package main

import (
	"log"
	"os"
)

func main() {
	log.SetFlags(0)
	log.SetPrefix("bench: ")
	o, err := parseFlags()
	for i := 0; i < o.count && err == nil; i++ {
		if o.scalar {
			runScalar(o, os.Stdout)
			continue
		}
		if o.cpu {
			err = runCPU(o, os.Stdout)
		}
		if o.gpu && err == nil {
			err = runGPU(o, os.Stdout)
		}
		if err == nil {
			err = runFormulas(o, os.Stdout)
		}
	}
	if err != nil {
		log.Fatal(err)
	}
}
