package eval

import "github.com/rellab-db/rellab/vector"

// Budget limits the memory that expressions take for the current batch. That grows with the number of rows, the number
// of expressions, and the length of their texts and lists. An expression that would exceed it fails with
// [vector.ErrBatchTooLong].
type Budget struct {
	// Allows reports whether the expressions may hold so many bytes in all, for a batch of so many rows.
	Allows func(bytes, rows int) bool
	// Rows is the most rows that a batch should have.
	Rows int
	// Scratch is the bytes for lookup tables, and for the copies that a function makes of its arguments.
	Scratch int
}

// MaxScratch is the greatest Scratch that is of use.
const MaxScratch = 32 << 20

// FixedBudget returns a budget of so many bytes, for batches of the usual size.
func FixedBudget(most int) Budget {
	return Budget{Allows: func(bytes, _ int) bool { return bytes <= most }, Rows: vector.BatchSize, Scratch: min(most, MaxScratch)}
}

// NewBatch is the function [NewBatch], for a batch whose expressions have the budget to themselves.
// They share it with those of the batches that take their rows from it.
func (budget Budget) NewBatch(parent *Batch) *Batch {
	return &Batch{parent: parent, usage: &usage{Budget: budget}}
}

// usage is how much of a budget is taken, by buffers and by lookup tables.
type usage struct {
	Budget
	buffers, tables int
}

// bytesPerValue is what a row takes in most buffers.
const bytesPerValue = 8

// check returns an error unless the budget allows so many more bytes for temporary use.
func (b *Batch) check(bytes int) error {
	if !b.usage.Allows(b.usage.buffers+bytes, b.Len) {
		return vector.ErrBatchTooLong
	}
	return nil
}

// CheckCopies refuses vectors that are too large to copy. A join can give each row of a batch the same
// large value, which costs nothing until something copies it.
func (b *Batch) CheckCopies(vectors ...*vector.Vector) error {
	size := 0
	for _, v := range vectors {
		if v.Type.IsBytes() || v.Type.IsNested() {
			size += v.Footprint()
		}
	}
	return b.check(size)
}

// CheckCopy refuses a copy of so many bytes of the column's batch, if that is too large.
func (c *Column) CheckCopy(bytes int) error { return c.batch.check(bytes) }

// reserve counts a buffer that now needs so many bytes. held is the most that it has needed, since it never shrinks.
func (b *Batch) reserve(held *int, bytes int) error {
	if bytes <= *held {
		return nil
	}
	if err := b.check(bytes - *held); err != nil {
		return err
	}
	b.usage.buffers += bytes - *held
	*held = bytes
	return nil
}
