package prove

import "github.com/rellab-db/rellab/algebra"

// A proof about a larger plan would not end in time, and merely stating it takes long, with no place to stop.
const mostOperators, mostParts = 400, 20_000

// isTooLarge reports whether a plan has too many operators, or too many columns, constants and calls.
func isTooLarge(plan algebra.Rel) bool {
	operators, parts := 0, 0
	var count func(algebra.Expr)
	count = func(e algebra.Expr) {
		parts++
		if call, ok := e.(*algebra.Call); ok {
			parts += len(call.Fn.Constants)
			for i := 0; i < len(call.Args) && parts <= mostParts; i++ {
				count(call.Args[i])
			}
		}
	}
	algebra.WalkAll(plan, func(r algebra.Rel) {
		operators++
		if operators <= mostOperators {
			algebra.VisitExprs(r, count)
		}
	})
	return operators > mostOperators || parts > mostParts
}
