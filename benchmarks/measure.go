package benchmarks

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/benchmarks/internal/joingraph"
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

// measuring is the work on one query.
type measuring struct {
	*session
	*query
	out *results.Query
	// counted is set if the true counts are known, and pushes if the plans that are timed may aggregate early.
	counted, pushes bool
	joinRows        results.Number
	executions      []*execution
	// agreed is the rows that most plans give.
	agreed *digest
}

// trial is one variant's plan.
type trial struct {
	result results.Result
	// estimator is a position among the estimators, or -1 for a true one that is there only to be compared with.
	estimator int
	// joinCost and order are of the plan with all its joins. execution is of the plan that is timed, and elsewhere has its
	// runs on each of the other systems.
	joinCost  results.Number
	order     *system.Order
	plan      algebra.Rel
	execution *execution
	elsewhere map[string]*execution
	text      string
	// ideal is the same variant with true counts.
	ideal *trial
}

// estimated begins the work on a query, with the true counts and the estimates of its sub-plans.
func (s *session) estimated(ctx context.Context, q *query) *measuring {
	s.current = q
	s.namer.Forget()
	m := &measuring{session: s, query: q, out: &results.Query{Name: q.Name, SQL: q.SQL}, joinRows: results.None()}
	if q.err == nil {
		m.count(ctx)
		m.estimate(ctx)
	}
	return m
}

func (s *session) measure(ctx context.Context, q *query) *results.Query {
	m := s.estimated(ctx, q)
	m.pushes = q.err == nil && (s.Aggregates == Push || s.Aggregates == Auto && m.isTooLarge(ctx))
	var trials []*trial
	for _, rules := range s.RuleSets {
		for _, model := range s.CostModels {
			trials = append(trials, m.planAll(ctx, model, rules)...)
		}
	}
	if q.err == nil {
		m.execute(ctx)
	}
	for _, t := range trials {
		m.conclude(t)
		if s.Hints {
			m.out.Hinted = append(m.out.Hinted, m.hinted(t))
		}
	}
	return m.out
}

func (m *measuring) note(format string, args ...any) {
	m.out.Notes = append(m.out.Notes, fmt.Sprintf(format, args...))
}

// patience is how many timeouts the work on all sub-plans of a query may take.
const patience = 10

// count finds the true counts. It leaves out a sub-plan that fails, as when only a join keeps bad rows from a predicate.
func (m *measuring) count(ctx context.Context) {
	for _, g := range m.graphs {
		m.out.Joins += len(g.Inputs) - 1
	}
	err := guarded(ctx, patience*m.Timeout, func(ctx context.Context) error {
		start, parts := time.Now(), m.subPlans()
		for i, p := range parts {
			if time.Since(start) > m.Timeout {
				m.note("The q-errors are from the first %d of %d sub-plans, since counting took over %v.", i, len(parts), m.Timeout)
				break
			}
			rows, err := m.counter.Count(ctx, p)
			if ctx.Err() != nil {
				return ctx.Err()
			} else if err != nil {
				rows = math.NaN()
			}
			m.out.SubPlans = append(m.out.SubPlans, results.SubPlan{Tables: p.String(), Joins: p.Joins(), Rows: rows})
		}
		if g := m.largest(); g != nil {
			if rows, err := m.counter.Count(ctx, g.Whole()); err == nil {
				m.joinRows = results.Number(rows)
			}
		}
		return ctx.Err()
	})
	m.counted = err == nil
	if !m.counted {
		m.out.SubPlans = nil
		m.note("The true counts are not known: %v.", err)
	}
	if m.Published != nil && m.joinRows.Known() && *m.Published != float64(m.joinRows) {
		m.note("The join has %s rows, but the workload's file says %s.", m.joinRows.Exact(), results.Number(*m.Published).Exact())
	}
}

