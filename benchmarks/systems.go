package benchmarks

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"time"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/benchmarks/internal/joingraph"
	"github.com/rellab-db/rellab/benchmarks/internal/keys"
	"github.com/rellab-db/rellab/benchmarks/internal/system"
	"github.com/rellab-db/rellab/benchmarks/results"
	"github.com/rellab-db/rellab/catalog"
	"github.com/rellab-db/rellab/rewrite/joinorder"
	"github.com/rellab-db/rellab/stats"
)

var systemNames = []string{"postgres", "duckdb"}

// Indexes says which the other systems get. Keys are the declared ones, or else those that are discovered.
type Indexes string

// The choices, which are those of Leis et al.
const (
	NoIndexes   Indexes = "none"
	PrimaryKeys Indexes = "primary"
	// AllKeys adds the foreign keys.
	AllKeys Indexes = "all"
)

// startSystems starts those that the estimators name, and loads the tables into them.
func (s *session) startSystems(ctx context.Context) (err error) {
	var tables []system.Table
	s.systems = make(map[string]*system.System)
	for _, e := range s.Estimators {
		var started *system.System
		switch threads := cmp.Or(s.Threads, runtime.GOMAXPROCS(0)); e.system {
		case "":
			continue
		case "postgres":
			started, err = system.Postgres(ctx, s.Postgres, threads)
		case "duckdb":
			started, err = system.DuckDB(ctx, s.DuckDB, threads)
		}
		if err != nil {
			return err
		}
		s.systems[e.system] = started
		if tables == nil {
			if tables, err = s.tablesWithIndexes(ctx); err != nil {
				return err
			}
		}
		if err := started.Load(ctx, tables); err != nil {
			return err
		}
	}
	return nil
}

// stopSystems cleans up even after an interrupt.
func (s *session) stopSystems(ctx context.Context) (err error) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Minute)
	defer cancel()
	for name, started := range s.systems {
		err = errors.Join(err, started.Close(ctx))
		delete(s.systems, name)
	}
	return err
}

func (s *session) tablesWithIndexes(ctx context.Context) (tables []system.Table, _ error) {
	var read []*keys.Table
	for _, table := range s.tables {
		tables = append(tables, system.Table{Table: table})
		if s.Indexes != NoIndexes {
			t, err := keys.Read(ctx, table)
			if err != nil {
				return nil, err
			}
			read = append(read, t)
		}
	}
	add := func(on keys.Columns, isUnique bool) {
		t := &tables[slices.Index(read, on.Table)]
		if (isUnique || s.Indexes == AllKeys) && !slices.ContainsFunc(t.Indexes, func(other catalog.Key) bool { return slices.Equal(other.Columns, on.Positions) }) {
			t.Indexes = append(t.Indexes, catalog.Key{Columns: on.Positions, Primary: isUnique})
		}
	}
	for _, t := range read {
		for _, key := range t.Keys {
			add(keys.Columns{Table: t, Positions: key.Columns}, true)
		}
	}
	for _, link := range keys.Links(read) {
		add(link.To, link.ToKey)
		add(link.From, false)
	}
	return tables, nil
}

func estimatorOfSystem(name string) Estimator {
	open := func(s *session) (stats.Factory, error) {
		return s.askingOnce(func(p joingraph.SubPlan) (float64, error) {
			rows := p.Rel()
			explained, _, err := s.explain(name, algebra.Keep(rows, rows.Props().Output[:min(1, len(rows.Props().Output))]), false)
			return explained.Rows, err
		}), nil
	}
	return Estimator{Name: name, system: name, open: open, statistics: func(s *session) (ms, bytes results.Number) {
		if on := s.systems[name]; on.StatisticsBytes > 0 {
			return results.Number(milliseconds(on.StatisticsTime)), results.Number(on.StatisticsBytes)
		}
		return results.None(), results.None()
	}}
}

// explain writes a plan as a system's SQL, and asks how the system would run that.
func (s *session) explain(name string, plan algebra.Rel, forced bool) (explained system.Explanation, statement *system.Statement, err error) {
	if statement, err = s.systems[name].Prepare(s.lifetime, plan, forced); err == nil {
		err = guarded(s.lifetime, s.Timeout, func(ctx context.Context) (err error) {
			explained, err = s.systems[name].Explain(ctx, statement)
			return err
		})
	}
	if err != nil {
		err = fmt.Errorf("%s: %w", name, err)
	}
	return explained, statement, err
}

// following returns the enumerator that joins in another system's order. A table that is not in that order, which the system
// has found needless, is joined last.
func following(name string, order *system.Order) joinorder.Enumerator {
	return func(g *joinorder.Graph) *joinorder.Plan {
		unused := g.Leaves()
		join := func(a, b *joinorder.Plan) *joinorder.Plan {
			if a == nil || b == nil {
				return cmp.Or(a, b)
			}
			joined := g.Join(a, b)
			if joined == nil {
				abort(fmt.Errorf("rellab cannot join in the order of %s, which is %s", name, order))
			}
			return joined
		}
		var follow func(*system.Order) *joinorder.Plan
		follow = func(o *system.Order) (plan *joinorder.Plan) {
			for _, input := range o.Inputs {
				plan = join(plan, follow(input))
			}
			for i := 0; i < len(unused) && o.Scan != nil && plan == nil; i++ {
				if unused[i] != nil && algebra.Contains(g.Relation(i), func(r algebra.Rel) bool { return isSameUse(r, o.Scan) }) {
					plan, unused[i] = unused[i], nil
				}
			}
			return plan
		}
		plan := follow(cmp.Or(order, new(system.Order)))
		for _, leaf := range unused {
			plan = join(plan, leaf)
		}
		return plan
	}
}

func isSameUse(r algebra.Rel, of *algebra.Scan) bool {
	scan, ok := r.(*algebra.Scan)
	return ok && scan.Table == of.Table && scan.Alias == of.Alias
}
