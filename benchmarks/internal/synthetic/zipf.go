package synthetic

import (
	"math"
	"sort"
)

// Zipf is a Zipf distribution over the integers from 0 on, stored as cumulative weights. Unlike the one in math/rand,
// it takes an exponent below 1 and gives the value at a quantile.
type Zipf []float64

// NewZipf returns the distribution over so many values. With an exponent of 0 it is uniform.
func NewZipf(values int, exponent float64) Zipf {
	totals, total := make(Zipf, values), 0.0
	for i := range totals {
		total += math.Pow(float64(i+1), -exponent)
		totals[i] = total
	}
	return totals
}

// At returns the value at a quantile, which is from 0 to 1.
func (z Zipf) At(quantile float64) int64 { return int64(sort.SearchFloat64s(z, quantile*z[len(z)-1])) }