// estimate asks each estimator about each sub-plan.
func (m *measuring) estimate(ctx context.Context) {
	if !m.counted {
		return
	}
	parts := m.subPlans()[:len(m.out.SubPlans)]
	for i := range parts {
		m.out.SubPlans[i].Estimates = slices.Repeat([]results.Number{results.None()}, len(m.factories))
	}
	for e, factory := range m.factories {
		elapsed, timeout := m.stopwatch(), m.Timeout
		if m.Estimators[e].statistics != nil {
			timeout *= patience
		}
		err := guarded(ctx, timeout, func(ctx context.Context) error {
			estimator, _ := stats.Hinted(factory(ctx, m.db.Statistics()), m.plan)
			var graph *joingraph.Graph
			var ask func(stats.InputSet) float64
			for i := 0; i < len(parts) && ctx.Err() == nil; i++ {
				if parts[i].Graph != graph {
					graph, ask = parts[i].Graph, parts[i].Graph.Ask(estimator)
				}
				if rows := ask(parts[i].Set); ctx.Err() == nil { // Once the time is up, another estimator may stand in.
					m.out.SubPlans[i].Estimates[e] = results.Number(rows)
				}
			}
			return ctx.Err()
		})
		m.out.EstimatorMS = append(m.out.EstimatorMS, milliseconds(elapsed()))
		if err != nil {
			m.note("The estimator %s did not estimate all sub-plans: %v.", m.Estimators[e].Name, err)
		}
	}
	m.out.SubPlans = slices.DeleteFunc(m.out.SubPlans, func(p results.SubPlan) bool { return math.IsNaN(p.Rows) })
	if len(m.out.SubPlans) < len(parts) {
		m.note("%d sub-plans fail by themselves, and are left out.", len(parts)-len(m.out.SubPlans))
	}
}

// isTooLarge reports whether even the best order joins too many rows to be timed in full.
func (m *measuring) isTooLarge(ctx context.Context) (tooLarge bool) {
	const maxJoinedRows = 50e6
	if !m.counted {
		return true
	}
	err := guarded(ctx, m.Timeout, func(ctx context.Context) error {
		costs := m.costs(ctx, m.truth(), CostModel{Cost: cost.COut})
		plan, err := rewrite.Optimize(ctx, m.plan, engine.Options{Costs: costs, Disabled: pushingRules})
		tooLarge = err == nil && costs.OfPlan(plan).Total() > maxJoinedRows
		return err
	})
	return tooLarge || err != nil
}

// planAll plans the query with every estimator and enumerator, and compares the plans with each other.
func (m *measuring) planAll(ctx context.Context, model CostModel, rules RuleSet) (trials []*trial) {
	var ideals []*trial
	for _, enumerator := range m.Enumerators {
		p, first := planner{enumerator: enumerator, model: model, rules: rules}, len(trials)
		var ideal *trial
		for e, estimator := range m.Estimators {
			trials = append(trials, m.try(ctx, e, p))
			if estimator.isTrue {
				ideal = trials[len(trials)-1]
			}
		}
		if ideal == nil {
			ideal = m.try(ctx, -1, p)
		}
		for _, t := range trials[first:] {
			t.ideal = ideal
		}
		ideals = append(ideals, ideal)
	}
	for e, estimator := range m.Estimators {
		if estimator.system != "" {
			trials = append(trials, m.tryOwnPlan(ctx, e, planner{model: model, rules: rules}))
			trials[len(trials)-1].ideal = ideals[0]
		}
	}
	all := slices.Concat(trials, ideals)
	for _, t := range all {
		for _, name := range m.RunOn {
			if t.plan != nil && t.elsewhere[name] == nil {
				t.elsewhere[name] = m.executionOn(name, t.plan, true)
			}
		}
	}
	if m.counted {
		m.rank(ctx, trials, slice.Map(all, func(t *trial) float64 { return float64(t.joinCost) }), model, rules)
	}
	return trials
}

// try plans the query with the estimator at a position, or with true counts if that is -1.
func (m *measuring) try(ctx context.Context, estimator int, p planner) *trial {
	v := results.Variant{Estimator: "true", Enumerator: p.enumerator.Name, CostModel: p.model.Name, Rules: p.rules.Name}
	if p.factory = m.truth(); estimator >= 0 {
		v.Estimator, p.factory = m.Estimators[estimator].Name, m.factories[estimator]
	}
	t := &trial{result: unmeasured(m.Name, v), estimator: estimator, joinCost: results.None(), elsewhere: make(map[string]*execution)}
	t.fail(m.planTrial(ctx, t, p))
	return t
}

// tryOwnPlan follows the join order that another system chooses for the query. That system runs the query as it stands.
func (m *measuring) tryOwnPlan(ctx context.Context, estimator int, p planner) *trial {
	name, start := m.Estimators[estimator].system, time.Now()
	var explained system.Explanation
	err := m.err
	if err == nil {
		explained, _, err = m.explain(name, m.plan, false)
	}
	took := time.Since(start)
	p.enumerator = Enumerator{results.OwnPlan, func(g *joinorder.Graph) *joinorder.Plan { return following(name, orAbort(explained, err).Order)(g) }}
	t := m.try(ctx, estimator, p)
	t.result.PlanMS = results.Number(milliseconds(took))
	if m.err == nil && slices.Contains(m.RunOn, name) {
		t.elsewhere[name] = m.executionOn(name, m.plan, false)
	}
	return t
}

