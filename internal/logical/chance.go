package logical

import (
	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/function"
)

// DependsOnChance reports whether a plan takes a sample, or calls a function such as random.
func DependsOnChance(plan algebra.Rel) (found bool) {
	algebra.WalkAll(plan, func(r algebra.Rel) { found = found || algebra.Is[*algebra.Sample](r) })
	return found || plan.Props().Traits.Has(function.Volatile)
}
