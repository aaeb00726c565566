package database

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"

	"github.com/rellab-db/rellab/catalog"
	"github.com/rellab-db/rellab/export/sqltext"
)

// Options say what kind of database it is, and which of its tables are wanted.
type Options struct {
	// Dialect is sqltext.Postgres, SQLite, DuckDB or Trino. With nil it may be any database,
	// which is then asked only for some columns of a table.
	Dialect *sqltext.Dialect
	// Backticks is for such a database that quotes names as MySQL does.
	Backticks bool
	// Schema is the database's schema whose tables need no further name. The default is the current one.
	Schema string
	// Tables, if any, are the only tables, all in Schema. Otherwise the database's catalog is asked.
	Tables []string
}

// database is one attached database.
type database struct {
	Options
	name string
	pool *sql.DB
	// file is the path of a SQLite file that rellab has opened itself.
	file     string
	versions versions
	// hide, if set, takes secrets out of the text of an error.
	hide func(message string) string
}

// tableName is a table's name in its database.
type tableName struct{ schema, table string }

func (n tableName) path() []string {
	if n.schema == "" {
		return []string{n.table}
	}
	return []string{n.schema, n.table}
}

// Open returns a schema that holds one for each of the database's own, and in which
// the tables and views of its current schema are found by their names alone. name is what plans and errors call it.
// Each statement sees the columns and keys that a table has then. The caller keeps pool open, and closes it.
func Open(ctx context.Context, name string, pool *sql.DB, options Options) (*catalog.Schema, error) {
	return (&database{Options: options, name: name, pool: pool}).open(ctx)
}

func (d *database) open(ctx context.Context) (*catalog.Schema, error) {
	asked := d.Schema
	questions, known := catalogs[d.Dialect]
	if !known {
		return nil, fmt.Errorf("%s cannot be attached in its own dialect; leave the dialect out", d.Dialect)
	}
	var names []tableName
	err := d.inSession(ctx, nil, func(s *session) (err error) {
		var current sql.NullString
		if err = s.ask(ctx, questions.schema, nil, &current); err == nil {
			d.Schema = cmp.Or(d.Schema, current.String)
			names, err = s.list(ctx, questions.tables)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	if d.Schema == "" && len(names) > 0 && !slices.ContainsFunc(names, func(n tableName) bool { return n.schema != names[0].schema }) {
		d.Schema = names[0].schema
	}
	top := catalog.NewSchema()
	schemas := map[string]*catalog.Schema{"": top}
	for _, n := range names {
		if schemas[n.schema] == nil {
			schemas[n.schema] = catalog.NewSchema()
			// A table keeps its name from a schema.
			if !slices.Contains(names, tableName{d.Schema, n.schema}) {
				err = errors.Join(err, top.Add(catalog.Entry{Name: n.schema, Schema: schemas[n.schema]}))
			}
		}
		err = errors.Join(err, schemas[n.schema].Add(catalog.Entry{Name: n.table, Load: (&entry{database: d, remote: n}).load}))
	}
	if first := schemas[d.Schema]; first == nil && asked != "" {
		return nil, fmt.Errorf("%s has no table in a schema %q", d.name, asked)
	} else if first != nil && first != top {
		top.AlsoSearch(first)
	}
	return top, err
}

func (s *session) list(ctx context.Context, question string) (names []tableName, _ error) {
	for _, table := range s.Tables {
		names = append(names, tableName{s.Schema, table})
	}
	if len(names) > 0 {
		return names, nil
	}
	var n tableName
	err := s.each(ctx, question, nil, func() error {
		names = append(names, n)
		return nil
	}, &n.schema, &n.table)
	return names, err
}
