package vecexec

import (
	"errors"
	"slices"
	"sync/atomic"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/internal/eval"
	"github.com/rellab-db/rellab/vecexec/internal/grouping"
	"github.com/rellab-db/rellab/vector"
)

// aggregation is an Aggregate, without the calls that nothing reads, as it runs.
type aggregation struct {
	*executor
	algebra.AggregateSpec
	// reads is the columns that it needs of its input.
	reads []*algebra.Column
	// enough, if not 0, is how many groups will do. No call waits for the rest of their rows.
	enough int64
	// emit pushes some of the results.
	emit func(chunks []*vector.Chunk) error
}

const aggregateName = "an aggregate"

// stateCopies is how many times the state of groups that cannot be spilled counts. It is copied
// as it grows, when the workers' states are merged, and to make the result.
const stateCopies = 4

func (e *executor) aggregate(r *algebra.Aggregate, d demand, out output) error {
	a := &aggregation{executor: e, AggregateSpec: r.AggregateSpec}
	wanted := d.cols.Union(d.where.Cols())
	a.Calls = slices.DeleteFunc(slices.Clone(a.Calls), func(call algebra.AggregateCall) bool { return !wanted.Has(call.Col.ID) })
	if len(a.Calls)+len(a.Sets)+len(d.where)+len(d.filters) == 0 {
		a.enough = e.limits[r]
	}
	below := demand{cols: algebra.SetOf(a.Keys...)}
	below.filters, d.filters = splitFilters(d.filters, a.CommonKeys())
	columns := slices.Clone(a.Keys)
	for i, call := range a.Calls {
		a.Calls[i] = asFiltered(call)
		below.cols = below.cols.Union(call.Where.Cols()).Union(algebra.Conjuncts(grouping.Inputs(call)).Cols())
		columns = append(columns, call.Col)
	}
	if a.Sets != nil {
		columns = append(columns, a.SetIndex)
	}
	a.reads = below.cols.Pick(r.Input.Props().Output)
	a.emit = func(chunks []*vector.Chunk) error { return e.scan(columns, chunks, d, out) }

	state, overflow := e.newAccount(aggregateName), e.newHoard(aggregateName, a.reads, 16*(len(a.Keys)+len(a.Calls)))
	defer state.release()
	defer overflow.close()
	produce := func(out output) error { return e.run(r.Input, below, out) }
	if a.Sorted || a.arrivesSorted(r.Input) {
		return a.aggregateSorted(state, produce)
	}
	parts, err := a.accumulate(a.Keys, state, overflow, produce)
	if err != nil {
		return err
	}
	if len(overflow.blocks) > 0 {
		return a.finishSpilled(parts, int(state.held.Load()), overflow)
	} else if overflow.rows != nil && overflow.rows.Len > 0 {
		return a.finishPartitioned(parts, overflow.rows)
	}
	if len(parts) != 1 {
		if parts, err = a.combine(parts, a.Keys, a.Keys); err != nil {
			return err
		}
	}
	if a.Sets != nil {
		return a.groupingSets(parts)
	}
	return a.emitGroups(parts, 0)
}

// accumulate returns each worker's groups of the rows that produce pushes. Once those crowd the
// memory, or save little, all further rows go to overflow as they are. With no overflow, the first is an error.
func (a *aggregation) accumulate(keys []*algebra.Column, state *account, overflow *hoard, produce func(output) error) ([]*grouping.Groups, error) {
	parts, sizes, rows := make([]*grouping.Groups, a.team.Threads), make([]int, a.team.Threads), make([]int, a.team.Threads)
	var full atomic.Bool
	var collector *collector
	if overflow != nil && len(keys) > 0 {
		collector = a.newCollector(overflow)
	}
	err := produce(newOutput(func(w *worker, in *eval.Batch) push {
		if parts[w.index] == nil {
			parts[w.index] = a.newGroups(keys)
		}
		feeder := a.newFeeder(parts[w.index], keys, in)
		var spill push
		return func() error {
			if full.Load() {
				if spill == nil {
					spill = collector.compile(w, in)
				}
				return spill()
			}
			if err := feeder.push(); err != nil {
				return err
			}
			if a.enough > 0 && collector != nil && int64(parts[w.index].Keys.Len()) >= a.enough {
				return enoughGroups{a}
			}
			grown := parts[w.index].Bytes() - sizes[w.index]
			if sizes[w.index] += grown; collector == nil {
				return state.require(stateCopies * grown)
			}
			if rows[w.index] += in.Len; grown > 0 && state.add(grown) {
				collector.spilling.Store(true)
				full.Store(true)
			} else if a.Sets == nil && seldomRepeats(parts[w.index], rows[w.index]) {
				full.Store(true)
			}
			return nil
		}
	}, nil))
	if errors.Is(err, enoughGroups{a}) {
		err = nil
	}
	if err == nil && full.Load() {
		err = collector.finish()
	}
	return slices.DeleteFunc(parts, func(part *grouping.Groups) bool { return part == nil }), err
}

// enoughGroups stops the input of an aggregation.
type enoughGroups struct{ of *aggregation }

func (enoughGroups) Error() string { return "there are groups enough" }

func typesOf(columns []*algebra.Column) []vector.Type {
	types := make([]vector.Type, len(columns))
	for i, c := range columns {
		types[i] = c.Type()
	}
	return types
}

func (a *aggregation) newGroups(keys []*algebra.Column) *grouping.Groups {
	return grouping.New(a.team, typesOf(keys), a.Calls)
}

func positionsOf(columns, among []*algebra.Column) []int {
	positions := make([]int, len(columns))
	for i, c := range columns {
		positions[i] = indexOf(among, c)
	}
	return positions
}

// combine merges parts, which are grouped by from, into groups by keys.
func (a *aggregation) combine(parts []*grouping.Groups, from, keys []*algebra.Column) ([]*grouping.Groups, error) {
	return grouping.Combine(a.team, parts, positionsOf(keys, from), func() *grouping.Groups { return a.newGroups(keys) })
}

// emitGroups pushes the results of parts, which are grouped by the set with an index, if there are sets.
func (a *aggregation) emitGroups(parts []*grouping.Groups, index int) error {
	chunks := make([]*vector.Chunk, len(parts))
	err := a.team.For(len(parts), func(_, i int) (err error) {
		if chunks[i], err = parts[i].Result(); err == nil && a.Sets != nil {
			a.padKeys(chunks[i], index)
		}
		return err
	})
	if err != nil {
		return err
	}
	return a.emit(chunks)
}
