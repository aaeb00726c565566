package calibrate

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/rellab-db/rellab"
	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/cost"
	"github.com/rellab-db/rellab/rewrite"
	"github.com/rellab-db/rellab/rewrite/engine"
	"github.com/rellab-db/rellab/stats"
	"github.com/rellab-db/rellab/vecexec"
	"github.com/rellab-db/rellab/vector"
)

// Options say how much to measure.
type Options struct {
	// Rows is the size of the largest tables. Each plan's time is the best of Runs.
	Rows, Runs int
}

// DefaultOptions take a few seconds.
var DefaultOptions = Options{Rows: 1 << 20, Runs: 5}

// Measure times the plans, on one thread. It keeps a file in the folder for temporary files while it runs.
func Measure(ctx context.Context, options Options) (_ []Measurement, err error) {
	const leastRows, maxRows, maxRuns = 1000, 1 << 25, 1000
	if options.Rows < leastRows || options.Rows > maxRows || options.Runs < 1 || options.Runs > maxRuns {
		return nil, fmt.Errorf("the rows must be from %d to %d, and the runs from 1 to %d", leastRows, maxRows, maxRuns)
	}
	folder, err := os.MkdirTemp("", "rellab-calibrate")
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(folder)) }()
	db, err := rellab.OpenWith(ctx, rellab.Options{AnyFile: true})
	if err != nil {
		return nil, err
	}
	file := "'" + strings.ReplaceAll(filepath.Join(folder, "file.parquet"), "'", "''") + "'"
	if _, err := db.Exec(ctx, tables(options.Rows)+"COPY fact TO "+file+"; CREATE VIEW file AS SELECT * FROM "+file); err != nil {
		return nil, err
	}
	all, cache := probes(), new(stats.Cache)
	plans, measurements := make([]algebra.Rel, len(all)), make([]Measurement, len(all))
	for i, p := range all {
		plans[i], err = p.plan(ctx, db, cache)
		if err == nil {
			measurements[i].counts, err = countSteps(ctx, plans[i])
		}
		measurements[i].Name = p.name
		if err != nil {
			return nil, fmt.Errorf("%s: %w", p.name, err)
		}
	}
	// A plan's runs are far apart, so that one busy moment of the machine cannot spoil them all.
	for round := range options.Runs {
		for i, plan := range plans {
			start := time.Now()
			if _, err := countRows(ctx, plan); err != nil {
				return nil, err
			}
			if elapsed := time.Since(start); round == 0 || elapsed < measurements[i].Time {
				measurements[i].Time = elapsed
			}
		}
	}
	return measurements, nil
}

func (p probe) plan(ctx context.Context, db *rellab.DB, cache *stats.Cache) (algebra.Rel, error) {
	plan, err := db.SQL(p.query).BuildContext(ctx)
	if err != nil {
		return nil, err
	}
	costs := cost.NewModel(stats.NewEstimator(ctx, cache))
	plan, err = rewrite.Optimize(ctx, plan, engine.Options{Costs: costs, Disabled: []string{"aggregate-eagerly"}})
	if err != nil || p.adapt == nil {
		return plan, err
	}
	var adapted func(algebra.Rel) algebra.Rel
	adapted = func(r algebra.Rel) algebra.Rel { return p.adapt(algebra.MapInputs(r, adapted)) }
	return adapted(plan), nil
}

// countSteps returns the plan's cost under each weight alone, with true cardinalities.
func countSteps(ctx context.Context, plan algebra.Rel) (counts []float64, failure error) {
	known := make(map[uint64]float64)
	truth := stats.EstimatorFunc(func(r algebra.Rel) float64 {
		rows, ok := known[r.Props().Hash]
		if !ok && failure == nil {
			rows, failure = countRows(ctx, r)
			known[r.Props().Hash] = rows
		}
		return rows
	})
	for step := range new(cost.Weights).All() {
		model := &cost.Model{Estimator: truth}
		*model.Weights.All()[step] = 1
		counts = append(counts, model.OfPlan(plan).Total())
	}
	return counts, failure
}

func countRows(ctx context.Context, plan algebra.Rel) (rows float64, _ error) {
	err := vecexec.Run(ctx, plan, vecexec.Options{Threads: 1}, func(chunk *vector.Chunk) error {
		rows += float64(chunk.Len)
		return nil
	})
	return rows, err
}
