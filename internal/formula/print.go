package formula

import (
	"fmt"
	"strings"
)

// String lists the graph, a node on each line, and then its outputs.
func (g *Graph) String() string {
	var text strings.Builder
	for _, n := range g.Nodes {
		fmt.Fprintf(&text, "\tn%d = %s\n", n.ID, g.describe(n))
		if l := n.Loop; l != nil {
			rounds := fmt.Sprintf("at most %d times, while\n%sdo\n%s", l.Limit, l.More, l.Step)
			for line := range strings.Lines(rounds) {
				text.WriteString("\t\t" + line)
			}
		}
	}
	for _, o := range g.Outputs {
		fmt.Fprintf(&text, "\t%s = n%d\n", g.PortName(o.Port), o.ID)
	}
	return text.String()
}

func (g *Graph) describe(n *Node) string {
	switch n.Kind {
	case Read:
		return "read " + g.PortName(n.Port)
	case Constant:
		return fmt.Sprint(Number{Type: TypeOfElem(n.Elem), Bits: n.Elem.Extend(n.Bits)})
	case Further:
		return fmt.Sprintf("result %d of n%d", n.Bits+1, n.Args[0].ID)
	}
	operands := make([]string, len(n.Args))
	for i, a := range n.Args {
		operands[i] = fmt.Sprint("n", a.ID)
	}
	line := n.Instance.Name + "(" + strings.Join(operands, ", ") + ")"
	switch n.Kind {
	case OverRows:
		line += ", over the rows"
	case ColumnSum:
		line += ", down the columns"
	}
	if n.AnyNaN {
		line += ", any NaN"
	}
	return line
}

// PortName returns a port's name for a listing. A temporary goes by its number.
func (g *Graph) PortName(port int) string {
	if name := g.Ports[port].Name; name != "" {
		return name
	}
	return fmt.Sprint("t", port)
}
