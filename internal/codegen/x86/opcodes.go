package x86

import "sync"

// The facts here are from the opcode tables of Intel's manual, volume 2. The tests compare every
// instruction that the back end lists with what the Go assembler makes of it.

// An opcode is one encoding of an instruction.
type opcode struct {
	prefix prefix
	space  space
	code   byte
	layout layout
	scheme scheme
	wide   wide
	// digit fills the register field of the ModRM byte, if the layout has no operand for it.
	digit byte
	// memory is the size of an operand in memory, by which EVEX scales a short offset: if positive
	// in bytes, and otherwise as a shift of the vector's size. lane is its size when it is broadcast.
	memory, lane int
}

// A prefix is numbered as in VEX and EVEX.
type prefix byte

const (
	noPrefix prefix = iota
	prefix66
	prefixF3
	prefixF2
)

// A space is an opcode map, numbered likewise.
type space byte

const (
	oneByte space = iota
	space0F
	space0F38
	space0F3A
)

// A layout has a letter for each operand in Go's order, but for an immediate and a write mask.
// It says where the operand is encoded: r and m in the ModRM byte, where m may be memory,
// v in the prefix, and i in the upper half of a last byte.
type layout string

// A scheme says which kinds of prefix an opcode can have.
type scheme byte

const (
	either  scheme = iota // VEX, unless something needs EVEX
	evex                  // only
	vex                   // only; any mask register is an ordinary operand
	vexLong               // likewise, and with the length bit set
	legacy                // neither
)

// wide says when the W bit is set.
type wide byte

const (
	never wide = iota
	always
	inEVEX
)

// Values of opcode.memory.
const (
	whole   = 0
	half    = -1
	quarter = -2
	eighth  = -3
)

// An opcodeTable gives each mnemonic its encodings. The first that fits the operands is taken.
type opcodeTable map[Mnemonic][]opcode

// opcodes makes the table on first use. A sync.OnceValue would be set up at start-up, and so link it into every program.
func opcodes() opcodeTable {
	allOpcodes.once.Do(func() {
		t := opcodeTable{}
		t.addArithmetic()
		t.addIntegers()
		t.addShuffles()
		t.addMoves()
		t.addConversions()
		t.addMasks()
		t.addGeneral()
		allOpcodes.table = t
	})
	return allOpcodes.table
}

var allOpcodes struct {
	once  sync.Once
	table opcodeTable
}

// add is not inlined, for the same reason as [machine.emit].
//
//go:noinline
func (t opcodeTable) add(name Mnemonic, o opcode) { t[name] = append(t[name], o) }

// byPrefix adds the forms for float32 and float64, which have no prefix and 66.
func (t opcodeTable) byPrefix(stem Mnemonic, code byte, l layout) {
	t.add(stem+"PS", opcode{space: space0F, code: code, layout: l, lane: 4})
	t.add(stem+"PD", opcode{prefix: prefix66, space: space0F, code: code, layout: l, lane: 8, wide: inEVEX})
}

// byW adds the forms for 32-bit and 64-bit lanes, which have the prefix 66 and differ in the W bit.
func (t opcodeTable) byW(pattern string, o opcode) {
	o.prefix, o.lane = max(o.prefix, prefix66), 4
	t.add(spell(pattern, 32), o)
	o.wide, o.lane = always, 8
	t.add(spell(pattern, 64), o)
}

// byCode adds the forms for 32-bit and 64-bit lanes, which have the prefix 66 and a code each.
func (t opcodeTable) byCode(pattern string, code32, code64 byte, o opcode) {
	o.prefix, o.code, o.lane = prefix66, code32, 4
	t.add(spell(pattern, 32), o)
	if o.code, o.lane = code64, 8; o.scheme != vex {
		o.wide = inEVEX
	}
	t.add(spell(pattern, 64), o)
}

