package cost

import (
	"math"
	"slices"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/internal/joinmethod"
	"github.com/rellab-db/rellab/stats"
)

// ofMultiway returns the cost of a multiway join. It sorts each input into a trie. To bind a variable, it walks along the
// values that one of its inputs has under the variables so far, and looks each up in the others.
func (m *Model) ofMultiway(j *algebra.Join, multiway *joinmethod.Multiway) Cost {
	w, c := &m.Weights, m.ofInputs(j)
	c.CPU += w.Start*float64(len(multiway.Inputs)) + c.Rows*w.Pair
	for _, input := range multiway.Inputs {
		c.CPU += m.Rows(input) * (w.Build + w.Merge + w.Cell*width(input))
	}
	// bound has the inputs whose variables all are, and bindings is the cardinality of their join.
	var bound stats.InputSet
	rows, bindings := m.Joins(multiway.Inputs, multiway.On), 1.0
	for i, v := range multiway.Variables {
		walked := math.Inf(1)
		for _, member := range v {
			walked = min(walked, rows(bound.With(member.Input)))
		}
		c.CPU += bindings*w.Merge*float64(len(v)) + walked*w.Probe
		for _, member := range v {
			if !slices.ContainsFunc(multiway.Variables[i+1:], func(later joinmethod.Variable) bool { return later.Has(member.Input) }) {
				bound = bound.With(member.Input)
			}
		}
		if bound.Len() > 0 {
			bindings = rows(bound)
		}
	}
	return c
}

// ofInputs returns the cost of a join that adds nothing to that of its inputs.
func (m *Model) ofInputs(j *algebra.Join) Cost {
	left, right := m.Of(j.Left), m.Of(j.Right)
	return Cost{Rows: m.Rows(j), CPU: left.CPU + right.CPU, IO: left.IO + right.IO}
}
