package peers

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/devmath-go/devmath/gpu"
	"github.com/devmath-go/devmath/internal/check/suite"
	codegen "github.com/devmath-go/devmath/internal/codegen/gpu"
	"github.com/devmath-go/devmath/internal/driver"
	"github.com/devmath-go/devmath/internal/ir"
)

// cudaCalls gives the statement that computes a function, where that is not dst = name(inputs).
// In one, # stands for the suffix of the float32 function, and @ for the prefix of an intrinsic.
var cudaCalls = map[string]string{
	"Add": "dst = x + y", "Sub": "dst = x - y", "Mul": "dst = x * y", "Div": "dst = x / y", "Recip": "dst = 1 / x", "Neg": "dst = -x",
	"Abs": "fabs", "Dim": "fdim", "Mod": "fmod", "RoundToEven": "rint", "RoundToInt": "llround", "Gamma": "tgamma",
	"Norm3": "norm3d", "Rnorm3": "rnorm3d", "Norm4": "norm4d", "Rnorm4": "rnorm4d", "I0": "cyl_bessel_i0", "I1": "cyl_bessel_i1",
	"Sincos": "::sincos#(x, &sin, &cos)", "SincosPi": "sincospi#(x, &sin, &cos)", "Modf": "frac = modf#(x, &whole)",
	"Frexp": "frac = frexp#(x, &exp)", "Remquo": "rem = remquo#(x, y, &quo)",
	"IsNaN": "dst = isnan(x)", "IsInf": "dst = isinf(x)", "IsFinite": "dst = isfinite(x)", "Signbit": "dst = signbit(x)",
	"AddRounded": "dst = @add_$mode(x, y)", "SubRounded": "dst = @sub_$mode(x, y)", "MulRounded": "dst = @mul_$mode(x, y)",
	"DivRounded": "dst = @div_$mode(x, y)", "RecipRounded": "dst = @rcp_$mode(x)", "SqrtRounded": "dst = @sqrt_$mode(x)",
	"FMARounded": "dst = __fma#_$mode(x, y, z)",
}

// cudaNames are the functions whose name in CUDA is ours in lower case.
const cudaNames = "Exp Exp2 Exp10 Expm1 Log Log2 Log10 Log1p Sin Cos Tan SinPi CosPi Asin Acos Atan Atan2 Sinh Cosh Tanh " +
	"Asinh Acosh Atanh Cbrt Rcbrt Rsqrt Sqrt FMA Pow Hypot Rhypot Floor Ceil Trunc Round Logb Ilogb Ldexp Copysign Fmax Fmin " +
	"Nextafter Remainder Erf Erfc Erfcx Erfinv Erfcinv NormCDF NormCDFInv Lgamma J0 J1 Y0 Y1"

// cudaModes gives the suffix of each num.Rounding.
var cudaModes = []string{"rn", "rz", "rd", "ru"}

// cudaTypes gives each type's name in C++, and in the names of conversions.
var cudaTypes = map[ir.Elem]struct{ declared, converted string }{
	ir.Float32: {"float", "float"}, ir.Float64: {"double", "double"}, ir.Bool: {"bool", ""},
	ir.Float16: {"__half", "half"}, ir.BFloat16: {"__nv_bfloat16", "bfloat16"},
	ir.Int16: {"short", "short"}, ir.Int32: {"int", "int"}, ir.Int64: {"long long", "ll"},
	ir.Uint16: {"unsigned short", "ushort"}, ir.Uint32: {"unsigned", "uint"}, ir.Uint64: {"unsigned long long", "ull"},
}

// cudaConversion covers those between a 16-bit float and an integer or a float32.
func cudaConversion(k suite.Kernel) string {
	name := "dst = __" + cudaTypes[k.I].converted + "2" + cudaTypes[k.T].converted
	switch {
	case k.T.Half() == k.I.Half() || k.T == ir.Float64 || k.I == ir.Float64:
		return ""
	case k.T == ir.Float32:
		return name + "(x)"
	}
	return name + "_" + cudaModes[k.Mode] + "(x)"
}

// cudaStatement returns the C++ that computes one element, or "" if CUDA has no such function.
func cudaStatement(k suite.Kernel) string {
	if k.Function.Name == "Convert" {
		return cudaConversion(k)
	} else if k.T.Half() && k.Function.Rounded() {
		return ""
	}
	call := cudaCalls[k.Function.Name]
	if slices.Contains(strings.Fields(cudaNames), k.Function.Name) && k.I != ir.Int64 {
		call = strings.ToLower(k.Function.Name)
	}
	if call != "" && !strings.ContainsAny(call, "=(") {
		var inputs []string
		for _, p := range k.Inputs() {
			inputs = append(inputs, p.Name)
		}
		call = fmt.Sprintf("dst = %s#(%s)", call, strings.Join(inputs, ", "))
	}
	w := k.T.Width()
	return strings.NewReplacer("#", ir.ByWidth(w, "f", ""), "@", ir.ByWidth(w, "__f", "__d"), "$mode", cudaModes[k.Mode]).Replace(call)
}

// cudaPerThread returns how many elements go to a thread, in one wide access for each slice, as in PyTorch's kernels.
func cudaPerThread(k suite.Kernel) int {
	if k.T.Half() && k.Function.Name != "Convert" {
		return 8
	}
	return 4
}

