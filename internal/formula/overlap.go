package formula

import (
	"cmp"
	"fmt"
	"slices"
	"sort"
)

// checkOverlap lets an output share memory only with inputs that are the very same array.
func (b *Binding) checkOverlap() error {
	b.InPlace = false
	if b.Strided {
		return b.checkEachPair()
	}

	// With the outputs in order, each need be compared only with the next, and each input with one of them.
	outputs := b.Program.index.outputs
	if len(outputs) > 1 {
		b.outputs = slices.DeleteFunc(append(b.outputs[:0], outputs...), func(port int) bool { return b.footprint(port).width == 0 })
		outputs = b.outputs
		slices.SortFunc(outputs, func(i, j int) int { return cmp.Compare(b.footprint(i).start, b.footprint(j).start) })
	}
	for i := 1; i < len(outputs); i++ {
		if err := b.checkPair(min(outputs[i-1], outputs[i]), max(outputs[i-1], outputs[i])); err != nil {
			return err
		}
	}
	for _, input := range b.Program.index.inputs {
		start := b.footprint(input).start
		nearest := sort.Search(len(outputs), func(i int) bool { return b.footprint(outputs[i]).end() > start })
		if nearest == len(outputs) {
			continue
		}
		if err := b.checkPair(outputs[nearest], input); err != nil {
			return err
		}
	}
	return nil
}

// checkEachPair is for matrices, which have no order in memory, as one may lie between the rows of another.
func (b *Binding) checkEachPair() error {
	index := &b.Program.index
	for i, output := range index.outputs {
		for _, others := range [...][]int{index.outputs[i+1:], index.inputs} {
			for _, other := range others {
				if err := b.checkPair(output, other); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

func (b *Binding) checkPair(output, other int) error {
	p, q := &b.Program.Ports[output], &b.Program.Ports[other]
	switch mine, theirs := b.footprint(output), b.footprint(other); {
	case !mine.meets(theirs):
	case q.Output:
		return fmt.Errorf("the outputs %s and %s overlap", p.Name, q.Name)
	case q.Shape == Table:
		return fmt.Errorf("the output %s overlaps the table %s", p.Name, q.Name)
	case mine != theirs || p.Shape != q.Shape:
		return fmt.Errorf("%s overlaps %s without being the same slice, of the same shape", p.Name, q.Name)
	default:
		b.InPlace = true
	}
	return nil
}

// A footprint is the bytes that a run touches in an array: so many stretches of one width, a stride apart.
type footprint struct {
	start, width, stride, stretches uintptr
}

func (b *Binding) footprint(port int) footprint {
	a := &b.Arrays[port]
	start := uintptr(a.Base) + a.Offset
	switch {
	case a.Stride != 0:
		return footprint{start, uintptr(b.Columns * a.Size), uintptr(a.Stride * a.Size), uintptr(b.Rows)}
	case a.statedStride != 0: // its slice may be longer than the matrix
		return footprint{start, uintptr(b.Rows * b.Columns * a.Size), 0, 1}
	}
	return footprint{start, uintptr(a.Len * a.Size), 0, 1}
}

func (f footprint) end() uintptr { return f.start + (f.stretches-1)*f.stride + f.width }

// meets reports whether two footprints share a byte.
func (f footprint) meets(g footprint) bool {
	if f.width == 0 || g.width == 0 || f.end() <= g.start || g.end() <= f.start {
		return false
	}
	if f.stretches == 1 {
		return g.touches(f.start, f.width)
	}
	// At equal strides the pattern repeats, so the first stretch of the later footprint tells.
	if f.stride == g.stride || g.stretches == 1 {
		return f.touches(g.start, g.width) || g.touches(f.start, f.width)
	}
	for i := range f.stretches {
		if g.touches(f.start+i*f.stride, f.width) {
			return true
		}
	}
	return false
}

// touches reports whether the footprint has any of so many bytes from an address on.
func (f footprint) touches(start, bytes uintptr) bool {
	if start >= f.end() {
		return false
	}
	next := f.start // of the first stretch that ends after start
	if start >= f.start+f.width {
		next += ((start-f.start-f.width)/f.stride + 1) * f.stride
	}
	return next < start+bytes
}
