package joins

import (
	. "github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/internal/joinmethod"
	"github.com/rellab-db/rellab/rewrite/engine"
	"github.com/rellab-db/rellab/rewrite/joinorder"
)

// UseMultiwayJoin runs a tree of joins that has a cycle, such as a triangle's, as one worst-case optimal join.
var UseMultiwayJoin = engine.Rule{
	Name:     "use-multiway-join",
	Law:      "R(a, b) ⋈ S(b, c) ⋈ T(c, a) = the rows for each a that R and T have, each b that R and S then have, and each c that S and T then have; chosen by cost",
	Physical: true,
	Match: engine.OnWith(func(c *engine.Context, j *Join) Rel {
		switch {
		case !isPlain(j) || len(j.On) < 2:
			return engine.Refusal("this is no inner hash join that closes a cycle, or its condition can fail")
		case c.Costs.Own != nil || c.Costs.PageIO != nil:
			return engine.Refusal("only the calibrated model can cost a multiway join")
		case !grows(c, j):
			return engine.Refusal("no join below this one has more rows than its inputs")
		}
		whole := asMultiway(j, MultiwayJoin).(*Join)
		if joinmethod.MultiwayOf(whole) == nil || joinorder.FollowsHints(j) {
			return engine.Refusal("the joins have no cycle, or have hints")
		}
		return whole
	}),
}

func isPlain(j *Join) bool { return j.Method == HashJoin && joinmethod.MayBeMultiway(j) }

// grows reports whether a plain join below another has more rows than both its inputs together.
func grows(c *engine.Context, above *Join) bool {
	for _, input := range above.Inputs() {
		if j, ok := input.(*Join); ok && isPlain(j) && (c.Costs.Rows(j) > c.Costs.Rows(j.Left)+c.Costs.Rows(j.Right) || grows(c, j)) {
			return true
		}
	}
	return false
}

// asMultiway gives a method to a plain join, and makes the plain joins below it its parts.
func asMultiway(r Rel, method JoinMethod) Rel {
	j, ok := r.(*Join)
	if !ok || !isPlain(j) {
		return r
	}
	return NewJoin(JoinSpec{On: j.On, Method: method}, asMultiway(j.Left, WithinMultiway), asMultiway(j.Right, WithinMultiway))
}
