package gpu

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/devmath-go/devmath/internal/ir"
)

// A value is a variable or a literal.
type value struct {
	name string
	storage
}

// A storage is the type of a value: one of the IR, or an address in some space.
type storage struct {
	ir.Type
	space space
}

// A space is a kind of memory.
type space uint8

const (
	none     space = iota // the value is no address
	global                // the device's memory, or pinned memory
	readOnly              // global, and not written while the kernel runs
	shared                // the block's own
	changing              // pinned memory that the host writes while the kernel runs
)

// The types of counts and indexes, which are compared as signed.
var (
	int32Type = storage{Type: ir.Type{Kind: ir.KindInt, Width: ir.W32}}
	int64Type = storage{Type: ir.Type{Kind: ir.KindInt, Width: ir.W64}}
)

func addressIn(s space) storage { return storage{int64Type.Type, s} }

// always stands for a condition that is true.
var always value

// A thread writes the code that each thread of a kernel runs, and gathers what that needs declared.
type thread struct {
	dialect *dialect
	code    strings.Builder
	names   int // how many variables and labels there are

	// Where 16-bit lanes came from, which gives shorter ways to unpack and pack them.
	upperHalfOf map[value]value
	narrowings  map[value]narrowing

	parameters  []string
	declared    map[string][]string // the variables, by the name of their type
	tables      []byte              // all of them, as one array
	tableOffset map[ir.Table]int
	tablesAt    value          // their address, which is taken once, before all code
	sharedBytes map[string]int // of each array in shared memory
	launched    string         // the name of one more, whose size the launch gives
	leastBlocks int            // that should fit on a core at once, if that matters
	mostThreads int            // in a block

	// The first so many bytes of the tables have a copy in shared memory.
	sharedTableBytes int
	sharedTablesAt   value

	loops loops
}

func newThread(d *dialect) *thread {
	t := &thread{dialect: d, declared: map[string][]string{}, narrowings: map[value]narrowing{}, upperHalfOf: map[value]value{}, sharedBytes: map[string]int{}, mostThreads: Threads, tableOffset: map[ir.Table]int{}}
	t.tablesAt = t.newVariable(addressIn(readOnly))
	return t
}

// module puts the code together with its declarations.
func (t *thread) module(name string) *strings.Builder {
	d := t.dialect
	parts := map[string]string{
		"name": name, "threads": strconv.Itoa(t.mostThreads), "parameters": strings.Join(t.parameters, ", "), "code": t.code.String(),
	}
	for _, typeName := range slices.Sorted(maps.Keys(t.declared)) {
		parts["variables"] += fillWith(d.variables, map[string]string{"type": typeName, "list": strings.Join(t.declared[typeName], ", ")})
	}
	if all := ir.Table(t.tables); all != "" {
		words := make([]string, all.Len(ir.W32))
		for i := range words {
			words[i] = fmt.Sprintf("%#x", all.At(ir.W32, i))
		}
		parts["tables"] = fillWith(d.tables, map[string]string{"list": strings.Join(words, ", ")})
		parts["code"] = d.fill(d.addressOf, statement{result: t.tablesAt, name: "tables"}) + "\n" + parts["code"]
	}
	if t.leastBlocks > 0 {
		parts["blocks"] = d.fill(d.leastBlocks, statement{n: t.leastBlocks})
	}
	for _, name := range slices.Sorted(maps.Keys(t.sharedBytes)) {
		parts["shared"] += d.fill(d.shared, statement{name: name, n: t.sharedBytes[name]})
	}
	if t.launched != "" {
		parts["shared"] += d.fill(d.launched, statement{name: t.launched})
	}
	var module strings.Builder
	module.WriteString(fillWith(d.module, parts))
	return &module
}

func (t *thread) newName(prefix string) string {
	t.names++
	return prefix + strconv.Itoa(t.names)
}

func (t *thread) newVariable(s storage) value {
	v, typeName := value{t.newName("v"), s}, t.dialect.typeName(s)
	t.declared[typeName] = append(t.declared[typeName], v.name+t.dialect.initializer)
	return v
}

// emit writes a statement that runs only if cond is true.
func (t *thread) emit(cond value, template string, s statement) {
	if cond != always {
		t.code.WriteString(t.dialect.fill(t.dialect.guard, statement{operands: []value{cond}}))
	}
	t.code.WriteString(t.dialect.fill(template, s))
	t.code.WriteByte('\n')
}

