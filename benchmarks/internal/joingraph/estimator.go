package joingraph

import (
	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/stats"
)

// Func gives the cardinality of a connected sub-plan, or reports that it does not know them.
type Func func(SubPlan) (rows float64, known bool)

// NewEstimator returns an estimator that asks rows about each connected sub-plan, and asks fallback where rows has no
// answer. For a cross product it multiplies the answers. An operator other than an inner join is a sub-plan of one
// input.
func NewEstimator(namer *Namer, rows Func, fallback stats.Estimator) stats.JoinEstimator {
	return &estimator{namer, rows, fallback, make(map[algebra.Rel]float64)}
}

type estimator struct {
	namer    *Namer
	rows     Func
	fallback stats.Estimator
	answers  map[algebra.Rel]float64
}

// Rows implements [stats.Estimator].
func (e *estimator) Rows(r algebra.Rel) float64 {
	if algebra.HasOneRow(r) {
		return 1
	}
	if algebra.Is[*algebra.Project](r) || algebra.Is[*algebra.Window](r) {
		return e.Rows(r.Inputs()[0])
	}
	rows, known := e.answers[r]
	if known {
		return rows
	}
	if g := e.namer.Graph(flatten(r)); g != nil {
		rows, known = e.product(g.Whole())
	}
	if !known {
		rows = e.fallback.Rows(r)
	}
	e.answers[r] = rows
	return rows
}

// Joins implements [stats.JoinEstimator].
func (e *estimator) Joins(inputs []algebra.Rel, where algebra.Conjuncts) func(stats.InputSet) float64 {
	j := flatten(inputs...)
	j.Where = append(j.Where, where...)
	g := e.namer.Graph(j)
	if g == nil || len(g.Inputs) != len(inputs) {
		return stats.Joins(stats.EstimatorFunc(e.Rows), inputs, where)
	}
	var fallback func(stats.InputSet) float64
	return func(set stats.InputSet) float64 {
		rows, known := e.product(SubPlan{g, set})
		if !known {
			if fallback == nil {
				fallback = stats.Joins(e.fallback, inputs, where)
			}
			rows = fallback(set)
		}
		return max(1, rows)
	}
}

func (e *estimator) product(s SubPlan) (float64, bool) {
	const most = 1e100
	product := 1.0
	for _, component := range s.Components() {
		rows, known := e.rows(component)
		if !known || !(rows >= 0) {
			return 0, false
		}
		product = min(product*min(rows, most), most)
	}
	return product, true
}
