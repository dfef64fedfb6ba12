package run

import (
	"context"
	"errors"
	"math"
	"unsafe"

	"github.com/devmath-go/devmath/internal/codegen/vector"
	"github.com/devmath-go/devmath/internal/formula"
	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/internal/ir/cost"
	"github.com/devmath-go/devmath/internal/kernels/race"
	"github.com/devmath-go/devmath/internal/run/native"
)

// A nativeCall is what a step needs to call a native kernel. Its operands are the kernel's parameters.
type nativeCall struct {
	kernel   *native.Kernel
	params   []nativeParam
	slices   int      // how many of the parameters; the others are scalars
	sources  []source // by parameter
	columns  int      // if the kernel is on rows
	layout   vector.RowLayout
	piece    int     // the most elements or rows for one call, as the runtime cannot interrupt it
	worst    float64 // the nanoseconds for one of those, on the slowest inputs
	lanes    int
	streams  bool
	tolerant *tolerantKernel // nil unless it has a rare path
}

type nativeParam struct {
	size      int  // of an element
	stride    int  // the bytes for one unit of the kernel's count
	gap       int  // how many of those lie between two rows
	offset    int  // of a scalar in the element of its port
	output    bool // else an input, unless the kernel only prefetches it
	untouched bool
	streams   bool
}

// A source describes the port that a parameter is taken from.
type source struct {
	shape formula.Shape
	size  int // of an element
}

var errRowTooLong = errors.New("one row could take too long")

func newNativeCall(k *ir.Kernel, t *vector.Target) (*nativeCall, error) {
	c := &nativeCall{slices: len(k.Slices()), columns: k.Columns, lanes: t.Lanes(ir.W32), worst: cost.WorstOf(k).Vector}
	c.piece, c.layout.Partials = cost.Piece(c.worst), 1
	if k.Columns > 0 {
		c.layout, c.worst = t.LayOutRows(k), c.worst*float64(k.Columns)
		if c.piece = rowsIn(c.piece, k.Columns, c.layout.Rows); c.worst > 2*cost.LongestUninterrupted {
			return nil, errRowTooLong
		}
	}
	for _, p := range k.Params {
		param := nativeParam{size: p.Elem.Size(), gap: p.Gap * p.Elem.Size(), output: p.Output, untouched: true, streams: p.Streams}
		switch {
		case p.Imaginary:
			param.offset = param.size
		case p.Fold != nil:
			param.stride = param.size * c.layout.Partials
		case p.Extent == ir.EachElement:
			param.stride = param.size * max(k.Columns+p.Gap, 1)
		case p.Extent == ir.EachRow:
			param.stride = param.size
		}
		c.params, c.streams = append(c.params, param), c.streams || p.Streams
	}
	for _, n := range k.Live() {
		if n.Op == ir.OpLoad || n.Op == ir.OpStore {
			c.params[n.Param].untouched = false
		}
	}
	var err error
	c.kernel, err = native.Compile(k, t)
	return c, err
}

// count returns what the kernel counts in a tile: its rows if it is on rows, and else its values.
func (c *nativeCall) count(s formula.Shape, rows, columns int) int {
	if c.columns > 0 {
		return rows
	}
	return count(s, rows, columns)
}

// isOneCall reports whether [frame.callNative] would come to one [frame.callPiece].
func (c *nativeCall) isOneCall(count int) bool {
	return count <= c.piece && !c.streams && (!c.layout.Packed || count%c.layout.Rows == 0)
}

// callNative computes a step.
func (f *frame) callNative(ctx context.Context, index int, c *nativeCall, at []unsafe.Pointer, count int) error {
	rest, done := 0, 0
	if c.layout.Packed {
		rest = count % c.layout.Rows
	}
	unaligned, streams := c.alignment(at, count)
	f.streamed = f.streamed || streams
	for done < count-rest {
		n := min(c.piece, count-rest-done)
		if done < unaligned {
			n = unaligned
		}
		if err := f.pace(ctx, c.worst*float64(n)); err != nil {
			return err
		}
		f.callPiece(index, c, at, done, n, streams && done >= unaligned)
		done += n
	}
	switch {
	case rest == 0:
	case done > 0 && !f.memory.InPlace:
		// The kernel has written nothing that it reads, so a last whole step may compute some rows again.
		f.invoke(c.kernel, c, at, count-c.layout.Rows, c.layout.Rows, false)
	default:
		f.callOnCopies(c, at, done, rest)
	}
	return nil
}

// callPiece invokes that of a step's kernels which has lately suited the data.
func (f *frame) callPiece(index int, c *nativeCall, at []unsafe.Pointer, first, count int, stream bool) {
	if s := &f.suspicion[index]; *s > 0 {
		*s--
		f.invoke(c.tolerant.compiled.Load(), c, at, first, count, stream)
	} else if slow := f.invoke(c.kernel, c, at, first, count, stream); c.tolerant != nil && cost.ManySlowVectors(slow, c.lanes, count*max(c.columns, 1)) {
		*s = c.tolerant.observe(slow, f.plan.fusedFor.target)
	}
}

