package multiway

import (
	"math/bits"
	"slices"

	"github.com/rellab-db/rellab/internal/slice"
)

// list is the values that one input offers for a variable, given the variables before it: some neighbours in a level of its trie.
// A value is looked up by a binary search, or once the same list has been used enough to pay for that, in a table.
type list struct {
	input int
	*level
	// above and below are the neighbouring levels, where the trie has any.
	above, below *level
	from, to     int32
	domain       int

	// table has, by its code, each node from tabled[0] to tabled[1]. present has a bit for each of those codes, and stays in cache.
	table   []int32
	present []uint64
	tabled  [2]int32
	// spent is the work that the list has taken part in since it last changed.
	spent int
	// found has the list's node for each value that its step has bound.
	found []int32
}

func (l *list) len() int { return int(l.to - l.from) }

func (l *list) hasTable() bool { return l.tabled == [2]int32{l.from, l.to} }

// moveTo makes it the children of a node.
func (l *list) moveTo(parent int32) {
	if from := l.above.starts[parent]; from != l.from || l.to == 0 {
		l.from, l.to, l.spent = from, l.above.starts[parent+1], 0
	}
}

// lookupCost is about the number of steps that it takes to find one value.
func (l *list) lookupCost() int {
	if l.hasTable() {
		return 1
	}
	return 2 * bits.Len(uint(l.len()))
}

// charge notes some work, and makes the table once that is more than the table costs.
func (l *list) charge(work int) {
	if l.hasTable() {
		return
	} else if l.spent <= 2*l.len() {
		l.spent += work
		return
	}
	if l.table == nil {
		l.table, l.present = make([]int32, l.domain), make([]uint64, l.domain/64+1)
	}
	for _, code := range l.codes[l.tabled[0]:l.tabled[1]] {
		l.present[code>>6] = 0
	}
	for i, code := range l.codes[l.from:l.to] {
		l.table[code] = l.from + int32(i)
		l.present[code>>6] |= 1 << (code & 63)
	}
	l.tabled = [2]int32{l.from, l.to}
}

// keep returns those of some nodes of another list whose codes this one has. It writes them to out, which may be their own memory.
func (l *list) keep(out, nodes []int32, codes []int32) []int32 {
	kept := 0
	if present := l.present; l.hasTable() {
		for _, node := range nodes {
			code := codes[node]
			out[kept] = node
			kept += int(present[code>>6] >> (code & 63) & 1)
		}
		return out[:kept]
	}
	rest := l.codes[l.from:l.to]
	for _, node := range nodes {
		at, found := slices.BinarySearch(rest, codes[node])
		out[kept], rest = node, rest[at:]
		if found {
			kept++
		}
	}
	return out[:kept]
}

// find sets found to its nodes with the codes of some nodes of a list, which may be itself. It must have them all.
func (l *list) find(nodes []int32, of *list) {
	l.found = slice.Sized(l.found, len(nodes))
	switch {
	case of == l:
		copy(l.found, nodes)
	case l.hasTable():
		for i, node := range nodes {
			l.found[i] = l.table[of.codes[node]]
		}
	default:
		at := l.from
		for i, node := range nodes {
			ahead, _ := slices.BinarySearch(l.codes[at:l.to], of.codes[node])
			at += int32(ahead)
			l.found[i] = at
		}
	}
}

// warm reads the first child of some of the nodes that were found. Those reads overlap, where the search would wait for each in turn.
func (l *list) warm(from, to int) (ignored int32) {
	if l.below != nil {
		for _, node := range l.found[from:to] {
			ignored += l.below.codes[l.starts[node]]
		}
	}
	return ignored
}
