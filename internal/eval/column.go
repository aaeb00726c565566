package eval

import "github.com/rellab-db/rellab/vector"

// Column reads one column of a batch. What it returns is valid until the batch moves on.
type Column struct {
	// Source has the values, in the Column that Batch.Add returned.
	Source *vector.Vector

	typ               vector.Type
	batch             *Batch
	origin, inherited *Column
	path              *path
	view, gathered    cached
}

// cached is a vector that is computed at most once for each batch.
type cached struct {
	epoch  uint64
	buffer *vector.Vector
}

// refresh reports whether the vector is stale, in which case the caller must fill it.
func (c *cached) refresh(b *Batch, t vector.Type) bool {
	if c.buffer == nil {
		c.buffer = &vector.Vector{Type: t}
	}
	stale := c.epoch != b.epoch
	c.epoch = b.epoch
	return stale
}

// Located returns where the column's values are, without reading them: a vector in any layout, and a selection vector
// over it, or nil for all rows.
func (c *Column) Located() (*vector.Vector, []int32) {
	origin, b := c.origin, c.origin.batch
	rows := b.own
	if c.path != nil {
		rows = c.path.resolve()
	}
	if b.own != nil || b.Len == origin.Source.Len {
		return origin.Source, rows
	}
	if origin.view.refresh(b, c.typ) {
		origin.view.buffer.View(origin.Source, b.offset, b.offset+b.Len)
	}
	return origin.view.buffer, rows
}

// Stored returns the batch's rows in whichever layout takes the least work.
func (c *Column) Stored() *vector.Vector {
	if source, rows := c.Located(); rows == nil {
		return source
	}
	return c.Get()
}

// Get returns the batch's rows in the plain layout, except that texts may be dictionary codes.
func (c *Column) Get() *vector.Vector {
	for c.inherited != nil && c.batch.picked == nil {
		c = c.inherited
	}
	source, rows := c.Located()
	if rows == nil && source.Layout >= vector.Ints {
		return source
	}
	if c.gathered.refresh(c.batch, c.typ) {
		if rows == nil {
			source.Widened(c.gathered.buffer)
		} else {
			c.gathered.buffer.Gather(source, rows)
		}
	}
	return c.gathered.buffer
}
