package aggregation

import (
	"slices"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/internal/eval"
	"github.com/rellab-db/rellab/vecexec/internal/grouping"
	"github.com/rellab-db/rellab/vecexec/internal/pipeline"
	"github.com/rellab-db/rellab/vector"
)

// Incremental is an aggregation whose caller keeps the groups, as a stream does for each open window. It never spills.
type Incremental struct{ aggregation aggregation }

// NewIncremental returns an aggregation that has no groups yet.
func NewIncremental(runtime *pipeline.Runtime, spec algebra.AggregateSpec) *Incremental {
	spec.Calls = slices.Clone(spec.Calls)
	for i, call := range spec.Calls {
		spec.Calls[i] = asFiltered(call)
	}
	return &Incremental{aggregation{runtime: runtime, streams: true, AggregateSpec: spec}}
}

// NewGroups returns an empty table of groups.
func (inc *Incremental) NewGroups() *grouping.Groups {
	return inc.aggregation.newGroups(inc.aggregation.Keys)
}

// Compile returns a function that adds the current rows of a batch to a table of groups.
func (inc *Incremental) Compile(in *eval.Batch) func(*grouping.Groups) error {
	var f *feeder
	return func(groups *grouping.Groups) error {
		if f == nil {
			f = inc.aggregation.newFeeder(groups, inc.aggregation.Keys, in)
		}
		f.groups = groups
		return f.push()
	}
}

// Merge returns the groups of several tables, merged into tables that have no key in common.
func (inc *Incremental) Merge(parts []*grouping.Groups) ([]*grouping.Groups, error) {
	return inc.aggregation.combine(parts, inc.aggregation.Keys, inc.aggregation.Keys)
}

// Emit passes on the result rows of tables that have no key in common: the keys, the calls, and the index of any grouping set.
func (inc *Incremental) Emit(parts []*grouping.Groups, emit func([]*vector.Chunk) error) error {
	a := inc.aggregation
	a.emit = emit
	return a.emitAllSets(parts)
}
