package joinmethod_test

import (
	"testing"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/internal/joinmethod"
	"github.com/rellab-db/rellab/internal/testing/testdb"
)

func TestWhichJoinsAreRangeJoins(t *testing.T) {
	db := testdb.Open(t, "CREATE TABLE r (a INTEGER, b INTEGER); CREATE TABLE s (c INTEGER, d INTEGER)")
	for on, want := range map[string]bool{"a < c": true, "c >= a + 1": true, "a = c OR b = d": true, "a <> c": false, "a < b": false, "a < 5": false, "a + c < d": false} {
		got := algebra.Contains(testdb.Plan(t, db, "SELECT * FROM r JOIN s ON "+on), func(r algebra.Rel) bool {
			j, ok := r.(*algebra.Join)
			return ok && joinmethod.IsRanged(j)
		})
		if got != want {
			t.Errorf("%s is a range join: %t", on, got)
		}
	}
}

func TestWhereARuntimeFilterReaches(t *testing.T) {
	db := testdb.Open(t, "CREATE TABLE r (a INTEGER, b INTEGER)")
	for query, want := range map[string]bool{
		"SELECT a FROM r WHERE b > 0": true, "SELECT a, count(*) FROM r GROUP BY a": true,
		"SELECT a + 1 FROM r": false, "SELECT max(a) FROM r GROUP BY b": false, "SELECT a FROM r LIMIT 5": false,
	} {
		plan := testdb.Plan(t, db, query)
		if got := joinmethod.ReachesScan(plan, plan.Props().Output[0]); got != want {
			t.Errorf("a filter on the first column of %s reaches the scan: %t", query, got)
		}
	}
}
