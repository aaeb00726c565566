package joinorder

import (
	"cmp"
	"slices"

	. "github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/function"
	"github.com/rellab-db/rellab/rewrite/engine"
)

// Laws are the rules that reach every order of joins, one step at a time. They undo each other, so they are for a memo.
var Laws = []engine.Rule{CommuteJoin, AssociateRight, AssociateLeft, ExchangeJoins}

// lawsWithProducts are for a reordering that has a product in it.
var lawsWithProducts = []engine.Rule{CommuteJoin, AssociateLeft, ExchangeJoins, {
	Name:  AssociateRight.Name,
	Law:   "(R ⋈[p] S) ⋈[q] T = R ⋈[p ∧ q] (S × T), if p and q cannot fail",
	Match: engine.Over(func(b, a *Join) Rel { return associated(b, a, true) }),
}}

// CommuteJoin swaps the inputs of a join.
var CommuteJoin = engine.Rule{
	Name: "commute-join",
	Law:  "R ⋈[p] S = S ⋈[p] R; R × S = S × R; R ⟗[p] S = S ⟗[p] R, if S does not read R",
	Match: engine.On(func(j *Join) Rel {
		if j.Kind != InnerJoin && j.Kind != FullJoin {
			return engine.Refusal("this kind of join treats its sides differently")
		} else if j.IsDependent() {
			return engine.Refusal("the right side reads the left")
		}
		return j.With(j.Right, j.Left)
	}),
}

// AssociateRight joins the last two of three relations first.
var AssociateRight = engine.Rule{
	Name: "associate-right",
	Law: "(R ⋈[p] S) ⋈[q] T = R ⋈[p] (S ⋈[q] T), if q does not read R, and p and q cannot fail. It holds for ⋈ then any of ⋈ ⟕ ⋉ ▷ mark; " +
		"for ⟕ or ⟗ then ⟕, if q rejects NULLs of S; for ⟗ then ⟗, if p and q do. Two inner joins pool their conjuncts, and make no more products",
	Match: engine.Over(func(b, a *Join) Rel { return associated(b, a, false) }),
}

func associated(b, a *Join, allowsProducts bool) Rel {
	r, s, t := a.Left, a.Right, b.Right
	switch {
	case !isMovable(a) || !isMovable(b):
		return unmovable
	case !associates(moverOn(a, s), moverOn(b, s)):
		return notAssociative
	case a.Kind == InnerJoin && b.Kind == InnerJoin:
		return regrouped(a, b, allowsProducts)
	case reads(b, r):
		return engine.Refusal("the upper condition reads the first relation")
	}
	return a.With(r, b.With(s, t))
}

const (
	unmovable      engine.Refusal = "a condition can fail, or a join's right side reads its left"
	notAssociative engine.Refusal = "these kinds of join do not associate, or not unless the conditions reject NULLs"
	bothInner      engine.Refusal = "both joins are inner, and commute-join and associate-right move those"
)

// AssociateLeft is the way back, which commuting does not give for a join that is not inner.
var AssociateLeft = engine.Rule{
	Name: "associate-left",
	Law:  "R ⋈[p] (S ⟕[q] T) = (R ⋈[p] S) ⟕[q] T, if p does not read T; for the kinds of join of associate-right, other than two inner ones",
	Match: engine.On(func(a *Join) Rel {
		b, ok := a.Right.(*Join)
		switch {
		case !ok:
			return engine.Refusal("the right input is not a join")
		case a.Kind == InnerJoin && b.Kind == InnerJoin:
			return bothInner
		case !isMovable(a) || !isMovable(b):
			return unmovable
		case readsMore(a, b):
			return engine.Refusal("the upper condition reads the last relation")
		case !associates(moverOn(a, b.Left), moverOn(b, b.Left)):
			return notAssociative
		}
		return b.With(a.With(a.Left, b.Left), b.Right)
	}),
}

