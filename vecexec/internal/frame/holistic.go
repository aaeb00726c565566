package frame

import (
	"cmp"
	"slices"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/function"
	"github.com/rellab-db/rellab/internal/selection"
	"github.com/rellab-db/rellab/vector"
)

// byRows computes an aggregate that needs all of a frame's rows at once.
func (a *aggregation) byRows(parts [][]function.Rows) (values *vector.Vector, err error) {
	if len(a.rows) == 0 {
		return a.accumulator(a.batch.Len).Result()
	}
	before := make([]int32, a.batch.Len+1) // how many of the rows that count
	for _, row := range a.rows {
		before[row+1] = 1
	}
	for row := range a.batch.Len {
		before[row+1] += before[row]
	}
	parts, frameOf := renumbered(parts, before)
	length := 0
	for _, spans := range parts {
		for _, span := range spans {
			length += span.Len()
		}
	}
	const tallyPaysFrom = 4 // frames that each row is in
	err = a.eachBatch(len(a.rows), func(_ []int32, inputs []*vector.Vector) (err error) {
		if a.takesTallies() && length > tallyPaysFrom*len(a.rows) {
			values, err = a.byTallies(inputs, parts)
		} else {
			values, err = a.frameByFrame(inputs, parts)
		}
		return err
	})
	return forEachRow(values, frameOf), err
}

func (a *aggregation) takesTallies() bool {
	return a.call.Fn.FromTallies != nil && !a.call.Distinct && !slices.ContainsFunc(a.call.Args[1:], func(arg algebra.Expr) bool {
		literal, ok := arg.(*algebra.Literal)
		return !ok || literal.Value.IsNull()
	})
}

// byTallies moves one tally from frame to frame.
func (a *aggregation) byTallies(inputs []*vector.Vector, parts [][]function.Rows) (*vector.Vector, error) {
	t, err := newTally(a.team, inputs[0])
	if err != nil {
		return nil, err
	}
	held, moves := make([]function.Rows, len(parts)), 0
	values, err := a.call.Fn.FromTallies(inputs, len(parts[0]), func(yield func(int, function.Tally) bool) {
		for frame := range parts[0] {
			for i, spans := range parts {
				moves += 1 + t.move(held[i], spans[frame])
				held[i] = spans[frame]
			}
			if moves > vector.BatchSize {
				moves = 0
				if a.team.Context.Err() != nil {
					return
				}
			}
			if !yield(frame, t) {
				return
			}
		}
	})
	if err == nil {
		err = a.team.Context.Err()
	}
	return values, err
}

// frameByFrame aggregates each frame as a group, so few at a time that their rows take little memory.
func (a *aggregation) frameByFrame(inputs []*vector.Vector, parts [][]function.Rows) (*vector.Vector, error) {
	var results []*vector.Vector
	var rows, groups []int32
	for frame := 0; frame < len(parts[0]); {
		count := 0
		for rows, groups = rows[:0], groups[:0]; frame < len(parts[0]) && len(rows) < 16*vector.BatchSize; frame, count = frame+1, count+1 {
			for _, spans := range parts {
				rows = selection.AppendRange(rows, int(spans[frame].From), int(spans[frame].To))
			}
			for len(groups) < len(rows) {
				groups = append(groups, int32(count))
			}
		}
		accumulator := a.accumulator(count)
		if err := function.Feed(accumulator, groups, inputs, rows); err != nil {
			return nil, err
		}
		values, err := accumulator.Result()
		if err != nil {
			return nil, err
		}
		if values.Type.IsBytes() || values.Type.IsNested() { // A copy lets go of the rows that were not chosen.
			values = values.Compacted()
		}
		// The results will be copied once, and those of array_agg can be far larger than the rows.
		if err := cmp.Or(a.require(2*values.Footprint()), a.team.Context.Err()); err != nil {
			return nil, err
		}
		results = append(results, values)
	}
	return vector.Concat(a.call.Fn.Result, results), nil
}
