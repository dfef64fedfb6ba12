package ir

// An Op names an entry in the table of operations.
type Op uint8

// The operations that every back end has. The functions that record them, such as [Add]
// for OpAdd, say what they compute.
const (
	OpConst Op = iota
	OpLoad
	OpStore

	OpAdd
	OpSub
	OpMul
	OpDiv
	OpSqrt
	OpFMA
	OpRound
	OpLess
	OpLessEq
	OpEqual

	OpIAdd
	OpISub
	OpMulWide
	OpShl
	OpShr
	OpShlBy
	OpShrBy
	OpILess
	OpIEqual

	OpAnd
	OpOr
	OpXor
	OpAndNot
	OpNot
	OpSelect
	OpBitcast
	OpResize
	OpLookup

	OpRare    // see [Node.Branch]
	OpLoop    // see [Node.Loop]
	OpLoopVar // a variable of a loop
	OpResult  // a result of an OpRare or OpLoop
	OpExit    // see [Kernel.Ordinary]

	// The operations that [Expand] can write in terms of those above.

	OpNeg
	OpAbs
	OpCopysign
	OpMin
	OpMax
	OpLeast
	OpGreatest
	OpLeastMagnitude
	OpGreatestMagnitude
	OpUnordered
	OpAddRounded
	OpMulRounded
	OpDivRounded
	OpSqrtRounded
	OpFMARounded
	OpScale
	OpScaleNormal
	OpExponent
	OpNormalExponent
	OpMantissa
	OpToInt
	OpToAnyInt
	OpToFloat
	OpFromFloat16
	OpToFloat16
	OpSar
	OpULess
	OpAnyBits
	OpIMin
	OpIMax
	OpSarBy
	OpUDiv

	// It can write these only at 64 bits.

	OpIMul
	OpMulHigh

	// CommonOps is the number of the operations above. Those of back ends, from [NewOp], follow them.
	CommonOps
)

// An Operation describes an [Op] to the printer, the verifier and the cost models.
type Operation struct {
	Name string
	// Result is the set of kinds that the result may have. Operands has such a set for each
	// operand, or else SameKind. All are as wide as the result, unless Resizes is set.
	Result   Kind
	Operands []Kind
	Resizes  bool
	// Attributes are the fields of [Attrs] that the operation uses. The others stay zero.
	Attributes Attribute
	// Latency is roughly the cycles from its operands to its result on current CPUs. Unless set, it is 2.
	Latency int
}

// Sets of kinds, for describing operations.
const (
	SameKind  Kind = 1 << 7 // that of the result
	AnyNumber      = KindFloat | KindInt
	AnyKind        = AnyNumber | KindMask
)

// An Attribute is a set of the fields of [Attrs].
type Attribute uint8

// The attributes.
const (
	HasBits   Attribute = 1 << iota
	HasAccess           // Param, Offset and Size
	HasIndex
	HasShift
	HasMode
	HasTable
)

var (
	oneFloat    = []Kind{KindFloat}
	twoFloats   = []Kind{KindFloat, KindFloat}
	threeFloats = []Kind{KindFloat, KindFloat, KindFloat}
	oneInt      = []Kind{KindInt}
	twoInts     = []Kind{KindInt, KindInt}
	twoAlike    = []Kind{SameKind, SameKind}
)

