package arm64

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// Text returns the instruction in its opcode's syntax, which is Go's or Arm's.
func (in Instruction) Text() string { return in.fill(in.text) }

// String returns the line for the Go assembler. An instruction that it lacks calls its [Opcode.Macro].
func (in Instruction) String() string {
	switch {
	case in.Opcode == mark:
		return in.Text()
	case in.isWord():
		return "\t" + in.fill(in.call())
	}
	return "\t" + in.Text()
}

func (in Instruction) fill(text string) string {
	return strings.NewReplacer("$D", strconv.Itoa(in.D), "$N", strconv.Itoa(in.N), "$M", strconv.Itoa(in.M),
		"$I", strconv.Itoa(in.Number), "$S", in.Name).Replace(text)
}

// isWord reports whether the Go assembler lacks the opcode.
func (o *Opcode) isWord() bool { return o.text[0] >= 'a' }

// armOperand matches a field in Arm's syntax, and any arrangement of its lanes.
var armOperand = regexp.MustCompile(`(\$[DNMI])(?:\.(\w+))?`)

// call returns the call of the opcode's macro. That has the name of the instruction and the arrangement of
// its result, and then its operands in Arm's order: "fmla v$D.4s, v$N.4s, v$M.4s" becomes "fmla_4s($D,$N,$M)".
func (o *Opcode) call() string {
	operands := armOperand.FindAllStringSubmatch(o.text, -1)
	var fields []string
	for _, operand := range operands {
		fields = append(fields, operand[1])
	}
	name, _, _ := strings.Cut(o.text, " ")
	return name + "_" + operands[0][2] + "(" + strings.Join(fields, ",") + ")"
}

// Macro returns the definition that the Go assembler needs for an opcode that it lacks, and otherwise nothing.
func (o *Opcode) Macro() string {
	if !o.isWord() {
		return ""
	}
	word := fmt.Sprintf("%#08x + $D + $N<<5", Instruction{Opcode: o}.encode(0))
	if strings.Contains(o.text, "$M") {
		word += " + $M<<16"
	}
	if o.field != nil {
		word += fmt.Sprintf(" + $I*%#x", int32(o.field(1)-o.field(0))) // a shift, whose field is linear
	}
	return strings.NewReplacer("$D", "d", "$N", "n", "$M", "m", "$I", "i").Replace(
		fmt.Sprintf("#define %s WORD $(%s)\n", o.call(), word))
}