func (t opcodeTable) addArithmetic() {
	for stem, code := range map[Mnemonic]byte{"VADD": 0x58, "VMUL": 0x59, "VSUB": 0x5C, "VMIN": 0x5D, "VDIV": 0x5E, "VMAX": 0x5F, "VCMP": 0xC2, "VSQRT": 0x51} {
		if stem == "VSQRT" {
			t.byPrefix(stem, code, "mr")
		} else {
			t.byPrefix(stem, code, "mvr")
		}
		t.add(stem+"SS", opcode{prefix: prefixF3, space: space0F, code: code, layout: "mvr", scheme: vex})
		t.add(stem+"SD", opcode{prefix: prefixF2, space: space0F, code: code, layout: "mvr", scheme: vex})
	}
	for stem, code := range map[Mnemonic]byte{"VAND": 0x54, "VANDN": 0x55, "VOR": 0x56, "VXOR": 0x57} {
		t.byPrefix(stem, code, "mvr")
	}
	for stem, low := range map[string]byte{"VFMADD": 0x8, "VFMSUB": 0xA, "VFNMADD": 0xC, "VFNMSUB": 0xE} {
		for order, high := range map[string]byte{"132": 0x90, "213": 0xA0, "231": 0xB0} {
			t.byW(stem+order+"#", opcode{space: space0F38, code: high + low, layout: "mvr"})
			scalar := opcode{prefix: prefix66, space: space0F38, code: high + low + 1, layout: "mvr", scheme: vex}
			t.add(Mnemonic(stem+order+"SS"), scalar)
			scalar.wide = always
			t.add(Mnemonic(stem+order+"SD"), scalar)
		}
	}
	t.byCode("VROUND#", 0x08, 0x09, opcode{space: space0F3A, layout: "mr", scheme: vex})
	t.add("VROUNDSS", opcode{prefix: prefix66, space: space0F3A, code: 0x0A, layout: "mvr", scheme: vex})
	t.add("VROUNDSD", opcode{prefix: prefix66, space: space0F3A, code: 0x0B, layout: "mvr", scheme: vex})
	t.byCode("VRNDSCALE#", 0x08, 0x09, opcode{space: space0F3A, layout: "mr", scheme: evex})
	t.byW("VSCALEF#", opcode{space: space0F38, code: 0x2C, layout: "mvr", scheme: evex})
	t.byW("VGETEXP#", opcode{space: space0F38, code: 0x42, layout: "mr", scheme: evex})
	t.byW("VGETMANT#", opcode{space: space0F3A, code: 0x26, layout: "mr", scheme: evex})
	t.byW("VRANGE#", opcode{space: space0F3A, code: 0x50, layout: "mvr", scheme: evex})
	t.byW("VFIXUPIMM#", opcode{space: space0F3A, code: 0x54, layout: "mvr", scheme: evex})
	t.byW("VRSQRT14#", opcode{space: space0F38, code: 0x4E, layout: "mr", scheme: evex})
}

func (t opcodeTable) addIntegers() {
	t.byCode("VPADD%", 0xFE, 0xD4, opcode{space: space0F, layout: "mvr"})
	t.byCode("VPSUB%", 0xFA, 0xFB, opcode{space: space0F, layout: "mvr"})
	t.add("VPSLLW", opcode{prefix: prefix66, space: space0F, code: 0x71, layout: "mv", digit: 6})
	t.byCode("VPSLL%", 0x72, 0x73, opcode{space: space0F, layout: "mv", digit: 6})
	t.byCode("VPSRL%", 0x72, 0x73, opcode{space: space0F, layout: "mv", digit: 2})
	t.byW("VPSRA%", opcode{space: space0F, code: 0x72, layout: "mv", digit: 4})
	t.byW("VPROL%", opcode{space: space0F, code: 0x72, layout: "mv", digit: 1, scheme: evex})
	t.byW("VPSLLV%", opcode{space: space0F38, code: 0x47, layout: "mvr"})
	t.byW("VPSRLV%", opcode{space: space0F38, code: 0x45, layout: "mvr"})
	t.byW("VPSRAV%", opcode{space: space0F38, code: 0x46, layout: "mvr"})
	t.byW("VPMULL%", opcode{space: space0F38, code: 0x40, layout: "mvr"})
	t.add("VPMULUDQ", opcode{prefix: prefix66, space: space0F, code: 0xF4, layout: "mvr", wide: inEVEX, lane: 8})
	t.byW("VPMINS%", opcode{space: space0F38, code: 0x39, layout: "mvr"})
	t.byW("VPMAXS%", opcode{space: space0F38, code: 0x3D, layout: "mvr"})
	t.byW("VPMAXU%", opcode{space: space0F38, code: 0x3F, layout: "mvr"})
	t.byW("VPTERNLOG%", opcode{space: space0F3A, code: 0x25, layout: "mvr", scheme: evex})
	t.byW("VPCMP%", opcode{space: space0F3A, code: 0x1F, layout: "mvr", scheme: evex})
	t.byW("VPCMPU%", opcode{space: space0F3A, code: 0x1E, layout: "mvr", scheme: evex})
	t.byW("VPTESTM%", opcode{space: space0F38, code: 0x27, layout: "mvr", scheme: evex})
	t.byW("VPTESTNM%", opcode{prefix: prefixF3, space: space0F38, code: 0x27, layout: "mvr", scheme: evex})
	for name, o := range map[Mnemonic]opcode{
		"VPCMPEQD": {space: space0F, code: 0x76}, "VPCMPEQQ": {space: space0F38, code: 0x29},
		"VPCMPGTD": {space: space0F, code: 0x66}, "VPCMPGTQ": {space: space0F38, code: 0x37},
		"VPOR": {space: space0F, code: 0xEB}, "VPSHUFB": {space: space0F38, code: 0x00}, "VPACKUSDW": {space: space0F38, code: 0x2B},
		"VPUNPCKLDQ": {space: space0F, code: 0x62}, "VPUNPCKLQDQ": {space: space0F, code: 0x6C},
		"VPUNPCKHDQ": {space: space0F, code: 0x6A}, "VPUNPCKHQDQ": {space: space0F, code: 0x6D},
	} {
		o.prefix, o.layout, o.scheme = prefix66, "mvr", vex
		t.add(name, o)
	}
}

