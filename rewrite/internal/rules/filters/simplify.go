package filters

import (
	"slices"

	. "github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/function"
	"github.com/rellab-db/rellab/rewrite/engine"
)

// MergeFilters makes one filter of two.
var MergeFilters = engine.Rule{
	Name: "merge-filters",
	Law:  "σ[p](σ[q](R)) = σ[q ∧ p](R)",
	Match: engine.Over(func(upper, lower *Filter) Rel {
		if slices.ContainsFunc(upper.Where.And(lower.Where...), IsVolatile) {
			return engine.Refusal("a condition is volatile")
		}
		if all := longChain(upper); all != nil {
			return all
		}
		return NewFilter(lower.Input, lower.Where.And(upper.Where...))
	}),
}

// longChain merges a chain of filters in one step if it is long, since two at a time would take quadratic time.
func longChain(top *Filter) Rel {
	const long = 32
	var chain []Conjuncts
	var below Rel = top
	for f, ok := top, true; ok && !slices.ContainsFunc(f.Where, IsVolatile); f, ok = below.(*Filter) {
		chain, below = append(chain, f.Where), f.Input
	}
	if len(chain) < long {
		return nil
	}
	slices.Reverse(chain)
	return NewFilter(below, slices.Concat(chain...))
}

// SplitFilter makes a filter of each conjunct, so that each can move by itself. It undoes [MergeFilters].
var SplitFilter = engine.Rule{
	Name: "split-filter",
	Law:  "σ[q ∧ p](R) = σ[p](σ[q](R)), with the conjuncts that can fail tested last",
	Match: engine.On(func(f *Filter) Rel {
		conjuncts := ConjunctsOf(f.Where...).InOrder()
		if len(conjuncts) < 2 {
			return engine.Refusal("the condition has no AND to split at")
		}
		result := f.Input
		for _, e := range conjuncts {
			result = NewFilter(result, Conjuncts{e})
		}
		return result
	}),
}

// SwapFilters lets a filter pass one that cannot move.
var SwapFilters = engine.Rule{
	Name: "swap-filters",
	Law:  "σ[p](σ[q](R ⋈ S)) = σ[q](σ[p](R ⋈ S)), if p cannot fail, q is not volatile, and only p could move into R or S",
	Match: engine.Over(func(upper, lower *Filter) Rel {
		below := lower.Input
		for Is[*Filter](below) {
			below = below.Inputs()[0]
		}
		j, ok := below.(*Join)
		if !ok {
			return engine.Refusal("there is no join below the selections")
		} else if slices.ContainsFunc(lower.Where, IsVolatile) {
			return engine.Refusal("the lower condition is volatile")
		}
		moves := func(p Conjuncts) bool {
			return p.AreSafe() && (p.Cols().SubsetOf(j.Unpadded(Left)) || p.Cols().SubsetOf(j.Unpadded(Right)))
		}
		if !moves(upper.Where) {
			return engine.Refusal("the upper condition could not move on into the join")
		} else if moves(lower.Where) {
			return engine.Refusal("the lower condition can move into the join as it is")
		}
		return NewFilter(NewFilter(lower.Input, upper.Where), lower.Where)
	}),
}

// SimplifyFilter puts a filter's predicate in its normal form.
var SimplifyFilter = engine.Rule{
	Name:  "simplify-filter",
	Law:   "σ[p ∧ q](R) = σ[p](R), if q is TRUE, repeats p, or is x IS NOT NULL where x never is; σ[p ∧ FALSE](R) = σ[p ∧ NULL](R) = ∅",
	Unmet: "no part of the condition is constant, repeated, or decided by NOT NULL",
	Match: engine.On(func(f *Filter) Rel {
		switch where := simplified(f.Where, f.Input.Props().NotNull); {
		case where.Has(False):
			return Empty(f.Props().Output)
		case len(where) == 0 || !slices.Equal(where, f.Where):
			return Where(f.Input, where)
		}
		return nil
	}),
}

// SimplifyJoinCondition puts a join's condition in the same form.
var SimplifyJoinCondition = engine.Rule{
	Name:  "simplify-join-condition",
	Law:   "R ⋈[p ∧ q] S = R ⋈[p] S, if q is TRUE, repeats p, or is x IS NOT NULL where x never is",
	Unmet: "no part of the condition is constant, repeated, or decided by NOT NULL",
	Match: engine.On(func(j *Join) Rel {
		on := simplified(j.On, j.Left.Props().NotNull.Union(j.Right.Props().NotNull))
		if slices.Equal(on, j.On) {
			return nil
		}
		return NewJoin(j.WithOn(on), j.Left, j.Right)
	}),
}

// simplified returns an equal predicate, given that the columns notNull are not NULL.
func simplified(where Conjuncts, notNull ColSet) Conjuncts {
	var kept Conjuncts
	for _, e := range ConjunctsOf(where...) {
		if call, ok := e.(*Call); ok {
			e = knowingNotNull(call, notNull)
		}
		if _, isConstant := e.(*Literal); !isConstant {
			kept = append(kept, e)
		} else if !Equal(e, True) {
			return Conjuncts{False}
		}
	}
	return kept.Distinct()
}

// knowingNotNull returns a conjunct that is TRUE for the same rows as call.
func knowingNotNull(call *Call, notNull ColSet) Expr {
	neverNull := func(e Expr) bool { return IsSafe(e) && NeverNull(e, notNull) }
	switch op := call.Fn.Op; {
	case op == function.OpIsNotNull && neverNull(call.Args[0]):
		return True
	case op == function.OpIsNull && neverNull(call.Args[0]):
		return False
	case op == function.OpSame && slices.ContainsFunc(call.Args, neverNull):
		return Compare(function.OpEq, call.Args[0], call.Args[1])
	}
	return call
}
