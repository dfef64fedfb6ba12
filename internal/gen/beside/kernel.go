package beside

import (
	"fmt"
	"slices"
	"strings"

	"github.com/devmath-go/devmath/internal/codegen/golang"
	"github.com/devmath-go/devmath/internal/formula"
	"github.com/devmath-go/devmath/internal/gen/gofunc"
	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/internal/ir/cost"
)

// The slice function of a kernel cuts its slices into pieces, between which the runtime can preempt it. For each piece
// it calls the assembly of the formula's groups in turn, which pass values on in a struct on the stack, the room.
//
// Assembly cannot stop in the middle of a loop. So where loops may be long, the assembly is that of the formula
// with all of them cut short. It marks the elements that it has not finished, and those are computed again in plain Go.
// And as the unused lanes of a last vector could keep a loop going, such assembly gets whole vectors, which repeat the last element.

// A kernel is what the templates need of one.
type kernel struct {
	*gofunc.Kernel
	Prefix          string // of its own declarations
	Inputs, Outputs []port
	Step            string // the body

	// In plain Go, for one element:
	Element  *goFunction
	Uniforms *goFunction // what the assembly needs of the uniform parameters; nil if it takes them as they are
	InDoubt  *goFunction // for the test

	Piece  int // elements
	Room   []port
	Groups []group
	Spares []port // the outputs that wait in the room until a piece is done
	Loops  bool
	Doubts bool // whether the loops are cut short
}

// A port is one of the formula's.
type port struct {
	formula.Port
	Field      string // its name in the room, and as a parameter of the code for a piece
	Name, Type string // the user's
}

func (p port) IsUniform() bool { return p.Shape == formula.Uniform }

// A group is one kernel in assembly.
type group struct {
	*ir.Kernel
	forAVX2 *ir.Kernel
	Ports   []port
}

// A goFunction is a graph in plain Go.
type goFunction struct {
	*ir.Kernel
	Results, Params []port
}

func (w *writer) newKernel(source *gofunc.Kernel) (*kernel, error) {
	k := &kernel{Kernel: source, Prefix: "devmath_" + source.Name + "_"}
	exact, err := source.Translate(gofunc.Options{})
	if err != nil {
		return nil, err
	}
	k.Inputs, k.Outputs = w.portsOf(source)
	var names []string
	for _, p := range k.Inputs {
		names = append(names, p.Name)
	}
	k.Step = exact.StepBody(names)
	whole := exact.Pruned()
	k.Element = newGoFunction(k.Prefix+"element", whole)

	rounds, inAssembly := roundsFor(whole), exact
	if k.Doubts = formula.NewProgram(whole).Body.WorstOperations() > cost.MostLoopOperations; k.Doubts {
		if inAssembly, err = source.Translate(gofunc.Options{Rounds: rounds}); err != nil {
			return nil, err
		}
	}
	k.divide(inAssembly.Graph)

	tested, err := source.Translate(gofunc.Options{Rounds: rounds, DoubtsUnspecified: true})
	if err != nil {
		return nil, err
	}
	tested.Outputs = tested.Outputs[len(source.Results):]
	k.InDoubt = newGoFunction(k.Prefix+"doubt", tested.Pruned())
	return k, nil
}

// roundsFor returns the most that each loop may make in one call of assembly.
func roundsFor(g *formula.Graph) int {
	rounds := 1 << 20
	for rounds > 1 && g.OperationsWithin(rounds) > cost.MostLoopOperations {
		rounds = rounds * 7 / 8
	}
	return rounds
}

