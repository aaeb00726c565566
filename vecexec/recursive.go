package vecexec

import (
	"cmp"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/vecexec/internal/keys"
	"github.com/rellab-db/rellab/vecexec/internal/pipeline"
	"github.com/rellab-db/rellab/vector"
)

// recursive pushes the rows of each round as it goes, so that a LIMIT can stop a recursion that would never end.
func (e *executor) recursive(r *algebra.Recursive, d pipeline.Demand, out pipeline.Output) error {
	// Each push compiles the pipeline above, so small rounds are collected, and pushed after 1, 2, 4, 8 and so on
	// rounds.
	waiting, rounds := pipeline.NewRowBuilder(r.Columns), 0
	flush := func() error {
		rows := waiting.Chunk()
		waiting = pipeline.NewRowBuilder(r.Columns)
		return e.runtime.Scan(r.Columns, []*vector.Chunk{rows}, d, out)
	}
	var above error
	err := e.eachRound(r, func(round *vector.Chunk) error {
		waiting.AppendChunk(round)
		rounds++
		if waiting.Len() >= vector.BatchSize || rounds&(rounds-1) == 0 {
			above = flush()
		}
		return above
	})
	if above != nil {
		return above
	}
	return cmp.Or(flush(), err)
}

func (e *executor) eachRound(r *algebra.Recursive, emit func(*vector.Chunk) error) error {
	defer e.joins.CacheBuildSides()()
	outer := e.work[r.Table]
	defer func() { e.work[r.Table] = outer }()
	seen, state := keys.NewSet(pipeline.Types(r.Columns)), e.runtime.NewAccount("a recursive union")
	defer state.Release()
	// All rows so far count against the limit, as if they were held, so that an endless recursion fails.
	const roundBytes = 128
	var yielded int64
	for branch := r.Seed; ; branch = r.Step {
		rows, err := e.spills.Materialize(state, e, branch.Input, algebra.SetOf(branch.Columns...).Pick(branch.Input.Props().Output), nil)
		if err != nil {
			return err
		}
		round := rows.Project(r.Columns, branch.Columns).Chunk
		if !r.All && round.Len > 0 {
			seen.Add(round.Columns, round.Len)
			round = pipeline.Take(round, seen.Fresh())
		}
		state.Release()
		if round.Len == 0 {
			return nil
		}
		yielded += int64(roundBytes + pipeline.Footprint(round))
		if e.runtime.Memory().Exceeds(yielded, 1) {
			return e.runtime.Memory().Exhausted(state.Operator())
		}
		if err := cmp.Or(state.Require(seen.Bytes()+pipeline.Footprint(round)), emit(round)); err != nil {
			return err
		}
		e.work[r.Table] = round
	}
}
