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

// screen returns the Screen of a [catalog.Request], with which a source reads the filtered columns first. It is nil if
// the filters read all columns, or none.
func (e *executor) screen(s *algebra.Scan, d pipeline.Demand) *catalog.Screen {
	read := pipeline.TestedColumns(d.Where, d.Filters)
	tested := make([]bool, len(s.Columns))
	for i, c := range s.Columns {
		tested[i] = read.Has(c.ID)
	}
	if !slices.Contains(tested, true) || !slices.Contains(tested, false) || slices.ContainsFunc(d.Where, algebra.IsVolatile) {
		return nil
	}
	return &catalog.Screen{Tested: tested, Drops: func(chunk *vector.Chunk) bool {
		block := e.runtime.NewBatch()
		for i, c := range s.Columns {
			if tested[i] && chunk.Columns[i].Type != c.Type() {
				return false
			}
			if tested[i] {
				block.Add(c, chunk.Columns[i])
			}
		}
		filter := block.CompileFilter(d.Where)
		for _, f := range d.Filters {
			f.AddTo(filter, block, nil)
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
