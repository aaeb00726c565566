package vecexec

import (
	"errors"
	"math"
	"slices"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/internal/eval"
	"github.com/rellab-db/rellab/vecexec/internal/order"
	"github.com/rellab-db/rellab/vector"
)

func (e *executor) sort(s *algebra.Sort, d demand, out output) error {
	var passable algebra.ColSet
	if !s.Cuts() {
		passable = s.Props().Cols
	}
	d, out = e.applyHere(d, passable, out)
	d.cols = d.cols.Union(s.Props().Uses)
	end := int64(math.MaxInt64)
	if s.Limit != algebra.NoLimit {
		end = s.Offset + min(s.Limit, end-s.Offset)
	}
	switch {
	case s.Limit == 0:
		return nil
	case len(s.Keys) == 0:
		return e.limit(s, end, d, out)
	}
	var done int64
	emit := func(rows *relation, sorted []int32) error {
		first, n := done, int64(len(sorted))
		err := e.pushSorted(rows, sorted[min(max(s.Offset-first, 0), n):min(end-first, n)], out)
		if done += n; err == nil && done >= end {
			return limitReached{s}
		}
		return err
	}
	if err := e.sortRows(s, end, d, emit); !errors.Is(err, limitReached{s}) {
		return err
	}
	return nil
}

// limitReached stops the input of a sort that has all its rows.
type limitReached struct{ sort *algebra.Sort }

func (limitReached) Error() string { return "the limit is reached" }

// sortRows passes at least the first end rows to emit.
func (e *executor) sortRows(s *algebra.Sort, end int64, d demand, emit sortedRows) (err error) {
	const bytesPerRow = 40 // two entries, and the result
	keys, held := s.Keys, e.newHoard("a sort", d.cols.Pick(s.Props().Output), bytesPerRow)
	defer held.close()
	if end <= maxTopRows && !e.hasSmallBatches() && !e.memory.passes(end*int64(e.team.Threads*(len(held.columns)+2)*64), 4) {
		held.rows, keys, err = e.topCandidates(s, int(end), d)
	} else {
		err = e.fill(held, s.Input, d.filters)
	}
	if err != nil {
		return err
	} else if held.rows == nil {
		return e.sortSpilled(held, keys, algebra.IDsAfter(s).New("", "place", vector.BigInt), emit)
	}
	sorted, err := order.Sort(e.team, held.rows.sortKeys(keys), held.rows.Len)
	if err != nil {
		return err
	}
	return emit(held.rows, sorted)
}

func (e *executor) pushSorted(rows *relation, sorted []int32, out output) error {
	size := e.morselRows(len(sorted))
	return e.drive((len(sorted)+size-1)/size, out, func(w *worker) func(int) error {
		batch := e.newBatch()
		rows.addTo(batch)
		pass := out.consume(w, batch)
		return func(morsel int) error {
			return e.pushRows(batch, sorted[morsel*size:min(len(sorted), (morsel+1)*size)], pass)
		}
	})
}

// pushRows pushes some rows of the sources of a batch that has no parent.
func (e *executor) pushRows(batch *eval.Batch, rows []int32, pass push) error {
	for some := range slices.Chunk(rows, e.budget.Rows) {
		batch.Pair(nil, some)
		if err := pass(); err != nil {
			return err
		}
	}
	return nil
}

func (r *relation) sortKeys(keys []algebra.SortKey) []order.Key {
	values := make([]*vector.Vector, len(keys))
	for i, key := range keys {
		values[i] = r.vector(key.Col)
	}
	return order.Keys(keys, values)
}

// limit stops its input once it has the first end rows.
func (e *executor) limit(s *algebra.Sort, end int64, d demand, out output) error {
	enough, state := limitReached{s}, e.newAccount("a limit")
	defer state.release()
	below := s.Input
	for algebra.Is[*algebra.Project](below) {
		below = below.Inputs()[0]
	}
	if s.Limit != algebra.NoLimit {
		e.limits[below] = end
		defer delete(e.limits, below)
	}
	columns := d.cols.Pick(s.Props().Output)
	var chunks []*vector.Chunk
	var seen int64
	err := e.stream(s.Input, columns, func(chunk *vector.Chunk) error {
		from, to := int(min(max(s.Offset-seen, 0), int64(chunk.Len))), int(min(end-seen, int64(chunk.Len)))
		seen += int64(chunk.Len)
		if from == to {
			return nil
		}
		if chunks = append(chunks, slice(chunk, from, to)); seen >= end {
			return enough
		}
		return state.require(footprint(chunk))
	})
	if err != nil && !errors.Is(err, enough) {
		return err
	}
	return e.scan(columns, chunks, demand{cols: d.cols}, out)
}
