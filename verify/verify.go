package verify

import (
	"cmp"
	"context"
	"iter"
	"time"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/catalog"
	"github.com/rellab-db/rellab/function"
	"github.com/rellab-db/rellab/internal/logical"
	"github.com/rellab-db/rellab/rewrite"
	"github.com/rellab-db/rellab/rewrite/engine"
	"github.com/rellab-db/rellab/verify/internal/prove"
	"github.com/rellab-db/rellab/verify/internal/refute"
)

// Options are the terms of a comparison. The zero value is ready to use.
type Options struct {
	// IgnoreOrder compares the results as bags, even of plans that sort.
	IgnoreOrder bool
	// Effort multiplies the work that the search for a counter-example may do. The default is 1.
	Effort float64
	// Time is an upper bound, which the budgets of work seldom reach. The default is [DefaultTime].
	Time time.Duration
	// NeverEmpty, if it is set, tells the tables that are assumed to have rows.
	NeverEmpty func(*catalog.Table) bool
	// Databases are tried before anything else. Large ones are tried last, and only if a proof leaves anything open.
	Databases []Database
	// Model has the values that the counter-example for an answer takes where it can.
	Model Database
}

// DefaultTime is many times what the budgets of work take, so that the load of a machine does not change a verdict.
const DefaultTime = time.Minute

// firstWork finds most differences, in less time than a proof takes to fail. The search gives up after allWork.
const firstWork, allWork = 4000, 80_000

// Equivalent is [Compare] for at most some time.
func Equivalent(ctx context.Context, a, b algebra.Rel, most time.Duration) (*Report, error) {
	return Compare(ctx, a, b, Options{Time: most})
}

// Compare decides whether each of two plans may give just the results that the other may. Order counts if either sorts.
// It reads none of the tables' rows.
func Compare(ctx context.Context, a, b algebra.Rel, options Options) (*Report, error) {
	rules := refute.Rules{InOrder: (algebra.IsOrdered(a) || algebra.IsOrdered(b)) && !options.IgnoreOrder, NeverEmpty: options.NeverEmpty}
	return compare(ctx, [...]algebra.Rel{a, b}, options, rules)
}

// CheckAnswer decides whether an answer gives only results that a solution may give, and works wherever that does. Order
// counts if the solution sorts, and the answer may break its ties. A counter-example has values that suit their columns.
func CheckAnswer(ctx context.Context, solution, answer algebra.Rel, options Options) (*Report, error) {
	return compare(ctx, [...]algebra.Rel{solution, answer}, options, rulesOf(solution, options))
}

func rulesOf(solution algebra.Rel, options Options) refute.Rules {
	return refute.Rules{OnlySecond: true, InOrder: algebra.IsOrdered(solution) && !options.IgnoreOrder, NeverEmpty: options.NeverEmpty, Plausible: true, Model: options.Model}
}

// Screen yields the positions of those of the options' Databases that refute an answer, as in [CheckAnswer]. It tries no others.
func Screen(ctx context.Context, solution, answer algebra.Rel, options Options) iter.Seq2[int, error] {
	return func(yield func(int, error) bool) {
		limited, cancel := context.WithTimeout(ctx, cmp.Or(options.Time, DefaultTime))
		defer cancel()
		search, err := newSearch(limited, [...]algebra.Rel{solution, answer}, rulesOf(solution, options))
		for i := 0; i < len(options.Databases) && err == nil; i++ {
			if search.Refutes(limited, options.Databases[i]) && !yield(i, nil) {
				return
			}
		}
		if err = cmp.Or(err, ctx.Err()); err != nil {
			yield(0, err)
		}
	}
}

// newSearch sets the clock to noon, so that a second run finds the same.
func newSearch(ctx context.Context, plans [2]algebra.Rel, rules refute.Rules) (*refute.Search, error) {
	now := time.Now().Truncate(24 * time.Hour).Add(12 * time.Hour)
	return refute.NewSearch(ctx, [...]algebra.Rel{logical.FixClock(plans[0], now), logical.FixClock(plans[1], now)}, rules, optimizer(ctx))
}

