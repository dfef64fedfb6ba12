package portable

// FMA64 returns a*b + c, rounded once.
func FMA64(a, b, c float64) float64 { return bracketedFMA(a, b, c, splitFMA) }
