package logical

import (
	"time"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/function"
	"github.com/rellab-db/rellab/vector"
)

// FixClock returns a plan with now in place of each call that reads the clock, so
// that the time is the same throughout a statement.
func FixClock(plan algebra.Rel, now time.Time) algebra.Rel {
	fixed := make(map[*algebra.Shared]*algebra.Shared)
	var m algebra.Mapping
	m.Expr = func(e algebra.Expr) algebra.Expr {
		call, ok := e.(*algebra.Call)
		switch {
		case !ok || !call.Traits().Has(function.ReadsClock):
			return e
		case call.Fn.Traits.Has(function.ReadsClock):
			return &algebra.Literal{Value: vector.TimeValue(call.Type(), now.UTC())}
		}
		return call.MapArgs(m.Expr)
	}
	m.Input = func(r algebra.Rel) algebra.Rel {
		scan, isShared := r.(*algebra.SharedScan)
		switch {
		case !r.Props().Traits.Has(function.ReadsClock):
			return r
		case !isShared:
			return r.Map(m)
		case fixed[scan.Shared] == nil:
			fixed[scan.Shared] = &algebra.Shared{Name: scan.Shared.Name, Plan: m.Input(scan.Shared.Plan)}
		}
		return algebra.NewSharedScan(fixed[scan.Shared], scan.Columns, scan.Sources)
	}
	return m.Input(plan)
}
