package present_test

import (
	"strings"
	"testing"

	"github.com/rellab-db/rellab"
	"github.com/rellab-db/rellab/internal/present"
	"github.com/rellab-db/rellab/internal/sample"
)

func TestSetsAndBags(t *testing.T) {
	db, err := rellab.Open()
	if err == nil {
		_, err = db.Exec(t.Context(), sample.Script)
	}
	if err != nil {
		t.Fatal(err)
	}
	for query, want := range map[string]string{
		"π deptno emps":                    "the result has 3 rows. SQL keeps duplicates, and would give 5",
		"γ count(*) → n π deptno emps":     "leaves 3 rows. SQL would keep all 5",
		"SELECT deptno FROM emps":          "has 5 rows, with duplicates. With DISTINCT, or in the algebra on sets, it would have 3",
		"SELECT name, name, 1 FROM emps":   "",
		"SELECT DISTINCT deptno FROM emps": "",
		"π name emps":                      "",
	} {
		plan, err := db.Relation("", "", query).Build()
		if err != nil {
			t.Fatal(err)
		}
		if got, err := present.SetsAndBags(t.Context(), db, plan); err != nil || !strings.Contains(got, want) || (got == "") != (want == "") {
			t.Errorf("%s: %q, %v", query, got, err)
		}
	}
}
