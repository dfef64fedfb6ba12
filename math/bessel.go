package math

import "math"

// Jn returns the Bessel function of the first kind and order n. It is 0 for infinities.
// The error is at most 4 ULP; for |x| > |n|, of the amplitude sqrt(Jn² + Yn²).
// The time grows in proportion to |n|.
func Jn(n int, x float64) float64 {
	switch {
	case n == 0:
		return J0(x)
	case math.IsNaN(x):
		return x
	case x == 0 || math.IsInf(x, 0):
		return 0
	case n%2 != 0 && (n < 0) != (x < 0):
		return -besselJ(magnitude(n), math.Abs(x))
	}
	return besselJ(magnitude(n), math.Abs(x))
}

// Yn returns the Bessel function of the second kind and order n, with the error and the time of [Jn].
// It is 0 for +Inf and NaN for x < 0. For zeros it is -Inf, or +Inf if n is negative and odd.
func Yn(n int, x float64) float64 {
	switch {
	case math.IsInf(x, 1):
		return 0
	case !(x >= 0):
		return math.NaN()
	case n%2 != 0 && n < 0:
		return -climb(magnitude(n), x, Y0(x), Y1(x))
	}
	return climb(magnitude(n), x, Y0(x), Y1(x))
}

// magnitude returns |n|, even of the least int.
func magnitude(n int) uint {
	if n < 0 {
		return -uint(n)
	}
	return uint(n)
}

// besselJ takes n ≥ 1 and a finite x > 0. Beyond n = x the function
// dies away as the order grows, and so the recurrence is stable only downwards.
func besselJ(n uint, x float64) float64 {
	const logOfLeast = -746
	switch order := float64(n); {
	case order <= max(x, 1):
		return climb(n, x, J0(x), J1(x))
	case order*Log(E/2*x/order) < logOfLeast: // J ≤ (x/2)**n / n! ≤ (e·x/2n)**n
		return 0
	}
	return descend(n, x)
}

// climb returns order n of the solution of the recurrence that has these orders 0 and 1.
func climb(n uint, x, order0, order1 float64) float64 {
	if float64(n)*float64(n) < 0x1p-60*x {
		n %= 4 // so far out, each order only shifts the wave by a quarter turn
	}
	if n <= 1 {
		return [...]float64{order0, order1}[n]
	}
	const headroom = 4 // so that no product overflows unless the result does
	r := newRecurrence(x, float64(order0/headroom), float64(order1/headroom))
	if !math.IsInf(r.current.hi, 0) {
		r.run(1, n, math.Inf(1))
	}
	return float64(headroom * r.current.rounded())
}

// descend is Miller's method. From a high enough order, any start leads down to a multiple of J.
func descend(n uint, x float64) float64 {
	// The start's error shrinks by the square of what a solution grows on the way up to it.
	k := n
	for twoOverX, previous, current := 2/x, 0.0, 1.0; current < 0x1p40; k++ {
		previous, current = current, float64(twoOverX*float64(k)*current)-previous
	}
	r := newRecurrence(x, 0, 1)
	r.run(k, n, math.Inf(1))
	atN, exponent := r.current, 0
	for k = n; k > 0; {
		exponent -= r.shrink()
		k = r.run(k, 0, shrinkFrom)
	}
	// J0 and J1 share no zero: the larger fixes the multiple well.
	if math.Abs(r.current.hi) > math.Abs(r.previous.hi) {
		return math.Ldexp(atN.over(r.current).times(wide{hi: J0(x)}).rounded(), exponent)
	}
	return math.Ldexp(atN.over(r.previous).times(wide{hi: J1(x)}).rounded(), exponent)
}

// A recurrence runs f(k-1) + f(k+1) = 2k/x · f(k), up or down.
// It works in double words, so that its error does not grow with the number of steps.
type recurrence struct{ twoOverX, previous, current wide }

func newRecurrence(x, previous, current float64) recurrence {
	return recurrence{wide{hi: 2}.over(wide{hi: x}), wide{hi: previous}, wide{hi: current}}
}

// run goes from order k toward another, for at least one step, and stops early at a value that has reached the limit.
// It returns the order that it is then at.
func (r *recurrence) run(k, last uint, limit float64) uint {
	twoOverX, previous, current := r.twoOverX, r.previous, r.current
	order, direction, steps := float64(k), 1.0, last-k
	if last < k {
		direction, steps = -1, k-last
	}
	for again := true; again; again = steps > 0 && !(math.Abs(current.hi) >= limit) {
		previous, current = current, twoOverX.scaled(order).times(current).minus(previous)
		order, steps = order+direction, steps-1
	}
	r.previous, r.current = previous, current
	if last < k {
		return last + steps
	}
	return last - steps
}

const shrinkFrom = 0x1p100

// shrink keeps the next step from overflowing, and returns the power of two that it took out.
func (r *recurrence) shrink() (exponent int) {
	if math.Abs(r.current.hi) >= shrinkFrom {
		_, exponent = math.Frexp(r.current.hi)
		factor := wide{hi: math.Ldexp(1, -exponent)}
		r.previous, r.current = r.previous.times(factor), r.current.times(factor)
	}
	return exponent
}
