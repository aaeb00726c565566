package benchmarks

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/rellab-db/rellab"
	"github.com/rellab-db/rellab/adapter/memory"
	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/benchmarks/internal/joingraph"
	"github.com/rellab-db/rellab/benchmarks/internal/synthetic"
	"github.com/rellab-db/rellab/benchmarks/internal/system"
	"github.com/rellab-db/rellab/benchmarks/internal/truth"
	"github.com/rellab-db/rellab/benchmarks/workload"
	"github.com/rellab-db/rellab/catalog"
	"github.com/rellab-db/rellab/cost"
	"github.com/rellab-db/rellab/internal/logical"
	"github.com/rellab-db/rellab/rewrite"
	"github.com/rellab-db/rellab/rewrite/engine"
	"github.com/rellab-db/rellab/rewrite/joinorder"
	"github.com/rellab-db/rellab/sqlfront/ast"
	"github.com/rellab-db/rellab/stats"
	"github.com/rellab-db/rellab/vecexec"
)

// session is a workload that is bound to its data.
type session struct {
	Config
	db      *rellab.DB
	queries []*query
	// current is the query that is being measured.
	current *query
	// tables are those that the queries read, and data is the sum of their fingerprints.
	tables []*catalog.Table
	data   joingraph.Key
	// fileTables names those of them that the DB reads from files.
	fileTables map[string]bool
	// inputs has hashes of whatever else the results depend on, such as files of estimates.
	inputs []joingraph.Key
	notes  []string

	namer     joingraph.Namer
	counter   *truth.Counter
	execution vecexec.Options
	// factories has the estimators, in their order.
	factories []stats.Factory
	// recalled adds up the times of the answers that were not asked for again.
	recalled time.Duration
	// startups adds up the times that programs took until their first answers, which are no part of estimating.
	startups time.Duration
	programs []*program
	systems  map[string]*system.System
	// lifetime is the run's context, for work that several plannings share.
	lifetime context.Context //nolint:containedctx // a session lasts as long as its run
}

// query is one query of the workload. If it has an err it has no plan.
type query struct {
	workload.Query
	plan   algebra.Rel
	graphs []*joingraph.Graph
	err    error
}

// maxSubPlans is the limit for one tree of joins. A star of 16 tables is within it.
const maxSubPlans = 50_000

func (q *query) subPlans() (all []joingraph.SubPlan) {
	for _, g := range q.graphs {
		all = append(all, g.Connected(maxSubPlans)...)
	}
	return all
}

func (q *query) describe(p joingraph.SubPlan) (joingraph.Description, error) {
	description, err := p.Describe()
	description.Query, description.QuerySQL = q.Name, q.SQL
	return description, err
}

// largest returns the graph with the most inputs, or nil.
func (q *query) largest() *joingraph.Graph {
	if len(q.graphs) == 0 {
		return nil
	}
	return slices.MaxFunc(q.graphs, func(a, b *joingraph.Graph) int { return len(a.Inputs) - len(b.Inputs) })
}

func open(ctx context.Context, db *rellab.DB, config Config) (_ *session, err error) {
	programs, err := config.chooseVariants()
	if err != nil {
		return nil, err
	} else if err := config.complete(); err != nil {
		return nil, err
	}
	s := &session{Config: config, db: db, programs: programs, lifetime: ctx, execution: vecexec.Options{Threads: config.Threads, Memory: &vecexec.Memory{Limit: config.MemoryLimit}}}
	s.counter = &truth.Counter{Statistics: db.Statistics(), Options: s.execution}
	if config.Cache != "" {
		s.counter.Cache, err = truth.OpenCache(config.Cache)
		if err != nil {
			s.notes = append(s.notes, fmt.Sprintf("True counts are not kept: %v.", err))
			s.counter.Cache = truth.Cache{}
		}
	}
	return s, s.attach(ctx, s.Queries)
}

// attach binds some queries to the data as it is now.
func (s *session) attach(ctx context.Context, queries []workload.Query) error {
	s.queries, s.data, s.namer = nil, joingraph.Key{}, joingraph.Namer{}
	if err := s.bind(ctx, queries); err != nil {
		return err
	}
	if err := s.load(ctx); err != nil {
		return err
	}
	for _, table := range s.tables {
		key, err := s.namer.Fingerprint(ctx, table)
		if err != nil {
			return fmt.Errorf("table %s: %w", table.Name, err)
		}
		s.data = s.data.Plus(key)
	}
	s.findGraphs(ctx)
	return ctx.Err()
}

// bind builds the plans. Statements that make and drop views are run, and others that are no queries are left out.
func (s *session) bind(ctx context.Context, queries []workload.Query) error {
	now, skipped := time.Now(), 0
	for _, written := range queries {
		q := &query{Query: written}
		script, err := s.db.PrepareIn(ctx, rellab.SQL, q.Name, q.SQL)
		switch {
		case err != nil:
		case len(script) != 1:
			err = fmt.Errorf("%s: expected one statement, but found %d", q.Name, len(script))
		case script[0].IsQuery():
			q.plan, err = script[0].Relation().BuildContext(ctx)
		case !changesViews(script[0].Statement):
			skipped++
			continue
		default:
			_, err = script.Run(ctx)
			if err == nil {
				continue
			}
		}
		q.err = err
		if err == nil {
			q.plan = logical.FixClock(q.plan, now)
		}
		s.queries = append(s.queries, q)
	}
	if skipped > 0 {
		s.notes = append(s.notes, fmt.Sprintf("Statements of the workload that are no queries, and were left out: %d.", skipped))
	}
	if len(s.queries) == 0 {
		return fmt.Errorf("none of the workload's %d statements is a query", len(queries))
	} else if !slices.ContainsFunc(s.queries, func(q *query) bool { return q.err == nil }) {
		return fmt.Errorf("no query of the workload can be planned on this data; the first error is:\n%w", s.queries[0].err)
	}
	return nil
}

