// Gen writes the kernels, the dispatch and the public wrappers from the definitions.
// Run it from the root of the module, with go generate.
//
// The list of what it writes is in generate.go. Go files come from the templates, each of which says
// in its first line what it is for, and assembly from package assembly. A function that is made of
// others is written from its graph in package formula: see tiled.go and reduction.go.
package main

import (
	"bytes"
	"log"
)

func main() {
	files, err := generate()
	if err == nil {
		err = files.Write(".", isGenerated)
	}
	if err != nil {
		log.Fatal(err)
	}
}

func isGenerated(text []byte) bool { return bytes.HasPrefix(text, []byte(header)) }
