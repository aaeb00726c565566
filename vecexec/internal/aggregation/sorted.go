package aggregation

import (
	"cmp"
	"slices"

	"github.com/rellab-db/rellab/function"
	"github.com/rellab-db/rellab/internal/eval"
	"github.com/rellab-db/rellab/internal/slice"
	"github.com/rellab-db/rellab/vecexec/internal/frame"
	"github.com/rellab-db/rellab/vecexec/internal/grouping"
	"github.com/rellab-db/rellab/vecexec/internal/memory"
	"github.com/rellab-db/rellab/vecexec/internal/pipeline"
	"github.com/rellab-db/rellab/vector"
)

// sortedRun is the groups of one morsel of an input that is sorted by the keys. A group ends where the keys change, so
// no hash table is needed. Only the first and the last group can continue in a neighbouring morsel.
type sortedRun struct {
	morsel       int
	keys         pipeline.RowBuilder
	last         []vector.Value
	accumulators []function.Accumulator
	// kept is the bytes of input that the accumulators held at the last call of growth.
	kept int
	// continues is set once the last group has been merged into the next run.
	continues bool
}

// aggregateSorted emits the groups in the order of the input.
func (a *aggregation) aggregateSorted(state *memory.Account, produce func(pipeline.Output) error) error {
	byWorker := make([][]*sortedRun, a.runtime.Team().Threads)
	err := produce(pipeline.NewOutput(func(w *pipeline.Worker, in *eval.Batch) pipeline.Push {
		keys, firsts := pipeline.Readers(in, a.Keys), eval.NewBatch(in)
		firstKeys, adders := pipeline.Readers(firsts, a.Keys), make([]CallAdder, len(a.Calls))
		for i, call := range a.Calls {
			adders[i] = CompileCall(call, in)
		}
		var changes []bool
		var numbers, starts []int32
		return func() (err error) {
			if own := byWorker[w.Index]; len(own) == 0 || own[len(own)-1].morsel != w.Morsel {
				byWorker[w.Index] = append(own, a.newSortedRun(w.Morsel))
			}
			s := byWorker[w.Index][len(byWorker[w.Index])-1]
			if changes, err = s.findChanges(changes, keys, in.Len); err != nil {
				return err
			}
			numbers, starts = numberRuns(numbers, starts, changes, s.keys.Len())
			if before := s.keys.Bytes(); len(starts) > 0 {
				firsts.Pick(starts)
				err = cmp.Or(s.keys.Append(firstKeys, len(starts)), state.Require(s.keys.Bytes()-before+32*len(starts)*len(a.Calls)))
			}
			for i := 0; i < len(adders) && err == nil; i++ {
				s.accumulators[i].Grow(s.keys.Len())
				err = adders[i](s.accumulators[i], numbers)
			}
			return cmp.Or(err, state.Require(stateCopies*s.growth()))
		}
	}, nil))
	if err != nil {
		return err
	}
	return a.emitSortedRuns(slices.Concat(byWorker...))
}

func (a *aggregation) newSortedRun(morsel int) *sortedRun {
	s := &sortedRun{morsel: morsel, keys: pipeline.NewRowBuilder(a.Keys), last: make([]vector.Value, len(a.Keys))}
	for _, call := range a.Calls {
		s.accumulators = append(s.accumulators, grouping.NewAccumulator(a.runtime.Team(), call))
	}
	return s
}

// growth returns how many more bytes of their rows the accumulators keep than at the last call.
func (s *sortedRun) growth() int {
	before := s.kept
	s.kept = grouping.Kept(s.accumulators)
	return s.kept - before
}

// findChanges marks the rows of a batch that start a group.
func (s *sortedRun) findChanges(changes []bool, keys []*eval.Column, n int) ([]bool, error) {
	changes = slice.Sized(changes, n)
	clear(changes)
	for i, key := range keys {
		values := key.Get()
		changes[0] = changes[0] || s.keys.Len() == 0 || values.Value(0).Compare(s.last[i]) != 0
		s.last[i] = values.Value(n - 1)
		if err := frame.MarkChanges(changes, values); err != nil {
			return nil, err
		}
	}
	return changes, nil
}

// numberRuns returns each row's group, given how many groups came before the batch, and the rows that start a group.
func numberRuns(numbers, starts []int32, changes []bool, before int) (_, _ []int32) {
	numbers, starts = slice.Sized(numbers, len(changes)), slice.Sized(starts, len(changes))
	added := 0
	for row, changed := range changes {
		starts[added] = int32(row)
		added += int(vector.Bit(changed))
		numbers[row] = int32(before + added - 1)
	}
	return numbers, starts[:added]
}

func (a *aggregation) emitSortedRuns(runs []*sortedRun) error {
	slices.SortFunc(runs, func(s, t *sortedRun) int { return cmp.Compare(s.morsel, t.morsel) })
	chunks := make([]*vector.Chunk, len(runs))
	for i, s := range runs {
		chunks[i] = s.keys.Chunk()
		if i == 0 {
			continue
		}
		before := runs[i-1]
		startsWith := func(last vector.Value, v *vector.Vector) bool { return v.Value(0).Compare(last) == 0 }
		before.continues = slices.EqualFunc(before.last, chunks[i].Columns, startsWith)
		for j := 0; before.continues && j < len(a.Calls); j++ {
			if err := s.accumulators[j].Merge([]int32{0}, before.accumulators[j], []int32{int32(before.keys.Len() - 1)}); err != nil {
				return err
			}
		}
	}
	err := a.runtime.Team().For(len(runs), func(_, i int) error {
		for _, accumulator := range runs[i].accumulators {
			values, err := accumulator.Result()
			if err != nil {
				return err
			}
			chunks[i].Columns = append(chunks[i].Columns, values)
		}
		chunks[i] = pipeline.Slice(chunks[i], 0, chunks[i].Len-int(vector.Bit(runs[i].continues)))
		return nil
	})
	if err != nil {
		return err
	}
	return a.emit(chunks)
}
