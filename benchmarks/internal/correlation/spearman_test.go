package correlation

import (
	"math"
	"testing"
)

func TestSpearman(t *testing.T) {
	if got := Spearman([]float64{1, 2, 2, 1000}, []float64{9, 5, 5, 1}); math.Abs(got+1) > 1e-12 {
		t.Errorf("opposite orders with a tie have a correlation of %v", got)
	}
}
