// Package gokernels has plain Go functions that devmathgen has turned into kernels, for the benchmark.
package gokernels

import (
	"math/bits"

	"github.com/devmath-go/devmath/generic"
	"github.com/devmath-go/devmath/math"
)

//go:generate go run ../../cmd/devmathgen

// Escape returns the rounds after which the Mandelbrot sequence of c leaves the circle of radius 2.
//
//devmath:kernel uniform=limit
func Escape(cr, ci float32, limit int32) int32 {
	x, y := cr, ci
	for n := range limit {
		if x*x+y*y > 4 {
			return n
		}
		x, y = x*x-y*y+cr, 2*x*y+ci
	}
	return limit
}

// Kepler solves E - e·sin(E) = m by Newton's method.
//
//devmath:kernel
func Kepler(m, e float64) float64 {
	anomaly := m
	for range 30 {
		sin, cos := math.Sincos(anomaly)
		step := (anomaly - e*sin - m) / (1 - e*cos)
		if anomaly -= step; math.Abs(step) < 1e-12 {
			break
		}
	}
	return anomaly
}

// StudentTail returns the chance that Student's t passes |t| on either side. It takes the continued
// fraction of the incomplete beta function, by Lentz's method.
//
//devmath:kernel uniform=freedom
func StudentTail(t, freedom float64) float64 {
	x, a, b := freedom/(freedom+t*t), freedom/2, 0.5
	logA, _ := math.Lgamma(a)
	logB, _ := math.Lgamma(b)
	logBoth, _ := math.Lgamma(a + b)
	front := math.Exp(logBoth - logA - logB + a*math.Log(x) + b*math.Log1p(-x))
	mirrored := x > (a+1)/(a+b+2) // where the fraction of 1-x converges faster
	if mirrored {
		x, a, b = 1-x, b, a
	}
	tail := front * betaFraction(x, a, b) / a
	if mirrored {
		return 1 - tail
	}
	return tail
}

func betaFraction(x, a, b float64) float64 {
	c, d := 1.0, 1/(1-(a+b)*x/(a+1))
	fraction := d
	for m := 1.0; m <= 100; m++ {
		even := m * (b - m) * x / ((a + 2*m - 1) * (a + 2*m))
		c, d = 1+even/c, 1/(1+even*d)
		fraction *= c * d
		odd := -(a + m) * (a + b + m) * x / ((a + 2*m) * (a + 2*m + 1))
		c, d = 1+odd/c, 1/(1+odd*d)
		if fraction *= c * d; !(math.Abs(c*d-1) > 1e-12) {
			break
		}
	}
	return fraction
}

// Activation is linear far above zero, a smooth step near it, and an exponential below.
//
//devmath:kernel uniform=alpha
func Activation(x, alpha float32) float32 {
	switch {
	case x >= 3:
		return x
	case x >= 0:
		return x * (x + 3) / 6
	}
	return alpha * (generic.Exp(x) - 1)
}

// Hash mixes the bits of a key with a seed.
//
//devmath:kernel uniform=seed
func Hash(key, seed uint32) uint32 {
	h := key ^ seed
	for round := range 3 {
		h = bits.RotateLeft32(h*0x9E3779B1, 13+2*round)
		h ^= h >> 15
	}
	return h
}

// toneCurve has the brightness at every sixteenth of the range, and one more.
var toneCurve = [...]float32{0, 0.02, 0.05, 0.1, 0.16, 0.24, 0.33, 0.42, 0.52, 0.61, 0.7, 0.78, 0.85, 0.91, 0.96, 0.99, 1}

// Grey converts a colour to its luminance, and takes that through a tone curve.
//
//devmath:kernel
func Grey(red, green, blue uint8) uint8 {
	position := (0.2126*float32(red) + 0.7152*float32(green) + 0.0722*float32(blue)) * (16.0 / 256)
	i := int32(position)
	low, high := toneCurve[i], toneCurve[i+1]
	return uint8((low+(high-low)*(position-float32(i)))*255 + 0.5)
}

// Hue converts a colour to its hue, in sixths of the circle, and its saturation.
//
//devmath:kernel
func Hue(red, green, blue float32) (hue, saturation float32) {
	most := max(red, green, blue)
	spread := most - min(red, green, blue)
	if spread == 0 {
		return 0, 0
	}
	offset, difference := float32(4), red-green
	switch most {
	case red:
		offset, difference = 0, green-blue
	case green:
		offset, difference = 2, blue-red
	}
	if hue = offset + difference/spread; hue < 0 {
		hue += 6
	}
	return hue, spread / most
}

// Collatz returns the steps that take n to 1, in 32-bit arithmetic, or 1000 if there are more.
//
//devmath:kernel
func Collatz(n uint32) (steps int32) {
	for ; n > 1 && steps < 1000; steps++ {
		if n%2 == 0 {
			n /= 2
		} else {
			n = 3*n + 1
		}
	}
	return steps
}

// Legendre returns the polynomial of a degree of 1 or more, by its recurrence.
//
//devmath:kernel uniform=degree
func Legendre(x float64, degree int32) float64 {
	previous, present := 1.0, x
	for n := int32(1); n < degree; n++ {
		k := float64(n)
		previous, present = present, ((2*k+1)*x*present-k*previous)/(k+1)
	}
	return present
}

// Option returns the Black-Scholes price of a call or a put, or its payoff once it has expired.
//
//devmath:kernel uniform=rate,volatility
func Option(spot, strike, years float32, put bool, rate, volatility float32) float32 {
	sign := float32(1)
	if put {
		sign = -1
	}
	if years <= 0 {
		return max(sign*(spot-strike), 0)
	}
	spread := volatility * generic.Sqrt(years)
	d := (generic.Log(spot/strike) + (rate+volatility*volatility/2)*years) / spread
	return sign * (spot*generic.NormCDF(sign*d) - strike*generic.Exp(-rate*years)*generic.NormCDF(sign*(d-spread)))
}
