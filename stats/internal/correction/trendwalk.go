package correction

import (
	"math"
	"slices"

	"github.com/rellab-db/rellab/stats/internal/estimate"
)

// LogFactor implements [joinsize.Correction]. The factor compares the join with one whose filters and keys are
// independent.
func (t *trends) LogFactor(set estimate.InputSet) float64 {
	set = set.Intersect(t.inputs)
	sum, ok := t.known[set]
	if !ok {
		w := trendWalk{trends: t, set: set, used: make([]bool, len(t.classes))}
		for input := range set.All() {
			if !w.reached.Has(input) {
				w.weights(input)
			}
		}
		sum = w.sum
		t.known[set] = sum
	}
	return sum
}

// trendWalk goes over the inputs of a set, depth first.
type trendWalk struct {
	*trends
	set, reached estimate.InputSet
	used         []bool
	sum          float64
}

// weights returns the relative fan-out of each passing row of an input, in the join with the inputs beyond it.
func (w *trendWalk) weights(input int) []float64 {
	w.reached = w.reached.With(input)
	var weights []float64
	for k, c := range w.classes {
		own := slices.Index(w.owners[k], input)
		if own < 0 || w.used[k] {
			continue
		}
		w.used[k] = true
		if weights == nil {
			weights = slices.Repeat([]float64{1}, len(c.members[own].buckets))
		}
		for i, other := range w.owners[k] {
			if i == own || !w.set.Has(other) {
				continue
			}
			// For an input that closes a cycle, only its own filter is counted.
			var beyond []float64
			if !w.reached.Has(other) {
				beyond = w.weights(other)
			}
			w.sum += c.match(&c.members[own], &c.members[i], weights, beyond)
		}
	}
	return weights
}

// match multiplies the weight of each of own's rows by its fan-out in other, whose rows have the weights in beyond. It
// returns the logarithm of the ratio between the selectivity of this join and that of the unfiltered tables.
func (c *trendClass) match(own, other *trendMember, weights, beyond []float64) float64 {
	if len(weights) != len(own.buckets) || beyond != nil && len(beyond) != len(other.buckets) {
		return 0 // A file changed between the reads of two columns.
	}
	ours := fractionsOf(own.buckets, weights)
	theirs := fractionsOf(other.buckets, beyond)
	usual := c.selectivity(&own.fractions, &other.fractions)
	found := c.selectivity(&ours, &theirs)
	if usual == 0 || found == 0 {
		return 0
	}
	for at, width := range c.widths {
		theirs[at] /= width * found
	}
	for row, at := range own.buckets {
		weights[row] *= theirs[at]
	}
	return math.Log(found / usual)
}
