// Package testdb makes databases and plans from SQL, for the tests of packages that work on plans.
package testdb

import (
	"testing"

	"github.com/rellab-db/rellab"
	"github.com/rellab-db/rellab/algebra"
)

// Open returns a database in memory that has run a script, which may be empty.
func Open(t *testing.T, script string) *rellab.DB {
	t.Helper()
	db, err := rellab.Open()
	if err == nil && script != "" {
		_, err = db.Exec(t.Context(), script)
	}
	if err != nil {
		t.Fatal(err)
	}
	return db
}

// Plan returns the plan of a query as it is written, before any rewrite.
func Plan(t *testing.T, db *rellab.DB, query string) algebra.Rel {
	t.Helper()
	plan, err := db.SQL(query).Build()
	if err != nil {
		t.Fatal(err)
	}
	return plan
}
