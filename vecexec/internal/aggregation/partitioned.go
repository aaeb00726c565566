package aggregation

import (
	"math/bits"

	"github.com/rellab-db/rellab/internal/selection"
	"github.com/rellab-db/rellab/vecexec/internal/grouping"
	"github.com/rellab-db/rellab/vecexec/internal/keys"
	"github.com/rellab-db/rellab/vecexec/internal/pipeline"
	"github.com/rellab-db/rellab/vector"
)

// reducesPoorly reports whether a worker's hash table has outgrown the cache without reducing the rows much. It is
// then quicker to buffer the remaining rows, and to aggregate them partition by partition.
func reducesPoorly(groups *grouping.Groups, rows int) bool {
	const cachedGroups = 1 << 16
	return groups.Keys.Len() > cachedGroups && 3*groups.Keys.Len() > 2*rows && !groups.Keys.IsDirect()
}

// finishPartitioned ends an aggregation that has some groups, and the rest of its input in memory.
func (a *aggregation) finishPartitioned(held []*grouping.Groups, rest *pipeline.Relation) error {
	const partitionRows, stripRows = 1 << 15, 1 << 17
	n := 1 << min(bits.Len(uint(rest.Len/partitionRows)), 10)
	split, err := grouping.Split(a.runtime.Team(), held, pipeline.Positions(a.Keys, a.Keys), n, keys.ForDisk)
	if err != nil {
		return err
	}
	// Each strip of the rows is sorted by partition on its own.
	strips := make([]struct{ starts, rows []int32 }, (rest.Len+stripRows-1)/stripRows)
	key := rest.Project(a.Keys, a.Keys).Chunk
	err = a.runtime.Team().Ranges(rest.Len, stripRows, func(_, from, to int) error {
		strip := &strips[from/stripRows]
		strip.starts, strip.rows = selection.SortByCounting(nil, nil, keys.Partition(pipeline.Slice(key, from, to).Columns, to-from, n, keys.ForDisk), n)
		for i := range strip.rows {
			strip.rows[i] += int32(from)
		}
		return nil
	})
	if err != nil {
		return err
	}
	chunks, workers := make([]*vector.Chunk, n), make([]struct {
		feeder *feeder
		rows   []int32
	}, a.runtime.Team().Threads)
	err = a.runtime.Team().For(n, func(worker, partition int) (err error) {
		w, groups := &workers[worker], a.newGroups(a.Keys)
		if w.feeder == nil {
			batch := a.runtime.NewBatch()
			rest.AddTo(batch)
			w.feeder = a.newFeeder(groups, a.Keys, batch)
		} else {
			groups.Keys.Recycle(w.feeder.groups.Keys)
		}
		w.feeder.groups, w.rows = groups, w.rows[:0]
		for _, strip := range strips {
			w.rows = append(w.rows, strip.rows[strip.starts[partition]:strip.starts[partition+1]]...)
		}
		if err := split.MergeInto(groups, partition, len(w.rows)); err != nil {
			return err
		}
		if err := a.runtime.PushRows(w.feeder.in, w.rows, w.feeder.push); err != nil {
			return err
		}
		chunks[partition], err = groups.Result()
		return err
	})
	if err != nil {
		return err
	}
	return a.emit(chunks)
}
