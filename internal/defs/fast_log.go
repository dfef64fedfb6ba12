package defs

import (
	"github.com/devmath-go/devmath/internal/fit"
	. "github.com/devmath-go/devmath/internal/ir"
)

var (
	_ = fasterThan(logFunction, "native_log __logf", 3.5, unary(baseE.fastLog))
	_ = fasterThan(log2Function, "native_log2 __log2f", 3.5, unary(base2.fastLog))
	_ = fasterThan(log10Function, "native_log10 __log10f", 3.5, unary(base10.fastLog))
)

// fastLog is log_b x = (e·log_b 2 - log_b inverse) + r·slope(r), all in one word.
// With 1 in the middle of the table, the first two terms never cancel.
func (b radix) fastLog(x Float) Float {
	w := x.Width
	inverses, logs := b.exactLogTable(w)
	a := reduceLogWith(x, logPieces/2, inverses)
	tabled := Lookup(logs, a.index)
	if b == base2 {
		tabled = Add(a.e, tabled)
	} else {
		tabled = FMA(a.e, 1/b.log2, tabled)
	}
	slope := polynomial(a.r, fit.Minimax{
		Of: b.log + "(1+x)/x", Weight: "1/" + b.log + "(exp(1))", Lo: -0.0306, Hi: 0.0323, Terms: ByWidth(w, 4, 9),
	})
	return logSpecial(x, FMA(a.r, slope, tabled))
}

// exactLogTable returns inverses of points near the middles of the pieces, whose logarithms need no low word.
func (b radix) exactLogTable(w Width) (inverses, logs []float64) {
	const leeway = 0x1p-12
	for j := -logPieces / 2; j < logPieces/2; j++ {
		middle := 1 + float64(j)/logPieces
		if j < 0 {
			middle = 1 + float64(j)/(2*logPieces)
		}
		inverse, log := 1.0, 0.0
		if j != 0 {
			inverse, log = fit.Anchor{Of: b.log + "(1/x)", Lo: (1 - leeway) / middle, Hi: (1 + leeway) / middle}.Point(w)
		}
		inverses, logs = append(inverses, inverse), append(logs, log)
	}
	return inverses, logs
}
