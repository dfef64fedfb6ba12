// Package generic has the functions of package vecmath for single values of any
// floating-point type. Each returns the bits that vecmath gives for the same inputs.
package generic
