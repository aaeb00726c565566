package aggregation

import (
	"cmp"
	"slices"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/function"
	"github.com/rellab-db/rellab/internal/eval"
	"github.com/rellab-db/rellab/internal/selection"
	"github.com/rellab-db/rellab/internal/slice"
	"github.com/rellab-db/rellab/vecexec/internal/grouping"
	"github.com/rellab-db/rellab/vecexec/internal/pipeline"
	"github.com/rellab-db/rellab/vector"
)

// feeder adds the rows of a batch to one worker's groups.
//
// With few groups and several aggregates it first sorts the batch by group. That costs
// no copy, since columns are gathered anyway, and each aggregate then adds whole runs.
type feeder struct {
	groups *grouping.Groups
	calls  []algebra.AggregateCall
	in     *eval.Batch
	keys   *eval.List
	// scattered adds rows in any order to the accumulator of each call.
	scattered []CallAdder

	// byRuns has the arguments of the calls that can add whole runs, compiled for the sorted batch.
	byRuns       []*eval.List
	runCalls     int
	sorted       *eval.Batch
	starts, rows []int32
}

const (
	mostRunGroups  = 64
	fewestRunCalls = 3
)

func (a *aggregation) newFeeder(groups *grouping.Groups, keys []*algebra.Column, in *eval.Batch) *feeder {
	calls := a.Calls
	f := &feeder{
		groups: groups, calls: calls, in: in, keys: in.CompileList(algebra.Exprs(keys)), sorted: eval.NewBatch(in),
		scattered: make([]CallAdder, len(calls)), byRuns: make([]*eval.List, len(calls)),
	}
	for i, call := range calls {
		// The rounding of a floating-point sum of runs depends on where batches end, which in a stream is a matter of
		// chance.
		rounds := a.streams && slices.ContainsFunc(call.Fn.Params, vector.Type.IsFloat)
		if _, ok := groups.Accumulators[i].(function.RunAdder); ok && len(call.Where) == 0 && !rounds {
			f.byRuns[i], f.runCalls = f.sorted.CompileList(call.Args), f.runCalls+1
		}
	}
	return f
}

func (f *feeder) push() error {
	keys, err := f.keys.Eval()
	if err = cmp.Or(err, pipeline.CheckNestedKeys(f.in, keys)); err != nil {
		return err
	}
	numbers := f.groups.Assign(keys, f.in.Len)
	inRuns := f.sortByGroup(numbers)
	for i := 0; i < len(f.calls) && err == nil; i++ {
		if inRuns && f.byRuns[i] != nil {
			err = f.addRuns(f.groups.Accumulators[i].(function.RunAdder), f.byRuns[i])
			continue
		}
		if f.scattered[i] == nil {
			f.scattered[i] = CompileCall(f.calls[i], f.in)
		}
		err = f.scattered[i](f.groups.Accumulators[i], numbers)
	}
	return err
}

// sortByGroup sorts the batch by group and reports true, if adding whole runs is worth that.
func (f *feeder) sortByGroup(numbers []int32) bool {
	switch count := f.groups.Keys.Len(); {
	case count == 1:
		f.starts = append(f.starts[:0], 0, int32(len(numbers)))
		f.sorted.Pick(nil)
	case count > mostRunGroups || f.runCalls < fewestRunCalls || len(numbers) < 16*count:
		return false
	default:
		f.starts, f.rows = selection.SortByCounting(f.starts, f.rows, numbers, count)
		f.sorted.Pick(f.rows)
	}
	return true
}

func (f *feeder) addRuns(to function.RunAdder, args *eval.List) error {
	vectors, err := args.Plain()
	if err == nil {
		to.AddRuns(f.starts[:f.groups.Keys.Len()+1], vectors)
	}
	return err
}

// CallAdder adds the rows of a batch that pass a call's FILTER to an accumulator. Row i belongs to groups[i].
type CallAdder func(to function.Accumulator, groups []int32) error

// CompileCall returns a function that adds the rows of a batch to the accumulator of a call, if they pass the call's
// FILTER.
func CompileCall(call algebra.AggregateCall, in *eval.Batch) CallAdder {
	if len(call.Where) == 0 {
		inputs := in.CompileList(grouping.Inputs(call))
		return func(to function.Accumulator, groups []int32) error {
			vectors, err := inputs.Plain()
			if _, keeps := to.(function.Keeper); keeps && err == nil {
				err = in.CheckCopies(vectors...)
			}
			if err != nil {
				return err
			}
			return to.Add(groups, vectors)
		}
	}
	filter, passing := in.CompileFilter(call.Where), eval.NewBatch(in)
	call.Where = nil
	add := CompileCall(call, passing)
	var picked []int32
	return func(to function.Accumulator, groups []int32) error {
		rows, err := filter.Select()
		if err != nil || len(rows) == 0 {
			return err
		}
		passing.PickAscending(rows)
		picked = slice.Sized(picked, len(rows))
		for i, row := range rows {
			picked[i] = groups[row]
		}
		return add(to, picked)
	}
}

// asFiltered turns f(CASE WHEN p THEN x END) into f(x) FILTER (WHERE p), which touches only the rows that count.
func asFiltered(call algebra.AggregateCall) algebra.AggregateCall {
	if len(call.Args) != 1 || len(call.Where) > 0 || !call.Fn.Traits.Has(function.Strict) {
		return call
	}
	if choice := algebra.As(call.Args[0], function.OpCase); choice != nil && len(choice.Args) == 3 {
		if otherwise, ok := choice.Args[2].(*algebra.Literal); ok && otherwise.Value.IsNull() {
			call.Where, call.Args = algebra.ConjunctsOf(choice.Args[0]), choice.Args[1:2]
		}
	}
	return call
}