func compare(ctx context.Context, plans [2]algebra.Rel, options Options, rules refute.Rules) (*Report, error) {
	c, err := begin(ctx, plans, options, rules)
	if err != nil {
		return nil, err
	}
	c.Search(ctx, cmp.Or(options.Effort, 1))
	return c.Report(), ctx.Err()
}

func optimizer(ctx context.Context) func(algebra.Rel) algebra.Rel {
	return func(plan algebra.Rel) algebra.Rel {
		if optimized, err := rewrite.Optimize(ctx, plan, engine.Options{}); err == nil {
			return optimized
		}
		return plan
	}
}

// unknownOperator says which operator of a program's own keeps a plan from any proof, if there is one.
func unknownOperator(plan algebra.Rel) (reason string) {
	algebra.WalkAll(plan, func(r algebra.Rel) {
		if custom, ok := r.(*algebra.Custom); ok {
			reason = "the prover does not know the operator " + custom.Declared.Name
		}
	})
	return reason
}

// mayFailAlone reports whether a plan that the rules judge has a way to fail, other than by overflow.
func mayFailAlone(plans [2]algebra.Rel, rules refute.Rules) (may bool) {
	for i, plan := range plans {
		algebra.WalkAll(plan, func(r algebra.Rel) {
			join, isJoin := r.(*algebra.Join)
			fails := r.Props().Traits.Has(function.MayFail) || isJoin && join.Kind == algebra.SingleJoin && !join.MatchesAtMostOne(algebra.Left)
			may = may || (i == 1 || !rules.OnlySecond) && (fails || algebra.Is[*algebra.Recursive](r))
		})
	}
	return may && !algebra.Identical(plans[0], plans[1])
}

// isProved takes the plans as they were given, and as they are on the search's own tables at one time.
func isProved(ctx context.Context, given, adopted [2]algebra.Rel, rules refute.Rules) bool {
	if given = withOrderThatCounts(given, rules); algebra.Identical(given[0], given[1]) {
		return !given[0].Props().Traits.Has(function.Volatile)
	}
	forms := [][2]algebra.Rel{given} // A proof must hold at any time.
	if !(given[0].Props().Traits | given[1].Props().Traits).Has(function.ReadsClock) {
		adopted, optimize := withOrderThatCounts(adopted, rules), optimizer(ctx)
		forms = [][2]algebra.Rel{adopted, {optimize(adopted[0]), optimize(adopted[1])}}
	}
	return prove.Equivalent(ctx, forms...)
}

// withOrderThatCounts takes from the plans' last sorts the keys that the rules leave out of account. Those are all keys of a
// sort without a limit if order is ignored, and those with which an answer breaks the ties of a solution.
func withOrderThatCounts(plans [2]algebra.Rel, rules refute.Rules) [2]algebra.Rel {
	keys := 0
	for i := range plans {
		plans[i] = mapLastSort(plans[i], false, func(sort *algebra.Sort, isCut bool) algebra.Rel {
			switch {
			case !rules.InOrder && !isCut:
				return sort.Input
			case i == 0:
				keys = len(sort.Keys)
			case rules.OnlySecond && len(sort.Keys) > keys && (keys > 0 || hasLastLimit(plans[0])):
				return algebra.NewSort(sort.Input, sort.Keys[:keys], sort.Offset, sort.Limit)
			}
			return sort
		})
	}
	return plans
}

// mapLastSort replaces the sort that gives a plan its order. The function is told whether a limit depends on that order.
func mapLastSort(r algebra.Rel, isCut bool, replace func(sort *algebra.Sort, isCut bool) algebra.Rel) algebra.Rel {
	sort, isSort := r.(*algebra.Sort)
	switch isCut = isCut || isSort && sort.Cuts(); {
	case isSort && len(sort.Keys) > 0:
		return replace(sort, isCut)
	case isSort || algebra.Is[*algebra.Project](r):
		return algebra.MapInputs(r, func(input algebra.Rel) algebra.Rel { return mapLastSort(input, isCut, replace) })
	}
	return r
}

func hasLastLimit(r algebra.Rel) bool {
	sort, isSort := r.(*algebra.Sort)
	return isSort && sort.Cuts() || algebra.Is[*algebra.Project](r) && hasLastLimit(r.Inputs()[0])
}
