package stream

import (
	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/internal/eval"
	"github.com/rellab-db/rellab/vecexec/internal/pipeline"
	"github.com/rellab-db/rellab/vector"
)

// backlog is the rows that a stateful operator keeps, by number. Rows are only appended. Once their number has
// doubled, compaction copies those that the operator still refers to.
type backlog struct {
	columns []*algebra.Column
	rows    pipeline.RowBuilder
	// survivors is how many rows were left after the last compaction.
	survivors int
}

func newBacklog(columns []*algebra.Column) backlog {
	return backlog{columns: columns, rows: pipeline.NewRowBuilder(columns)}
}

// adding compiles what adds the rows of a batch, and returns the number of the first.
func (b *backlog) adding(in *eval.Batch) func() (int32, error) {
	readers := pipeline.Readers(in, b.columns)
	return func() (int32, error) {
		first := int32(b.rows.Len())
		return first, b.rows.Append(readers, in.Len)
	}
}

func (b *backlog) all() *pipeline.Relation {
	return &pipeline.Relation{Chunk: b.rows.Chunk(), Schema: b.columns}
}

func (b *backlog) take(rows []int32) *pipeline.Relation {
	return &pipeline.Relation{Chunk: pipeline.Take(b.rows.Chunk(), rows), Schema: b.columns}
}

// bytes returns about the memory that the rows take, with an operator's own for each.
func (b *backlog) bytes(perRow int) int { return b.rows.Bytes() + b.rows.Len()*perRow }

// needsCompaction reports whether the rows have doubled since the last compaction.
func (b *backlog) needsCompaction() bool { return b.rows.Len() > 2*b.survivors+vector.BatchSize }

// compact drops the rows whose numbers each does not visit, and renumbers the others without changing their order.
func (b *backlog) compact(each func(visit func(row *int32))) {
	numbers := make([]int32, b.rows.Len())
	each(func(row *int32) { numbers[*row] = 1 })
	var kept []int32
	for row, isKept := range numbers {
		numbers[row] = int32(len(kept))
		if isKept != 0 {
			kept = append(kept, int32(row))
		}
	}
	each(func(row *int32) { *row = numbers[*row] })
	rows := pipeline.NewRowBuilder(b.columns)
	rows.AppendChunk(pipeline.Take(b.rows.Chunk(), kept))
	b.rows, b.survivors = rows, len(kept)
}

// timeBuffer is rows that wait for the clock of an inlet to pass them.
type timeBuffer struct {
	backlog
	queue timeQueue
}

const waitingBytesPerRow = 24

func (w *timeBuffer) accept(input *inlet, in *eval.Batch) pipeline.Push {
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
func (w *timeBuffer) release(bound int64) *pipeline.Relation {
	rows := w.take(w.queue.popBefore(bound))
	if w.needsCompaction() {
		w.compact(w.queue.each)
	}
	return rows
}

// keyEncoder encodes the values of some columns as bytes that are equal for equal rows.
type keyEncoder []byte

// encode returns the key of a row. It is valid until the next call.
func (k *keyEncoder) encode(columns []*vector.Vector, row int) []byte {
	*k = (*k)[:0]
	for _, v := range columns {
		*k = v.AppendKey(*k, row)
	}
	return *k
}
