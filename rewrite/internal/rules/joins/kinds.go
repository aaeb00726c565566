package joins

import (
	"slices"

	. "github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/function"
	"github.com/rellab-db/rellab/internal/logical"
	"github.com/rellab-db/rellab/rewrite/engine"
)

// CommuteRightJoin leaves one kind of one-sided outer join for the other rules to know.
var CommuteRightJoin = engine.Rule{
	Name: "commute-right-join",
	Law:  "R ⟖[p] S = S ⟕[p] R",
	Match: engine.On(func(j *Join) Rel {
		if j.Kind != RightJoin {
			return engine.Refusal("the join is no right join")
		}
		return NewJoin(j.WithKind(LeftJoin), j.Right, j.Left)
	}),
}

// OuterToInner does not pad rows that a filter then drops.
var OuterToInner = engine.Rule{
	Name: "outer-to-inner",
	Law:  "σ[p](R ⟕ S) = σ[p](R ⋈ S), if p cannot hold where the columns of S are NULL; and so for each side of ⟗",
	Match: engine.Over(func(f *Filter, j *Join) Rel {
		if stricter := withoutPadding(j, f.Where.NullRejected()); stricter != Rel(j) {
			return WithInputs(f, stricter)
		}
		return engine.Refusal("the join has no padded rows that the condition is sure to drop")
	}),
}

// OuterToInnerBelowJoin does not pad rows that then find no match in another join.
var OuterToInnerBelowJoin = engine.Rule{
	Name:  "outer-to-inner-below-join",
	Law:   "(R ⟕ S) ⋈[p] T = (R ⋈ S) ⋈[p] T, if p cannot hold where the columns of S are NULL, and the upper join drops rows without a match",
	Unmet: "the condition rejects no NULLs that a join below pads with, or unmatched rows are kept",
	Match: engine.On(func(j *Join) Rel {
		input := func(side Side) Rel {
			if j.Kind.Preserves(side) || !Is[*Join](j.Input(side)) {
				return j.Input(side)
			}
			return withoutPadding(j.Input(side), j.On.NullRejected().Minus(j.Input(side).Props().NotNull))
		}
		return WithInputs(j, input(Left), input(Right))
	}),
}

// withoutPadding returns r without some of the rows in which one of the columns rejected is padding.
func withoutPadding(r Rel, rejected ColSet) Rel {
	j, ok := r.(*Join)
	if !ok || !rejected.Intersects(j.Props().Cols) {
		return r
	}
	padsLeft := j.Kind.Pads(Left) && !rejected.Intersects(j.Left.Props().Cols)
	padsRight := j.Kind.Pads(Right) && !rejected.Intersects(j.Right.Props().Cols)
	kind := j.Kind
	switch {
	case kind > FullJoin:
		return WithInputs(j, withoutPadding(j.Left, rejected), j.Right)
	case padsLeft && padsRight:
	case padsLeft:
		kind = RightJoin
	case padsRight:
		kind = LeftJoin
	default:
		kind = InnerJoin
	}
	if kind != j.Kind {
		return NewJoin(j.WithKind(kind), j.Left, j.Right)
	}
	return WithInputs(j, withoutPadding(j.Left, rejected), withoutPadding(j.Right, rejected))
}

// LeftToAnti is for the idiom that keeps only the padded rows.
var LeftToAnti = engine.Rule{
	Name: "left-to-anti",
	Law:  "σ[s IS NULL](R ⟕[p] S) = R ▷[p] S padded with NULLs, if s is a column of S that is not NULL in any match",
	Match: engine.OverWith(func(c *engine.Context, f *Filter, j *Join) Rel {
		if j.Kind != LeftJoin {
			return engine.Refusal("the join is no left join")
		}
		matched := j.Right.Props().NotNull.Union(j.On.NullRejected()).Intersect(j.Right.Props().Cols)
		tests, rest := f.Where.Partition(func(e Expr) bool {
			test := As(e, function.OpIsNull)
			if test == nil {
				return false
			}
			column, ok := test.Args[0].(*Column)
			return ok && matched.Has(column.ID)
		})
		if len(tests) == 0 {
			return engine.Refusal("the condition tests no column for NULL that a match would fill")
		}
		// The padding defines the columns of S now, so S has to call its own something else.
		right := Copy(j.Right, c.IDs)
		on := j.On.Substitute(Replacing(j.Right.Props().Output, right.Props().Output).Of)
		return Where(Extend(NewJoin(JoinSpec{Kind: AntiJoin, On: on}, j.Left, right), logical.Padding(j.Right.Props().Output)...), rest)
	}),
}

// MarkToSemi is for EXISTS and IN as a conjunct of WHERE.
var MarkToSemi = engine.Rule{
	Name: "mark-to-semi",
	Law:  "σ[m](R mark[m: t; p] S) = R ⋉[p ∧ t] S, with TRUE for m",
	Match: engine.Over(func(f *Filter, j *Join) Rel {
		switch {
		case j.Kind != MarkJoin:
			return engine.Refusal("the join is no mark join")
		case !f.Where.Has(j.Mark):
			return engine.Refusal("the condition does not require the mark")
		}
		return decided(f, j, SemiJoin, j.Mark, True)
	}),
}

// MarkToAnti is for NOT EXISTS, and for NOT IN where there are no NULLs.
var MarkToAnti = engine.Rule{
	Name: "mark-to-anti",
	Law:  "σ[¬m](R mark[m: t; p] S) = R ▷[p ∧ t] S, with FALSE for m, if t is never NULL",
	Match: engine.Over(func(f *Filter, j *Join) Rel {
		switch {
		case j.Kind != MarkJoin:
			return engine.Refusal("the join is no mark join")
		case !j.Props().NotNull.Has(j.Mark.ID):
			return engine.Refusal("the mark may be NULL, as that of NOT IN is if a value is")
		case !f.Where.Has(Not(j.Mark)):
			return engine.Refusal("the condition does not rule out the mark")
		}
		return decided(f, j, AntiJoin, Not(j.Mark), False)
	}),
}

