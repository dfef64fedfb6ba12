package expr

import (
	"github.com/devmath-go/devmath/internal/formula"
	"github.com/devmath-go/devmath/num"
)

// Index returns the number of each element in the whole run, from 0 on: [Row] times [Columns], plus [Column].
// Like those, it takes no memory. A run is refused if T cannot count that far exactly: a float32 does to 2**24.
func Index[T num.Number](f *Formula) Value { return position[T](f, "Index", formula.PerElement) }

// Row returns the number of each row, from 0 on.
func Row[T num.Number](f *Formula) Value { return position[T](f, "Row", formula.PerRow) }

// Column returns the number of each column, from 0 on.
func Column[T num.Number](f *Formula) Value { return position[T](f, "Column", formula.PerColumn) }

// Columns returns the length of a row.
func Columns[T num.Number](f *Formula) Value { return position[T](f, "Columns", formula.Uniform) }

func position[T num.Number](f *Formula, name string, s formula.Shape) Value {
	f.checkOpen(name)
	return To[T](Value{formula: f, node: f.graph.Position(s, formula.ElemOf[T]())})
}
