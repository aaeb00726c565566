package export

import (
	"fmt"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/internal/hashing"
)

// Changes compares the whole plans on both sides of a rewrite. It returns the operators of the first that the rewrite has
// removed, altered or moved, and those of the second that it has added, altered or moved.
//
// An operator has moved if other tables are below it. So where a selection is pushed into a join, only the selection
// has changed. If there is no such operator, two have traded places, and those are returned.
func Changes(before, after algebra.Rel) (gone, come map[algebra.Rel]bool) {
	for _, countsAll := range []bool{false, true} {
		first, second := identities(before, countsAll), identities(after, countsAll)
		gone, come = unmatched(first, second), unmatched(second, first)
		if len(gone)+len(come) > 0 {
			break
		}
	}
	return gone, come
}

// identity tells an operator from others by what it does, and by what is below each of its inputs.
type identity struct {
	operator algebra.Rel
	hash     uint64
}

// identities returns those of a plan's operators. What is below an input is its tables, or with countsAll all its operators.
func identities(plan algebra.Rel, countsAll bool) (all []identity) {
	var visit func(*algebra.Outline) (below uint64)
	visit = func(o *algebra.Outline) (below uint64) {
		op, detail := o.Rel.Describe(new(algebra.Names))
		if j, ok := o.Rel.(*algebra.Join); ok {
			detail += fmt.Sprint(j.Build, j.Method)
		}
		hash := hashing.Text(op + " " + detail)
		if scan, ok := o.Rel.(*algebra.Scan); ok {
			below = hashing.Text(scan.Table.Name + " " + scan.Alias) // It is the same table with fewer columns.
		} else if countsAll || len(o.Inputs) == 0 {
			below = hash
		}
		for _, input := range o.Inputs {
			sum := visit(input)
			hash, below = hashing.Mix(hash, sum), below+sum
		}
		all = append(all, identity{o.Rel, hash})
		return below
	}
	visit(algebra.OutlineOf(plan))
	return all
}

// unmatched returns the operators that are left when each is paired with one of the others that has its identity.
func unmatched(own, others []identity) map[algebra.Rel]bool {
	counts, left := make(map[uint64]int), make(map[algebra.Rel]bool)
	for _, other := range others {
		counts[other.hash]++
	}
	for _, id := range own {
		if counts[id.hash]--; counts[id.hash] < 0 {
			left[id.operator] = true
		}
	}
	return left
}
