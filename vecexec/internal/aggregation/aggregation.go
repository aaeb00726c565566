package aggregation

import (
	"slices"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/function"
	"github.com/rellab-db/rellab/vecexec/internal/grouping"
	"github.com/rellab-db/rellab/vecexec/internal/pipeline"
	"github.com/rellab-db/rellab/vecexec/internal/spill"
	"github.com/rellab-db/rellab/vector"
)

// Executor runs aggregations over tables.
type Executor struct {
	Runtime *pipeline.Runtime
	Spills  *spill.Manager
	Inputs  pipeline.Runner
	// Resident returns the rows of a scan if its table is in memory, and otherwise nil.
	Resident func(*algebra.Scan) *pipeline.Relation
}

// Run pushes the rows of an aggregation. If limit is not 0, the operator above needs no more rows than that.
func (e Executor) Run(r *algebra.Aggregate, limit int64, d pipeline.Demand, out pipeline.Output) error {
	a := &aggregation{runtime: e.Runtime, spills: e.Spills, AggregateSpec: r.AggregateSpec}
	wanted := d.Cols.Union(d.Where.Cols())
	a.Calls = slices.DeleteFunc(slices.Clone(a.Calls), func(call algebra.AggregateCall) bool { return !wanted.Has(call.Col.ID) })
	if len(a.Calls)+len(a.Sets)+len(d.Where)+len(d.Filters) == 0 {
		a.groupLimit = limit
	}
	below := pipeline.Demand{Cols: algebra.SetOf(a.Keys...)}
	below.Filters, d.Filters = pipeline.SplitFilters(d.Filters, a.CommonKeys())
	columns := slices.Clone(a.Keys)
	for i, call := range a.Calls {
		a.Calls[i] = asFiltered(call)
		below.Cols = below.Cols.Union(call.Where.Cols()).Union(algebra.Conjuncts(grouping.Inputs(call)).Cols())
		columns = append(columns, call.Col)
	}
	if a.Sets != nil {
		columns = append(columns, a.SetIndex)
	}
	a.reads = below.Cols.Pick(r.Input.Props().Output)
	a.emit = func(chunks []*vector.Chunk) error { return e.Runtime.Scan(columns, chunks, d, out) }

	state, overflow := e.Runtime.NewAccount(aggregateName), e.Spills.NewBuffer(aggregateName, a.reads, 16*(len(a.Keys)+len(a.Calls)))
	defer state.Release()
	defer overflow.Close()
	produce := func(out pipeline.Output) error {
		if len(a.Calls) == 0 && len(a.Keys) == 1 && a.Keys[0].Type().IsBytes() {
			out = out.After(dropRepeats(a.Keys[0]))
		}
		return e.Inputs.Run(r.Input, below, out)
	}
	if a.Sorted || a.isInputSorted(r.Input, e.Resident) {
		return a.aggregateSorted(state, produce)
	}
	parts, err := a.accumulate(a.Keys, state, overflow, produce)
	if err != nil {
		return err
	}
	if len(overflow.Blocks()) > 0 {
		return a.finishSpilled(parts, state.Held(), overflow)
	}
	if overflow.Rows() != nil && overflow.Rows().Len > 0 {
		return a.finishPartitioned(parts, overflow.Rows())
	}
	if len(parts) != 1 {
		if parts, err = a.combine(parts, a.Keys, a.Keys); err != nil {
			return err
		}
	}
	return a.emitAllSets(parts)
}

// isInputSorted reports whether an aggregate reads a table that is stored in the order of its
// one key, and whether the groups would fit in memory even if each row were one.
func (a *aggregation) isInputSorted(input algebra.Rel, resident func(*algebra.Scan) *pipeline.Relation) bool {
	if filter, ok := input.(*algebra.Filter); ok {
		input = filter.Input
	}
	mayKeepRows := func(call algebra.AggregateCall) bool { return call.Fn.Kind == function.OtherAggregate || call.Distinct }
	scan, ok := input.(*algebra.Scan)
	if !ok || len(a.Keys) != 1 || a.Sets != nil || slices.ContainsFunc(a.Calls, mayKeepRows) {
		return false
	}
	table := resident(scan)
	return table != nil && table.Column(a.Keys[0]).Sorted && !a.runtime.Memory().Exceeds(int64(table.Len*(8+32*len(a.Calls))), 4)
}
