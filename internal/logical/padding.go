package logical

import "github.com/rellab-db/rellab/algebra"

// Padding returns the items that make columns NULL.
func Padding(columns []*algebra.Column) []algebra.Item {
	items := make([]algebra.Item, len(columns))
	for i, c := range columns {
		items[i] = algebra.Item{Col: c, Expr: algebra.Null(c.Type())}
	}
	return items
}
