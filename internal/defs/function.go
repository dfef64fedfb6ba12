package defs

import (
	"slices"
	"sync"

	. "github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/num"
)

// A Family is a group of functions, which share their generated files.
type Family string

// The families.
const (
	CoreFamily       Family = "core"
	ElementaryFamily Family = "elementary"
	ExactFamily      Family = "exact"
	SpecialFamily    Family = "special"
	FastFamily       Family = "fast"
	RoundedFamily    Family = "rounded"
	CorrectFamily    Family = "correct"
	ComplexFamily    Family = "complex"
	ReduceFamily     Family = "reduce"
	ScanFamily       Family = "scan"
	ScalarFamily     Family = "scalar"
	CompositeFamily  Family = "composite"
	ConvertFamily    Family = "convert"
	InternalFamily   Family = "internal" // not public
)

// A Function is a definition, with all that its docs and tests need.
type Function struct {
	Name   string
	Family Family
	Doc    string // what it computes, as a noun phrase
	Note   string // further sentences for the doc comment
	Device string // the names that it serves in GPU libraries, with spaces between them

	T, I      *Types // the type parameters; T is real unless set, or in the complex family
	Body      func(*Call)
	Reduction *Reduction // in place of Body
	// Single, if set, is the body of [Instance.Single]. OftenAt, if set, holds the parts of arguments at which that looks its result up.
	Single  func(*Call)
	OftenAt []float64
	// Admits, if set, says which types go together.
	Admits func(Variant) bool
	// OwnHalf says that Body itself serves the 16-bit types, where no other mode is asked for.
	OwnHalf bool
	// HalfInAssembly, if set, is a faster way to their result, for the kernels of package asm. It may give
	// any NaN, and is told whether the machine's instructions round in any direction.
	HalfInAssembly func(c *Call, directed bool) Float
	// TieBreak says which way the true value lies if the float64 result is halfway between 16-bit values.
	TieBreak TieBreak
	// Commutes says that the two operands may change places, with the same bits.
	Commutes bool
	// ScalarForm, if set, is the same function with one value of the last operand for all elements.
	// VectorForm leads back from that.
	ScalarForm, VectorForm *Function
	// IntegerForm, if set, is the function that a formula calls by this name where the operands are integers.
	IntegerForm *Function
	// ComplexForm is the same where they are complex.
	ComplexForm *Function
	// Sequence, if set, says that the inputs are a seed, an offset and an index, and the result is random number
	// offset+index. It names the function of package tiled that makes consecutive ones.
	Sequence string
	// PlainCases are the values of the last operand for which a cheaper function serves.
	PlainCases []PlainCase
	// Tolerant, if set, are bodies with the same results, for which unusual values of real data take no rare path,
	// the cheapest first. They follow any cheaper forms that package tolerant finds, which serve most functions.
	Tolerant []func(*Call)
	// ForHalves, if set, is the float32 function that the 16-bit types run in place of this one.
	ForHalves *Function
	// RotationOf, if set, is the complex function g of which this is -i·g(iz).
	RotationOf *Function
	// Plain, if set, is the function of which this is the correctly rounded form.
	Plain *Function
	// Unrounded, if set, gives a float64 whose conversion is the result in any directed mode, so that those share a kernel.
	Unrounded *Function

	MaxULP     float64 // bounds the error; 0.5 is correctly rounded, and 0 is exact
	KeepsExact bool    // a result that the type can hold comes out exactly
	Limit      float64 // if not zero, bounds the magnitude of the result
	Monotonic  Trend   // if set, every step between float32 inputs keeps to it

	// Exact is a formula of package mpfr for the results. The parts of a complex x are xr and xi,
	// and stored(x) rounds x to the element type.
	Exact string
	// Rounds is the direction in which that formula is rounded, for a function that takes no mode.
	Rounds num.Rounding
	// CarriesNaN says that the result may be a NaN with a sign and a payload, and ReadsNaNSign that
	// the sign of a NaN can decide a result that is none. Any other function treats all NaNs alike.
	CarriesNaN, ReadsNaNSign bool
	// ErrorScale, if set, is a formula: the error is in ULP of it where it exceeds the result.
	ErrorScale string
	// ScalesFloat64Only says that the ErrorScale does not apply to float32.
	ScalesFloat64Only bool
	// Special lists cases for the doc comment. Each is tested as written, in the
	// phrases that docs/adding-a-function.md lists.
	Special []string

	takesMode bool
	compact   bool // see [Kernel.Compact]
	kernels   func() []*Instance
}

