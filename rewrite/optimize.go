package rewrite

import (
	"context"
	"fmt"
	"slices"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/internal/logical"
	"github.com/rellab-db/rellab/internal/slice"
	"github.com/rellab-db/rellab/rewrite/engine"
	"github.com/rellab-db/rellab/rewrite/internal/memo"
	"github.com/rellab-db/rellab/rewrite/joinorder"
)

// Optimizer says how plans are rewritten. The zero Optimizer is the default.
type Optimizer struct {
	Engine Engine
	// Rules, if any, are the names of the only rules to use, in their order. Neighbours that
	// run to a fixpoint do so together. A memo explores with all but those for a whole plan.
	Rules []string
	// Extra are a user's own rules. They run with the rules that normalize a plan, and before
	// them, so none may undo one of those. One that Repeats is tried once at each operator
	// of the normalized plan, or is explored with by the engine Memo. Rules may name them.
	Extra []engine.Rule
	// Explore are more of a user's rules, logical or physical. They offer alternatives, of which the search keeps the cheapest.
	Explore []engine.Rule
	// Enumerator orders the joins. The default is [joinorder.Adaptive].
	Enumerator joinorder.Enumerator
	// Explored, if set, is told the size of each memo of the engine Memo, once its rules have run.
	Explored func(groups, expressions int)
}

// Engine is a way to apply the rules.
type Engine string

// The engines.
const (
	// Phased takes a plan through the [Phases], one of which searches for the cheapest of its alternatives. It is the default.
	Phased Engine = "phases"
	// Memo is Phased with an exhaustive search, which keeps every plan that the [MemoRules] can reach.
	Memo Engine = "memo"
	// Textbook splits selections, pushes them down, reorders the leaves, makes joins, and pushes projections down.
	Textbook Engine = "textbook"
)

// Optimize returns a plan with the same rows, and the same columns in the same order, by the default [Optimizer].
func Optimize(ctx context.Context, plan algebra.Rel, options engine.Options) (algebra.Rel, error) {
	return Optimizer{}.Optimize(ctx, plan, options)
}

// Optimize returns a plan with the same rows, and the same columns in the same order. A plan that has a merge join or a
// sorted aggregate is past rewriting, and is returned as it is.
func (o Optimizer) Optimize(ctx context.Context, plan algebra.Rel, options engine.Options) (algebra.Rel, error) {
	if err := o.Check(options.Disabled...); err != nil {
		return nil, err
	}
	if logical.ReliesOnOrder(plan) {
		return plan, nil
	}
	if o.Engine == Memo && joinorder.FollowsHints(plan) {
		o.Engine = Phased
	}
	return engine.Run(ctx, plan, o.phases(o.search()), options)
}

// SimplifyConstants changes only the expressions of a plan. It is for one that was optimized before its parameters had values.
func SimplifyConstants(ctx context.Context, plan algebra.Rel) (algebra.Rel, error) {
	return engine.Run(ctx, plan, constants, engine.Options{})
}

// Check returns an error if the optimizer's engine, one of its rules or one of names is unknown.
func (o Optimizer) Check(names ...string) error {
	if !slices.Contains([]Engine{"", Phased, Memo, Textbook}, o.Engine) {
		return fmt.Errorf("no engine %q; there are %s, %s and %s", o.Engine, Phased, Memo, Textbook)
	}
	for i, rule := range slices.Concat(o.Extra, o.Explore) {
		if rule.Name == "" || rule.Match.IsZero() {
			return fmt.Errorf("rule %d of the optimizer's own needs a Name and a Match", i+1)
		}
	}
	if len(names)+len(o.Rules) == 0 {
		return nil
	}
	return engine.CheckNames(o.homes(), slices.Concat(o.Rules, names))
}

// Phases returns the phases of the engine Phased in order. To run others, pass them to [engine.Run].
func Phases() []*engine.Phase { return slices.Clone(phases) }

// TextbookPhases returns the phases of the engine Textbook in order.
func TextbookPhases() []*engine.Phase { return slices.Clone(textbook) }

// MemoRules returns the rules that the engine Memo explores with.
func MemoRules() []engine.Rule { return slices.Clone(exploring.Rules) }

// Rules returns every built-in rule.
func Rules() []engine.Rule { return engine.RulesOf(Optimizer{}.homes()) }

// IsForWholePlans reports whether a built-in rule is right only at the root of a plan.
func IsForWholePlans(rule engine.Rule) bool {
	return slices.ContainsFunc(phases, func(p *engine.Phase) bool { return p.Strategy == engine.WholePlan && p.Rules[0].Name == rule.Name })
}

// homes returns phases that have every rule. The first that has a rule says how it is applied.
func (o Optimizer) homes() []*engine.Phase {
	return slices.Concat(o.own(), []*engine.Phase{searching(memo.Search{}, o.Explore...), exploring}, phases, textbookHomes(), []*engine.Phase{byHand()})
}

