package pipeline

import (
	"fmt"
	"math"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/internal/eval"
	"github.com/rellab-db/rellab/vector"
)

// RowBuilder copies rows out of batches.
type RowBuilder struct {
	len, bytes int
	builders   []*vector.Builder
}

// NewRowBuilder returns a builder that has no rows yet.
func NewRowBuilder(columns []*algebra.Column) RowBuilder {
	builders := make([]*vector.Builder, len(columns))
	for i, c := range columns {
		builders[i] = vector.NewBuilder(c.Type())
	}
	return RowBuilder{builders: builders}
}

// Append copies the n current rows of a batch, which readers read.
func (b *RowBuilder) Append(readers []*eval.Column, n int) error {
	b.len += n
	if b.len > math.MaxInt32 {
		return errTooManyRows
	}
	copied := 0
	for i, reader := range readers {
		v := reader.Stored()
		size := rowBytes(v)
		if !v.Type.IsBytes() || !v.Stable { // Stable texts need not be copied.
			copied += size
			if err := reader.CheckCopy(copied); err != nil {
				return err
			}
		}
		b.appendColumn(i, v, size)
	}
	return nil
}

// rowBytes returns the memory that a copy of a vector's rows may take. Dictionary codes are decoded when two
// dictionaries meet or rows are spilled, so long texts count at their full size.
func rowBytes(v *vector.Vector) int {
	const long = 64
	if v.Dict != nil && len(v.Dict.Heap) > long*v.Dict.Len {
		v = v.Plain(new(vector.Vector))
	}
	return v.Footprint()
}

func (b *RowBuilder) appendColumn(i int, v *vector.Vector, size int) {
	b.builders[i].Append(v)
	b.bytes += size
}

// AppendChunk copies a chunk. It copies texts too, so that the rest of the heap that they point into can be freed.
func (b *RowBuilder) AppendChunk(chunk *vector.Chunk) {
	b.len += chunk.Len
	for i, v := range chunk.Columns {
		rows := v.Slice(0, v.Len)
		rows.Stable = false
		b.appendColumn(i, rows, rows.Footprint())
	}
}

// Chunk returns the rows so far.
func (b *RowBuilder) Chunk() *vector.Chunk {
	chunk := &vector.Chunk{Len: b.len, Columns: make([]*vector.Vector, len(b.builders))}
	for i, builder := range b.builders {
		chunk.Columns[i] = builder.Vector()
	}
	return chunk
}

var errTooManyRows = fmt.Errorf("an intermediate result has more than the limit of %d rows", math.MaxInt32)

func copyRows(columns []*algebra.Column, readers []*eval.Column, n int) (_ *vector.Chunk, bytes int, _ error) {
	rows := NewRowBuilder(columns)
	if err := rows.Append(readers, n); err != nil {
		return nil, 0, err
	}
	return rows.Chunk(), rows.bytes, nil
}

// CopyBatches returns a step that passes a copy of some columns of each batch to use.
func CopyBatches(in *eval.Batch, columns []*algebra.Column, use func(*vector.Chunk) error) Push {
	readers := Readers(in, columns)
	return func() error {
		chunk, _, err := copyRows(columns, readers, in.Len)
		if err != nil {
			return err
		}
		return use(chunk)
	}
}

// Len returns the number of rows.
func (b *RowBuilder) Len() int { return b.len }

// Bytes returns about how much memory the rows take.
func (b *RowBuilder) Bytes() int { return b.bytes }
