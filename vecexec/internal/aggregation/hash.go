package aggregation

import (
	"errors"
	"slices"
	"sync/atomic"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/internal/eval"
	"github.com/rellab-db/rellab/vecexec/internal/grouping"
	"github.com/rellab-db/rellab/vecexec/internal/memory"
	"github.com/rellab-db/rellab/vecexec/internal/pipeline"
	"github.com/rellab-db/rellab/vecexec/internal/spill"
	"github.com/rellab-db/rellab/vector"
)

// aggregation is an Aggregate as it runs. Calls whose results nothing reads have been removed.
type aggregation struct {
	runtime *pipeline.Runtime
	spills  *spill.Manager
	// streams is set if batches end by chance, so that no result may depend on where they do.
	streams bool
	algebra.AggregateSpec
	// reads is the columns that it needs of its input.
	reads []*algebra.Column
	// groupLimit, if it is not 0, is how many groups are enough. It is set only if there are no calls, which would need
	// all rows.
	groupLimit int64
	// emit pushes some of the results.
	emit func(chunks []*vector.Chunk) error
}

const aggregateName = "an aggregate"

// stateCopies is how many times the state of groups that cannot be spilled counts. It is copied
// as it grows, when the workers' states are merged, and to make the result.
const stateCopies = 4

// accumulate pre-aggregates the rows that produce pushes, and returns each worker's groups. Once those fill the
// memory, or reduce the rows too little, all further rows go to overflow as they are. If overflow is nil, running out
// of memory is an error.
func (a *aggregation) accumulate(
	keys []*algebra.Column, state *memory.Account, overflow *spill.Buffer, produce func(pipeline.Output) error,
) ([]*grouping.Groups, error) {
	threads := a.runtime.Team().Threads
	parts, sizes, rows := make([]*grouping.Groups, threads), make([]int, threads), make([]int, threads)
	var full atomic.Bool
	var collector *spill.Collector
	if overflow != nil && len(keys) > 0 {
		collector = overflow.NewCollector()
	}
	err := produce(pipeline.NewOutput(func(w *pipeline.Worker, in *eval.Batch) pipeline.Push {
		if parts[w.Index] == nil {
			parts[w.Index] = a.newGroups(keys)
		}
		feeder := a.newFeeder(parts[w.Index], keys, in)
		var divert pipeline.Push
		return func() error {
			if full.Load() {
				if divert == nil {
					divert = collector.Compile(w, in)
				}
				return divert()
			}
			if err := feeder.push(); err != nil {
				return err
			}
			if a.groupLimit > 0 && collector != nil && int64(parts[w.Index].Keys.Len()) >= a.groupLimit {
				return groupLimitReached{a}
			}
			grown := parts[w.Index].Bytes() - sizes[w.Index]
			sizes[w.Index] += grown
			if collector == nil {
				return state.Require(stateCopies * grown)
			}
			rows[w.Index] += in.Len
			if grown > 0 && state.Add(grown) {
				collector.StartSpilling()
				full.Store(true)
			} else if a.Sets == nil && reducesPoorly(parts[w.Index], rows[w.Index]) {
				full.Store(true)
			}
			return nil
		}
	}, nil))
	if errors.Is(err, groupLimitReached{a}) {
		err = nil
	}
	if err == nil && full.Load() {
		err = collector.Finish()
	}
	return slices.DeleteFunc(parts, func(part *grouping.Groups) bool { return part == nil }), err
}

// groupLimitReached stops the input of an aggregation.
type groupLimitReached struct{ of *aggregation }

func (groupLimitReached) Error() string { return "the limit on the number of groups is reached" }

func (a *aggregation) newGroups(keys []*algebra.Column) *grouping.Groups {
	return grouping.New(a.runtime.Team(), pipeline.Types(keys), a.Calls)
}

// combine merges parts, which are grouped by from, into groups by keys.
func (a *aggregation) combine(parts []*grouping.Groups, from, keys []*algebra.Column) ([]*grouping.Groups, error) {
	return grouping.Combine(a.runtime.Team(), parts, pipeline.Positions(keys, from), func() *grouping.Groups { return a.newGroups(keys) })
}

// emitGroups pushes the results of parts. If there are grouping sets, index says by which of them parts are grouped.
func (a *aggregation) emitGroups(parts []*grouping.Groups, index int) error {
	chunks := make([]*vector.Chunk, len(parts))
	err := a.runtime.Team().For(len(parts), func(_, i int) (err error) {
		chunks[i], err = parts[i].Result()
		if err == nil && a.Sets != nil {
			a.padKeys(chunks[i], index)
		}
		return err
	})
	if err != nil {
		return err
	}
	return a.emit(chunks)
}

func (a *aggregation) emitAllSets(parts []*grouping.Groups) error {
	if a.Sets != nil {
		return a.groupingSets(parts)
	}
	return a.emitGroups(parts, 0)
}
