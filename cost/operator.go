package cost

import "github.com/rellab-db/rellab/algebra"

// Operator is one operator without its inputs, as a [Func] sees it.
type Operator struct {
	// Rel is the operator, unless it is a join. For a join, Join is set instead, since join ordering costs many that it
	// never builds.
	Rel  algebra.Rel
	Join *Join
	// Rows is its output cardinality, and Time is its cost by the weights.
	Rows, Time float64
}

// Func gives the cost of an operator alone, in any unit. It must not be negative.
type Func func(Operator) float64

// COut counts the rows that joins yield, and nothing else. See Cluet and Moerkotte,
// "On the Complexity of Generating Optimal Left-Deep Processing Trees with Cross Products".
func COut(o Operator) float64 {
	if o.Join == nil {
		return 0
	}
	return o.Rows
}

// overridden replaces the cost of a tree's root by the user's. c is the cost of the tree by the weights, and inputs is
// the total cost of the root's inputs.
func (m *Model) overridden(o Operator, c Cost, inputs float64) Cost {
	o.Rows, o.Time = c.Rows, max(0, c.Total()-inputs)
	if own := m.Own(o); own > 0 {
		inputs += own
	}
	return Cost{Rows: c.Rows, CPU: inputs}
}
