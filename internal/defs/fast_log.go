package defs

import (
	"github.com/devmath-go/devmath/internal/fit"
	. "github.com/devmath-go/devmath/internal/ir"
)

func (Catalog) FastLog() *Function {
	return fasterThan(Catalog{}.Log(), "native_log __logf", 3.5, unary(baseE.fastLog))
}

func (Catalog) FastLog2() *Function {
	return fasterThan(Catalog{}.Log2(), "native_log2 __log2f", 3.5, unary(base2.fastLog))
}

func (Catalog) FastLog10() *Function {
	return fasterThan(Catalog{}.Log10(), "native_log10 __log10f", 3.5, unary(base10.fastLog))
}

// fastLog is [radix.logarithm] in single words. With x = 2**e · (1+r)/c,
//
//	log_b x = (e·log_b 2 - log_b c) + r·s(r).
//
// Each c is chosen so that its logarithm needs no low word; in return r is rounded. The pieces run
// from about 3/4 to 3/2, so that a result near zero has e = 0, and the bracket never cancels.
//
// Error budget of FastLog and FastLog2, in ULP, just below the piece that holds 1:
//
//	                     float32  float64
//	the fit of s, there     0.51     0.12
//	rounding r              0.99     0.99
//	evaluating s            0.54     0.54
//	the last rounding       0.50     0.50
//	total                   2.54     2.15
//
// Error budget of FastLog10, in ULP, just below the piece that holds 1 for float64, and at x = 98 for float32:
//
//	                                             float32  float64
//	the fit of s and log10 2 in one word, there     0.84     0.20
//	rounding r                                      0.00     0.86
//	evaluating s                                    0.01     0.54
//	rounding the bracket                            1.00     0.00
//	the last rounding                               0.50     0.50
//	total                                           2.35     2.10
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
	// The interval is the range of r over all the pieces, with the leeway of c.
	slope := polynomial(a.r, fit.Minimax{
		Of: b.log + "(1+x)/x", Weight: "1/" + b.log + "(exp(1))", Lo: -0.0306, Hi: 0.0323, Terms: ByWidth(w, 4, 9),
	})
	return logSpecial(x, FMA(a.r, slope, tabled))
}

// exactLogTable returns c and -log_b c for each piece, where c is a [fit.Anchor] near the reciprocal of its middle.
func (b radix) exactLogTable(w Width) (inverses, logs []float64) {
	const leeway = 0x1p-12 // how far c may stray, relatively
	for j := -logPieces / 2; j < logPieces/2; j++ {
		middle := 1 + float64(j)/logPieces
		if j < 0 { // below 1 the pieces are half as wide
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
