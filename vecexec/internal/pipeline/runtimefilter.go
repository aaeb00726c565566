package pipeline

import (
	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/internal/eval"
	"github.com/rellab-db/rellab/vecexec/internal/keys"
	"github.com/rellab-db/rellab/vector"
)

// RuntimeFilter says that a join above drops the rows whose column is not among its keys.
type RuntimeFilter struct {
	Column *algebra.Column
	Keys   *keys.Filter
}

// SplitFilters returns the filters on the columns cols, and the rest.
func SplitFilters(filters []RuntimeFilter, cols algebra.ColSet) (on, rest []RuntimeFilter) {
	for _, f := range filters {
		if cols.Has(f.Column.ID) {
			on = append(on, f)
		} else {
			rest = append(rest, f)
		}
	}
	return on, rest
}

// MoveFilters returns filters for the columns that origin gives for theirs, without those for which it gives nil.
func MoveFilters(filters []RuntimeFilter, origin func(*algebra.Column) *algebra.Column) []RuntimeFilter {
	var moved []RuntimeFilter
	for _, f := range filters {
		if column := origin(f.Column); column != nil {
			moved = append(moved, RuntimeFilter{column, f.Keys})
		}
	}
	return moved
}

// AddTo adds the filter to one that is compiled for a batch. values, if known, is all that the column holds.
func (f RuntimeFilter) AddTo(filter *eval.Filter, batch *eval.Batch, values *vector.Vector) {
	share := 0.5
	if values != nil {
		if share = f.Keys.Share(values); share == 1 {
			return
		}
	}
	if f.Keys.IsRange() {
		filter.AddRange(f.Column, f.Keys.Bounds())
		return
	}
	cost := 2.0
	if !f.Keys.Bounds().Known {
		cost = 10
	}
	filter.AddOptional(&keyTest{batch.Column(f.Column), f.Keys.NewTester()}, cost, share)
}

type keyTest struct {
	column *eval.Column
	tester *keys.Tester
}

func (t *keyTest) Keep(out, rows []int32) ([]int32, error) {
	return t.tester.Keep(out, rows, t.column.Stored()), nil
}
