package calibrate

import (
	"math"
	"slices"
	"time"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/rellab-db/rellab/cost"
)

// Measurement is the time of one plan.
type Measurement struct {
	Name string
	Time time.Duration
	// counts has how often the plan does each step according to the cost model, in the order of Weights.All.
	counts []float64
}

// Cost returns the time that some weights predict.
func (m Measurement) Cost(w cost.Weights) time.Duration {
	return time.Duration(floats.Dot(m.counts, values(w)))
}

func values(w cost.Weights) (all []float64) {
	for _, weight := range w.All() {
		all = append(all, *weight)
	}
	return all
}

// Fit returns the weights that minimize the relative error of the costs. Each weight is pulled slightly toward its
// default, which decides between steps that always occur together. It is at least a tenth of its default, since no
// step is free.
func Fit(measurements []Measurement) (cost.Weights, error) {
	const pull, rounds, least = 0.4, 8, 0.1
	weights, defaults := cost.DefaultWeights, values(cost.DefaultWeights)
	rows := len(measurements) + len(defaults)
	a, b := mat.NewDense(rows, len(defaults), nil), mat.NewVecDense(rows, nil)
	// An error counts relative to the geometric mean of the target and of the last fit, so that
	// half the target is as bad as twice it.
	setRow := func(i int, counts []float64, target, importance float64) {
		scale := importance / math.Sqrt(target*max(target/100, floats.Dot(counts, values(weights))))
		a.SetRow(i, floats.ScaleTo(make([]float64, len(counts)), scale, counts))
		b.SetVec(i, scale*(target-least*floats.Dot(counts, defaults)))
	}
	for range rounds {
		for i, m := range measurements {
			setRow(i, m.counts, float64(max(1, m.Time)), 1)
		}
		for j, usual := range defaults {
			alone := make([]float64, len(defaults))
			alone[j] = 1
			setRow(len(measurements)+j, alone, usual, pull)
		}
		fitted, err := nonNegativeLeastSquares(a, b)
		if err != nil {
			return weights, err
		}
		for j, weight := range weights.All() {
			// Moving only half of the way keeps the iteration from oscillating.
			*weight = math.Round((*weight+least*defaults[j]+fitted[j])/2*1000) / 1000
		}
	}
	return weights, nil
}

// Agreement says how well costs follow times.
type Agreement struct {
	// Correlation is Pearson's, of the logarithms. Median and Worst are the factors by which costs are off.
	Correlation, Median, Worst float64
}

// Compare returns how well the costs under some weights follow the measured times.
func Compare(measurements []Measurement, w cost.Weights) Agreement {
	var costs, times, errors []float64
	for _, m := range measurements {
		predicted := math.Log(float64(max(1, m.Cost(w))))
		measured := math.Log(float64(max(1, m.Time)))
		costs = append(costs, predicted)
		times = append(times, measured)
		errors = append(errors, math.Exp(math.Abs(predicted-measured)))
	}
	slices.Sort(errors)
	return Agreement{stat.Correlation(costs, times, nil), stat.Quantile(0.5, stat.Empirical, errors, nil), floats.Max(errors)}
}
