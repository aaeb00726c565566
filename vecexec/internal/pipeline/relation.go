package pipeline

import (
	"math"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/internal/eval"
	"github.com/rellab-db/rellab/vecexec/internal/order"
	"github.com/rellab-db/rellab/vector"
)

// Relation is rows in memory. Chunk has a vector for each of columns.
type Relation struct {
	*vector.Chunk
	Schema []*algebra.Column
}

func (r *Relation) Column(c *algebra.Column) *vector.Vector { return r.Columns[IndexOf(r.Schema, c)] }

// Project returns the vectors of sources, as columns.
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

func (rt *Runtime) Concatenate(columns []*algebra.Column, chunks []*vector.Chunk) (*Relation, error) {
	all := &vector.Chunk{Columns: make([]*vector.Vector, len(columns))}
	for _, chunk := range chunks {
		all.Len += chunk.Len
	}
	team := rt.team
	if all.Len > math.MaxInt32 {
		return nil, errTooManyRows
	} else if all.Len < 16*vector.BatchSize {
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

func (r *Relation) SortKeys(keys []algebra.SortKey) []order.Key {
	values := make([]*vector.Vector, len(keys))
	for i, key := range keys {
		values[i] = r.Column(key.Col)
	}
	return order.Keys(keys, values)
}

func (r *Relation) AddColumn(c *algebra.Column, values *vector.Vector) {
	r.Schema, r.Columns = append(r.Schema, c), append(r.Columns, values)
}

// PlainColumns returns the vectors of some columns in their plain layouts.
func (r *Relation) PlainColumns(columns []*algebra.Column) []*vector.Vector {
	vectors := make([]*vector.Vector, len(columns))
	for i, c := range columns {
		vectors[i] = r.Column(c).Plain(&vector.Vector{Type: c.Type()})
	}
	return vectors
}
