// Package fuzz holds rellab's answers to generated queries against DuckDB's, and against its own unoptimized plans.
package fuzz

import (
	"context"
	"database/sql"
	"fmt"

	"github.com/rellab-db/rellab/benchmarks/peers/duck"
	"github.com/rellab-db/rellab/benchmarks/peers/oracle"
	_ "github.com/rellab-db/rellab/benchmarks/peers/subject" // registers the driver
	"github.com/rellab-db/rellab/internal/testing/sqlgen"
)

// Open is the sqlgen.Opener of a judge that asks DuckDB too.
func Open(setup []string) (sqlgen.Judge, error) {
	self, err := sqlgen.OpenSelf(setup)
	if err != nil {
		return nil, err
	}
	j := &judge{Self: self, setup: setup}
	return j, j.openDuck()
}

type judge struct {
	*sqlgen.Self
	setup []string
	duck  *sql.DB
}

func (j *judge) openDuck() (err error) {
	if j.duck, err = duck.Open(1); err != nil {
		return err
	}
	j.duck.SetMaxOpenConns(1)
	for i := 0; i < len(j.setup) && err == nil; i++ {
		_, err = j.duck.ExecContext(context.Background(), j.setup[i])
	}
	return err
}

func (j *judge) Close() {
	j.Self.Close()
	_ = j.duck.Close()
}

// Check counts a query as judged only if DuckDB answers it. DuckDB has faults too, so
// rellab is wrong only if it differs from DuckDB both with and without DuckDB's optimizer.
func (j *judge) Check(query string) (judged bool, wrong error) {
	if judged, wrong := j.Self.Check(query); !judged || wrong != nil {
		return judged, wrong
	}
	ctx, cancel := context.WithTimeout(context.Background(), 5*sqlgen.Timeout)
	defer cancel()
	got, err := oracle.Fetch(ctx, j.DB, query)
	if err != nil {
		return true, err
	}
	for _, pragma := range []string{"PRAGMA enable_optimizer", "PRAGMA disable_optimizer"} {
		if _, err := j.duck.ExecContext(ctx, pragma); err != nil { // an internal error has closed it
			_ = j.duck.Close()
			return false, j.openDuck()
		}
		want, err := oracle.Fetch(ctx, j.duck, query)
		if err != nil {
			return false, nil
		}
		wrong = oracle.Check(ctx, j.duck, query, want, got)
		if wrong == nil {
			return true, nil
		}
	}
	return true, fmt.Errorf("against DuckDB: %w", wrong)
}
