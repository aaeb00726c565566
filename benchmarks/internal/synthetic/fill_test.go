package synthetic_test

import (
	"testing"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/benchmarks/internal/joingraph"
	"github.com/rellab-db/rellab/benchmarks/internal/synthetic"
	"github.com/rellab-db/rellab/catalog"
	"github.com/rellab-db/rellab/internal/testing/testdb"
	"github.com/rellab-db/rellab/internal/testing/testrows"
)

func TestFillSatisfiesASelectiveJoin(t *testing.T) {
	db := testdb.Open(t, "CREATE TABLE film (id INTEGER PRIMARY KEY, title TEXT); CREATE TABLE role (film INTEGER, year INTEGER)")
	plan := testdb.Plan(t, db, "SELECT 1 FROM film, role WHERE id = role.film AND title LIKE 'The%End' AND year BETWEEN 123456 AND 123458")
	graphs := new(joingraph.Namer).Graphs(plan)
	tables := []*catalog.Table{graphs[0].Inputs[0].(*algebra.Scan).Table, graphs[0].Inputs[1].(*algebra.Scan).Table}
	filled, err := synthetic.Fill(t.Context(), tables, graphs, 100, 1)
	if err != nil {
		t.Fatal(err)
	}
	for _, table := range filled {
		if err := db.RegisterTable(table); err != nil {
			t.Fatal(err)
		}
	}
	const counts = `SELECT count(*) >= 3 AS planted, (SELECT count(*) FROM role) AS roles
		FROM film, role WHERE id = role.film AND title LIKE 'The%End' AND year BETWEEN 123456 AND 123458`
	if got, err := testrows.Sorted(t.Context(), db, counts); got != "planted|roles: true|103" {
		t.Errorf("got %s, with error %v", got, err)
	}
}
