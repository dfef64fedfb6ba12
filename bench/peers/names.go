//go:build cgo && linux && amd64

package peers

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/devmath-go/devmath/internal/check/suite"
	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/internal/kernels/isa"
	"github.com/devmath-go/devmath/num"
)

const libmvec = "libmvec.so.1"

// A candidate is where a peer would be, if its library has the function.
type candidate struct {
	name, library, symbol string
	mklMode               int // 0 for the other libraries
}

// spellings gives a function's names in MKL, SVML and SLEEF, where they do not follow from ours.
var spellings = map[string]struct{ mkl, svml, sleef string }{
	"Log":   {mkl: "Ln"},
	"SinPi": {mkl: "Sinpi"}, "CosPi": {mkl: "Cospi"}, "TanPi": {mkl: "Tanpi"}, "Sincos": {mkl: "SinCos"},
	"SincosPi": {mkl: "SinCospi"}, "AsinPi": {mkl: "Asinpi"}, "AcosPi": {mkl: "Acospi"}, "AtanPi": {mkl: "Atanpi"},
	"Atan2Pi": {mkl: "Atan2pi"}, "Rcbrt": {mkl: "InvCbrt", svml: "invcbrt"}, "Rsqrt": {mkl: "InvSqrt", svml: "invsqrt"},
	"Recip": {mkl: "Inv"}, "Dim": {mkl: "Fdim", sleef: "fdim"}, "Abs": {sleef: "fabs"}, "Mod": {mkl: "Fmod", sleef: "fmod"},
	"RoundToEven": {mkl: "Rint", sleef: "rint"}, "Copysign": {mkl: "CopySign"}, "Nextafter": {mkl: "NextAfter"},
	"Erfinv": {mkl: "ErfInv"}, "Erfcinv": {mkl: "ErfcInv"}, "Gamma": {mkl: "TGamma", sleef: "tgamma"}, "Lgamma": {mkl: "LGamma"},
	"NormCDF": {mkl: "CdfNorm", svml: "cdfnorm"}, "NormCDFInv": {mkl: "CdfNormInv", svml: "cdfnorminv"},
}

// MKL's numbers for its modes.
const mklLowAccuracy, mklHighAccuracy = 1, 2

var mklTypes = map[ir.Elem]string{ir.Float32: "s", ir.Float64: "d", ir.Complex64: "c", ir.Complex128: "z"}

// targets gives the size of a level's vectors, and its tag in the symbols of each library.
var targets = map[isa.Level]struct {
	bytes                int
	svml, sleef, libmvec string
}{
	isa.AVX512: {64, "z0", "avx512f", "e"},
	isa.AVX2:   {32, "l9", "avx2", "d"},
}

// correctlyRounded returns the one peer of a correctly rounded function, which rounds only to nearest.
func correctlyRounded(k suite.Kernel, level isa.Level) []candidate {
	if k.Mode != num.ToNearestEven {
		return nil
	}
	target := targets[level]
	symbol := fmt.Sprintf("__svml_%sf%d_cr_%s", strings.ToLower(k.Function.Plain.Name), target.bytes/k.T.Size(), target.svml)
	return []candidate{{name: "SVML-cr", library: "libsvml.so", symbol: symbol}}
}

// candidates returns the symbols to look for: those of 1 ULP, and for a Fast or complex function also those of 4.
func candidates(k suite.Kernel, level isa.Level) (all []candidate) {
	f := k.Function
	if f.Plain != nil {
		return correctlyRounded(k, level)
	}
	if k.Lines > 0 || k.T.Half() || f.Rounded() || slices.ContainsFunc(k.Params, func(p ir.Param) bool { return p.Elem.Kind() != ir.KindFloat }) {
		return nil
	}
	name, fast := strings.CutPrefix(f.Name, "Fast")
	isComplex := k.T.Parts() == 2
	if isComplex && name != "Conj" {
		name = strings.TrimPrefix(name, "C")
	}
	spelling, lower := spellings[name], strings.ToLower(name)
	target := targets[level]
	lanes := target.bytes / k.T.Size()
	suffix := ir.ByWidth(k.T.Width(), "f", "")

	mkl := func(mode int, accuracy string) {
		table := "mkl_vml_kernel_" + mklTypes[k.T] + cmp.Or(spelling.mkl, name) + "_ttab"
		all = append(all, candidate{"MKL-" + accuracy, "libmkl_vml_" + level.String() + ".so.3", table, mode})
	}
	svml := func(tag, accuracy string) {
		symbol := fmt.Sprintf("__svml_%s%s%d%s_%s", cmp.Or(spelling.svml, lower), suffix, lanes, tag, target.svml)
		all = append(all, candidate{name: "SVML-" + accuracy, library: "libsvml.so", symbol: symbol})
	}
	sleef := func(accuracies ...string) {
		for _, accuracy := range accuracies {
			symbol := fmt.Sprintf("Sleef_%s%s%d_%s%s", cmp.Or(spelling.sleef, lower), cmp.Or(suffix, "d"), lanes, accuracy, target.sleef)
			all = append(all, candidate{name: strings.TrimSuffix("SLEEF-"+accuracy, "-"), library: "libsleef.so.3", symbol: symbol})
		}
	}

	mkl(mklHighAccuracy, "HA")
	if fast || isComplex {
		mkl(mklLowAccuracy, "LA")
	}
	if isComplex {
		return all
	}
	// Only SLEEF returns two vectors as C does.
	single := len(k.Outputs()) == 1
	if single {
		svml("_ha", "ha")
	}
	sleef("", "u05", "u10", "u15")
	if fast {
		sleef("u35")
	}
	if fast && single {
		svml("", "la")
		symbol := fmt.Sprintf("_ZGV%sN%d%s_%s%s", target.libmvec, lanes, strings.Repeat("v", len(k.Inputs())), lower, suffix)
		all = append(all, candidate{name: "libmvec", library: libmvec, symbol: symbol})
	}
	return all
}