// rank compares the plans with random ones, and with the cheapest plan known. It takes the lowest costs found so far.
func (m *measuring) rank(ctx context.Context, trials []*trial, costs []float64, model CostModel, rules RuleSet) {
	const rounding = 1 + 1e-9
	first := model.Name == m.CostModels[0].Name && rules.Name == m.RuleSets[0].Name
	sampled, best := m.sample(ctx, model, rules, first)
	least := results.SampleOf(slices.Concat(costs, sampled, []float64{best}), func(c float64) results.Number { return results.Number(c) }).Quantile(0)
	for _, t := range trials {
		t.result.Regret = t.joinCost / least
		t.result.PError = max(1, t.joinCost/t.ideal.joinCost)
		if t.joinCost.Known() && len(sampled) > 0 {
			cheaper, _ := slices.BinarySearch(sampled, float64(t.joinCost)/rounding)
			t.result.Rank, t.result.RandomPlans = results.Number(1+cheaper), len(sampled)
		}
	}
	if first {
		m.out.Sampled = slice.Map(sampled, func(c float64) float64 { return c / float64(least) })
	}
}

// conclude adds a trial to the results, once its plan has run.
func (m *measuring) conclude(t *trial) {
	r := &t.result
	r.Joins, r.JoinRows = m.out.Joins, m.joinRows
	qErrors := results.SampleOf(m.out.SubPlans, func(p results.SubPlan) results.Number {
		return results.Number(results.QError(float64(p.Estimates[t.estimator]), p.Rows))
	})
	r.QErrorMax, r.QErrorMedian = qErrors.Quantile(1), qErrors.Quantile(0.5)
	if m.counted && len(m.graphs) == 0 {
		r.QErrorMax, r.QErrorMedian = 1, 1 // There was nothing to estimate.
	}
	for _, name := range m.RunOn {
		r.Elsewhere = append(r.Elsewhere, t.timingOn(name))
	}
	if e := t.execution; e != nil {
		t.fail(e.err)
		r.ExecLowMS, r.ExecHighMS = results.IntervalOfTotal([][]float64{e.times})
		times := results.Sorted(e.times)
		r.ExecMS, r.RunsMS = e.median(), e.times
		r.ExecSpread = (times.Quantile(1) - times.Quantile(0)) / r.ExecMS
		if e.digest != nil {
			r.Rows, r.Checksum = results.Number(e.digest.rows), e.digest.String()
		} else if m.agreed != nil && r.Status == results.TimedOut {
			r.Rows, r.Checksum = results.Number(m.agreed.rows), m.agreed.String()
		}
		if ideal := t.ideal.execution; ideal != nil {
			r.Slowdown = r.ExecMS / ideal.median()
		}
	}
	m.out.Results = append(m.out.Results, *r)
	m.out.Plans = append(m.out.Plans, t.text)
}

// timingOn returns the measures of a trial on another system.
func (t *trial) timingOn(name string) results.Timing {
	none := results.None()
	timing := results.Timing{System: name, Status: t.result.Status, Error: t.result.Error, PlanMS: t.result.PlanMS, ExecMS: none, Slowdown: none}
	e := t.elsewhere[name]
	if e == nil {
		return timing
	}
	timing.Status, timing.Error = statusOf(e.err)
	timing.ExecMS, timing.RunsMS, timing.OtherOrder = e.median(), e.times, e.statement != nil && !e.keepsOrder
	if e.statement != nil && !e.statement.Forced {
		timing.PlanMS = 0 // The system's own planning is part of each run.
	}
	if ideal := t.ideal.elsewhere[name]; ideal != nil {
		timing.Slowdown = timing.ExecMS / ideal.median()
	}
	return timing
}

// fail records an error, if there is one.
func (t *trial) fail(err error) {
	if err != nil {
		t.result.Status, t.result.Error = statusOf(err)
	}
}

func statusOf(err error) (_ results.Status, message string) {
	switch {
	case err == nil:
		return results.OK, ""
	case errors.Is(err, context.DeadlineExceeded):
		return results.TimedOut, err.Error()
	case errors.As(err, new(*vecexec.MemoryError)):
		return results.OutOfMemory, err.Error()
	case errors.Is(err, errWrongRows):
		return results.WrongRows, err.Error()
	}
	return results.Failed, err.Error()
}

// unmeasured returns a result in which nothing is measured yet.
func unmeasured(query string, v results.Variant) results.Result {
	none := results.None()
	return results.Result{
		Query: query, Variant: v, Status: results.OK, PlanMS: none, ExecMS: none, Rows: none, QErrorMax: none, PError: none, QErrorMedian: none,
		ExecLowMS: none, ExecHighMS: none, Regret: none, Slowdown: none, ExecSpread: none, EstimatedCost: none, TrueCost: none, Rank: none, JoinRows: none,
	}
}
