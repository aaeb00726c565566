package grouping

import (
	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/function"
	"github.com/rellab-db/rellab/vecexec/internal/keys"
	"github.com/rellab-db/rellab/vecexec/internal/parallel"
	"github.com/rellab-db/rellab/vector"
)

// Groups is a hash table of groups, with their keys and the state of each aggregate.
type Groups struct {
	Keys         *keys.Set
	Accumulators []function.Accumulator
}

// Bytes returns about how much memory the groups take.
func (g *Groups) Bytes() int {
	const perState = 24
	return g.Keys.Bytes() + g.Keys.Len()*len(g.Accumulators)*perState + Kept(g.Accumulators)
}

// Kept returns about the bytes that accumulators keep of their rows.
func Kept(accumulators []function.Accumulator) (size int) {
	for _, accumulator := range accumulators {
		if keeper, ok := accumulator.(function.Keeper); ok {
			size += keeper.Kept()
		}
	}
	return size
}

// Reserve announces that there will be about so many groups.
func (g *Groups) Reserve(groups int) { g.Keys.Reserve(groups) }

// New returns an empty table of groups. If there are no keys, it has the one group from the start.
func New(team parallel.Team, keyTypes []vector.Type, calls []algebra.AggregateCall) *Groups {
	g := &Groups{Keys: keys.NewSet(keyTypes)}
	for _, call := range calls {
		g.Accumulators = append(g.Accumulators, NewAccumulator(team, call))
	}
	g.grow()
	return g
}

func (g *Groups) grow() {
	for _, accumulator := range g.Accumulators {
		accumulator.Grow(g.Keys.Len())
	}
}

// Assign returns the group of each of n rows, and adds those that are new.
func (g *Groups) Assign(keys []*vector.Vector, n int) []int32 {
	numbers := g.Keys.Add(keys, n)
	if len(g.Keys.Fresh()) > 0 {
		g.grow()
	}
	return numbers
}

// Result returns a row for each group: its keys, then its aggregates.
func (g *Groups) Result() (*vector.Chunk, error) {
	chunk := &vector.Chunk{Len: g.Keys.Len(), Columns: g.Keys.Keys()}
	for _, accumulator := range g.Accumulators {
		values, err := accumulator.Result()
		if err != nil {
			return nil, err
		}
		chunk.Columns = append(chunk.Columns, values)
	}
	return chunk, nil
}
