//go:build mpfr

package mpfr

/*
#cgo LDFLAGS: -lmpc -lmpfr -lgmp -ldl
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdlib.h>
#include <mpc.h>

// A real is an mpfr_t that holds its own limbs, so that Go can treat it as a value.
typedef struct { long prec, sign, exp; mp_limb_t limbs[24]; } real;

static __mpfr_struct view(real *x) { return (__mpfr_struct){x->prec, x->sign, x->exp, x->limbs}; }

static void keep(real *r, mpfr_ptr v) { r->sign = v->_mpfr_sign; r->exp = v->_mpfr_exp; }

// call rounds to odd, so that a later rounding to a float is right in any mode.
static real call(void *f, int count, real *args, long prec, mpfr_rnd_t mode) {
	real r = {prec};
	__mpfr_struct v = view(&r), a[3];
	for (int i = 0; i < count; i++) a[i] = view(&args[i]);
	mpfr_set_emin(mpfr_get_emin_min());
	mpfr_set_emax(mpfr_get_emax_max());
	int (*g)() = f;
	int error = count == 0 ? g(&v, mode) : count == 1 ? g(&v, a, mode) : count == 2 ? g(&v, a, a+1, mode) : g(&v, a, a+1, a+2, mode);
	int underflow = mpfr_regular_p(&v) && mpfr_get_exp(&v) == mpfr_get_emin(); // whose next step might be to zero
	if (error && !underflow && mpfr_min_prec(&v) < prec) error < 0 ? mpfr_nextabove(&v) : mpfr_nextbelow(&v);
	keep(&r, &v);
	return r;
}

// callMPC leaves the parts of its result in z.
static void callMPC(void *f, int count, real *parts, real *z) {
	__mpc_struct v = {{view(z)}, {view(z+1)}}, a[2];
	for (int i = 0; i < count; i++) a[i] = (__mpc_struct){{view(parts+2*i)}, {view(parts+2*i+1)}};
	mpfr_set_emin(mpfr_get_emin_min());
	mpfr_set_emax(mpfr_get_emax_max());
	// MPC may replace the limbs of its result, so that must be its own.
	mpc_t result;
	mpc_init2(result, z->prec);
	int (*g)() = f;
	count == 1 ? g(result, a, MPC_RNDNN) : g(result, a, a+1, MPC_RNDNN);
	mpc_set(&v, result, MPC_RNDNN);
	mpc_clear(result);
	keep(z, v.re);
	keep(z+1, v.im);
}

static void *find(char *name) { return dlsym(RTLD_DEFAULT, name); }
static real fromDouble(double x, long prec) { real r = {prec}; __mpfr_struct v = view(&r); mpfr_set_d(&v, x, MPFR_RNDN); keep(&r, &v); return r; }
static real fromString(char *s, long prec) { real r = {prec}; __mpfr_struct v = view(&r); mpfr_set_str(&v, s, 0, MPFR_RNDN); keep(&r, &v); return r; }
static double toFloat(real x, int bits, mpfr_rnd_t mode) { __mpfr_struct v = view(&x); return bits == 32 ? mpfr_get_flt(&v, mode) : mpfr_get_d(&v, mode); }
static int regular(real x) { __mpfr_struct v = view(&x); return mpfr_regular_p(&v); }
*/
import "C"

import (
	"math"
	"sync"
	"unsafe"

	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/internal/ir/format"
	"github.com/devmath-go/devmath/num"
)

// Require does nothing: this program was built with MPFR.
func Require() {}

// MaxPrecision is the most bits that a Real holds.
const MaxPrecision = 1536

// A Real is a number of high precision. A result has the precision of the first operand.
type Real struct{ c C.real }

// New returns x.
func New(x float64, precision int) Real { return Real{C.fromDouble(C.double(x), C.long(precision))} }

func parse(text string, precision int) Real {
	s := C.CString(text)
	defer C.free(unsafe.Pointer(s))
	return Real{C.fromString(s, C.long(precision))}
}

var symbols sync.Map

func symbol(name string) unsafe.Pointer {
	f, known := symbols.Load(name)
	if !known {
		s := C.CString(name)
		defer C.free(unsafe.Pointer(s))
		if f = C.find(s); f == unsafe.Pointer(nil) {
			panic("mpfr: no function " + name)
		}
		symbols.Store(name, f)
	}
	return f.(unsafe.Pointer)
}

func call(name string, precision int, mode C.mpfr_rnd_t, args ...Real) Real {
	first := (*C.real)(unsafe.Pointer(unsafe.SliceData(args)))
	return Real{C.call(symbol("mpfr_"+name), C.int(len(args)), first, C.long(precision), mode)}
}

// callMPC calls the MPC function of that name on the parts of its arguments.
func callMPC(name string, parts []Real) Complex {
	z := [2]C.real{parts[0].c, parts[0].c}
	C.callMPC(symbol("mpc_"+name), C.int(len(parts)/2), &parts[0].c, &z[0])
	return Complex{Real{z[0]}, Real{z[1]}}
}

// Apply calls the MPFR function of that name on x and the other arguments.
func (x Real) Apply(name string, others ...Real) Real {
	return call(name, x.Precision(), C.MPFR_RNDN, append([]Real{x}, others...)...)
}

// Precision returns the number of bits of x.
func (x Real) Precision() int { return int(x.c.prec) }

// Const returns v at the precision of x.
func (x Real) Const(v float64) Real { return New(v, x.Precision()) }

// Add returns x+y.
func (x Real) Add(y Real) Real { return x.Apply("add", y) }

// Sub returns x-y.
func (x Real) Sub(y Real) Real { return x.Apply("sub", y) }

// Mul returns x·y.
func (x Real) Mul(y Real) Real { return x.Apply("mul", y) }

// Div returns x/y.
func (x Real) Div(y Real) Real { return x.Apply("div", y) }

// Regular reports whether x is finite and not zero.
func (x Real) Regular() bool { return C.regular(x.c) != 0 }

// Exponent returns floor(log2|x|), for a regular x.
func (x Real) Exponent() int { return int(x.c.exp) - 1 }

// Scale returns x·2**n.
func (x Real) Scale(n int) Real {
	if x.Regular() {
		x.c.exp += C.long(n)
	}
	return x
}

var modes = []C.mpfr_rnd_t{
	num.ToNearestEven: C.MPFR_RNDN, num.ToZero: C.MPFR_RNDZ, num.ToNegativeInf: C.MPFR_RNDD, num.ToPositiveInf: C.MPFR_RNDU,
}

// Round returns x rounded to a format.
func (x Real) Round(f format.Format, mode num.Rounding) float64 {
	if f.Size >= 32 {
		return float64(C.toFloat(x.c, C.int(f.Size), modes[mode]))
	}
	odd := x.Round(format.Float64, num.ToZero)
	if x.Sub(x.Const(odd)).Regular() {
		odd = math.Float64frombits(math.Float64bits(odd) | 1)
	}
	return f.Value(ir.BitsIn(f, odd, mode))
}

// Float64 returns the nearest float64.
func (x Real) Float64() float64 { return x.Round(format.Float64, num.ToNearestEven) }
