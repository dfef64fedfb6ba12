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
	Float8E4M3
	Float8E5M2
)

// KindOf returns the kind of a type that meets num.Number.
func KindOf[T any]() Kind {
	// To name these types in reflection would link all their methods into every program.
	switch any((*T)(nil)).(type) {
	case *num.Float16:
		return Float16
	case *num.BFloat16:
		return BFloat16
	case *num.Float8E4M3:
		return Float8E4M3
	case *num.Float8E5M2:
		return Float8E5M2
	case *float32, *float64:
		return Float
	case *int32, *int64:
		return Signed
	}
	switch t := reflect.TypeFor[T](); {
	case t.Kind() == reflect.Struct:
		return kindEmbedding(t.Field(0).Name)
	case t.Kind() >= reflect.Float32:
		return Float
	case t.Kind() >= reflect.Uint:
		return Unsigned
	}
	return Signed
}

// kindEmbedding returns the kind of a type that is defined from a float of package num, each of which embeds a field of its own.
func kindEmbedding(field string) Kind {
	switch field {
	case "ieee":
		return Float16
	case "brain":
		return BFloat16
	case "e4m3":
		return Float8E4M3
	}
	return Float8E5M2
}

// Cast returns the same bits as another type of the same size.
func Cast[To, From any](v From) To { return *(*To)(unsafe.Pointer(&v)) }
