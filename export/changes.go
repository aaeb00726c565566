package export

import (
	"fmt"
	"slices"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/internal/hashing"
)

// Changes compares the whole plans on both sides of a rewrite. It returns the operators of the first that the rewrite has
// removed, altered or moved, and those of the second that it has added, altered or moved.
//
// An operator has moved if other tables are below it. So where a selection is pushed into a join, only the selection
// has changed. If there is no such operator, one has passed others on their way to the same tables, and that one is returned.
func Changes(before, after algebra.Rel) (gone, come map[algebra.Rel]bool) {
	first, second := placesIn(before), placesIn(after)
	byTables, byOperators := func(p place) uint64 { return p.overTables }, func(p place) uint64 { return p.overOperators }
	left, arrived := unmatched(first, second, byTables), unmatched(second, first, byTables)
	if len(left)+len(arrived) == 0 {
		left, arrived = furthestMoved(unmatched(first, second, byOperators), unmatched(second, first, byOperators))
	}
	return operatorsOf(left), operatorsOf(arrived)
}

// place is an operator where it stands in a plan.
type place struct {
	operator algebra.Rel
	// own is a hash of what the operator does. The other two add the tables, or all the operators, below each of its inputs.
	own, overTables, overOperators uint64
	depth                          int
}

func placesIn(plan algebra.Rel) (places []place) {
	var visit func(o *algebra.Outline, depth int) (tables, operators uint64)
	visit = func(o *algebra.Outline, depth int) (tables, operators uint64) {
		op, detail := o.Rel.Describe(new(algebra.Names))
		if j, ok := o.Rel.(*algebra.Join); ok {
			detail += fmt.Sprint(j.Build, j.Method)
		}
		own := hashing.Text(op + " " + detail)
		if scan, ok := o.Rel.(*algebra.Scan); ok {
			tables = hashing.Text(scan.Table.Name + " " + scan.Alias) // With fewer columns it is still the same table.
		} else if len(o.Inputs) == 0 {
			tables = own
		}
		p := place{o.Rel, own, own, own, depth}
		for _, input := range o.Inputs {
			tablesBelow, operatorsBelow := visit(input, depth+1)
			p.overTables, p.overOperators = hashing.Mix(p.overTables, tablesBelow), hashing.Mix(p.overOperators, operatorsBelow)
			tables, operators = tables+tablesBelow, operators+operatorsBelow
		}
		places = append(places, p)
		return tables, operators + own
	}
	visit(algebra.OutlineOf(plan), 0)
	return places
}

// unmatched returns the places that are left when each is paired with one of the others that has its key.
func unmatched(places, others []place, key func(place) uint64) (left []place) {
	counts := make(map[uint64]int)
	for _, other := range others {
		counts[key(other)]++
	}
	for _, p := range places {
		if counts[key(p)]--; counts[key(p)] < 0 {
			left = append(left, p)
		}
	}
	return left
}

// furthestMoved keeps the places of the operator that has passed the most others. Of two that have traded places, that is the one which went down.
func furthestMoved(before, after []place) (_, _ []place) {
	var moved uint64
	furthest := 0
	for _, from := range before {
		i := slices.IndexFunc(after, func(to place) bool { return to.own == from.own })
		if i < 0 {
			continue
		}
		descent := after[i].depth - from.depth
		if distance := max(descent, -descent); distance > furthest || distance == furthest && descent > 0 {
			moved, furthest = from.own, distance
		}
	}
	wasPassed := func(p place) bool { return furthest > 0 && p.own != moved }
	return slices.DeleteFunc(before, wasPassed), slices.DeleteFunc(after, wasPassed)
}

func operatorsOf(places []place) map[algebra.Rel]bool {
	operators := make(map[algebra.Rel]bool, len(places))
	for _, p := range places {
		operators[p.operator] = true
	}
	return operators
}
