package joinorder

import (
	"cmp"
	"slices"
)

// Greedy always makes the join with the fewest rows next. It is Fegaras's greedy operator ordering.
func Greedy(g *Graph) *Plan { return g.greedyUntil(g.Leaves(), 0) }

// greedyUntil joins units greedily until dynamic programming can join the rest within a budget of pairs.
func (g *Graph) greedyUntil(units []*Plan, budget int) *Plan {
	var candidates greedy
	for len(units) > 1 {
		// Each try of dynamic programming takes a while to fail, so fix several joins in between.
		for range max(1, len(units)/8) {
			units = candidates.step(g, units)
			if units == nil {
				return nil
			}
		}
		if solved, ok := g.solve(units, budget, false); ok {
			units, candidates = solved, greedy{product: candidates.product}
		}
	}
	return units[0]
}

// greedy remembers the joins that it has costed.
type greedy struct {
	started bool
	joins   []*Plan
	// product is the last product. The next one extends it, so that none has to be held in memory.
	product *Plan
}

// step replaces two of units by their join: the one with a condition that has the fewest
// rows, or else the smallest product. It returns nil if no join is legal.
func (s *greedy) step(g *Graph, units []*Plan) []*Plan {
	if !s.started {
		s.started = true
		for i, unit := range units {
			s.joins = g.appendJoins(s.joins, unit, units[:i], true)
		}
	}
	joins := s.joins
	if len(joins) == 0 {
		joins = s.products(g, units)
		if len(joins) == 0 {
			return nil
		}
	}
	best := slices.MinFunc(joins, func(a, b *Plan) int {
		return cmp.Or(cmp.Compare(a.cost.Rows, b.cost.Rows), byCost(a, b))
	})
	if len(s.joins) == 0 {
		s.product = best
	}
	overlaps := func(p *Plan) bool { return p.leaves.Intersects(&best.leaves) }
	units = slices.DeleteFunc(units, overlaps)
	s.joins = g.appendJoins(slices.DeleteFunc(s.joins, overlaps), best, units, true)
	return append(units, best)
}

// products returns the joins of one unit with each other: of the last product, or else the smallest unit that has any.
func (s *greedy) products(g *Graph, units []*Plan) []*Plan {
	units = slices.SortedStableFunc(slices.Values(units), func(a, b *Plan) int { return cmp.Compare(a.cost.Rows, b.cost.Rows) })
	var joins []*Plan
	if i := slices.Index(units, s.product); i >= 0 {
		joins = g.appendJoins(nil, s.product, slices.Concat(units[:i], units[i+1:]), false)
	}
	for i := 0; len(joins) == 0 && i < len(units); i++ {
		joins = g.appendJoins(nil, units[i], units[i+1:], false)
	}
	return joins
}

func (g *Graph) appendJoins(joins []*Plan, unit *Plan, others []*Plan, connected bool) []*Plan {
	for _, other := range others {
		if connected && !g.Connected(unit, other) {
			continue
		}
		if joined := g.Join(other, unit); joined != nil {
			joins = append(joins, joined)
		}
	}
	return joins
}
