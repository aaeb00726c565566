package streaming

import (
	"errors"
	"fmt"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/function"
	"github.com/rellab-db/rellab/internal/logical"
	"github.com/rellab-db/rellab/vector"
)

// overTiming waits for whole partitions if it can, and otherwise for the rows before each.
func overTiming(w *algebra.Window, input Clocks) (algebra.Timing, error) {
	if timing, err := waitFor(w.Input, input, w.Partition, ""); err == nil {
		return timing, nil
	}
	timing, err := waitFor(w.Input, input, leading(w.Order),
		"a window function over a stream could never emit a row; it must be partitioned by, or first ordered ascending by, a column that moves forward")
	for i := 0; i < len(w.Calls) && err == nil; i++ {
		_, err = ReachOf(w.Calls[i])
	}
	return timing, err
}

// Reach is what a window function that is ordered by time needs of a partition's earlier rows.
type Reach struct {
	// It needs the First rows, the Last ones, and those at most Micros old.
	First, Last, Micros int64
	// Running is set if it needs no row, but a running total or count of them all.
	Running bool
}

// ReachOf returns the reach of a call, or an error if that has no bound.
func ReachOf(call algebra.WindowCall) (Reach, error) {
	name, frame := call.Signature().Name, call.Frame
	count := func(position int) (int64, bool) {
		if position >= len(call.Args) {
			return 1, true
		}
		value, ok := constant(call.Args[position])
		return value.Int(), ok && value.Int() >= 0
	}
	switch n, isCount := count(1); {
	case call.Window == nil || call.Window.UsesFrame && call.Window.Traits.Has(function.Standard):
	case name == "row_number" || name == "rank" || name == "dense_rank":
		return Reach{Running: true}, nil
	case name == "lag" && isCount:
		return Reach{Last: n}, nil
	case name == "lag" || name == "lag_ignore_nulls":
		return Reach{}, errors.New("lag over a stream must go back a constant number of rows and cannot IGNORE NULLS, unless it is partitioned by a window of time")
	default:
		return Reach{}, fmt.Errorf("%s over a stream could wait for ever for the rows that follow; partition it by a window of time", name)
	}
	if frame.Exclude != algebra.NoOthers {
		return Reach{}, fmt.Errorf("the frame of %s over a stream cannot EXCLUDE rows, unless it is partitioned by a window of time", name)
	}
	if frame.End.Kind > algebra.CurrentRow {
		return Reach{}, fmt.Errorf("the frame of %s over a stream cannot have rows that follow; end it at CURRENT ROW, or partition by a window of time", name)
	}
	if frame.Start.Kind != algebra.UnboundedPreceding {
		return reachOf(frame.Unit, frame.Start, name)
	}
	if n, isCount := count(1); call.Window != nil && !call.Window.Traits.Has(function.Strict) && isCount && frame.End.Kind == algebra.CurrentRow {
		return Reach{First: n}, nil
	}
	if call.Window != nil || frame.End.Kind != algebra.CurrentRow || call.Distinct || len(call.Order) > 0 || call.Fn.Traits.Has(function.KeepsRows) {
		return Reach{}, fmt.Errorf("%s from UNBOUNDED PRECEDING would keep the rows of a stream for ever; give its frame a start, such as INTERVAL '1' HOUR PRECEDING", name)
	}
	return Reach{Running: true}, nil
}

func reachOf(unit algebra.FrameUnit, start algebra.FrameBound, name string) (Reach, error) {
	if start.Kind == algebra.CurrentRow {
		return Reach{}, nil
	}
	distance, isConstant := start.Distance()
	if micros, ok := logical.Micros(distance); ok && unit == algebra.Range && start.Offset.Type().IsTimestamp() {
		if sum := new(difference); sum.add(start.Offset, 1) && sum.micros == -micros {
			return Reach{Micros: micros}, nil
		}
	} else if isConstant && unit == algebra.Rows && distance.Type == vector.BigInt {
		if rows, ok := constant(start.Offset); ok {
			return Reach{Last: rows.Int()}, nil
		}
	}
	return Reach{}, fmt.Errorf("the frame of %s over a stream must reach back a constant number of ROWS, or a RANGE of days or less", name)
}
