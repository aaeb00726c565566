// Package correlation measures how well one series of numbers follows another, such as times and costs.
package correlation

import (
	"math"
	"slices"
	"sort"

	"gonum.org/v1/gonum/stat"
)

// Spearman returns the rank correlation of two series. It is NaN for fewer than three pairs.
func Spearman(x, y []float64) float64 {
	if len(x) < 3 {
		return math.NaN()
	}
	return stat.Correlation(ranks(x), ranks(y), nil)
}

// ranks returns the ranks of the values, up to a linear change of scale. Equal values get the mean of their ranks.
func ranks(values []float64) []float64 {
	sorted := slices.Sorted(slices.Values(values))
	result := make([]float64, len(values))
	for i, value := range values {
		first := sort.SearchFloat64s(sorted, value)
		end := sort.SearchFloat64s(sorted, math.Nextafter(value, math.Inf(1)))
		result[i] = float64(first + end)
	}
	return result
}
