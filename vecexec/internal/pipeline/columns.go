package pipeline

import (
	"slices"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/internal/eval"
	"github.com/rellab-db/rellab/vector"
)

// IndexOf returns the position of a column in a list, or -1.
func IndexOf(columns []*algebra.Column, c *algebra.Column) int {
	return slices.IndexFunc(columns, func(other *algebra.Column) bool { return other.ID == c.ID })
}

// Positions returns the position of each of columns in the list among.
func Positions(columns, among []*algebra.Column) []int {
	positions := make([]int, len(columns))
	for i, c := range columns {
		positions[i] = IndexOf(among, c)
	}
	return positions
}

// Types returns the type of each column.
func Types(columns []*algebra.Column) []vector.Type {
	types := make([]vector.Type, len(columns))
	for i, c := range columns {
		types[i] = c.Type()
	}
	return types
}

// Readers returns the batch's reader for each column.
func Readers(batch *eval.Batch, columns []*algebra.Column) []*eval.Column {
	readers := make([]*eval.Column, len(columns))
	for i, c := range columns {
		readers[i] = batch.Column(c)
	}
	return readers
}

// CheckNestedKeys returns an error if keys have lists or structs that are too large to be encoded as bytes.
func CheckNestedKeys(in *eval.Batch, keys []*vector.Vector) (err error) {
	for _, key := range keys {
		if key.Type.IsNested() && err == nil {
			err = in.CheckCopies(key)
		}
	}
	return err
}
