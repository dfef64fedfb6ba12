package examples

import "github.com/devmath-go/devmath/expr"

// CosineSearch compares a query with each row of vectors. It gives the cosine of each row's angle to the query as its
// score, and as best, one int64, the first row with the highest. The others are float32.
//
// The sums are float64, so a score is within 2⁻²⁴ for vectors of any finite length. A vector of zeros scores 0.
// One with a NaN or an infinity scores NaN, and is never the best, which is -1 if no row is left.
var CosineSearch = expr.MustCompile(func(f *expr.Formula) {
	x, query := expr.To[float64](expr.Input[float32](f, "vectors")), expr.To[float64](expr.ColumnInput[float32](f, "query"))
	squares := expr.Mul(expr.Dot(x, x), expr.Dot(query, query))
	score := expr.To[float32](expr.Select(expr.Equal(squares, 0), 0, expr.Div(expr.Dot(x, query), expr.Sqrt(squares))))
	f.Output("score", score)
	f.Output("best", expr.ArgMax(score))
})