var operations = []Operation{
	OpConst: {Name: "const", Result: AnyNumber, Attributes: HasBits},
	// A load waits for no operand, so a core runs it early.
	OpLoad:  {Name: "load", Result: AnyNumber, Attributes: HasAccess, Latency: 1},
	OpStore: {Name: "store", Operands: []Kind{AnyNumber}, Attributes: HasAccess},

	OpAdd:    {Name: "add", Result: KindFloat, Operands: twoFloats},
	OpSub:    {Name: "sub", Result: KindFloat, Operands: twoFloats},
	OpMul:    {Name: "mul", Result: KindFloat, Operands: twoFloats, Latency: 4},
	OpDiv:    {Name: "div", Result: KindFloat, Operands: twoFloats, Latency: 14},
	OpSqrt:   {Name: "sqrt", Result: KindFloat, Operands: oneFloat, Latency: 14},
	OpFMA:    {Name: "fma", Result: KindFloat, Operands: threeFloats, Latency: 4},
	OpRound:  {Name: "round", Result: KindFloat, Operands: oneFloat, Attributes: HasMode},
	OpLess:   {Name: "less", Result: KindMask, Operands: twoFloats},
	OpLessEq: {Name: "lesseq", Result: KindMask, Operands: twoFloats},
	OpEqual:  {Name: "equal", Result: KindMask, Operands: twoFloats},

	OpIAdd:    {Name: "iadd", Result: KindInt, Operands: twoInts},
	OpISub:    {Name: "isub", Result: KindInt, Operands: twoInts},
	OpMulWide: {Name: "mulwide", Result: KindInt, Operands: twoInts, Latency: 4},
	OpShl:     {Name: "shl", Result: KindInt, Operands: oneInt, Attributes: HasShift},
	OpShr:     {Name: "shr", Result: KindInt, Operands: oneInt, Attributes: HasShift},
	OpShlBy:   {Name: "shlby", Result: KindInt, Operands: twoInts},
	OpShrBy:   {Name: "shrby", Result: KindInt, Operands: twoInts},
	OpILess:   {Name: "iless", Result: KindMask, Operands: twoInts},
	OpIEqual:  {Name: "iequal", Result: KindMask, Operands: twoInts},

	OpAnd:     {Name: "and", Result: KindInt | KindMask, Operands: twoAlike},
	OpOr:      {Name: "or", Result: KindInt | KindMask, Operands: twoAlike},
	OpXor:     {Name: "xor", Result: KindInt | KindMask, Operands: twoAlike},
	OpAndNot:  {Name: "andnot", Result: KindInt | KindMask, Operands: twoAlike},
	OpNot:     {Name: "not", Result: KindMask, Operands: []Kind{KindMask}},
	OpSelect:  {Name: "select", Result: AnyNumber, Operands: []Kind{KindMask, SameKind, SameKind}},
	OpBitcast: {Name: "bitcast", Result: AnyNumber, Operands: []Kind{AnyNumber}},
	OpResize:  {Name: "resize", Result: AnyKind, Operands: []Kind{SameKind}, Resizes: true, Latency: 5},
	OpLookup:  {Name: "lookup", Result: KindFloat, Operands: oneInt, Attributes: HasTable, Latency: 5},

	// Rare paths and loops take any number of operands, so the verifier has rules of their own for them.
	OpRare:    {Name: "rare"},
	OpLoop:    {Name: "loop"},
	OpLoopVar: {Name: "var", Result: AnyKind, Attributes: HasIndex},
	OpResult:  {Name: "result", Result: AnyKind, Attributes: HasIndex},
	OpExit:    {Name: "exit", Operands: []Kind{KindMask}},

	OpNeg:               {Name: "neg", Result: KindFloat, Operands: oneFloat},
	OpAbs:               {Name: "abs", Result: KindFloat, Operands: oneFloat},
	OpCopysign:          {Name: "copysign", Result: KindFloat, Operands: twoFloats},
	OpMin:               {Name: "min", Result: KindFloat, Operands: twoFloats},
	OpMax:               {Name: "max", Result: KindFloat, Operands: twoFloats},
	OpLeast:             {Name: "least", Result: KindFloat, Operands: twoFloats},
	OpGreatest:          {Name: "greatest", Result: KindFloat, Operands: twoFloats},
	OpLeastMagnitude:    {Name: "leastmagnitude", Result: KindFloat, Operands: twoFloats},
	OpGreatestMagnitude: {Name: "greatestmagnitude", Result: KindFloat, Operands: twoFloats},
	OpUnordered:         {Name: "unordered", Result: KindMask, Operands: twoFloats},
	OpAddRounded:        {Name: "addrounded", Result: KindFloat, Operands: twoFloats, Attributes: HasMode, Latency: 4},
	OpMulRounded:        {Name: "mulrounded", Result: KindFloat, Operands: twoFloats, Attributes: HasMode, Latency: 4},
	OpDivRounded:        {Name: "divrounded", Result: KindFloat, Operands: twoFloats, Attributes: HasMode, Latency: 4},
	OpSqrtRounded:       {Name: "sqrtrounded", Result: KindFloat, Operands: oneFloat, Attributes: HasMode, Latency: 4},
	OpFMARounded:        {Name: "fmarounded", Result: KindFloat, Operands: threeFloats, Attributes: HasMode, Latency: 4},
	OpScale:             {Name: "scale", Result: KindFloat, Operands: twoFloats},
	OpScaleNormal:       {Name: "scalenormal", Result: KindFloat, Operands: []Kind{KindFloat, KindFloat, KindInt}, Attributes: HasShift},
	OpExponent:          {Name: "exponent", Result: KindFloat, Operands: oneFloat},
	OpNormalExponent:    {Name: "normalexponent", Result: KindFloat, Operands: oneFloat},
	OpMantissa:          {Name: "mantissa", Result: KindFloat, Operands: oneFloat},
	OpToInt:             {Name: "toint", Result: KindInt, Operands: oneFloat, Latency: 4},
	OpToAnyInt:          {Name: "toanyint", Result: KindInt, Operands: oneFloat, Latency: 4},
	OpToFloat:           {Name: "tofloat", Result: KindFloat, Operands: oneInt, Latency: 4},
	OpFromFloat16:       {Name: "fromfloat16", Result: KindFloat, Operands: oneInt, Latency: 4},
	OpToFloat16:         {Name: "tofloat16", Result: KindInt, Operands: oneFloat, Attributes: HasMode, Latency: 4},
	OpSar:               {Name: "sar", Result: KindInt, Operands: oneInt, Attributes: HasShift},
	OpULess:             {Name: "uless", Result: KindMask, Operands: twoInts},
	OpAnyBits:           {Name: "anybits", Result: KindMask, Operands: twoInts},
	OpIMin:              {Name: "imin", Result: KindInt, Operands: twoInts},
	OpIMax:              {Name: "imax", Result: KindInt, Operands: twoInts},
	OpSarBy:             {Name: "sarby", Result: KindInt, Operands: twoInts},
	OpUDiv:              {Name: "udiv", Result: KindInt, Operands: twoInts, Latency: 30},

	OpIMul:    {Name: "imul", Result: KindInt, Operands: twoInts, Latency: 7},
	OpMulHigh: {Name: "mulhigh", Result: KindInt, Operands: twoInts, Latency: 8},
}

// NewOp adds an operation of a back end to the table. Only a package's initialization may call it.
func NewOp(o Operation) Op {
	operations = append(operations, o)
	return Op(len(operations) - 1)
}

// Operation returns the entry of op in the table.
func (op Op) Operation() *Operation { return &operations[op] }

func (op Op) String() string { return operations[op].Name }

// Latency returns that of the table, or its default.
func (op Op) Latency() int {
	if latency := operations[op].Latency; latency != 0 {
		return latency
	}
	return 2
}

// roundedOps gives each arithmetic operation its form that takes a rounding mode.
var roundedOps = [...]struct{ nearest, rounded Op }{
	{OpAdd, OpAddRounded}, {OpMul, OpMulRounded}, {OpDiv, OpDivRounded}, {OpSqrt, OpSqrtRounded}, {OpFMA, OpFMARounded},
}

// Nearest returns, for an operation such as OpAddRounded, the one that rounds to nearest.
func (op Op) Nearest() (nearest Op, ok bool) {
	for _, pair := range roundedOps {
		if pair.rounded == op {
			return pair.nearest, true
		}
	}
	return op, false
}
