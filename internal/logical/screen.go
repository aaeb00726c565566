package logical

import (
	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/function"
)

// Screen returns a predicate that cannot fail, and that holds just where e holds or fails.
func Screen(e algebra.Expr) algebra.Expr {
	return algebra.Coalesce(algebra.Try(algebra.Coalesce(e, algebra.False)), algebra.True)
}

// Screened returns the predicate that e is the [Screen] of, or nil.
func Screened(e algebra.Expr) algebra.Expr {
	beforeFallback := func(e, fallback algebra.Expr) algebra.Expr {
		if call := algebra.As(e, function.OpCoalesce); call != nil && len(call.Args) == 2 && algebra.Equal(call.Args[1], fallback) {
			return call.Args[0]
		}
		return nil
	}
	if try := algebra.As(beforeFallback(e, algebra.True), function.OpTry); try != nil {
		return beforeFallback(try.Args[0], algebra.False)
	}
	return nil
}
