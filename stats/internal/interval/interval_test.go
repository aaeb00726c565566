package interval_test

import (
	"math"
	"testing"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/function"
	"github.com/rellab-db/rellab/stats/internal/interval"
	"github.com/rellab-db/rellab/vector"
)

func TestFractionIn(t *testing.T) {
	decade := interval.Between(0, 10)
	for other, want := range map[interval.Range]float64{
		interval.Between(5, 20): 0.5, interval.Between(-5, 20): 1, interval.Between(11, 20): 0, interval.Between(2, 3): 0.1, {}: 1,
	} {
		if got := decade.FractionIn(other); got != want {
			t.Errorf("%v of %v is in %v, want %v", got, decade, other, want)
		}
	}
}

func TestOnlyFiniteNumbersAndTimesArePoints(t *testing.T) {
	hull := interval.At(vector.IntValue(vector.Integer, 7))
	for _, value := range []vector.Value{
		vector.NullOf(vector.Integer), vector.TextValue("100"), vector.FloatValue(vector.Double, math.Inf(1)),
		vector.FloatValue(vector.Double, math.NaN()), vector.FloatValue(vector.Double, 2.5),
	} {
		hull = hull.Hull(interval.At(value))
	}
	if hull != interval.Between(2.5, 7) {
		t.Errorf("the hull is %v", hull)
	}
}

func TestRestricted(t *testing.T) {
	four := []vector.Value{vector.IntValue(vector.Integer, 4)}
	for op, want := range map[function.Op]interval.Range{
		function.OpLt: interval.Between(0, 4), function.OpGe: interval.Between(4, 10),
		function.OpEq: interval.Between(4, 4), function.OpNe: interval.Between(0, 10),
	} {
		if got := interval.Between(0, 10).Restricted(algebra.Restriction{Op: op, Values: four}); got != want {
			t.Errorf("operator %v leaves %v, want %v", op, got, want)
		}
	}
}