// cudaKernel returns the source of a kernel in which each thread loads a pack of each input, and stores one of each output.
// A 16-bit function computes in float32, as those of CUDA and PyTorch do.
func cudaKernel(k suite.Kernel) string {
	var params, loads, unpack, repack, packs, stores strings.Builder
	for _, p := range k.Params {
		t := cudaTypes[p.Elem].declared
		fmt.Fprintf(&params, "pack<%s, %d> *%s_, ", t, cudaPerThread(k), p.Name)
		fmt.Fprintf(&packs, "pack<%s, %d> %ss;", t, cudaPerThread(k), p.Name)
		switch {
		case !p.Elem.Half() || k.Function.Name == "Convert":
			fmt.Fprintf(&unpack, "%s &%s = %[2]ss.v[j];", t, p.Name)
		case p.Output:
			fmt.Fprintf(&unpack, "float %s;", p.Name)
			fmt.Fprintf(&repack, "%ss.v[j] = %[1]s;", p.Name)
		default:
			fmt.Fprintf(&unpack, "float %s = %[1]ss.v[j];", p.Name)
		}
		if p.Output {
			fmt.Fprintf(&stores, "%s_[i] = %[1]ss;", p.Name)
		} else {
			fmt.Fprintf(&loads, "%ss = %[1]s_[i];", p.Name)
		}
	}
	return fmt.Sprintf(`extern "C" __global__ void %s(%slong long n) {
	long long i = blockIdx.x * (long long)blockDim.x + threadIdx.x;
	if (i * %d >= n) return;
	%s %s
	#pragma unroll
	for (int j = 0; j < %[3]d; j++) { %[6]s %s; %s }
	%s
}
`, k.Name, &params, cudaPerThread(k), &packs, &loads, &unpack, cudaStatement(k), &repack, &stores)
}

// CUDA is the vendor's math library, compiled by nvcc with its default, accurate settings.
type CUDA struct {
	*session
	image []byte
}

// OpenCUDA compiles the vendor's versions of the kernels, as far as it has them.
func OpenCUDA(info gpu.Info, kernels []suite.Kernel) (*CUDA, error) {
	source := []byte("#include <cuda_fp16.h>\n#include <cuda_bf16.h>\ntemplate <class T, int n> struct alignas(n * sizeof(T)) pack { T v[n]; };\n")
	for _, k := range kernels {
		if cudaStatement(k) != "" {
			source = append(source, cudaKernel(k)...)
		}
	}
	folder, err := os.MkdirTemp("", "devmath")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(folder)
	nvcc := exec.Command("nvcc", "-O3", "-arch=native", "-cubin", "-split-compile=0", "-o", "peer.cubin", "peer.cu")
	nvcc.Dir, err = folder, os.WriteFile(filepath.Join(folder, "peer.cu"), source, 0o666)
	if out, problem := nvcc.CombinedOutput(); problem != nil {
		return nil, errors.Join(err, fmt.Errorf("%w %s", problem, bytes.TrimSpace(out)))
	}
	c := &CUDA{session: openSession(info)}
	c.image, err = os.ReadFile(filepath.Join(folder, "peer.cubin"))
	return c, errors.Join(err, c.err)
}

// Has reports whether there is a vendor's version of the kernel.
func (c *CUDA) Has(k suite.Kernel) bool { return c != nil && cudaStatement(k) != "" }

// Close releases the device.
func (c *CUDA) Close() {
	if c != nil {
		c.session.Close()
	}
}

// A CUDACall is a vendor's kernel with its arguments on the device.
type CUDACall struct {
	*session
	function  driver.Function
	arguments []uint64
	slices    []suite.Slice
	perBlock  int
}

// Bind fills n elements of each argument, a multiple of 8, by repeating args.
func (c *CUDA) Bind(k suite.Kernel, args []suite.Slice, n int) (*CUDACall, error) {
	s := &session{Device: c.Device, stream: c.stream}
	call := &CUDACall{session: s, slices: args, perBlock: codegen.Threads * cudaPerThread(k)}
	if call.function, s.err = s.Load(c.image, k.Name); s.err == nil {
		s.undo = append(s.undo, func() error { return s.Unload(call.function) })
	}
	for _, arg := range args {
		size := n * arg.Elem.Size()
		p := s.alloc(size)
		call.arguments = append(call.arguments, uint64(p))
		for from, done := hostAddress(arg), 0; done < size && s.err == nil; from = p {
			count := min(max(done, len(arg.Bytes)), size-done)
			s.err, done = s.Copy(s.stream, p+driver.Pointer(done), from, count), done+count
		}
	}
	call.arguments = append(call.arguments, uint64(n))
	return call, errors.Join(s.err, s.Wait(s.stream))
}

// Run launches the kernel and waits for it.
func (c *CUDACall) Run() error {
	n := int(c.arguments[len(c.arguments)-1])
	return errors.Join(c.Launch(c.stream, c.function, codegen.Grid{Blocks: (n + c.perBlock - 1) / c.perBlock, Threads: codegen.Threads}, c.arguments), c.Wait(c.stream))
}

// Fetch copies the start of each argument back to the slices that it was filled from.
func (c *CUDACall) Fetch() (err error) {
	for i, s := range c.slices {
		err = errors.Join(err, c.Copy(c.stream, hostAddress(s), driver.Pointer(c.arguments[i]), len(s.Bytes)))
	}
	return errors.Join(err, c.Wait(c.stream))
}
