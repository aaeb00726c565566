package results_test

import (
	"slices"
	"testing"

	"github.com/rellab-db/rellab/benchmarks/results"
)

func TestAnIntervalHoldsItsTotal(t *testing.T) {
	for median, times := range map[results.Number][]float64{2: {1, 3}, 1.5: {1.5, 1, 40}, 2.5: {9, 1, 2, 3}} {
		if got := results.Sorted(times).Median(); got != median {
			t.Errorf("the median of %v is %v", times, got)
		}
		if low, high := results.IntervalOfTotal(slices.Repeat([][]float64{times}, 50)); !(low <= 50*median && 50*median < high) {
			t.Errorf("50 times the runs %v have the interval %v to %v", times, low, high)
		}
	}
}
