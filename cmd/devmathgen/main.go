// Devmathgen turns plain Go functions into SIMD kernels, and into steps of formulas. Add it to a module with
//
//	go get -tool github.com/devmath-go/devmath/cmd/devmathgen
//
// and mark the functions, in a package that go generate then visits:
//
//	//go:generate go tool devmathgen
//
//	//devmath:kernel uniform=gain
//	func clip(x, gain float32) float32 { return min(max(x*gain, -1), 1) }
//
// It writes clipSlice(dst, x []float32, gain float32) and clipStep(x, gain expr.Value) expr.Value, with a test, to files
// whose names start with devmath_gen. Its one argument, if there is any, is the package's folder. After a fault no file has changed.
//
// The manual's page docs/go-functions.md says what such a function may do.
package main

import (
	"flag"
	"fmt"
	"os"

	"github.com/devmath-go/devmath/internal/gen/beside"
	"github.com/devmath-go/devmath/internal/gen/marks"
)

func main() {
	flag.Usage = func() { fmt.Fprintln(os.Stderr, "usage: go tool devmathgen [folder]") }
	flag.Parse()
	folder := "."
	switch flag.NArg() {
	case 0:
	case 1:
		folder = flag.Arg(0)
	default:
		flag.Usage()
		os.Exit(2)
	}

	marked, err := generate(folder)
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	if !marked {
		fmt.Fprintf(os.Stderr, "devmathgen: no function is marked with %s\n", marks.Kernel)
	}
}

// generate brings a package's generated files up to date, and reports whether it has any kernel.
func generate(folder string) (marked bool, err error) {
	files, err := beside.Files(folder)
	if err != nil {
		return false, err
	}
	return len(files) > 0, files.Write(folder, marks.IsGenerated)
}
