package logical

import (
	"slices"

	"github.com/rellab-db/rellab/algebra"
)

// KeysIn returns sort keys as columns of r, if definitions makes them that.
func KeysIn(r algebra.Rel, keys []algebra.SortKey, definitions func(*algebra.Column) algebra.Expr) ([]algebra.SortKey, bool) {
	keys = slices.Clone(keys)
	for i, key := range keys {
		c, ok := definitions(key.Col).(*algebra.Column)
		if !ok || !r.Props().Cols.Has(c.ID) {
			return nil, false
		}
		keys[i].Col = c
	}
	return keys, true
}
