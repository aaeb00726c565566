package standard_test

import (
	"testing"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/internal/testing/inttable"
	"github.com/rellab-db/rellab/internal/testing/testdb"
	"github.com/rellab-db/rellab/stats/internal/interval"
	"github.com/rellab-db/rellab/stats/internal/standard"
	"github.com/rellab-db/rellab/stats/internal/synopsis"
	"github.com/rellab-db/rellab/vector"
)

// Declared statistics have no sample, so these estimates come from the formulas alone.
func TestSelectivitiesWithoutASample(t *testing.T) {
	db := testdb.Open(t, "CREATE TABLE t (a INTEGER, b INTEGER)")
	integer := func(n int64) vector.Value { return vector.IntValue(vector.Integer, n) }
	declared := []synopsis.Declared{
		{Distinct: 11, Summary: &synopsis.Column{NullFraction: 0.2, MostCommon: []synopsis.Frequency{{Value: integer(1), Fraction: 0.5}}}},
		{Distinct: 1000, Summary: &synopsis.Column{Histogram: []vector.Value{integer(0), integer(100), integer(1000)}, Span: interval.Between(0, 1000)}},
	}
	for predicate, want := range map[string]float64{
		"a = 1":               0.5,
		"a = 2":               0.03,
		"a IN (1, 2)":         0.53,
		"a IS NULL":           0.2,
		"b < 50":              0.25,
		"b >= 50 AND b < 550": 0.5,
		"a = 1 AND b < 100":   0.25,
		"a = 1 OR b < 100":    0.75,
	} {
		plan, cache := testdb.Plan(t, db, "SELECT * FROM t WHERE "+predicate), new(synopsis.Cache)
		algebra.Walk(plan, func(r algebra.Rel) {
			if scan, ok := r.(*algebra.Scan); ok {
				cache.Declare(scan.Table, 10_000, declared)
			}
		})
		inttable.Near(t, predicate, standard.New(t.Context(), cache).Rows(plan)/10_000, want, 1.001)
	}
}
