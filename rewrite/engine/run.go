package engine

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/cost"
	"github.com/rellab-db/rellab/stats"
)

// Options control a run. The zero Options are ready.
type Options struct {
	// Costs is the cost model. The default reads the tables' statistics anew.
	Costs *cost.Model
	// Disabled are the names of rules that must not fire. [CheckNames] finds those that are misspelled.
	Disabled []string
	// Budget is the most firings. The default grows with the plan.
	Budget int
	// Verify checks the whole plan after each firing.
	Verify bool
	// Trace, if set, is called after each firing.
	Trace func(Step)
	// Choices, if set, is told of each choice by cost that has shaped the result, with the alternatives that lost.
	Choices func(Choice)
	// Forced keeps the result of each optional phase, whatever it costs.
	Forced bool
	// Views, if set, has the materialized views that the result may read.
	Views Views
}

// Run takes a plan through phases. The result has the same rows, and the same columns in the same order.
func Run(ctx context.Context, plan algebra.Rel, phases []*Phase, options Options) (algebra.Rel, error) {
	if options.Costs == nil {
		options.Costs = cost.NewModel(stats.NewEstimator(ctx, new(stats.Cache)))
	}
	options.Costs = options.Costs.Hinted(plan)
	operators := 0
	algebra.WalkAll(plan, func(algebra.Rel) { operators++ })
	options.Budget = cmp.Or(options.Budget, 10_000+200*operators)
	r := &run{
		Options:   options,
		operators: operators,
		context:   Context{Context: ctx, IDs: algebra.IDsAfter(plan), Costs: options.Costs, Choices: options.Choices},
		output:    plan.Props().Output,
		settled:   make(map[*Phase]map[algebra.Rel]bool),
	}
	if !plan.Props().Streams {
		r.context.Views = options.Views
	}
	// Only the weights are cautious about repeated runs, and a stream cannot run every plan.
	r.Forced = r.Forced || options.Costs.Own != nil || options.Costs.PageIO != nil || plan.Props().Streams
	plan = r.runPhases(phases, plan)
	if r.err != nil {
		return nil, r.err
	}
	return plan, nil
}

type run struct {
	Options
	context Context
	output  []*algebra.Column
	// settled has the trees in which no rule of a phase applies anywhere.
	settled map[*Phase]map[algebra.Rel]bool
	phase   *Phase
	place   place
	firings int
	// operators is the size of the plan at the start.
	operators int
	recent    [32]string
	err       error
}

func (r *run) runPhases(phases []*Phase, plan algebra.Rel) algebra.Rel {
	for i := 0; i < len(phases) && r.err == nil; i++ {
		phase, before := phases[i], plan
		if phase.Optional && !r.Forced {
			return r.runOptional(phase, phases[i+1:], plan)
		}
		if plan = r.runPhase(phase, plan); plan != before {
			plan = r.runPhases(phase.Then, plan)
		}
		r.err = cmp.Or(r.err, r.context.Err())
	}
	return plan
}

func (r *run) runPhase(phase *Phase, plan algebra.Rel) algebra.Rel {
	r.phase, r.place = phase, place{plan: plan, path: r.place.path[:0]}
	if phase.Search != nil {
		return r.search(plan)
	}
	if phase.Strategy == WholePlan {
		return r.tryEach(plan, r.withOutput)
	}
	visit := r.visitOnce
	if phase.Strategy != Once {
		visit = r.settle
		if r.settled[phase] == nil {
			r.settled[phase] = make(map[algebra.Rel]bool, r.operators)
		}
	}
	for _, shared := range algebra.SharedPlans(plan) {
		r.place.shared = shared
		r.place.finish(visit(shared.Plan))
	}
	r.place.shared = nil
	return r.withOutput(algebra.Relink(visit(plan), r.place.plans))
}

// search hands a plan to the phase's search, with the rules that are not disabled.
func (r *run) search(plan algebra.Rel) algebra.Rel {
	rules, options := r.phase.Rules, r.Options
	if len(r.Disabled) > 0 {
		rules = slices.DeleteFunc(slices.Clone(rules), func(rule Rule) bool { return slices.Contains(r.Disabled, rule.Name) })
	}
	if r.Verify || r.Trace != nil {
		options.Trace = func(step Step) { r.err = cmp.Or(r.err, r.report(step)) }
	}
	found, err := r.phase.Search(&r.context, rules, plan, options)
	if err != nil {
		r.err = err
		return plan
	}
	return r.withOutput(found)
}

// withOutput gives a root the columns that the plan came with.
func (r *run) withOutput(root algebra.Rel) algebra.Rel {
	kept := algebra.Keep(root, r.output)
	if p, ok := root.(*algebra.Project); ok && kept != root {
		items, definition := make([]algebra.Item, len(r.output)), p.Definitions()
		for i, c := range r.output {
			items[i] = algebra.Item{Col: c, Expr: definition(c)}
		}
		return algebra.NewProject(p.Input, items)
	}
	return kept
}