func (t opcodeTable) addShuffles() {
	t.byPrefix("VSHUF", 0xC6, "mvr")
	t.byPrefix("VUNPCKL", 0x14, "mvr")
	t.byPrefix("VUNPCKH", 0x15, "mvr")
	t.byW("VPERM#", opcode{space: space0F38, code: 0x16, layout: "mvr"})
	t.add("VPERMPD", opcode{prefix: prefix66, space: space0F3A, code: 0x01, layout: "mr", wide: always, lane: 8})
	t.byW("VPERMI2#", opcode{space: space0F38, code: 0x77, layout: "mvr", scheme: evex})
	t.byW("VPERMT2#", opcode{space: space0F38, code: 0x7F, layout: "mvr", scheme: evex})
	t.byW("VBLENDM#", opcode{space: space0F38, code: 0x65, layout: "mvr", scheme: evex})
	t.byCode("VBLENDV#", 0x4A, 0x4B, opcode{space: space0F3A, layout: "imvr", scheme: vex})
	t.add("VBLENDPS", opcode{prefix: prefix66, space: space0F3A, code: 0x0C, layout: "mvr", scheme: vex})
	t.add("VPERM2F128", opcode{prefix: prefix66, space: space0F3A, code: 0x06, layout: "mvr", scheme: vex})
	t.add("VRSQRTPS", opcode{space: space0F, code: 0x52, layout: "mr", scheme: vex})
	t.add("VMOVSLDUP", opcode{prefix: prefixF3, space: space0F, code: 0x12, layout: "mr"})
	t.add("VINSERTF128", opcode{prefix: prefix66, space: space0F3A, code: 0x18, layout: "mvr", scheme: vex})
	t.add("VEXTRACTF128", opcode{prefix: prefix66, space: space0F3A, code: 0x19, layout: "rm", scheme: vex})
	t.add("VEXTRACTI128", opcode{prefix: prefix66, space: space0F3A, code: 0x39, layout: "rm", scheme: vex})
	t.add("VINSERTF64X4", opcode{prefix: prefix66, space: space0F3A, code: 0x1A, layout: "mvr", scheme: evex, wide: always, memory: 32})
	t.add("VEXTRACTF64X4", opcode{prefix: prefix66, space: space0F3A, code: 0x1B, layout: "rm", scheme: evex, wide: always, memory: 32})
}