// divide cuts the formula into its uniform steps and its groups, and lays out the room.
func (k *kernel) divide(g *formula.Graph) {
	program := formula.NewProgram(g)
	if program.Uniforms != nil {
		k.Uniforms = newGoFunction(k.Prefix+"uniforms", program.Uniforms)
	}
	groups := program.Body.Groups(false)
	if k.Loops = k.Doubts || program.Body.HasLoop(); k.Loops { // which take most of the time, and what surrounds them is not worth passes of its own
		groups = []formula.Group{wholeGroup(program.Body)}
	}

	k.Piece = cost.LongestUserPiece(len(groups), k.Loops)
	spare := map[string]bool{}
	for i, one := range groups {
		fusion := formula.Fusion{Name: fmt.Sprint(k.Prefix, i, "_")}
		code, ports := one.Kernel(fusion, nil)
		fusion.SlowBlends = !k.Loops
		forAVX2, _ := one.Kernel(fusion, nil)
		k.Groups, k.Piece = append(k.Groups, group{code, forAVX2, portsAt(one.Graph, ports)}), min(k.Piece, max(cost.CatalogPiece(code), cost.LoopPiece))

		// An output may be an input, which must last for the groups that follow, and for any element that is computed again.
		for _, o := range one.Outputs {
			name := one.Ports[o.Port].Name
			spare[name] = k.Loops || i < len(groups)-1
		}
	}
	for i := range groups[0].Ports {
		p := portAt(groups[0].Graph, i)
		own := func(q port) bool { return q.Field == p.Field }
		switch {
		case slices.ContainsFunc(k.Outputs, own) && spare[p.Field]:
			k.Room, k.Spares = append(k.Room, p), append(k.Spares, p)
		case p.IsUniform(), k.Loops, !slices.ContainsFunc(slices.Concat(k.Inputs, k.Outputs), own):
			k.Room = append(k.Room, p)
		}
	}
}

func wholeGroup(g *formula.Graph) formula.Group {
	return formula.Group{Graph: g.WithOpenNaNs(), Shape: formula.PerElement}
}

func portAt(g *formula.Graph, index int) port {
	p := port{Port: g.Ports[index], Field: g.PortName(index)}
	p.Elem = p.Elem.Underlying()
	return p
}

func portsAt(g *formula.Graph, indexes []int) (ports []port) {
	for _, i := range indexes {
		ports = append(ports, portAt(g, i))
	}
	return ports
}

func newGoFunction(name string, g *formula.Graph) *goFunction {
	code, ports := wholeGroup(g).Kernel(formula.Fusion{Name: name}, nil)
	for i := range code.Params {
		p := &code.Params[i]
		if p.Elem = p.Elem.Underlying(); p.Elem == ir.Bool && !p.Output {
			p.Elem = ir.Uint8 // as which a kernel reads it
		}
	}
	all := portsAt(g, ports)
	return &goFunction{code, all[:len(g.Outputs)], all[len(g.Outputs):]}
}

// Source returns the declaration.
func (f *goFunction) Source() string { return qualifyHelpers(golang.Scalar(f.Kernel)) }

// Call returns a call, whose arguments follow patterns. In those $ is the field of a port.
func (f *goFunction) Call(ofSlice, ofUniform string) string {
	var args []string
	for _, p := range f.Params {
		arg := ofSlice
		if p.IsUniform() {
			arg = ofUniform
		}
		if arg = fmt.Sprintf("%s(%s)", p.Elem, strings.ReplaceAll(arg, "$", p.Field)); p.Elem == ir.Bool {
			arg = "gensupport.Byte(" + arg + ")"
		}
		args = append(args, arg)
	}
	return f.Name + "(" + strings.Join(args, ", ") + ")"
}

// Slices returns the ports that the slice function has as slices.
func (k *kernel) Slices() []port {
	return slices.DeleteFunc(slices.Concat(k.Outputs, k.Inputs), port.IsUniform)
}

// Address returns the argument of the assembly for a port.
func (k *kernel) Address(p port) string {
	own := func(q port) bool { return q.Field == p.Field }
	switch inRoom := slices.ContainsFunc(k.Room, own); {
	case p.IsUniform():
		return "&room." + p.Field
	case k.Loops && slices.ContainsFunc(k.Inputs, own):
		return fmt.Sprintf("gensupport.Padded(%s, room.%[1]s[:])", p.Field)
	case inRoom:
		return "&room." + p.Field + "[0]"
	}
	return fmt.Sprintf("gensupport.Start[%s](%s)", p.Elem, p.Field)
}

// code returns all the kernels that need tables.
func (k *kernel) code() (inAssembly, inGo []*ir.Kernel) {
	for _, g := range k.Groups {
		inAssembly = append(inAssembly, g.Kernel)
	}
	for _, f := range []*goFunction{k.Element, k.Uniforms} {
		if f != nil {
			inGo = append(inGo, f.Kernel)
		}
	}
	return inAssembly, inGo
}
