package frame

import (
	"cmp"
	"errors"
	"sort"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/function"
	"github.com/rellab-db/rellab/vector"
)

var errOffset = errors.New("a window frame's offset must not be NULL or negative")

// frames returns each row's frame.
func (w *window) frames(frame algebra.Frame) ([]function.Rows, error) {
	start, err := w.edge(frame.Unit, frame.Start, false)
	if err != nil {
		return nil, err
	}
	end, err := w.edge(frame.Unit, frame.End, true)
	if err != nil {
		return nil, err
	}
	frames := make([]function.Rows, w.batch.Len)
	for row, partition := range w.places.Partitions {
		from := min(max(start(row), int(partition.From)), int(partition.To))
		frames[row] = function.Rows{From: int32(from), To: int32(min(max(end(row), from), int(partition.To)))}
	}
	return frames, nil
}

// frameParts returns spans that together make each row's frame, in order. With EXCLUDE those are the rows before the
// excluded ones, the current row if it stays, and the rows after.
func (w *window) frameParts(excluded algebra.Exclusion) [][]function.Rows {
	if excluded == algebra.NoOthers {
		return [][]function.Rows{w.places.Frames}
	}
	n := w.batch.Len
	before, own, after := make([]function.Rows, n), make([]function.Rows, n), make([]function.Rows, n)
	for row, frame := range w.places.Frames {
		hole := function.Rows{From: int32(row), To: int32(row + 1)}
		if excluded == algebra.Ties && frame.From <= hole.From && hole.To <= frame.To {
			own[row] = hole
		}
		if excluded != algebra.OwnRow {
			hole = w.places.Peers[row]
		}
		before[row] = function.Rows{From: frame.From, To: max(frame.From, min(frame.To, hole.From))}
		after[row] = function.Rows{From: min(frame.To, max(frame.From, hole.To)), To: frame.To}
	}
	return [][]function.Rows{before, own, after}
}

// edge returns where each row's frame starts, or with isEnd where it ends. That may be outside the partition.
func (w *window) edge(unit algebra.FrameUnit, bound algebra.FrameBound, isEnd bool) (func(row int) int, error) {
	n, past := w.batch.Len, int(vector.Bit(isEnd))
	switch {
	case bound.Kind == algebra.UnboundedPreceding:
		return func(int) int { return 0 }, nil
	case bound.Kind == algebra.UnboundedFollowing:
		return func(int) int { return n }, nil
	case bound.Kind == algebra.CurrentRow && unit == algebra.Rows:
		return func(row int) int { return row + past }, nil
	case bound.Kind == algebra.CurrentRow:
		return func(row int) int { return sideOf(w.places.Peers[row], isEnd) }, nil
	}
	offsets, stride, err := w.offsets(bound.Offset, unit != algebra.Range)
	if err != nil {
		return nil, err
	}
	if unit == algebra.Range {
		return w.rangeEdge(offsets, bound.Kind, isEnd)
	}
	for row, offset := range offsets.Ints() {
		if offset < 0 || offsets.IsNull(row) {
			return nil, errOffset
		}
	}
	steps := func(row int) int { return direction(bound.Kind) * int(min(offsets.Ints()[row*stride], int64(n))) }
	if unit == algebra.Rows {
		return func(row int) int { return row + steps(row) + past }, nil
	}
	var groupStarts []int
	groupOf := make([]int, n)
	for row, peers := range w.places.Peers {
		if int(peers.From) == row {
			groupStarts = append(groupStarts, row)
		}
		groupOf[row] = len(groupStarts) - 1
	}
	groupStarts = append(groupStarts, n)
	return func(row int) int { return groupStarts[min(max(groupOf[row]+steps(row)+past, 0), len(groupStarts)-1)] }, nil
}

// offsets returns a bound's offset for each row, at the index row × stride. If mayShare is set, a constant is stored
// once, with a stride of 0.
func (w *window) offsets(e algebra.Expr, mayShare bool) (_ *vector.Vector, stride int, _ error) {
	if literal, ok := e.(*algebra.Literal); ok && mayShare {
		return vector.Repeat(literal.Value, 1), 0, nil
	}
	offsets, err := w.batch.Compile(e).Plain()
	return offsets, 1, err
}

func sideOf(rows function.Rows, isEnd bool) int {
	if isEnd {
		return int(rows.To)
	}
	return int(rows.From)
}

// rangeEdge searches the partition for the values that the sort key has at the edges.
func (w *window) rangeEdge(limits *vector.Vector, kind algebra.BoundKind, isEnd bool) (func(row int) int, error) {
	key := w.order[0]
	values := w.batch.Column(key.Col).Get()
	// compare orders the key of one row against the limit of another, as the rows are ordered.
	compare := func(row, other int) int {
		var sign int
		switch {
		case values.IsNull(row):
			return 1 - 2*int(vector.Bit(key.NullsFirst))
		case values.Layout == vector.Ints && limits.Layout == vector.Ints:
			sign = cmp.Compare(values.Ints()[row], limits.Ints()[other])
		default:
			sign = values.Value(row).Compare(limits.Value(other))
		}
		return sign * (1 - 2*int(vector.Bit(key.Descending)))
	}
	for row := range values.Len {
		if !values.IsNull(row) && (limits.IsNull(row) || compare(row, row) == direction(kind)) {
			return nil, errOffset
		}
	}
	return func(row int) int {
		if values.IsNull(row) {
			return sideOf(w.places.Peers[row], isEnd)
		}
		partition := w.places.Partitions[row]
		from := int(partition.From)
		return from + sort.Search(partition.Len(), func(i int) bool { return compare(from+i, row) >= int(vector.Bit(isEnd)) })
	}, nil
}

// direction is -1 for Preceding and 1 for Following.
func direction(kind algebra.BoundKind) int { return int(kind) - int(algebra.CurrentRow) }
