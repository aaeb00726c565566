package results

import (
	"cmp"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"

	"github.com/rellab-db/rellab/benchmarks/internal/correlation"
)

// QError returns the factor by which an estimate is too high or too low. Less than one row counts as one.
func QError(estimated, actual float64) float64 {
	ratio := max(1, estimated) / max(1, actual)
	return max(ratio, 1/ratio)
}

// Sample is some measures in rising order.
type Sample []float64

// SampleOf returns the measures of some items, without those that are missing.
func SampleOf[T any](items []T, measure func(T) Number) (s Sample) {
	for _, item := range items {
		if n := measure(item); n.Known() {
			s = append(s, float64(n))
		}
	}
	slices.Sort(s)
	return s
}

// Sorted returns some numbers as a sample.
func Sorted(numbers []float64) Sample { return slices.Sorted(slices.Values(numbers)) }

// Quantile returns the lowest measure that at least a fraction of the sample does not exceed. It is missing if the
// sample is empty.
func (s Sample) Quantile(fraction float64) Number {
	if len(s) == 0 {
		return None()
	}
	return Number(stat.Quantile(fraction, stat.Empirical, s, nil))
}

// Median returns the middle measure, or the mean of the two in the middle. The lower of two runs would be the best time.
func (s Sample) Median() Number {
	if len(s) == 0 {
		return None()
	}
	return Number(s[(len(s)-1)/2]+s[len(s)/2]) / 2
}

// Quantiles summarizes a distribution.
type Quantiles struct {
	Median Number `json:"median"`
	P90    Number `json:"p90"`
	P95    Number `json:"p95"`
	P99    Number `json:"p99"`
	Max    Number `json:"max"`
}

// Quantiles returns the median, the upper quantiles and the maximum.
func (s Sample) Quantiles() Quantiles {
	return Quantiles{s.Quantile(0.5), s.Quantile(0.9), s.Quantile(0.95), s.Quantile(0.99), s.Quantile(1)}
}

// Summary is the measures of one variant over a workload.
type Summary struct {
	Variant
	Queries  int `json:"queries"`
	Failures int `json:"failures"`
	// These five are totals. The first three leave out a query for which another variant has no figure, as after a failure.
	TrueCost Number `json:"true_cost"`
	PlanMS   Number `json:"plan_ms"`
	ExecMS   Number `json:"exec_ms"`
	Pairs    int    `json:"pairs"`
	Groups   int    `json:"groups"`
	// QError is over the sub-plans with a join, and the others are over the queries.
	QError   Quantiles `json:"q_error"`
	PError   Quantiles `json:"p_error"`
	Regret   Quantiles `json:"regret"`
	Slowdown Quantiles `json:"slowdown"`
	Rank     Quantiles `json:"rank"`
	// Correlation is Spearman's, of estimated cost with time.
	Correlation Number `json:"cost_time_correlation"`
}

// Summarize returns the summary of each variant.
func (r *Run) Summarize() (summaries []Summary) {
	variants, byVariant := groupByVariant(r.Results(), func(result Result) Variant { return result.Variant })
	trueCost := r.totalOf(func(r Result) Number { return r.TrueCost })
	planMS := r.totalOf(func(r Result) Number { return r.PlanMS })
	execMS := r.totalOf(func(r Result) Number { return r.ExecMS })
	for _, v := range variants {
		results := byVariant[v]
		of := func(measure func(Result) Number) Quantiles { return SampleOf(results, measure).Quantiles() }
		s := Summary{
			TrueCost: trueCost[v], PlanMS: planMS[v], ExecMS: execMS[v],
			Variant: v, Queries: len(results), QError: r.QErrors(v.Estimator, func(joins int) bool { return joins > 0 }).Quantiles(),
			PError: of(func(r Result) Number { return r.PError }), Regret: of(func(r Result) Number { return r.Regret }),
			Slowdown: of(func(r Result) Number { return r.Slowdown }), Rank: of(func(r Result) Number { return r.Rank }),
		}
		var costs, times []float64
		for _, result := range results {
			s.Pairs, s.Groups = s.Pairs+result.Pairs, s.Groups+result.Groups
			if result.Status != OK {
				s.Failures++
			} else {
				costs = append(costs, float64(result.EstimatedCost))
				times = append(times, float64(result.ExecMS))
			}
		}
		s.Correlation = Number(correlation.Spearman(costs, times))
		summaries = append(summaries, s)
	}
	return summaries
}

// totalOf sums a measure for each variant, over the queries of [Run.commonTo].
func (r *Run) totalOf(measure func(Result) Number) map[Variant]Number {
	totals, common := make(map[Variant]Number), r.commonTo(measure)
	for _, result := range r.Results() {
		totals[result.Variant] = None()
	}
	for v, results := range common {
		totals[v] = sum(results, measure)
	}
	return totals
}

// commonTo returns the results of each variant that has a measure at all. It leaves out a query for which one of those
// lacks the measure, since that variant's failure would otherwise look like a saving.
func (r *Run) commonTo(measure func(Result) Number) map[Variant][]Result {
	common := make(map[Variant][]Result)
	for _, result := range r.Results() {
		if measure(result).Known() {
			common[result.Variant] = nil
		}
	}
	for _, q := range r.Queries {
		known := slices.DeleteFunc(slices.Clone(q.Results), func(result Result) bool { return !measure(result).Known() })
		for i := 0; i < len(known) && len(known) == len(common); i++ {
			common[known[i].Variant] = append(common[known[i].Variant], known[i])
		}
	}
	return common
}

func groupByVariant[T any](items []T, variant func(T) Variant) (order []Variant, groups map[Variant][]T) {
	groups = make(map[Variant][]T)
	for _, item := range items {
		v := variant(item)
		if groups[v] == nil {
			order = append(order, v)
		}
		groups[v] = append(groups[v], item)
	}
	return order, groups
}

// Errors returns the ratios of an estimator's estimates to the true cardinalities, for the sub-plans whose number of
// joins is wanted.
func (r *Run) Errors(estimator string, wanted func(joins int) bool) (ratios []float64) {
	i := slices.Index(r.Setup.Estimators, estimator)
	for _, q := range r.Queries {
		for _, s := range q.SubPlans {
			if wanted(s.Joins) && s.Estimates[i].Known() {
				ratios = append(ratios, max(1, float64(s.Estimates[i]))/max(1, s.Rows))
			}
		}
	}
	return ratios
}

// QErrors returns [Run.Errors] as q-errors.
func (r *Run) QErrors(estimator string, wanted func(joins int) bool) Sample {
	return SampleOf(r.Errors(estimator, wanted), func(ratio float64) Number { return Number(max(ratio, 1/ratio)) })
}

// Label names a variant by its estimator and enumerator, and by the rest where that is not the usual.
func (v Variant) Label() string {
	parts := []string{v.Estimator, v.Enumerator}
	if cmp.Or(v.CostModel, UsualCostModel) != UsualCostModel {
		parts = append(parts, v.CostModel)
	}
	if cmp.Or(v.Rules, UsualRules) != UsualRules {
		parts = append(parts, v.Rules)
	}
	return strings.Join(parts, " / ")
}

// The names of the cost model and the rule set that a run has by default.
const (
	UsualCostModel = "calibrated"
	UsualRules     = "default"
)

// Rellab names this system among the others. OwnPlan is the enumerator of the variant that is another system's own plan.
const (
	Rellab  = "rellab"
	OwnPlan = "own"
)
