package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"

	"github.com/rellab-db/rellab/adapter/database"
	"github.com/rellab-db/rellab/catalog"
	"github.com/rellab-db/rellab/export/sqltext"
	"github.com/rellab-db/rellab/sqlfront/ast"
)

// Attach adds a database as a schema.
func (s *Store) Attach(ctx context.Context, name string, pool *sql.DB, options database.Options) error {
	schema, err := database.Open(ctx, name, pool, options)
	if err != nil {
		return err
	}
	s.turn <- struct{}{}
	defer func() { <-s.turn }()
	return s.addSchema(name, schema)
}

func (s *Store) addSchema(name string, schema *catalog.Schema) error {
	if taken := s.root.Find(catalog.Name{Text: name}); len(taken) > 0 {
		return fmt.Errorf("%s %q already exists", taken[0].Kind(), taken[0].Name)
	}
	return s.publish(func() error { return s.root.Add(catalog.Entry{Name: name, Schema: schema}) })
}

// OpenDatabase adds a schema for a database, whose tables then need no schema's name. It must come before any statement.
func (s *Store) OpenDatabase(ctx context.Context, address database.Address) error {
	schema, err := address.Open(ctx, address.Name, "")
	if err != nil {
		return err
	}
	s.root.AlsoSearch(schema)
	if len(s.root.Find(catalog.Name{Text: address.Name})) > 0 { // as in orders.db with a table orders
		return s.addSchema(address.Name+"_db", schema)
	}
	return s.addSchema(address.Name, schema)
}

func (c change) attach(n *ast.Attach) error {
	var dialect *sqltext.Dialect
	remoteSchema := ""
	for _, option := range n.Options {
		switch option.Name {
		case "type":
			dialect = sqltext.DialectNamed(option.Value)
			if dialect != sqltext.Postgres && dialect != sqltext.SQLite {
				return c.errorf(option, "the type must be postgres or sqlite")
			}
		case "schema":
			remoteSchema = option.Value
		case "read_only": // as every database is
		default:
			return c.errorf(option, "ATTACH has no option %q; there are type and schema", option.Name)
		}
	}
	address, known := database.ParseAddress(n.Address.Reveal(), dialect)
	name := address.Name
	if n.Name != nil {
		name = n.Name.Name
	}
	var err error
	switch {
	case !known:
		err = errors.New("the address is neither a postgres:// URL nor a .sqlite or .db file; say (TYPE postgres) or (TYPE sqlite)")
	case address.File != "":
		err = c.fence.allow(address.File)
	case !c.fence.open:
		err = fmt.Errorf("a server is outside the paths that were opened; the option files=any allows it: %w", fs.ErrPermission)
	}
	if err != nil {
		return c.locate(n, err)
	}
	schema, err := address.Open(c.ctx, name, remoteSchema)
	if err == nil {
		err = c.addSchema(name, schema)
	}
	return c.locate(n, err)
}
