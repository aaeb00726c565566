package datafile

import (
	"fmt"
	"strings"

	"github.com/rellab-db/rellab/catalog"
	"github.com/rellab-db/rellab/internal/slice"
	"github.com/rellab-db/rellab/internal/spelling"
	"github.com/rellab-db/rellab/vector"
)

// Pick returns the columns of a chunk at some positions.
func Pick(chunk *vector.Chunk, positions []int) *vector.Chunk {
	picked := &vector.Chunk{Len: chunk.Len, Columns: make([]*vector.Vector, len(positions))}
	for i, position := range positions {
		picked.Columns[i] = chunk.Columns[position]
	}
	return picked
}

// Missing is the error of a row that lacks a value in a column that must have one.
func Missing(column catalog.Column) error {
	return fmt.Errorf("column %q must have a value", column.Name)
}

// Whole returns a number without a point that only zeros follow. Programs write that in a column of integers with gaps.
func Whole(number string) string {
	if whole, fraction, _ := strings.Cut(number, "."); strings.Trim(fraction, "0") == "" {
		return whole
	}
	return number
}

// TypeOf returns the type of the field that has a name, in any letter case.
func TypeOf(fields []vector.Field, name string) (vector.Type, bool) {
	at := spelling.Index(slice.Map(fields, func(f vector.Field) string { return f.Name }), name)
	if at < 0 {
		return vector.Null, false
	}
	return fields[at].Type, true
}
