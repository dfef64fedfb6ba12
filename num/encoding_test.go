package num_test

import (
	"bytes"
	"encoding/binary"
	"encoding/gob"
	"encoding/json"
	"encoding/xml"
	"errors"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unsafe"

	"github.com/devmath-go/devmath/num"
)

func everyEncoding() []uint16 {
	all := make([]uint16, 1<<16)
	for i := range all {
		all[i] = uint16(i)
	}
	return all
}

func TestBinaryAndGobKeepEveryBit(t *testing.T) {
	testBinary(t, num.Float16Slice(everyEncoding()))
	testGob(t, num.Float16Slice(everyEncoding()))
	testBinary(t, num.BFloat16Slice(everyEncoding()))
	testGob(t, num.BFloat16Slice(everyEncoding()))

	type weight num.BFloat16
	var weights []weight
	for _, x := range num.BFloat16Slice(everyEncoding()) {
		weights = append(weights, weight(x))
	}
	testBinary(t, weights)
}

func testBinary[H num.Half](t *testing.T, all []H) {
	for _, order := range []binary.ByteOrder{binary.LittleEndian, binary.BigEndian} {
		want, _ := binary.Append(nil, order, everyEncoding())
		data, err := binary.Append(nil, order, all)
		decoded := make([]H, len(all))
		var one H
		err = errors.Join(err, binary.Read(bytes.NewReader(want), order, decoded), binary.Read(bytes.NewReader(want[2*300:]), order, &one))
		if err != nil || !bytes.Equal(data, want) || !slices.Equal(decoded, all) || one != all[300] {
			t.Errorf("%T does not pass through %v as its encodings do: %v", one, order, err)
		}
	}
}

func testGob[H num.Half](t *testing.T, all []H) {
	var stream bytes.Buffer
	var decoded []H
	if err := errors.Join(gob.NewEncoder(&stream).Encode(all), gob.NewDecoder(&stream).Decode(&decoded)); err != nil || !slices.Equal(decoded, all) {
		t.Errorf("%T does not pass through gob: %v", all, err)
	}
}

func TestFieldsInEachEncoding(t *testing.T) {
	type layer struct {
		Scale   num.Float16 `xml:",attr"`
		Zero    num.Float16
		Bias    *num.BFloat16
		Weights []num.BFloat16
		Counts  map[num.Float16]int `xml:"-"`
	}
	b := num.NewBFloat16[float64]
	want := layer{
		Scale: num.NewFloat16(0.1), Bias: new(b(-3)), Counts: map[num.Float16]int{num.NewFloat16(2.5): 7},
		Weights: []num.BFloat16{b(1e30), num.BFloat16FromBits(0x8000), num.BFloat16Inf(-1), num.BFloat16NaN()},
	}
	check := func(name string, got layer, errs ...error) {
		if err := errors.Join(errs...); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s gives %v and %v, want %v", name, got, err, want)
		}
	}

	var fromGob, fromJSON layer
	var stream bytes.Buffer
	err := errors.Join(gob.NewEncoder(&stream).Encode(want), gob.NewDecoder(&stream).Decode(&fromGob))
	check("gob", fromGob, err)

	data, err := json.Marshal(want)
	err = errors.Join(err, json.Unmarshal(data, &fromJSON))
	check("JSON", fromJSON, err)
	if text := `{"Scale":0.1,"Zero":0,"Bias":-3,"Weights":[1e+30,-0,"-Inf","NaN"],"Counts":{"2.5":7}}`; string(data) != text {
		t.Errorf("got  %s\nwant %s", data, text)
	}

	fromXML := layer{Counts: want.Counts}
	data, err = xml.Marshal(want)
	err = errors.Join(err, xml.Unmarshal(data, &fromXML))
	check("XML", fromXML, err)
}

func TestUnmarshalBinaryNeedsTwoBytes(t *testing.T) {
	x := num.NewFloat16(7.0)
	for _, data := range [][]byte{nil, {1}, {1, 2, 3}} {
		if err := x.UnmarshalBinary(data); err == nil || x.Float64() != 7 {
			t.Errorf("%v gives %v and %v", data, x, err)
		}
	}
	if err := x.UnmarshalBinary([]byte{0x00, 0x3C}); err != nil || x.Float64() != 1 {
		t.Errorf("got %v and %v, want 1", x, err)
	}
}

func TestFromBytes(t *testing.T) {
	b := unsafe.Slice((*byte)(unsafe.Pointer(new([4]uint16))), 8)
	copy(b, []byte{0x80, 0x3F, 0x00, 0xC0})
	for cause, bad := range map[string][]byte{"3 bytes": b[:3], "odd address": b[1:5]} {
		if view, err := num.Float16FromBytes(bad); view != nil || err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v and %v, want an error with %q", view, err, cause)
		}
	}
	if view, err := num.Float16FromBytes(nil); len(view) != 0 || err != nil {
		t.Errorf("no bytes give %v and %v", view, err)
	}

	view, err := num.BFloat16FromBytes(b[:4])
	if binary.NativeEndian.Uint16(b) != 0x3F80 {
		if err == nil {
			t.Error("a big-endian machine must refuse")
		}
		return
	}
	if err != nil || cap(view) != 2 || view[0].Float64() != 1 || view[1].Float64() != -2 {
		t.Fatalf("got %v of capacity %d and %v, want [1 -2]", view, cap(view), err)
	}
	if view[1] = num.NewBFloat16(0.5); b[3] != 0x3F {
		t.Error("the view is a copy")
	}
}
