package results_test

import (
	"math"
	"math/rand/v2"
	"strconv"
	"testing"

	"github.com/rellab-db/rellab/benchmarks/results"
)

// timed returns 50 results whose times have noise of 10%, and are slower by a factor for each query.
func timed(seed uint64, factor func(query int) float64) (all []results.Result) {
	random := rand.New(rand.NewPCG(seed, 0))
	for query := range 50 {
		r := results.Result{Query: strconv.Itoa(query), Variant: results.Variant{Estimator: "default"}}
		for range 5 {
			r.RunsMS = append(r.RunsMS, float64(10+query)*factor(query)*math.Exp(0.1*random.NormFloat64()))
		}
		r.ExecMS = results.Sorted(r.RunsMS).Quantile(0.5)
		all = append(all, r)
	}
	return all
}

func TestCompareTellsChangeFromNoise(t *testing.T) {
	same := func(int) float64 { return 1 }
	compare := func(after []results.Result) results.Comparison {
		return results.Compare(results.Setup{}, results.Setup{}, timed(1, same), after)
	}
	if c := compare(timed(2, same)); len(c.Changes) > 0 || c.Variants[0].Exec.BeyondNoise() {
		t.Errorf("noise: %+v", c)
	}
	if c := compare(timed(2, func(int) float64 { return 1.25 })); !c.Variants[0].Exec.BeyondNoise() {
		t.Errorf("all a quarter slower: %+v", c.Variants)
	}
	after := timed(2, func(query int) float64 { return max(1, map[int]float64{7: 3}[query]) })
	after[9].Shape = "other"
	if c := compare(after[:49]); len(c.Changes) != 2 || !c.Changes[0].BeyondNoise || !c.Changes[1].NewPlan() || c.Changes[1].BeyondNoise || c.OnlyBefore != 1 {
		t.Errorf("one slower and one new plan: %+v", c)
	}
}
