package database

import (
	"context"
	"database/sql"
	"fmt"
	"slices"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/rellab-db/rellab/adapter/rowwise"
	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/catalog"
	"github.com/rellab-db/rellab/export/sqltext"
	"github.com/rellab-db/rellab/internal/civil"
	"github.com/rellab-db/rellab/internal/freshness"
	"github.com/rellab-db/rellab/internal/slice"
	"github.com/rellab-db/rellab/vector"
)

// Table implements algebra.Runner.
func (d *database) Table(plan algebra.Rel) *catalog.Table { return d.fetch(d.name, plan, "") }

// fetch returns a table with the rows of a plan, whose SQL is followed by suffix.
func (d *database) fetch(name string, plan algebra.Rel, suffix string) *catalog.Table {
	text, err := sqltext.Line(plan, d.dialect())
	var tables []*table
	positions := make(map[*table][]int)
	algebra.WalkAll(plan, func(r algebra.Rel) {
		if scan, ok := r.(*algebra.Scan); ok {
			t := scan.Table.Source.(*table)
			positions[t] = append(positions[t], scan.Positions...)
			if !slices.Contains(tables, t) {
				tables = append(tables, t)
			}
		}
	})
	if d.Dialect == sqltext.Postgres {
		suffix += definitionsComment(tables)
	}
	result := d.result(name, text+suffix, algebra.Fields(plan.Props().Output), tables, positions)
	result.Source = fetched{result.Source, text, err}
	return result
}

// definitionsComment makes the text of a query new when a definition is. A driver may keep
// a prepared statement for each text, and PostgreSQL fails one whose result has changed its types.
func definitionsComment(tables []*table) string {
	hash := xxh3.New()
	for _, t := range tables {
		for _, c := range t.declared {
			_, _ = hash.WriteString(c.Name + c.declaration) // It never fails.
		}
	}
	return fmt.Sprintf(" /* %x */", hash.Sum64())
}

// Query returns a table with the rows of a query in the database's own SQL, which has these columns. Each scan runs it.
func Query(name string, pool *sql.DB, text string, fields []vector.Field) *catalog.Table {
	return (&database{name: name, pool: pool}).result(name, text, fields, nil, nil)
}

// result returns a table with the rows of a query that reads these positions of these tables.
// Another client may have changed one since the query was planned, so its session checks them first.
func (d *database) result(name, text string, fields []vector.Field, tables []*table, positions map[*table][]int) *catalog.Table {
	return rowwise.Table(name, catalog.ColumnsOf(fields), func(ctx context.Context, _ catalog.Request, out *rowwise.Writer) error {
		// A query with no columns selects a constant.
		cells := make([]any, max(1, len(fields)))
		targets := make([]any, len(cells))
		for i := range targets {
			targets[i] = &cells[i]
		}
		uses := slice.Map(tables, func(t *table) use { return use{t, positions[t], t.latest()} })
		return d.inSession(ctx, tables, func(s *session) error {
			for _, u := range uses {
				if fresh, err := u.isFresh(ctx, s, false); err != nil {
					return err
				} else if !fresh {
					return freshness.Stale(u.remote.table)
				}
				if err := u.checkReadable(); err != nil {
					return err
				}
			}
			return s.each(ctx, text, nil, func() error {
				for i, field := range fields {
					if moment, ok := cells[i].(time.Time); ok && moment.Nanosecond()%civil.NanosPerMicro != 0 && field.Type.HasClock() && !field.Type.HasNanos() {
						return fmt.Errorf("table %s, column %s: %v has nanoseconds, which %s cannot hold", name, field.Name, moment, field.Type)
					}
				}
				return out.Add(cells[:len(fields)]...)
			}, targets...)
		})
	})
}

// checkReadable refuses a column whose numbers no type holds.
func (u use) checkReadable() error {
	for _, position := range u.positions {
		if c := u.columns[position]; c.tooWide {
			return fmt.Errorf("table %s, column %s: its numbers need more than %d digits; round it, or cast it to text, in a view in the database",
				u.remote.table, c.Name, vector.MaxPrecision)
		}
	}
	return nil
}

// fetched is the source of a plan that the database runs.
type fetched struct {
	catalog.Source
	text string
	err  error
}

func (f fetched) Open(ctx context.Context, request catalog.Request) (catalog.Reader, error) {
	if f.err != nil {
		return nil, f.err
	}
	return f.Source.Open(ctx, request)
}

// Query implements algebra.Delegated.
func (f fetched) Query() string { return f.text }
