package engine_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	. "github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/internal/logical"
	"github.com/rellab-db/rellab/rewrite/engine"
	"github.com/rellab-db/rellab/vector"
)

func table(ids *IDs, name string) *Values {
	return NewValues([]*Column{ids.New("", name, vector.Boolean)}, [][]Expr{{True}, {False}})
}

func phaseOf(strategy engine.Strategy, rules ...engine.Rule) []*engine.Phase {
	return []*engine.Phase{{Name: "test", Strategy: strategy, Rules: rules}}
}

var (
	commute = engine.Rule{
		Name:  "commute",
		Law:   "R × S = S × R",
		Match: engine.On(func(j *Join) Rel { return j.With(j.Right, j.Left) }),
	}
	merge = engine.Rule{
		Name: "merge",
		Law:  "σ[p](σ[q](R)) = σ[q ∧ p](R)",
		Match: engine.Over(func(upper, lower *Filter) Rel {
			return NewFilter(lower.Input, lower.Where.And(upper.Where...))
		}),
	}
)

// filtered returns a table under n filters.
func filtered(ids *IDs, name string, n int) Rel {
	var r Rel = table(ids, name)
	for range n {
		r = NewFilter(r, Conjuncts{r.Props().Output[0]})
	}
	return r
}

func ExampleRun() {
	plan := filtered(new(IDs), "a", 2)
	trace := func(step engine.Step) { fmt.Println(step.Rule.Name+":", step.Rule.Law) }
	result, err := engine.Run(context.Background(), plan, phaseOf(engine.TopDown, merge), engine.Options{Trace: trace})
	if err != nil {
		panic(err)
	}
	fmt.Print(Format(result))
	// Output:
	// merge: σ[p](σ[q](R)) = σ[q ∧ p](R)
	// Filter a AND a
	// └─ Values [a] (TRUE), (FALSE)
}

func TestTraceHasTheWholePlanAfterEachStep(t *testing.T) {
	for _, strategy := range []engine.Strategy{engine.TopDown, engine.BottomUp, engine.Once} {
		ids := new(IDs)
		shared := logical.Materialize("x", filtered(ids, "a", 3), ids)
		plan := Product(Product(shared, filtered(ids, "b", 2)), Product(Copy(shared, ids), filtered(ids, "c", 2)))
		var sizes []int
		var last Rel
		result, err := engine.Run(t.Context(), plan, phaseOf(strategy, merge), engine.Options{Verify: true, Trace: func(step engine.Step) {
			size := 0
			WalkAll(step.Plan, func(Rel) { size++ })
			sizes, last = append(sizes, size), step.Plan
		}})
		if err != nil {
			t.Fatal(err)
		}
		if want := []int{14, 13, 12, 11}; !slices.Equal(sizes, want) {
			t.Errorf("strategy %d: the steps have %v operators, want %v", strategy, sizes, want)
		}
		if Format(last) != Format(result) {
			t.Errorf("strategy %d: the last step is\n%sbut the result is\n%s", strategy, Format(last), Format(result))
		}
	}
}

func TestOutputKeepsItsOrder(t *testing.T) {
	ids := new(IDs)
	plan := Product(table(ids, "a"), table(ids, "b"))
	result, err := engine.Run(t.Context(), plan, phaseOf(engine.Once, commute), engine.Options{})
	if err != nil || result == Rel(plan) || !slices.Equal(result.Props().Output, plan.Props().Output) {
		t.Errorf("got %v, %v", result, err)
	}
}

func TestSettledTreesAreNotVisitedAgain(t *testing.T) {
	tries := 0
	count := engine.Rule{Name: "count", Match: engine.On(func(Rel) Rel {
		tries++
		return nil
	})}
	phases := phaseOf(engine.TopDown, count)
	if _, err := engine.Run(t.Context(), filtered(new(IDs), "a", 3), slices.Repeat(phases, 5), engine.Options{}); err != nil || tries != 4 {
		t.Errorf("%d tries at 4 operators; error %v", tries, err)
	}
}

func TestErrors(t *testing.T) {
	ids := new(IDs)
	plan := Product(table(ids, "a"), table(ids, "b"))
	run := func(ctx context.Context, rule engine.Rule, options engine.Options) error {
		_, err := engine.Run(ctx, plan, phaseOf(engine.TopDown, rule), options)
		return err
	}

	var budget *engine.BudgetError
	if err := run(t.Context(), commute, engine.Options{}); !errors.As(err, &budget) || !slices.Equal(budget.Rules, []string{"commute"}) {
		t.Errorf("a cycle gives %v", err)
	}
	if err := run(t.Context(), commute, engine.Options{Disabled: []string{"commute"}}); err != nil {
		t.Errorf("a disabled rule gives %v", err)
	}
	var unknown *engine.UnknownRuleError
	if err := engine.CheckNames([]*engine.Phase{{Rules: []engine.Rule{commute}}}, []string{"comute"}); !errors.As(err, &unknown) || unknown.Nearest != "commute" {
		t.Errorf("an unknown rule gives %v", err)
	}
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if err := run(cancelled, commute, engine.Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled run gives %v", err)
	}

	stray := ids.New("", "stray", vector.Boolean)
	for name, broken := range map[string]func(*Join) Rel{
		"lost a column": func(j *Join) Rel { return j.Left },
		"not in scope":  func(j *Join) Rel { return NewFilter(j, Conjuncts{stray}) },
	} {
		err := run(t.Context(), engine.Rule{Name: "broken", Match: engine.On(broken)}, engine.Options{Verify: true})
		if err == nil || !strings.Contains(err.Error(), name) || !strings.Contains(err.Error(), "rule broken") {
			t.Errorf("got %v, want %q", err, name)
		}
	}
}
