package boundary_test

import (
	"errors"
	"math"
	"testing"

	"github.com/rellab-db/rellab/vector"
	"github.com/rellab-db/rellab/verify/internal/boundary"
)

func TestLeast(t *testing.T) {
	// tripled fails as x * 3 > 100 does on an INTEGER that overflows.
	tripled := func(x vector.Value) (vector.Value, error) {
		if !vector.Integer.Range().Has(3 * x.Int()) {
			return vector.Value{}, errors.New("overflow")
		}
		return vector.BoolValue(3*x.Int() > 100), nil
	}
	if got, ok := boundary.Least(vector.Integer, tripled); !ok || got.Int() != 34 {
		t.Errorf("got %v, %t", got, ok)
	}
	got, ok := boundary.Least(vector.Double, func(x vector.Value) (vector.Value, error) { return vector.BoolValue(x.Float() > -2.5), nil })
	if limit := vector.FloatValue(vector.Double, -2.5); !ok || got.Float() != math.Nextafter(-2.5, 0) || !boundary.AreAdjacent(limit, got) || boundary.AreAdjacent(got, limit) {
		t.Errorf("got %v, %t", got, ok)
	}
}

func TestATestThatNeverTurnsHasNoBoundary(t *testing.T) {
	for _, result := range []vector.Value{vector.BoolValue(true), vector.BoolValue(false), vector.NullOf(vector.Boolean)} {
		if got, ok := boundary.Least(vector.BigInt, func(vector.Value) (vector.Value, error) { return result, nil }); ok {
			t.Errorf("a test that is always %v turns at %v", result, got)
		}
	}
}
