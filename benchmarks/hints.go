package benchmarks

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/rellab-db/rellab/benchmarks/results"
	"github.com/rellab-db/rellab/export/sqltext"
)

// plainAliases are those that the SQL keeps, and that pg_hint_plan reads without quotes.
var plainAliases = regexp.MustCompile(`^[A-Za-z_]\w{0,49}( [A-Za-z_]\w{0,49})+$`)

// hinted returns the query for PostgreSQL, below the hints of pg_hint_plan that give it a trial's join order and estimates.
// Hints name tables by their aliases, so only a query that is one tree of inner joins gets any.
func (m *measuring) hinted(t *trial) string {
	name := "-- " + strings.Join(strings.Fields(m.Name), " ")
	if t.order == nil || len(m.graphs) != 1 || !joinsTables(m.graphs[0].Whole()) || !plainAliases.MatchString(m.graphs[0].Whole().String()) {
		return name + " has no plan, or is no single tree of inner joins with plain aliases.\n"
	}
	sql, err := sqltext.Write(m.plan, sqltext.Postgres)
	if err != nil {
		return name + " cannot be written for PostgreSQL.\n"
	}
	hints := []string{"Leading(" + t.order.String() + ")"}
	for _, p := range m.out.SubPlans {
		if estimate := p.Estimates[t.estimator]; p.Joins > 0 && estimate.Known() {
			hints = append(hints, fmt.Sprintf("Rows(%s #%.0f)", p.Tables, max(1, float64(estimate))))
		}
	}
	// The name comes last, since pg_hint_plan looks for no hint after another comment.
	return "/*+\n" + strings.Join(hints, "\n") + "\n*/\n" + sql + " " + name + "\n;\n"
}

var unfitForNames = regexp.MustCompile(`[^\w.+-]+`)

// writeHints writes a file for each variant, if the run has hints.
func writeHints(run *results.Run, folder string) (err error) {
	const header = "LOAD 'pg_hint_plan';\nSET join_collapse_limit = 1000;\nSET from_collapse_limit = 1000;\nSET geqo = off;\n"
	for i := range run.Queries[0].Hinted {
		parts := []string{header}
		for _, q := range run.Queries {
			parts = append(parts, q.Hinted[i])
		}
		name := fmt.Sprintf("%d-%.80s.sql", i+1, unfitForNames.ReplaceAllString(run.Queries[0].Results[i].Label(), "-"))
		err = errors.Join(err, os.MkdirAll(folder, 0o750), results.WriteFile(filepath.Join(folder, name), []byte(strings.Join(parts, "\n"))))
	}
	return err
}
