package aggregate

import (
	"slices"

	"github.com/rellab-db/rellab/function"
	"github.com/rellab-db/rellab/internal/slice"
	"github.com/rellab-db/rellab/vector"
)

// Count returns count(*), or with a type, the count of the values that are not NULL.
func Count(argument ...vector.Type) *function.Aggregate {
	f := newAggregate("count", function.Count, vector.BigInt, argument...)
	f.Traits |= function.NeverNull
	f.NewAccumulator = func() function.Accumulator { return new(counter) }
	return f
}

type counter struct{ counts []int64 }

func (c *counter) Grow(groups int) { c.counts = slice.Grown(c.counts, groups) }

func (c *counter) Add(groups []int32, args []*vector.Vector) error {
	counts := c.counts
	switch {
	case len(args) > 0 && args[0].Nulls != nil:
		for i, null := range args[0].Nulls {
			counts[groups[i]] += vector.Bit(!null)
		}
	default:
		for _, group := range groups {
			counts[group]++
		}
	}
	return nil
}

func (c *counter) Merge(groups []int32, other function.Accumulator, from []int32) error {
	counts := other.(*counter).counts
	for i, group := range groups {
		c.counts[group] += counts[from[i]]
	}
	return nil
}

func (c *counter) Result() (*vector.Vector, error) {
	return vector.Wrap(vector.BigInt, vector.Ints, slices.Clone(c.counts)), nil
}
