package joinorder

import (
	"cmp"
	"slices"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/internal/logical"
	"github.com/rellab-db/rellab/stats"
)

// followHints returns the cheapest plan that has the joins which hints ask for, or nil if there
// are no such hints. One that would change the rows, or that names a table outside the region, is passed over.
func (g *Graph) followHints() *Plan {
	units := g.Leaves()
	for _, h := range logical.HintsOf(g.leaves...) {
		positions := h.Find(h.Tables, g.leaves)
		if !h.Together || positions == nil {
			continue
		}
		set := stats.SetOfInputs(positions...)
		isPart := func(p *Plan) bool { return p.leaves.Intersects(&set) }
		parts := slices.DeleteFunc(slices.Clone(units), func(p *Plan) bool { return !isPart(p) })
		joined := g.joinAll(parts)
		if joined == nil || joined.leaves != set {
			continue
		}
		if h.Build != nil {
			joined.buildOn(stats.SetOfInputs(h.Find(h.Build, g.leaves)...))
		}
		joined.method = cmp.Or(h.Method, joined.method)
		units = append(slices.DeleteFunc(units, isPart), joined)
	}
	if len(units) == len(g.leaves) {
		return nil
	}
	return g.joinAll(units)
}

func (g *Graph) joinAll(units []*Plan) *Plan {
	if parts, ok := g.solve(units, pairBudget, false); ok {
		units = parts
	}
	return g.greedyUntil(units, pairBudget)
}

// buildOn makes the input with these leaves the one that a join holds in memory, where the executor can do that.
func (p *Plan) buildOn(leaves stats.InputSet) {
	switch {
	case p.right.leaves == leaves:
		p.build = algebra.Right
	case p.operator == nil:
		p.left, p.right = p.right, p.left
	case p.operator.canBuildLeft:
		p.build = algebra.Left
	}
}

// merged returns an inner join as a merge join of sorted inputs, or as it is if it has no keys to merge by.
func merged(j *algebra.Join) algebra.Rel {
	pairs, rest := j.MergeKeys()
	if len(pairs) == 0 {
		return j
	}
	return algebra.NewMergeJoin(pairs, rest, func(side algebra.Side, keys []algebra.SortKey) algebra.Rel {
		return algebra.NewSort(j.Input(side), keys, 0, algebra.NoLimit)
	})
}

// FollowsHints reports whether a hint has a say in the order of the joins in a tree.
func FollowsHints(r algebra.Rel) bool {
	return algebra.Contains(r, func(r algebra.Rel) bool {
		scan, ok := r.(*algebra.Scan)
		return ok && slices.ContainsFunc(scan.Hints, func(h *algebra.Hint) bool { return h.Together })
	})
}
