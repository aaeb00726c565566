// Package bestrow has the accumulator that keeps one row of each group, for any types.
package bestrow

import (
	"slices"

	"github.com/rellab-db/rellab/function"
	"github.com/rellab-db/rellab/internal/selection"
	"github.com/rellab-db/rellab/internal/slice"
	"github.com/rellab-db/rellab/vector"
)

// New returns an accumulator whose result is the first argument of a group's best row, among those without NULLs.
// A row is better if comparing its last argument with another's gives sign; with 0, none is.
func New(sign int, types ...vector.Type) function.Accumulator {
	a := &accumulator{sign: sign, taken: make([]vector.Vector, len(types))}
	for i, t := range types {
		a.candidates, a.taken[i].Type = append(a.candidates, vector.NewBuilder(t)), t
	}
	return a
}

// InOrder returns an accumulator whose result is its argument, NULL or not, in a group's first row or its last.
func InOrder(last bool, t vector.Type) function.Accumulator {
	a := New(0, t).(*accumulator)
	a.keepsNulls, a.prefersLater = true, last
	return a
}

// accumulator appends each row that was best when it came, and drops those that no longer are when they have grown many.
type accumulator struct {
	sign                     int
	keepsNulls, prefersLater bool
	candidates               []*vector.Builder
	// best has each group's place among the candidates plus one, or minus that for a row of the batch at hand.
	best    []int32
	changed []int32
	rows    []int32
	taken   []vector.Vector
}

func (a *accumulator) Kept() (bytes int) {
	for _, column := range a.candidates {
		bytes += column.Bytes()
	}
	return bytes
}

func (a *accumulator) Grow(groups int) { a.best = slice.Grown(a.best, groups) }

func (a *accumulator) Add(groups []int32, args []*vector.Vector) error {
	v, held := args[len(args)-1], a.candidates[len(args)-1].Vector()
	beatsHeld, beatsOwn := a.preference(v, held), a.preference(v, v)
	a.changed, a.rows = a.changed[:0], a.rows[:0]
	for i, group := range groups {
		switch best := int(a.best[group]); {
		case !a.keepsNulls && (v.IsNull(i) || args[0].IsNull(i)):
		case best == 0 || best > 0 && beatsHeld(i, best-1):
			a.changed = append(a.changed, group)
			a.best[group] = int32(-i - 1)
		case best < 0 && beatsOwn(i, -best-1):
			a.best[group] = int32(-i - 1)
		}
	}
	for i, group := range a.changed {
		a.rows = append(a.rows, -a.best[group]-1)
		a.best[group] = int32(held.Len + i + 1)
	}
	for i, arg := range args {
		a.taken[i].Gather(arg, a.rows)
		a.candidates[i].Append(&a.taken[i])
	}
	if a.candidates[0].Len() > 2*len(a.best)+vector.BatchSize {
		a.compact()
	}
	return nil
}

// preference returns the test of whether row i of v is better than row j of other.
func (a *accumulator) preference(v, other *vector.Vector) func(i, j int) bool {
	flip := -vector.Bit(a.sign < 0) // Flipping the bits reverses the order.
	switch {
	case a.sign == 0:
		return func(_, _ int) bool { return a.prefersLater }
	case v.Layout <= vector.Ints && other.Layout <= vector.Ints:
		return func(i, j int) bool { return v.Int(i)^flip > other.Int(j)^flip }
	case v.Layout == vector.Floats:
		return func(i, j int) bool {
			return vector.FloatKey(v.Floats()[i])^flip > vector.FloatKey(other.Floats()[j])^flip
		}
	}
	order := vector.Comparer(v, other)
	return func(i, j int) bool { return order(i, j) == a.sign }
}

func (a *accumulator) compact() {
	for i, kept := range a.rowsOf(selection.All(len(a.best))) {
		a.candidates[i] = vector.NewBuilder(kept.Type)
		kept.Stable = false // so that the old heap is let go
		a.candidates[i].Append(kept)
	}
	for group, best := range a.best {
		a.best[group] = min(best, 1) * int32(group+1)
	}
}

// rowsOf returns the best rows of some groups.
func (a *accumulator) rowsOf(groups []int32) []*vector.Vector {
	rows := make([]int32, len(groups))
	for i, group := range groups {
		rows[i] = a.best[group] - 1
	}
	columns := make([]*vector.Vector, len(a.candidates))
	for i, column := range a.candidates {
		columns[i] = &vector.Vector{Type: a.taken[i].Type}
		columns[i].GatherOrNull(column.Vector(), slices.Clone(rows))
	}
	return columns
}

func (a *accumulator) Merge(groups []int32, other function.Accumulator, from []int32) error {
	o := other.(*accumulator)
	targets, sources := make([]int32, 0, len(from)), make([]int32, 0, len(from))
	for i, group := range from {
		if o.best[group] != 0 {
			targets, sources = append(targets, groups[i]), append(sources, group)
		}
	}
	return a.Add(targets, o.rowsOf(sources))
}

func (a *accumulator) Result() (*vector.Vector, error) {
	return a.rowsOf(selection.All(len(a.best)))[0], nil
}
