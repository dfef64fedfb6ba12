// Misuse has three lines that must not compile.
package main

import "github.com/devmath-go/devmath/num"

var (
	_ = num.Float16{} + num.Float16{}
	_ = num.Float16(2)
	_ = num.Float16(num.BFloat16{})
)

func main() {}
