package vecexec

import (
	"cmp"
	"slices"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/function"
	"github.com/rellab-db/rellab/internal/eval"
	"github.com/rellab-db/rellab/vecexec/internal/grouping"
	"github.com/rellab-db/rellab/vecexec/internal/window"
	"github.com/rellab-db/rellab/vector"
)

// stretch is the groups of one morsel of an input that is sorted by the keys. A group ends
// where the keys change, so no table is needed, and only the first and the last can go on in a neighbour.
type stretch struct {
	morsel       int
	keys         rowBuilder
	last         []vector.Value
	accumulators []function.Accumulator
	// kept is the bytes of the rows that the accumulators kept, when growth last looked.
	kept int
	// goesOn is set once the last group has moved on to the next stretch.
	goesOn bool
}

// arrivesSorted reports whether an aggregate reads a table that is stored in the order of its
// one key, and whether the groups would fit in memory even if each row were one.
func (a *aggregation) arrivesSorted(input algebra.Rel) bool {
	if filter, ok := input.(*algebra.Filter); ok {
		input = filter.Input
	}
	scan, ok := input.(*algebra.Scan)
	if !ok || len(a.Keys) != 1 || a.Sets != nil || slices.ContainsFunc(a.Calls, func(call algebra.AggregateCall) bool { return call.Fn.Kind == function.OtherAggregate || call.Distinct }) {
		return false
	}
	table := a.resident(scan)
	return table != nil && table.vector(a.Keys[0]).Sorted && !a.memory.passes(int64(table.Len*(8+32*len(a.Calls))), 4)
}

// aggregateSorted emits the groups in the order of the input.
func (a *aggregation) aggregateSorted(state *account, produce func(output) error) error {
	byWorker := make([][]*stretch, a.team.Threads)
	err := produce(newOutput(func(w *worker, in *eval.Batch) push {
		keys, firsts := readersOf(in, a.Keys), eval.NewBatch(in)
		firstKeys, adders := readersOf(firsts, a.Keys), make([]callAdder, len(a.Calls))
		for i, call := range a.Calls {
			adders[i] = compileCall(call, in)
		}
		var changes []bool
		var numbers, starts []int32
		return func() (err error) {
			if own := byWorker[w.index]; len(own) == 0 || own[len(own)-1].morsel != w.morsel {
				byWorker[w.index] = append(own, a.newStretch(w.morsel))
			}
			s := byWorker[w.index][len(byWorker[w.index])-1]
			if changes, err = s.findChanges(changes, keys, in.Len); err != nil {
				return err
			}
			numbers, starts = numberRuns(numbers, starts, changes, s.keys.len)
			if before := s.keys.bytes; len(starts) > 0 {
				firsts.Pick(starts)
				err = cmp.Or(s.keys.append(firstKeys, len(starts)), state.require(s.keys.bytes-before+32*len(starts)*len(a.Calls)))
			}
			for i := 0; i < len(adders) && err == nil; i++ {
				s.accumulators[i].Grow(s.keys.len)
				err = adders[i](s.accumulators[i], numbers)
			}
			return cmp.Or(err, state.require(stateCopies*s.growth()))
		}
	}, nil))
	if err != nil {
		return err
	}
	return a.emitStretches(slices.Concat(byWorker...))
}

func (a *aggregation) newStretch(morsel int) *stretch {
	s := &stretch{morsel: morsel, keys: newRowBuilder(a.Keys), last: make([]vector.Value, len(a.Keys))}
	for _, call := range a.Calls {
		s.accumulators = append(s.accumulators, grouping.NewAccumulator(a.team, call))
	}
	return s
}

// growth returns how many more bytes of their rows the accumulators keep than at the last call.
func (s *stretch) growth() int {
	before := s.kept
	s.kept = grouping.Kept(s.accumulators)
	return s.kept - before
}

// findChanges marks the rows of a batch that start a group.
func (s *stretch) findChanges(changes []bool, keys []*eval.Column, n int) ([]bool, error) {
	changes = vector.Sized(changes, n)
	clear(changes)
	for i, key := range keys {
		values := key.Get()
		changes[0] = changes[0] || s.keys.len == 0 || values.Value(0).Compare(s.last[i]) != 0
		s.last[i] = values.Value(n - 1)
		if err := window.MarkChanges(changes, values); err != nil {
			return nil, err
		}
	}
	return changes, nil
}

// numberRuns returns each row's group, given how many came before, and the rows that start one.
func numberRuns(numbers, starts []int32, changes []bool, before int) (_, _ []int32) {
	numbers, starts = vector.Sized(numbers, len(changes)), vector.Sized(starts, len(changes))
	added := 0
	for row, changed := range changes {
		starts[added] = int32(row)
		added += int(vector.Bit(changed))
		numbers[row] = int32(before + added - 1)
	}
	return numbers, starts[:added]
}

func (a *aggregation) emitStretches(stretches []*stretch) error {
	slices.SortFunc(stretches, func(s, t *stretch) int { return cmp.Compare(s.morsel, t.morsel) })
	chunks := make([]*vector.Chunk, len(stretches))
	for i, s := range stretches {
		chunks[i] = s.keys.chunk()
		if i == 0 {
			continue
		}
		before := stretches[i-1]
		before.goesOn = slices.EqualFunc(before.last, chunks[i].Columns, func(last vector.Value, v *vector.Vector) bool { return v.Value(0).Compare(last) == 0 })
		for j := 0; before.goesOn && j < len(a.Calls); j++ {
			if err := s.accumulators[j].Merge([]int32{0}, before.accumulators[j], []int32{int32(before.keys.len - 1)}); err != nil {
				return err
			}
		}
	}
	err := a.team.For(len(stretches), func(_, i int) error {
		for _, accumulator := range stretches[i].accumulators {
			values, err := accumulator.Result()
			if err != nil {
				return err
			}
			chunks[i].Columns = append(chunks[i].Columns, values)
		}
		chunks[i] = slice(chunks[i], 0, chunks[i].Len-int(vector.Bit(stretches[i].goesOn)))
		return nil
	})
	if err != nil {
		return err
	}
	return a.emit(chunks)
}
