package sqllogictest

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"iter"
	"regexp"
	"slices"
	"strings"
	"time"
)

// A Runner runs the records of one file on a database.
type Runner struct {
	DB *sql.DB
	// Corpus is for SQLite's files: cells are coerced to their column's letter as SQLite does,
	// and statements that create or drop an index are skipped.
	Corpus  bool
	Timeout time.Duration // for one record; zero is no limit

	labels map[string]string // the hash of each label's first right result
}

// An Outcome is what came of running a record. Err is nil if it was right.
type Outcome struct {
	Record Record
	Err    error
}

func (o Outcome) String() string {
	return fmt.Sprintf("%s:%d: %v\n%s", o.Record.File, o.Record.Line, o.Err, o.Record.SQL)
}

// engine is the name to which skipif and onlyif are compared: rellab's SQL follows PostgreSQL's.
const engine = "postgresql"

var indexStatement = regexp.MustCompile(`(?i)^\s*(CREATE|DROP)\s+(UNIQUE\s+)?INDEX\b`)

// Run runs the records in order, and yields the outcome of each that is not skipped.
func (r *Runner) Run(ctx context.Context, records []Record) iter.Seq[Outcome] {
	return func(yield func(Outcome) bool) {
		for _, record := range records {
			if r.skips(record) {
				continue
			}
			if record.Kind == Halt || !yield(Outcome{record, r.Check(ctx, record)}) {
				return
			}
		}
	}
}

func (r *Runner) skips(record Record) bool {
	return slices.Contains(record.SkipIf, engine) ||
		slices.ContainsFunc(record.OnlyIf, func(name string) bool { return name != engine }) ||
		r.Corpus && indexStatement.MatchString(record.SQL)
}

// Check runs one statement or query, and returns an error unless it does what the record expects.
func (r *Runner) Check(ctx context.Context, record Record) error {
	if r.Timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, r.Timeout)
		defer cancel()
	}
	var rows [][]string
	var err error
	if record.Kind == Statement {
		_, err = r.DB.ExecContext(ctx, record.SQL)
	} else {
		rows, err = r.fetch(ctx, record)
	}
	switch {
	case record.Fails && ctx.Err() == nil:
		return checkFailure(err, record.Message)
	case err != nil || record.Kind == Statement:
		return err
	}
	return r.compare(record, rows)
}

func checkFailure(err error, message string) error {
	if err == nil {
		return errors.New("no error, but one is expected")
	}
	if matched, _ := regexp.MatchString(message, err.Error()); matched || strings.Contains(err.Error(), message) {
		return nil
	}
	return fmt.Errorf("the error does not say %q: %w", message, err)
}

func (r *Runner) fetch(ctx context.Context, record Record) (result [][]string, err error) {
	rows, err := r.DB.QueryContext(ctx, record.SQL)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, rows.Close()) }()
	if record.Fails {
		for rows.Next() {
		}
		return nil, rows.Err()
	}
	columns, err := rows.Columns()
	if err != nil {
		return nil, err
	}
	if len(columns) != len(record.Types) {
		return nil, fmt.Errorf("%d columns, want %d", len(columns), len(record.Types))
	}
	cells, targets := make([]any, len(columns)), make([]any, len(columns))
	for i := range cells {
		targets[i] = &cells[i]
	}
	for rows.Next() {
		if err := rows.Scan(targets...); err != nil {
			return nil, err
		}
		row := make([]string, len(cells))
		for i, cell := range cells {
			if r.Corpus {
				row[i] = corpusText(cell, record.Types[i])
			} else {
				row[i] = plainText(cell)
			}
		}
		result = append(result, row)
	}
	return result, rows.Err()
}
