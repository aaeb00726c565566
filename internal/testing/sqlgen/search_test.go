package sqlgen_test

import (
	"errors"
	"strings"
	"testing"

	_ "github.com/rellab-db/rellab"
	"github.com/rellab-db/rellab/internal/testing/sqlgen"
)

func TestOptimizerAndThreadsKeepTheRows(t *testing.T) {
	const seeds = 24
	judged := 0
	for seed := range uint64(seeds) {
		n, err := sqlgen.Search(seed, func(setup []string) (sqlgen.Judge, error) { return sqlgen.OpenSelf(setup) })
		judged += n
		if err != nil {
			t.Fatal(err)
		}
	}
	if tried := seeds * sqlgen.QueriesPerSeed; judged < tried*3/4 {
		t.Errorf("only %d of %d queries ran without an error", judged, tried)
	}
}

// fussy objects to a left join, if there is a NULL in the database.
type fussy struct{ hasNull bool }

func (fussy) Close() {}

func (f fussy) Check(query string) (bool, error) {
	if f.hasNull && strings.Contains(query, "LEFT JOIN") {
		return true, errors.New("objection")
	}
	return true, nil
}

func TestFailuresAreShrunk(t *testing.T) {
	_, err := sqlgen.Search(2, func(setup []string) (sqlgen.Judge, error) {
		return fussy{strings.Contains(strings.ReplaceAll(strings.Join(setup, ""), "NOT NULL", ""), "NULL")}, nil
	})
	var failure *sqlgen.Failure
	if !errors.As(err, &failure) {
		t.Fatalf("got %v, want a failure", err)
	}
	if len(failure.Query) > 250 || strings.Contains(strings.Join(failure.Setup, ""), "), (") {
		t.Errorf("not shrunk: %v", failure)
	}
}
