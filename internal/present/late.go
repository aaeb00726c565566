package present

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/rellab-db/rellab"
)

// Late counts the late rows of each stream of a query.
type Late struct{ streams []lateCount }

type lateCount struct {
	stream string
	rows   int
}

// Add counts rows. For the first of a stream it returns a line that shows one, and otherwise nothing.
func (l *Late) Add(rows rellab.LateRows) string {
	if i := slices.IndexFunc(l.streams, func(c lateCount) bool { return c.stream == rows.Stream }); i >= 0 {
		l.streams[i].rows += rows.Len
		return ""
	}
	l.streams = append(l.streams, lateCount{rows.Stream, rows.Len})
	cells := make([]string, len(rows.Columns))
	for i, column := range rows.Columns {
		cells[i] = column.Value(0).String()
	}
	return fmt.Sprintf("%s: dropping late rows, starting with %.200q\n", rows.Stream, strings.Join(cells, ", "))
}

// SumUp returns a line for each stream that had late rows, and starts the count anew.
func (l *Late) SumUp() string {
	var text strings.Builder
	for _, c := range l.streams {
		fmt.Fprintf(&text, "%s: %s dropped\n", c.stream, english.Plural(c.rows, "late row", ""))
	}
	l.streams = nil
	return text.String()
}
