package num_test

import (
	"bytes"
	"encoding/binary"
	"encoding/gob"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"testing"

	"github.com/devmath-go/devmath/num"
)

// valueOf decodes a finite 8-bit float, by the formula of the OCP specification.
func valueOf(bits, fractionBits, bias int) float64 {
	exponent, significand := bits&0x7F>>fractionBits, bits%(1<<fractionBits)
	if exponent > 0 {
		significand += 1 << fractionBits
	}
	return float64(1-bits>>7*2) * math.Ldexp(float64(significand), max(exponent, 1)-bias-fractionBits)
}

type float8 interface {
	num.Float8
	Bits() uint8
	Float64() float64
	IsNaN() bool
	IsFinite() bool
	String() string
}

func TestFloat8(t *testing.T) {
	checkFloat8(t, 3, 7, 0x7E, num.Float8E4M3FromBits, num.NewFloat8E4M3[float64], num.ParseFloat8E4M3)
	checkFloat8(t, 2, 15, 0x7B, num.Float8E5M2FromBits, num.NewFloat8E5M2[float64], num.ParseFloat8E5M2)
}

func checkFloat8[T float8](t *testing.T, fractionBits, bias, largest int, fromBits func(uint8) T, nearest func(float64) T, parse func(string) (T, error)) {
	expect := func(v float64, bits int) {
		t.Helper()
		if got := nearest(v); int(got.Bits()) != bits {
			t.Errorf("%v as %T has the bits %#x, want %#x", v, got, got.Bits(), bits)
		}
	}
	for bits := range 256 {
		x, magnitude := fromBits(uint8(bits)), bits&0x7F
		if back, err := parse(x.String()); err != nil || back != x && !(back.IsNaN() && x.IsNaN()) {
			t.Errorf("%T %#x prints as %v, which reads as %v, %v", x, bits, x, back, err)
		}
		if x.IsFinite() != (magnitude <= largest) {
			t.Errorf("%T %#x: IsFinite is %v", x, bits, x.IsFinite())
		}
		if magnitude > largest {
			continue
		}
		v, next := valueOf(bits, fractionBits, bias), valueOf(bits+1, fractionBits, bias)
		if math.Float64bits(x.Float64()) != math.Float64bits(v) {
			t.Errorf("%T %#x is %v, want %v", x, bits, x.Float64(), v)
		}
		expect(v, bits)
		if tie := (v + next) / 2; magnitude < largest {
			expect(tie, bits+bits%2)
			expect(math.Nextafter(tie, v), bits)
			expect(math.Nextafter(tie, next), bits+1)
		} else {
			expect(next, bits)
			expect(v*math.Inf(1), bits)
		}
	}
	expect(-math.NaN(), 0x7F)
	if _, err := parse("1e5"); !errors.Is(err, strconv.ErrRange) {
		t.Errorf("1e5 as %T: got %v", *new(T), err)
	}
}

func TestFloat8Limits(t *testing.T) {
	got := fmt.Sprint(num.MaxFloat8E4M3, num.SmallestNonzeroFloat8E4M3, num.MaxFloat8E5M2, num.Float8E5M2Inf(-1), num.Float8E4M3NaN(), num.Float8E5M2NaN().Bits())
	if want := "448 0.001953125 57344 -Inf NaN 127"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	for text, overflows := range map[string]bool{"464": false, "464.00000000000000000001": true, "Inf": true} {
		if _, err := num.ParseFloat8E4M3(text); (err != nil) != overflows {
			t.Errorf("%s: got %v", text, err)
		}
	}
}

func TestFloat8Encodings(t *testing.T) {
	file := []byte{0x38, 0xC4, 0x7F}
	values := num.Float8E4M3Slice(file)
	if text, err := json.Marshal(values); string(text) != `[1,-3,"NaN"]` || err != nil {
		t.Errorf("as JSON: %s, %v", text, err)
	}
	var fromJSON, fromGob []num.Float8E4M3
	var stream bytes.Buffer
	fromBinary := make([]num.Float8E4M3, len(file))
	err := errors.Join(
		json.Unmarshal([]byte(`[1,-3,"NaN"]`), &fromJSON),
		gob.NewEncoder(&stream).Encode(values), gob.NewDecoder(&stream).Decode(&fromGob),
		binary.Read(bytes.NewReader(file), binary.LittleEndian, fromBinary),
	)
	for _, decoded := range [][]num.Float8E4M3{fromJSON, fromGob, fromBinary} {
		if got := num.Float8E4M3Bits(decoded); !slices.Equal(got, file) || err != nil {
			t.Errorf("got %x, %v", got, err)
		}
	}
	if err := new(num.Float8E5M2).UnmarshalBinary(file); err == nil {
		t.Error("three bytes were taken for one value")
	}
}
