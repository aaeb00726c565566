package textbook

import (
	"slices"

	. "github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/rewrite/engine"
)

// ReorderLeaves is the heuristic order of joins: it begins with the smallest input, and always adds the smallest that a condition links to those before.
var ReorderLeaves = engine.Rule{
	Name: "reorder-leaves",
	Law: "R ⨯ S = S ⨯ R; (R ⨯ S) ⨯ T = R ⨯ (S ⨯ T)\n" +
		"  The input with the fewest rows comes first, and a condition links each of the others to one before it",
	Unmet: "the operator is no tree of three or more inputs of inner joins",
	Match: engine.OnWith(func(c *engine.Context, r Rel) Rel {
		const fewestLeaves, mostLeaves = 3, 64
		var t tree
		joins, last := withoutFailing(r)
		t.add(joins)
		if len(t.leaves) < fewestLeaves || len(t.leaves) > mostLeaves {
			return nil
		}
		reordered := t.leftDeep(c)
		before, after := t.measure(c, joins), t.measure(c, reordered)
		if after.products > before.products || after.products == before.products && after.rows >= before.rows {
			return engine.Refusal("another order would avoid no product, and would have no fewer rows")
		}
		return Where(reordered, last)
	}),
}

// withoutFailing takes the conjuncts that can fail out of the selections at the root of a tree. They are to be tested last, in their order.
func withoutFailing(r Rel) (Rel, Conjuncts) {
	f, ok := r.(*Filter)
	if !ok || slices.ContainsFunc(f.Where, IsVolatile) {
		return r, nil
	}
	input, below := withoutFailing(f.Input)
	failing, safe := f.Where.Partition(CanFail)
	return Where(input, safe), below.And(failing...)
}

// tree is some inner joins and products with the selections among them, taken apart.
type tree struct {
	leaves []Rel
	// on has the conjuncts of the joins, and where those of the selections.
	on, where Conjuncts
	cols      ColSet
}

// isInnerNode reports whether an operator is a join that can move, or a selection over one.
func isInnerNode(r Rel) bool {
	switch r := r.(type) {
	case *Filter:
		return r.Where.AreSafe() && isInnerNode(r.Input)
	case *Join:
		return r.Kind == InnerJoin && !r.IsDependent() && r.On.AreSafe()
	}
	return false
}

func (t *tree) add(r Rel) {
	if !isInnerNode(r) {
		t.leaves, t.cols = append(t.leaves, r), t.cols.Union(r.Props().Cols)
		return
	}
	for _, input := range r.Inputs() {
		t.add(input)
	}
	if j, ok := r.(*Join); ok {
		t.on = append(t.on, j.On...)
	} else {
		t.where = append(t.where, r.(*Filter).Where...)
	}
}

// canTest reports whether a conjunct needs no other columns of the tree than these.
func (t *tree) canTest(conjunct Expr, cols ColSet) bool {
	return conjunct.Cols().Intersect(t.cols).SubsetOf(cols)
}

// links reports whether a condition can be tested on the pairs of two inputs, and reads both.
func (t *tree) links(left, right Rel) bool {
	a, b := left.Props().Cols, right.Props().Cols
	isLink := func(e Expr) bool { return e.Cols().Intersects(a) && e.Cols().Intersects(b) && t.canTest(e, a.Union(b)) }
	return slices.ContainsFunc(t.on, isLink) || slices.ContainsFunc(t.where, isLink)
}

// leftDeep joins the leaves in the heuristic order. Each conjunct is tested as early as it can be, by a join or a selection as before.
func (t *tree) leftDeep(c *engine.Context) Rel {
	left := slices.Clone(t.leaves)
	take := func(isWanted func(Rel) bool) Rel {
		best := 0
		for i, leaf := range left {
			if wanted, bestWanted := isWanted(leaf), isWanted(left[best]); wanted && !bestWanted || wanted == bestWanted && c.Costs.Rows(leaf) < c.Costs.Rows(left[best]) {
				best = i
			}
		}
		leaf := left[best]
		left = slices.Delete(left, best, best+1)
		return leaf
	}
	joined := take(func(leaf Rel) bool {
		return slices.ContainsFunc(t.leaves, func(other Rel) bool { return other != leaf && t.links(leaf, other) })
	})
	on, where := t.on, t.where
	for len(left) > 0 {
		next := take(func(leaf Rel) bool { return t.links(joined, leaf) })
		cols := joined.Props().Cols.Union(next.Props().Cols)
		isDue := func(e Expr) bool { return t.canTest(e, cols) }
		var dueOn, dueWhere Conjuncts
		dueOn, on = on.Partition(isDue)
		dueWhere, where = where.Partition(isDue)
		joined = NewJoin(JoinSpec{On: dueOn}, joined, next)
		for _, conjunct := range dueWhere {
			joined = NewFilter(joined, Conjuncts{conjunct})
		}
	}
	return joined
}

// size is the products of a tree that no condition will make joins, and the rows of its intermediate results.
type size struct {
	products int
	rows     float64
}

func (t *tree) measure(c *engine.Context, r Rel) (total size) {
	if slices.Contains(t.leaves, r) {
		return total
	}
	j, isJoin := r.(*Join)
	if isJoin && !t.links(j.Left, j.Right) {
		total.products++
	}
	for _, input := range r.Inputs() {
		below := t.measure(c, input)
		total.products, total.rows = total.products+below.products, total.rows+below.rows
		if isJoin && !slices.Contains(t.leaves, input) {
			total.rows += c.Costs.Rows(input)
		}
	}
	return total
}
