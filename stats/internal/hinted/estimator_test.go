package hinted_test

import (
	"math"
	"testing"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/internal/testing/inttable"
	"github.com/rellab-db/rellab/internal/testing/testdb"
	"github.com/rellab-db/rellab/stats/internal/estimate"
	"github.com/rellab-db/rellab/stats/internal/hinted"
)

// tenfold takes each join to multiply the rows by ten.
type tenfold struct{}

func (tenfold) Rows(r algebra.Rel) float64 {
	return math.Pow(10, float64(len(estimate.Flatten(r).Inputs)))
}

func TestAHintScalesTheJoinsThatContainIt(t *testing.T) {
	db := testdb.Open(t, "CREATE TABLE t (x INTEGER)")
	plan := testdb.Plan(t, db, "SELECT /*+ ROWS(a b #5) */ * FROM t a, t b, t c")
	e, applies := hinted.New(tenfold{}, plan)
	if _, again := hinted.New(e, plan); !applies || again {
		t.Fatalf("the hint applies: %t, and a second time: %t", applies, again)
	}
	var inputs []algebra.Rel
	algebra.Walk(plan, func(r algebra.Rel) {
		if algebra.Is[*algebra.Scan](r) {
			inputs = append(inputs, r)
		}
	})
	cardinality := estimate.Joins(e, inputs, nil)
	inttable.Near(t, "the hinted join", cardinality(estimate.SetOfInputs(0, 1)), 5, 1.001)
	inttable.Near(t, "a larger join", cardinality(estimate.SetOfInputs(0, 1, 2)), 50, 1.001)
	inttable.Near(t, "another join", cardinality(estimate.SetOfInputs(1, 2)), 100, 1.001)
}
