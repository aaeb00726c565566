package web

import (
	"context"
	"errors"
	"strings"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/rewrite"
)

const mostOrders = 50

type orderView struct {
	Order string  `json:"order"`
	Cost  float64 `json:"cost"`
}

// ordersView is the cheapest plans, and one of them in full.
type ordersView struct {
	Orders []orderView `json:"orders"`
	Step   int         `json:"step"`
	Plan   *planView   `json:"plan"`
}

func (s *server) plans(ctx context.Context, at address) ([]rewrite.Plan, error) {
	return s.ordered.get(ctx, at, func() ([]rewrite.Plan, error) { return s.cheapestPlans(ctx, at) })
}

func (s *server) cheapestPlans(ctx context.Context, at address) ([]rewrite.Plan, error) {
	// Deriving refuses a plan that is too large to draw.
	if _, err := s.derive(ctx, address{Text: at.Text}); err != nil {
		return nil, err
	}
	plans, err := s.db.Plans(ctx, s.relation(ctx, queryName, at.Text), mostOrders)
	if err == nil && len(plans) == 0 {
		err = errors.New("the search found no plan")
	}
	return plans, err
}

func (s *server) orders(ctx context.Context, at address) (view ordersView, err error) {
	plans, err := s.plans(ctx, at)
	if err != nil {
		return view, err
	}
	for _, plan := range plans {
		view.Orders = append(view.Orders, orderView{orderOf(algebra.OutlineOf(plan.Rel), false), finite(plan.Cost.Total())})
	}
	view.Step = at.stepAmong(len(plans))
	view.Plan = s.viewOf(ctx, plans[view.Step].Rel, nil)
	return view, ctx.Err()
}

// orderOf writes the tables of a plan, and the operators that combine them.
func orderOf(o *algebra.Outline, nested bool) string {
	scan, isScan := o.Rel.(*algebra.Scan)
	switch {
	case isScan:
		return scan.Alias
	case len(o.Inputs) == 0:
		return o.Op
	case len(o.Inputs) == 1:
		return orderOf(o.Inputs[0], nested)
	}
	var parts []string
	for _, input := range o.Inputs {
		parts = append(parts, orderOf(input, true))
	}
	sign := map[string]string{"InnerJoin": "⋈", "CrossJoin": "×"}[o.Op]
	if sign == "" {
		sign = o.Op
	}
	if nested {
		return "(" + strings.Join(parts, " "+sign+" ") + ")"
	}
	return strings.Join(parts, " "+sign+" ")
}
