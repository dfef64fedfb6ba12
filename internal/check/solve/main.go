// Solve brings internal/fit/results.txt up to date. It solves the recipes that the file lacks,
// and drops those that no definition uses. Run it from the root of the module.
//
// Only a new recipe needs MPFR.
package main

import (
	"log"
	"os"

	"github.com/devmath-go/devmath/internal/defs"
	"github.com/devmath-go/devmath/internal/fit"
)

func main() {
	traceAll := func() {
		for _, f := range defs.All() {
			f.Instances()
		}
	}
	if err := os.WriteFile("internal/fit/results.txt", fit.Record(traceAll, solve), 0o666); err != nil {
		log.Fatal(err)
	}
}
