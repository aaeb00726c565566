package joinorder

import (
	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/internal/joinmethod"
	"github.com/rellab-db/rellab/stats"
)

// mostRows keeps products of estimates finite.
const mostRows = 1e100

// estimate is what an operator does to the leaves that it reads. It is taken to do the same to any join of those.
type estimate struct {
	// matching is the fraction of pairs that match. kept is the fraction of a preserved side's
	// rows that an outer join pads, or of the left rows that another kind yields.
	matching, kept               float64
	hashed, ranged, canBuildLeft bool
}

func (g *Graph) estimateOperator(o *operator) estimate {
	j := algebra.NewJoin(o.JoinSpec, g.product(o.reads[algebra.Left]), g.product(o.reads[algebra.Right]))
	left, right := max(1, g.costs.Rows(j.Left)), max(1, g.costs.Rows(j.Right))
	rows, pairs := max(1, g.costs.Rows(j)), g.costs.Pairs(j)
	e := estimate{matching: pairs / left / right, kept: rows / left, ranged: joinmethod.IsRanged(j), canBuildLeft: joinmethod.CanBuildLeft(j)}
	switch o.Kind {
	case algebra.LeftJoin:
		e.kept = max(0, rows-pairs) / left
	case algebra.FullJoin:
		e.kept = max(0, rows-pairs) / (left + right)
	}
	e.hashed = o.On.And(o.Test...).Equates(j.Left.Props().Cols, j.Right.Props().Cols)
	return e
}

func (g *Graph) product(leaves stats.InputSet) (product algebra.Rel) {
	for i := range leaves.All() {
		if product == nil {
			product = g.leaves[i]
		} else {
			product = algebra.Product(product, g.leaves[i])
		}
	}
	return product
}

// guessSelectivity is for a predicate on padding or marks. An equality is estimated as if nothing were padded.
func (g *Graph) guessSelectivity(p *predicate) float64 {
	if !p.hashed {
		return 0.5
	}
	j := algebra.NewJoin(algebra.JoinSpec{On: algebra.Conjuncts{p.written}}, g.product(p.sides[0]), g.product(p.sides[1]))
	return max(1, g.costs.Rows(j)) / max(1, g.costs.Rows(j.Left)) / max(1, g.costs.Rows(j.Right))
}

// rows returns the estimate for the join of some leaves, in whatever order.
func (g *Graph) rows(leaves stats.InputSet) float64 {
	if leaves.SubsetOf(&g.scopes[0].free) {
		return g.innerRows(leaves)
	}
	rows := g.rowsIn(g.scopes[0], &leaves)
	for i := range g.predicates {
		if p := &g.predicates[i]; p.selectivity > 0 && p.needs.SubsetOf(&leaves) {
			rows *= p.selectivity
		}
	}
	return max(1, rows)
}

// rowsIn returns the rows of those of leaves that are in a scope.
func (g *Graph) rowsIn(s *scope, leaves *stats.InputSet) float64 {
	rows := 1.0
	if free := s.free.Intersect(*leaves); free.Len() == 1 {
		rows = max(1, g.costs.Rows(g.leaves[free.First()]))
	} else if free.Len() > 1 {
		rows = g.innerRows(free)
	}
	for _, o := range s.operators {
		rows = min(rows*g.factor(o, leaves), mostRows)
	}
	return rows
}

// factor returns what the confined sides of an operator multiply the rows of its scope by.
func (g *Graph) factor(o *operator, leaves *stats.InputSet) float64 {
	hasLeft, hasRight := o.leaves[algebra.Left].Intersects(leaves), o.leaves[algebra.Right].Intersects(leaves)
	left, right := 1.0, 1.0
	if hasLeft && o.Kind == algebra.FullJoin {
		left = g.rowsIn(o.scopes[algebra.Left], leaves)
	}
	if hasRight && (!hasLeft || isOuter(o.Kind)) {
		right = g.rowsIn(o.scopes[algebra.Right], leaves)
	}
	switch {
	case !hasLeft || !hasRight:
		return left * right
	case o.Kind == algebra.LeftJoin:
		return o.matching*right + o.kept
	case o.Kind == algebra.FullJoin:
		return o.matching*left*right + o.kept*(left+right)
	}
	return o.kept
}
