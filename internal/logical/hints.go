package logical

import (
	"slices"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/internal/slice"
)

// HintsOf returns the hints of the scans in some trees, those of the fewest tables first.
func HintsOf(trees ...algebra.Rel) (hints []*algebra.Hint) {
	visit := func(r algebra.Rel) {
		if scan, ok := r.(*algebra.Scan); ok {
			for _, h := range scan.Hints {
				if !slices.Contains(hints, h) {
					hints = append(hints, h)
				}
			}
		}
	}
	for _, tree := range trees {
		algebra.Walk(tree, visit)
	}
	slice.Sort(hints, func(a, b *algebra.Hint) int { return len(a.Tables) - len(b.Tables) })
	return hints
}
