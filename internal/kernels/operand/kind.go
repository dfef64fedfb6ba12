package operand

import (
	"reflect"
	"unsafe"

	"github.com/devmath-go/devmath/num"
)

// A Kind tells apart the element types of one size.
type Kind uint8

// The kinds.
const (
	Float Kind = iota
	Signed
	Unsigned
	Float16
	BFloat16
)

// KindOf returns the kind of a type that meets num.Number.
func KindOf[T any]() Kind {
	// To name these two types in reflection would link all their methods into every program.
	switch any((*T)(nil)).(type) {
	case *num.Float16:
		return Float16
	case *num.BFloat16:
		return BFloat16
	}
	switch t := reflect.TypeFor[T](); {
	case t.Kind() == reflect.Struct && t.Field(0).Name == "ieee": // which num.Float16 embeds
		return Float16
	case t.Kind() == reflect.Struct:
		return BFloat16
	case t.Kind() >= reflect.Float32:
		return Float
	case t.Kind() >= reflect.Uint:
		return Unsigned
	}
	return Signed
}

// Cast returns the same bits as another type of the same size.
func Cast[To, From any](v From) To { return *(*To)(unsafe.Pointer(&v)) }