func (t opcodeTable) addMoves() {
	// Between registers the Go assembler takes the form that stores.
	t.byPrefix("VMOVU", 0x11, "rm")
	t.byPrefix("VMOVU", 0x10, "mr")
	t.add("VMOVNTPS", opcode{space: space0F, code: 0x2B, layout: "rm"})
	t.add("VMOVDQU8", opcode{prefix: prefixF2, space: space0F, code: 0x7F, layout: "rm", scheme: evex})
	for name, o := range map[Mnemonic]opcode{"VMOVSS": {prefix: prefixF3, memory: 4}, "VMOVSD": {prefix: prefixF2, memory: 8, wide: inEVEX}} {
		o.space, o.code, o.layout = space0F, 0x11, "rm"
		t.add(name, o)
		o.code, o.layout = 0x10, "mr"
		t.add(name, o)
	}
	t.add("VMOVD", opcode{prefix: prefix66, space: space0F, code: 0x7E, layout: "rm", memory: 4})
	t.add("VMOVQ", opcode{prefix: prefix66, space: space0F, code: 0x7E, layout: "rm", wide: always, memory: 8})
	t.add("VMOVQ", opcode{prefix: prefix66, space: space0F, code: 0x6E, layout: "mr", wide: always, memory: 8})
	for name, o := range map[Mnemonic]opcode{
		"VPBROADCASTB": {code: 0x78, memory: 1}, "VPBROADCASTW": {code: 0x79, memory: 2}, "VPBROADCASTD": {code: 0x58, memory: 4},
		"VBROADCASTSS": {code: 0x18, memory: 4}, "VBROADCASTSD": {code: 0x19, memory: 8, wide: inEVEX},
	} {
		o.prefix, o.space, o.layout = prefix66, space0F38, "mr"
		t.add(name, o)
	}
	t.add("VMASKMOVPS", opcode{prefix: prefix66, space: space0F38, code: 0x2E, layout: "rvm", scheme: vex})
	t.add("VMASKMOVPS", opcode{prefix: prefix66, space: space0F38, code: 0x2C, layout: "mvr", scheme: vex})
	for name, o := range map[Mnemonic]opcode{"VGATHERDPS": {code: 0x92, memory: 4}, "VGATHERQPD": {code: 0x93, memory: 8, wide: always}} {
		o.prefix, o.space = prefix66, space0F38
		o.layout, o.scheme = "vmr", vex
		t.add(name, o)
		o.layout, o.scheme = "mr", evex
		t.add(name, o)
	}
}

func (t opcodeTable) addConversions() {
	for _, sizes := range []struct {
		narrow, wide Mnemonic
		code         byte
		memory       int
	}{{"B", "D", 1, quarter}, {"B", "Q", 2, eighth}, {"W", "D", 3, half}, {"W", "Q", 4, quarter}, {"D", "Q", 5, half}} {
		t.add("VPMOVSX"+sizes.narrow+sizes.wide, opcode{prefix: prefix66, space: space0F38, code: 0x20 + sizes.code, layout: "mr", memory: sizes.memory})
		t.add("VPMOVZX"+sizes.narrow+sizes.wide, opcode{prefix: prefix66, space: space0F38, code: 0x30 + sizes.code, layout: "mr", memory: sizes.memory})
		t.add("VPMOV"+sizes.wide+sizes.narrow, opcode{prefix: prefixF3, space: space0F38, code: 0x30 + sizes.code, layout: "rm", scheme: evex, memory: sizes.memory})
	}
	t.add("VCVTTPS2DQ", opcode{prefix: prefixF3, space: space0F, code: 0x5B, layout: "mr", lane: 4})
	t.add("VCVTDQ2PS", opcode{space: space0F, code: 0x5B, layout: "mr", lane: 4})
	t.add("VCVTTPD2QQ", opcode{prefix: prefix66, space: space0F, code: 0x7A, layout: "mr", scheme: evex, wide: always, lane: 8})
	t.add("VCVTQQ2PD", opcode{prefix: prefixF3, space: space0F, code: 0xE6, layout: "mr", scheme: evex, wide: always, lane: 8})
	t.add("VCVTPS2PD", opcode{space: space0F, code: 0x5A, layout: "mr", memory: half, lane: 4})
	t.add("VCVTPD2PS", opcode{prefix: prefix66, space: space0F, code: 0x5A, layout: "mr", wide: inEVEX, lane: 8})
	t["VCVTPD2PSY"] = t["VCVTPD2PS"]
	t.add("VCVTSS2SD", opcode{prefix: prefixF3, space: space0F, code: 0x5A, layout: "mvr", scheme: vex})
	t.add("VCVTSD2SS", opcode{prefix: prefixF2, space: space0F, code: 0x5A, layout: "mvr", scheme: vex})
	t.add("VCVTPH2PS", opcode{prefix: prefix66, space: space0F38, code: 0x13, layout: "mr", memory: half})
	t.add("VCVTPS2PH", opcode{prefix: prefix66, space: space0F3A, code: 0x1D, layout: "rm", memory: half})
}

