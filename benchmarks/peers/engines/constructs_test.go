package engines_test

import (
	"cmp"
	"database/sql"
	_ "embed"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/rellab-db/rellab"
	"github.com/rellab-db/rellab/benchmarks/peers/engines"
	"github.com/rellab-db/rellab/benchmarks/peers/oracle"
	"github.com/rellab-db/rellab/export/sqltext"
	"github.com/rellab-db/rellab/internal/pgserver"
)

//go:embed testdata/constructs.sql
var constructs string

// TestConstructs holds the SQL that is lowered to other operators, such as PIVOT and ASOF JOIN, against an engine
// that has it. It also runs the translation of each query in each engine.
func TestConstructs(t *testing.T) {
	setup, cases, _ := strings.Cut(constructs, "\n\n")
	for _, name := range []string{"duckdb", "postgres", "sqlite"} {
		t.Run(name, func(t *testing.T) {
			engine, err := engines.Start(t.Context(), name, "")
			if errors.Is(err, pgserver.ErrMissing) {
				t.Skip(err)
			} else if err != nil {
				t.Fatal(err)
			}
			defer engine.Close()
			for _, optimizer := range []string{"on", "off"} {
				db, err := rellab.Open("?files=any")
				if err == nil {
					_, err = db.Exec(t.Context(), setup+"; SET optimizer = "+optimizer)
				}
				if err == nil {
					err = engine.Load(t.Context(), db)
				}
				if err != nil {
					t.Fatal(err)
				}
				own := sql.OpenDB(db.Connector())
				for _, line := range strings.Split(strings.TrimSpace(cases), "\n")[1:] {
					judge, texts, _ := strings.Cut(line, ": ")
					query, reference, _ := strings.Cut(texts, " => ")
					if judge == name {
						compareWith(t, engine.Pool, own, query, cmp.Or(reference, query))
					}
					err := engine.Check(t.Context(), db, query)
					if _, isRefused := errors.AsType[*sqltext.UnsupportedError](err); isRefused {
						t.Logf("%s\n%v", query, err)
					} else if err != nil {
						t.Errorf("the translation of %s\n%v", query, err)
					}
				}
				_ = own.Close()
			}
		})
	}
}

func compareWith(t *testing.T, engine, own *sql.DB, query, reference string) {
	t.Helper()
	want, theirs := oracle.Fetch(t.Context(), engine, reference)
	got, ours := oracle.Fetch(t.Context(), own, query)
	if err := errors.Join(theirs, ours); err != nil {
		t.Errorf("%s\n%v", query, err)
	} else if err := oracle.Check(t.Context(), engine, reference, want, got); err != nil {
		t.Errorf("%s\n%v", query, err)
	}
	if strings.Contains(query, "PIVOT") && !strings.Contains(query, "t + 1") && !slices.Equal(got.Columns, want.Columns) {
		t.Errorf("%s\ngot the columns %q, want %q", query, got.Columns, want.Columns)
	}
}
