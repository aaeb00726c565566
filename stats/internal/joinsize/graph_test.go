package joinsize_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/rellab-db/rellab/internal/testing/inttable"
	"github.com/rellab-db/rellab/stats/internal/estimate"
	"github.com/rellab-db/rellab/stats/internal/joinsize"
)

func TestCardinality(t *testing.T) {
	log := joinsize.Log
	g := joinsize.Graph{
		Rows: []float64{log(100), log(200), log(400)},
		Classes: []joinsize.Class{{
			{Input: 0},
			{Input: 1, Selectivities: []float64{log(1.0 / 20)}},
			{Input: 2, Selectivities: []float64{log(1.0 / 40), log(1.0 / 50)}},
		}},
		Predicates:  []joinsize.Factor{{Inputs: estimate.SetOfInputs(1, 2), Value: log(0.5)}},
		Corrections: []joinsize.Correction{&joinsize.Factor{Inputs: estimate.SetOfInputs(0, 2), Value: log(3)}},
	}
	for set, want := range map[estimate.InputSet]float64{
		estimate.SetOfInputs(1):       200,
		estimate.SetOfInputs(0, 1):    100 * 200 / 20,
		estimate.SetOfInputs(1, 2):    200 * 400 / 50 * 0.5,
		estimate.SetOfInputs(0, 2):    100 * 400 / 40 * 3,
		estimate.SetOfInputs(0, 1, 2): 100 * 200 * 400 / 20 / 40 * 0.5 * 3,
	} {
		inttable.Near(t, fmt.Sprint(slices.Collect(set.All())), g.Cardinality(set), want, 1.0001)
	}
}
