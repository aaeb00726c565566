package results

import (
	"math/rand/v2"
	"slices"
)

// IntervalOfTotal returns the 95% confidence interval of a sum of medians, each of the times of one plan's runs. It is a
// percentile bootstrap over the runs. Both bounds are missing if no plan has run twice.
func IntervalOfTotal(runs [][]float64) (low, high Number) {
	const resamples = 1000
	if !slices.ContainsFunc(runs, func(times []float64) bool { return len(times) > 1 }) {
		return None(), None()
	}
	random, totals := rand.New(rand.NewPCG(1, 1)), make(Sample, resamples)
	for _, times := range runs {
		drawn := make(Sample, len(times))
		for i := 0; i < resamples && len(times) > 0; i++ {
			for k := range drawn {
				drawn[k] = times[random.IntN(len(times))]
			}
			slices.Sort(drawn)
			totals[i] += float64(drawn.Quantile(0.5))
		}
	}
	slices.Sort(totals)
	return totals.Quantile(0.025), totals.Quantile(0.975)
}
