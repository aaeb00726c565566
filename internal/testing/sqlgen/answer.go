package sqlgen

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/rellab-db/rellab/vector"
)

// answer is the result of a query, in a form that does not depend on the engine.
type answer struct {
	// rows are sorted, unless the query orders them.
	rows []string
	// numeric tells the columns of exact numbers, whose scales are no part of the answer.
	numeric []bool
}

var endsOrdered = regexp.MustCompile(`ORDER BY 1[^()]*$`)

// fetch runs a query. For another engine than rellab, numeric is that of rellab's answer.
func fetch(ctx context.Context, db *sql.DB, query string, numeric []bool, timeout time.Duration) (a answer, err error) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	rows, err := db.QueryContext(ctx, query)
	if err != nil {
		return a, err
	}
	defer func() { err = errors.Join(err, rows.Close()) }()
	columns, err := rows.ColumnTypes()
	cells, targets := make([]cell, len(columns)), make([]any, len(columns))
	for i, column := range columns {
		a.numeric = append(a.numeric, i < len(numeric) && numeric[i] || numeric == nil && column.DatabaseTypeName() == "DECIMAL")
		cells[i].numeric, targets[i] = a.numeric[i], &cells[i]
	}
	for err == nil && rows.Next() {
		err = rows.Scan(targets...)
		var row strings.Builder
		for _, c := range cells {
			row.WriteString(c.text + "|")
		}
		a.rows = append(a.rows, row.String())
	}
	if !endsOrdered.MatchString(query) {
		slices.Sort(a.rows)
	}
	return a, errors.Join(err, rows.Err())
}

// cell is a value as text, which is the same for equal values from any driver.
type cell struct {
	numeric bool
	text    string
}

// Scan implements sql.Scanner.
func (c *cell) Scan(value any) error {
	switch value := value.(type) {
	case time.Time:
		c.text = value.UTC().Format(time.RFC3339Nano)
	case float64:
		c.text = strconv.FormatFloat(vector.FloatFromKey(vector.FloatKey(value)), 'g', -1, 64) // -0 equals 0.
	default:
		c.text = fmt.Sprint(value)
	}
	if c.numeric {
		if number, ok := vector.ParseExact(c.text); ok {
			c.text = number.String()
		}
	}
	return nil
}

// differs returns an error that shows the first difference from the right answer, if there is one.
func (a answer) differs(want answer, authority string) error {
	same := 0
	for same < min(len(a.rows), len(want.rows)) && a.rows[same] == want.rows[same] {
		same++
	}
	if same == len(a.rows) && same == len(want.rows) {
		return nil
	}
	return fmt.Errorf("%d rows, from row %d on %.300s\nbut %s has %d: %.300s", len(a.rows), same+1, fmt.Sprint(a.rows[same:]), authority, len(want.rows), fmt.Sprint(want.rows[same:]))
}
