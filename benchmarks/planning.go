package benchmarks

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/benchmarks/internal/system"
	"github.com/rellab-db/rellab/benchmarks/results"
	"github.com/rellab-db/rellab/cost"
	"github.com/rellab-db/rellab/internal/slice"
	"github.com/rellab-db/rellab/rewrite"
	"github.com/rellab-db/rellab/rewrite/engine"
	"github.com/rellab-db/rellab/rewrite/joinorder"
	"github.com/rellab-db/rellab/stats"
	"github.com/rellab-db/rellab/vecexec"
)

// planner is one variant.
type planner struct {
	factory    stats.Factory
	enumerator Enumerator
	model      CostModel
	rules      RuleSet
	// trace, if set, is told of each firing.
	trace func(engine.Step)
}

// planned is a plan, with what it took to find.
type planned struct {
	plan          algebra.Rel
	ms            float64
	pairs, groups int
}

func (s *session) costs(ctx context.Context, factory stats.Factory, model CostModel) *cost.Model {
	costs := s.db.Costs(ctx).With(factory(ctx, s.db.Statistics()))
	if model.Cost != nil {
		costs.Own, costs.PageIO = model.Cost, nil
	} else if model.Name == textbookCosts && costs.PageIO == nil {
		costs.PageIO = new(cost.PageIO)
	}
	return costs
}

// costsOf returns a variant's cost model, on the cardinalities of some estimator.
func (s *session) costsOf(ctx context.Context, p planner, factory stats.Factory) *cost.Model {
	costs := s.costs(ctx, factory, p.model)
	costs.WithoutRuntimeFilters = p.rules.features()&vecexec.RuntimeFilters != 0
	return costs
}

// optimize plans a query once, with an estimator that has been asked nothing yet.
func (s *session) optimize(ctx context.Context, plan algebra.Rel, p planner, pushes bool) (found planned, err error) {
	optimizer := rewrite.Optimizer{Extra: p.rules.Extra, Explored: func(groups, expressions int) {
		found.groups, found.pairs = found.groups+groups, found.pairs+expressions
	}}
	if p.enumerator.Enumerate == nil {
		optimizer.Engine = rewrite.Memo
	} else {
		optimizer.Enumerator = func(g *joinorder.Graph) *joinorder.Plan {
			defer func() { found.pairs += g.Joins }()
			return p.enumerator.Enumerate(g)
		}
	}
	disabled := p.rules.disabled()
	if !pushes {
		disabled = slices.Concat(disabled, pushingRules)
	}
	err = guarded(ctx, s.Timeout, func(ctx context.Context) (err error) {
		start, recalled := time.Now(), s.recalled
		found.plan, err = optimizer.Optimize(ctx, plan, engine.Options{Costs: s.costsOf(ctx, p, p.factory), Disabled: disabled, Trace: p.trace})
		found.ms = milliseconds(time.Since(start) + s.recalled - recalled)
		return err
	})
	return found, err
}

// planTrial finds a variant's plan, times that, and costs it.
func (m *measuring) planTrial(ctx context.Context, t *trial, p planner) error {
	const repeats, enoughMS = 3, 100
	switch {
	case m.err != nil:
		return m.err
	case !m.counted && (t.estimator < 0 || m.Estimators[t.estimator].needsCounts):
		return errors.New("the true counts are not known")
	}
	// This planning also warms up: it reads statistics, and counts what is not yet counted.
	ordered, err := m.optimize(ctx, m.plan, p, false)
	if err != nil {
		return err
	}
	var found planned
	var times []float64
	for len(times) == 0 || len(times) < repeats && found.ms < enoughMS {
		found, err = m.optimize(ctx, m.plan, p, m.pushes)
		if err != nil {
			return err
		}
		times = append(times, found.ms)
	}
	r := &t.result
	r.PlanMS = results.Sorted(times).Median()
	r.Pairs = found.pairs
	r.Groups = found.groups
	r.Shape = shapeOf(found.plan)
	r.Pushed = m.pushes && shapeOf(found.plan) != shapeOf(ordered.plan)
	t.plan, t.order = found.plan, system.OrderOf(ordered.plan)
	t.execution = m.executionOf(found.plan, p.rules.features(), false)
	if len(m.RuleSets) > 1 {
		r.Fired = make(map[string]int)
		p.trace = func(step engine.Step) { r.Fired[step.Rule.Name]++ }
		if _, err := m.optimize(ctx, m.plan, p, m.pushes); err != nil {
			return err
		}
	}
	err = guarded(ctx, m.Timeout, func(ctx context.Context) error {
		estimated := m.costsOf(ctx, p, p.factory).Hinted(found.plan)
		r.EstimatedCost = results.Number(estimated.OfPlan(found.plan).Total())
		var actual *cost.Model
		if m.counted {
			actual = m.costsOf(ctx, p, m.truth())
			joinCost, trueCost := totalOf(actual, ordered.plan), totalOf(actual, found.plan)
			if ctx.Err() != nil {
				return ctx.Err()
			}
			t.joinCost, r.TrueCost = results.Number(joinCost), results.Number(trueCost)
		}
		t.text = annotated(found.plan, estimated, actual)
		return nil
	})
	if err != nil {
		m.note("The plan of %s could not be costed: %v.", r.Label(), err)
	}
	return nil
}

