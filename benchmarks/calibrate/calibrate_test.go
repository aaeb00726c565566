package calibrate

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/rellab-db/rellab/cost"
)

func TestLeastSquaresStayNonNegative(t *testing.T) {
	a := mat.NewDense(3, 2, []float64{1, 0, 1, 1, 1, 2})
	// The best line through 1, 3, 5 rises. The best through 5, 3, 1 would fall, and must stay level.
	for _, c := range []struct{ b, want []float64 }{{[]float64{1, 3, 5}, []float64{1, 2}}, {[]float64{5, 3, 1}, []float64{3, 0}}, {[]float64{-1, 1, 3}, []float64{0, 1.4}}} {
		if got, err := nonNegativeLeastSquares(a, mat.NewVecDense(3, c.b)); err != nil || !floats.EqualApprox(got, c.want, 1e-9) {
			t.Errorf("%v: got %v, %v; want %v", c.b, got, err, c.want)
		}
	}
}

func TestFitRecoversTheWeightsOfAMachine(t *testing.T) {
	measurements, err := Measure(t.Context(), Options{Rows: 1 << 15, Runs: 1})
	if err != nil {
		t.Fatal(err)
	}
	machine := cost.DefaultWeights
	machine.Build = 3 * machine.Build
	machine.Sort = machine.Sort / 2
	machine.Read = 2 * machine.Read
	used := make([]float64, len(machine.All()))
	for i, m := range measurements {
		measurements[i].Time = m.Cost(machine)
		floats.Add(used, m.counts)
	}
	if floats.Min(used) == 0 {
		t.Errorf("some weight is in no plan: %v", used)
	}
	fitted, err := Fit(measurements)
	if got := Compare(measurements, fitted); err != nil || got.Correlation < 0.995 || got.Worst > 1.3 || math.Abs(fitted.Sort/machine.Sort-1) > 0.1 {
		t.Errorf("fitted %+v for %+v: %+v, %v", fitted, machine, got, err)
	}
}

func TestBadOptionsAreRefused(t *testing.T) {
	if _, err := Measure(t.Context(), Options{Rows: 1 << 40, Runs: 1}); err == nil {
		t.Error("no error")
	}
}