func (t opcodeTable) addMasks() {
	for name, code := range map[Mnemonic]byte{"KANDW": 0x41, "KANDNW": 0x42, "KORW": 0x45, "KXNORW": 0x46, "KXORW": 0x47} {
		t.add(name, opcode{space: space0F, code: code, layout: "mvr", scheme: vexLong})
	}
	t.add("KUNPCKBW", opcode{prefix: prefix66, space: space0F, code: 0x4B, layout: "mvr", scheme: vexLong})
	t.add("KNOTW", opcode{space: space0F, code: 0x44, layout: "mr", scheme: vex})
	t.add("KNOTB", opcode{prefix: prefix66, space: space0F, code: 0x44, layout: "mr", scheme: vex})
	t.add("KMOVB", opcode{prefix: prefix66, space: space0F, code: 0x90, layout: "mr", scheme: vex})
	t.add("KMOVW", opcode{space: space0F, code: 0x90, layout: "mr", scheme: vex})
	t.add("KMOVW", opcode{space: space0F, code: 0x91, layout: "rm", scheme: vex})
	t.add("KORTESTW", opcode{space: space0F, code: 0x98, layout: "mr", scheme: vex})
	t.add("KSHIFTRW", opcode{prefix: prefix66, space: space0F3A, code: 0x30, layout: "mr", scheme: vex, wide: always})
	t.add("VUCOMISS", opcode{space: space0F, code: 0x2E, layout: "mr", scheme: vex})
	t.add("VUCOMISD", opcode{prefix: prefix66, space: space0F, code: 0x2E, layout: "mr", scheme: vex})
	t.add("VTESTPS", opcode{prefix: prefix66, space: space0F38, code: 0x0E, layout: "mr", scheme: vex})
}

// addGeneral adds the instructions on general-purpose registers, but for those with an [Immediate].
func (t opcodeTable) addGeneral() {
	t.add("BZHIQ", opcode{space: space0F38, code: 0xF5, layout: "vmr", scheme: vex, wide: always})
	t.add("RORXQ", opcode{prefix: prefixF2, space: space0F3A, code: 0xF0, layout: "mr", scheme: vex, wide: always})
	for name, o := range map[Mnemonic]opcode{"MOVB": {code: 0x88}, "MOVW": {prefix: prefix66, code: 0x89}, "MOVL": {code: 0x89}, "MOVQ": {code: 0x89, wide: always}} {
		o.layout, o.scheme = "rm", legacy
		t.add(name, o)
		o.layout, o.code = "mr", o.code+2
		t.add(name, o)
	}
	for name, o := range map[Mnemonic]opcode{
		"LEAQ":       {code: 0x8D, layout: "mr", wide: always},
		"XORQ":       {code: 0x31, layout: "rm", wide: always},
		"TESTL":      {code: 0x85, layout: "rm"},
		"CMPL":       {code: 0x3B, layout: "rm"},
		"CMPQ":       {code: 0x3B, layout: "rm", wide: always},
		"CMOVQNE":    {space: space0F, code: 0x45, layout: "mr", wide: always},
		"CMOVQLT":    {space: space0F, code: 0x4C, layout: "mr", wide: always},
		"MOVBLZX":    {space: space0F, code: 0xB6, layout: "mr"},
		"PREFETCHT0": {space: space0F, code: 0x18, layout: "m", digit: 1},
	} {
		o.scheme = legacy
		t.add(name, o)
	}
}

// conditions are the low four bits of the conditional jumps.
var conditions = map[Mnemonic]byte{
	"JCS": 0x2, "JCC": 0x3, "JE": 0x4, "JNE": 0x5, "JLS": 0x6, "JHI": 0x7, "JPS": 0xA, "JPC": 0xB, "JL": 0xC, "JGE": 0xD, "JLE": 0xE, "JGT": 0xF,
}

// withImmediate are the arithmetic instructions that take an [Immediate], by their digit.
var withImmediate = map[Mnemonic]opcode{
	"ADDQ": {digit: 0, wide: always}, "ANDQ": {digit: 4, wide: always}, "ANDL": {digit: 4}, "CMPQ": {digit: 7, wide: always}, "CMPB": {digit: 7},
}
