package vecexec

import (
	"slices"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/vecexec/internal/order"
	"github.com/rellab-db/rellab/vecexec/internal/spill"
	"github.com/rellab-db/rellab/vector"
)

// externalSort sorts rows that are on disk. It sorts as many as fit at a time, and writes
// them out again in small blocks. Then it reads those blocks in the order of their first
// rows: whatever comes before the first row of the next block is final. So the merge is a
// series of sorts in memory, which are parallel, and no key can make it uneven.
type externalSort struct {
	*executor
	// runs has a last column with each row's place in the input, which is also the last key.
	runs *hoard
	keys []algebra.SortKey
	// firsts has the keys of the first row of each of the runs' blocks.
	firsts  rowBuilder
	index   *account
	columns []*algebra.Column
}

// sortedRows receives the next rows of a sort: those of rows that sorted lists.
type sortedRows func(rows *relation, sorted []int32) error

func (e *executor) sortSpilled(held *hoard, keys []algebra.SortKey, place *algebra.Column, emit sortedRows) error {
	s := &externalSort{executor: e, keys: append(slices.Clip(keys), algebra.SortKey{Col: place})}
	s.runs = e.newHoard(held.operator, append(slices.Clip(held.columns), place), held.perRow)
	s.runs.file = spill.NewFile(typesOf(s.runs.columns))
	defer s.runs.close()
	for _, key := range s.keys {
		s.columns = append(s.columns, key.Col)
	}
	s.firsts, s.index = newRowBuilder(s.columns), e.newAccount(held.operator)
	defer s.index.release()
	runs, done := held.blocks.weight(held.perRow)/e.workRoom()+1, 0
	for left := held.blocks; len(left) > 0; {
		var some blocks
		some, left = left.cut(held.perRow, e.workRoom())
		// Up to one block of each run waits in memory during the merge.
		blockBytes := min(max(e.workRoom()/(2*runs), 1<<10), 1<<20)
		err := e.withLoaded(held, some, func(rows *relation) error {
			done += rows.Len
			return s.writeRun(rows, done-rows.Len, max(blockBytes*rows.Len/some.weight(held.perRow), 1))
		})
		if err != nil {
			return err
		}
	}
	held.close()
	return s.merge(emit)
}

func (s *externalSort) writeRun(rows *relation, firstPlace, rowsEach int) error {
	sorted, err := order.Sort(s.team, rows.sortKeys(s.keys[:len(s.keys)-1]), rows.Len)
	if err != nil {
		return err
	}
	places := vector.New(vector.BigInt, rows.Len)
	for i := range places.Ints() {
		places.Ints()[i] = int64(firstPlace + i)
	}
	rows = &relation{&vector.Chunk{Len: rows.Len, Columns: append(rows.Columns, places)}, s.runs.columns}
	var firsts []int32
	for from := 0; from < rows.Len; from += rowsEach {
		firsts = append(firsts, sorted[from])
	}
	firstKeys := take(rows.renamed(s.columns, s.columns).Chunk, firsts)
	if err := s.index.require(2 * footprint(firstKeys)); err != nil { // They are copied as they grow.
		return err
	}
	s.firsts.appendChunk(firstKeys)
	written := make(blocks, len(firsts))
	err = s.team.Ranges(rows.Len, rowsEach, func(_, from, to int) (err error) {
		written[from/rowsEach], err = s.runs.file.Write(take(rows.Chunk, sorted[from:to]))
		s.memory.churn(written[from/rowsEach].Size)
		return err
	})
	s.runs.blocks = append(s.runs.blocks, written...)
	return err
}

func (s *externalSort) merge(emit sortedRows) error {
	byFirstRow, err := order.Sort(s.team, order.Keys(s.keys, s.firsts.chunk().Columns), s.firsts.len)
	if err != nil {
		return err
	}
	left := make(blocks, len(byFirstRow))
	for i, block := range byFirstRow {
		left[i] = s.runs.blocks[block]
	}
	var waiting []*vector.Chunk
	for len(left) > 0 {
		var some blocks
		some, left = left.cut(s.runs.perRow, s.workRoom()/2)
		chunks, err := s.readBlocks(some)
		if err != nil {
			return err
		}
		rows, err := s.concatenate(s.runs.columns, append(waiting, chunks...))
		if err != nil {
			return err
		}
		sorted, err := order.Sort(s.team, rows.sortKeys(s.keys), rows.Len)
		if err != nil {
			return err
		}
		final := len(sorted)
		if len(left) > 0 { // no row still on disk comes before the first of the last block read
			final = slices.Index(sorted, int32(rows.Len-some[len(some)-1].Rows)) + 1
		}
		rest := newRowBuilder(s.runs.columns)
		rest.appendChunk(take(rows.Chunk, sorted[final:]))
		waiting = []*vector.Chunk{rest.chunk()}
		s.runs.release()
		if err := s.runs.require(some.weight(s.runs.perRow) + rest.bytes); err != nil {
			return err
		}
		if err := emit(rows, sorted[:final]); err != nil {
			return err
		}
	}
	return nil
}
