package ir

import (
	"fmt"
	"strconv"
	"strings"
)

// String lists the kernel, a statement on each line.
func (k *Kernel) String() string {
	var text strings.Builder
	params := make([]string, len(k.Params))
	for i, p := range k.Params {
		params[i] = p.String()
	}
	fmt.Fprintf(&text, "kernel %s(%s)", k.Name, strings.Join(params, ", "))
	if k.Columns > 0 {
		fmt.Fprintf(&text, " on rows of %d", k.Columns)
	}
	if k.Lines > 0 {
		fmt.Fprintf(&text, " on groups of %d lines", k.Lines)
	}
	text.WriteString("\n")
	k.print(&text, k.Structure(), "\t")
	return text.String()
}

// String returns the parameter as a listing shows it.
func (p Param) String() string {
	switch {
	case p.Scalar:
		return p.Name + " " + string(p.Elem)
	case p.Gap > 0:
		return fmt.Sprintf("%s [%d between rows]%s", p.Name, p.Gap, p.Elem)
	case p.Scan:
		return p.Name + " [running sums]" + string(p.Elem)
	case p.Fold != nil:
		return p.Name + " [" + p.Fold.Name + " of each row]" + string(p.Elem)
	}
	return p.Name + [...]string{EachElement: " []", EachRow: " [each row]", EachColumn: " [each column]"}[p.Extent] + string(p.Elem)
}

func (k *Kernel) print(text *strings.Builder, program []Statement, indent string) {
	for _, s := range program {
		text.WriteString(indent + k.Describe(s.Node) + "\n")
		if s.Op == OpRare || s.Op == OpLoop {
			k.print(text, s.Body, indent+"\t")
			text.WriteString(indent + DescribeEnd(s.Node) + "\n")
		}
	}
}

// Describe returns the line of a node in a listing: for a rare path or a loop, the one before its body.
func (k *Kernel) Describe(n *Node) string {
	switch n.Op {
	case OpRare:
		cond, _, skipped := n.Branch()
		return fmt.Sprintf("%s = %s; rarely, if %v {", list(n.Results), list(skipped), cond)
	case OpLoop:
		_, vars, first, _ := n.Loop()
		return fmt.Sprintf("%s = loop from %s = %s {", list(n.Results), list(vars), list(first))
	}
	line := n.Op.String()
	if n.Kind != KindNone {
		line = fmt.Sprintf("%v = %v.%v", n, n.Op, n.name())
	}
	if words := append(k.attributes(n), names(n.Args)...); len(words) > 0 {
		line += " " + strings.Join(words, ", ")
	}
	return line
}

// DescribeEnd returns the line after the body of a rare path or a loop.
func DescribeEnd(n *Node) string {
	if n.Op == OpRare {
		_, taken, _ := n.Branch()
		return fmt.Sprintf("} giving %s", list(taken))
	}
	again, _, _, next := n.Loop()
	return fmt.Sprintf("} giving %s; again if %v", list(next), again)
}

func (k *Kernel) attributes(n *Node) (words []string) {
	has := n.Op.Operation().Attributes
	if has&HasAccess != 0 {
		words = append(words, fmt.Sprintf("%s[%d]", k.Params[n.Param].Name, n.Offset))
	}
	if has&HasBits != 0 {
		words = append(words, fmt.Sprintf("%#x", n.Bits))
	}
	if has&HasIndex != 0 {
		words = append(words, fmt.Sprint("#", n.Index))
	}
	if has&HasShift != 0 {
		words = append(words, fmt.Sprint("by ", n.Shift))
	}
	if has&HasMode != 0 {
		words = append(words, n.Mode.String())
	}
	if has&HasTable != 0 {
		words = append(words, n.Table.Name())
	}
	return words
}

// String returns the name of the node's value, or the value itself if it is a constant.
func (n *Node) String() string {
	switch {
	case n.Op != OpConst:
		return "v" + strconv.Itoa(n.ID)
	case n.Kind == KindFloat:
		return strconv.FormatFloat(n.Width.Value(n.Bits), 'g', -1, int(n.Width))
	}
	return fmt.Sprintf("%#x", n.Bits)
}

func names(nodes []*Node) []string {
	out := make([]string, len(nodes))
	for i, n := range nodes {
		out[i] = n.String()
	}
	return out
}

func list(nodes []*Node) string { return strings.Join(names(nodes), ", ") }
