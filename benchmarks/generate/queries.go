package generate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/rellab-db/rellab"
	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/benchmarks/internal/joingraph"
	"github.com/rellab-db/rellab/benchmarks/internal/truth"
	"github.com/rellab-db/rellab/benchmarks/workload"
	"github.com/rellab-db/rellab/internal/hashing"
)

// Queries describes queries that count joins of a DB's own tables. Each is built around one row of its result, which a random
// walk along the keys finds, so none is empty. A zero field has the default that its comment names.
type Queries struct {
	Count int
	Seed  uint64
	// A query joins from MinTables (2) to MaxTables (12), and its join has at most MaxRows (100 million).
	MinTables, MaxTables int
	MaxRows              float64
	// Joins are equalities such as "edge.target = edge.source". By default they are the declared foreign keys, or if there
	// are none, those that are discovered.
	Joins []string
	// Found, if set, is told the joins before any query is made.
	Found func(joins []string)
}

// Query is one that was generated.
type Query struct {
	workload.Query
	// Template is the same for queries that join the same tables in the same way.
	Template uint64
}

// Split returns the queries for training and those for testing, which have no template in common. About a fraction of the
// templates are for testing. Which they are depends only on the fraction, and so is the same for any seed.
func Split(queries []Query, fraction float64) (training, test []Query) {
	const steps = 1 << 20
	for _, q := range queries {
		if float64(hashing.Mix(q.Template, 0)%steps) < fraction*steps {
			test = append(test, q)
		} else {
			training = append(training, q)
		}
	}
	return training, test
}

// Generate returns Count different queries, each on one line and in PostgreSQL's dialect.
func (q Queries) Generate(ctx context.Context, db *rellab.DB) (queries []Query, err error) {
	const mostTables, mostFailures = 30, 2000
	q.MaxTables, q.MaxRows = cmp.Or(q.MaxTables, 12), cmp.Or(q.MaxRows, 100e6)
	if q.MinTables = cmp.Or(q.MinTables, 2); q.Count < 1 || q.MinTables < 2 || q.MinTables > q.MaxTables || q.MaxTables > mostTables || !(q.MaxRows >= 1) {
		return nil, fmt.Errorf("the count and the most rows must be positive, and the tables of a query from 2 to %d, the least first; they are from %d to %d",
			mostTables, q.MinTables, q.MaxTables)
	}
	g := &generator{Queries: q, db: db.Session(), random: rand.New(rand.NewPCG(q.Seed, 2)), counter: truth.Counter{Statistics: db.Statistics()}}
	if err := g.db.Set("dialect", "postgres"); err != nil {
		return nil, err
	} else if g.schema, err = schemaOf(ctx, g.db, q.Joins); err != nil {
		return nil, err
	} else if q.Found != nil {
		q.Found(g.schema.joins())
	}
	seen := make(map[string]bool)
	for failures := 0; len(queries) < q.Count; failures++ {
		if failures > mostFailures {
			return nil, fmt.Errorf("only %d different queries were found that join %d to %d tables and have 1 to %.0f rows", len(queries), q.MinTables, q.MaxTables, q.MaxRows)
		}
		made, err := g.next(ctx)
		if err != nil {
			return nil, err
		} else if made != nil && !seen[made.SQL] {
			made.Name = fmt.Sprint("q", len(queries)+1)
			queries, seen[made.SQL], failures = append(queries, *made), true, 0
		}
	}
	return queries, nil
}

type generator struct {
	Queries
	db      *rellab.DB
	schema  *schema
	random  *rand.Rand
	namer   joingraph.Namer
	counter truth.Counter
}

// next returns a query, or nil if this attempt has failed. A join that is too large gets more filters.
func (g *generator) next(ctx context.Context) (*Query, error) {
	const rounds = 4
	w := g.schema.walk(g.random, g.MinTables+g.random.IntN(g.MaxTables-g.MinTables+1))
	if len(w.uses) < g.MinTables {
		return nil, ctx.Err()
	}
	for range rounds {
		w.addFilters(g.random)
		sql := w.sql()
		rows, err := g.count(ctx, sql)
		switch {
		case errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil, err == nil && rows == 0:
			return nil, nil
		case err != nil:
			return nil, err
		case rows <= g.MaxRows:
			return &Query{workload.Query{SQL: sql, Published: &rows}, w.template()}, nil
		}
	}
	return nil, nil
}

// count returns the rows of a query's join. It gives up on a cycle that would take minutes.
func (g *generator) count(ctx context.Context, sql string) (float64, error) {
	ctx, cancel := context.WithTimeout(ctx, 30*time.Second)
	defer cancel()
	defer g.namer.Forget()
	plan, err := g.db.SQL(sql).BuildContext(ctx)
	if err != nil {
		return 0, err
	}
	plan = algebra.Transform(plan, func(r algebra.Rel) algebra.Rel {
		scan, ok := r.(*algebra.Scan)
		if !ok {
			return r
		}
		inMemory := *scan
		inMemory.Table = g.schema.tables[slices.IndexFunc(g.schema.tables, func(t *table) bool { return slices.Equal(t.path, scan.Place.Path) })].Resident
		_, err = g.namer.Fingerprint(ctx, inMemory.Table)
		return &inMemory
	})
	if err != nil {
		return 0, err
	}
	return g.counter.Count(ctx, g.namer.Graphs(plan)[0].Whole())
}
