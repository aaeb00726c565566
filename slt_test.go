package rellab_test

import (
	"database/sql"
	"path/filepath"
	"testing"

	"github.com/rellab-db/rellab/internal/testing/sqllogictest"
)

func openSQL(t *testing.T, dsn string) *sql.DB {
	t.Helper()
	db, err := sql.Open("rellab", dsn)
	must(t, err)
	t.Cleanup(func() { must(t, db.Close()) })
	return db
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestSQL(t *testing.T) {
	paths, err := filepath.Glob("testdata/*.slt")
	if len(paths) == 0 {
		t.Fatal("no test files", err)
	}
	for _, path := range paths {
		records, err := sqllogictest.ParseFile(path)
		must(t, err)
		for _, optimizer := range []string{"on", "off"} {
			t.Run(filepath.Base(path)+"/optimizer="+optimizer, func(t *testing.T) {
				runner := sqllogictest.Runner{DB: openSQL(t, "")}
				_, err := runner.DB.ExecContext(t.Context(), "SET optimizer = "+optimizer)
				must(t, err)
				for outcome := range runner.Run(t.Context(), records) {
					if outcome.Err != nil {
						t.Error(outcome)
					}
				}
			})
		}
	}
}
