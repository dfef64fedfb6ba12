// Package cublas loads NVIDIA's cuBLAS at run time, for the tests that share buffers and streams with another library.
// It needs cgo on Linux.
package cublas
