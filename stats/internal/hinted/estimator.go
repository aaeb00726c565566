package hinted

import (
	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/internal/logical"
	"github.com/rellab-db/rellab/stats/internal/estimate"
)

// New wraps e so that it follows the hints in a plan. It returns e and false if the plan hints no cardinality, or if e
// already follows hints.
func New(e estimate.Estimator, plan algebra.Rel) (estimate.Estimator, bool) {
	if _, done := e.(*estimator); done {
		return e, false
	}
	found := false
	algebra.WalkAll(plan, func(r algebra.Rel) {
		if scan, ok := r.(*algebra.Scan); ok {
			for _, h := range scan.Hints {
				found = found || !h.Together
			}
		}
	})
	if !found {
		return e, false
	}
	return &estimator{base: e, rows: make(map[algebra.Rel]float64)}, true
}

// factor multiplies the cardinality of every join that has all of some inputs.
type factor struct {
	inputs estimate.InputSet
	value  float64
}

type estimator struct {
	base estimate.Estimator
	rows map[algebra.Rel]float64
}

// Rows implements [estimate.Estimator].
func (h *estimator) Rows(r algebra.Rel) float64 {
	rows, known := h.rows[r]
	if !known {
		rows = h.compute(r)
		h.rows[r] = rows
	}
	return rows
}

func (h *estimator) compute(r algebra.Rel) float64 {
	j := estimate.Flatten(r)
	if len(j.Inputs) <= estimate.MaxInputs {
		if cardinality, applies := h.corrected(j.Inputs, j.Where); applies {
			return cardinality(j.All())
		}
	}
	if inputs := r.Inputs(); len(inputs) == 1 && !algebra.Is[*algebra.Filter](r) {
		return estimate.FromInputs(h, r)
	}
	return h.base.Rows(r)
}

// Groups implements [estimate.Grouper].
func (h *estimator) Groups(r algebra.Rel, keys []*algebra.Column) float64 {
	if len(keys) == 0 {
		return 1
	}
	return min(h.Rows(r), h.base.Rows(algebra.NewAggregate(algebra.AggregateSpec{Keys: keys}, r)))
}

// Joins returns the function that estimates the inner join of any subset of the inputs.
func (h *estimator) Joins(inputs []algebra.Rel, where algebra.Conjuncts) func(estimate.InputSet) float64 {
	if cardinality, applies := h.corrected(inputs, where); applies {
		return cardinality
	}
	return estimate.Joins(h.base, inputs, where)
}

// corrected is like Joins, and also reports whether any hint applies to the inputs.
func (h *estimator) corrected(inputs []algebra.Rel, where algebra.Conjuncts) (cardinality func(estimate.InputSet) float64, applies bool) {
	var factors []factor
	var unhinted func(estimate.InputSet) float64
	cardinality = func(set estimate.InputSet) float64 {
		rows := max(1, unhinted(set))
		for _, f := range factors {
			if f.inputs.SubsetOf(&set) {
				rows = min(rows*f.value, estimate.MaxRows)
			}
		}
		return rows
	}
	for _, hint := range logical.HintsOf(inputs...) {
		positions := hint.Find(hint.Tables, inputs)
		if hint.Together || positions == nil {
			continue
		}
		if unhinted == nil {
			unhinted = estimate.Joins(h.base, inputs, where)
		}
		set := estimate.SetOfInputs(positions...)
		factors = append(factors, factor{set, max(1, hint.Rows+hint.Scale*cardinality(set)) / cardinality(set)})
	}
	return cardinality, len(factors) > 0
}