// totalOf is at least 1, so that plans which cost nothing have a ratio.
func totalOf(costs *cost.Model, plan algebra.Rel) float64 { return max(1, costs.OfPlan(plan).Total()) }

// sample returns the true costs of different random plans in rising order, and that of the plan which dynamic
// programming finds from true counts. If timed is set, a few of the random plans will be run.
func (m *measuring) sample(ctx context.Context, model CostModel, rules RuleSet, timed bool) (sampled []float64, best float64) {
	const maxTimed, longestNanoseconds = 3, 100e6
	best = math.NaN()
	err := guarded(ctx, m.Timeout, func(ctx context.Context) error {
		simple, err := m.simplified(ctx, m.plan, rules)
		costs, seen := m.costsOf(ctx, planner{model: model, rules: rules}, m.truth()), make(map[string]bool)
		times := m.costs(ctx, m.truth(), CostModel{})
		times.Own = nil
		for i := 0; i <= m.Samples && err == nil; i++ {
			optimizer := rewrite.Optimizer{Rules: orderingRules, Enumerator: joinorder.Random(m.Seed<<32+uint64(i), 1)}
			if i == 0 {
				optimizer.Enumerator = joinorder.DPhyp
			}
			var plan algebra.Rel
			plan, err = optimizer.Optimize(ctx, simple, engine.Options{Costs: costs})
			if err != nil {
				break
			}
			switch total, shape := totalOf(costs, plan), shapeOf(plan); {
			case ctx.Err() != nil || seen[shape]:
			case i == 0:
				best = total
			default:
				seen[shape], sampled = true, append(sampled, total)
				if timed && len(sampled) <= maxTimed && totalOf(times, plan) < longestNanoseconds {
					m.executionOf(plan, 0, true)
				}
			}
		}
		return err
	})
	if err != nil {
		m.note("Only %d random plans were costed: %v.", len(sampled), err)
	}
	return results.Sorted(sampled), best
}

// shapeOf returns the tree of a plan's joins, with the build side of each second, and with γ for an aggregate below a join.
func shapeOf(plan algebra.Rel) string {
	var shape func(r algebra.Rel, joined bool) string
	shape = func(r algebra.Rel, joined bool) string {
		switch r := r.(type) {
		case *algebra.Scan:
			return r.Alias
		case *algebra.SharedScan:
			return r.Shared.Name
		case *algebra.Join:
			sign := " ⋈ "
			if op, _ := r.Describe(new(algebra.Names)); r.Kind != algebra.InnerJoin || r.Method != algebra.HashJoin || len(r.On) == 0 {
				sign = " " + op + " "
			}
			return "(" + shape(r.Input(r.Build.Other()), true) + sign + shape(r.Input(r.Build), true) + ")"
		}
		text := strings.Join(slice.Map(r.Inputs(), func(input algebra.Rel) string { return shape(input, joined) }), ", ")
		if joined && algebra.Is[*algebra.Aggregate](r) {
			return "γ" + text
		}
		return text
	}
	parts := slice.Map(algebra.SharedPlans(plan), func(shared *algebra.Shared) string { return shared.Name + " = " + shape(shared.Plan, false) })
	return strings.Join(append(parts, shape(plan, false)), "; ")
}

// annotated returns a plan's text with the estimated cardinality of each operator, and with the true one if actual is set.
func annotated(plan algebra.Rel, estimated, actual *cost.Model) string {
	var annotate func(*algebra.Outline)
	annotate = func(o *algebra.Outline) {
		rows := fmt.Sprintf("~%.0f", estimated.Rows(o.Rel))
		if actual != nil && o.Rel.Props().IsClosed() {
			rows += fmt.Sprintf(", true %.0f", actual.Rows(o.Rel))
		}
		if j, ok := o.Rel.(*algebra.Join); ok && j.Build == algebra.Left {
			rows += ", builds left"
		}
		o.Op += " (" + rows + ")"
		for _, input := range o.Inputs {
			annotate(input)
		}
	}
	outline := algebra.OutlineOf(plan)
	annotate(outline)
	return outline.String()
}
