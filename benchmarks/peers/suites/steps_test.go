package suites_test

import (
	"testing"

	"github.com/rellab-db/rellab"
	"github.com/rellab-db/rellab/benchmarks/peers/duck"
	"github.com/rellab-db/rellab/benchmarks/peers/suites"
	"github.com/rellab-db/rellab/export"
	"github.com/rellab-db/rellab/internal/testing/testrows"
	"github.com/rellab-db/rellab/rewrite/joinorder"
)

func TestEachStepOfTPCHRunsAsAlgebra(t *testing.T) {
	ctx := t.Context()
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	folder, err := suites.H.Generate(ctx, t.TempDir(), 0.02)
	check(err)
	peer, err := duck.Open(2)
	check(err)
	defer func() { check(peer.Close()) }()
	queries, err := suites.H.Queries(ctx, peer)
	check(err)
	db, err := rellab.Open(folder)
	check(err)
	for _, query := range queries {
		want, err := testrows.Sorted(ctx, db, query.SQL)
		check(err)
		derivation, err := db.Derive(ctx, db.SQL(query.SQL))
		check(err)
		check(derivation.Optimize(ctx))
		for _, step := range derivation.Steps {
			if step.Rule.Name == joinorder.OrderJoins.Name {
				t.Errorf("query %s has its joins reordered in one jump", query.Name())
			}
			text, err := export.Algebra(step.Plan)
			check(err)
			if got, err := testrows.Sorted(ctx, db, text); got != want || err != nil {
				t.Errorf("query %s after %s gives %.200s, %v; want %.200s\n%s", query.Name(), step.Rule.Name, got, err, want, text)
				break
			}
		}
	}
}
