package joinorder

import (
	"slices"

	. "github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/internal/logical"
	"github.com/rellab-db/rellab/rewrite/engine"
)

// The two laws that begin and end the [Steps] of a reordering. They name steps, and have no patterns.
var (
	LiftConditions = engine.Rule{
		Name: "lift-conditions",
		Law: "R ⋈[p ∧ q] S = σ[q](R ⋈[p] S); σ[q](R) ⋈ S = σ[q](R ⋈ S), for any join that never pads R. " +
			"What can fail, or reads a padded column, waits above the joins while they move",
	}
	PlaceConditions = engine.Rule{
		Name: "place-conditions",
		Law: "σ[q](R ⋈[p] S) = R ⋈[p ∧ q] S; a = b ∧ b = c is a = b ∧ a = c. " +
			"The joins stay where they are: each tests what it has the columns for, and holds the cheaper side in memory",
	}
)

// liftConditions leaves joins that the laws can move, with nothing between them.
func (g *regrouping) liftConditions() {
	if lifted := g.liftedScope(g.tree); lifted != g.tree {
		g.rewrite(LiftConditions, g.tree, lifted)
	}
}

func (g *regrouping) liftedScope(r Rel) Rel {
	joins, where, _ := g.lifted(r)
	if f, ok := r.(*Filter); ok && f.Input == joins {
		return r
	}
	return Where(joins, where)
}

// lifted returns the joins of a scope, the conjuncts that are to wait above them, and the columns that joins pad or mark.
func (g *regrouping) lifted(r Rel) (joins Rel, where Conjuncts, confined ColSet) {
	if g.isLeaf(r) {
		return r, nil, confined
	}
	j, ok := r.(*Join)
	if !ok {
		joins, where, confined = g.lifted(r.Inputs()[0])
		return joins, where.And(r.(*Filter).Where...), confined
	} else if j.Kind == FullJoin {
		return WithInputs(j, g.liftedScope(j.Left), g.liftedScope(j.Right)), nil, j.Props().Cols
	}
	left, where, confined := g.lifted(j.Left)
	if j.Kind != InnerJoin {
		return WithInputs(j, left, g.liftedScope(j.Right)), where, confined.Union(j.Props().Cols.Minus(left.Props().Cols))
	}
	right, rightWhere, rightConfined := g.lifted(j.Right)
	confined = confined.Union(rightConfined)
	waiting, staying := j.On.Partition(func(e Expr) bool { return CanFail(e) || e.Cols().Intersects(confined) })
	if len(waiting) == 0 {
		return WithInputs(j, left, right), slices.Concat(where, rightWhere), confined
	}
	for _, e := range waiting {
		if CanFail(e) && !e.Cols().Intersects(confined) {
			staying = append(staying, logical.Screen(e))
		}
	}
	return NewJoin(j.WithOn(staying), left, right), slices.Concat(where, rightWhere, waiting), confined
}
