package frame

import (
	"github.com/rellab-db/rellab/function"
	"github.com/rellab-db/rellab/internal/selection"
)

// advances reports whether no frame starts or ends before the one before it.
func advances(frames []function.Rows) bool {
	for i := 1; i < len(frames); i++ {
		if frames[i].From < frames[i-1].From || frames[i].To < frames[i-1].To {
			return false
		}
	}
	return true
}

// slide adds the pieces of frames that advance to results, in O(n), by van Herk's method. It
// cuts the pieces into blocks so that each frame is the end of one block and the start of
// the next. Running totals from both ends of each block then give any frame in two merges.
func (t segmentTree) slide(results function.Accumulator, pieces function.Cumulator, frames []function.Rows) error {
	ends := links{make([]int32, 0, len(frames)), make([]int32, 0, len(frames))}
	starts := links{make([]int32, 0, len(frames)), make([]int32, 0, len(frames))}
	cuts, cut := make([]bool, t.size+1), int32(0)
	for i, frame := range frames {
		if frame.From == frame.To {
			continue
		}
		if frame.From >= cut {
			cut = frame.To
			cuts[cut] = true
		}
		ends.add(frame.From, int32(i))
		if frame.To > cut {
			starts.add(frame.To-1, int32(i))
		}
	}
	var forward function.Cumulator
	if len(starts.groups) > 0 {
		forward = t.accumulator(t.size).(function.Cumulator)
		if err := t.mergeBatches(forward, selection.All(t.size), pieces, selection.All(t.size)); err != nil {
			return err
		}
		forward.Cumulate(cuts, false)
	}
	pieces.Cumulate(cuts, true)
	if err := t.mergeBatches(results, ends.groups, pieces, ends.nodes); err != nil {
		return err
	}
	return t.mergeBatches(results, starts.groups, forward, starts.nodes)
}
