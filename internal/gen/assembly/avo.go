package assembly

import (
	"errors"
	"regexp"
	"strings"

	"github.com/mmcloughlin/avo/attr"
	"github.com/mmcloughlin/avo/gotypes"
	avo "github.com/mmcloughlin/avo/ir"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/printer"
	"github.com/mmcloughlin/avo/reg"

	"github.com/devmath-go/devmath/internal/codegen/x86"
)

// An avoFile collects x86 functions for avo to print.
type avoFile struct {
	file avo.File
	err  error
}

// add takes a function and its signature in Go, which gives the size of its arguments.
func (f *avoFile) add(function x86.Function, signature string, attributes attr.Attribute) {
	parsed, err := gotypes.ParseSignature(signature)
	if err != nil {
		f.err = errors.Join(f.err, err)
		return
	}
	out := avo.NewFunction(function.Name)
	out.SetSignature(parsed)
	out.Attributes, out.LocalSize = attributes, function.Frame
	for _, in := range function.Code {
		if in.Mnemonic == x86.Mark {
			out.AddLabel(avo.Label(in.Operands[0].String()))
			continue
		}
		operands := make([]operand.Op, len(in.Operands))
		for i, o := range in.Operands {
			operands[i] = avoOperand(o)
		}
		out.AddInstruction(&avo.Instruction{Opcode: string(in.Mnemonic), Suffixes: in.Suffixes(), Operands: operands, IsTerminal: in.Mnemonic == "RET"})
	}
	f.file.AddSection(out)
}

func avoOperand(o x86.Operand) operand.Op {
	switch o := o.(type) {
	case x86.Register:
		return avoRegister(o)
	case x86.Memory:
		m := operand.Mem{Base: avoRegister(o.Base), Disp: o.Offset}
		if o.Index != (x86.Register{}) {
			m = m.Idx(avoRegister(o.Index), uint8(o.Scale))
		}
		return m
	case x86.Byte:
		return operand.U8(o)
	case x86.Immediate:
		return operand.I32(o)
	case x86.Argument:
		return operand.NewParamAddr(o.Name, o.Offset)
	case x86.Symbol:
		if o.Local {
			return operand.NewDataAddr(operand.NewStaticSymbol(o.Name), 0)
		}
		return operand.NewDataAddr(operand.Symbol{Name: "·" + o.Name}, 0)
	}
	return operand.LabelRef(o.(x86.Label))
}

func avoRegister(r x86.Register) reg.Register {
	switch r.Class {
	case x86.General:
		return reg.GeneralPurpose.Lookup(reg.Index(r.Number), reg.S64)
	case x86.Mask:
		return reg.Opmask.Lookup(reg.Index(r.Number), reg.S64)
	}
	return reg.Vector.Lookup(reg.Index(r.Number), map[x86.Class]reg.Spec{x86.XMM: reg.S128, x86.YMM: reg.S256, x86.ZMM: reg.S512}[r.Class])
}

var (
	padding    = regexp.MustCompile("  +")
	oneDigit   = regexp.MustCompile(`\$0x(\d),`)
	signatures = regexp.MustCompile("// func .*\nTEXT")
	// This keeps the blank line before a function, and drops the others.
	tighten = strings.NewReplacer(", ", ",", "$+", "$", "+0(SB)", "(SB)", "$0x0", "$0x", "\n\nTEXT", "\n\nTEXT", "\n\n", "\n")
)

// print returns the functions without avo's header. They are spelt tightly, to keep the generated text small.
func (f *avoFile) print() (string, error) {
	text, err := printer.NewGoAsm(printer.Config{}).Print(&f.file)
	_, body, _ := strings.Cut(string(text), "\n")
	body = signatures.ReplaceAllString(padding.ReplaceAllString(body, " "), "TEXT")
	return oneDigit.ReplaceAllString(tighten.Replace(body), "$$$1,"), errors.Join(f.err, err)
}
