package web

import (
	"context"

	"github.com/rellab-db/rellab"
	"github.com/rellab-db/rellab/internal/present"
	"github.com/rellab-db/rellab/rafront"
)

// plansView is a query's first plan and its last.
type plansView struct {
	Written   *planView `json:"written"`
	Optimized *planView `json:"optimized"`
	// Translated is the query as algebra, if it is SQL and the algebra can write it.
	Translated string `json:"translated"`
}

func (s *server) plans(ctx context.Context, at address) (view plansView, err error) {
	steps, err := s.steps(ctx, at)
	if err != nil {
		return view, err
	}
	first, last := steps[0], steps[len(steps)-1]
	view.Written, view.Optimized = s.drawing(ctx, at).of(first.Plan, first.Cost), s.drawing(ctx, at).of(last.Plan, last.Cost)
	if !rafront.IsAlgebra(at.Text) {
		view.Translated, _ = s.db.Explain(ctx, s.relation(ctx, queryName, at.Text), rellab.ExplainOptions{Stage: rellab.Logical, Format: "algebra"})
	}
	return view, ctx.Err()
}

// duplicates says how a query's rows on sets differ from those on bags. It is only a remark, so it gives up soon.
func (s *server) duplicates(ctx context.Context, at address) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, countingTime)
	defer cancel()
	plan, err := s.planAt(ctx, at)
	if err != nil {
		return "", err
	}
	return present.SetsAndBags(ctx, s.db, plan)
}
