package web

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/rellab-db/rellab"
	"github.com/rellab-db/rellab/export"
	"github.com/rellab-db/rellab/internal/logical"
	"github.com/rellab-db/rellab/internal/present"
	"github.com/rellab-db/rellab/internal/slice"
)

// derive returns the derivation of an address. With a [refusedMove] it also returns the steps before that.
func (s *server) derive(ctx context.Context, at address) (*rellab.Derivation, error) {
	db, err := s.session(ctx, at)
	if err != nil {
		return nil, err
	}
	d, err := db.Derive(ctx, s.relation(ctx, queryName, at.Text))
	if err != nil {
		return nil, err
	}
	if size := logical.Size(d.Plan()); size > mostOperators {
		return nil, fmt.Errorf("the plan has %d operators, and the page draws at most %d", size, mostOperators)
	}
	if err := replay(ctx, d, at.Moves); err != nil || at.Engine == "" {
		return d, err
	}
	if err := d.SetEngine(at.Engine); err != nil {
		return nil, err
	}
	return d, d.Optimize(ctx)
}

func (s *server) steps(ctx context.Context, at address) ([]rellab.Step, error) {
	compute := func() ([]rellab.Step, error) {
		d, err := s.derive(ctx, at)
		if d == nil {
			return nil, err
		}
		return d.Steps, err
	}
	if at.Engine == "" {
		return compute()
	}
	return s.optimized.get(ctx, at, compute)
}

type stepView struct {
	Rule string  `json:"rule"`
	Law  string  `json:"law"`
	Cost float64 `json:"cost"`
}

func stepViewOf(step rellab.Step) stepView {
	return stepView{step.Rule.Name, step.Rule.Law, finite(step.Cost)}
}

func (s *server) stepList(ctx context.Context, at address) ([]stepView, error) {
	steps, err := s.steps(ctx, at)
	return slice.Map(steps, stepViewOf), err
}

// derivationView is all the steps, and the plans on both sides of one. The first has no Before.
type derivationView struct {
	Steps  []stepView `json:"steps"`
	Step   int        `json:"step"`
	Before *planView  `json:"before"`
	After  *planView  `json:"after"`
	// Stopped says why the steps end before the moves do, if they do.
	Stopped string `json:"stopped"`
}

func (s *server) derivation(ctx context.Context, at address) (view derivationView, err error) {
	steps, err := s.steps(ctx, at)
	if _, isRefused := errors.AsType[refusedMove](err); isRefused {
		view.Stopped = err.Error()
	} else if err != nil {
		return view, err
	}
	view.Steps, view.Step = slice.Map(steps, stepViewOf), among(at.Step, len(steps))
	before, after := s.drawing(ctx, at), s.drawing(ctx, at)
	step := steps[view.Step]
	if view.Step > 0 {
		previous := steps[view.Step-1]
		before.changed, after.changed = export.Changes(previous.Plan, step.Plan)
		view.Before = before.of(previous.Plan, previous.Cost)
	}
	view.After = after.of(step.Plan, step.Cost)
	return view, ctx.Err()
}

func (s *server) latex(ctx context.Context, at address) (string, error) {
	steps, err := s.steps(ctx, at)
	if err != nil {
		return "", err
	}
	var text strings.Builder
	err = present.StepFormats["latex"](&text, steps)
	return text.String(), err
}