// ExchangeJoins swaps two joins that have the same left input.
var ExchangeJoins = engine.Rule{
	Name: "exchange-joins",
	Law: "(R ⟕[p] S) ⋈[q] T = (R ⋈[q] T) ⟕[p] S, if q does not read S, and p and q cannot fail. It holds for any two of ⋈ ⟕ ⋉ ▷ mark, " +
		"other than two inner joins; and for ⟗ with ⟕ or ⟗, if the other join rejects NULLs of R",
	Match: engine.Over(func(b, a *Join) Rel {
		switch {
		case a.Kind == InnerJoin && b.Kind == InnerJoin:
			return bothInner
		case !isMovable(a) || !isMovable(b):
			return unmovable
		case readsMore(b, a):
			return engine.Refusal("the upper condition reads the second relation")
		case !exchanges(moverOn(a, a.Left), moverOn(b, a.Left)):
			return engine.Refusal("these kinds of join do not trade places, or not unless the conditions reject NULLs")
		}
		return a.With(b.With(a.Left, b.Right), a.Right)
	}),
}

func moverOn(j *Join, common Rel) mover {
	return mover{j.Kind, j.On.NullRejected().Intersects(common.Props().Cols)}
}

func reads(j *Join, r Rel) bool { return j.Props().Uses.Intersects(r.Props().Cols) }

// readsMore reports whether upper reads a column that lower adds to its left input.
func readsMore(upper, lower *Join) bool {
	return upper.Props().Uses.Intersects(lower.Props().Cols.Minus(lower.Left.Props().Cols))
}

// regrouped returns R ⋈ (S ⋈ T) for the inner joins a = R ⋈ S and b = a ⋈ T, or a refusal if that has
// more products. From r = s and r = t it knows that s = t.
func regrouped(a, b *Join, allowsProducts bool) Rel {
	r, s, t := a.Left, a.Right, b.Right
	pooled := a.On.And(b.On...)
	classes, rest := slices.Concat(pooled, equalities(r), equalities(s), equalities(t)).Classes(b.Props().Cols)
	join := func(left, right Rel) *Join {
		var on Conjuncts
		on, rest = rest.Partition(func(e Expr) bool { return left == r || !e.Cols().Intersects(r.Props().Cols) })
		for _, class := range classes {
			if x, y := left.Props().Cols.Pick(class), right.Props().Cols.Pick(class); len(x) > 0 && len(y) > 0 {
				on = append(on, Compare(function.OpEq, slices.MinFunc(x, byID), slices.MinFunc(y, byID)))
			}
		}
		return NewJoin(JoinSpec{On: on}, left, right)
	}
	// Columns of one input that only the two joins make equal must still be compared.
	for _, input := range [...]Rel{r, s, t} {
		for _, class := range classes {
			if own := input.Props().Cols.Pick(class); len(own) > 1 {
				rest = append(rest, unknownEqualities(input, own)...)
			}
		}
	}
	lower := join(s, t)
	upper := join(r, lower)
	if !allowsProducts && products(lower, upper) > products(a, b) {
		return engine.Refusal("no condition links the last two relations, so it would make a product")
	}
	return upper
}

func byID(a, b *Column) int { return cmp.Compare(a.ID, b.ID) }

// equalities returns the equalities of columns that the inner joins at the root of r have tested.
func equalities(r Rel) Conjuncts {
	j, ok := r.(*Join)
	if !ok || j.Kind != InnerJoin {
		return nil
	}
	own, _ := j.On.Partition(func(e Expr) bool {
		_, _, equates := EquatedColumns(e)
		return equates && e.Cols().SubsetOf(j.Props().Cols)
	})
	return slices.Concat(own, equalities(j.Left), equalities(j.Right))
}

// unknownEqualities returns the conjuncts that make columns of r equal, without those that r has tested.
func unknownEqualities(r Rel, columns []*Column) (missing Conjuncts) {
	known, _ := equalities(r).Classes(r.Props().Cols)
	first := slices.MinFunc(columns, byID)
	for _, c := range columns {
		if c != first && !slices.Contains(known.Of(first), c) {
			missing = append(missing, Compare(function.OpEq, first, c))
		}
	}
	return missing
}

// products counts the joins that have no conjunct on both their inputs.
func products(joins ...*Join) (count int) {
	for _, j := range joins {
		connects := func(e Expr) bool {
			return e.Cols().Intersects(j.Left.Props().Cols) && e.Cols().Intersects(j.Right.Props().Cols)
		}
		if !slices.ContainsFunc(j.On, connects) {
			count++
		}
	}
	return count
}
