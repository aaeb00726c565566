package truth

import (
	"context"
	"slices"

	"github.com/rellab-db/rellab/benchmarks/internal/joingraph"
	"github.com/rellab-db/rellab/internal/slice"
	"github.com/rellab-db/rellab/stats"
	"github.com/rellab-db/rellab/vector"
)

// message has the number of rows of a subtree for each value of a key. The counts are in the array dense, which starts
// at the value low, or else in sparse.
type message struct {
	low    int64
	dense  []float64
	sparse map[int64]float64
	// values are those that have any rows.
	values []int64
}

func newMessage(bounds vector.Bounds, rows int) *message {
	const slotsPerRow, leastSlots = 16, 1 << 12
	if !bounds.Known || bounds.Width() >= uint64(slotsPerRow*rows+leastSlots) {
		return &message{sparse: make(map[int64]float64)}
	}
	return &message{low: bounds.Min, dense: make([]float64, bounds.Width()+1), values: make([]int64, 0, min(uint64(rows), bounds.Width()+1))}
}

// add counts each value as often as its weight says.
func (m *message) add(values []int64, weights []float64) {
	for i, weight := range weights {
		if weight == 0 {
			continue
		}
		var before float64
		if value := values[i]; m.sparse == nil {
			before = m.dense[value-m.low]
			m.dense[value-m.low] = before + weight
		} else {
			before = m.sparse[value]
			m.sparse[value] = before + weight
		}
		if before == 0 {
			m.values = append(m.values, values[i])
		}
	}
}

// weigh multiplies each weight by the fan-out of its value.
func (m *message) weigh(values []int64, weights []float64) {
	for i, value := range values {
		if slot := uint64(value - m.low); slot < uint64(len(m.dense)) {
			weights[i] *= m.dense[slot]
		} else {
			weights[i] *= m.sparse[value]
		}
	}
}

// matches returns the rows of the join of subtrees on their one key.
func matches(messages []*message) (rows float64) {
	fewest := slices.MinFunc(messages, func(a, b *message) int { return len(a.values) - len(b.values) })
	var weights []float64
	for values := range slices.Chunk(fewest.values, vector.BatchSize) {
		weights = ones(weights, len(values))
		for _, m := range messages {
			m.weigh(values, weights)
		}
		for _, weight := range weights {
			rows += weight
		}
	}
	return rows
}

func ones(buffer []float64, n int) []float64 {
	buffer = slice.Sized(buffer, n)
	for i := range buffer {
		buffer[i] = 1
	}
	return buffer
}

// messagesTo returns the message of each subtree of s that is attached to a class.
func (c *Counter) messagesTo(ctx context.Context, s joingraph.SubPlan, class *joingraph.Class) (messages []*message, err error) {
	for _, subtree := range s.Without(class) {
		i := slices.IndexFunc(class.Members, func(m joingraph.Member) bool { return subtree.Set.Has(m.Input) })
		m, err := c.message(ctx, subtree, class.Members[i])
		if err != nil {
			return nil, err
		}
		messages = append(messages, m)
	}
	return messages, nil
}

// incoming is the messages by which the rows of an input are weighed, through one of its columns.
type incoming struct {
	column   *column
	messages []*message
}

// message returns the rows of a subtree for each value of a column of its root.
func (c *Counter) message(ctx context.Context, subtree joingraph.SubPlan, key joingraph.Member) (*message, error) {
	id := subtree.Key().Plus(key.Key)
	if m := c.messages[id]; m != nil {
		return m, nil
	}
	g := subtree.Graph
	root, err := c.input(ctx, g.Single(key.Input))
	if err != nil {
		return nil, err
	}
	var links []incoming
	below := joingraph.SubPlan{Graph: g, Set: subtree.Set.Minus(stats.SetOfInputs(key.Input))}
	for _, branch := range below.Components() {
		for i := range g.Classes {
			if class := &g.Classes[i]; class.Inputs.Has(key.Input) && class.Inputs.Intersects(&branch.Set) {
				own := slices.IndexFunc(class.Members, func(m joingraph.Member) bool { return m.Input == key.Input })
				link := incoming{column: root.columns[class.Members[own].Key]}
				link.messages, err = c.messagesTo(ctx, branch, class)
				if err != nil {
					return nil, err
				}
				links = append(links, link)
			}
		}
	}
	m := send(root.columns[key.Key], root.rows, links)
	const entryBytes = 8
	c.messages[id] = m
	c.bytes += entryBytes * (len(m.dense) + cap(m.values) + 3*len(m.sparse))
	return m, nil
}

func send(key *column, rows int, links []incoming) *message {
	m := newMessage(key.bounds, rows)
	var weights []float64
	var scratch vector.Vector
	for i, part := range key.parts {
		weights = ones(weights, part.Len)
		for _, link := range links {
			values := valuesOf(link.column.parts[i], weights, &scratch)
			for _, from := range link.messages {
				from.weigh(values, weights)
			}
		}
		m.add(valuesOf(part, weights, &scratch), weights)
	}
	return m
}

// valuesOf returns the integers of a vector, and sets the weight of each NULL to 0, since it matches nothing.
func valuesOf(v *vector.Vector, weights []float64, scratch *vector.Vector) []int64 {
	for i, null := range v.Nulls {
		if null {
			weights[i] = 0
		}
	}
	return v.Widened(scratch).Ints()
}
