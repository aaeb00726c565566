package stream

import (
	"slices"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/internal/eval"
	"github.com/rellab-db/rellab/internal/streaming"
	"github.com/rellab-db/rellab/vecexec/internal/pipeline"
)

// inlet is an input of an operator with state, or the result.
type inlet struct {
	owner   *operator
	index   int
	columns []*algebra.Column
	consume func(*route, *eval.Batch) pipeline.Push
	// by is the column that the operator waits for, and clock its progress.
	by          *algebra.Column
	clock       *streaming.Clock
	watermarkOf func(*algebra.Watermark) int64
	// allowedLateness is how far a row may be behind the clock.
	allowedLateness int64

	// floors has the floor of each row of the current batch that is behind its floor, and Never for the others. It is
	// empty if no row is behind. Otherwise rowNumbers has the rows' numbers, and rejected marks those that the operator
	// found late.
	floors, rowNumbers []int64
	rejected           []bool
}

// bound returns how far the inlet's clock has come.
func (in *inlet) bound() int64 {
	if in.clock == nil {
		return streaming.Never
	}
	return in.clock.Bound(in.watermarkOf)
}

// admit passes the rows of a route that are not late to the operator.
func (in *inlet) admit(r *route, batch *eval.Batch) pipeline.Push {
	if r.origin == nil || in.clock == nil {
		accept := in.owner.state.accept(in, batch)
		return func() error {
			in.floors = nil
			return accept()
		}
	}
	onTime := eval.NewBatch(batch)
	accept, timeColumn, numberColumn := in.owner.state.accept(in, onTime), batch.Column(in.by), batch.Column(r.rowNumber)
	return func() error {
		times, rowNumbers := inMicros(timeColumn.Get()).Ints(), numberColumn.Get().Ints()
		in.floors = r.floorsOf(times, rowNumbers)
		if in.floors == nil {
			for _, number := range rowNumbers {
				r.outcomes[number] |= admitted
			}
			onTime.Pick(nil)
			return accept()
		}
		rows, floors := make([]int32, 0, len(times)), in.floors
		in.floors, in.rowNumbers = in.floors[:0], nil
		for row, floor := range floors {
			if times[row] < floor && uint64(floor-times[row]) > uint64(in.allowedLateness) {
				r.outcomes[rowNumbers[row]] |= dropped
				continue
			}
			rows, in.floors, in.rowNumbers = append(rows, int32(row)), append(in.floors, floor), append(in.rowNumbers, rowNumbers[row])
		}
		if len(rows) == 0 {
			return nil
		}
		onTime.PickAscending(rows)
		in.rejected = append(in.rejected[:0], make([]bool, len(rows))...)
		err := accept()
		for row, number := range in.rowNumbers {
			if in.rejected[row] {
				r.outcomes[number] |= dropped
			} else {
				r.outcomes[number] |= admitted
			}
		}
		return err
	}
}

// reject notes that an operator has found a row of the current batch to be late after all.
func (in *inlet) reject(row int) { in.rejected[row] = true }

// floorsOf returns what [inlet.floors] describes. Watermarks only rise, so one comparison with the highest floor of a
// block clears most of its rows.
func (r *route) floorsOf(times, rowNumbers []int64) (floors []int64) {
	const blockRows = 128
	for from := 0; from < len(times); from += blockRows {
		to := min(len(times), from+blockRows)
		highest := r.floor(slices.Max(rowNumbers[from:to]))
		watermark, floor := int64(streaming.Never), int64(streaming.Never)
		for row := from; row < to; row++ {
			if times[row] >= highest {
				continue
			}
			if own := r.source.watermarks[rowNumbers[row]]; own != watermark {
				watermark, floor = own, r.floor(rowNumbers[row])
			}
			if times[row] < floor {
				if floors == nil {
					floors = slices.Repeat([]int64{streaming.Never}, len(times))
				}
				floors[row] = floor
			}
		}
	}
	return floors
}
