package rellab

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/rellab-db/rellab/adapter/live"
	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/catalog"
	"github.com/rellab-db/rellab/internal/spelling"
	"github.com/rellab-db/rellab/vector"
)

// Watermark says how far the time of a stream has come.
type Watermark struct {
	// Column names the event time.
	Column string
	// Delay is how far the watermark trails the greatest time seen.
	Delay time.Duration
	// Marker, if set, is a condition in SQL. Only the rows for which it holds move the watermark.
	Marker string
	// Key, if any, names the columns on which a row agrees with those that it replaces, for [rb.Rel.JoinAsOf].
	Key []string
}

// RegisterStream adds a stream whose rows come from a channel, an iterator or an Arrow record reader:
//
//	db.RegisterStream("clicks", live.Channel(clicks), rellab.Watermark{Column: "rowtime", Delay: time.Second})
func (db *DB) RegisterStream(name string, rows live.Rows, watermark Watermark) (err error) {
	defer contain(&err)
	table, err := rows.Table(name)
	if err != nil {
		return err
	}
	if table.Watermark, err = watermark.of(table); err != nil {
		return err
	}
	if _, err := db.Builder().ScanTable(table).Stream().Build(); err != nil {
		return err
	}
	return db.RegisterTable(table)
}

func (w Watermark) of(table *catalog.Table) (*catalog.Watermark, error) {
	var names []string
	for _, column := range table.Columns {
		names = append(names, column.Name)
	}
	var positions []int
	for _, name := range append([]string{w.Column}, w.Key...) {
		position := slices.IndexFunc(names, catalog.Name{Text: name}.Matches)
		positions = append(positions, position)
		if position < 0 {
			return nil, spelling.Unknown("column", name, " in "+table.Name, names)
		}
	}
	if w.Delay < 0 {
		return nil, fmt.Errorf("the delay of the watermark of %q is negative", table.Name)
	}
	text := fmt.Sprintf(`"%s" - %s`, strings.ReplaceAll(names[positions[0]], `"`, `""`), algebra.Length(w.Delay.Microseconds()))
	if w.Marker != "" {
		text = fmt.Sprintf("CASE WHEN (%s\n) THEN %s END", w.Marker, text)
	}
	return &catalog.Watermark{Column: positions[0], SQL: text, Key: positions[1:]}, nil
}

// LateRows is some rows of a stream that came after their windows had closed, and were left out.
type LateRows struct {
	Stream string
	Fields []vector.Field
	// Chunk has the rows, whole and in the order of their arrival. It may be kept.
	*vector.Chunk
}

type lateKey struct{}

// OnLate returns a context in which queries pass their late rows to handle, one call at a time, on a
// goroutine of the query's. An error ends the query. Without it late rows are only counted, by [Rows.Late].
func OnLate(ctx context.Context, handle func(LateRows) error) context.Context {
	return context.WithValue(ctx, lateKey{}, handle)
}

// IsStream reports whether the rows are those of a stream, which may never end.
func (r *Rows) IsStream() bool { return r.streams }

// Late returns how many rows of streams have been too late so far.
func (r *Rows) Late() int64 { return r.late.Load() }

// noteLate returns what counts the late rows of a query, and passes them to the context's handler.
func (r *Rows) noteLate(ctx context.Context) func(*catalog.Table, *vector.Chunk) error {
	return func(table *catalog.Table, rows *vector.Chunk) error {
		r.late.Add(int64(rows.Len))
		if handle, ok := ctx.Value(lateKey{}).(func(LateRows) error); ok {
			return handle(LateRows{table.Name, table.Fields(), rows})
		}
		return nil
	}
}