// define writes a statement whose result is a new variable.
func (t *thread) define(result storage, template string, s statement) value {
	s.result = t.newVariable(result)
	t.emit(always, template, s)
	return s.result
}

func on(operands ...value) statement { return statement{operands: operands} }

// Values.

func (t *thread) constant(of ir.Type, bits uint64) value {
	return value{t.dialect.constant(of, bits), storage{Type: of}}
}

// int32 and int64 return literals, which must not be negative.
func (t *thread) int32(i int) value { return t.constant(int32Type.Type, uint64(i)) }
func (t *thread) int64(i int) value { return t.constant(int64Type.Type, uint64(i)) }

// argument declares the kernel's next argument, and returns it.
func (t *thread) argument(s storage) value {
	next := statement{result: value{storage: s}, n: len(t.parameters)}
	t.parameters = append(t.parameters, t.dialect.fill(t.dialect.parameter, next))
	return t.define(s, t.dialect.argument, next)
}

// variable returns a new variable with a first value.
func (t *thread) variable(first value) value {
	return t.define(first.storage, t.dialect.move, on(first))
}

// variables returns a new variable for each value.
func (t *thread) variables(first []value) []value {
	all := make([]value, len(first))
	for i, v := range first {
		all[i] = t.variable(v)
	}
	return all
}

func (t *thread) assignAll(cond value, variables, values []value) {
	for i, v := range variables {
		t.assign(cond, v, values[i])
	}
}

// assign sets a variable, if cond is true.
func (t *thread) assign(cond, variable, v value) {
	t.emit(cond, t.dialect.move, statement{result: variable, operands: []value{v}})
}

// op applies an operation of the IR to two integers or two masks.
func (t *thread) op(op ir.Op, a, b value) value {
	result := a.storage
	if op.Operation().Result == ir.KindMask {
		result.Kind = ir.KindMask
	}
	return t.define(result, t.dialect.operations[op], on(a, b))
}

func (t *thread) add(a, b value) value      { return t.op(ir.OpIAdd, a, b) }
func (t *thread) subtract(a, b value) value { return t.op(ir.OpISub, a, b) }
func (t *thread) less(a, b value) value     { return t.op(ir.OpILess, a, b) }
func (t *thread) and(a, b value) value      { return t.op(ir.OpAnd, a, b) }
func (t *thread) multiply(a, b value) value { return t.op(ir.OpIMul, a, b) }

func (t *thread) equal(a, b value) value { return t.op(ir.OpIEqual, a, b) }
func (t *thread) notZero(a value) value  { return t.op(ir.OpULess, t.int32(0), a) }

// both returns the conjunction of two conditions, either of which may be always.
func (t *thread) both(a, b value) value {
	if a == always || b == always {
		return cmp.Or(a, b)
	}
	return t.and(a, b)
}

// choose returns a if cond is true, and otherwise b.
func (t *thread) choose(cond, a, b value) value {
	return t.define(a.storage, t.dialect.operations[ir.OpSelect], on(cond, a, b))
}

func (t *thread) shiftRight(a value, bits int) value { return t.shift(ir.OpShr, a, bits) }

func (t *thread) shift(op ir.Op, a value, bits int) value {
	if bits == 0 {
		return a
	}
	// The upper BFloat16 of a word is unpacked by a shift down, and decoded by one up. Together they are one mask.
	if word, isUpper := t.upperHalfOf[a]; isUpper && op == ir.OpShl && bits == 16 {
		return t.and(word, t.constant(word.Type, 0xFFFF0000))
	}
	return t.define(a.storage, t.dialect.operations[op], statement{operands: []value{a}, n: bits})
}

// bitcast returns the same bits as a float or an integer.
func (t *thread) bitcast(v value, kind ir.Kind) value {
	if v.Kind == kind {
		return v
	}
	return t.define(storage{Type: ir.Type{Kind: kind, Width: v.Width}}, t.dialect.operations[ir.OpBitcast], on(v))
}

// zeroExtend widens an integer that is unsigned or not negative.
func (t *thread) zeroExtend(v value) value { return t.define(int64Type, t.dialect.zeroExtend, on(v)) }

