package num_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"testing"

	"github.com/devmath-go/devmath/generic"
	"github.com/devmath-go/devmath/num"
)

type half[H any] interface {
	num.Half
	fmt.Stringer
	Bits() uint16
	Float32() float32
	Float64() float64
	Equal(H) bool
	Less(H) bool
	IsNaN() bool
	IsInf(int) bool
	IsFinite() bool
	IsNormal() bool
	Signbit() bool
}

func TestEveryFloat16(t *testing.T) {
	testEvery(t, num.Float16FromBits, num.NewFloat16[float64], num.ParseFloat16)
}
func TestEveryBFloat16(t *testing.T) {
	testEvery(t, num.BFloat16FromBits, num.NewBFloat16[float64], num.ParseBFloat16)
}

// testEvery compares the methods with the kernels, and takes every value through text and JSON.
func testEvery[H half[H]](t *testing.T, fromBits func(uint16) H, nearest func(float64) H, parse func(string) (H, error)) {
	for bits := range 1 << 16 {
		x, next := fromBits(uint16(bits)), generic.NextUp(fromBits(uint16(bits)))
		if x.Bits() != uint16(bits) || x.IsNaN() != generic.IsNaN(x) || x.IsInf(0) != generic.IsInf(x) || x.IsFinite() != generic.IsFinite(x) ||
			x.IsNormal() != generic.IsNormal(x) || x.Signbit() != generic.Signbit(x) || x.Equal(x) == x.IsNaN() {
			t.Fatalf("a predicate of %#x is wrong", bits)
		}
		if x.IsNaN() {
			x = nearest(math.NaN())
		} else if wide := generic.Convert[float32](x, num.ToNearestEven); math.Float32bits(wide) != math.Float32bits(x.Float32()) || x.Less(next) == x.IsInf(1) {
			t.Fatalf("%#x is %v, or is out of order", bits, x.Float32())
		}
		halfway := (x.Float64() + next.Float64()) / 2
		for _, v := range []float64{x.Float64(), halfway, math.Nextafter(halfway, 0), halfway * (1 + 0x1p-52)} {
			if got, want := nearest(v), generic.Convert[H](v, num.ToNearestEven); got != want {
				t.Fatalf("%x rounds to %v, want %v", v, got, want)
			}
		}
		var decoded H
		parsed, err := parse(x.String())
		data, _ := json.Marshal(x)
		if err = errors.Join(err, json.Unmarshal(data, &decoded)); err != nil || parsed != x || decoded != x {
			t.Fatalf("%#x reads back from %q as %v, and from %s as %v: %v", bits, x.String(), parsed, data, decoded, err)
		}
	}
}

func TestPrinting(t *testing.T) {
	x := num.NewFloat16(0.1)
	got := fmt.Sprintf("%v %s %g %6.2f %+e %x %.8g %5v|%v", x, x, x, x, x, x, x, num.Float16Inf(-1), []num.BFloat16{num.NewBFloat16(math.Pi), num.BFloat16NaN()})
	if want := "0.1 0.1 0.1   0.10 +9.997559e-02 0x1.998p-04 0.099975586  -Inf|[3.14 NaN]"; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestParsing(t *testing.T) {
	// 2049 is halfway between 2048 and 2050, and the digits after it are lost in a float64.
	zeros := strings.Repeat("0", 30)
	for text, want := range map[string]float64{
		"2049": 2048, "2049." + zeros + "1": 2050, "-2049." + zeros + "1": -2050, "2050.99999999999999999999999": 2050,
		"65519.9": num.MaxFloat16, "1e-9": 0, "0x1p-24": num.SmallestNonzeroFloat16, "inf": math.Inf(1),
	} {
		if got, err := num.ParseFloat16(text); err != nil || got.Float64() != want {
			t.Errorf("%s gives %v, %v; want %v", text, got, err, want)
		}
	}
	for text, cause := range map[string]error{"65520": strconv.ErrRange, "1e999": strconv.ErrRange, "": strconv.ErrSyntax, "1,5": strconv.ErrSyntax} {
		x := num.NewFloat16(7.0)
		if err := x.UnmarshalText([]byte(text)); !errors.Is(err, cause) || x.Float64() != 7 {
			t.Errorf("%q gives %v, %v; want %v", text, x, err, cause)
		}
	}
	x := num.NewBFloat16(7.0)
	if err := json.Unmarshal([]byte("null"), &x); err != nil || json.Unmarshal([]byte("true"), &x) == nil || x.Float64() != 7 {
		t.Errorf("null or true changed the value to %v: %v", x, err)
	}
}

func TestNamedTypes(t *testing.T) {
	type weight num.BFloat16
	type texel num.Float16
	type sample int16
	if got := num.BFloat16(generic.Exp(weight(num.NewBFloat16(1.0)))); got.Float64() != 2.71875 {
		t.Errorf("Exp of a named BFloat16: %v", got)
	}
	if got := generic.Convert[sample](texel(num.NewFloat16(-2.5)), num.ToNegativeInf); got != -3 {
		t.Errorf("Convert between named types: %v", got)
	}
}

// Inputs that round twice, or are flushed, in other libraries.
func TestKnownTraps(t *testing.T) {
	h := num.NewFloat16[float64]
	if got := generic.FMA(h(0x1.4p8), h(0x1.008p7), h(0x1p-24)); got.Float64() != 0x1.40cp15 {
		t.Errorf("FMA: %x", got)
	}
	if a, b := generic.Convert[num.BFloat16](int64(16842753), 0), generic.Convert[num.BFloat16](float32(0x1p-127), 0); a.Bits() != 0x4B81 || b.Bits() != 0x0040 {
		t.Errorf("Convert: %#x, %#x", a.Bits(), b.Bits())
	}
}
