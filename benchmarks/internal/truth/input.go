package truth

import (
	"context"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/benchmarks/internal/joingraph"
	"github.com/rellab-db/rellab/vector"
)

// input is the join keys of a relation's rows that pass its filters.
type input struct {
	rows    int
	columns map[joingraph.Key]*column
}

// column has a key's values as integers. Those of other types are numbered.
type column struct {
	parts  []*vector.Vector
	bounds vector.Bounds
}

func isInt(m joingraph.Member) bool { return m.Column.Type().Layout() == vector.Ints }

// input reads a sub-plan of one input.
func (c *Counter) input(ctx context.Context, s joingraph.SubPlan) (*input, error) {
	id := s.Key()
	var members []joingraph.Member
	var keys []*algebra.Column
	for _, class := range s.Graph.Classes {
		for _, m := range class.Members {
			if s.Set.Has(m.Input) {
				id = id.Plus(m.Key)
				members = append(members, m)
				keys = append(keys, m.Column)
			}
		}
	}
	if known := c.inputs[id]; known != nil {
		return known, nil
	}
	loaded := &input{columns: make(map[joingraph.Key]*column)}
	for _, m := range members {
		loaded.columns[m.Key] = new(column)
	}
	err := c.run(ctx, algebra.Keep(s.Rel(), keys), func(chunk *vector.Chunk) error {
		for i, m := range members {
			if part := chunk.Columns[i]; chunk.Len > 0 && isInt(m) {
				c.bytes += loaded.columns[m.Key].append(part)
			} else if chunk.Len > 0 {
				c.bytes += loaded.columns[m.Key].append(c.numbered(part))
			}
		}
		loaded.rows += chunk.Len
		return nil
	})
	if err != nil {
		return nil, err
	}
	c.inputs[id] = loaded
	return loaded, nil
}

// append returns the bytes that were added.
func (c *column) append(part *vector.Vector) int {
	if bounds := part.Measure(); !c.bounds.Known {
		c.bounds = bounds
	} else if bounds.Known {
		c.bounds = c.bounds.Union(bounds)
	}
	c.parts = append(c.parts, part)
	return part.Bytes()
}

// numbered returns a vector of integers that are equal where the values of v are.
func (c *Counter) numbered(v *vector.Vector) *vector.Vector {
	numbers, before := make([]int64, v.Len), c.texts.Bytes()
	var key []byte
	for row := range numbers {
		key = v.AppendKey(key[:0], row)
		numbers[row] = int64(c.texts.Add(string(key)))
	}
	c.bytes += c.texts.Bytes() - before
	result := vector.Wrap(vector.BigInt, vector.Ints, numbers)
	result.Nulls = v.Nulls
	return result
}
