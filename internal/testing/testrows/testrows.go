// Package testrows turns results into text, for tests to compare.
package testrows

import (
	"context"
	"slices"
	"strings"

	"github.com/rellab-db/rellab"
	"github.com/rellab-db/rellab/vector"
)

// Of runs a text in either language. It returns the last result's column names, and its rows in order, with | between values.
func Of(ctx context.Context, db *rellab.DB, text string) (header string, rows []string, _ error) {
	script, err := db.PrepareIn(ctx, "", "query", text)
	if err != nil {
		return "", nil, err
	}
	return Run(ctx, script)
}

// Run is Of for a script that has been prepared.
func Run(ctx context.Context, script rellab.Script) (header string, rows []string, _ error) {
	result, err := script.Run(ctx)
	if err != nil {
		return "", nil, err
	}
	var names []string
	for _, field := range result.Fields {
		names = append(names, field.Name)
	}
	err = result.Each(func(chunk *vector.Chunk) error {
		for row := range chunk.Len {
			cells := make([]string, len(chunk.Columns))
			for i, v := range chunk.Columns {
				cells[i] = v.Value(row).String()
				if cells[i] == "-0" {
					cells[i] = "0"
				}
			}
			rows = append(rows, strings.Join(cells, "|"))
		}
		return nil
	})
	return strings.Join(names, "|"), rows, err
}

// Sorted is the header and then the sorted rows, with blanks between them.
func Sorted(ctx context.Context, db *rellab.DB, text string) (string, error) {
	header, rows, err := Of(ctx, db, text)
	slices.Sort(rows)
	return strings.Join(append([]string{header + ":"}, rows...), " "), err
}
