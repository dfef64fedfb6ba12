package formula

import (
	"math"
	"slices"
	"sync"
	"unsafe"

	"github.com/devmath-go/devmath/internal/defs"
	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/internal/kernels/race"
)

// A table is an array of any length, which steps read by index. No node reads its port, which has the shape Table.
// Three Uniform ports follow that one and describe the array, so kernels take a table as they take any scalars.

// A TableField is one of those ports, by its distance from the table's own.
type TableField int

// The fields.
const (
	TableAddress     TableField = 1 + iota // an ir.Uint64, whose cell holds a uintptr
	tableLength                            // an ir.Uint64
	tableShortLength                       // an ir.Uint32: as much of the length as an int32 can index
)

func (f TableField) of(table int) (port int) { return table + int(f) }

// Table declares one, and returns its port.
func (g *Graph) Table(name string, e ir.Elem) (port int) {
	port = len(g.Ports)
	field := func(f TableField, what string, e ir.Elem) Port {
		return Port{Name: what + "(" + name + ")", Elem: e, OfTable: f, Most: math.MaxInt64}
	}
	g.Ports = append(g.Ports, Port{Name: name, Elem: e, Shape: Table},
		field(TableAddress, "address", ir.Uint64), field(tableLength, "length", ir.Uint64), field(tableShortLength, "shortLength", ir.Uint32))
	return port
}

// Gather returns the entry of a table at an index of any integer type, or otherwise if the table has no such entry.
func (g *Graph) Gather(table int, index, otherwise *Node) *Node {
	length := tableLength
	if isShort(index.Elem) {
		length = tableShortLength
	}
	read := func(port int) *Node { return g.add(Attrs{Kind: Read, Elem: g.Ports[port].Elem, Port: port}) }
	in := gatherInstance(ir.Variant{T: g.Ports[table].Elem, I: index.Elem})
	return g.add(Attrs{Kind: Apply, Elem: in.T, Instance: in}, index, otherwise, read(TableAddress.of(table)), read(length.of(table)))
}

// isShort reports whether an int32 holds every index of a type. Such indexes stay in 32-bit lanes.
func isShort(index ir.Elem) bool { return index.Size() < 4 || index == ir.Int32 }

// GatherFunction takes an index, the value for where there is no entry, and the address and the length of a table.
var GatherFunction = &defs.Function{Name: "Gather", Family: defs.InternalFamily, CarriesNaN: true}

var gatherInstances sync.Map // from variants

func gatherInstance(v ir.Variant) *defs.Instance {
	in, known := gatherInstances.Load(v)
	if !known {
		k := ir.Trace(GatherFunction.Name+v.T.Tag()+v.I.Tag(), v, traceGather)
		in, _ = gatherInstances.LoadOrStore(v, &defs.Instance{Function: GatherFunction, Variant: v, Kernel: k})
	}
	return in.(*defs.Instance)
}

func traceGather(c *ir.Call) {
	index, otherwise, lengthType := ir.Int{Node: c.Input("i", c.I)}, c.Input("otherwise", c.T), ir.Uint64
	if isShort(c.I) {
		lengthType = ir.Uint32
	} else if c.I == ir.Uint32 {
		index = index.ZeroExtend()
	}
	address := ir.Int{Node: c.Load(ir.Param{Name: "address", Elem: ir.Uint64, Scalar: true})}
	length := ir.Int{Node: c.Load(ir.Param{Name: "length", Elem: lengthType, Scalar: true})}

	// Taken as unsigned, a negative index is greater than any length.
	inside := ir.ULess(index, length)
	parts := ir.PartsOf(otherwise)
	if len(parts) == 2 {
		index = ir.Shl(index.To(ir.W64), 1) // which now counts parts
	}
	index = index.To(max(index.Width, c.T.Width()))
	for i, other := range parts {
		if i > 0 {
			index = ir.IAdd(index, 1)
		}
		parts[i] = inside.Choose(ir.AsLoaded(ir.Fetch(address, c.T.PartSize(), index, inside).Node, c.T), other)
	}
	c.Output("dst", c.T, ir.Whole(parts))
}

// Gathers reports whether some step of the graph, or of a loop in it, reads a table.
func (g *Graph) Gathers() bool {
	return slices.ContainsFunc(g.Nodes, func(n *Node) bool { return n.Kind == Read && g.Ports[n.Port].OfTable != 0 })
}

// Tables returns the ports of the program's tables.
func (p *Program) Tables() []int { return p.index.tables }

// AddressOf returns what the address of a table has been set to.
func (b *Binding) AddressOf(table int) uintptr { return b.Cells[TableAddress.of(table)].Address() }

// Address returns the value of a [TableAddress].
func (c *Cell) Address() uintptr { return *(*uintptr)(unsafe.Pointer(c)) }

// DescribeTables sets the ports that describe them. It must come before each run, as their entries may have changed.
func (b *Binding) DescribeTables() {
	for _, port := range b.Program.index.tables {
		a := &b.Arrays[port]
		address, bytes := uintptr(a.Base)+a.Offset, a.Len*a.Size
		if a.Buffer == nil && race.Enabled {
			race.Read((*byte)(a.Base), bytes)
		}
		if a.Buffer == nil && bytes < ir.LeastFetchedBytes {
			// The table's own cell has room for a copy that is long enough.
			room := unsafe.Pointer(&b.Cells[port])
			copy(unsafe.Slice((*byte)(room), bytes), unsafe.Slice((*byte)(a.Base), bytes))
			address = uintptr(room)
		}
		b.Cells[TableAddress.of(port)] = CellOf(address)
		b.Cells[tableLength.of(port)] = CellOf(uint64(a.Len))
		b.Cells[tableShortLength.of(port)] = CellOf(uint32(min(uint64(a.Len), 1<<31)))
	}
}

// DeviceTables lets the CPU read those tables of a run that are on a GPU, for the few values that it computes itself.
type DeviceTables interface {
	// Has reports whether one of them starts at the address.
	Has(table uintptr) bool
	// Read fills dst from such a table, from so many bytes after its start.
	Read(dst []byte, table uintptr, offset int) error
}
