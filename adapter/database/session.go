package database

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/export/sqltext"
)

// session asks a database questions. In PostgreSQL and SQLite it is a transaction that only reads.
type session struct {
	*database
	connection interface {
		QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
	}
	// version is that of the data when the session began.
	version version
}

// busyTimeout is how long a session waits for a writer that has locked a SQLite file.
const busyTimeout = 30 * time.Second

// inSession calls work in a session that will read the rows of these tables.
func (d *database) inSession(ctx context.Context, tables []*table, work func(*session) error) error {
	if catalogs[d.Dialect].version == "" {
		return work(&session{d, d.pool, d.versions.unknown()})
	}
	// SQLite's own busy timeout would be a change to the caller's connection, and does not end with ctx.
	deadline := time.Now().Add(busyTimeout)
	for pause := time.Millisecond; ; pause = min(2*pause, 50*time.Millisecond) {
		begun := false
		err := d.inTransaction(ctx, tables, func(s *session) error {
			begun = true
			return work(s)
		})
		if begun || !errors.Is(err, errRewritten) && !strings.Contains(err.Error(), "database is locked") || time.Now().After(deadline) {
			return err
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func (d *database) inTransaction(ctx context.Context, tables []*table, work func(*session) error) error {
	connection, identity, err := d.connect(ctx)
	if err != nil {
		return d.failure(ctx, err)
	}
	defer func() { _ = connection.Close() }() // It goes back to the pool.
	options := sql.TxOptions{ReadOnly: true}
	switch {
	case d.Dialect != sqltext.Postgres:
	case len(tables) > 0: // The check of a description and the query share one snapshot.
		options.Isolation = sql.LevelRepeatableRead
	default:
		options.Isolation = sql.LevelReadCommitted
	}
	transaction, err := connection.BeginTx(ctx, &options)
	if err != nil {
		return d.failure(ctx, err)
	}
	defer func() { _ = transaction.Rollback() }() // It has only read.
	s := &session{database: d, connection: transaction}
	if options.Isolation == sql.LevelRepeatableRead {
		if err := lockInPostgres(ctx, s, tables); err != nil {
			return err
		}
	}
	s.version, err = d.versions.observe(identity, func(counter *string) error { return s.ask(ctx, catalogs[d.Dialect].version, nil, counter) })
	if err != nil {
		return err
	}
	return work(s)
}

// ask reads the one row of a question, if there is a question.
func (s *session) ask(ctx context.Context, question string, args []any, answers ...any) error {
	if question == "" {
		return nil
	}
	return s.each(ctx, question, args, func() error { return nil }, answers...)
}

// each calls visit once each row of a question is in targets.
func (s *session) each(ctx context.Context, question string, args []any, visit func() error, targets ...any) error {
	return s.query(ctx, question, args, func(rows *sql.Rows) error {
		for rows.Next() {
			if err := rows.Scan(targets...); err != nil {
				return s.failure(ctx, err)
			}
			if err := visit(); err != nil {
				return err
			}
		}
		return nil
	})
}

// query runs a query. If read stops early, so does the database.
func (s *session) query(ctx context.Context, text string, args []any, read func(*sql.Rows) error) error {
	running, stop := context.WithCancel(ctx)
	defer stop()
	rows, err := s.connection.QueryContext(running, text, args...)
	if err != nil {
		return s.failure(ctx, err)
	}
	if err = read(rows); err != nil {
		stop() // Closing alone would wait for all the rows.
	} else if err = rows.Err(); err != nil {
		err = s.failure(ctx, err)
	}
	_ = rows.Close() // It only repeats what Err has said.
	return err
}

// failure names the database in one of its errors. The driver's own error is left out where it may hold a secret.
func (d *database) failure(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	outOfRange := isOutOfRange(err)
	if d.hide != nil {
		err = errors.New(d.hide(err.Error()))
	}
	if outOfRange {
		return fmt.Errorf("database %s: %w: %w", d.name, algebra.ErrRunnerRange, err)
	}
	return fmt.Errorf("database %s: %w", d.name, err)
}

// isOutOfRange reports whether an error is about a number or a date that the database cannot hold. PostgreSQL has no doubles
// that overflow to infinity or underflow to zero, and no dates before 4713 BC. SQLite has no NaN, and its sum may overflow on the way.
func isOutOfRange(err error) bool {
	coded, ok := errors.AsType[interface {
		error
		SQLState() string
	}](err)
	return ok && (coded.SQLState() == "22003" || coded.SQLState() == "22008") ||
		strings.Contains(err.Error(), "integer overflow") || strings.Contains(err.Error(), "out of range: ")
}
