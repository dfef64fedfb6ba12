package formula

import (
	"cmp"
	"fmt"
	"math"
	"math/bits"
	"reflect"
	"unsafe"

	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/internal/ir/format"
	"github.com/devmath-go/devmath/internal/kernels/operand"
)

// A Number is a Go value, exactly as it was given, that is to be a constant or a parameter.
type Number struct {
	Type Type
	// Bits is its encoding. That of a signed integer is extended to 64 bits.
	Bits uint64
	// Imag is that of the imaginary part of a complex number, whose real part has the Bits.
	Imag uint64
	// residual is the sign of what a float64 lacks of the exact constant that it stands for.
	residual int8
}

// NumberOf returns v, which is a number or a bool.
func NumberOf[T any](v T) Number {
	n, size := Number{Type: TypeOf[T]()}, unsafe.Sizeof(v)
	switch {
	case size == 16:
		parts := operand.Cast[[2]uint64](v)
		n.Bits, n.Imag = parts[0], parts[1]
		return n
	case size == 8 && n.Type.complex():
		parts := operand.Cast[[2]uint32](v)
		n.Bits, n.Imag = uint64(parts[0]), uint64(parts[1])
	case size == 1:
		n.Bits = uint64(operand.Cast[uint8](v))
	case size == 2:
		n.Bits = uint64(operand.Cast[uint16](v))
	case size == 4:
		n.Bits = uint64(operand.Cast[uint32](v))
	default:
		n.Bits = operand.Cast[uint64](v)
	}
	if spare := 64 - 8*size; n.Type.signed() {
		n.Bits = uint64(int64(n.Bits<<spare) >> spare)
	}
	return n
}

func (t Type) signed() bool { return Type(reflect.Int) <= t && t <= Type(reflect.Int64) }

func (t Type) floating() bool { return t >= Type(reflect.Float32) }

func (t Type) complex() bool { return t == Type(reflect.Complex64) || t == Type(reflect.Complex128) }

// Parts returns the real and the imaginary part. That of a real number is zero.
func (n Number) Parts() (re, im Number) {
	if !n.Type.complex() {
		return n, NumberOf(0)
	}
	part := TypeOfElem(elems[n.Type].Part())
	return Number{Type: part, Bits: n.Bits}, Number{Type: part, Bits: n.Imag}
}

// float returns the value of a floating-point number.
func (n Number) float() float64 { return elems[n.Type].Format().Value(n.Bits) }

func (n Number) String() string {
	switch {
	case n.Type == Type(reflect.Bool):
		return fmt.Sprint(n.Bits != 0)
	case n.Type.complex():
		re, im := n.Parts()
		return fmt.Sprint(complex(re.float(), im.float()))
	case n.Type == Type(reflect.Float32):
		return fmt.Sprint(float32(n.float()))
	case n.Type.floating():
		return fmt.Sprint(n.float())
	case n.Type.signed():
		return fmt.Sprint(int64(n.Bits))
	}
	return fmt.Sprint(n.Bits)
}

// As returns the bits of the number as a real element, with one rounding. It refuses to lose the number:
// a float may not overflow or vanish, and an integer must be exact.
func (n Number) As(e ir.Elem) (uint64, error) {
	switch {
	case elems[n.Type] == e:
		return n.Bits & allBits(e), nil
	case e == ir.Bool || n.Type == Type(reflect.Bool):
		return 0, fmt.Errorf("%v is %v, but must be %s", n, n.Type, e)
	case n.Type.complex():
		re, im := n.Parts()
		if im.float() != 0 {
			return 0, fmt.Errorf("%v has an imaginary part, but must be %s", n, e)
		}
		return re.As(e)
	case e.Kind() == ir.KindFloat:
		return n.asFloat(e)
	}
	return n.asInteger(e)
}

// InCell is [Number.As] for an element of any type.
func (n Number) InCell(e ir.Elem) (Cell, error) {
	if e.Parts() == 1 {
		bits, err := n.As(e)
		return CellOfBits(e, bits), err
	}
	re, im := n.Parts()
	first, err := re.As(e.Part())
	second, errOfSecond := im.As(e.Part())
	if e == ir.Complex64 {
		return CellOf([2]uint32{uint32(first), uint32(second)}), cmp.Or(err, errOfSecond)
	}
	return Cell{first, second}, cmp.Or(err, errOfSecond)
}

func allBits(e ir.Elem) uint64 { return math.MaxUint64 >> (64 - 8*e.Size()) }

// whole returns the number as an integer, if it is one and is less than 2**64 in magnitude.
func (n Number) whole() (magnitude uint64, negative, ok bool) {
	switch {
	case n.Type.floating():
		v := n.float()
		return uint64(math.Abs(v)), v < 0, v == math.Trunc(v) && math.Abs(v) < 0x1p64 && n.residual == 0
	case n.Type.signed() && int64(n.Bits) < 0:
		return -n.Bits, true, true
	}
	return n.Bits, false, true
}

func (n Number) asInteger(e ir.Elem) (uint64, error) {
	magnitude, negative, ok := n.whole()
	greatest, least := allBits(e), uint64(0) // as magnitudes
	if e.Signed() {
		greatest, least = greatest/2, greatest/2+1
	}
	switch {
	case ok && negative && magnitude <= least:
		return -magnitude & allBits(e), nil
	case ok && !negative && magnitude <= greatest:
		return magnitude, nil
	}
	return 0, fmt.Errorf("%v must be a whole number that %s holds", n, e)
}

func (n Number) asFloat(e ir.Elem) (uint64, error) {
	v := n.beforeRounding(e)
	f := e.Format()
	encoded := f.Bits(v)
	switch rounded := f.Value(encoded); {
	case format.Overflowed(v, rounded):
		return 0, fmt.Errorf("%v overflows %s", n, e)
	case rounded == 0 && v != 0:
		return 0, fmt.Errorf("%v rounds to zero in %s", n, e)
	}
	return encoded, nil
}

// beforeRounding returns a float64 that rounds to the same element as the number itself does.
func (n Number) beforeRounding(e ir.Elem) float64 {
	if n.residual != 0 && e != ir.Float64 && n.Bits%2 == 0 { // to odd, as below
		return math.Nextafter(n.float(), math.Inf(int(n.residual)))
	}
	if n.Type.floating() {
		return n.float()
	}
	magnitude, negative, _ := n.whole()
	// A long integer is rounded to odd: the last bit that is kept records whether any below it were set.
	// So it cannot come to lie exactly halfway between two values of a narrower type.
	const precision = 53
	if excess := bits.Len64(magnitude) - precision; excess > 0 && e != ir.Float64 && bits.TrailingZeros64(magnitude) < excess {
		magnitude = (magnitude>>excess | 1) << excess
	}
	if negative {
		return -float64(magnitude)
	}
	return float64(magnitude)
}
