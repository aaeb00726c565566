package frame

import (
	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/function"
	"github.com/rellab-db/rellab/internal/selection"
	"github.com/rellab-db/rellab/internal/slice"
	"github.com/rellab-db/rellab/vecexec/internal/keys"
	"github.com/rellab-db/rellab/vector"
)

// repeatsEnd returns, for each row, the position just after the previous row with the same arguments, or 0. In frames
// that start there or later, the row is the first with its arguments.
func (a *aggregation) repeatsEnd() ([]int32, error) {
	seen := keys.NewSet(slice.Map(a.call.Args, algebra.Expr.Type))
	ends, latest := make([]int32, 0, len(a.rows)), []int32(nil)
	err := a.eachBatch(vector.BatchSize, func(rows []int32, inputs []*vector.Vector) error {
		numbers := seen.Add(inputs[:len(a.call.Args)], len(rows))
		latest = slice.Grown(latest, seen.Len())
		for i, number := range numbers {
			ends = append(ends, latest[number])
			latest[number] = rows[i] + 1
		}
		return nil
	})
	return ends, err
}

// dropRepeats does the work of DISTINCT for frames that start where their partitions do.
func (a *aggregation) dropRepeats() error {
	ends, err := a.repeatsEnd()
	var firsts []int32
	for i, end := range ends {
		if end <= a.places.Partitions[a.rows[i]].From {
			firsts = append(firsts, a.rows[i])
		}
	}
	a.rows, a.call.Distinct = firsts, false
	return err
}

// byFirstOccurrences computes a DISTINCT aggregate over frames that advance. The frames in which a row
// is the first with its arguments are then neighbours, and a segment tree spreads the row over them.
func (a *aggregation) byFirstOccurrences() (*vector.Vector, error) {
	ends, err := a.repeatsEnd()
	if err != nil {
		return nil, err
	}
	n := a.batch.Len
	started, ended := make([]int32, n+2), make([]int32, n+2) // how many frames start, and end, before each place
	for _, frame := range a.places.Frames {
		started[frame.From+1]++
		ended[frame.To+1]++
	}
	for place := range n + 1 {
		started[place+1] += started[place]
		ended[place+1] += ended[place]
	}
	spans := make([]function.Rows, len(a.rows))
	for i, row := range a.rows {
		spans[i] = function.Rows{From: max(started[ends[i]], ended[row+1]), To: started[row+1]}
	}
	a.call.Distinct = false
	rows, results := a.accumulator(n), a.accumulator(n)
	if err := a.addRows(rows, selection.All(n)); err != nil {
		return nil, err
	}
	if err := (segmentTree{a, n}).spread(results, rows, spans, a.rows); err != nil {
		return nil, err
	}
	return results.Result()
}
