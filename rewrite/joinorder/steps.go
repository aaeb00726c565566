package joinorder

import (
	"context"
	"maps"
	"slices"

	. "github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/rewrite/engine"
)

// Steps shows what [OrderJoins] has done as a series of [Laws]. It leads from the plan from to one that joins the same
// tables in the same tree as to, so that only [PlaceConditions] remains. It reports false if some joins stay as they were,
// which can happen among full joins, or if ctx ends.
//
// It makes the joins of the new tree from the bottom up. The two inputs of the next one are somewhere in the present tree,
// and each rises, one association at a time, until they meet. A condition links them, so no step needs a new product.
func Steps(ctx context.Context, from, to Rel) ([]engine.Step, bool) {
	w, plans := &walk{ctx: ctx, isComplete: true}, map[*Shared]Rel{}
	root := w.follow(from, to, func(r Rel) Rel { return r })
	// Each shared plan comes before those that it reads, so its operators are still the ones that were written.
	targets := SharedPlans(to)
	for _, shared := range slices.Backward(SharedPlans(from)) {
		i := slices.IndexFunc(targets, func(target *Shared) bool {
			return target.Name == shared.Name && target.Plan.Props().Cols.Equal(shared.Plan.Props().Cols) && tablesOf(target.Plan) == tablesOf(shared.Plan)
		})
		w.isComplete = w.isComplete && i >= 0
		if i >= 0 {
			plans[shared] = w.follow(shared.Plan, targets[i].Plan, func(r Rel) Rel {
				now := maps.Clone(plans)
				now[shared] = r
				return Relink(root, now)
			})
		}
	}
	return w.steps, w.isComplete
}

const phase = "order joins"

// walk collects the steps.
type walk struct {
	ctx        context.Context //nolint:containedctx // a walk lasts for one call
	steps      []engine.Step
	isComplete bool
}

// surroundings returns the whole plan, given what now stands in one place of it.
type surroundings func(Rel) Rel

// at returns the surroundings of an input of r.
func (around surroundings) at(r Rel, position int) surroundings {
	return func(input Rel) Rel { return around(withInput(r, position, input)) }
}

func withInput(r Rel, position int, input Rel) Rel {
	return WithInputs(r, slices.Replace(slices.Clone(r.Inputs()), position, position+1, input)...)
}

// follow reorders each region in r as it is in target, and returns the result.
func (w *walk) follow(r, target Rel, around surroundings) Rel {
	if !isInRegion(r, false) {
		if len(r.Inputs()) != len(target.Inputs()) {
			w.isComplete = false
			return r
		}
		for i := range r.Inputs() {
			r = withInput(r, i, w.follow(r.Inputs()[i], target.Inputs()[i], around.at(r, i)))
		}
		return r
	}
	g := &regrouping{walk: w, around: around, tree: r, unmatched: collect(r, func(leaf Rel) Rel { return leaf }).leaves}
	goal := g.goalOf(target)
	if goal == nil {
		w.isComplete = false
	} else if !g.isReached(g.tree, goal) {
		g.liftConditions()
		w.isComplete = g.reach(goal) != nil && w.isComplete
	}
	return g.tree
}

// tablesOf is the same for two trees that read the same tables into the same columns, in any order.
func tablesOf(r Rel) (sum uint64) {
	Walk(r, func(r Rel) {
		if scan, ok := r.(*SharedScan); ok {
			// Its hash changes with the shared plan.
			sum += 1 + Empty(scan.Columns).Props().Hash
		} else if len(r.Inputs()) == 0 {
			sum += r.Props().Hash
		}
	})
	return sum
}

// Moves returns each way to apply one of the [Laws] once, anywhere in r. The columns of a step's plan may be in another order.
func Moves(r Rel) []engine.Step { return moves(r, Laws, func(Rel) bool { return false }) }

// moves leaves alone the subtrees that are fixed.
func moves(r Rel, laws []engine.Rule, isFixed func(Rel) bool) (found []engine.Step) {
	if isFixed(r) {
		return nil
	}
	for _, law := range laws {
		if result := law.Apply(nil, r); result != nil {
			found = append(found, engine.Step{Rule: law, Phase: phase, Before: r, After: result, Plan: result})
		}
	}
	for i, input := range r.Inputs() {
		for _, move := range moves(input, laws, isFixed) {
			move.Plan = withInput(r, i, move.Plan)
			found = append(found, move)
		}
	}
	return found
}
