package joingraph_test

import (
	"testing"

	"github.com/rellab-db/rellab"
	"github.com/rellab-db/rellab/benchmarks/internal/joingraph"
)

func graphOf(t *testing.T, where string) *joingraph.Graph {
	t.Helper()
	db, _ := rellab.Open()
	if _, err := db.Exec(t.Context(), "CREATE TABLE t (a INTEGER, b INTEGER, c INTEGER)"); err != nil {
		t.Fatal(err)
	}
	plan, err := db.SQL("SELECT * FROM t w, t x, t y, t z WHERE " + where).Build()
	if err != nil {
		t.Fatal(err)
	}
	return new(joingraph.Namer).Graphs(plan)[0]
}

func TestConnected(t *testing.T) {
	for where, want := range map[string]int{
		"w.a = x.a AND x.b = y.b AND y.a = z.a":               10,
		"w.a = x.a AND w.b = y.a AND w.c = z.a":               11,
		"w.a = x.a AND x.b = y.b AND y.a = z.a AND z.b = w.b": 13,
		"w.a = x.a AND x.a = y.a AND y.a = z.a":               15,
		"w.a + x.a = y.a":                                     5,
	} {
		if got := graphOf(t, where).Connected(100); len(got) != want {
			t.Errorf("%s: %v", where, got)
		}
	}
	if got := graphOf(t, "w.a = x.a AND x.a = y.a AND y.a = z.a").Connected(10); len(got) != 4+6+1 || got[10].Joins() != 3 {
		t.Errorf("past the limit: %v", got)
	}
}

func TestKeys(t *testing.T) {
	key := graphOf(t, "w.a = x.a AND x.a = y.a AND z.b < w.b").Whole().Key()
	for where, same := range map[string]bool{
		"z.b < w.b AND y.a = w.a AND x.a = w.a AND x.a = y.a": true,
		"w.a = x.a AND x.a = y.b AND z.b < w.b":               false,
		"w.a = x.a AND x.a = y.a AND w.b < z.b":               false,
		"w.a = x.a AND x.a = y.a":                             false,
	} {
		if (graphOf(t, where).Whole().Key() == key) != same {
			t.Errorf("%s: should be the same: %t", where, same)
		}
	}
}
