package vecexec

import (
	"slices"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/catalog"
	"github.com/rellab-db/rellab/function"
	"github.com/rellab-db/rellab/internal/eval"
	"github.com/rellab-db/rellab/vector"
)

// ranges returns what a source may know of the rows that will be dropped.
func ranges(s *algebra.Scan, d demand) []catalog.Range {
	var ranges []catalog.Range
	add := func(c *algebra.Column, low, high vector.Value) {
		ranges = append(ranges, catalog.Range{Column: s.Positions[indexOf(s.Columns, c)], Low: low, High: high})
	}
	for _, e := range d.where {
		if c, listed, ok := asList(e); ok && indexOf(s.Columns, c) >= 0 {
			listed.Column = s.Positions[indexOf(s.Columns, c)]
			ranges = append(ranges, listed)
		}
		switch c, op, value, ok := eval.AsComparison(e); {
		case !ok || op == function.OpNe:
		case op == function.OpEq:
			add(c, value, value)
		case op == function.OpLt || op == function.OpLe:
			add(c, vector.NullOf(value.Type), value)
		default:
			add(c, value, vector.NullOf(value.Type))
		}
	}
	for _, f := range d.filters {
		if bounds, t := f.keys.Bounds(), f.column.Type(); bounds.Known {
			add(f.column, vector.IntValue(t, bounds.Min), vector.IntValue(t, bounds.Max))
		}
	}
	return ranges
}

// asList returns the column of an IN, and the values that it may have.
func asList(e algebra.Expr) (*algebra.Column, catalog.Range, bool) {
	in, ok := algebra.AsRestriction(e)
	if !ok || in.Op != function.OpIn {
		return nil, catalog.Range{}, false
	}
	values := slices.DeleteFunc(slices.Clone(in.Values), vector.Value.IsNull)
	if len(values) == 0 || slices.ContainsFunc(values, func(v vector.Value) bool { return !v.Type.Alike(in.Col.Type()) }) {
		return nil, catalog.Range{}, false
	}
	slices.SortFunc(values, vector.Value.Compare)
	return in.Col, catalog.Range{Low: values[0], High: values[len(values)-1], Values: values}, true
}

// drops returns the test of [catalog.Request]. It evaluates the conjuncts that read only the given columns.
func drops(s *algebra.Scan, d demand) func([]int, []vector.Value) bool {
	return func(positions []int, values []vector.Value) bool {
		row := &vector.Chunk{Len: 1}
		var columns []*algebra.Column
		var known algebra.ColSet
		for i, position := range positions {
			if at := slices.Index(s.Positions, position); at >= 0 {
				columns, known = append(columns, s.Columns[at]), known.With(s.Columns[at].ID)
				row.Columns = append(row.Columns, vector.FromValues(s.Columns[at].Type(), values[i]))
			}
		}
		decided := slices.DeleteFunc(slices.Clone(d.where), func(e algebra.Expr) bool {
			return algebra.IsVolatile(e) || !e.Cols().SubsetOf(known)
		})
		passed, err := eval.Select(row, columns, decided)
		return len(decided) > 0 && err == nil && len(passed) == 0 // An error is for the scan to report, if there are rows.
	}
}

// screen returns the hint of [catalog.Request], if some columns are not tested.
func (e *executor) screen(s *algebra.Scan, d demand) *catalog.Screen {
	read := testedBy(d.where, d.filters)
	tested := make([]bool, len(s.Columns))
	for i, c := range s.Columns {
		tested[i] = read.Has(c.ID)
	}
	if !slices.Contains(tested, true) || !slices.Contains(tested, false) || slices.ContainsFunc(d.where, algebra.IsVolatile) {
		return nil
	}
	return &catalog.Screen{Tested: tested, Drops: func(chunk *vector.Chunk) bool {
		block := e.newBatch()
		for i, c := range s.Columns {
			if tested[i] && chunk.Columns[i].Type != c.Type() {
				return false
			} else if tested[i] {
				block.Add(c, chunk.Columns[i])
			}
		}
		filter := block.CompileFilter(d.where)
		for _, f := range d.filters {
			f.addTo(filter, block, nil)
		}
		for from := 0; from < chunk.Len; from += vector.BatchSize {
			block.Range(from, min(chunk.Len, from+vector.BatchSize))
			if rows, err := filter.Select(); err != nil || len(rows) > 0 { // An error is for the scan to report.
				return false
			}
		}
		return true
	}}
}
