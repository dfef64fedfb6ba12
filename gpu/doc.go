// Package gpu runs the functions of package vecmath on NVIDIA and AMD GPUs, with the same bits.
//
// It builds everywhere, with no toolkit. To reach a GPU it needs cgo on Linux and, at run
// time, NVIDIA's driver for CUDA 11 or later, or ROCm 5 or later; [Open] says what is missing.
// A call leaves its thread's CUDA context or HIP device as it was, so other GPU libraries can share the process.
//
// # Arguments
//
// Each function takes a [Device], and an [Array] for each slice of its vecmath form. It returns
// when the results are there, or on a [Stream] once it is queued. The kinds of array mix freely:
//
//   - [Host] wraps a Go slice of any size. It flows through the device in pieces.
//   - [Pin] makes a Go slice move at the full speed of the bus.
//   - A [Buffer] stays on the device, so a chain of calls crosses the bus once.
//     [Buffer.Pointer] and [Wrap] share one with another library.
//
// The rules of vecmath on lengths and overlap apply, but breaking one is an error, not a panic.
// Any goroutine may call any function. A kernel is compiled on its first use, or by [Compile].
//
// # Formulas
//
// [Run] computes a program of package expr as one kernel. An [Auto] chooses between that and the CPU.
//
// # Errors
//
// After a fault in the arguments, or [ErrNoDevice], [ErrClosed], [ErrFreed], [ErrWrongDevice] or
// [ErrCompile], which comes with the compiler's log, nothing was written.
// After any other error, each element of an output holds either its old value or
// its result; a call in place must not simply be repeated. After [ErrDeviceLost], buffers are gone,
// an output that is pinned may hold anything, and the device can only be closed.
// On ROCm a fault of the device is no error: AMD's runtime aborts the process.
package gpu
