package truth

import (
	"context"
	"slices"

	"github.com/rellab-db/rellab/benchmarks/internal/joingraph"
	"github.com/rellab-db/rellab/vector"
)

// factor is an input of a join, as rows with weights. The cardinality of the join is the sum, over all matching
// combinations of one row from each factor, of the product of their weights.
type factor struct {
	// classes has the position in the graph of the class of each column.
	classes []int
	columns [][]int64
	bounds  []vector.Bounds
	weights []float64
}

// factorsOf returns the inputs of a sub-plan. Rows with a NULL have no weight.
func (c *Counter) factorsOf(ctx context.Context, s joingraph.SubPlan) (factors []*factor, err error) {
	var scratch vector.Vector
	for position := range s.Set.All() {
		loaded, err := c.input(ctx, s.Graph.Single(position))
		if err != nil {
			return nil, err
		}
		f := &factor{weights: ones(nil, loaded.rows)}
		for k, class := range s.Graph.Classes {
			own := slices.IndexFunc(class.Members, func(m joingraph.Member) bool { return m.Input == position })
			if own < 0 || class.Inputs.Intersect(s.Set).Len() < 2 {
				continue
			}
			from := loaded.columns[class.Members[own].Key]
			values := make([]int64, 0, loaded.rows)
			for _, part := range from.parts {
				values = append(values, valuesOf(part, f.weights[len(values):], &scratch)...)
			}
			f.classes = append(f.classes, k)
			f.columns = append(f.columns, values)
			f.bounds = append(f.bounds, from.bounds)
		}
		factors = append(factors, f)
	}
	return factors, nil
}

// reduced returns factors with the same count, but without the acyclic parts of the join and without most dangling rows.
func reduced(ctx context.Context, factors []*factor) []*factor {
	for before := -1; ctx.Err() == nil; {
		size := 0
		for _, f := range factors {
			size += len(f.weights)
		}
		isLeaf := func(f *factor) bool { return len(f.classes) == 1 }
		if i := slices.IndexFunc(factors, isLeaf); i >= 0 {
			factors = absorbed(factors, i)
			continue
		} else if before >= 0 && size >= before-before/4 {
			break
		}
		before = size
		slices.SortStableFunc(factors, func(a, b *factor) int { return len(a.weights) - len(b.weights) })
		for _, from := range factors {
			for column, class := range from.classes {
				present := from.message(column)
				for _, to := range factors {
					if to != from && slices.Contains(to.classes, class) {
						to.keepMatches(class, present)
					}
				}
			}
		}
	}
	return factors
}

// absorbed returns the factors without the one at a position, which has one column. Another takes on its weights.
func absorbed(factors []*factor, position int) []*factor {
	leaf := factors[position]
	factors = slices.Delete(factors, position, position+1)
	others := slices.DeleteFunc(slices.Clone(factors), func(f *factor) bool { return !slices.Contains(f.classes, leaf.classes[0]) })
	heir := others[0]
	column := slices.Index(heir.classes, leaf.classes[0])
	leaf.message(0).weigh(heir.columns[column], heir.weights)
	if len(others) == 1 {
		heir.classes = slices.Delete(heir.classes, column, column+1)
		heir.columns = slices.Delete(heir.columns, column, column+1)
		heir.bounds = slices.Delete(heir.bounds, column, column+1)
	}
	return factors
}

func (f *factor) message(column int) *message {
	m := newMessage(f.bounds[column], len(f.weights))
	m.add(f.columns[column], f.weights)
	return m
}

// keepMatches drops the rows that have no weight, or a value of a class that a message lacks.
func (f *factor) keepMatches(class int, m *message) {
	matches := slices.Clone(f.weights)
	m.weigh(f.columns[slices.Index(f.classes, class)], matches)
	rows := make([]int32, 0, len(matches))
	for row, weight := range matches {
		if weight != 0 {
			rows = append(rows, int32(row))
		}
	}
	for i, column := range f.columns {
		f.columns[i] = compacted(column, rows)
	}
	f.weights = compacted(f.weights, rows)
}

// compacted moves some rows to the front, and returns them.
func compacted[T any](values []T, rows []int32) []T {
	for i, row := range rows {
		values[i] = values[row]
	}
	return values[:len(rows)]
}

// grouped returns the different rows that f has in some classes, with their weights.
func (f *factor) grouped(classes []int) *tuples {
	groups, tuple := newTuples(len(classes)), make([]int64, len(classes))
	columns := make([][]int64, len(classes))
	for i, class := range classes {
		columns[i] = f.columns[slices.Index(f.classes, class)]
	}
	for row, weight := range f.weights {
		for i := range columns {
			tuple[i] = columns[i][row]
		}
		groups.add(tuple, weight)
	}
	return groups
}
