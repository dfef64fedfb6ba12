// Package devmath is the root of a library of math functions that give the same bits on every
// CPU and GPU. It exports nothing: see package vecmath for slices and package generic for scalars.
package devmath

//go:generate go run ./internal/check/solve
//go:generate go run ./internal/gen
//go:generate go run ./internal/check/accuracy update