// settle rewrites a tree until no rule applies in it.
func (r *run) settle(tree algebra.Rel) algebra.Rel {
	settled := r.settled[r.phase]
	for !settled[tree] && r.err == nil {
		tried := r.phase.Strategy == TopDown
		if tried {
			if result := r.tryFirst(tree); result != nil {
				tree = result
				continue
			}
		}
		rebuilt := r.visitInputs(tree, r.settle)
		if rebuilt != tree || !tried {
			if result := r.tryFirst(rebuilt); result != nil {
				tree = result
				continue
			}
		}
		settled[rebuilt] = true
		return rebuilt
	}
	return tree
}

func (r *run) visitOnce(tree algebra.Rel) algebra.Rel {
	return r.tryEach(r.visitInputs(tree, r.visitOnce), func(result algebra.Rel) algebra.Rel { return result })
}

func (r *run) visitInputs(tree algebra.Rel, visit func(algebra.Rel) algebra.Rel) algebra.Rel {
	parent := tree
	if r.phase.Composite != nil {
		parent = cmp.Or(r.phase.Composite(&r.context, tree), tree)
	}
	inputs, copied := parent.Inputs(), false
	for i, input := range inputs {
		r.place.path = append(r.place.path, descent{parent, inputs, i})
		result := visit(input)
		r.place.path = r.place.path[:len(r.place.path)-1]
		if result != input {
			if !copied {
				inputs, copied = slices.Clone(inputs), true
			}
			inputs[i] = result
		}
	}
	if !copied {
		return tree
	}
	return algebra.WithInputs(parent, inputs...)
}

// tryEach gives each rule one try, and passes what it makes through finish.
func (r *run) tryEach(tree algebra.Rel, finish func(algebra.Rel) algebra.Rel) algebra.Rel {
	for _, rule := range r.phase.rulesFor(tree) {
		if result := r.try(rule, tree); result != nil {
			tree = finish(result)
		}
	}
	return tree
}

// tryFirst fires the first rule that applies at the root of tree. It returns nil if none does.
func (r *run) tryFirst(tree algebra.Rel) algebra.Rel {
	if byOp := r.phase.callRules(); byOp != nil {
		var found *Rule
		algebra.VisitExprs(tree, func(e algebra.Expr) {
			if found == nil {
				found = r.ruleForCalls(e, byOp)
			}
		})
		if found != nil {
			return r.try(found, tree)
		}
	}
	for _, rule := range r.phase.rulesFor(tree) {
		if result := r.try(rule, tree); result != nil {
			return result
		}
	}
	return nil
}

// ruleForCalls returns a rule that applies somewhere in e, without building an operator to find out.
func (r *run) ruleForCalls(e algebra.Expr, byOp [][]*Rule) *Rule {
	call, ok := e.(*algebra.Call)
	if !ok {
		return nil
	}
	for _, arg := range call.Args {
		if rule := r.ruleForCalls(arg, byOp); rule != nil {
			return rule
		}
	}
	for _, rule := range byOp[call.Fn.Op] {
		if !slices.Contains(r.Disabled, rule.Name) && rule.Match.call(call) != nil {
			return rule
		}
	}
	return nil
}

func (r *run) try(rule *Rule, tree algebra.Rel) algebra.Rel {
	if r.err != nil || slices.Contains(r.Disabled, rule.Name) {
		return nil
	}
	result := rule.Match.result(&r.context, tree)
	if result == nil {
		return nil
	}
	r.err = r.record(rule, tree, result)
	if r.err != nil {
		return nil
	}
	return result
}

// record counts, checks and traces a firing.
func (r *run) record(rule *Rule, before, after algebra.Rel) error {
	r.recent[r.firings%len(r.recent)] = rule.Name
	r.firings++
	if r.firings > r.Budget {
		return &BudgetError{Budget: r.Budget, Rules: distinct(r.recent[:min(r.firings, len(r.recent))])}
	}
	if !before.Props().Cols.SubsetOf(after.Props().Cols) {
		return fmt.Errorf("the rule %s lost a column", rule.Name)
	}
	if r.Verify || r.Trace != nil {
		if err := r.report(Step{Rule: *rule, Before: before, After: after, Plan: r.place.around(after)}); err != nil {
			return err
		}
	}
	return r.context.Err()
}

// report completes a step, traces it, and checks its plan.
func (r *run) report(step Step) error {
	step.Rule, step.Phase, step.Plan = step.Rule.At(&r.context, step.Before), r.phase.Name, r.withOutput(step.Plan)
	if r.Trace != nil {
		r.Trace(step)
	}
	if r.Verify {
		if err := algebra.Verify(step.Plan); err != nil {
			return fmt.Errorf("after the rule %s: %w", step.Rule.Name, err)
		}
	}
	return nil
}
