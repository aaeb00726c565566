package filters

import (
	. "github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/rewrite/engine"
)

// PushFilterIntoJoin filters the inputs of a join in place of its result.
var PushFilterIntoJoin = engine.Rule{
	Name: "push-filter-into-join",
	Law:  "σ[p](R ⋈ S) = σ[p](R) ⋈ S, if p reads only R and cannot fail, and the join never pads R with NULLs",
	Match: engine.Over(func(f *Filter, j *Join) Rel {
		left, rest := splitFor(f.Where, j, Left, !j.Kind.Pads(Left))
		right, rest := splitFor(rest, j, Right, !j.Kind.Pads(Right) && j.Kind.OutputsRight())
		if len(rest) == len(f.Where) {
			return obstacle(f.Where, j, engine.Refusal("the join pads the side that the condition reads with NULLs"))
		}
		return Where(j.With(Where(j.Left, left), Where(j.Right, right)), rest)
	}),
}

// splitFor returns the conjuncts that can move to a side of a join, if any may, and the rest.
// obstacle says why no conjunct can move into an input of a join, if not because of the join's kind.
func obstacle(where Conjuncts, j *Join, kind Rel) Rel {
	reason := Rel(engine.Refusal("no part of the condition reads only one side"))
	for _, e := range where {
		if e.Cols().SubsetOf(j.Left.Props().Cols) || e.Cols().SubsetOf(j.Right.Props().Cols) {
			if IsSafe(e) {
				return kind
			}
			reason = engine.Refusal("the condition can fail or is volatile, and would see more rows")
		}
	}
	return reason
}

func splitFor(where Conjuncts, j *Join, side Side, allowed bool) (moved, rest Conjuncts) {
	if !allowed {
		return nil, where
	}
	return where.Split(j.Input(side).Props().Cols)
}

// MergeFilterIntoJoin makes a join of a filtered product.
var MergeFilterIntoJoin = engine.Rule{
	Name: "merge-filter-into-join",
	Law:  "σ[p](R ⋈[q] S) = R ⋈[q ∧ p] S, for an inner join",
	Match: engine.Over(func(f *Filter, j *Join) Rel {
		if j.Kind != InnerJoin {
			return engine.Refusal("the join is not an inner one")
		}
		moved, rest := f.Where.SplitInOrder(Within(j.Props().Cols))
		if len(moved) == 0 {
			return engine.Refusal("the condition is volatile, or reads an outer query's columns")
		}
		return Where(NewJoin(j.WithOn(j.On.And(moved...)), j.Left, j.Right), rest)
	}),
}

// PushJoinCondition filters an input by the part of the condition that reads only it.
var PushJoinCondition = engine.Rule{
	Name: "push-join-condition",
	Law:  "R ⋈[p ∧ q] S = R ⋈[q] σ[p](S), if p reads only S and cannot fail, and the join drops the rows of S that have no match",
	Match: engine.On(func(j *Join) Rel {
		right, rest := splitFor(j.On, j, Right, !j.Kind.Preserves(Right))
		left, rest := splitFor(rest, j, Left, !j.Kind.Preserves(Left))
		if len(rest) == len(j.On) {
			return obstacle(j.On, j, engine.Refusal("the join keeps the unmatched rows of the side that the condition reads"))
		}
		return NewJoin(j.WithOn(rest), Where(j.Left, left), Where(j.Right, right))
	}),
}

// PushFilterIntoProject filters before computing.
var PushFilterIntoProject = engine.Rule{
	Name: "push-filter-into-project",
	Law:  "σ[p](π[x → a](R)) = π[x → a](σ[p with x for a](R)), if x is not volatile",
	Match: engine.Over(func(f *Filter, p *Project) Rel {
		if isTooFarUp(f) {
			return tooFarUp
		}
		definitions := p.Definitions()
		moved, rest := f.Where.SplitInOrder(func(e Expr) bool {
			return e.Cols().SubsetOf(p.Props().Cols) && CanInline(e, definitions)
		})
		if len(moved) == 0 {
			return engine.Refusal("the condition reads an outer query's column, or a value that cannot be computed twice")
		}
		return Where(NewProject(NewFilter(p.Input, moved.Substitute(definitions)), p.Items), rest)
	}),
}

// PushFilterIntoAggregate drops whole groups before they are formed.
var PushFilterIntoAggregate = engine.Rule{
	Name: "push-filter-into-aggregate",
	Law:  "σ[p](γ[K; f](R)) = γ[K; f](σ[p](R)), if p reads only keys that every grouping set has, and no set is empty",
	Match: engine.Over(func(f *Filter, a *Aggregate) Rel {
		if a.HasEmptyGroup() {
			return engine.Refusal("the aggregate has a row even for an empty input")
		}
		return pushBelow(f, a, onGroups(a.CommonKeys()), engine.Refusal("the condition may differ between the rows of a group"))
	}),
}

// PushFilterIntoWindow drops whole partitions before they are formed.
var PushFilterIntoWindow = engine.Rule{
	Name: "push-filter-into-window",
	Law:  "σ[p](ω[K; f](R)) = ω[K; f](σ[p](R)), if p reads only the partition's keys K",
	Match: engine.Over(func(f *Filter, w *Window) Rel {
		return pushBelow(f, w, onGroups(SetOf(w.Partition...)), engine.Refusal("the condition may differ between the rows of a partition"))
	}),
}

// PushFilterIntoSort sorts fewer rows.
var PushFilterIntoSort = engine.Rule{
	Name: "push-filter-into-sort",
	Law:  "σ[p](τ(R)) = τ(σ[p](R)), if τ has no limit or offset",
	Match: engine.Over(func(f *Filter, s *Sort) Rel {
		if s.Cuts() {
			return engine.Refusal("the sort has a limit or an offset")
		}
		return pushBelow(f, s, Within(s.Props().Cols), engine.Refusal("the condition is volatile, or reads an outer query's columns"))
	}),
}

// PushFilterIntoExpand calls a table function for fewer rows.
var PushFilterIntoExpand = engine.Rule{
	Name: "push-filter-into-expand",
	Law:  "σ[p](expand[f](R)) = expand[f](σ[p](R)), if p reads only R and cannot fail",
	Match: engine.Over(func(f *Filter, x *Expand) Rel {
		return pushBelow(f, x, func(e Expr) bool { return IsSafe(e) && e.Cols().SubsetOf(x.Input.Props().Cols) },
			engine.Refusal("the condition reads more than the input, or can fail"))
	}),
}

// onGroups returns the test whether a predicate holds for all rows that agree on keys, or for none.
func onGroups(keys ColSet) func(Expr) bool {
	return func(e Expr) bool { return e.Cols().SubsetOf(keys) && RespectsEquality(e) }
}

// pushBelow moves the conjuncts that pass test to the input of an operator.
func pushBelow(f *Filter, operator Rel, test func(Expr) bool, otherwise Rel) Rel {
	if isTooFarUp(f) {
		return tooFarUp
	}
	moved, rest := f.Where.SplitInOrder(test)
	if len(moved) == 0 {
		return otherwise
	}
	return Where(WithInputs(operator, NewFilter(operator.Inputs()[0], moved)), rest)
}

const tooFarUp = engine.Refusal("the condition is large, and has hundreds of operators below it")

// isTooFarUp keeps the work on a chain of thousands of filters and other operators linear. Each
// filter would else pass each operator below it, and gather all the filters on its way.
func isTooFarUp(f *Filter) bool {
	const shallow, mostParts = 100, 64
	return f.Props().Depth > shallow && !f.Where.IsSmaller(mostParts)
}