// alignment reports whether the outputs that may stream all start a cache line after the same number of elements, and how many.
func (c *nativeCall) alignment(at []unsafe.Pointer, count int) (unaligned int, streams bool) {
	for i := 0; c.streams && i < len(c.params); i++ {
		p := c.params[i]
		if !p.streams {
			continue
		}
		if !streams && c.columns == 0 {
			unaligned = min(int(-uintptr(at[i])%cacheLine)/p.size, count)
		}
		if streams = true; (uintptr(at[i])+uintptr(unaligned*p.size))%cacheLine != 0 {
			return 0, false
		}
	}
	return unaligned, streams
}

// invoke calls a kernel once, from the given unit of its count on. It returns about how many vectors took the general loop or a rare path.
//
// It is not inlined, so that the runtime can preempt a goroutine that calls it again and again.
//
//go:noinline
func (f *frame) invoke(k *native.Kernel, c *nativeCall, at []unsafe.Pointer, first, count int, stream bool) (slow int) {
	if 8*len(f.block) < k.BlockBytes {
		f.block = native.NewBlock(k.BlockBytes)
	}
	params, words := c.params[:len(at)], f.block[:len(at)+2]
	for i, address := range at[:c.slices] {
		words[i] = uint64(uintptr(address) + uintptr(first*params[i].stride))
	}
	for i := c.slices; i < len(at); i++ {
		words[i] = scalarAt(unsafe.Add(at[i], params[i].offset), params[i].size)
	}
	words[len(at)], words[len(at)+1] = uint64(count), 0
	if stream {
		words[len(at)] |= 1 << 63
	}
	if race.Enabled {
		c.showAccesses(at, first, count)
	}
	k.Call(f.block)
	return int(min(words[len(at)+1], math.MaxInt32))
}

func scalarAt(p unsafe.Pointer, size int) uint64 {
	switch size {
	case 4:
		return uint64(*(*uint32)(p))
	case 8:
		return *(*uint64)(p)
	case 2:
		return uint64(*(*uint16)(p))
	}
	return uint64(*(*uint8)(p))
}

// showAccesses tells the race detector what a call reads and writes.
func (c *nativeCall) showAccesses(at []unsafe.Pointer, first, count int) {
	for i, p := range c.params[:c.slices] {
		stretches, bytes := 1, count*p.stride
		if p.gap > 0 {
			stretches, bytes = count, p.stride-p.gap
		} else if p.stride == 0 { // it has a value for each column
			bytes = c.columns * p.size
		}
		for j := range stretches {
			if start := (*byte)(unsafe.Add(at[i], (first+j)*p.stride)); p.output {
				race.Write(start, bytes)
			} else if !p.untouched {
				race.Read(start, bytes)
			}
		}
	}
}

// callOnCopies computes the last few packed rows, which do not fill a step, on copies that have room for one.
func (f *frame) callOnCopies(c *nativeCall, at []unsafe.Pointer, first, rows int) {
	bytes := 0
	for _, p := range c.params[:c.slices] {
		bytes += c.layout.Rows * p.stride
	}
	f.ofRow, f.copies = append(f.ofRow[:0], at...), grown(f.copies, bytes/8+1)
	room := unsafe.Pointer(&f.copies[0])
	for i, p := range c.params[:c.slices] {
		if p.stride == 0 {
			continue
		}
		if !p.output && !p.untouched {
			copy(bytesAt(room, rows*p.stride), bytesAt(unsafe.Add(at[i], first*p.stride), rows*p.stride))
		}
		f.ofRow[i], room = room, unsafe.Add(room, c.layout.Rows*p.stride)
	}
	f.invoke(c.kernel, c, f.ofRow, 0, c.layout.Rows, false)
	for i, p := range c.params {
		if p.output {
			copy(bytesAt(unsafe.Add(at[i], first*p.stride), rows*p.stride), bytesAt(f.ofRow[i], rows*p.stride))
		}
	}
}

// callNativeByRow calls a kernel that does not know the length of a row on one row after another.
func (f *frame) callNativeByRow(ctx context.Context, index int, c *nativeCall, at []unsafe.Pointer, rows, columns int) error {
	f.ofRow = append(f.ofRow[:0], at...)
	for row := range rows {
		for i, from := range c.sources {
			f.ofRow[i] = unsafe.Add(at[i], f.memory.Index(from.shape, row, 0)*from.size)
		}
		if err := f.callNative(ctx, index, c, f.ofRow, columns); err != nil {
			return err
		}
	}
	return nil
}
