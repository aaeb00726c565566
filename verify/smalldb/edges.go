package smalldb

import (
	"math"
	"slices"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/function"
	"github.com/rellab-db/rellab/internal/eval"
	"github.com/rellab-db/rellab/vector"
	"github.com/rellab-db/rellab/verify/internal/boundary"
)

// edge is a comparison that computes, such as year(born) + 30 >= released, in terms of the columns of tables.
// Its constants do not tell which values lie on either side of it, but running it does.
type edge struct {
	left, right algebra.Expr
	operands    []operand
}

// operand is a column of one of a plan's scans.
type operand struct {
	column *algebra.Column
	scan   *algebra.Scan
	*domain
}

// define notes how a column is computed, unless that is too long a story.
func (f flow) define(column *algebra.Column, e algebra.Expr) {
	if algebra.CanInline(e, f.definition) {
		if cast, err := algebra.Cast(algebra.Substitute(e, f.definition), column.Type()); err == nil {
			f.definitions[column.ID] = cast
		}
	}
}

func (f flow) definition(column *algebra.Column) algebra.Expr {
	if e, ok := f.definitions[column.ID]; ok {
		return e
	}
	return column
}

func (f flow) noteEdge(comparison *algebra.Call) {
	if !algebra.CanInline(comparison, f.definition) {
		return
	}
	e := edge{left: algebra.Substitute(comparison.Args[0], f.definition), right: algebra.Substitute(comparison.Args[1], f.definition)}
	computes := false
	for _, side := range [...]algebra.Expr{e.left, e.right} {
		_, isCall := side.(*algebra.Call)
		computes = computes || isCall && !side.Cols().IsEmpty()
	}
	for id := range e.left.Cols().Union(e.right.Cols()).All() {
		e.operands = append(e.operands, f.operands[id])
	}
	if computes && !slices.Contains(e.operands, operand{}) {
		f.edges = append(f.edges, e)
	}
}

// approach changes one value, so that some rows are just on one side of an edge.
func (m mutation) approach(e edge) {
	rows := map[*algebra.Scan]int{}
	values := algebra.Replacements{}
	for _, o := range e.operands {
		table := m.d[o.table.index]
		if len(table) == 0 {
			return
		} else if _, chosen := rows[o.scan]; !chosen {
			rows[o.scan] = m.IntN(len(table))
		}
		values[o.column.ID] = &algebra.Literal{Value: table[rows[o.scan]][o.domain.column]}
	}
	moved := e.operands[m.IntN(len(e.operands))]
	// The last two are for an expression that falls as the column rises.
	op := [...]function.Op{function.OpGe, function.OpGt, function.OpLe, function.OpLt}[m.IntN(4)]
	least, ok := boundary.Least(moved.column.Type(), func(x vector.Value) (vector.Value, error) {
		values[moved.column.ID] = &algebra.Literal{Value: x}
		return eval.Constant(values.In(algebra.Compare(op, e.left, e.right)))
	})
	if value, isPlain := beside(least, int64(m.IntN(2))); ok && isPlain {
		t, i := moved.table, rows[moved.scan]
		row := slices.Clone(m.d[t.index][i])
		row[moved.domain.column], m.d[t.index] = value, slices.Delete(m.d[t.index], i, i+1)
		m.insert(t, row, nil)
	}
}

// beside returns the value some steps below a boundary, if a person might write it. A double
// moves by hundredths, since nearer to the boundary a difference would be one of rounding.
func beside(least vector.Value, steps int64) (vector.Value, bool) {
	switch t := least.Type; {
	case least.IsNull():
		return least, false
	case t == vector.Double:
		return vector.FloatValue(t, (math.Ceil(least.Float()*100-1e-6)-float64(steps))/100), math.Abs(least.Float()) < 1e9
	case t.IsExact():
		return vector.IntValue(t, least.Int()-steps), math.Abs(least.Float()) < 1e9
	}
	return vector.IntValue(least.Type, least.Int()-steps), 1000 < least.Time().Year() && least.Time().Year() < 3000
}
