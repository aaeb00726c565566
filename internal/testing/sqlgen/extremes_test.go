//go:build unix

package sqlgen_test

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	_ "github.com/jackc/pgx/v5/stdlib"
	_ "modernc.org/sqlite"

	"github.com/rellab-db/rellab/internal/testing/sqlgen"
	"github.com/rellab-db/rellab/internal/testing/testpostgres"
	"github.com/rellab-db/rellab/vector"
)

// searchExtremes tries each place, with and without a memory limit, and returns what the queries were held against.
func searchExtremes(t *testing.T, x sqlgen.Extremes) (total sqlgen.Tally) {
	t.Helper()
	const seeds = 18
	for seed := range uint64(seeds) {
		tally, err := x.Search(t.Context(), seed)
		total.Add(tally)
		if err != nil {
			t.Fatal(err)
		}
	}
	if total.Unjudged > seeds*x.Queries/5 {
		t.Errorf("too few queries were judged: %+v", total)
	}
	return total
}

func TestLargeTablesGiveTheSameRowsFromEachPlace(t *testing.T) {
	searchExtremes(t, sqlgen.Extremes{FewestRows: 5000, MostRows: 20_000, Queries: 15})
}

func TestExtremesGivePostgreSQLsRows(t *testing.T) {
	pg, err := sqlgen.Postgres(testpostgres.URL(t))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = pg.DB.Close() })
	for _, x := range []sqlgen.Extremes{{MostRows: 300, Queries: 100}, {FewestRows: 5000, MostRows: 100_000, Queries: 15}} {
		x.Oracle, x.Postgres = pg, pg
		if tally := searchExtremes(t, x); tally.Oracle < 10*tally.AsWritten {
			t.Errorf("PostgreSQL answered too few queries: %+v", tally)
		}
	}

	// An oracle that reads its decimals with fewer digits must be found to differ.
	coarse := *pg
	coarse.TypeName = func(t vector.Type) string {
		if t.Scale > 0 {
			return "NUMERIC(38,0)"
		}
		return pg.TypeName(t)
	}
	for seed := uint64(0); seed < 5 && err == nil; seed++ {
		t.Setenv("TMPDIR", readableFolder(t))
		_, err = sqlgen.Extremes{FewestRows: 50, MostRows: 50, Queries: 100, Oracle: &coarse}.Search(t.Context(), seed)
	}
	if _, found := errors.AsType[*sqlgen.Failure](err); !found {
		t.Errorf("got %v, want a failure", err)
	}
}

// readableFolder returns a folder that lasts as long as the test, and that the server's user can read.
func readableFolder(t *testing.T) string {
	t.Helper()
	folder := t.TempDir()
	if err := errors.Join(os.Chmod(folder, 0o755), os.Chmod(filepath.Dir(folder), 0o755)); err != nil {
		t.Fatal(err)
	}
	return folder
}
