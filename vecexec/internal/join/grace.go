package join

import (
	"slices"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/internal/joinmethod"
	"github.com/rellab-db/rellab/vecexec/internal/pipeline"
	"github.com/rellab-db/rellab/vecexec/internal/spill"
)

// graceJoin is the Grace hash join: it partitions both sides on disk by the hash of their keys, and joins each pair of
// partitions. buffer has the build side.
func (e *Executor) graceJoin(r *algebra.Join, build algebra.Side, buffer *spill.Buffer, below pipeline.Demand, out pipeline.Output) error {
	probe := build.Other()
	var sides [2]*spill.Buffer
	sides[build], sides[probe] = buffer, e.Spills.NewBuffer(buffer.Operator(), below.Cols.Pick(r.Input(probe).Props().Output), buffer.Overhead())
	defer sides[probe].Close()
	key, n := partitionKey(r), 1
	if len(key[build]) > 0 {
		n = e.Spills.PartitionsFor(buffer.Blocks().Bytes(buffer.Overhead()))
	}
	var lists [2][]spill.Blocks
	var err error
	if lists[build], err = buffer.Repartition(key[build], n); err != nil {
		return err
	}
	lists[probe], err = sides[probe].Partition(key[probe], n, func(out pipeline.Output) error { return e.Inputs.Run(r.Input(probe), below, out) })
	for i := 0; i < n && err == nil; i++ {
		err = e.joinPartition(r, sides, [2]spill.Blocks{lists[0][i], lists[1][i]}, below.Cols, out)
	}
	return err
}

// partitionKey returns, for each side, the expressions to partition by. Rows that differ in them cannot affect each
// other's result.
func partitionKey(r *algebra.Join) (key [2][]algebra.Expr) {
	condition := r.On
	if !joinmethod.MarkMayBeNull(r) {
		condition = slices.Concat(r.On, r.Test)
	}
	for _, conjunct := range algebra.ConjunctsOf(condition...) {
		if equality, ok := algebra.AsEquality(conjunct, r.Left.Props().Cols, r.Right.Props().Cols); ok {
			key[algebra.Left] = append(key[algebra.Left], orNull(equality.Left))
			key[algebra.Right] = append(key[algebra.Right], orNull(equality.Right))
		}
	}
	return key
}

// joinPartition builds on the smaller side. If even that is too large, because of skew or because there is no key, it
// builds on one slice at a time and reads the probe side again for each. The sliced side must be the preserved one, so
// a full join cannot be sliced.
func (e *Executor) joinPartition(
	r *algebra.Join, sides [2]*spill.Buffer, lists [2]spill.Blocks, cols algebra.ColSet, out pipeline.Output,
) error {
	perRow, room := sides[0].Overhead(), e.Spills.Quota()
	build := algebra.Right
	if !joinmethod.MarkMayBeNull(r) && lists[algebra.Left].Bytes(perRow) < lists[algebra.Right].Bytes(perRow) {
		build = algebra.Left
	}
	sliced := lists[build].Bytes(perRow) > room && r.Kind != algebra.FullJoin && !joinmethod.MarkMayBeNull(r)
	if sliced && r.Kind == algebra.RightJoin {
		build = algebra.Right
	} else if sliced && r.Kind != algebra.InnerJoin {
		build = algebra.Left
	}
	probe := build.Other()
	for first, left := true, lists[build]; first || len(left) > 0; first = false {
		some := left
		left = nil
		if sliced {
			some, left = some.Cut(perRow, room)
		}
		err := sides[build].WithLoaded(some, func(rows *pipeline.Relation) error {
			j := e.newHashJoin(r, build)
			if err := j.index(rows); err != nil {
				return err
			}
			return j.probeWith(cols, out, func(filters []pipeline.RuntimeFilter, out pipeline.Output) error {
				return e.Spills.ScanBlocks(sides[probe].Columns(), lists[probe], pipeline.Demand{Cols: cols, Filters: filters}, out)
			})
		})
		if err != nil {
			return err
		}
	}
	return nil
}
