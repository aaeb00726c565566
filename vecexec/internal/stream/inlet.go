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

	// floors has the clock's bound for each row of the batch at hand that is behind that, and Never
	// for the others. It is empty if none is, and otherwise places and rejected go with it.
	floors, places []int64
	rejected       []bool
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
	accept, timeColumn, placeColumn := in.owner.state.accept(in, onTime), batch.Column(in.by), batch.Column(r.rowNumber)
	return func() error {
		times, places := inMicros(timeColumn.Get()).Ints(), placeColumn.Get().Ints()
		in.floors = r.floorsOf(times, places)
		if in.floors == nil {
			for _, place := range places {
				r.outcomes[place] |= admitted
			}
			onTime.Pick(nil)
			return accept()
		}
		rows, floors := make([]int32, 0, len(times)), in.floors
		in.floors, in.places = in.floors[:0], nil
		for row, floor := range floors {
			if times[row] < floor && uint64(floor-times[row]) > uint64(in.allowedLateness) {
				r.outcomes[places[row]] |= dropped
				continue
			}
			rows, in.floors, in.places = append(rows, int32(row)), append(in.floors, floor), append(in.places, places[row])
		}
		if len(rows) == 0 {
			return nil
		}
		onTime.PickRising(rows)
		in.rejected = append(in.rejected[:0], make([]bool, len(rows))...)
		err := accept()
		for row, place := range in.places {
			if in.rejected[row] {
				r.outcomes[place] |= dropped
			} else {
				r.outcomes[place] |= admitted
			}
		}
		return err
	}
}

// reject notes that an operator has found a row of the batch at hand to be late after all.
func (in *inlet) reject(row int) { in.rejected[row] = true }

// floorsOf returns what [inlet.floors] describes. Watermarks only rise, so one bound clears most rows of a block.
func (r *route) floorsOf(times, places []int64) (floors []int64) {
	const blockRows = 128
	for from := 0; from < len(times); from += blockRows {
		to := min(len(times), from+blockRows)
		highest := r.floor(slices.Max(places[from:to]))
		stamp, floor := int64(streaming.Never), int64(streaming.Never)
		for row := from; row < to; row++ {
			if times[row] >= highest {
				continue
			}
			if own := r.source.watermarks[places[row]]; own != stamp {
				stamp, floor = own, r.floor(places[row])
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
