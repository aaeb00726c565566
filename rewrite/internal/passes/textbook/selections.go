package textbook

import (
	"slices"

	. "github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/rewrite/engine"
)

// Cascading returns the law split-filter as a course applies it: to all conjuncts in one step, and only
// where one of the pushing rules could then move a conjunct and leave another behind.
func Cascading(split engine.Rule, pushing []engine.Rule) engine.Rule {
	rule := split
	rule.Law = "σ[p ∧ q ∧ …](R) → …σ[q](σ[p](R))"
	rule.Match = engine.OnWith(func(c *engine.Context, f *Filter) Rel {
		if len(f.Where) < 2 || !slices.ContainsFunc(f.Where, func(e Expr) bool { return canMove(c, NewFilter(f.Input, Conjuncts{e}), pushing) }) {
			return nil
		}
		var cascade func(Rel) Rel
		cascade = func(r Rel) Rel {
			if r == f.Input {
				return r
			}
			for result := split.Apply(c, r); result != nil; result = split.Apply(c, r) {
				r = result
			}
			return MapInputs(r, cascade)
		}
		return cascade(f)
	})
	return rule
}

func canMove(c *engine.Context, f *Filter, pushing []engine.Rule) bool {
	return slices.ContainsFunc(pushing, func(rule engine.Rule) bool { return rule.Apply(c, f) != nil })
}

// PastSelections returns a law about σ[p](R) that also applies where other selections stand between σ[p] and R.
// Selections commute, so a course shows no step for passing them.
func PastSelections(law engine.Rule) engine.Rule {
	rule := law
	rule.Match = engine.By(pastSelections{law}, engine.Pattern{})
	return rule
}

type pastSelections struct{ law engine.Rule }

// lowered returns the selection r as it would be below those that it may pass, and those, the highest first.
func lowered(r Rel) (Rel, []*Filter) {
	f, ok := r.(*Filter)
	if !ok || !f.Where.AreSafe() {
		return r, nil
	}
	var passed []*Filter
	below := f.Input
	for next, ok := below.(*Filter); ok && !slices.ContainsFunc(next.Where, IsVolatile); next, ok = below.(*Filter) {
		passed, below = append(passed, next), next.Input
	}
	return WithInputs(f, below), passed
}

func (p pastSelections) Apply(c *engine.Context, r Rel) Rel {
	selection, passed := lowered(r)
	result := p.law.Apply(c, selection)
	if result == nil {
		return nil
	}
	for _, f := range slices.Backward(passed) {
		result = WithInputs(f, result)
	}
	return result
}

func (pastSelections) Admits(root, _ Rel) bool { return Is[*Filter](root) }

func (p pastSelections) Equation(c *engine.Context, r Rel) string {
	selection, _ := lowered(r)
	return p.law.At(c, selection).Law
}

func (p pastSelections) Refusal(c *engine.Context, r Rel) engine.Refusal {
	selection, _ := lowered(r)
	_, reason := p.law.Try(c, selection)
	return reason
}
