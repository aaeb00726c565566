package pipeline

import (
	"slices"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/internal/eval"
	"github.com/rellab-db/rellab/vector"
)

func IndexOf(columns []*algebra.Column, c *algebra.Column) int {
	return slices.IndexFunc(columns, func(other *algebra.Column) bool { return other.ID == c.ID })
}

func Positions(columns, among []*algebra.Column) []int {
	positions := make([]int, len(columns))
	for i, c := range columns {
		positions[i] = IndexOf(among, c)
	}
	return positions
}

func Types(columns []*algebra.Column) []vector.Type {
	types := make([]vector.Type, len(columns))
	for i, c := range columns {
		types[i] = c.Type()
	}
	return types
}

func BranchItems(columns []*algebra.Column, branch algebra.Branch) []algebra.Item {
	items := make([]algebra.Item, len(columns))
	for i, c := range columns {
		items[i] = algebra.Item{Col: c, Expr: branch.Columns[i]}
	}
	return items
}

func Readers(batch *eval.Batch, columns []*algebra.Column) []*eval.Column {
	readers := make([]*eval.Column, len(columns))
	for i, c := range columns {
		readers[i] = batch.Column(c)
	}
	return readers
}

// CheckNestedKeys refuses keys whose lists are too large to be written out as bytes.
func CheckNestedKeys(in *eval.Batch, keys []*vector.Vector) (err error) {
	for _, key := range keys {
		if key.Type.IsNested() && err == nil {
			err = in.CheckCopies(key)
		}
	}
	return err
}
