package system

import (
	"context"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/catalog"
	"github.com/rellab-db/rellab/export/sqltext"
	"github.com/rellab-db/rellab/internal/output"
	"github.com/rellab-db/rellab/vecexec"
	"github.com/rellab-db/rellab/vector"
)

// System is another database system with a copy of some tables. It belongs to one goroutine.
type System struct {
	engine
	// Name is "postgres" or "duckdb", and Description has its version and its settings.
	Name, Description string
	// StatisticsTime is how long it took to gather its statistics, and StatisticsBytes their size. Zero means unknown.
	StatisticsTime  time.Duration
	StatisticsBytes int64

	dialect *sqltext.Dialect
	// showsAliases is set if EXPLAIN does. Otherwise each use of a table within one query reads a copy of its own.
	showsAliases bool
	// keepsBuildSides is set if forcing an order also forces the side that each join builds on.
	keepsBuildSides bool
	tables          []Table
	copies          map[string]bool
}

// engine is what the systems do in different ways.
type engine interface {
	// query runs statements, and passes their rows to any emit. A NULL is nil. If forced is set, joins are in their written order.
	query(ctx context.Context, sql string, forced bool, emit func(cells []*string)) error
	explain(ctx context.Context, sql string, forced bool) (*node, error)
	// copyInto adds the rows of a CSV file with a header.
	copyInto(ctx context.Context, table string, write func(io.Writer) error) error
	// analyze returns the size of the statistics, or zero if it has none to gather.
	analyze(ctx context.Context, tables []string) (bytes int64, _ error)
	// Close removes the tables, and ends the system if it was started for them.
	Close(ctx context.Context) error
}

// Table is one to load, with its indexes.
type Table struct {
	*catalog.Table
	Indexes []catalog.Key
}

// Load copies tables into the system. An index that is marked Primary is unique.
func (s *System) Load(ctx context.Context, tables []Table) error {
	s.tables, s.copies = tables, make(map[string]bool)
	var names []string
	for i, t := range tables {
		name := s.nameOf(i, 1)
		if err := s.load(ctx, name, t); err != nil {
			return fmt.Errorf("%s cannot load the table %s: %w", s.Name, t.Name, err)
		}
		names = append(names, name)
	}
	start := time.Now()
	bytes, err := s.analyze(ctx, names)
	if bytes > 0 {
		s.StatisticsTime, s.StatisticsBytes = time.Since(start), bytes
	}
	return err
}

var unplain = regexp.MustCompile(`[^a-z0-9]+`)

// nameOf returns a name that needs no quotes, for one use of the table at a position.
func (s *System) nameOf(table, use int) string {
	return fmt.Sprintf("t%d_%.30s_%d", table, unplain.ReplaceAllString(strings.ToLower(s.tables[table].Name), ""), use)
}

// load leaves out the columns whose values the system cannot read, so that only the queries which need them fail.
func (s *System) load(ctx context.Context, name string, t Table) error {
	scan := algebra.NewScan(t.Table, name, new(algebra.IDs))
	var kept []*algebra.Column
	var definitions []string
	for _, c := range scan.Columns {
		if typeName, err := s.dialect.TypeName(c.Type()); err == nil && !c.Type().IsNested() && c.Type() != vector.Binary {
			kept, definitions = append(kept, c), append(definitions, s.dialect.Quote(c.Name)+" "+typeName)
		}
	}
	err := s.query(ctx, fmt.Sprintf("CREATE TABLE %s (%s)", name, strings.Join(definitions, ", ")), false, nil)
	if err != nil {
		return err
	}
	err = s.copyInto(ctx, name, func(out io.Writer) error {
		writer, err := output.NewWriter("csv", out, algebra.Fields(kept))
		if err != nil {
			return err
		}
		return errors.Join(vecexec.Run(ctx, algebra.Keep(scan, kept), vecexec.Options{}, writer.Write), writer.Close())
	})
	if err != nil {
		return err
	}
	return s.index(ctx, name, t)
}

func (s *System) index(ctx context.Context, name string, t Table) error {
	s.copies[name] = true
	for i, index := range t.Indexes {
		kind, columns := "INDEX", make([]string, len(index.Columns))
		if index.Primary {
			kind = "UNIQUE INDEX"
		}
		for k, position := range index.Columns {
			columns[k] = s.dialect.Quote(t.Columns[position].Name)
		}
		if err := s.query(ctx, fmt.Sprintf("CREATE %s %s_index%d ON %[2]s (%[4]s)", kind, name, i, strings.Join(columns, ", ")), false, nil); err != nil {
			return err
		}
	}
	return nil
}

// Statement is a plan as the system's SQL.
type Statement struct {
	SQL string
	// Forced is set if the system must keep the plan's join order.
	Forced bool
	order  *Order
	// scans has the plan's scans by their names in the SQL.
	scans map[string]*algebra.Scan
}

