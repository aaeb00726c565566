package window

import (
	"math"
	"slices"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/internal/eval"
	"github.com/rellab-db/rellab/internal/selection"
	"github.com/rellab-db/rellab/vecexec/internal/keys"
	"github.com/rellab-db/rellab/vecexec/internal/order"
	"github.com/rellab-db/rellab/vecexec/internal/pipeline"
	"github.com/rellab-db/rellab/vector"
)

// rankLimit returns n if a window only ranks rows, and where keeps just the first n of each partition. Otherwise it returns 0.
func rankLimit(r *algebra.Window, where algebra.Conjuncts) int {
	const most = 256
	if sortKeys := orderWithin(r); len(sortKeys) == 0 || !order.HasExactPrefix(sortKeys[0].Col.Type()) ||
		slices.ContainsFunc(r.Calls, func(call algebra.WindowCall) bool { return call.Window == nil || !call.Window.Ranks }) {
		return 0
	}
	for _, conjunct := range where {
		c, bounds, ok := eval.AsRange(conjunct)
		if ok && bounds.Max >= 1 && bounds.Max <= most && !r.Input.Props().Cols.Has(c.ID) {
			return int(bounds.Max)
		}
	}
	return 0
}

// prefilter drops most of the rows that cannot be among the first n of their partition. Each thread takes a range of
// the rows, and drops a row if n rows of its partition in that range come before it on the first sort key.
func (e Executor) prefilter(r *algebra.Window, rows *pipeline.Relation, n int) (*pipeline.Relation, error) {
	size := max((rows.Len+e.Runtime.Team().Threads-1)/e.Runtime.Team().Threads, 16*vector.BatchSize)
	kept := make([][]int32, (rows.Len+size-1)/size)
	partition, key := rows.Project(r.Partition, r.Partition).Chunk, orderWithin(r)[0]
	err := e.Runtime.Team().Ranges(rows.Len, size, func(_, start, end int) error {
		tops := partitionTops{n: n, partitions: keys.NewSet(pipeline.Types(r.Partition))}
		partitionOf, prefixes := make([]int32, end-start), order.Prefixes(nil, rows.Column(key.Col).Slice(start, end), key)
		for from := start; from < end; from += vector.BatchSize {
			if err := e.Runtime.Team().Context.Err(); err != nil {
				return err
			}
			if 4*len(tops.best) > end-start { // too few would be dropped
				kept[start/size] = selection.AppendRange(nil, start, end)
				return nil
			}
			batch := pipeline.Slice(partition, from, min(end, from+vector.BatchSize))
			copy(partitionOf[from-start:], tops.enter(batch, prefixes[from-start:][:batch.Len]))
		}
		var candidates []int32
		for i, prefix := range prefixes {
			if prefix <= tops.best[int(partitionOf[i])*n+n-1] {
				candidates = append(candidates, int32(start+i))
			}
		}
		kept[start/size] = candidates
		return nil
	})
	if all := slices.Concat(kept...); err == nil && 2*len(all) <= rows.Len {
		return &pipeline.Relation{Chunk: pipeline.Take(rows.Chunk, all), Schema: rows.Schema}, nil
	}
	return rows, err
}

// partitionTops has, for each partition, the n smallest key prefixes seen so far, in order.
type partitionTops struct {
	n          int
	partitions *keys.Set
	best       []int64
}

// enter records the key prefixes of some rows, and returns the number of each row's partition.
func (l *partitionTops) enter(rows *vector.Chunk, prefixes []int64) []int32 {
	numbers := l.partitions.Add(rows.Columns, rows.Len)
	for len(l.best) < l.n*l.partitions.Len() {
		l.best = append(l.best, math.MaxInt64)
	}
	for i, prefix := range prefixes {
		order.KeepSmallest(l.best[int(numbers[i])*l.n:][:l.n], prefix)
	}
	return numbers
}
