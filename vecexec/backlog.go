package vecexec

import (
	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/internal/eval"
	"github.com/rellab-db/rellab/vector"
)

// backlog is the rows that an operator over a stream keeps, by number. Rows are only added,
// until they have doubled; then those that the operator still names are copied to new columns.
type backlog struct {
	columns []*algebra.Column
	rows    rowBuilder
	// survivors is how many rows were left after the last sweep.
	survivors int
}

func newBacklog(columns []*algebra.Column) backlog {
	return backlog{columns: columns, rows: newRowBuilder(columns)}
}

// adding compiles what adds the rows of a batch, and returns the number of the first.
func (b *backlog) adding(in *eval.Batch) func() (int32, error) {
	readers := readersOf(in, b.columns)
	return func() (int32, error) {
		first := int32(b.rows.len)
		return first, b.rows.append(readers, in.Len)
	}
}

func (b *backlog) all() *relation { return &relation{b.rows.chunk(), b.columns} }

func (b *backlog) take(rows []int32) *relation {
	return &relation{take(b.rows.chunk(), rows), b.columns}
}

// bytes returns about the memory that the rows take, with an operator's own for each.
func (b *backlog) bytes(perRow int) int { return b.rows.bytes + b.rows.len*perRow }

// isDue reports whether it is time to sweep.
func (b *backlog) isDue() bool { return b.rows.len > 2*b.survivors+vector.BatchSize }

// sweep drops the rows whose numbers each does not visit, and renumbers the others in the same order.
func (b *backlog) sweep(each func(visit func(row *int32))) {
	numbers := make([]int32, b.rows.len)
	each(func(row *int32) { numbers[*row] = 1 })
	var kept []int32
	for row, isKept := range numbers {
		if numbers[row] = int32(len(kept)); isKept != 0 {
			kept = append(kept, int32(row))
		}
	}
	each(func(row *int32) { *row = numbers[*row] })
	rows := newRowBuilder(b.columns)
	rows.appendChunk(take(b.rows.chunk(), kept))
	b.rows, b.survivors = rows, len(kept)
}

// timeQueue is rows by their time, and those of one time by their number.
type timeQueue struct {
	// inOrder has the rows that came in order, and stragglers is a heap of the others.
	inOrder, stragglers []timedRow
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
	heap := append(q.stragglers, added)
	for i := len(heap) - 1; i > 0 && added.before(heap[(i-1)/2]); i = (i - 1) / 2 {
		heap[i], heap[(i-1)/2] = heap[(i-1)/2], added
	}
	q.stragglers = heap
}

// popBefore removes the rows whose times are before a bound, and returns them in order.
func (q *timeQueue) popBefore(bound int64) (rows []int32) {
	for {
		switch inOrder, heap := q.inOrder, q.stragglers; {
		case len(heap) > 0 && heap[0].time < bound && (len(inOrder) == 0 || heap[0].before(inOrder[0])):
			rows = append(rows, heap[0].row)
			q.popStraggler()
		case len(inOrder) > 0 && inOrder[0].time < bound:
			rows, q.inOrder = append(rows, inOrder[0].row), inOrder[1:]
		default:
			return rows
		}
	}
}

func (q *timeQueue) popStraggler() {
	last := len(q.stragglers) - 1
	heap, moved, i := q.stragglers[:last], q.stragglers[last], 0
	for child := 1; child < last; child = 2*i + 1 {
		if child+1 < last && heap[child+1].before(heap[child]) {
			child++
		}
		if !heap[child].before(moved) {
			break
		}
		heap[i], i = heap[child], child
	}
	q.stragglers[i] = moved
	q.stragglers = heap
}

func (q *timeQueue) each(visit func(row *int32)) {
	for _, rows := range [...][]timedRow{q.inOrder, q.stragglers} {
		for i := range rows {
			visit(&rows[i].row)
		}
	}
}

// waiting is rows that wait for the clock of an inlet to pass them.
type waiting struct {
	backlog
	queue timeQueue
}

const waitingBytesPerRow = 24

func (w *waiting) accept(input *inlet, in *eval.Batch) push {
	add, times := w.adding(in), in.Column(input.by)
	return func() error {
		first, err := add()
		for i, times := 0, times.Get(); i < times.Len; i++ {
			w.queue.push(timedRowAt(times, i, first+int32(i)))
		}
		return err
	}
}

// release removes the rows whose times are before a bound, and returns them in order.
func (w *waiting) release(bound int64) *relation {
	rows := w.take(w.queue.popBefore(bound))
	if w.isDue() {
		w.sweep(w.queue.each)
	}
	return rows
}

// keyer turns the values of some columns into a text on which equal rows agree.
type keyer []byte

// of returns the key of a row. It is valid until the next call.
func (k *keyer) of(columns []*vector.Vector, row int) []byte {
	*k = (*k)[:0]
	for _, v := range columns {
		*k = v.AppendKey(*k, row)
	}
	return *k
}
