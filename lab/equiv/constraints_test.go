package equiv

import (
	"strings"
	"testing"
	"time"

	"github.com/rellab-db/rellab"
)

func TestVerdictsObeyChecks(t *testing.T) {
	db := must(rellab.Open())
	must(db.Exec(t.Context(), `
		CREATE TABLE course (id INTEGER PRIMARY KEY CHECK (id >= 100), term TEXT NOT NULL CHECK (term IN ('Fall', 'Spring')));
		CREATE TABLE takes (course INTEGER NOT NULL REFERENCES course, begun INTEGER NOT NULL CHECK (begun > 1701 AND begun < 2100),
			ended INTEGER NOT NULL, CHECK (begun < ended))`))
	for _, p := range []pair{
		{"SELECT id FROM course WHERE term = 'Fall'", "SELECT id FROM course WHERE term <> 'Spring'", Proved},
		{"SELECT course FROM takes WHERE ended > 1000", "SELECT course FROM takes", Proved},
		{"SELECT course FROM takes", "SELECT DISTINCT course FROM takes", Refuted},
		{"SELECT term FROM course JOIN takes ON id = course", "SELECT term FROM course", Refuted},
	} {
		report := must(Check(t.Context(), db.SQL(p.a), db.SQL(p.b), 20*time.Second))
		setup := strings.Join(report.Setup, "\n")
		if _, err := must(rellab.Open()).Exec(t.Context(), setup); err != nil || report.Verdict != p.want {
			t.Errorf("%s against %s: %s, %v\n%s", p.a, p.b, report.Verdict, err, setup)
		}
		if p.want == Refuted && !strings.Contains(setup, "CHECK (begun < ended)") {
			t.Errorf("the constraint is not in\n%s", setup)
		}
	}
}

type pair struct {
	a, b string
	want Verdict
}
