package rellab

import (
	"context"
	"fmt"

	"github.com/rellab-db/rellab/internal/position"
	rb "github.com/rellab-db/rellab/relbuilder"
	"github.com/rellab-db/rellab/sqlfront"
	"github.com/rellab-db/rellab/sqlfront/ast"
	"github.com/rellab-db/rellab/sqlfront/parser"
)

// Exec runs the statements of a script in order, up to the first that fails, and
// returns how many rows they wrote. Each takes effect wholly or not at all. Each
// takes as many of args as it has parameters.
func (db *DB) Exec(ctx context.Context, script string, args ...any) (int64, error) {
	return db.exec(ctx, "", script, args)
}

func (db *DB) exec(ctx context.Context, name, text string, args []any) (int64, error) {
	script, err := db.prepare(ctx, name, text)
	if err != nil {
		return 0, err
	}
	return script.exec(ctx, args)
}

// Script is parsed statements.
type Script []*Statement

// Statement is a parsed statement. It is planned anew at each run, against the
// tables as they are then. It is safe for concurrent use.
type Statement struct {
	parser.Parsed
	db   *DB
	file position.File
	// algebra is set for a query that is not SQL. Its tree is then an empty query.
	algebra *rb.Rel
}

// Prepare parses a script. name, such as that of its file, is what errors call it.
func (db *DB) Prepare(name, text string) (Script, error) {
	return db.prepare(context.Background(), name, text)
}

func (db *DB) prepare(ctx context.Context, name, text string) (Script, error) {
	file := position.File{Name: name, Text: text}
	parsed, err := db.options.Dialect.ScriptContext(ctx, file)
	script := make(Script, len(parsed))
	for i := range parsed {
		script[i] = &Statement{Parsed: parsed[i], db: db, file: file}
	}
	return script, err
}

func (s Script) parameters() int {
	count := 0
	for _, statement := range s {
		count += statement.Parameters
	}
	return count
}

// Run runs the statements in order, and returns the result of the last, with the rows that all have written.
func (s Script) Run(ctx context.Context, args ...any) (*Rows, error) {
	if len(s) != 1 && s.parameters() != len(args) {
		return nil, fmt.Errorf("the script takes %d parameters, but %d are given", s.parameters(), len(args))
	}
	rows := &Rows{}
	for i, statement := range s {
		if err := rows.discard(); err != nil {
			return nil, err
		}
		own := args
		if i < len(s)-1 {
			own, args = args[:statement.Parameters], args[statement.Parameters:]
		}
		next, err := statement.Run(ctx, own...)
		if err != nil {
			return nil, err
		}
		next.Affected += rows.Affected
		rows = next
	}
	return rows, nil
}

func (s Script) exec(ctx context.Context, args []any) (int64, error) {
	rows, err := s.Run(ctx, args...)
	if err != nil {
		return 0, err
	}
	return rows.Affected, rows.discard()
}

func (s *Statement) lowering(args []any) (*sqlfront.Lowering, error) {
	if len(args) != s.Parameters {
		return nil, s.file.Errorf(s.Statement.Pos(), "the statement takes %d parameters, but %d are given", s.Parameters, len(args))
	}
	return &sqlfront.Lowering{Builder: s.db.Builder(), File: s.file, Args: args}, nil
}

// Run runs the statement with values for its parameters.
func (s *Statement) Run(ctx context.Context, args ...any) (_ *Rows, err error) {
	defer contain(&err)
	lowering, err := s.lowering(args)
	if err == nil {
		err = ctx.Err()
	}
	if err != nil {
		return nil, err
	}
	db := s.db
	switch n := s.Statement.(type) {
	case *ast.Query:
		return db.query(ctx, s.Relation(args...))
	case *ast.Explain:
		return db.explainStatement(ctx, lowering, n)
	case interface{ IsExtension() }:
		return s.runExtension(ctx)
	}
	if db.confined {
		return nil, s.file.Errorf(s.Statement.Pos(), "only queries are allowed here")
	}
	if n, ok := s.Statement.(*ast.Set); ok {
		if err := db.settings.set(n); err != nil {
			return nil, s.file.Errorf(n.Span, "%v", err)
		}
		return &Rows{}, nil
	}
	count, err := db.store.Exec(ctx, lowering, s.Statement)
	if err != nil {
		return nil, err
	}
	return &Rows{Affected: count}, nil
}

func (s *Statement) runExtension(ctx context.Context) (*Rows, error) {
	run := s.db.options.Extension
	if run == nil {
		return nil, s.file.Errorf(s.Statement.Pos(), "this statement needs Options.Extension to run it")
	}
	relation, err := run(ctx, s.db, s.Statement)
	switch {
	case err != nil:
		return nil, err
	case relation == nil:
		return &Rows{}, nil
	}
	return s.db.query(ctx, *relation)
}
