package sorting

import (
	"slices"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/vecexec/internal/memory"
	"github.com/rellab-db/rellab/vecexec/internal/order"
	"github.com/rellab-db/rellab/vecexec/internal/pipeline"
	"github.com/rellab-db/rellab/vecexec/internal/spill"
	"github.com/rellab-db/rellab/vector"
)

// externalSort sorts rows that are on disk. It sorts as many as fit at a time, and writes each such run in small
// blocks. Then it reads the blocks in the order of their first rows: whatever sorts before the first row of the next
// block is final. So the merge is a series of parallel sorts in memory, which skewed keys cannot unbalance.
type externalSort struct {
	runtime *pipeline.Runtime
	spills  *spill.Manager
	// runs has an extra column with each row's position in the input. That is the last key, which makes the sort
	// stable.
	runs   *spill.Buffer
	blocks spill.Blocks
	keys   []algebra.SortKey
	// firsts has the keys of the first row of each of the runs' blocks.
	firsts  pipeline.RowBuilder
	index   *memory.Account
	columns []*algebra.Column
}

// sortedRows receives the next rows of a sort. sorted lists them, in order, as rows of the relation.
type sortedRows func(rows *pipeline.Relation, sorted []int32) error

func (e Executor) sortSpilled(buffer *spill.Buffer, keys []algebra.SortKey, place *algebra.Column, emit sortedRows) error {
	s := &externalSort{runtime: e.Runtime, spills: e.Spills, keys: append(slices.Clip(keys), algebra.SortKey{Col: place})}
	s.runs = e.Spills.NewBuffer(buffer.Operator(), append(slices.Clip(buffer.Columns()), place), buffer.Overhead())
	defer s.runs.Close()
	for _, key := range s.keys {
		s.columns = append(s.columns, key.Col)
	}
	s.firsts, s.index = pipeline.NewRowBuilder(s.columns), e.Runtime.NewAccount(buffer.Operator())
	defer s.index.Release()
	runs, done := buffer.Blocks().Bytes(buffer.Overhead())/e.Spills.Quota()+1, 0
	for left := buffer.Blocks(); len(left) > 0; {
		var some spill.Blocks
		some, left = left.Cut(buffer.Overhead(), e.Spills.Quota())
		// Up to one block of each run waits in memory during the merge.
		blockBytes := min(max(e.Spills.Quota()/(2*runs), 1<<10), 1<<20)
		err := buffer.WithLoaded(some, func(rows *pipeline.Relation) error {
			done += rows.Len
			return s.writeRun(rows, done-rows.Len, max(blockBytes*rows.Len/some.Bytes(buffer.Overhead()), 1))
		})
		if err != nil {
			return err
		}
	}
	buffer.Close()
	return s.merge(emit)
}

func (s *externalSort) writeRun(rows *pipeline.Relation, firstPlace, rowsEach int) error {
	sorted, err := order.Sort(s.runtime.Team(), rows.SortKeys(s.keys[:len(s.keys)-1]), rows.Len)
	if err != nil {
		return err
	}
	places := vector.New(vector.BigInt, rows.Len)
	for i := range places.Ints() {
		places.Ints()[i] = int64(firstPlace + i)
	}
	rows = &pipeline.Relation{Chunk: &vector.Chunk{Len: rows.Len, Columns: append(rows.Columns, places)}, Schema: s.runs.Columns()}
	var firsts []int32
	for from := 0; from < rows.Len; from += rowsEach {
		firsts = append(firsts, sorted[from])
	}
	firstKeys := pipeline.Take(rows.Project(s.columns, s.columns).Chunk, firsts)
	if err := s.index.Require(2 * pipeline.Footprint(firstKeys)); err != nil { // They are copied as they grow.
		return err
	}
	s.firsts.AppendChunk(firstKeys)
	written := make(spill.Blocks, len(firsts))
	err = s.runtime.Team().Ranges(rows.Len, rowsEach, func(_, from, to int) (err error) {
		written[from/rowsEach], err = s.runs.WriteBlock(pipeline.Take(rows.Chunk, sorted[from:to]))
		return err
	})
	s.blocks = append(s.blocks, written...)
	return err
}

func (s *externalSort) merge(emit sortedRows) error {
	byFirstRow, err := order.Sort(s.runtime.Team(), order.Keys(s.keys, s.firsts.Chunk().Columns), s.firsts.Len())
	if err != nil {
		return err
	}
	left := make(spill.Blocks, len(byFirstRow))
	for i, block := range byFirstRow {
		left[i] = s.blocks[block]
	}
	var waiting []*vector.Chunk
	for len(left) > 0 {
		var some spill.Blocks
		some, left = left.Cut(s.runs.Overhead(), s.spills.Quota()/2)
		chunks, err := s.spills.ReadBlocks(some)
		if err != nil {
			return err
		}
		rows, err := s.runtime.Concatenate(s.runs.Columns(), append(waiting, chunks...))
		if err != nil {
			return err
		}
		sorted, err := order.Sort(s.runtime.Team(), rows.SortKeys(s.keys), rows.Len)
		if err != nil {
			return err
		}
		final := len(sorted)
		if len(left) > 0 { // no row still on disk comes before the first of the last block read
			final = slices.Index(sorted, int32(rows.Len-some[len(some)-1].Rows)) + 1
		}
		rest := pipeline.NewRowBuilder(s.runs.Columns())
		rest.AppendChunk(pipeline.Take(rows.Chunk, sorted[final:]))
		waiting = []*vector.Chunk{rest.Chunk()}
		s.runs.Release()
		if err := s.runs.Require(some.Bytes(s.runs.Overhead()) + rest.Bytes()); err != nil {
			return err
		}
		if err := emit(rows, sorted[:final]); err != nil {
			return err
		}
	}
	return nil
}
