package fuzz_test

import (
	"testing"

	"github.com/rellab-db/rellab/benchmarks/peers/fuzz"
	"github.com/rellab-db/rellab/internal/testing/sqlgen"
)

func TestGeneratedQueries(t *testing.T) {
	const first, seeds = 100, 40
	judged := 0
	for seed := range uint64(seeds) {
		n, err := sqlgen.Search(first+seed, fuzz.Open)
		judged += n
		if err != nil {
			t.Fatal(err)
		}
	}
	if tried := seeds * sqlgen.QueriesPerSeed; judged < tried*2/3 {
		t.Errorf("both engines answered only %d of %d queries", judged, tried)
	}
}

func TestLargeTablesOfExtremes(t *testing.T) {
	const seeds = 16
	duck, err := fuzz.DuckDB()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = duck.DB.Close() })
	x := sqlgen.Extremes{FewestRows: 5000, MostRows: 500_000, Queries: 20, Oracle: duck}
	var total sqlgen.Tally
	for seed := range uint64(seeds) {
		tally, err := x.Search(t.Context(), seed)
		total.Add(tally)
		if err != nil {
			t.Fatal(err)
		}
	}
	if total.Oracle < seeds*x.Queries*2/3 {
		t.Errorf("both engines answered too few queries: %+v", total)
	}
}
