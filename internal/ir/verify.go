package ir

import (
	"errors"
	"fmt"
	"math/bits"
	"slices"

	"github.com/devmath-go/devmath/num"
)

// Verify returns the first way in which the kernel breaks the rules of the operation set, or nil.
func (k *Kernel) Verify() error {
	for _, n := range k.Graph.Nodes {
		if slices.ContainsFunc(n.Args, func(a *Node) bool { return a.Graph != k.Graph || a.ID >= n.ID }) {
			return fmt.Errorf("%v: an operand does not come before it in the same graph", n)
		}
	}
	live := k.Live()
	for _, n := range live {
		if err := k.verifyNode(n); err != nil {
			return fmt.Errorf("%v, a %v: %w", n, n.Op, err)
		}
	}
	loops := k.Graph.enclosingLoops(live)
	for _, n := range live {
		if n.Op == OpLoopVar && len(loops[n.ID]) != 1 {
			return fmt.Errorf("%v is a variable of %d loops", n, len(loops[n.ID]))
		}
		if n.Op != OpLoop {
			continue
		}
		_, vars, first, next := n.Loop()
		for i := range vars {
			if slices.Contains(loops[first[i].ID], n) {
				return fmt.Errorf("the loop %v starts from one of its own variables", n)
			}
			// This lets a back end assign the variables one at a time.
			if next[i] != vars[i] && slices.Contains(vars, next[i]) {
				return fmt.Errorf("the loop %v assigns one of its variables straight to another", n)
			}
		}
	}
	for _, n := range k.Roots() {
		if loops[n.ID] != nil {
			return fmt.Errorf("%s: a value from inside a loop is used after it", k.Describe(n))
		}
	}
	return nil
}

func (k *Kernel) verifyNode(n *Node) error {
	if err := k.verifyAttributes(n); err != nil {
		return err
	}
	switch n.Op {
	case OpRare:
		if len(n.Args) < 3 || len(n.Args)%2 != 1 {
			return fmt.Errorf("%d operands", len(n.Args))
		}
		cond, taken, skipped := n.Branch()
		return k.verifyBranches(cond, taken, skipped)
	case OpLoop:
		if len(n.Args) < 4 || len(n.Args)%3 != 1 {
			return fmt.Errorf("%d operands", len(n.Args))
		}
		again, vars, first, next := n.Loop()
		if slices.ContainsFunc(vars, func(v *Node) bool { return v.Op != OpLoopVar }) {
			return errors.New("it assigns to something that is no variable")
		}
		return errors.Join(k.verifyBranches(again, vars, first), k.verifyBranches(again, vars, next))
	case OpResult:
		if len(n.Args) != 1 || n.Index >= len(n.Args[0].Results) || n.Args[0].Results[n.Index] != n {
			return errors.New("it is not a result of its operand")
		}
		return nil
	}
	return k.verifyTypes(n)
}

// verifyBranches checks the values that a condition chooses between.
func (k *Kernel) verifyBranches(cond *Node, these, those []*Node) error {
	if cond.Kind != KindMask {
		return fmt.Errorf("the condition is %v", cond.name())
	}
	for i, this := range these {
		if that := those[i]; this.Width != that.Width || !k.isOf(that, this.Kind) {
			return fmt.Errorf("value %d is %v on one path and %v on another", i, this.name(), that.name())
		}
	}
	return nil
}

// isOf reports whether n can serve as a value of one of the kinds.
func (k *Kernel) isOf(n *Node, kinds Kind) bool {
	if k.Graph.Untyped && kinds&AnyNumber != 0 {
		kinds |= AnyNumber
	}
	return n.Kind&kinds != 0
}

// verifyTypes checks a node against its entry in the table.
func (k *Kernel) verifyTypes(n *Node) error {
	o := n.Op.Operation()
	switch {
	case n.Width != W32 && n.Width != W64:
		return fmt.Errorf("a width of %d", n.Width)
	case n.Kind&^o.Result != 0 || n.Kind == KindNone && o.Result != KindNone:
		return fmt.Errorf("a result of %v", n.name())
	case len(n.Args) != len(o.Operands):
		return fmt.Errorf("%d operands, not %d", len(n.Args), len(o.Operands))
	case (n.Op == OpFromFloat16 || n.Op == OpToFloat16) && n.Width != W32:
		return errors.New("Float16 converts only to and from float32")
	case n.Op == OpMulWide && n.Width != W64:
		return errors.New("its product needs 64 bits")
	case n.Op == OpBitcast && n.Kind == n.Args[0].Kind, n.Op == OpResize && n.Width == n.Args[0].Width:
		return errors.New("it changes nothing")
	}
	for i, a := range n.Args {
		kinds := o.Operands[i]
		if kinds == SameKind {
			kinds = n.Kind
		}
		if !k.isOf(a, kinds) || a.Width != n.Width && !o.Resizes {
			return fmt.Errorf("operand %d is %v, for a result of %v", i, a.name(), n.name())
		}
	}
	return nil
}

func (k *Kernel) verifyAttributes(n *Node) error {
	has := n.Op.Operation().Attributes
	for _, a := range [...]struct {
		Attribute
		name       string
		set, valid bool
	}{
		{HasBits, "Bits", n.Bits != 0, n.Bits&^n.Width.allBits() == 0},
		{HasAccess, "Param, Offset or Size", n.Param != 0 || n.Offset != 0 || n.Size != 0, k.validAccess(n)},
		{HasIndex, "Index", n.Index != 0, n.Index >= 0},
		{HasShift, "Shift", n.Shift != 0, 0 <= n.Shift && n.Shift < int(n.Width)},
		{HasMode, "Mode", n.Mode != 0, n.Mode <= num.ToPositiveInf},
		{HasTable, "Table", n.Table != "", n.Op != OpLookup || bits.OnesCount(uint(len(n.Table))) == 1},
	} {
		if has&a.Attribute == 0 && a.set {
			return fmt.Errorf("%s is set, but means nothing to it", a.name)
		}
		if has&a.Attribute != 0 && !a.valid {
			return fmt.Errorf("%s is out of range", a.name)
		}
	}
	return nil
}

// validAccess reports whether n writes an output or reads an input, with lanes that are wide enough.
func (k *Kernel) validAccess(n *Node) bool {
	return 0 <= n.Param && n.Param < len(k.Params) && k.Params[n.Param].Output == (n.Kind == KindNone) &&
		n.Offset >= 0 && 0 < n.Size && n.Size <= n.Width.Bytes()
}