// Prepare writes a plan as SQL.
func (s *System) Prepare(ctx context.Context, plan algebra.Rel, forced bool) (_ *Statement, err error) {
	statement, dialect := &Statement{Forced: forced, scans: make(map[string]*algebra.Scan)}, s.dialect
	if forced {
		plan, dialect = s.withSidesInPlace(plan), dialect.NestingJoins()
	}
	uses := make(map[*catalog.Table]int)
	var rename func(algebra.Rel) algebra.Rel
	rename = func(r algebra.Rel) algebra.Rel {
		scan, isScan := r.(*algebra.Scan)
		if !isScan || err != nil {
			return algebra.MapInputs(r, rename)
		}
		uses[scan.Table]++
		renamed := *scan
		renamed.Alias, renamed.Table, err = s.tableFor(ctx, scan.Table, uses[scan.Table])
		renamed.Place, statement.scans[renamed.Alias] = algebra.Place{}, scan
		return &renamed
	}
	if plan = algebra.MapPlans(plan, rename); err != nil {
		return nil, err
	}
	statement.order = OrderOf(plan)
	statement.SQL, err = sqltext.WriteContext(ctx, plan, dialect)
	return statement, err
}

// withSidesInPlace puts the build side of each inner join on the right. Where the system chooses that side itself, the
// sides are put in a fixed order, so that plans which differ only in that become one statement.
func (s *System) withSidesInPlace(plan algebra.Rel) algebra.Rel {
	var place func(algebra.Rel) algebra.Rel
	place = func(r algebra.Rel) algebra.Rel {
		r = algebra.MapInputs(r, place)
		j, isJoin := r.(*algebra.Join)
		if !isJoin || j.Kind != algebra.InnerJoin || j.IsDependent() {
			return r
		}
		if s.keepsBuildSides && j.Build == algebra.Left || !s.keepsBuildSides && OrderOf(j.Left).key() > OrderOf(j.Right).key() {
			return algebra.Keep(algebra.NewJoin(algebra.JoinSpec{On: j.On}, j.Right, j.Left), j.Props().Output)
		}
		return r
	}
	return algebra.MapPlans(plan, place)
}

// tableFor returns the alias and the table for one use of a table in a query.
func (s *System) tableFor(ctx context.Context, table *catalog.Table, use int) (alias string, _ *catalog.Table, err error) {
	i := slices.IndexFunc(s.tables, func(t Table) bool { return t.Table == table })
	if i < 0 {
		return "", table, fmt.Errorf("the table %s was not loaded into %s", table.Name, s.Name)
	}
	alias = s.nameOf(i, use)
	there := &catalog.Table{Name: alias, Columns: table.Columns, Keys: table.Keys}
	if s.showsAliases {
		there.Name = s.nameOf(i, 1)
	} else if !s.copies[alias] {
		if err = s.query(ctx, fmt.Sprintf("CREATE OR REPLACE TABLE %s AS FROM %s; CHECKPOINT", alias, s.nameOf(i, 1)), false, nil); err == nil {
			err = s.index(ctx, alias, s.tables[i])
		}
	}
	return alias, there, err
}

// Run runs a statement, and passes on its rows as text. A NULL is nil. The time is from the SQL to the last row.
func (s *System) Run(ctx context.Context, statement *Statement, emit func(cells []*string)) (time.Duration, error) {
	// This connects again if need be, and changes the settings, which is no part of the time.
	if err := s.query(ctx, "SELECT 1", statement.Forced, func([]*string) {}); err != nil {
		return 0, err
	}
	start := time.Now()
	err := s.query(ctx, statement.SQL, statement.Forced, emit)
	return time.Since(start), err
}

// Explanation is what EXPLAIN says of a statement.
type Explanation struct {
	// Rows is the estimated cardinality.
	Rows float64
	// Order is the system's join order, on the scans of the plan. KeepsOrder is set if it is the plan's own.
	Order      *Order
	KeepsOrder bool
}

// Explain returns how the system would run a statement.
func (s *System) Explain(ctx context.Context, statement *Statement) (Explanation, error) {
	root, err := s.explain(ctx, statement.SQL, statement.Forced)
	if err != nil {
		return Explanation{}, err
	}
	order := root.order(statement.scans)
	return Explanation{Rows: root.estimate(), Order: order, KeepsOrder: order.key() == statement.order.key()}, nil
}

// node is an operator of another system's plan.
type node struct {
	// name is set for a scan.
	name string
	// rows is negative if there is no estimate.
	rows   float64
	inputs []*node
}

func (n *node) estimate() float64 {
	if n.rows < 0 && len(n.inputs) > 0 {
		return n.inputs[0].estimate()
	}
	return max(0, n.rows)
}

func (n *node) order(scans map[string]*algebra.Scan) *Order {
	var inputs []*Order
	if scan := scans[n.name]; scan != nil {
		inputs = append(inputs, &Order{Scan: scan, name: n.name})
	}
	for _, input := range n.inputs {
		inputs = append(inputs, input.order(scans))
	}
	return joinOf(inputs)
}
