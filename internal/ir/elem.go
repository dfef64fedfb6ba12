package ir

// Elem is the element type of a slice, by its name in Go.
type Elem string

// The element types.
const (
	Float32    Elem = "float32"
	Float64    Elem = "float64"
	Complex64  Elem = "complex64"
	Complex128 Elem = "complex128"
	Int32      Elem = "int32"
	Int64      Elem = "int64"
	Uint32     Elem = "uint32"
	Uint64     Elem = "uint64"
	Bool       Elem = "bool"
	Class      Elem = "num.Class"
)

var layouts = map[Elem]struct {
	kind            Kind
	partSize, parts int
	tag             string
}{
	Float32:    {KindFloat, 4, 1, "F32"},
	Float64:    {KindFloat, 8, 1, "F64"},
	Complex64:  {KindFloat, 4, 2, "C64"},
	Complex128: {KindFloat, 8, 2, "C128"},
	Int32:      {KindInt, 4, 1, "I32"},
	Int64:      {KindInt, 8, 1, "I64"},
	Uint32:     {KindInt, 4, 1, "U32"},
	Uint64:     {KindInt, 8, 1, "U64"},
	Bool:       {KindInt, 1, 1, "Bool"},
	Class:      {KindInt, 1, 1, "Class"},
}

// Kind returns the kind of the lanes that hold the element.
func (e Elem) Kind() Kind { return layouts[e].kind }

// Parts returns 2 for a complex type, and otherwise 1.
func (e Elem) Parts() int { return layouts[e].parts }

// PartSize returns the size of one part in bytes.
func (e Elem) PartSize() int { return layouts[e].partSize }

// Size returns the size of the element in bytes.
func (e Elem) Size() int { return e.Parts() * e.PartSize() }

// Width returns the width of the narrowest lane that holds a part.
func (e Elem) Width() Width { return max(W32, Width(8*e.PartSize())) }

// Tag returns the short name that kernels for this type carry.
func (e Elem) Tag() string { return layouts[e].tag }

// Unsigned reports whether e is an unsigned integer type.
func (e Elem) Unsigned() bool { return e == Uint32 || e == Uint64 }
