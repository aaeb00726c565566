package benchmarks

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/rellab-db/rellab"
	"github.com/rellab-db/rellab/benchmarks/internal/joingraph"
	"github.com/rellab-db/rellab/benchmarks/results"
)

// Lines says what the line of a sub-plan has. With the zero value that is the SQL that counts its rows.
type Lines struct {
	// Counts gives the true count in place of the SQL.
	Counts bool
	// IDs puts the sub-plan's id and a tab first.
	IDs bool
	// JSON gives all that a [Program] is told of the sub-plan, and with Counts also its "rows".
	JSON bool
}

// WriteSubPlans writes the connected sub-plans of each query as SQL that counts their rows, one a line.
func WriteSubPlans(ctx context.Context, db *rellab.DB, config Config, w io.Writer) error {
	return WriteLines(ctx, db, config, w, Lines{})
}

// WriteCounts writes the true count for each line that [WriteSubPlans] writes.
func WriteCounts(ctx context.Context, db *rellab.DB, config Config, w io.Writer) error {
	return WriteLines(ctx, db, config, w, Lines{Counts: true})
}

// WriteLines writes a line for each connected sub-plan of each query.
func WriteLines(ctx context.Context, db *rellab.DB, config Config, w io.Writer, lines Lines) (err error) {
	s, err := open(ctx, db, config)
	if err != nil {
		return err
	}
	out := bufio.NewWriter(w)
	defer func() { err = errors.Join(err, out.Flush(), s.counter.Cache.Save()) }()
	for _, q := range s.queries {
		if q.err != nil {
			return q.err
		}
	}
	for _, q := range s.queries {
		for _, p := range q.subPlans() {
			var description joingraph.Description
			if lines != (Lines{Counts: true}) {
				description, err = q.describe(p)
			}
			if lines.Counts && err == nil {
				description.Rows = new(float64)
				*description.Rows, err = s.counter.Count(ctx, p)
			}
			if err != nil {
				return fmt.Errorf("%s, sub-plan %s: %w", q.Name, p, err)
			} else if err := lines.write(out, description); err != nil {
				return err
			}
		}
		s.namer.Forget()
	}
	return nil
}

func (l Lines) write(out io.Writer, description joingraph.Description) error {
	if l.JSON {
		return writeJSONLine(out, description)
	}
	line := description.SQL + ";"
	if l.Counts {
		line = results.Number(*description.Rows).Exact()
	}
	if l.IDs {
		line = description.ID + "\t" + line
	}
	_, err := fmt.Fprintln(out, line)
	return err
}

// writeJSONLine writes a line as programs get it, in which a comparison keeps its < or >.
func writeJSONLine[Line any](out io.Writer, line Line) error {
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(line)
}
