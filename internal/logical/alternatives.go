package logical

import (
	"slices"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/function"
)

// AsAlternatives returns the terms of an OR, if a join of left and right can find each one's matches without
// trying all pairs: some have an equality between the sides, and any others test each side by itself.
func AsAlternatives(e algebra.Expr, left, right algebra.ColSet) ([]algebra.Expr, bool) {
	const mostTerms = 8
	or := algebra.As(e, function.OpOr)
	if or == nil || len(or.Args) > mostTerms || algebra.IsVolatile(e) {
		return nil, false
	}
	equated := false
	for _, term := range or.Args {
		conjuncts := algebra.ConjunctsOf(term)
		if conjuncts.Equates(left, right) {
			equated = true
		} else if !algebra.IsSafe(term) || slices.ContainsFunc(conjuncts, func(c algebra.Expr) bool { return c.Cols().Intersects(left) && c.Cols().Intersects(right) }) {
			return nil, false
		}
	}
	return or.Args, equated
}
