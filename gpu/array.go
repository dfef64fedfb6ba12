package gpu

import (
	"errors"
	"unsafe"

	"github.com/devmath-go/devmath/internal/driver"
	"github.com/devmath-go/devmath/internal/formula"
	"github.com/devmath-go/devmath/internal/kernels/operand"
	"github.com/devmath-go/devmath/num"
)

// Element is the types that an [Array] can hold.
type Element interface {
	num.Number | num.Complex | ~bool
}

// An Array is an argument of a function: what [Host] returns, a [*Pinned] or a [*Buffer].
type Array[T Element] interface {
	// Len returns the number of elements.
	Len() int
	// view has a parameter so that the compiler infers T from any Array.
	view(*T) view
}

// A view is an array without its type.
type view struct {
	operand.Span              // on the device, Offset is the address
	typ          formula.Type // of an element
	buffer       *bufferRoot  // nil on the host
	err          error        // what makes the array unusable
}

func viewOf[T Element](a Array[T]) view {
	if a == nil {
		return view{typ: formula.TypeOf[T](), err: errors.New("an array is nil")}
	}
	v := a.view(nil)
	v.typ = formula.TypeOf[T]()
	return v
}

// cut returns n elements from i on.
func (v view) cut(i, n int) view {
	if v.Len = n; v.Base == nil {
		v.Offset += uintptr(i * v.Size)
	} else if n > 0 { // the collector must see no pointer past the end of a slice
		v.Base = unsafe.Add(v.Base, i*v.Size)
	}
	return v
}

// address returns that of element i, for the driver.
func (v view) address(i int) driver.Pointer {
	return driver.Pointer(uintptr(v.Base) + v.Offset + uintptr(i*v.Size))
}

// bytes returns n elements from i on, of an array on the host.
func (v view) bytes(i, n int) []byte {
	return unsafe.Slice((*byte)(v.Base), v.Len*v.Size)[i*v.Size:][:n*v.Size]
}

// Host returns a Go slice as an array. Nothing is copied until a function is called on it.
// If the slice lies within one that is pinned, it moves at that one's speed.
func Host[T Element](s []T) Array[T] { return host[T](s) }

type host[T Element] []T

func (h host[T]) Len() int     { return len(h) }
func (h host[T]) view(*T) view { return view{Span: operand.Of(h)} }