// Types are the element types that a type parameter may have.
type Types struct {
	Name, Constraint string
	Elems            []Elem
}

var (
	realTypes    = &Types{"T", "num.Real", []Elem{Float32, Float64, Float16, BFloat16}}
	floatTypes   = &Types{"T", "num.Float", []Elem{Float32, Float64}}
	halfTypes    = &Types{"T", "num.Half", []Elem{Float16, BFloat16}}
	complexTypes = &Types{"T", "num.Complex", []Elem{Complex64, Complex128}}
	signedTypes  = &Types{"T", "num.Signed", []Elem{Int32, Int64}}
	integerTypes = &Types{"T", "num.Integer", []Elem{Int32, Int64, Uint32, Uint64}}
)

// An Instance is a function for one element type and rounding mode.
type Instance struct {
	Function *Function
	Variant
	*Kernel
	MaxULP float64
	// Widening is set for a 16-bit instance that is computed in a wider type.
	Widening *Widening
	// Reducer is set for a reduction that is a fold.
	Reducer *Reducer

	properties sync.Map // from each [Property] to its value
}

// Rounded reports whether the function takes a rounding mode.
func (f *Function) Rounded() bool { return f.Family == RoundedFamily || f.takesMode }

// ErrorScaleOf returns the ErrorScale that applies to a type, or "". A 16-bit result has none.
func (f *Function) ErrorScaleOf(t Elem) string {
	if t.Half() || f.ScalesFloat64Only && t != Float64 {
		return ""
	}
	return f.ErrorScale
}

// TakesScalars reports whether the function is public, and has an operand with one value for all elements.
func (f *Function) TakesScalars() bool { return f.Family == ScalarFamily }

// Instances returns the function's kernels.
func (f *Function) Instances() []*Instance { return f.kernels() }

func (f *Function) variants() (variants []Variant) {
	modes, seconds := []num.Rounding{f.Rounds}, []Elem{""}
	if f.Rounded() {
		modes = append(modes, num.ToZero, num.ToNegativeInf, num.ToPositiveInf)
	}
	if f.I != nil {
		seconds = f.I.Elems
	}
	for _, t := range f.T.Elems {
		for _, i := range seconds {
			for _, mode := range modes {
				if v := (Variant{T: t, I: i, Mode: mode}); f.Admits == nil || f.Admits(v) {
					variants = append(variants, v)
				}
			}
		}
	}
	return variants
}

func (f *Function) trace() (instances []*Instance) {
	for _, v := range f.variants() {
		name := f.Name + v.T.Tag() + v.I.Tag()
		if f.Rounded() {
			name += v.Mode.String()
		}
		in := &Instance{Function: f, Variant: v, MaxULP: f.MaxULP}
		switch {
		case f.Reduction != nil:
			f.Reduction.complete(in, name)
		case f.T == realTypes && v.T.Half() && !(f.OwnHalf && v.Mode == f.Rounds):
			f.widened(in, name, instances)
		default:
			in.Kernel = Trace(name, v, f.Body)
			in.Compact = f.compact
		}
		instances = append(instances, in)
	}
	return instances
}

// Instance returns the kernel for a variant, or nil.
func (f *Function) Instance(v Variant) *Instance { return find(f.Instances(), v) }

func find(instances []*Instance, v Variant) *Instance {
	if i := slices.IndexFunc(instances, func(in *Instance) bool { return in.Variant == v }); i >= 0 {
		return instances[i]
	}
	return nil
}

func bodies(all ...func(*Call)) []func(*Call) { return all }

// unary makes a body of f. Like binary it is not inlined, as each definition would get its own copy of the closure.
//
//go:noinline
func unary(f func(x Float) Float) func(*Call) {
	return func(c *Call) { c.SetFloat("dst", f(c.Float("x"))) }
}

//go:noinline
func binary(f func(x, y Float) Float) func(*Call) {
	return func(c *Call) { c.SetFloat("dst", f(c.Float("x"), c.Float("y"))) }
}
