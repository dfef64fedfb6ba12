package examples

import (
	"math"

	"github.com/devmath-go/devmath/expr"
)

// CausalSoftmax turns each row of the scores x into the probabilities y, over the columns up to that row's
// int32 position. Later columns get 0, whatever they hold. Both are float32, and y may be x. The relative
// error is under (8 + d)·2⁻²⁴ for a score that is d below the largest, until the result underflows.
//
// A score of -Inf is masked too. A row with nothing left, as when its position is negative, gives all zeros.
// Scores of +Inf share the whole probability, and a NaN makes all of its row NaN.
var CausalSoftmax = expr.MustCompile(func(f *expr.Formula) {
	visible := expr.LessEq(expr.Column[int32](f), expr.RowInput[int32](f, "position"))
	e := power(belowLargest(expr.Select(visible, expr.Input[float32](f, "x"), math.Inf(-1))))
	total := expr.Sum(e)
	f.Output("y", expr.Mul(e, expr.Select(expr.Equal(total, 0), 0, expr.Recip(total))))
})

// CrossEntropy gives the loss of each row of logits: minus the logarithm of the probability that their softmax
// gives to the row's int32 label. Both are float32. The loss keeps its relative accuracy when it is tiny, and when the logits are huge.
//
// A negative label marks padding, whose loss is 0. One past the last column gives NaN, as does a NaN among the logits.
// A logit of -Inf is masked, so the loss of such a label is +Inf. Logits of +Inf share the whole probability.
var CrossEntropy = expr.MustCompile(func(f *expr.Formula) {
	label := expr.RowInput[int32](f, "label")
	d, isLabel := belowLargest(expr.Input[float32](f, "logits")), expr.Equal(expr.Column[int32](f), label)
	own, others := expr.Sum(expr.Select(isLabel, d, 0)), expr.Sum(expr.Select(isLabel, 0, power(d)))
	// The total of the powers is at least 1. Where the label's own is that 1, adding it would round a tiny loss away.
	loss := expr.Sub(expr.Log1p(expr.Max(expr.Add(expr.Expm1(own), others), 0)), own)
	loss = expr.Select(expr.Less(label, expr.Columns[int32](f)), loss, math.NaN())
	f.Output("loss", expr.Select(expr.Less(label, 0), 0, loss))
})

// belowLargest subtracts the largest of each row, which keeps the powers in range. The floor and the selection avoid Inf - Inf.
func belowLargest(x expr.Value) expr.Value {
	largest := expr.Fmax(expr.MaxOf(x), -math.MaxFloat32)
	return expr.Select(expr.Equal(x, largest), 0, expr.Sub(x, largest))
}

// power is Exp for a float32 that is often masked. Exp is slow where it underflows, so it is not asked for those.
func power(d expr.Value) expr.Value {
	vanishes := expr.Less(d, -104)
	return expr.Select(vanishes, 0, expr.Exp(expr.Select(vanishes, 0, d)))
}
