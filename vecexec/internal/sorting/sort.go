package sorting

import (
	"errors"
	"math"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/vecexec/internal/order"
	"github.com/rellab-db/rellab/vecexec/internal/pipeline"
	"github.com/rellab-db/rellab/vecexec/internal/spill"
	"github.com/rellab-db/rellab/vector"
)

// Executor runs sorts.
type Executor struct {
	Runtime *pipeline.Runtime
	Spills  *spill.Manager
	Inputs  pipeline.Runner
}

// Run pushes the rows of a sort that has keys and a limit other than 0. d must have no predicate, and must include the keys.
func (e Executor) Run(s *algebra.Sort, d pipeline.Demand, out pipeline.Output) error {
	end := LimitEnd(s)
	var done int64
	emit := func(rows *pipeline.Relation, sorted []int32) error {
		first, n := done, int64(len(sorted))
		err := e.Runtime.PushInOrder(rows, sorted[min(max(s.Offset-first, 0), n):min(end-first, n)], out)
		done += n
		if err == nil && done >= end {
			return LimitReached{s}
		}
		return err
	}
	if err := e.sortRows(s, end, d, emit); !errors.Is(err, LimitReached{s}) {
		return err
	}
	return nil
}

// LimitReached stops the input of a sort that has all its rows.
type LimitReached struct{ Sort *algebra.Sort }

func (LimitReached) Error() string { return "the limit is reached" }

// sortRows passes at least the first end rows to emit.
func (e Executor) sortRows(s *algebra.Sort, end int64, d pipeline.Demand, emit sortedRows) (err error) {
	const bytesPerRow = 40 // two entries, and the result
	keys, buffer := s.Keys, e.Spills.NewBuffer("a sort", d.Cols.Pick(s.Props().Output), bytesPerRow)
	defer buffer.Close()
	var rows *pipeline.Relation
	if e.keepsOnlyBest(end, len(buffer.Columns())) {
		rows, keys, err = e.topCandidates(s, int(end), d)
	} else {
		err = buffer.Fill(e.Inputs, s.Input, d.Filters)
		rows = buffer.Rows()
	}
	if err != nil {
		return err
	}
	if rows == nil {
		return e.sortSpilled(buffer, keys, algebra.IDsAfter(s).New("", "place", vector.BigInt), emit)
	}
	sorted, err := order.Sort(e.Runtime.Team(), rows.SortKeys(keys), rows.Len)
	if err != nil {
		return err
	}
	return emit(rows, sorted)
}

// LimitEnd returns the offset plus the limit, or the greatest integer if there is no limit or the sum would overflow.
func LimitEnd(s *algebra.Sort) int64 {
	if s.Limit == algebra.NoLimit {
		return math.MaxInt64
	}
	return s.Offset + min(s.Limit, math.MaxInt64-s.Offset)
}
