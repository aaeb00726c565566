package boundary

import (
	"math"

	"github.com/rellab-db/rellab/vector"
)

// Least returns the value of a type at which a test turns from false to true, never to turn back.
// It reports true only if it has seen the test give false for the value before, and true for that one.
func Least(t vector.Type, test func(vector.Value) (vector.Value, error)) (vector.Value, bool) {
	bounds, ok := ordinals(t)
	if !ok {
		return vector.Value{}, false
	}
	low, high, lowRan, highRan := bounds.Min, bounds.Max, false, false
	for uint64(high-low) > 1 {
		middle := low + int64(uint64(high-low)/2)
		result, err := test(valueAt(t, middle))
		// An overflow is far from zero, and so beyond the bound.
		if ran := err == nil && !result.IsNull(); ran && result.Bool() || !ran && middle > 0 {
			high, highRan = middle, ran
		} else {
			low, lowRan = middle, ran
		}
	}
	return valueAt(t, high), lowRan && highRan
}

// ordinals returns the range of the whole numbers that count the values of a type in order, or those nearest to zero.
func ordinals(t vector.Type) (vector.Bounds, bool) {
	if t == vector.Double {
		largest := int64(math.Float64bits(math.MaxFloat64))
		return vector.Between(-largest, largest), true
	} else if bounds := t.Range(); bounds.Known {
		return bounds, t.IsExact() || t == vector.Date || t == vector.Timestamp
	}
	return vector.Between(math.MinInt64, math.MaxInt64), t.IsExact()
}

func valueAt(t vector.Type, ordinal int64) vector.Value {
	if t == vector.Double {
		return vector.FloatValue(t, math.Copysign(math.Float64frombits(uint64(max(ordinal, -ordinal))), float64(ordinal)))
	}
	return vector.IntValue(t, ordinal)
}

// AreAdjacent reports whether high is the next value of its type after low.
func AreAdjacent(low, high vector.Value) bool {
	if low.Type == vector.Double && high.Type == vector.Double {
		return low.Float() < high.Float() && math.Nextafter(low.Float(), high.Float()) == high.Float()
	}
	return low.Type == vector.Timestamp && high.Type == vector.Timestamp && low.Int()+1 == high.Int()
}
