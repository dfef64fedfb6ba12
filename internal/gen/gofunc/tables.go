package gofunc

import (
	"go/ast"
	"go/token"
	"go/types"

	"github.com/devmath-go/devmath/expr"
	"github.com/devmath-go/devmath/internal/formula"
	"github.com/devmath-go/devmath/internal/ir"
	"github.com/devmath-go/devmath/internal/syntax"
)

// A table is an array of constants, or a constant string. An array of arrays has its entries row by row.
type table struct {
	elem     ir.Elem
	entries  []uint64
	lengths  []int // of each dimension that is yet to be indexed
	isString bool
	usedAt   token.Pos

	// Once some have been, by values that are not constant:
	first, inside *value
}

func tableOfString(at token.Pos, s string) *value {
	t := &table{elem: ir.Uint8, lengths: []int{len(s)}, isString: true, usedAt: at}
	for _, b := range []byte(s) {
		t.entries = append(t.entries, uint64(b))
	}
	return &value{table: t}
}

// tableOf returns the table of an array's literal.
func (t *translator) tableOf(literal *ast.CompositeLit, info *types.Info) *table {
	result, typ, size := &table{usedAt: literal.Pos()}, info.TypeOf(literal), int64(1)
	for array, is := typ.Underlying().(*types.Array); is; array, is = typ.Underlying().(*types.Array) {
		if size *= min(array.Len(), expr.MaxEntries+1); size > expr.MaxEntries {
			syntax.Refuse(literal.Pos(), "a table may have %d entries: read a longer one in a formula, with expr.Gather", expr.MaxEntries)
		}
		typ, result.lengths = array.Elem(), append(result.lengths, int(array.Len()))
	}
	result.elem, result.entries = t.elemOf(literal.Pos(), typ), make([]uint64, size)

	var fill func(entries []uint64, lengths []int, e ast.Expr)
	fill = func(entries []uint64, lengths []int, e ast.Expr) {
		literal, isLiteral := ast.Unparen(e).(*ast.CompositeLit)
		switch c := info.Types[e].Value; {
		case len(lengths) == 0 && c != nil:
			entries[0] = bitsOf(c, result.elem)
			return
		case len(lengths) == 0 || !isLiteral:
			syntax.Refuse(e.Pos(), "the entries of a table must be constants: give any other value a variable of its own")
		}
		i := 0
		for _, e := range literal.Elts {
			if keyed, is := e.(*ast.KeyValueExpr); is {
				i, e = int(bitsOf(info.Types[keyed.Key].Value, ir.Int64)), keyed.Value
			}
			each := len(entries) / lengths[0]
			fill(entries[i*each:(i+1)*each], lengths[1:], e)
			i++
		}
	}
	fill(result.entries, result.lengths, literal)
	return result
}

// tableOfPackage returns a variable of the package, which must be an array that nothing can change.
func (t *translator) tableOfPackage(at token.Pos, variable *types.Var) *table {
	if t.tables[variable] != nil {
		return t.tables[variable]
	}
	name := variable.Name()
	switch variable.Type().Underlying().(type) {
	case *types.Array:
	case *types.Basic:
		syntax.Refuse(at, "%s is a variable of the package, which may change: make it a constant, or a uniform parameter", name)
	default:
		t.elemOf(at, variable.Type())
	}
	if variable.Exported() && t.pkg.Name != "main" {
		syntax.Refuse(at, "other packages could change the table %s: do not export it", name)
	}

	var literal *ast.CompositeLit
	for _, file := range t.pkg.Syntax {
		for node := range ast.Preorder(file) {
			if changer := t.mayChange(node, variable); changer != nil {
				syntax.Refuse(at, "the table %s may be changed at %v: make that a copy", name, t.pkg.place(changer.Pos()))
			}
			spec, isSpec := node.(*ast.ValueSpec)
			for i := 0; isSpec && i < len(spec.Values); i++ {
				if spec.Names[i].Pos() == variable.Pos() {
					t.pkg.checkSound(spec, t.pkg.Package)
					literal, _ = spec.Values[i].(*ast.CompositeLit)
				}
			}
		}
	}
	if literal == nil {
		syntax.Refuse(at, "the table %s must be declared with its entries, as constants", name)
	}
	t.tables[variable] = t.tableOf(literal, t.pkg.TypesInfo)
	return t.tables[variable]
}

// mayChange returns the part of a node that sets an array, or takes its address, if there is one.
func (t *translator) mayChange(node ast.Node, array *types.Var) ast.Expr {
	info, targets := t.pkg.TypesInfo, assignedBy(node)
	switch e := node.(type) {
	case *ast.UnaryExpr:
		if e.Op == token.AND {
			targets = []ast.Expr{e.X}
		}
	case *ast.SliceExpr:
		targets = []ast.Expr{e.X}
	case *ast.SelectorExpr:
		if method, is := info.Uses[e.Sel].(*types.Func); is && method.Signature().Recv() != nil {
			if _, byPointer := method.Signature().Recv().Type().(*types.Pointer); byPointer {
				targets = []ast.Expr{e.X}
			}
		}
	}
	for _, target := range targets {
		root := ast.Unparen(target)
		for indexed, is := root.(*ast.IndexExpr); is; indexed, is = root.(*ast.IndexExpr) {
			root = ast.Unparen(indexed.X)
		}
		if name, is := root.(*ast.Ident); is && info.Uses[name] == array {
			return target
		}
	}
	return nil
}

// index returns an entry of a table, or a row of one. Outside the table, an entry is zero.
func (t *translator) index(at token.Pos, of *table, i *value) *value {
	defer syntax.Locate(at)
	if narrow := t.inInt32(i); narrow != nil {
		i = narrow
	}
	row := *of
	row.lengths = of.lengths[1:]
	size := 1
	for _, length := range row.lengths {
		size *= length
	}
	switch n := i.node; {
	case of.first == nil && n.Kind == formula.Constant && n.Elem.Extend(n.Bits) < uint64(of.lengths[0]):
		row.entries = of.entries[int(n.Bits)*size:][:size]
		if len(row.lengths) == 0 {
			return t.withBits(row.elem, row.entries[0])
		}
		return &value{table: &row}
	case of.first == nil && len(row.lengths) == 0:
		return t.entry(of, i)
	case of.first == nil:
		row.first, row.inside = t.whole(0, ir.Uint32), t.whole(1, ir.Bool)
	}

	unsigned := ir.Uint32 // as which a negative index is huge
	if i.node.Elem.Size() == 8 {
		unsigned = ir.Uint64
	}
	i = t.steps.To(at, i, unsigned)
	row.inside = t.and(row.inside, t.Call(at, "Less", i, t.whole(int64(of.lengths[0]), unsigned)))
	row.first = t.Call(at, "Add", row.first, t.Call(at, "Mul", t.steps.To(at, i, ir.Uint32), t.whole(int64(size), ir.Uint32)))
	if len(row.lengths) > 0 {
		return &value{table: &row}
	}
	return t.entry(of, t.Call(at, "Select", row.inside, row.first, t.whole(-1, ir.Uint32)))
}

func (t *translator) entry(of *table, i *value) *value {
	return t.valueOf(elements[of.elem].entry(of.entries, i.Value), &step{name: "Entry", operands: []*value{i}, results: 1, table: of}, 0)
}
