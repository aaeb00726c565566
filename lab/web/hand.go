package web

import (
	"context"
	"errors"
	"slices"

	"github.com/rellab-db/rellab"
	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/internal/lawrule"
	"github.com/rellab-db/rellab/internal/slice"
	"github.com/rellab-db/rellab/rewrite/engine"
)

// move is a rule applied by hand.
type move struct {
	Rule string `json:"rule"`
	Node int    `json:"node"`
	// Released is set if the move is from a link of the first release.
	Released bool `json:"released"`
}

func (m move) apply(ctx context.Context, d *rellab.Derivation) error {
	operator, err := operatorAt(d.Plan(), m.Node)
	if err != nil {
		return err
	}
	return errors.Join(ctx.Err(), d.Apply(ctx, m.Rule, operator))
}

// refusedMove is the error of a move that cannot be made, as when the query or the data has changed since it was.
type refusedMove struct{ error }

// replay makes moves, up to the first that is refused.
func replay(ctx context.Context, d *rellab.Derivation, moves []move) error {
	for _, m := range moves {
		apply := m.apply
		if m.Released {
			apply = m.applyAsReleased
		}
		if err := apply(ctx, d); err != nil {
			return refusedMove{err}
		}
	}
	return nil
}

// ruleView is a rule at an operator: the cost of the plan after it, or why it does not apply.
type ruleView struct {
	stepView
	Refusal string `json:"refusal"`
	// Near is set if the rule is one for such operators as these, and only a side condition fails.
	Near bool `json:"near"`
	// Pass is set for a rule that is an algorithm, and no law.
	Pass bool `json:"pass"`
}

func (s *server) rules(ctx context.Context, at address) ([]ruleView, error) {
	d, err := s.derive(ctx, at)
	if err != nil {
		return nil, err
	}
	operator, err := operatorAt(d.Plan(), at.Node)
	if err != nil {
		return nil, err
	}
	var views []ruleView
	// A law has a more telling refusal than a pass.
	laws, passes := slice.Partition(d.Rules(), func(rule engine.Rule) bool { return rule.Match.IsLaw() })
	for _, rule := range slices.Concat(laws, passes) {
		view := ruleView{stepView: stepView{Rule: rule.Name, Law: rule.Law}, Pass: !rule.Match.IsLaw()}
		if err := d.Apply(ctx, rule.Name, operator); err != nil {
			view.Refusal = err.Error()
			if reason, ok := errors.AsType[engine.Refusal](err); ok {
				view.Refusal, view.Near = string(reason), isNear(rule, operator, reason)
			}
		} else {
			// Of a law's equations, the step has only the one that fits.
			step := d.Steps[len(d.Steps)-1]
			view.Law, view.Cost = step.Rule.Law, finite(step.Cost)
			d.Undo()
		}
		views = append(views, view)
	}
	return views, ctx.Err()
}

func isNear(rule engine.Rule, operator algebra.Rel, reason engine.Refusal) bool {
	if rule.Match.IsLaw() {
		return !lawrule.IsAboutShape(reason)
	}
	return rule.Match.Root != nil && rule.Match.HasShape(operator)
}
