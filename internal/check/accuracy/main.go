// Accuracy compares the functions with MPFR. Run it from the root of the module.
//
//	go run ./internal/check/accuracy update
//
// writes the reference values and digests that the tests lack, removes those of no function,
// and writes the tables of the docs.
//
//	go run ./internal/check/accuracy measure [-run pattern] [-samples n] [-sweep=false] [-write]
//
// finds each function's largest error, and how often it is correctly rounded. It fails
// if an error is over its bound, or a float32 function is not monotonic as declared.
//
//	go run ./internal/check/accuracy monotonic [-run pattern] [-types float32] [-samples n]
//
// checks only that: on every float32 input, and around the seams between the pieces of float64 functions.
//
//	go run ./internal/check/accuracy rounding [-run pattern] [-step n] [-write]
//
// tries the correctly rounded float32 functions on every input, in every mode. Measure leaves those out.
//
//	go run ./internal/check/accuracy budget -run pattern [-samples n] [-from x] [-to x]
//
// says where a function's error comes from, by line of its definition.
package main

import (
	"errors"
	"log"
	"os"

	"github.com/devmath-go/devmath/internal/check/mpfr"
	"github.com/devmath-go/devmath/internal/check/suite"
)

// withMPFR is the work that needs the build tag mpfr. It is there once mpfr.Require has returned.
var withMPFR struct {
	references                func(suite.Kernel) []suite.Reference
	measure, rounding, budget func(args []string) error
}

func main() {
	log.SetFlags(0)
	const usage = "usage: accuracy update | accuracy measure [flags] | accuracy monotonic [flags] | accuracy rounding [flags] | accuracy budget [flags]"
	if len(os.Args) < 2 {
		log.Fatal(usage)
	}
	err := errors.New(usage)
	switch os.Args[1] {
	case "update":
		err = errors.Join(updateReferences(), updateDigests(), updatePages())
	case "measure":
		mpfr.Require()
		err = withMPFR.measure(os.Args[2:])
	case "monotonic":
		err = monotonic(os.Args[2:])
	case "rounding":
		mpfr.Require()
		err = withMPFR.rounding(os.Args[2:])
	case "budget":
		mpfr.Require()
		err = withMPFR.budget(os.Args[2:])
	}
	if err != nil {
		log.Fatal(err)
	}
}
