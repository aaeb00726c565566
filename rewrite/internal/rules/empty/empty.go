package empty

import (
	"slices"

	. "github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/internal/logical"
	"github.com/rellab-db/rellab/rewrite/engine"
)

// EmptyInput is for the operators with one input.
var EmptyInput = engine.Rule{
	Name: "empty-input",
	Law:  "σ(∅) = π(∅) = τ(∅) = ω(∅) = ∅; γ[K; f](∅) = ∅, if no grouping set is empty; τ[limit 0](R) = ∅",
	Match: engine.On(func(r Rel) Rel {
		if s, ok := r.(*Sort); ok && s.Limit == 0 {
			return Empty(r.Props().Output)
		}
		if len(r.Inputs()) != 1 || !IsEmpty(r.Inputs()[0]) {
			return engine.Refusal("the operator has not one input that is known to be empty")
		}
		if a, ok := r.(*Aggregate); ok && a.HasEmptyGroup() {
			return engine.Refusal("the aggregate has a row even for an empty input")
		}
		return Empty(r.Props().Output)
	}),
}

// EmptyJoin is for a join with an empty side.
var EmptyJoin = engine.Rule{
	Name: "empty-join",
	Law:  "R ⋈ ∅ = R ⋉ ∅ = ∅ ⟕ R = ∅; R ▷ ∅ = R; R ⟕ ∅ = R padded with NULLs; R mark ∅ = R marked FALSE",
	Match: engine.On(func(j *Join) Rel {
		for _, side := range [...]Side{Left, Right} {
			if !IsEmpty(j.Input(side)) {
				continue
			}
			if !j.Kind.Preserves(side.Other()) {
				return Empty(j.Props().Output)
			}
			var padding []Item
			if j.Kind == MarkJoin {
				padding = []Item{{Col: j.Mark, Expr: False}}
			} else if j.Kind != AntiJoin {
				padding = logical.Padding(j.Input(side).Props().Output)
			}
			return Extend(j.Input(side.Other()), padding...)
		}
		return engine.Refusal("neither side is known to be empty")
	}),
}

// EmptyBranch is for a set operation with an empty branch.
var EmptyBranch = engine.Rule{
	Name: "empty-branch",
	Law:  "R ∪ ∅ = R − ∅ = R, or δ(R) without ALL; R ∩ ∅ = ∅ − R = ∅",
	Match: engine.On(func(s *SetOp) Rel {
		isEmpty := func(branch Branch) bool { return IsEmpty(branch.Input) }
		if !slices.ContainsFunc(s.Branches, isEmpty) {
			return engine.Refusal("no branch is known to be empty")
		}
		rest := slices.DeleteFunc(slices.Clone(s.Branches), isEmpty)
		switch {
		case len(rest) == 0 || s.Kind == Intersect || s.Kind == Except && isEmpty(s.Branches[0]):
			return Empty(s.Columns)
		case len(rest) > 1 || !s.All && len(s.Columns) == 0:
			return NewSetOp(Union, s.All, s.Columns, rest...)
		}
		only := NewProject(rest[0].Input, Assign(s.Columns, rest[0].Columns))
		if s.All {
			return only
		}
		return Distinct(only)
	}),
}
