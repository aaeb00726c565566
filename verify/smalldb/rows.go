package smalldb

import (
	"context"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/vecexec"
	"github.com/rellab-db/rellab/vector"
)

// Rows are the rows of a table or of a result.
type Rows [][]vector.Value

// Chunk returns the rows by columns.
func (rows Rows) Chunk(fields []vector.Field) *vector.Chunk {
	chunk, values := &vector.Chunk{Len: len(rows)}, make([]vector.Value, len(rows))
	for c, field := range fields {
		for i, row := range rows {
			values[i] = row[c]
		}
		chunk.Columns = append(chunk.Columns, vector.FromValues(field.Type, values...))
	}
	return chunk
}

// appendRows appends those of a chunk.
func appendRows(rows Rows, chunk *vector.Chunk) Rows {
	for i := range chunk.Len {
		row := make([]vector.Value, len(chunk.Columns))
		for c, column := range chunk.Columns {
			row[c] = column.Value(i)
		}
		rows = append(rows, row)
	}
	return rows
}

// ErrTooManyRows is the error of a plan whose result is too large to compare, or takes too many rows to compute.
var ErrTooManyRows = vecexec.ErrTooManyRows

// Run returns the rows of a plan on the database that was loaded last. The profile may be nil.
func Run(ctx context.Context, plan algebra.Rel, profile *vecexec.Profile) (Rows, error) {
	return RunOn(ctx, plan, profile, 0)
}

// RunOn is [Run] for a database of some size. It bounds the result and the memory by that, so that a large product or an
// endless recursion is passed over.
func RunOn(ctx context.Context, plan algebra.Rel, profile *vecexec.Profile, size int) (rows Rows, err error) {
	mostRows, mostBytes := 2000+4*size, int64(32<<20+4096*size)
	err = vecexec.Run(ctx, plan, vecexec.Options{Threads: 1, Memory: &vecexec.Memory{Limit: mostBytes}, Profile: profile}, func(chunk *vector.Chunk) error {
		if rows = appendRows(rows, chunk); len(rows) > mostRows {
			return ErrTooManyRows
		}
		return nil
	})
	return rows, err
}
