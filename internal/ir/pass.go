package ir

import (
	"fmt"
	"os"
	"path"
)

// AfterEachPass, if set, checks the result of every pass, which panics on a fault. Tests and the
// generator set it to [Kernel.Verify] before they compile anything, and other programs link no verifier.
var AfterEachPass func(*Kernel) error

// dumpPattern chooses dumps by their titles, in the syntax of [path.Match].
var dumpPattern = os.Getenv("DEVMATH_DUMP")

// Dump prints what a pass has made of a kernel to standard error, if the environment
// variable DEVMATH_DUMP matches its title, which is the two names with a dot between them.
func Dump(kernel, pass string, result fmt.Stringer) {
	if dumpPattern == "" {
		return
	}
	title := kernel + "." + pass
	if wanted, _ := path.Match(dumpPattern, title); wanted {
		fmt.Fprintf(os.Stderr, "== %s\n%s\n", title, result)
	}
}

// After ends the named pass, whose result is k: it dumps and verifies k, if that is asked for.
func (k *Kernel) After(pass string) *Kernel {
	Dump(k.Name, pass, k)
	if AfterEachPass != nil {
		if err := AfterEachPass(k); err != nil {
			panic(fmt.Sprintf("ir: %s after %s: %v", k.Name, pass, err))
		}
	}
	return k
}

// Rewrite is the pass, of the given name, that copies the kernel and offers each node to
// the rule. The rule is also offered the nodes that it adds. A nil rule only drops dead nodes.
func (k *Kernel) Rewrite(pass string, rule Rule) *Kernel {
	return k.copyTo(&Graph{Untyped: k.Graph.Untyped, rule: rule}).After(pass)
}

// DropBitcasts is the pass for machines whose registers hold floats and integers alike.
func (k *Kernel) DropBitcasts() *Kernel {
	return k.copyTo(&Graph{Untyped: true, rule: func(n *Node) *Node {
		if n.Op == OpBitcast {
			return n.Args[0]
		}
		return nil
	}}).After("drop-bitcasts")
}

func (k *Kernel) copyTo(g *Graph) *Kernel {
	live, copied := k.Live(), make(copies, len(k.Graph.Nodes))
	g.known = make(map[nodeKey]*Node, len(live))
	for _, n := range live {
		copied.add(g, n)
	}
	g.rule = nil
	return k.With(g, copied.of(k.Exits), copied.of(k.Stores))
}
