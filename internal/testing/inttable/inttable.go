// Package inttable makes tables of integers from formulas, for the tests of statistics and estimates.
package inttable

import (
	"testing"

	"github.com/rellab-db/rellab/adapter/memory"
	"github.com/rellab-db/rellab/catalog"
	"github.com/rellab-db/rellab/internal/hashing"
	"github.com/rellab-db/rellab/vector"
)

// Column gives the value of a column in each row. A negative value stands for NULL.
type Column func(row int) int

// Chunk returns some rows of the columns.
func Chunk(rows int, columns ...Column) *vector.Chunk {
	chunk := &vector.Chunk{Len: rows}
	for _, column := range columns {
		v := vector.New(vector.Integer, rows)
		for row := range rows {
			v.Ints()[row] = int64(column(row))
			if v.Ints()[row] < 0 {
				v.SetNull(row)
			}
		}
		chunk.Columns = append(chunk.Columns, v)
	}
	return chunk
}

// New returns a table in memory, whose columns are named a, b and so on.
func New(t *testing.T, rows int, columns ...Column) *catalog.Table {
	table := &catalog.Table{Name: "t"}
	for i := range columns {
		table.Columns = append(table.Columns, catalog.Column{Name: string(rune('a' + i)), Type: vector.Integer})
	}
	source, err := memory.New(table)
	if err == nil {
		err = source.Insert(Chunk(rows, columns...))
	}
	if err != nil {
		t.Fatal(err)
	}
	return table
}

// Serial numbers the rows from 0.
func Serial(row int) int { return row }

// Scattered gives each row a pseudo-random number below 2³⁰.
func Scattered(row int) int { return int(hashing.Mix(3, uint64(row)) >> 34) }

// LongTail is 1 in half of the rows, 2 in a sixth of them, and so on up to 100,000.
func LongTail(row int) int { return 100_000 / (1 + Scattered(row)%100_000) }

// Near fails the test unless an estimate is within a factor of the truth.
func Near(t *testing.T, what string, got, want, factor float64) {
	t.Helper()
	if got > want*factor || got < want/factor {
		t.Errorf("%s: got %.4g, want %.4g within a factor of %g", what, got, want, factor)
	}
}
