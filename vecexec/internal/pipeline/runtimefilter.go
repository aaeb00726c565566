package pipeline

import (
	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/internal/eval"
	"github.com/rellab-db/rellab/vecexec/internal/keys"
	"github.com/rellab-db/rellab/vector"
)

// RuntimeFilter is a join's build-side keys, passed down its probe side. The join will drop the rows whose column is
// not among them, so a scan may drop those at once.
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

// MoveFilters translates runtime filters to the columns of an operator's input. origin returns the input's column for
// a column of the output, or nil if there is none, in which case the filter is left out.
func MoveFilters(filters []RuntimeFilter, origin func(*algebra.Column) *algebra.Column) []RuntimeFilter {
	var moved []RuntimeFilter
	for _, f := range filters {
		if column := origin(f.Column); column != nil {
			moved = append(moved, RuntimeFilter{column, f.Keys})
		}
	}
	return moved
}

// AddTo adds the runtime filter to a predicate that is compiled for a batch. values, if it is not nil, is the whole
// column, from which the selectivity is estimated.
func (f RuntimeFilter) AddTo(filter *eval.Filter, batch *eval.Batch, values *vector.Vector) {
	selectivity := 0.5
	if values != nil {
		selectivity = f.Keys.Selectivity(values)
		if selectivity == 1 {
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
	filter.AddOptional(&keyTest{batch.Column(f.Column), f.Keys.NewTester()}, cost, selectivity)
}

type keyTest struct {
	column *eval.Column
	tester *keys.Tester
}

func (t *keyTest) Keep(out, rows []int32) ([]int32, error) {
	return t.tester.Keep(out, rows, t.column.Stored()), nil
}
