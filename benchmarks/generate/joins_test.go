package generate_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/rellab-db/rellab"
	"github.com/rellab-db/rellab/benchmarks/generate"
	"github.com/rellab-db/rellab/benchmarks/workload"
	"github.com/rellab-db/rellab/internal/testing/inttable"
	"github.com/rellab-db/rellab/internal/testing/testdb"
	"github.com/rellab-db/rellab/internal/testing/testrows"
)

func create(t *testing.T, joins generate.Joins) (*rellab.DB, []workload.Query) {
	db := testdb.Open(t, "")
	queries, err := joins.Create(db)
	if err != nil {
		t.Fatal(err)
	}
	return db, queries
}

func TestEachShapeHasItsEdges(t *testing.T) {
	_, all := create(t, generate.Joins{Shapes: generate.DefaultJoins.Shapes, Tables: 5, Rows: 10})
	edges := make(map[string]int)
	for _, q := range all {
		edges[q.Name] = strings.Count(q.SQL, " = ")
	}
	if len(all) != 12 || edges["chain-5"] != 4 || edges["star-5"] != 4 || edges["cycle-5"] != 5 || edges["clique-5"] != 10 {
		t.Errorf("the queries have the edges %v", edges)
	}
	if _, cliques := create(t, generate.Joins{Shapes: []generate.Shape{generate.Clique}, Tables: 5, Rows: 10}); !slices.Equal(cliques, all[9:]) {
		t.Errorf("without the other shapes, the cliques are %v", cliques)
	}
}

func TestSkewAndCorrelation(t *testing.T) {
	for _, c := range []struct {
		skew, correlation float64
		predicate         string
		selectivity       float64
	}{
		{0, 0, "k2 < 1000", 0.2},
		{2, 0, "k2 = 0", 6 / (math.Pi * math.Pi)},
		{0, 0, "a < 50 AND b < 50", 0.25},
		{0, 1, "a < 50 AND b < 50", 0.5},
	} {
		db, _ := create(t, generate.Joins{Tables: 3, Rows: 10_000, Skew: c.skew, Correlation: c.correlation})
		_, rows, err := testrows.Of(t.Context(), db, "SELECT 1 FROM t1 WHERE "+c.predicate)
		if err != nil {
			t.Fatal(err)
		}
		inttable.Near(t, fmt.Sprint(c), float64(len(rows))/10_000, c.selectivity, 1.06)
	}
}