func changesViews(statement ast.Statement) bool {
	_, creates := statement.(*ast.CreateView)
	drop, drops := statement.(*ast.Drop)
	return creates || drops && (drop.Kind == "VIEW" || drop.Kind == "MATERIALIZED VIEW")
}

// load makes the plans read copies in memory in place of files, and generated tables in place of empty ones. The DB stays as it is.
func (s *session) load(ctx context.Context) (err error) {
	byPlace := make(map[string]*catalog.Table)
	s.fileTables = make(map[string]bool)
	s.replaceTables(func(scan *algebra.Scan) *catalog.Table {
		_, resident := scan.Table.Source.(catalog.Resident)
		if !resident && scan.Place.File == "" && len(scan.Place.Path) == 1 {
			s.fileTables[scan.Place.Path[0]] = true
		}
		if resident || s.KeepFiles || err != nil {
			return scan.Table
		}
		// A file that a query names may be a new table each time.
		place := fmt.Sprintf("%p", scan.Table)
		if scan.Place.File == "" {
			place = fmt.Sprintf("%q", scan.Place.Path)
		}
		if byPlace[place] == nil {
			byPlace[place], err = memory.Copy(ctx, scan.Table.Name, scan.Table)
			if err != nil {
				return scan.Table
			}
			byPlace[place].Order = scan.Table.Order
		}
		return byPlace[place]
	})
	empty := slices.DeleteFunc(slices.Clone(s.tables), func(t *catalog.Table) bool {
		resident, ok := t.Source.(catalog.Resident)
		return !ok || resident.Snapshot().Len > 0
	})
	if err != nil || len(empty) == 0 {
		return err
	}
	if s.Fill == 0 {
		s.notes = append(s.notes, fmt.Sprintf("%d of the workload's %d tables have no rows; --fill generates some.", len(empty), len(s.tables)))
		return nil
	}
	s.findGraphs(ctx)
	var graphs []*joingraph.Graph
	for _, q := range s.queries {
		graphs = append(graphs, q.graphs...)
	}
	filled, err := synthetic.Fill(ctx, empty, graphs, s.Fill, s.Seed)
	s.replaceTables(func(scan *algebra.Scan) *catalog.Table {
		if table := filled[scan.Table]; table != nil {
			return table
		}
		return scan.Table
	})
	s.Generated = true
	s.Data += fmt.Sprintf(" (%d tables filled with about %d generated rows or fewer)", len(empty), s.Fill)
	return err
}

// replaceTables also notes the tables that are then read.
func (s *session) replaceTables(replacement func(*algebra.Scan) *catalog.Table) {
	s.tables = nil
	var replace func(algebra.Rel) algebra.Rel
	replace = func(r algebra.Rel) algebra.Rel {
		scan, ok := r.(*algebra.Scan)
		if !ok {
			return algebra.MapInputs(r, replace)
		}
		table := replacement(scan)
		if !slices.Contains(s.tables, table) {
			s.tables = append(s.tables, table)
		}
		return scanOf(table, scan)
	}
	for _, q := range s.queries {
		if q.err == nil {
			q.plan = algebra.MapPlans(q.plan, replace)
		}
	}
}

// scanOf returns the same scan of another table with the same columns and keys.
func scanOf(table *catalog.Table, scan *algebra.Scan) *algebra.Scan {
	if table == scan.Table {
		return scan
	}
	other := *scan
	other.Table = table
	return &other
}

// pushingRules spare a plan the rows of its joins, and orderingRules make the choices about joins.
var (
	pushingRules  = []string{"aggregate-through-joins", "aggregate-eagerly", "use-multiway-join"}
	orderingRules = []string{joinorder.OrderJoins.Name, joinorder.ChooseBuildSide.Name}
)

// simplified returns a plan as it is before its joins are ordered.
func (s *session) simplified(ctx context.Context, plan algebra.Rel, rules RuleSet) (algebra.Rel, error) {
	return rewrite.Optimizer{Extra: rules.Extra}.Optimize(ctx, plan, engine.Options{
		Costs: s.usualCosts(ctx), Disabled: slices.Concat(rules.disabled(), pushingRules, orderingRules),
	})
}

func (s *session) usualCosts(ctx context.Context) *cost.Model {
	return cost.NewModel(stats.NewEstimator(ctx, s.db.Statistics()))
}

func (s *session) findGraphs(ctx context.Context) {
	s.namer.Forget()
	for _, q := range s.queries {
		if q.err != nil {
			continue
		}
		q.err = guarded(ctx, s.Timeout, func(ctx context.Context) error {
			plan, err := s.simplified(ctx, q.plan, RuleSet{})
			if err == nil {
				q.graphs = s.namer.Graphs(plan)
			}
			return err
		})
	}
}
