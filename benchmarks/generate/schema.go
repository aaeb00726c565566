package generate

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/rellab-db/rellab"
	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/benchmarks/internal/keys"
	"github.com/rellab-db/rellab/export/sqltext"
	"github.com/rellab-db/rellab/internal/slice"
	"github.com/rellab-db/rellab/internal/spelling"
)

// schema is the tables that have rows, and the ways to join them.
type schema struct {
	tables []*table
	links  []keys.Link
	// steps has two for each link, one in each direction.
	steps []*step
}

type table struct {
	*keys.Table
	// path is where a plan finds it, and sql how a query names it.
	path []string
	sql  string
	// filtered has the columns that get filters.
	filtered []*column
}

// step leads from the rows of one table to those of another that they join.
type step struct {
	from, to keys.Columns
	target   *table
	index    keys.Index
	// link is a position in the schema's. isForward is set if from is the link's From.
	link             int
	isForward, toKey bool
}

func (s *schema) joins() []string { return slice.Map(s.links, keys.Link.String) }

func schemaOf(ctx context.Context, db *rellab.DB, joins []string) (_ *schema, err error) {
	s := new(schema)
	for _, c := range db.Columns(ctx) {
		if c.OrdinalPosition == 1 && (c.TableSchema == nil || *c.TableSchema != "metadata") {
			if err := s.add(ctx, db, c); err != nil {
				return nil, fmt.Errorf("table %s: %w", c.TableName, err)
			}
		}
	}
	if len(joins) == 0 {
		s.links = keys.Links(slice.Map(s.tables, func(t *table) *keys.Table { return t.Table }))
	}
	for _, join := range joins {
		link, err := s.parseLink(join)
		if err != nil {
			return nil, fmt.Errorf("the join %q: %w", join, err)
		}
		s.links = append(s.links, link)
	}
	if len(s.links) == 0 {
		return nil, errors.New("no tables with rows have keys in common; declare foreign keys, or name the joins, as in --join orders.customer=customer.id")
	}
	for i, link := range s.links {
		s.steps = append(s.steps,
			&step{link.From, link.To, s.tableOf(link.To), link.To.Index(), i, true, link.ToKey},
			&step{link.To, link.From, s.tableOf(link.From), link.From.Index(), i, false, false})
	}
	for _, t := range s.tables {
		for position := range t.Columns {
			isJoined := func(to *step) bool { return to.target == t && slices.Contains(to.to.Positions, position) }
			if c := columnOf(t, position); c != nil && !slices.ContainsFunc(s.steps, isJoined) {
				t.filtered = append(t.filtered, c)
			}
		}
	}
	return s, nil
}

// add reads the table of a column. It passes over views, streams and empty tables.
func (s *schema) add(ctx context.Context, db *rellab.DB, c rellab.ColumnInfo) error {
	t := &table{sql: sqltext.Postgres.Quote(c.TableName)}
	if c.TableSchema != nil {
		t.sql = sqltext.Postgres.Quote(*c.TableSchema) + "." + t.sql
	}
	plan, err := db.SQL("SELECT * FROM " + t.sql).BuildContext(ctx)
	if err != nil {
		return err
	}
	if project, ok := plan.(*algebra.Project); ok {
		plan = project.Input
	}
	scan, ok := plan.(*algebra.Scan)
	if !ok || plan.Props().Streams || len(scan.Place.Path) == 0 || scan.Place.Path[len(scan.Place.Path)-1] != c.TableName {
		return nil
	}
	t.path = scan.Place.Path
	if t.Table, err = keys.Read(ctx, scan.Table); err == nil && t.Rows.Len > 0 {
		s.tables = append(s.tables, t)
	}
	return err
}

func (s *schema) tableOf(c keys.Columns) *table {
	return s.tables[slices.IndexFunc(s.tables, func(t *table) bool { return t.Table == c.Table })]
}

func (s *schema) parseLink(text string) (link keys.Link, err error) {
	left, right, isEquality := strings.Cut(text, "=")
	if !isEquality {
		return link, errors.New("it must have the form table.column = table.column")
	} else if link.From, err = s.columnNamed(left); err != nil {
		return link, err
	} else if link.To, err = s.columnNamed(right); err != nil {
		return link, err
	}
	if link.From.IsUnique() {
		link.From, link.To = link.To, link.From
	}
	link.ToKey = link.To.IsUnique()
	return link, nil
}

func (s *schema) columnNamed(name string) (keys.Columns, error) {
	var names []string
	for _, t := range s.tables {
		for position := range t.Columns {
			c := keys.Columns{Table: t.Table, Positions: []int{position}}
			if names = append(names, c.String()); strings.EqualFold(c.String(), strings.TrimSpace(name)) {
				return c, nil
			}
		}
	}
	return keys.Columns{}, spelling.Unknown("column", strings.TrimSpace(name), "", names)
}
