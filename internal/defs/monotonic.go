package defs

// A Trend is the way in which a function moves as its one argument grows, on each side of zero.
// Steps to or from a NaN do not count, and neither does the step across zero, which the special cases fix.
type Trend struct {
	Negative, Positive int // 1 where it never falls, -1 where it never rises, and 0 where it turns
}

// The trends. The zero Trend promises nothing.
var (
	Rising            = Trend{1, 1}
	RisingAboveZero   = Trend{Positive: 1}
	Falling           = Trend{-1, -1}
	FallingThenRising = Trend{-1, 1}
)
