package pipeline

import (
	"math"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/internal/eval"
	"github.com/rellab-db/rellab/vecexec/internal/order"
	"github.com/rellab-db/rellab/vector"
)

// Relation is rows that are materialized in memory. Chunk has one vector for each column of Schema.
type Relation struct {
	*vector.Chunk
	Schema []*algebra.Column
}

// Column returns the values of one column.
func (r *Relation) Column(c *algebra.Column) *vector.Vector { return r.Columns[IndexOf(r.Schema, c)] }

// Project returns a relation that has the vectors of sources, under the names columns. It copies no values.
func (r *Relation) Project(columns, sources []*algebra.Column) *Relation {
	byID := make(map[algebra.ID]*vector.Vector, len(r.Schema))
	for i, c := range r.Schema {
		byID[c.ID] = r.Columns[i]
	}
	chunk := &vector.Chunk{Len: r.Len, Columns: make([]*vector.Vector, len(sources))}
	for i, source := range sources {
		chunk.Columns[i] = byID[source.ID]
	}
	return &Relation{chunk, columns}
}

// AddTo adds the relation's columns to a batch.
func (r *Relation) AddTo(batch *eval.Batch) []*eval.Column {
	added := make([]*eval.Column, len(r.Schema))
	for i, c := range r.Schema {
		added[i] = batch.Add(c, r.Columns[i])
	}
	return added
}

// Concatenate copies chunks, whose vectors are the values of columns, into one relation.
func (rt *Runtime) Concatenate(columns []*algebra.Column, chunks []*vector.Chunk) (*Relation, error) {
	all := &vector.Chunk{Columns: make([]*vector.Vector, len(columns))}
	for _, chunk := range chunks {
		all.Len += chunk.Len
	}
	team := rt.team
	if all.Len > math.MaxInt32 {
		return nil, errTooManyRows
	}
	if all.Len < 16*vector.BatchSize {
		team = team.Alone()
	}
	var tasks []func()
	for i, c := range columns {
		parts := make([]*vector.Vector, len(chunks))
		for j, chunk := range chunks {
			parts[j] = chunk.Columns[i]
		}
		var fills []func()
		all.Columns[i], fills = vector.PlanConcat(c.Type(), parts)
		tasks = append(tasks, fills...)
	}
	return &Relation{all, columns}, team.For(len(tasks), func(_, i int) error {
		tasks[i]()
		return nil
	})
}

// SortKeys pairs sort keys with the values of their columns.
func (r *Relation) SortKeys(keys []algebra.SortKey) []order.Key {
	values := make([]*vector.Vector, len(keys))
	for i, key := range keys {
		values[i] = r.Column(key.Col)
	}
	return order.Keys(keys, values)
}

// AddColumn appends a column.
func (r *Relation) AddColumn(c *algebra.Column, values *vector.Vector) {
	r.Schema = append(r.Schema, c)
	r.Columns = append(r.Columns, values)
}

// PlainColumns returns the vectors of some columns in their plain layouts.
func (r *Relation) PlainColumns(columns []*algebra.Column) []*vector.Vector {
	vectors := make([]*vector.Vector, len(columns))
	for i, c := range columns {
		vectors[i] = r.Column(c).Plain(&vector.Vector{Type: c.Type()})
	}
	return vectors
}
