package vecexec

import (
	"slices"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/catalog"
	"github.com/rellab-db/rellab/function"
	"github.com/rellab-db/rellab/internal/eval"
	"github.com/rellab-db/rellab/vecexec/internal/pipeline"
	"github.com/rellab-db/rellab/vector"
)

// ranges returns ranges that the scanned columns must lie in, with which a source can skip data.
func ranges(s *algebra.Scan, d pipeline.Demand) []catalog.Range {
	var ranges []catalog.Range
	add := func(c *algebra.Column, low, high vector.Value) {
		ranges = append(ranges, catalog.Range{Column: s.Positions[pipeline.IndexOf(s.Columns, c)], Low: low, High: high})
	}
	for _, e := range d.Where {
		if c, listed, ok := pipeline.AsInList(e); ok && pipeline.IndexOf(s.Columns, c) >= 0 {
			listed.Column = s.Positions[pipeline.IndexOf(s.Columns, c)]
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
	for _, f := range d.Filters {
		if bounds, t := f.Keys.Bounds(), f.Column.Type(); bounds.Known {
			add(f.Column, vector.IntValue(t, bounds.Min), vector.IntValue(t, bounds.Max))
		}
	}
	return ranges
}

// drops returns the Drops function of a [catalog.Request]. That evaluates the conjuncts that read only the columns
// that it is given.
func drops(s *algebra.Scan, d pipeline.Demand) func([]int, []vector.Value) bool {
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
		decided := slices.DeleteFunc(slices.Clone(d.Where), func(e algebra.Expr) bool {
			return algebra.IsVolatile(e) || !e.Cols().SubsetOf(known)
		})
		passed, err := eval.Select(row, columns, decided)
		return len(decided) > 0 && err == nil && len(passed) == 0 // An error is for the scan to report, if there are rows.
	}
}
