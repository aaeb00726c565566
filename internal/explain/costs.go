package explain

import (
	"cmp"
	"math"
	"strings"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/cost"
)

// costing is the cost of an operator with its inputs, and how that comes about.
type costing struct {
	Cost       float64 `json:"cost"`
	Arithmetic string  `json:"cost_arithmetic,omitempty"`
	// Parts add up to Cost.
	Parts []cost.Part `json:"cost_parts,omitempty"`
	// OtherWays are the methods that the textbook model did not choose.
	OtherWays []cost.Way `json:"other_methods,omitempty"`
}

func (p Plan) costOf(r algebra.Rel) *costing {
	c := &costing{Cost: finite(p.Costs.Of(r).Total())}
	if ways := p.Costs.Ways(r); ways != nil {
		c.Arithmetic = ways[0].Arithmetic
		if p.CostDetails {
			c.OtherWays = ways[1:]
		}
	}
	if p.CostDetails && c.Cost > 0 && c.Cost < math.MaxFloat64 {
		c.Parts = p.Costs.Parts(r)
	}
	return c
}

func (c *costing) String() string { return "cost " + worked(c.Cost, c.Arithmetic) }

// lines returns the details, which are shown below the operator.
func (c *costing) lines() (lines []string) {
	if sum := c.sumOfParts(); sum != "" {
		lines = append(lines, "= "+sum)
	}
	for _, way := range c.OtherWays {
		lines = append(lines, "or "+way.Method+": "+worked(way.Cost, way.Arithmetic))
	}
	return lines
}

// sumOfParts leaves out the parts that are less than a thousandth of the operator's own.
func (c *costing) sumOfParts() string {
	const negligible = 0.001
	own := 0.0
	for _, part := range c.Parts {
		if part.Name != "inputs" {
			own += math.Abs(part.Cost)
		}
	}
	var sum strings.Builder
	for _, part := range c.Parts {
		switch {
		case math.Abs(part.Cost) < negligible*own:
			continue
		case part.Cost < 0:
			sum.WriteString(" − ")
		default:
			sum.WriteString(" + ")
		}
		amount := cost.FormatNumber(math.Abs(part.Cost))
		if part.Weight != 0 && part.Count != 1 {
			amount = cost.FormatNumber(part.Count) + " × " + cost.FormatNumber(part.Weight)
		}
		sum.WriteString(part.Name + " " + amount)
	}
	return strings.TrimPrefix(sum.String(), " + ")
}

// worked returns a number with the arithmetic that gave it, if there is any.
func worked(value float64, arithmetic string) string {
	return strings.TrimSuffix(cost.FormatNumber(value)+" = "+arithmetic, " = ")
}

// wholeCost returns the cost of the plan with its materialized CTEs, or nil if that is just the cost of its root.
func (p Plan) wholeCost() *float64 {
	if !p.ShowCosts || len(algebra.SharedPlans(p.Root)) == 0 {
		return nil
	}
	return new(finite(p.Costs.OfPlan(p.Root).Total()))
}

// OperatorCost is what one operator adds to the cost of a plan, and how it runs.
type OperatorCost struct {
	Rows float64
	// Total includes the operator's inputs, and Own does not. Own is negative if the operator saves more work
	// in its inputs than it adds, as an index lookup or a runtime filter may.
	Own, Total float64
	// Method is how the operator runs, if there is a choice. Arithmetic shows how Total comes about.
	Method, Arithmetic string
	// Build is the input that a join holds in memory, or its inner input. It is nil for any other operator.
	Build algebra.Rel
}

// OperatorCost explains the cost of an operator.
func (p Plan) OperatorCost(r algebra.Rel) OperatorCost {
	c := p.costOf(r)
	explained := OperatorCost{Rows: finite(p.Estimate(r)), Own: c.Cost, Total: c.Cost, Method: p.method(r), Arithmetic: cmp.Or(c.Arithmetic, c.sumOfParts())}
	for _, input := range r.Inputs() {
		explained.Own = finite(explained.Own - p.Costs.Of(input).Total())
	}
	if j, ok := r.(*algebra.Join); ok {
		explained.Build = j.Input(j.Build)
	}
	return explained
}
