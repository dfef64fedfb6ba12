package ir

import "math"

// A kernel computes on the two parts of a complex number as on any two floats. But code that only
// hands values on, from a load to a function or from one function to the next, wants one node for each.

// opWhole marks a node that stands for both parts. It is in no graph, and so not in the table of operations.
const opWhole Op = math.MaxUint8

// Whole returns the one node for the parts of an element: a real one's only part, or a stand-in for the two of a complex one.
func Whole(parts []*Node) *Node {
	if len(parts) == 1 {
		return parts[0]
	}
	return &Node{Attrs: Attrs{Op: opWhole, Type: Type{Width: parts[0].Width}}, Args: parts, Graph: parts[0].Graph}
}

// PartsOf is the inverse of [Whole], for one element after another.
func PartsOf(elements ...*Node) (parts []*Node) {
	for _, n := range elements {
		if n.Op == opWhole {
			parts = append(parts, n.Args...)
		} else {
			parts = append(parts, n)
		}
	}
	return parts
}