// own returns two phases: the user's rules that run to a fixpoint, and those that would never reach one.
func (o Optimizer) own() []*engine.Phase {
	repeating, ending := slice.Partition(o.Extra, func(rule engine.Rule) bool { return rule.Repeats })
	return []*engine.Phase{phase("own rules", engine.TopDown, ending...), phase("own rules", engine.Once, repeating...)}
}

// search returns the settings of the optimizer's search.
func (o Optimizer) search() memo.Search {
	how := memo.Search{Enumerator: o.Enumerator, Exhaustive: o.Engine == Memo, Explored: o.Explored}
	if len(o.Rules) > 0 && !slices.Contains(o.Rules, joinorder.OrderJoins.Name) {
		how.Enumerator = nil
	} else if o.Enumerator == nil {
		how.Enumerator = joinorder.Adaptive
	}
	return how
}

func (o Optimizer) phases(how memo.Search) []*engine.Phase {
	switch {
	case len(o.Rules) > 0 && o.Engine == Memo:
		return o.exploringChosen(how)
	case len(o.Rules) > 0:
		return o.chosen(how)
	case o.Engine == Textbook && len(o.Extra) > 0:
		return slices.Concat(o.own(), textbook)
	case o.Engine == Textbook:
		return textbook
	case o.Engine != Memo && o.Enumerator == nil && len(o.Extra)+len(o.Explore) == 0:
		return phases
	}
	own := o.own()
	extended := normalize
	if len(own[0].Rules) > 0 {
		extended = phase(normalize.Name, normalize.Strategy, slices.Concat(own[0].Rules, normalize.Rules)...)
	}
	offering, inferring := slices.Concat(o.Explore, search.Rules), []*engine.Phase{own[1], infer}
	if o.Engine == Memo {
		offering, inferring = slices.Concat(own[1].Rules, o.Explore, joinorder.Laws, search.Rules), inferring[1:]
	}
	ordering := phase(orderJoins.Name, orderJoins.Strategy, joinorder.OrderJoinsBy(how.Enumerator))
	return replaced(phases, map[*engine.Phase][]*engine.Phase{
		normalize: {extended}, infer: inferring, orderJoins: {ordering}, search: {searching(how, offering...)},
		inlineLarge: {optional(phase(inlineLarge.Name, inlineLarge.Strategy, inlineLarge.Rules...),
			replaced(inlineLarge.Then, map[*engine.Phase][]*engine.Phase{normalize: {extended}, orderJoins: {ordering}})...)},
	})
}

// replaced returns phases with others in place of some.
func replaced(phases []*engine.Phase, replacements map[*engine.Phase][]*engine.Phase) (result []*engine.Phase) {
	for _, p := range phases {
		if others, ok := replacements[p]; ok {
			result = append(result, others...)
		} else {
			result = append(result, p)
		}
	}
	return result
}

// chosen returns the phases of the rules that are named.
func (o Optimizer) chosen(how memo.Search) (chosen []*engine.Phase) {
	homes := o.homes()
	for _, name := range o.Rules {
		named := func(rule engine.Rule) bool { return rule.Name == name }
		home := homes[slices.IndexFunc(homes, func(p *engine.Phase) bool { return slices.ContainsFunc(p.Rules, named) })]
		rule := home.Rules[slices.IndexFunc(home.Rules, named)]
		if home == orderJoins {
			rule = joinorder.OrderJoinsBy(how.Enumerator)
		}
		switch last := len(chosen) - 1; {
		case last >= 0 && runTogether(chosen[last], home):
			chosen[last].Rules = append(chosen[last].Rules, rule)
		case home.Search != nil:
			chosen = append(chosen, searching(how, rule))
		default:
			chosen = append(chosen, phase(home.Name, home.Strategy, rule))
		}
	}
	return chosen
}

// runTogether reports whether two phases both search, or both run to a fixpoint in the same way.
func runTogether(a, b *engine.Phase) bool {
	return a.Search != nil && b.Search != nil || a.Strategy == b.Strategy && a.Strategy <= engine.BottomUp
}

// exploringChosen returns the phases of the engine Memo, where rules are named. It explores with all but those for a
// whole plan, and adds the physical rules.
func (o Optimizer) exploringChosen(how memo.Search) []*engine.Phase {
	before, within := slice.Partition(o.chosen(how), func(p *engine.Phase) bool { return p.Strategy == engine.WholePlan })
	physical, _ := slice.Partition(search.Rules, func(rule engine.Rule) bool { return rule.Physical })
	return append(before, searching(how, engine.RulesOf(append(within, &engine.Phase{Rules: physical}))...))
}
