package algebra

import (
	"slices"
	"strings"
)

// Hint tells the optimizer something about the join of some tables. It changes no rows.
// The scans of those tables point to it, so it goes wherever rules move them.
type Hint struct {
	// Tables are the aliases of the scans.
	Tables []string
	// Together asks that the tables be joined, by Method, before any of them is joined with another.
	Together bool
	Method   JoinMethod
	// Build, if any, is those of the tables that make the side which is held in memory.
	Build []string
	// For a hint that is not Together, the join is taken to have Rows plus Scale times its estimate.
	Rows, Scale float64
}

// WithHint returns the same scan with one more hint.
func (s *Scan) WithHint(h *Hint) *Scan {
	hinted := *s
	hinted.Hints = append(slices.Clip(s.Hints), h)
	return &hinted
}

// Find returns the positions of the inputs that are the given tables of the hint, filtered or not. It returns nil if one is missing.
func (h *Hint) Find(tables []string, inputs []Rel) (positions []int) {
	for _, table := range tables {
		i := slices.IndexFunc(inputs, func(r Rel) bool {
			for Is[*Filter](r) || Is[*Project](r) {
				r = r.Inputs()[0]
			}
			scan, ok := r.(*Scan)
			return ok && strings.EqualFold(scan.Alias, table) && slices.Contains(scan.Hints, h)
		})
		if i < 0 {
			return nil
		}
		positions = append(positions, i)
	}
	return positions
}
