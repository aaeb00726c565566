// Package subplans holds the true counts of a workload's sub-plans against DuckDB's, and races the two.
package subplans

import (
	"bytes"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/rellab-db/rellab"
	"github.com/rellab-db/rellab/benchmarks"
	"github.com/rellab-db/rellab/benchmarks/internal/joingraph"
	"github.com/rellab-db/rellab/benchmarks/internal/truth"
	"github.com/rellab-db/rellab/benchmarks/peers/duck"
	"github.com/rellab-db/rellab/benchmarks/workload"
)

// Track has the same tables in memory in both engines.
type Track struct {
	rellab *rellab.DB
	duck   *sql.DB
}

// Open loads the CSV files of a folder.
func Open(ctx context.Context, folder string) (t Track, err error) {
	paths, err := filepath.Glob(filepath.Join(folder, "*.csv"))
	if err != nil || len(paths) == 0 {
		return t, fmt.Errorf("%s has no CSV files", folder)
	}
	if t.rellab, err = rellab.Open("?files=any"); err != nil {
		return t, err
	}
	if t.duck, err = duck.Open(0); err != nil {
		return t, err
	}
	for _, path := range paths {
		name := strings.ReplaceAll(strings.TrimSuffix(filepath.Base(path), ".csv"), `"`, `""`)
		if err := t.Exec(ctx, fmt.Sprintf(`CREATE TABLE "%s" AS SELECT * FROM '%s'`, name, strings.ReplaceAll(path, "'", "''"))); err != nil {
			return t, errors.Join(err, t.Close())
		}
	}
	return t, duck.Pack(ctx, t.duck)
}

// Exec runs a statement in both engines.
func (t Track) Exec(ctx context.Context, statement string) error {
	_, ourErr := t.rellab.Exec(ctx, statement)
	_, duckErr := t.duck.ExecContext(ctx, statement)
	return errors.Join(ourErr, duckErr)
}

// Close closes DuckDB.
func (t Track) Close() error { return t.duck.Close() }

// SubPlans returns the different sub-plans of some queries, as rellab bench subplans writes them.
func (t Track) SubPlans(ctx context.Context, queries []workload.Query) ([]string, error) {
	var text bytes.Buffer
	err := benchmarks.WriteSubPlans(ctx, t.rellab, benchmarks.Config{Queries: queries}, &text)
	seen := make(map[string]bool)
	return slices.DeleteFunc(slices.Collect(strings.Lines(text.String())), func(line string) bool {
		repeated := seen[line]
		seen[line] = true
		return repeated
	}), err
}

// Times are of all the queries together, from their text to their counts.
type Times struct {
	// Counter is for one new counter of package truth, and SQL for rellab running each query by itself.
	Counter, SQL, Duck time.Duration
}

// Race runs queries that each count the rows of a join. It returns an error if two counts differ.
func (t Track) Race(ctx context.Context, queries []string) (times Times, err error) {
	counter, namer := truth.Counter{Statistics: t.rellab.Statistics()}, new(joingraph.Namer)
	var want []float64
	for _, runner := range []struct {
		time  *time.Duration
		count func(query string) (float64, error)
	}{
		{&times.Duck, func(query string) (rows float64, err error) {
			err = t.duck.QueryRowContext(ctx, query).Scan(&rows)
			return rows, err
		}},
		{&times.SQL, func(query string) (float64, error) {
			rows, err := rellab.Collect[int64](ctx, t.rellab, t.rellab.SQL(query))
			return float64(append(rows, 0)[0]), err
		}},
		{&times.Counter, func(query string) (float64, error) {
			plan, err := t.rellab.SQL(query).Build()
			if err != nil {
				return 0, err
			}
			return counter.Count(ctx, namer.Graphs(plan)[0].Whole())
		}},
	} {
		start := time.Now()
		for i, query := range queries {
			rows, err := runner.count(query)
			if len(want) == i {
				want = append(want, rows)
			}
			if err != nil || rows != want[i] {
				return times, errors.Join(err, fmt.Errorf("%s\nhas %.0f rows, and %.0f in DuckDB", query, rows, want[i]))
			}
		}
		*runner.time = time.Since(start)
	}
	return times, nil
}