// decided replaces a mark join and the conjunct that tests its mark by a join of another kind.
func decided(f *Filter, j *Join, kind JoinKind, test, mark Expr) Rel {
	rest := slices.DeleteFunc(slices.Clone(f.Where), func(e Expr) bool { return Equal(e, test) })
	join := NewJoin(j.WithKind(kind).WithOn(j.On.And(j.Test...)), j.Left, j.Right)
	return Where(Extend(join, Item{Col: j.Mark, Expr: mark}), rest)
}

// SingleToLeft drops the check that a scalar subquery has one row, where that is known.
var SingleToLeft = engine.Rule{
	Name: "single-to-left",
	Law:  "R single[p] S = R ⟕[p] S, if p fixes a key of S",
	Match: engine.On(func(j *Join) Rel {
		switch {
		case j.Kind != SingleJoin:
			return engine.Refusal("the join is no single join")
		case !j.MatchesAtMostOne(Right):
			return engine.Refusal("a left row may have several matches")
		}
		return NewJoin(j.WithKind(LeftJoin), j.Left, j.Right)
	}),
}

// LeftToProduct is for a right input that always has its one row.
var LeftToProduct = engine.Rule{
	Name: "left-to-product",
	Law:  "R ⟕[TRUE] S = R × S, if S has exactly one row",
	Match: engine.On(func(j *Join) Rel {
		switch {
		case j.Kind != LeftJoin || len(j.On) > 0:
			return engine.Refusal("the join is no left join without a condition")
		case !HasOneRow(j.Right):
			return engine.Refusal("the right side is not known to have exactly one row")
		}
		return Product(j.Left, j.Right)
	}),
}

// SimplifyExistence drops the work on a right input that only has to have a match.
var SimplifyExistence = engine.Rule{
	Name: "simplify-existence",
	Law:  "R ⋉ δ(S) = R ⋉ τ(S) = R ⋉ S, if τ drops no rows, or keeps some and the condition reads nothing of S; and so for ▷ and mark",
	Match: engine.On(func(j *Join) Rel {
		if j.Kind.OutputsRight() {
			return engine.Refusal("the join is no semi, anti or mark join")
		}
		switch right := j.Right.(type) {
		case *Aggregate:
			if len(right.Calls) == 0 && right.Sets == nil && len(right.Keys) > 0 && j.IsDependent() {
				return j.With(j.Left, right.Input)
			}
		case *Sort:
			anyRowWillDo := right.Offset == 0 && right.Limit > 0 && !j.Props().Uses.Intersects(right.Props().Cols)
			if !right.Cuts() || anyRowWillDo && j.IsDependent() && !j.Props().Traits.Has(function.Fails) {
				return j.With(j.Left, right.Input)
			}
		}
		return engine.Refusal("the right side is no DISTINCT, nor a sort that leaves its matches as they are")
	}),
}

// ScreenByScalarSubquery lets a comparison with a scalar subquery reach the table that
// it is about, although the check for a second row must stay where it is.
var ScreenByScalarSubquery = engine.Rule{
	Name:  "screen-by-scalar-subquery",
	Law:   "σ[p](R single S) = σ[p]((R ⋉[p] S) single S), if R is a join, S is closed and repeatable, and p cannot fail, nor hold where S is NULL",
	Unmet: "the left side is no join with an input that the condition could screen",
	Match: engine.OverWith(func(c *engine.Context, f *Filter, j *Join) Rel {
		const largestCopy = 8
		switch {
		case j.Kind != SingleJoin || len(j.On) > 0:
			return engine.Refusal("the join is no single join without a condition")
		case !j.Right.Props().IsClosed():
			return engine.Refusal("the subquery is correlated")
		case logical.Size(j.Right) > largestCopy:
			return engine.Refusal("the subquery is too large to run twice")
		case !IsRepeatable(j.Right):
			return engine.Refusal("the subquery may give other rows the second time")
		}
		safe, _ := f.Where.Split(j.Props().Cols)
		on, _ := safe.Partition(func(e Expr) bool { return Conjuncts{e}.NullRejected().Intersects(j.Right.Props().Cols) })
		if len(on) == 0 {
			return engine.Refusal("no safe part of the condition rejects a NULL from the subquery")
		}
		copied := Copy(j.Right, c.IDs)
		on = on.Substitute(Replacing(j.Right.Props().Output, copied.Props().Output).Of)
		return WithInputs(f, WithInputs(j, screened(j.Left, on, copied), j.Right))
	}),
}

// screened returns r ⋉[on] s, with the semi join below the filters and single joins at the top
// of r. It returns r if there is no inner join below those, and so nothing to gain.
func screened(r Rel, on Conjuncts, s Rel) Rel {
	j, isJoin := r.(*Join)
	if isJoin && j.Kind != SingleJoin {
		if !Contains(j, isInnerJoin) {
			return r
		}
		return NewJoin(JoinSpec{Kind: SemiJoin, On: on}, r, s)
	}
	inputs := slices.Clone(r.Inputs())
	if !isJoin && !Is[*Filter](r) && !Is[*Project](r) || !on.Cols().Minus(s.Props().Cols).SubsetOf(inputs[0].Props().Cols) {
		return r
	}
	inputs[0] = screened(inputs[0], on, s)
	return WithInputs(r, inputs...)
}

func isInnerJoin(r Rel) bool {
	j, ok := r.(*Join)
	return ok && j.Kind == InnerJoin
}
