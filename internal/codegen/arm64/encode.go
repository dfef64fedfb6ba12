package arm64

import (
	"fmt"
	"strings"

	"github.com/devmath-go/devmath/internal/codegen/vector"
	"github.com/devmath-go/devmath/internal/ir"
)

// Go's assembler lacks most vector arithmetic, so it is written as words.

// sizedOpcodes are for four 32-bit lanes. Bit 22 makes that two 64-bit lanes.
var sizedOpcodes = map[string]uint32{
	"fadd": 0x4E20D400, "fsub": 0x4EA0D400, "fmul": 0x6E20DC00, "fdiv": 0x6E20FC00,
	"fmla": 0x4E20CC00, "fmls": 0x4EA0CC00, "fsqrt": 0x6EA1F800, "fabs": 0x4EA0F800, "fneg": 0x6EA0F800,
	"frintn": 0x4E218800, "frintm": 0x4E219800, "frintp": 0x4EA18800, "frintz": 0x4EA19800,
	"fcmeq": 0x4E20E400, "fcmge": 0x6E20E400, "fcmgt": 0x6EA0E400,
	"fcvtzs": 0x4EA1B800, "scvtf": 0x4E21D800,
	"add": 0x4EA08400, "sub": 0x6EA08400, "mul": 0x4EA09C00,
	"cmgt": 0x4EA03400, "cmhi": 0x6EA03400, "cmeq": 0x6EA08C00, "cmtst": 0x4EA08C00,
	"smax": 0x4EA06400, "smin": 0x4EA06C00, "umax": 0x6EA06400, "umaxp": 0x6EA0A400,
	"uzp1": 0x4E801800, "uzp2": 0x4E805800, "zip1": 0x4E803800, "zip2": 0x4E807800, "trn1": 0x4E802800,
}

// fixedOpcodes have one arrangement for the result and one for the operands.
// The suffix .h marks the form for 16-bit lanes.
var fixedOpcodes = map[string]struct {
	word           uint32
	result, source string
}{
	"and": {0x4E201C00, "16b", "16b"}, "bic": {0x4E601C00, "16b", "16b"},
	"orr": {0x4EA01C00, "16b", "16b"}, "eor": {0x6E201C00, "16b", "16b"}, "mvn": {0x6E205800, "16b", "16b"},
	"bsl": {0x6E601C00, "16b", "16b"}, "bit": {0x6EA01C00, "16b", "16b"}, "bif": {0x6EE01C00, "16b", "16b"},
	"fcvtl": {0x0E617800, "2d", "2s"}, "fcvtl2": {0x4E617800, "2d", "4s"},
	"fcvtn": {0x0E616800, "2s", "2d"}, "fcvtn2": {0x4E616800, "4s", "2d"},
	"xtn":     {0x0E612800, "4h", "4s"},
	"fcvtl.h": {0x0E217800, "4s", "4h"}, "fcvtn.h": {0x0E216800, "4h", "4s"},
	"sxtl.h": {0x0F10A400, "4s", "4h"}, "uxtl.h": {0x2F10A400, "4s", "4h"},
	"sxtl": {0x0F20A400, "2d", "2s"}, "sxtl2": {0x4F20A400, "2d", "4s"},
}

var shiftOpcodes = map[string]uint32{"shl": 0x4F005400, "ushr": 0x6F000400, "sshr": 0x4F000400}

// encode returns an instruction's word and its text in Arm's syntax. The result comes first in
// registers; shift is the amount of a shift.
func encode(name string, w ir.Width, shift int, registers ...vector.Place) (word uint32, text string) {
	result := ir.ByWidth(w, "4s", "2d")
	source := result
	if fixed, ok := fixedOpcodes[name]; ok {
		word, result, source = fixed.word, fixed.result, fixed.source
	} else if opcode, ok := sizedOpcodes[name]; ok {
		word = opcode | ir.ByWidth[uint32](w, 0, 1<<22)
	} else if name == "shl" {
		word = shiftOpcodes[name] | uint32(int(w)+shift)<<16
	} else {
		word = shiftOpcodes[name] | uint32(2*int(w)-shift)<<16
	}
	operands := make([]string, len(registers))
	for i, r := range registers {
		word |= uint32(r.Index) << []int{0, 5, 16}[i]
		operands[i] = fmt.Sprintf("v%d.%s", r.Index, []string{result, source, source}[i])
	}
	if shiftOpcodes[name] != 0 {
		operands = append(operands, fmt.Sprintf("#%d", shift))
	}
	return word, strings.TrimSuffix(name, ".h") + " " + strings.Join(operands, ", ")
}
