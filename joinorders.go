package rellab

import (
	"context"
	"math"
	"time"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/internal/explain"
	"github.com/rellab-db/rellab/internal/logical"
	rb "github.com/rellab-db/rellab/relbuilder"
)

// JoinOrderOptions say which orders [DB.JoinOrders] lists.
type JoinOrderOptions struct {
	// Most is the longest that the list may be. The default is 50.
	Most int
	// CostModel is one of the names that SET cost_model takes. The default is the model that is set now.
	CostModel string
}

// JoinOrders is the cheapest ways to order a query's joins. It belongs to one goroutine.
type JoinOrders struct {
	// Orders has the cheapest first. No two have the same Tree.
	Orders []JoinOrder
	// Tables has System R's table for each tree of joins in the query.
	Tables []SubsetTable

	shown explain.Plan
}

// JoinOrder is the cheapest plan that joins a query's tables in one order.
type JoinOrder struct {
	// Tree is the order, as in "(r ⋈ s) ⋈ t". The right input of an inner join is its build side, which the textbook model calls the inner one.
	Tree string
	Plan algebra.Rel
	Cost float64
}

// The parts of a [JoinOrders].
type (
	// SubsetTable is System R's table: the best plans for each subset of the tables, the smaller subsets first.
	SubsetTable = explain.SubsetTable
	// Subset is a row of a [SubsetTable].
	Subset = explain.Subset
	// SubsetPlan is a plan for a [Subset].
	SubsetPlan = explain.SubsetPlan
	// OperatorCost is what one operator adds to the cost of a plan, and how it runs.
	OperatorCost = explain.OperatorCost
)

// JoinOrders returns the cheapest orders of a relation's joins.
func (db *DB) JoinOrders(ctx context.Context, relation rb.Rel, options JoinOrderOptions) (_ *JoinOrders, err error) {
	defer contain(&err)
	const usualMost = 50
	if options.Most <= 0 {
		options.Most = usualMost
	}
	s := db.settings.get()
	if options.CostModel != "" {
		if s.costModel, err = parseCostModel(options.CostModel); err != nil {
			return nil, err
		}
	}
	plan, err := db.buildToShow(ctx, relation)
	if err != nil {
		return nil, err
	}
	plan = logical.FixClock(plan, time.Now())
	planning := db.planningWith(ctx, s)
	planning.costs = planning.costs.Hinted(plan)
	shown := explain.Plan{Costs: planning.costs, Estimate: planning.costs.Rows, Physical: true, ShowCosts: true, CostDetails: true}
	shown.Search = explain.Search{Subsets: true, Alternatives: true}
	if _, err := planning.watch(ctx, plan, s, &shown.Search); err != nil {
		return nil, err
	}
	// Plans that differ only in where they test a condition have the same order, so more are needed than are listed.
	const plansPerOrder = 4
	plans, err := s.rewriter.Plans(ctx, plan, planning.options(s), plansPerOrder*min(options.Most, math.MaxInt32/plansPerOrder))
	if err != nil {
		return nil, err
	}
	orders, seen := &JoinOrders{Tables: shown.SubsetTables(), shown: shown}, make(map[string]bool)
	for _, p := range plans {
		if tree := explain.JoinOrder(p.Rel); !seen[tree] && len(orders.Orders) < options.Most {
			seen[tree], orders.Orders = true, append(orders.Orders, JoinOrder{tree, p.Rel, p.Cost.Total()})
		}
	}
	return orders, ctx.Err()
}

// CostOf explains the cost of an operator in one of the plans.
func (o *JoinOrders) CostOf(operator algebra.Rel) OperatorCost { return o.shown.OperatorCost(operator) }
