package results

import (
	"math/rand/v2"
	"slices"
)

// IntervalOfTotal returns the 95% confidence interval of a sum of medians, each of the times of one plan's runs. It is a
// percentile bootstrap over the runs. Both bounds are missing if no plan has run twice.
//
// A few runs with one slow among them put most resampled totals above the measured one, so the interval is widened to hold that.
func IntervalOfTotal(runs [][]float64) (low, high Number) {
	const resamples = 1000
	if !slices.ContainsFunc(runs, func(times []float64) bool { return len(times) > 1 }) {
		return None(), None()
	}
	random, totals := rand.New(rand.NewPCG(1, 1)), make(Sample, resamples)
	var measured Number
	for _, times := range runs {
		if len(times) > 0 {
			measured += Sorted(times).Median()
		}
		drawn := make(Sample, len(times))
		for i := 0; i < resamples && len(times) > 0; i++ {
			for k := range drawn {
				drawn[k] = times[random.IntN(len(times))]
			}
			slices.Sort(drawn)
			totals[i] += float64(drawn.Median())
		}
	}
	slices.Sort(totals)
	return min(measured, totals.Quantile(0.025)), max(measured, totals.Quantile(0.975))
}
