package report

import (
	"strings"
	"testing"

	"github.com/rellab-db/rellab/benchmarks/results"
)

func smallRun() *results.Run {
	result := func(enumerator string, pError results.Number, status results.Status) results.Result {
		return results.Result{
			Variant: results.Variant{Estimator: "mine", Enumerator: enumerator}, Status: status,
			PError: pError, PlanMS: 1, ExecMS: 2, Slowdown: 1, EstimatedCost: 10, TrueCost: 10, Joins: 1,
		}
	}
	return &results.Run{
		Setup: results.Setup{Estimators: []string{"mine"}, Enumerators: []string{"a", "b", "c"}},
		Queries: []*results.Query{{
			Name: "q", SQL: "SELECT '<script>'", Joins: 1,
			Results: []results.Result{result("a", 1, results.OK), result("b", 7, results.OK), result("c", results.None(), results.TimedOut)},
			Plans:   []string{"first plan", "second plan", "first plan"},
			SubPlans: []results.SubPlan{
				{Joins: 1, Rows: 100, Estimates: []results.Number{25}},
				{Joins: 0, Rows: 10, Estimates: []results.Number{20}},
				{Joins: 0, Rows: 10, Estimates: []results.Number{results.None()}},
			},
		}},
	}
}

func TestQErrorsAreGroupedByJoins(t *testing.T) {
	rows := errorRows(smallRun())
	if len(rows) != 2 || rows[0].SubPlans != 1 || rows[0].Estimators[0].Max != 2 || rows[1].Joins != 1 || rows[1].Estimators[0].Max != 4 {
		t.Errorf("got %+v", rows)
	}
}

func TestThePageShowsEachPlanOnceAndEscapesText(t *testing.T) {
	p, err := pageOf(smallRun())
	if err != nil {
		t.Fatal(err)
	}
	page, err := p.html()
	if err != nil {
		t.Fatal(err)
	}
	for text, want := range map[string]int{
		"first plan": 1, "second plan": 1, "<script>": 0, "&lt;script&gt;": 1, "p-error 7, 2 ms": 1, "gave wrong rows: 1.": 1,
	} {
		if got := strings.Count(string(page), text); got != want {
			t.Errorf("the page has %q %d times, want %d", text, got, want)
		}
	}
}
