package ir

import "github.com/devmath-go/devmath/internal/ir/format"

// Elem is the element type of a slice, by its name in Go.
type Elem string

// The element types.
const (
	Float32    Elem = "float32"
	Float64    Elem = "float64"
	Float16    Elem = "num.Float16"
	BFloat16   Elem = "num.BFloat16"
	Float8E4M3 Elem = "num.Float8E4M3"
	Float8E5M2 Elem = "num.Float8E5M2"
	Int8       Elem = "int8"
	Uint8      Elem = "uint8"
	Int16      Elem = "int16"
	Uint16     Elem = "uint16"
	Complex64  Elem = "complex64"
	Complex128 Elem = "complex128"
	Int32      Elem = "int32"
	Int64      Elem = "int64"
	Uint32     Elem = "uint32"
	Uint64     Elem = "uint64"
	Bool       Elem = "bool"
	Class      Elem = "num.Class"
)

type layout struct {
	kind            Kind
	partSize, parts int
	tag             string
}

func (e Elem) layout() layout {
	switch e {
	case Float32:
		return layout{KindFloat, 4, 1, "F32"}
	case Float64:
		return layout{KindFloat, 8, 1, "F64"}
	case Float16:
		return layout{KindFloat, 2, 1, "F16"}
	case BFloat16:
		return layout{KindFloat, 2, 1, "BF16"}
	case Float8E4M3:
		return layout{KindFloat, 1, 1, "E4M3"}
	case Float8E5M2:
		return layout{KindFloat, 1, 1, "E5M2"}
	case Int8:
		return layout{KindInt, 1, 1, "I8"}
	case Uint8:
		return layout{KindInt, 1, 1, "U8"}
	case Int16:
		return layout{KindInt, 2, 1, "I16"}
	case Uint16:
		return layout{KindInt, 2, 1, "U16"}
	case Complex64:
		return layout{KindFloat, 4, 2, "C64"}
	case Complex128:
		return layout{KindFloat, 8, 2, "C128"}
	case Int32:
		return layout{KindInt, 4, 1, "I32"}
	case Int64:
		return layout{KindInt, 8, 1, "I64"}
	case Uint32:
		return layout{KindInt, 4, 1, "U32"}
	case Uint64:
		return layout{KindInt, 8, 1, "U64"}
	case Bool:
		return layout{KindInt, 1, 1, "Bool"}
	case Class:
		return layout{KindInt, 1, 1, "Class"}
	}
	return layout{}
}

// Kind returns the kind of the element's value.
func (e Elem) Kind() Kind { return e.layout().kind }

// Parts returns 2 for a complex type, and otherwise 1.
func (e Elem) Parts() int { return e.layout().parts }

// PartSize returns the size of one part in bytes.
func (e Elem) PartSize() int { return e.layout().partSize }

// Size returns the size of the element in bytes.
func (e Elem) Size() int { return e.Parts() * e.PartSize() }

// Width returns the width of the narrowest lane that holds a part.
func (e Elem) Width() Width { return max(W32, Width(8*e.PartSize())) }

// Tag returns the short name that kernels for this type carry.
func (e Elem) Tag() string { return e.layout().tag }

// Unsigned reports whether e is an unsigned integer type.
func (e Elem) Unsigned() bool { return e == Uint8 || e == Uint16 || e == Uint32 || e == Uint64 }

// Integer reports whether e is an integer type, which a bool is not.
func (e Elem) Integer() bool { return e.Signed() || e.Unsigned() }

// AsUnsigned returns the unsigned counterpart of a signed integer type, and any other type as it is.
func (e Elem) AsUnsigned() Elem {
	if e.Signed() {
		return "u" + e
	}
	return e
}

// Half reports whether e is a 16-bit floating-point type.
func (e Elem) Half() bool { return e == Float16 || e == BFloat16 }

// Encoded reports whether e is a float of 8 or 16 bits. A lane holds its encoding, as an integer.
func (e Elem) Encoded() bool { return e.Kind() == KindFloat && e.PartSize() < 4 }

// Underlying returns the type that e is defined from in Go, which is its type in a formula.
func (e Elem) Underlying() Elem {
	if e == Class {
		return Uint8
	}
	return e
}

// Part returns the type of the parts of a complex e, and otherwise e.
func (e Elem) Part() Elem {
	if e.Parts() == 2 {
		return ByWidth(e.Width(), Float32, Float64)
	}
	return e
}

// AsComplex returns the type whose parts are e, which is float32 or float64.
func (e Elem) AsComplex() Elem { return ByWidth(e.Width(), Complex64, Complex128) }

// Encoding returns the unsigned integer that is as large as a part.
func (e Elem) Encoding() Elem {
	switch e.PartSize() {
	case 1:
		return Uint8
	case 2:
		return Uint16
	}
	return ByWidth(e.Width(), Uint32, Uint64)
}

// Format returns that of a floating-point part.
func (e Elem) Format() format.Format {
	switch e {
	case Float16:
		return format.Float16
	case BFloat16:
		return format.BFloat16
	case Float8E4M3:
		return format.Float8E4M3
	case Float8E5M2:
		return format.Float8E5M2
	}
	return e.Width().Format()
}

// Lane returns the type that a part is loaded as.
func (e Elem) Lane() Type {
	if e.Encoded() {
		return Type{KindInt, W32}
	}
	return Type{e.Kind(), e.Width()}
}

// Signed reports whether loading an element into a wider lane extends its sign.
func (e Elem) Signed() bool { return e == Int8 || e == Int16 || e == Int32 || e == Int64 }

// Extend returns the bits of a part in 64.
func (e Elem) Extend(bits uint64) uint64 {
	if e.Signed() {
		return uint64(Width(8 * e.PartSize()).Signed(bits))
	}
	return bits
}
