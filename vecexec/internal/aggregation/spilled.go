package aggregation

import (
	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/vecexec/internal/grouping"
	"github.com/rellab-db/rellab/vecexec/internal/keys"
	"github.com/rellab-db/rellab/vecexec/internal/pipeline"
	"github.com/rellab-db/rellab/vecexec/internal/spill"
)

// finishSpilled ends an aggregation that has some groups in memory, which take size bytes, and the rest of its input
// on disk. Both are partitioned by the same hash, and merged partition by partition. No accumulator is ever written
// out, so this works for any aggregate function.
func (a *aggregation) finishSpilled(held []*grouping.Groups, size int, overflow *spill.Buffer) error {
	groups := 1
	for _, part := range held {
		groups += part.Keys.Len()
	}
	// At worst each row is a new group. Merging them takes as much memory again.
	weight := 2 * (size + overflow.Blocks().Bytes(min(size/groups, 16*(len(a.Keys)+len(a.Calls))+48)))
	sets := a.Sets
	if sets == nil {
		sets = []algebra.ColSet{algebra.SetOf(a.Keys...)}
	}
	for index, set := range sets {
		key, n := set.Pick(a.Keys), 1
		if len(key) > 0 {
			n = a.spills.PartitionsFor(weight)
		}
		if err := a.finishSet(index, key, n, held, overflow); err != nil {
			return err
		}
	}
	return nil
}

func (a *aggregation) finishSet(index int, key []*algebra.Column, n int, held []*grouping.Groups, overflow *spill.Buffer) error {
	lists, err := overflow.Repartition(algebra.Exprs(key), n)
	if err != nil {
		return err
	}
	split, err := grouping.Split(a.runtime.Team(), held, pipeline.Positions(key, a.Keys), n, keys.ForDisk)
	if err != nil {
		return err
	}
	state := a.runtime.NewAccount(aggregateName)
	defer state.Release()
	for i, list := range lists {
		state.Release()
		parts, err := a.accumulate(key, state, nil, func(out pipeline.Output) error {
			return a.spills.ScanBlocks(a.reads, list, pipeline.Demand{Cols: algebra.SetOf(a.reads...)}, out)
		})
		if err != nil {
			return err
		}
		earlier := a.newGroups(key)
		if err := split.MergeInto(earlier, i, 0); err != nil {
			return err
		}
		if parts, err = a.combine(append([]*grouping.Groups{earlier}, parts...), key, key); err != nil {
			return err
		}
		if err := a.emitGroups(parts, index); err != nil {
			return err
		}
	}
	return nil
}
