package frame

import (
	"slices"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/function"
	"github.com/rellab-db/rellab/internal/eval"
	"github.com/rellab-db/rellab/internal/selection"
	"github.com/rellab-db/rellab/vecexec/internal/grouping"
	"github.com/rellab-db/rellab/vector"
)

// aggregation is an aggregate over each row's frame.
type aggregation struct {
	*window
	call algebra.AggregateCall
	// rows are the rows that pass the call's FILTER, in order.
	rows []int32
}

// aggregate chooses an algorithm by how the aggregate's state grows. With a state of fixed size, any frames take O(n
// log n), and the usual ones O(n). Percentiles, modes and most uses of DISTINCT take O(n log n) too. Anything else
// takes time in proportion to the total length of the frames.
func (w *window) aggregate(call algebra.WindowCall) (_ *vector.Vector, err error) {
	a := &aggregation{window: w, call: call.AggregateCall}
	if a.rows, err = w.batch.CompileFilter(call.Where).Select(); err != nil {
		return nil, err
	}
	parts := w.frameParts(call.Frame.Exclude)
	if a.call.Distinct && a.call.Fn.Traits.Has(function.IgnoresDuplicates) {
		a.call.Distinct = false
	}
	if a.call.Distinct && len(parts) == 1 && call.Frame.Start.Kind == algebra.UnboundedPreceding {
		if err := a.dropRepeats(); err != nil {
			return nil, err
		}
	}
	switch grows := a.call.Fn.Traits.Has(function.KeepsRows) || len(a.call.Order) > 0; {
	case !grows && !a.call.Distinct && len(parts) == 1:
		return a.byPieces()
	case !grows && !a.call.Distinct:
		return a.byParts(parts)
	case !grows && len(parts) == 1 && !a.call.Fn.Traits.Has(function.Ordered) && advances(parts[0]):
		return a.byFirstOccurrences()
	}
	return a.byRows(parts)
}

// byPieces cuts the rows at the frames' edges, and aggregates each piece once. A frame of
// several pieces is then merged from running totals, or else from a segment tree over them.
func (a *aggregation) byPieces() (*vector.Vector, error) {
	pieceOf := make([]int32, a.batch.Len+1)
	for _, frame := range a.places.Frames {
		pieceOf[frame.From], pieceOf[frame.To] = 1, 1
	}
	pieceOf[0] = 0
	for row := range a.batch.Len {
		pieceOf[row+1] += pieceOf[row]
	}
	parts, frameOf := renumbered([][]function.Rows{a.places.Frames}, pieceOf)
	tree, frames := segmentTree{a, int(pieceOf[a.batch.Len]) + 1}, parts[0]
	pieces, results := a.accumulator(tree.size), a.accumulator(len(frames))
	err := a.addRows(pieces, pieceOf)
	if cumulator, ok := pieces.(function.Cumulator); err == nil && ok && advances(frames) {
		err = tree.slide(results, cumulator, frames)
	} else if err == nil {
		err = tree.merge(results, pieces, frames, selection.All(len(frames)))
	}
	if err != nil {
		return nil, err
	}
	values, err := results.Result()
	return forEachRow(values, frameOf), err
}

// byParts merges each part of the frames from a segment tree over the rows.
func (a *aggregation) byParts(parts [][]function.Rows) (*vector.Vector, error) {
	n := a.batch.Len
	rows, results := a.accumulator(n), a.accumulator(n)
	if err := a.addRows(rows, selection.All(n)); err != nil {
		return nil, err
	}
	for _, spans := range parts {
		if err := (segmentTree{a, n}).merge(results, rows, spans, selection.All(n)); err != nil {
			return nil, err
		}
	}
	return results.Result()
}

// renumbered drops each frame that equals the one before, and maps each edge e of the others to place[e]. frameOf says
// which of the remaining frames each row has.
func renumbered(parts [][]function.Rows, place []int32) (distinct [][]function.Rows, frameOf []int32) {
	frameOf = make([]int32, len(parts[0]))
	for _, spans := range parts {
		for row := 1; row < len(spans); row++ {
			frameOf[row] |= int32(vector.Bit(spans[row] != spans[row-1]))
		}
	}
	for row := 1; row < len(frameOf); row++ {
		frameOf[row] += frameOf[row-1]
	}
	for _, spans := range parts {
		moved := make([]function.Rows, slices.Max(frameOf)+1)
		for row, span := range spans {
			moved[frameOf[row]] = function.Rows{From: place[span.From], To: place[span.To]}
		}
		distinct = append(distinct, moved)
	}
	return distinct, frameOf
}

// forEachRow returns the value of each row's frame.
func forEachRow(values *vector.Vector, frameOf []int32) *vector.Vector {
	if values == nil || values.Len == len(frameOf) {
		return values
	}
	return values.Take(frameOf)
}

func (a *aggregation) accumulator(groups int) function.Accumulator {
	accumulator := grouping.NewAccumulator(a.team, a.call)
	accumulator.Grow(groups)
	return accumulator
}

// eachBatch computes the aggregate's inputs for size of its rows at a time.
func (a *aggregation) eachBatch(size int, use func(rows []int32, inputs []*vector.Vector) error) error {
	some := eval.NewBatch(a.batch)
	inputs := some.CompileList(grouping.Inputs(a.call))
	return a.team.Ranges(len(a.rows), size, func(_, from, to int) error {
		some.Pick(a.rows[from:to])
		vectors, err := inputs.Plain()
		if err != nil {
			return err
		}
		return use(a.rows[from:to], vectors)
	})
}

func (a *aggregation) addRows(to function.Accumulator, groupOf []int32) error {
	var groups []int32
	return a.eachBatch(vector.BatchSize, func(rows []int32, inputs []*vector.Vector) error {
		groups = groups[:0]
		for _, row := range rows {
			groups = append(groups, groupOf[row])
		}
		return to.Add(groups, inputs)
	})
}
