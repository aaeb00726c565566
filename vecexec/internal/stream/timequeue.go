package stream

import "github.com/rellab-db/rellab/vector"

// timeQueue is a priority queue of rows, ordered by time and then by number.
type timeQueue struct {
	// inOrder has the rows that arrived in order, and outOfOrder is a heap of the others.
	inOrder, outOfOrder []timedRow
}

type timedRow struct {
	time int64
	row  int32
	// nanos is what the time has beyond its whole microseconds.
	nanos int16
}

// timedRowAt returns the time at a position of a vector, for the row with some number.
func timedRowAt(times *vector.Vector, position int, row int32) timedRow {
	if times.Type.Scale == 0 {
		return timedRow{time: times.Int(position), row: row}
	}
	micros, nanos := vector.SplitNanos(times.Wide(position))
	return timedRow{micros, row, int16(nanos)}
}

// inMicros returns a plain vector of times as the clocks count them.
func inMicros(times *vector.Vector) *vector.Vector {
	if !times.Type.HasNanos() {
		return times
	}
	return times.InMicros(new(vector.Vector))
}

func (a timedRow) before(b timedRow) bool {
	return a.time < b.time || a.time == b.time && (a.nanos < b.nanos || a.nanos == b.nanos && a.row < b.row)
}

func (q *timeQueue) push(added timedRow) {
	if n := len(q.inOrder); n == 0 || q.inOrder[n-1].before(added) {
		q.inOrder = append(q.inOrder, added)
		return
	}
	heap := append(q.outOfOrder, added)
	for i := len(heap) - 1; i > 0 && added.before(heap[(i-1)/2]); i = (i - 1) / 2 {
		heap[i], heap[(i-1)/2] = heap[(i-1)/2], added
	}
	q.outOfOrder = heap
}

// popBefore removes the rows whose times are before a bound, and returns them in order.
func (q *timeQueue) popBefore(bound int64) (rows []int32) {
	for {
		switch inOrder, heap := q.inOrder, q.outOfOrder; {
		case len(heap) > 0 && heap[0].time < bound && (len(inOrder) == 0 || heap[0].before(inOrder[0])):
			rows = append(rows, heap[0].row)
			q.popOutOfOrder()
		case len(inOrder) > 0 && inOrder[0].time < bound:
			rows, q.inOrder = append(rows, inOrder[0].row), inOrder[1:]
		default:
			return rows
		}
	}
}

func (q *timeQueue) popOutOfOrder() {
	last := len(q.outOfOrder) - 1
	heap, moved, i := q.outOfOrder[:last], q.outOfOrder[last], 0
	for child := 1; child < last; child = 2*i + 1 {
		if child+1 < last && heap[child+1].before(heap[child]) {
			child++
		}
		if !heap[child].before(moved) {
			break
		}
		heap[i], i = heap[child], child
	}
	q.outOfOrder[i] = moved
	q.outOfOrder = heap
}

func (q *timeQueue) each(visit func(row *int32)) {
	for _, rows := range [...][]timedRow{q.inOrder, q.outOfOrder} {
		for i := range rows {
			visit(&rows[i].row)
		}
	}
}
