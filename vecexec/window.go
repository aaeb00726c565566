package vecexec

import (
	"slices"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/internal/eval"
	"github.com/rellab-db/rellab/vecexec/internal/order"
	"github.com/rellab-db/rellab/vecexec/internal/window"
	"github.com/rellab-db/rellab/vector"
)

// window spills by the hash of the partition keys, so each partition must fit in memory.
func (e *executor) window(r *algebra.Window, d demand, out output) error {
	ranks := wantedRanks(r, d.where)
	d, out = e.applyHere(d, algebra.SetOf(r.Partition...), out)
	d.cols = d.cols.Union(r.Props().Uses)
	const bytesPerRow = 64 // to sort, and for partitions, peers and frames
	held := e.newHoard("a window", d.cols.Pick(r.Input.Props().Output), bytesPerRow+32*len(r.Calls))
	defer held.close()
	if err := e.fill(held, r.Input, d.filters); err != nil {
		return err
	} else if held.rows != nil {
		return e.windowOver(r, held.rows, ranks, out)
	}
	n := 1
	if len(r.Partition) > 0 {
		n = e.partitionsFor(held.blocks.weight(held.perRow))
	}
	lists, err := e.repartition(held, algebra.Exprs(r.Partition), n)
	for i := 0; i < len(lists) && err == nil; i++ {
		err = e.withLoaded(held, lists[i], func(rows *relation) error { return e.windowOver(r, rows, ranks, out) })
	}
	return err
}

// windowOver sorts the rows, and makes each morsel of whole partitions.
// If ranks is not 0, only so many rows of each are wanted.
func (e *executor) windowOver(r *algebra.Window, rows *relation, ranks int, out output) (err error) {
	if ranks > 0 && rows.Len > vector.BatchSize {
		rows, err = e.contenders(r, rows, ranks)
	}
	if err != nil || rows.Len == 0 {
		return err
	}
	var keys []algebra.SortKey
	for _, c := range r.Partition {
		keys = append(keys, algebra.SortKey{Col: c})
	}
	sorted, err := order.Sort(e.team, rows.sortKeys(slices.Concat(keys, orderWithin(r))), rows.Len)
	if err != nil {
		return err
	}
	starts, err := e.partitionStarts(rows, r.Partition, sorted)
	if err != nil {
		return err
	}
	cuts := []int{0}
	for row, isStart := range starts {
		if isStart && row >= cuts[len(cuts)-1]+4*vector.BatchSize {
			cuts = append(cuts, row)
		}
	}
	cuts = append(cuts, rows.Len)
	return e.drive(len(cuts)-1, out, func(w *worker) func(int) error {
		batch := e.newBatch()
		rows.addTo(batch)
		extended := eval.NewBatch(batch)
		var added []*eval.Column
		for _, call := range r.Calls {
			added = append(added, extended.Add(call.Col, nil))
		}
		pass := out.consume(w, extended)
		return func(morsel int) error {
			from, to := cuts[morsel], cuts[morsel+1]
			team := e.team
			if (to-from)*team.Threads <= rows.Len || to-from < 4*vector.BatchSize { // the other threads have morsels of their own
				team = team.Alone()
			}
			computed := e.newAccount("a window")
			defer computed.release()
			results, err := window.Compute(team, r.WindowSpec, func() *eval.Batch {
				partitions := e.partitionBudget().NewBatch(nil)
				rows.addTo(partitions)
				partitions.Pair(nil, sorted[from:to])
				return partitions
			}, starts[from:to], computed.require)
			if err != nil {
				return err
			}
			for i, column := range added {
				column.Source = results[i]
			}
			done := 0
			return e.pushRows(batch, sorted[from:to], func() error {
				extended.Range(done, done+batch.Len)
				done += batch.Len
				return pass()
			})
		}
	})
}

// partitionBudget is for the arguments of a window's calls. They are computed for whole partitions, so smaller batches would not help.
func (e *executor) partitionBudget() eval.Budget {
	budget := e.budget
	budget.Allows = func(bytes, _ int) bool { return bytes <= 4*workingRoom || !e.memory.passes(int64(bytes), 2) }
	return budget
}

// orderWithin returns those of a window's sort keys that can vary within a partition.
func orderWithin(r *algebra.Window) []algebra.SortKey {
	return slices.DeleteFunc(slices.Clone(r.Order), func(key algebra.SortKey) bool { return indexOf(r.Partition, key.Col) >= 0 })
}

// partitionStarts marks the places in sorted where one of columns changes, and the first.
func (e *executor) partitionStarts(rows *relation, columns []*algebra.Column, sorted []int32) ([]bool, error) {
	starts := make([]bool, len(sorted))
	starts[0] = true
	return starts, e.team.Ranges(len(sorted)-1, 4*vector.BatchSize, func(_, from, to int) error {
		for _, c := range columns {
			if err := window.MarkChanges(starts[from:to+1], rows.vector(c).Take(sorted[from:to+1])); err != nil {
				return err
			}
		}
		return nil
	})
}