// resize converts a value to a width. It takes an integer as signed.
func (t *thread) resize(v value, w ir.Width) value {
	template := t.dialect.resizeInt
	switch {
	case v.Width == w:
		return v
	case v.Kind == ir.KindMask:
		template = t.dialect.move
	case v.Kind == ir.KindFloat:
		template = ir.ByWidth(w, t.dialect.narrowFloat, t.dialect.widenFloat)
	}
	return t.define(storage{Type: ir.Type{Kind: v.Kind, Width: w}}, template, on(v))
}

// Memory.

// A place is a number, or one part of a complex one, in memory.
type place struct {
	elem    ir.Elem
	address value
	offset  int // in bytes
}

// advance returns the address that is so many elements further on.
func (t *thread) advance(address value, e ir.Elem, count value) value {
	template := ir.ByWidth(count.Width, t.dialect.advance32, t.dialect.advance64)
	return t.define(address.storage, template, statement{operands: []value{address, count}, n: e.Size()})
}

// loadInto sets a variable to what a place holds, if cond is true.
func (t *thread) loadInto(cond, variable value, p place) {
	t.emit(cond, t.dialect.load, statement{result: variable, operands: []value{p.address}, n: p.offset, elem: p.elem})
}

// load returns what a place holds, in a lane of the given type. Unless cond is true, it reads nothing and returns [ir.Padding].
func (t *thread) load(cond value, lane ir.Type, p place) value {
	v := t.newVariable(storage{Type: lane})
	if cond != always {
		t.assign(always, v, t.constant(lane, ir.Padding(lane)))
	}
	t.loadInto(cond, v, p)
	return v
}

func (t *thread) store(cond value, p place, v value) {
	t.emit(cond, t.dialect.store, statement{operands: []value{v, p.address}, n: p.offset, elem: p.elem})
}

// sharedMemory returns the address of the block's shared memory, which will have at least so many bytes.
func (t *thread) sharedMemory(bytes int) value { return t.sharedArray("areas", bytes) }

func (t *thread) sharedArray(name string, bytes int) value {
	t.sharedBytes[name] = max(t.sharedBytes[name], (bytes+7)&^7)
	return t.define(addressIn(shared), t.dialect.addressOf, statement{name: name})
}

// launchedMemory returns the address of the shared memory that a launch asks for, which may be far more than a kernel can declare.
func (t *thread) launchedMemory() value {
	t.launched = "launched"
	return t.define(addressIn(shared), t.dialect.addressOf, statement{name: t.launched})
}

// shuffle returns v of the lane whose number differs from the thread's in the bits of a mask. All lanes of the warp must take part.
func (t *thread) shuffle(v value, mask int) value {
	if v.Width == ir.W32 {
		return t.define(v.storage, t.dialect.shuffle, statement{operands: []value{v}, n: mask})
	}
	bits := t.bitcast(v, ir.KindInt)
	half := func(shift int) value {
		return t.shift(ir.OpShl, t.zeroExtend(t.shuffle(t.resize(t.shiftRight(bits, shift), ir.W32), mask)), shift)
	}
	return t.bitcast(t.op(ir.OpOr, half(0), half(32)), v.Kind)
}

// Control.

// barrier waits for all the threads of the block, so all of them must reach it, or none.
func (t *thread) barrier() { t.emit(always, t.dialect.barrier, statement{}) }

// when writes code that runs only if cond is true.
func (t *thread) when(cond value, body func()) {
	if cond == always {
		body()
		return
	}
	s := statement{operands: []value{cond}, name: t.newName("skip")}
	t.emit(always, t.dialect.beginIf, s)
	body()
	t.emit(always, t.dialect.endIf, s)
}

// repeat writes code that runs once, and again for as long as the condition that body returns is true.
func (t *thread) repeat(body func() (again value)) {
	s := statement{name: t.newName("loop")}
	t.emit(always, t.dialect.beginRepeat, s)
	s.operands = []value{body()}
	t.emit(always, t.dialect.repeatWhile, s)
}

// while writes code that runs for as long as cond is true.
func (t *thread) while(cond func() value, body func()) {
	t.when(cond(), func() {
		t.repeat(func() value {
			body()
			return cond()
		})
	})
}
