package grade

import (
	"cmp"
	"context"
	"iter"
	"slices"
	"strings"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/verify"
)

// compareInAnyOrder looks for an order of an answer's columns that is not refuted, and leaves the answer's plan in that.
// The counter-example of one order rules out most others. If none is left, the likeliest order is reported.
func (g *grading) compareInAnyOrder(ctx context.Context, q *query, known ...verify.Database) {
	const mostOrders = 5040
	known, q.check = slices.Concat(known, g.Data), nil
	tried, written := 0, q.plan
	for columns := range arrangements(g.solution.plan.Props().Output, written.Props().Output) {
		plan := algebra.Keep(written, columns)
		if tried++; tried > mostOrders {
			break
		} else if q.check != nil && !g.passes(ctx, plan, known...) {
			continue
		}
		check, err := verify.BeginCheck(ctx, g.solution.plan, plan, g.on(known...))
		if q.err = err; err != nil {
			return
		}
		report := check.Report()
		if q.check == nil || report.Verdict != verify.Refuted {
			q.plan, q.check = plan, check
		}
		if report.Verdict != verify.Refuted {
			return
		}
		known = append(known, report.Database)
	}
	if q.check == nil { // The columns fit in no order.
		q.check, q.err = verify.BeginCheck(ctx, g.solution.plan, written, g.on(known...))
	}
}

// arrangements yields the orders of some columns in which they have the kinds of type that are wanted. Like names come first.
func arrangements(wanted, columns []*algebra.Column) iter.Seq[[]*algebra.Column] {
	return func(yield func([]*algebra.Column) bool) {
		if len(wanted) != len(columns) {
			return
		} else if len(wanted) == 0 {
			yield(nil)
			return
		}
		distance := func(c *algebra.Column) int {
			if strings.EqualFold(c.Name, wanted[0].Name) {
				return 0
			}
			return 1
		}
		for _, first := range slices.SortedStableFunc(slices.Values(columns), func(a, b *algebra.Column) int { return cmp.Compare(distance(a), distance(b)) }) {
			if a, b := first.Type(), wanted[0].Type(); a.IsNumeric() != b.IsNumeric() || a.IsString() != b.IsString() {
				continue
			}
			others := slices.DeleteFunc(slices.Clone(columns), func(c *algebra.Column) bool { return c == first })
			for rest := range arrangements(wanted[1:], others) {
				if !yield(append([]*algebra.Column{first}, rest...)) {
					return
				}
			}
		}
	}
}
