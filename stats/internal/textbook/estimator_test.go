package textbook_test

import (
	"fmt"
	"testing"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/function"
	"github.com/rellab-db/rellab/internal/testing/inttable"
	"github.com/rellab-db/rellab/stats/internal/synopsis"
	"github.com/rellab-db/rellab/stats/internal/textbook"
	"github.com/rellab-db/rellab/vector"
)

func TestArithmetic(t *testing.T) {
	ids := new(algebra.IDs)
	r := algebra.NewScan(inttable.New(t, 1000, func(row int) int { return row % 50 }), "r", ids)
	s := algebra.NewScan(inttable.New(t, 101, inttable.Serial), "s", ids)
	constant := &algebra.Literal{Value: vector.IntValue(vector.Integer, 25)}
	on := algebra.Conjuncts{algebra.Compare(function.OpEq, r.Columns[0], s.Columns[0])}
	e := textbook.New(t.Context(), new(synopsis.Cache))
	for want, plan := range map[string]algebra.Rel{
		"20 = 1000 × 1/50":                   algebra.Where(r, algebra.Conjuncts{algebra.Compare(function.OpEq, r.Columns[0], constant)}),
		"25.25 = 101 × (25 − 0)/(100 − 0)":   algebra.Where(s, algebra.Conjuncts{algebra.Compare(function.OpLt, s.Columns[0], constant)}),
		"1000 = 1000 × 101 × 1/max(50, 101)": algebra.NewJoin(algebra.JoinSpec{On: on}, r, s),
		"50 = min(1000, 50)":                 algebra.NewAggregate(algebra.AggregateSpec{Keys: r.Columns}, r),
	} {
		if got := fmt.Sprintf("%.6g = %s", e.Rows(plan), e.Arithmetic(plan)); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
