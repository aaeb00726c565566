package benchmarks

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"time"

	"github.com/rellab-db/rellab/benchmarks/results"
	"github.com/rellab-db/rellab/benchmarks/workload"
	"github.com/rellab-db/rellab/export/sqltext"
	"github.com/rellab-db/rellab/stats"
)

// openEstimators makes each estimator ready for the data as it is now. It returns what the statistics of those within this
// process take to build and to keep.
func (s *session) openEstimators(ctx context.Context) (all []results.Statistics, _ error) {
	if err := s.startSystems(ctx); err != nil {
		return nil, err
	}
	s.factories = nil
	for _, e := range s.Estimators {
		if e.open == nil {
			return nil, errors.New("the estimator " + e.Name + " must come from Named, Own, OfSubPlans or FromFile")
		}
		factory, err := e.open(s)
		if err != nil {
			return nil, err
		}
		built := results.Statistics{Estimator: e.Name, BuildMS: results.None(), Bytes: results.None()}
		if e.statistics == nil && !e.needsCounts {
			built.BuildMS, built.Bytes = s.weigh(ctx, factory)
		}
		s.factories, all = append(s.factories, factory), append(all, built)
	}
	return all, nil
}

// weigh has an estimator estimate each query twice, starting from no statistics. They are built where they are first
// needed, so their time is the difference between the two rounds, and their size is what the heap has gained.
func (s *session) weigh(ctx context.Context, factory stats.Factory) (ms, bytes results.Number) {
	estimateAll := func(cache *stats.Cache) results.Number {
		start := time.Now()
		err := guarded(ctx, patience*s.Timeout, func(ctx context.Context) error {
			for _, s.current = range s.queries {
				estimator := factory(ctx, cache)
				for _, g := range s.current.graphs {
					g.Ask(estimator)(g.All())
				}
			}
			return ctx.Err()
		})
		if s.namer.Forget(); err != nil {
			return results.None()
		}
		return results.Number(milliseconds(time.Since(start)))
	}
	cache, before := new(stats.Cache), liveBytes()
	cold := estimateAll(cache)
	if !cold.Known() {
		return cold, cold
	}
	ms, bytes = max(0, cold-estimateAll(cache)), results.Number(max(0, liveBytes()-before))
	runtime.KeepAlive(cache)
	estimateAll(s.db.Statistics()) // The time of no later estimate then includes any building.
	return ms, bytes
}

func liveBytes() float64 {
	var memory runtime.MemStats
	runtime.GC()
	runtime.GC() // The first only moves what pools hold.
	runtime.ReadMemStats(&memory)
	return float64(memory.HeapAlloc)
}

// withOutsideStatistics adds what the programs and the other systems have reported by now.
func (s *session) withOutsideStatistics(all []results.Statistics) []results.Statistics {
	for i, e := range s.Estimators {
		if e.statistics != nil {
			all[i].BuildMS, all[i].Bytes = e.statistics(s)
		}
	}
	return all
}

// measureAfterInserts runs the script of inserts, and measures the estimates again. The other systems get the new tables
// and analyze them. A program goes on running, and is told nothing. Files cannot be changed, so copies in memory take their place.
func (s *session) measureAfterInserts(ctx context.Context) (_ *results.Run, err error) {
	var queries []workload.Query
	for _, q := range s.queries {
		queries = append(queries, q.Query)
		queries[len(queries)-1].Published = nil
	}
	for name := range s.fileTables {
		if _, err := s.db.Exec(ctx, fmt.Sprintf("CREATE OR REPLACE TABLE %s AS SELECT * FROM %[1]s", sqltext.Postgres.Quote(name))); err != nil {
			return nil, err
		}
	}
	if _, err := s.db.Exec(ctx, s.Inserts); err != nil {
		return nil, err
	} else if err := errors.Join(s.stopSystems(ctx), s.attach(ctx, queries)); err != nil {
		return nil, err
	}
	after := &results.Run{Setup: s.names()}
	statistics, err := s.openEstimators(ctx)
	if err != nil {
		return nil, err
	}
	for _, q := range slices.DeleteFunc(slices.Clone(s.queries), func(q *query) bool { return q.err != nil }) {
		after.Queries = append(after.Queries, s.estimated(ctx, q).out)
	}
	after.Setup.Statistics = s.withOutsideStatistics(statistics)
	return after, ctx.Err()
}
