package columns

import (
	"slices"

	. "github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/rewrite/engine"
)

// MergeProjections makes one projection of two.
var MergeProjections = engine.Rule{
	Name: "merge-projections",
	Law:  "π[f(a) → b](π[x → a](R)) = π[f(x) → b](R), if x is not volatile, and no work is then done twice",
	Match: engine.Over(func(upper, lower *Project) Rel {
		definitions := lower.Definitions()
		var read ColSet
		for _, item := range upper.Items {
			repeats := false
			VisitColumns(item.Expr, func(c *Column) {
				if _, computed := definitions(c).(*Call); computed {
					repeats, read = repeats || read.Has(c.ID), read.With(c.ID)
				}
			})
			if _, computes := item.Expr.(*Call); repeats || computes && !CanInline(item.Expr, definitions) {
				return engine.Refusal("a value of the lower projection is read twice, or cannot be computed elsewhere")
			}
		}
		items := slices.Clone(upper.Items)
		for i, item := range items {
			items[i].Expr = Substitute(item.Expr, definitions)
		}
		return NewProject(lower.Input, items)
	}),
}

// RemoveProjection drops a projection that changes nothing.
var RemoveProjection = engine.Rule{
	Name:  "remove-projection",
	Law:   "π[A](R) = R, if A is the columns of R in their order",
	Unmet: "the projection drops, computes, renames or reorders a column",
	Match: engine.On(func(p *Project) Rel {
		passes := func(item Item, c *Column) bool { return item.Col == c && item.Passes() }
		if !slices.EqualFunc(p.Items, p.Input.Props().Output, passes) {
			return nil
		}
		return p.Input
	}),
}

// LiftProjection brings the joins of a view together with those of its reader, to be ordered as one.
var LiftProjection = engine.Rule{
	Name:  "lift-projection",
	Law:   "π[x → a](R) ⋈[p] S = π[x → a, S](R ⋈[p with x for a] S), if R is a join, x is a column or a constant, and R is never padded",
	Unmet: "no input is a projection of a join that computes nothing, on a side that is never padded",
	Match: engine.On(func(j *Join) Rel {
		for _, side := range [...]Side{Left, Right} {
			p, ok := j.Input(side).(*Project)
			if !ok || !Is[*Join](p.Input) || j.Kind.Pads(side) || side == Right && j.Kind != InnerJoin || j.IsDependent() {
				continue
			}
			if !slices.ContainsFunc(p.Items, computes) {
				return j.Lift(side)
			}
		}
		return nil
	}),
}

func computes(item Item) bool {
	_, ok := item.Expr.(*Call)
	return ok
}

// FlattenUnion makes one union of two.
var FlattenUnion = engine.Rule{
	Name:  "flatten-union",
	Law:   "(R ∪ S) ∪ T = R ∪ S ∪ T, unless only the inner union drops repeated rows",
	Unmet: "no input is a union, or only the inner union drops repeated rows",
	Match: engine.On(func(s *SetOp) Rel {
		if s.Kind != Union {
			return engine.Refusal("the operator is no union")
		}
		var branches []Branch
		var add func(Branch)
		add = func(branch Branch) {
			inner, ok := branch.Input.(*SetOp)
			if !ok || inner.Kind != Union || s.All && !inner.All {
				branches = append(branches, branch)
				return
			}
			for _, nested := range inner.Branches {
				sources, columns := Replacing(inner.Columns, nested.Columns), slices.Clone(branch.Columns)
				for i, c := range columns {
					columns[i] = sources.Of(c).(*Column)
				}
				add(Branch{Input: nested.Input, Columns: columns})
			}
		}
		for _, branch := range s.Branches {
			add(branch)
		}
		if len(branches) == len(s.Branches) {
			return nil
		}
		return NewSetOp(Union, s.All, s.Columns, branches...)
	}),
}
