package web

import (
	"context"
	"errors"
	"strings"

	"github.com/rellab-db/rellab"
	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/cost"
)

// joinOrders is the orders of one query, and a view of each. Requests share it, so it no longer has the cost model.
type joinOrders struct {
	orders []rellab.JoinOrder
	views  []*planView
	tables []rellab.SubsetTable
	unit   string
}

func (s *server) joinOrders(ctx context.Context, at address) (*joinOrders, error) {
	return s.ordered.get(ctx, at, func() (*joinOrders, error) {
		// Deriving refuses a plan that is too large to draw.
		if _, err := s.derive(ctx, address{Text: at.Text}); err != nil {
			return nil, err
		}
		db, err := s.session(ctx, at)
		if err != nil {
			return nil, err
		}
		found, err := db.JoinOrders(ctx, s.relation(ctx, queryName, at.Text), rellab.JoinOrderOptions{})
		if err != nil {
			return nil, err
		} else if len(found.Orders) == 0 {
			return nil, errors.New("the search found no plan")
		}
		return describeOrders(found, db.Costs(ctx)), nil
	})
}

func describeOrders(found *rellab.JoinOrders, model *cost.Model) *joinOrders {
	described := &joinOrders{orders: found.Orders, tables: append([]rellab.SubsetTable{}, found.Tables...), unit: "estimated nanoseconds"}
	held, streamed := "build", "probe"
	if model.PageIO != nil {
		held, streamed, described.unit = "inner", "outer", "pages read and written"
	} else if model.Own != nil {
		described.unit = "sums over the operators"
	}
	// The orders share most of their operators, and explaining a cost takes time.
	costs := map[algebra.Rel]rellab.OperatorCost{}
	costOf := func(r algebra.Rel) rellab.OperatorCost {
		if _, isKnown := costs[r]; !isKnown {
			costs[r] = found.CostOf(r)
		}
		return costs[r]
	}
	// Every operator has a cost, so none is hidden.
	how := drawing{estimate: func(r algebra.Rel) float64 { return costOf(r).Rows }, opened: true}
	how.annotate = func(view *operatorView, outline *algebra.Outline) {
		c := costOf(outline.Rel)
		method, _, _ := strings.Cut(c.Method, ", builds") // The roles of the inputs say that.
		view.Cost = &costView{finite(c.Own), finite(c.Total), method, c.Arithmetic}
		if view.Table {
			view.Detail, _, _ = strings.Cut(view.Detail, "[") // Every order reads the same columns.
		}
		for i, input := range outline.Inputs {
			if input.Rel == c.Build {
				view.Inputs[i].Role = held
			} else if c.Build != nil {
				view.Inputs[i].Role = streamed
			}
		}
	}
	for _, order := range found.Orders {
		view := how.of(order.Plan, order.Cost)
		view.Abridged = ""
		described.views = append(described.views, view)
	}
	return described
}

// costView is the cost of one operator, without its inputs and with them. Arithmetic shows how the total comes about.
type costView struct {
	Own        float64 `json:"own"`
	Total      float64 `json:"total"`
	Method     string  `json:"method"`
	Arithmetic string  `json:"arithmetic"`
}

// ordersView is the cheapest orders, and two of them in full.
type ordersView struct {
	Orders []orderView `json:"orders"`
	Shown  rankedPlan  `json:"shown"`
	Pinned rankedPlan  `json:"pinned"`
	// Unit says what a cost counts.
	Unit string `json:"unit"`
}

type orderView struct {
	Order string  `json:"order"`
	Cost  float64 `json:"cost"`
}

type rankedPlan struct {
	Step int       `json:"step"`
	Plan *planView `json:"plan"`
}

func (s *server) orders(ctx context.Context, at address) (view ordersView, err error) {
	found, err := s.joinOrders(ctx, at)
	if err != nil {
		return view, err
	}
	for _, order := range found.orders {
		view.Orders = append(view.Orders, orderView{order.Tree, finite(order.Cost)})
	}
	ranked := func(step int) rankedPlan {
		step = among(step, len(found.views))
		return rankedPlan{step, found.views[step]}
	}
	view.Shown, view.Pinned, view.Unit = ranked(at.Step), ranked(at.Pinned), found.unit
	return view, ctx.Err()
}

func (s *server) subsets(ctx context.Context, at address) ([]rellab.SubsetTable, error) {
	found, err := s.joinOrders(ctx, at)
	if err != nil {
		return nil, err
	}
	return found.tables, nil
}
