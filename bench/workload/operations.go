package workload

import "github.com/devmath-go/devmath/expr"

// An operation is something that a formula may apply. The peers define each by the same name.
type operation struct {
	apply    func(x []expr.Value) expr.Value
	costly   bool   // a loop should keep its result, and not compute it again
	combiner string // for a reduction, the operation that joins two values
}

var operations = map[string]operation{
	"add":     {apply: binary(expr.Add)},
	"sub":     {apply: binary(expr.Sub)},
	"mul":     {apply: binary(expr.Mul)},
	"div":     {apply: binary(expr.Div), costly: true},
	"max":     {apply: binary(expr.Fmax)},
	"min":     {apply: binary(expr.Fmin)},
	"less":    {apply: binary(expr.Less)},
	"where":   {apply: func(x []expr.Value) expr.Value { return expr.Select(x[0], x[1], x[2]) }},
	"neg":     {apply: unary(expr.Neg)},
	"abs":     {apply: unary(expr.Abs)},
	"sqrt":    {apply: unary(expr.Sqrt), costly: true},
	"rsqrt":   {apply: unary(expr.Rsqrt), costly: true},
	"exp":     {apply: unary(expr.Exp), costly: true},
	"log":     {apply: unary(expr.Log), costly: true},
	"log1p":   {apply: unary(expr.Log1p), costly: true},
	"sin":     {apply: unary(expr.Sin), costly: true},
	"cos":     {apply: unary(expr.Cos), costly: true},
	"asin":    {apply: unary(expr.Asin), costly: true},
	"tanh":    {apply: unary(expr.Tanh), costly: true},
	"erf":     {apply: unary(expr.Erf), costly: true},
	"normcdf": {apply: unary(expr.NormCDF), costly: true},
	"sum":     {apply: unary(expr.Sum), combiner: "add"},
	"largest": {apply: unary(expr.MaxOf), combiner: "max"},
}

func unary(f func(x expr.Value) expr.Value) func([]expr.Value) expr.Value {
	return func(x []expr.Value) expr.Value { return f(x[0]) }
}

func binary(f func(x, y expr.Value) expr.Value) func([]expr.Value) expr.Value {
	return func(x []expr.Value) expr.Value { return f(x[0], x[1]) }
}

// Combiner returns the operation by which a reduction joins two values, and "" for any other step.
func (s *Step) Combiner() string { return operations[s.Op].combiner }

// Reduces reports whether the step is a reduction along a row.
func (s *Step) Reduces() bool { return s.Combiner() != "" }
