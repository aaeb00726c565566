package joinorder

import (
	"cmp"
	"math"
	"slices"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/internal/slice"
	"github.com/rellab-db/rellab/stats"
)

// IKKBZ adds one leaf at a time, in the order that has the fewest intermediate rows if the
// graph is a tree. See Krishnamurthy, Boral and Zaniolo, "Optimization of Nonrecursive Queries".
func IKKBZ(g *Graph) *Plan {
	_, plan := g.linearize()
	return plan
}

// Linearized finds the cheapest bushy plan whose leaves are in the order of [IKKBZ], in cubic time.
func Linearized(g *Graph) *Plan {
	order, leftDeep := g.linearize()
	if leftDeep == nil {
		return nil
	}
	// best[first][size] is for the leaves order[first : first+size].
	best := make([][]*Plan, len(order))
	for first := len(order) - 1; first >= 0 && !g.cancelled(); first-- {
		row := make([]*Plan, len(order)-first+1)
		best[first], row[1] = row, order[first]
		for size := 2; size < len(row); size++ {
			for split := 1; split < size; split++ {
				// Products stay where the order has them: at the end of a prefix.
				a, b := row[split], best[first+split][size-split]
				if a != nil && b != nil && (first == 0 && split == size-1 || g.Connected(a, b)) {
					row[size] = cmp.Or(g.cheaper(row[size], a, b), row[size])
				}
			}
		}
		if first == 0 {
			return row[len(order)]
		}
	}
	return leftDeep
}

// linearize returns the leaves in their order, and their joins one by one. A leaf whose
// join is not yet legal waits for its turn. The plan is nil if only a bushy one is legal.
func (g *Graph) linearize() (order []*Plan, joined *Plan) {
	tree := g.spanningTree()
	var best run
	for root, leaf := range g.leafPlans {
		if leaf.reach[algebra.Right].Minus(g.fullJoins).Len() > 0 {
			continue // It is on the right of a join that does not commute.
		}
		whole := run{leaves: []int{root}, growth: leaf.cost.Rows}
		for _, next := range tree.below(root, root) {
			whole = whole.then(next)
		}
		if best.leaves == nil || whole.cost < best.cost {
			best = whole
		}
	}
	waiting := make([]*Plan, len(best.leaves))
	for i, leaf := range best.leaves {
		waiting[i] = g.leafPlans[leaf]
	}
	order, joined, waiting = waiting[:1:1], waiting[0], waiting[1:]
	for len(waiting) > 0 {
		joined = g.firstJoin([]*Plan{joined}, waiting)
		if joined == nil {
			return nil, nil
		}
		i := slices.IndexFunc(waiting, func(p *Plan) bool { return p.leaves.SubsetOf(&joined.leaves) })
		order = append(order, waiting[i])
		waiting = slices.Delete(waiting, i, i+1)
	}
	return order, joined
}

// run is leaves that are joined one after another. For each row that comes to it, it
// yields growth rows, and cost rows in all its steps.
type run struct {
	leaves       []int
	growth, cost float64
}

func (r run) then(next run) run {
	return run{append(r.leaves, next.leaves...), min(r.growth*next.growth, mostRows), min(r.cost+r.growth*next.cost, mostRows)}
}

// byRank orders two runs that may go in either order, the better first.
func byRank(a, b run) int { return cmp.Compare((a.growth-1)/a.cost, (b.growth-1)/b.cost) }

// tree has, for each leaf, its neighbours and what a join with each multiplies the rows by.
type tree [][]branch

type branch struct {
	leaf   int
	growth float64
}

// below returns the leaves under a leaf as runs of rising rank, in which each leaf comes after its parent.
func (t tree) below(leaf, parent int) []run {
	var runs []run
	for _, b := range t[leaf] {
		if b.leaf == parent {
			continue
		}
		head, rest := run{[]int{b.leaf}, b.growth, b.growth}, t.below(b.leaf, leaf)
		for len(rest) > 0 && byRank(head, rest[0]) > 0 {
			head, rest = head.then(rest[0]), rest[1:]
		}
		runs = append(append(runs, head), rest...)
	}
	slice.Sort(runs, byRank)
	return runs
}

// spanningTree keeps the most selective edges, by Prim's method. Products connect what nothing else does.
func (g *Graph) spanningTree() tree {
	type link struct {
		from        int
		selectivity float64
	}
	t, nearest := make(tree, len(g.leaves)), slices.Repeat([]link{{0, math.Inf(1)}}, len(g.leaves))
	last, outside := 0, g.scopes[0].leaves.Minus(g.leafPlans[0].leaves)
	for outside.Len() > 0 {
		next, neighbours := outside.First(), g.neighbours(last)
		for i := range outside.All() {
			if a, b := g.leafPlans[last], g.leafPlans[i]; neighbours.Has(i) {
				if selectivity := g.rows(a.leaves.Union(b.leaves)) / a.cost.Rows / b.cost.Rows; selectivity < nearest[i].selectivity {
					nearest[i] = link{last, selectivity}
				}
			}
			if nearest[i].selectivity < nearest[next].selectivity {
				next = i
			}
		}
		from, selectivity := nearest[next].from, min(1, nearest[next].selectivity)
		t[from] = append(t[from], branch{next, selectivity * g.leafPlans[next].cost.Rows})
		t[next] = append(t[next], branch{from, selectivity * g.leafPlans[from].cost.Rows})
		last, outside = next, outside.Minus(g.leafPlans[next].leaves)
	}
	return t
}

// neighbours returns the leaves at the far ends of a leaf's edges.
func (g *Graph) neighbours(leaf int) stats.InputSet {
	neighbours := g.leafPlans[leaf].classmates
	for i := range g.edges {
		for end := range g.edges[i] {
			if g.edges[i][end].Has(leaf) {
				neighbours = neighbours.Union(g.edges[i][1-end])
			}
		}
	}
	return neighbours
}
