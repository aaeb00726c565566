package vecexec

import (
	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/vecexec/internal/spill"
)

// materializedCTE is the rows of a plan that several scans read. It is computed when the first of them runs.
type materializedCTE struct {
	rows *spill.Buffer
	// failure is why there are no rows. Each scan reports it.
	failure error
}

// materialized returns the rows of a CTE, and computes them the first time.
func (e *executor) materialized(s *algebra.Shared) (*spill.Buffer, error) {
	cte := e.ctes[s]
	if cte == nil {
		cte = &materializedCTE{rows: e.spills.NewBuffer("the materialized CTE "+s.Name, s.Plan.Props().Output, 0)}
		cte.failure = cte.rows.Fill(e, s.Plan, nil)
		e.ctes[s] = cte
	}
	return cte.rows, cte.failure
}
