package gpu

import (
	"os"
	"strconv"
	"strings"

	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/num"
)

// A dialect is how a platform spells each statement. Its strings are templates: see [dialect.fill].
type dialect struct {
	name string

	// module is the whole text: $name, $threads, $blocks, $parameters, $variables, $code, and $tables and $shared where needed.
	module         string
	tables, shared string // declare the array "tables" with the words $list, and the array $name with $n bytes
	launched       string // declares the array $name in shared memory, whose size the launch gives
	leastBlocks    string // asks for so few registers that $n blocks fit on a core at once
	parameter      string // declares argument $n
	variables      string // declares the variables $list

	initializer string // follows each name in that list

	typeName func(storage) string
	constant func(t ir.Type, bits uint64) string
	modes    map[num.Rounding]string
	spaces   map[space]string

	// The operations of the IR that the platform has; any other is expanded into these.
	// Those in arithmetic may do as they like with the bits of a NaN operand.
	arithmetic, operations map[ir.Op]string
	// modifiers are cheaper forms of operations, which lose the bits of a NaN, and so serve only arithmetic.
	modifiers map[ir.Op]string
	// extremes has those of OpLeast and OpGreatest that ignore a NaN, as the folds do.
	extremes map[ir.Op]string
	// narrowPair has, for operations that round a float32 to the nearest of 16 bits, one that does so for $0 and $1 and merges them.
	narrowPair map[ir.Op]string
	// rules replace nodes that the platform's compiler gets wrong, or that have a cheaper form there.
	rules []ir.Rule

	move                               string
	narrowFloat, widenFloat, resizeInt string
	zeroExtend                         string

	argument                 string // reads argument $n
	blockIndex, threadIndex  string
	addressOf                string // the array $name
	advance32, advance64     string // the address $0, plus $1 elements of $n bytes
	load, store              string // $bits at $n bytes after the address, which is the last operand
	loadVector, storeVector  string // the $count variables of $list, at $n bytes after the address $0
	prefetch                 string // asks the cache for the address $0, if the platform can
	merge                    string // the low $n bits of $0, and above them those of $1; any bits above those are open
	shuffle                  string // $0 of the lane whose number differs in the bits $n
	barrier                  string
	guard                    string // goes before a statement that runs only if $0
	beginIf, endIf           string // around code that runs only if $0
	beginRepeat, repeatWhile string // around code that runs again if $0
}

// A statement is what fills in a template.
type statement struct {
	result   value   // $dst; its type is $type, and its width $width
	operands []value // $0, $1 and $2; the width of the first is $from, and the space of the last $space
	list     []value // $list, of which there are $count
	n        int     // $n: a shift, a size or an offset
	mode     num.Rounding
	elem     ir.Elem // in memory: a part has $bits, and $sign is s if it is signed, else u
	name     string  // $name: a label or an array
}

// fill expands a template. Beside the placeholders of a statement, $f is f for a result of 32 bits, as in C's fmaf.
func (d *dialect) fill(template string, s statement) string {
	return os.Expand(template, func(placeholder string) string {
		switch placeholder {
		case "dst":
			return s.result.name
		case "type":
			return d.typeName(s.result.storage)
		case "width":
			return strconv.Itoa(int(s.result.Width))
		case "f":
			return ir.ByWidth(s.result.Width, "f", "")
		case "0", "1", "2":
			return s.operands[placeholder[0]-'0'].name
		case "from":
			return strconv.Itoa(int(s.operands[0].Width))
		case "space":
			return d.spaces[s.operands[len(s.operands)-1].space]
		case "n":
			return strconv.Itoa(s.n)
		case "mode":
			return d.modes[s.mode]
		case "bits":
			return strconv.Itoa(8 * s.elem.PartSize())
		case "sign":
			if s.elem.Signed() {
				return "s"
			}
			return "u"
		case "list":
			names := make([]string, len(s.list))
			for i, v := range s.list {
				names[i] = v.name
			}
			return strings.Join(names, ", ")
		case "count":
			return strconv.Itoa(len(s.list))
		case "name":
			return s.name
		}
		panic("gpu: no placeholder $" + placeholder)
	})
}

// fillWith expands a template of a declaration, whose placeholders are its own.
func fillWith(template string, texts map[string]string) string {
	return os.Expand(template, func(placeholder string) string { return texts[placeholder] })
}

// template returns that of an operation, or "" if the platform lacks it.
func (d *dialect) template(op ir.Op) string {
	if template := d.arithmetic[op]; template != "" {
		return template
	}
	return d.operations[op]
}

// lower is the pass that leaves only operations that the platform has.
func (d *dialect) lower(k *ir.Kernel) *ir.Kernel {
	return k.Rewrite("lower-"+d.name, func(n *ir.Node) *ir.Node {
		for _, rule := range d.rules {
			if replacement := rule(n); replacement != nil {
				return replacement
			}
		}
		if d.template(n.Op) == "" {
			return ir.Expand(n)
		}
		return nil
	})
}
