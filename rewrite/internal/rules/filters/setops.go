package filters

import (
	"slices"

	. "github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/rewrite/engine"
)

// PushFilterIntoUnion filters each branch.
var PushFilterIntoUnion = engine.Rule{
	Name:  "push-filter-into-union",
	Law:   "σ[p](R ∪ S) = σ[p](R) ∪ σ[p](S), if the union is ALL or p cannot tell equal values apart, as 0 from -0",
	Match: intoBranches(Union),
}

// PushFilterIntoDifference filters both sides.
var PushFilterIntoDifference = engine.Rule{
	Name:  "push-filter-into-difference",
	Law:   "σ[p](R − S) = σ[p](R) − σ[p](S), if p cannot fail, nor tell equal values apart",
	Match: intoBranches(Except),
}

// PushFilterIntoIntersection filters both sides.
var PushFilterIntoIntersection = engine.Rule{
	Name:  "push-filter-into-intersection",
	Law:   "σ[p](R ∩ S) = σ[p](R) ∩ σ[p](S), if p cannot fail, nor tell equal values apart",
	Match: intoBranches(Intersect),
}

func intoBranches(kind SetKind) engine.Pattern {
	return engine.Over(func(f *Filter, s *SetOp) Rel {
		if s.Kind != kind {
			return engine.Refusal("this is another kind of set operation")
		}
		moved, rest := f.Where.SplitInOrder(func(e Expr) bool {
			isUnion := s.Kind == Union
			return e.Cols().SubsetOf(s.Props().Cols) && (isUnion || IsSafe(e)) && (isUnion && s.All || RespectsEquality(e))
		})
		if len(moved) == 0 {
			return engine.Refusal("the condition can fail, is volatile, or can tell equal values apart")
		}
		branches := slices.Clone(s.Branches)
		for i, branch := range branches {
			branches[i].Input = NewFilter(branch.Input, moved.Substitute(Replacing(s.Columns, branch.Columns).Of))
		}
		return Where(NewSetOp(s.Kind, s.All, s.Columns, branches...), rest)
	})
}
