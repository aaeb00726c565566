package limits

import (
	"math"
	"slices"

	. "github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/internal/logical"
	"github.com/rellab-db/rellab/rewrite/engine"
)

// MergeLimit makes one operator of a limit and the sort or limit below it.
var MergeLimit = engine.Rule{
	Name: "merge-limit",
	Law:  "limit[n](τ[K](R)) = τ[K; limit n](R)",
	Match: engine.Over(func(upper, lower *Sort) Rel {
		switch {
		case len(upper.Keys) > 0:
			return engine.Refusal("the upper sort has keys of its own")
		case upper.Offset > math.MaxInt64-lower.Offset:
			return engine.Refusal("the offsets are too large to add")
		}
		limit := upper.Limit
		if left := max(lower.Limit-upper.Offset, 0); lower.Limit != NoLimit && (limit == NoLimit || left < limit) {
			limit = left
		}
		return NewSort(lower.Input, lower.Keys, lower.Offset+upper.Offset, limit)
	}),
}

// PushLimitIntoProject computes only the rows that are kept.
var PushLimitIntoProject = engine.Rule{
	Name: "push-limit-into-project",
	Law:  "τ[K; limit n](π(R)) = π(τ[K; limit n](R)), if the keys K are columns of R",
	Match: engine.Over(func(s *Sort, p *Project) Rel {
		keys, ok := logical.KeysIn(p.Input, s.Keys, p.Definitions())
		switch {
		case !ok:
			return engine.Refusal("a key is no column of the projection's input")
		case !s.Cuts():
			return engine.Refusal("the sort has no limit or offset")
		}
		return NewProject(NewSort(p.Input, keys, s.Offset, s.Limit), p.Items)
	}),
}

// PushLimitIntoUnion takes no more from a branch than the whole can use.
var PushLimitIntoUnion = engine.Rule{
	Name: "push-limit-into-union",
	Law:  "τ[K; limit n](R ∪ S) = τ[K; limit n](τ[K; limit n](R) ∪ τ[K; limit n](S)), for UNION ALL",
	Match: engine.Over(func(s *Sort, union *SetOp) Rel {
		if union.Kind != Union || !union.All {
			return engine.Refusal("the operator is no UNION ALL")
		}
		inputs := slices.Clone(union.Inputs())
		for i, branch := range union.Branches {
			inputs[i] = limited(branch.Input, s, Replacing(union.Columns, branch.Columns).Of)
		}
		return WithInputs(s, WithInputs(union, inputs...))
	}),
}

// PushLimitIntoJoin joins only the rows that can be among the first.
var PushLimitIntoJoin = engine.Rule{
	Name: "push-limit-into-join",
	Law:  "τ[K; limit n](R ⟕ S) = τ[K; limit n](τ[K; limit n](R) ⟕ S), if the keys K are columns of R; and so for mark and single joins",
	Match: engine.Over(func(s *Sort, j *Join) Rel {
		if j.Kind != LeftJoin && j.Kind != MarkJoin && j.Kind != SingleJoin {
			return engine.Refusal("the join may drop rows of its left side")
		}
		return WithInputs(s, WithInputs(j, limited(j.Left, s, Replacements{}.Of), j.Right))
	}),
}

// LimitExistence stops an uncorrelated EXISTS at its first row.
var LimitExistence = engine.Rule{
	Name: "limit-existence",
	Law:  "R ⋉[p] S = R ⋉[p] τ[limit 1](S), if p reads nothing of S; and so for ▷ and mark",
	Match: engine.On(func(j *Join) Rel {
		switch {
		case j.Kind.OutputsRight() || j.Props().Uses.Intersects(j.Right.Props().Cols):
			return engine.Refusal("the join is no semi, anti or mark join, or reads its right side")
		case j.IsDependent() || hasAtMost(j.Right, 1):
			return engine.Refusal("the right side is correlated, or has at most one row already")
		}
		return j.With(j.Left, NewSort(j.Right, nil, 0, 1))
	}),
}

// limited returns the first rows of r, as many as s can use; or r, if that drops none or r lacks a key of s.
func limited(r Rel, s *Sort, definitions func(*Column) Expr) Rel {
	keys, ok := logical.KeysIn(r, s.Keys, definitions)
	if !ok || s.Limit == NoLimit || s.Offset > math.MaxInt64-s.Limit || hasAtMost(r, s.Offset+s.Limit) {
		return r
	}
	return NewSort(r, keys, 0, s.Offset+s.Limit)
}

func hasAtMost(r Rel, rows int64) bool {
	switch r := r.(type) {
	case *Sort:
		return r.Limit != NoLimit && r.Limit <= rows
	case *Project:
		return hasAtMost(r.Input, rows)
	}
	return rows == 0 || r.Props().AtMostOneRow()
}

// RemoveSort does not sort rows whose order nothing sees.
var RemoveSort = engine.Rule{
	Name:  "remove-sort",
	Law:   "τ[K](τ(R)) = τ[K](R); γ(τ(R)) = γ(R), if no aggregate sees the order; τ(R) = R, if R has at most one row; all if that τ has no limit or offset",
	Unmet: "no sort without a limit has its order lost above it, or has at most one row",
	Match: engine.On(func(r Rel) Rel {
		switch r := r.(type) {
		case *Sort:
			if !r.Cuts() && r.Input.Props().AtMostOneRow() {
				return r.Input
			}
			if len(r.Keys) > 0 {
				return WithInputs(r, unsorted(r.Input))
			}
		case *Aggregate:
			if !r.SeesOrder() {
				return WithInputs(r, unsorted(r.Input))
			}
		}
		return nil
	}),
}

func unsorted(r Rel) Rel {
	if p, ok := r.(*Project); ok && Is[*Sort](p.Input) {
		return WithInputs(p, unsorted(p.Input))
	}
	if s, ok := r.(*Sort); ok && !s.Cuts() {
		return s.Input
	}
	return r
}
