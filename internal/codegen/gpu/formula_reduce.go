package gpu

import (
	"math/bits"

	"github.com/devmath-go/devmath/internal/formula"
	"github.com/devmath-go/devmath/internal/ir"
)

// A team lays its row out in 16 columns, as every reduction does. Each group of 16 threads takes
// one subtree of those rows, with a thread for each column. The groups meet in shared memory.

// reduce makes the reductions of one stage.
func (m *member) reduce(folds []*formula.Node) {
	column := m.integer(bitAnd, m.inTeam, literal(ir.FoldColumns-1))
	leader := m.integer(minus, m.inBlock, m.inTeam)
	for i, subtree := range m.subtrees(folds, column) {
		n := folds[i]
		ofColumn := m.exchange(n, 0, subtree, m.integer(plus, leader, column), ir.FoldColumns, m.team/ir.FoldColumns)
		if m.Graph.Part {
			at := m.integer(plus, m.integer(times, m.row, literal(ir.FoldColumns)), column)
			m.inFirst(ir.FoldColumns, func() { m.store(n.Elem, m.ports[m.Graph.Outputs[i].Port], at, ofColumn) })
			m.barrier()
			continue
		}
		// Each area's barrier also keeps the other from being written while it is read.
		ofRow := m.exchange(n, 1, ofColumn, leader, 1, ir.FoldColumns)
		m.known[n] = applied(m.thread, n.Elem, func(x ...ir.Float) ir.Float { return ir.Canonical(x[0]) }, ofRow)
	}
}

// exchange has every thread show v, and combines those of count threads, a stride apart.
func (m *member) exchange(n *formula.Node, area int, v, first value, stride, count int) value {
	shared := m.area(area)
	m.store(n.Elem, shared, m.inBlock, v)
	m.barrier()
	values := make([]value, count)
	for i := range values {
		values[i] = m.load(n.Elem, shared, m.integer(plus, first, literal(i*stride)))
	}
	return m.combine(n, values...)
}

func (m *member) combine(n *formula.Node, values ...value) value {
	return applied(m.thread, n.Elem, n.Instance.Function.Reduction.Combine, values...)
}

// identities returns variables, by position and fold, that hold the folds' identities.
func (m *member) identities(folds []*formula.Node, count int) [][]value {
	variables := make([][]value, count)
	for _, n := range folds {
		identity := fromWord(m.thread, n.Elem, literal(n.Elem.Width().Bits(n.Instance.Function.Reduction.Identity)))
		for i := range variables {
			variables[i] = append(variables[i], m.variable(identity))
		}
	}
	return variables
}

func (m *member) assignAll(variables, values []value) {
	for i, v := range variables {
		m.assign(v, values[i])
	}
}

// combineAll combines, for each fold, its values at all the positions.
func (m *member) combineAll(folds []*formula.Node, positions ...[]value) (results []value) {
	for i, n := range folds {
		var values []value
		for _, p := range positions {
			values = append(values, p[i])
		}
		results = append(results, m.combine(n, values...))
	}
	return results
}

// subtrees returns the thread's share of each fold. Finished subtrees wait
// for their partners like the ones of a binary counter, at most one of each size.
func (m *member) subtrees(folds []*formula.Node, column value) []value {
	var terms []*formula.Node
	for _, n := range folds {
		terms = append(terms, n.Args[0])
	}
	k, inputs := fuse(m.Graph, terms, m.known)
	count := min(atOnce(k), m.depth)
	top := bits.TrailingZeros(uint(m.depth / count))
	waiting := m.identities(folds, top+1)

	start := m.integer(plus, m.integer(times, m.integer(minus, m.inTeam, column), literal(m.depth)), column)
	done := m.variable(literal(0))
	var carry func(level int, subtree []value)
	carry = func(level int, subtree []value) {
		bit := m.integer(bitAnd, done, literal(count<<level))
		m.ifLess(bit, literal(1), func() { m.assignAll(waiting[level], subtree) })
		if level < top {
			m.ifLess(literal(0), bit, func() { carry(level+1, m.combineAll(folds, waiting[level], subtree)) })
		}
	}
	m.whileLess(done, literal(m.depth), func() {
		first, leaves := m.integer(plus, start, m.integer(times, done, literal(ir.FoldColumns))), m.identities(folds, count)
		m.ifLess(first, m.length, func() {
			m.elements(k, inputs, first, ir.FoldColumns, count, func(i int, _ value, results []value) { m.assignAll(leaves[i], results) })
		})
		carry(0, m.combineAll(folds, leaves...))
		m.assign(done, m.integer(plus, done, literal(count)))
	})
	return waiting[top]
}
