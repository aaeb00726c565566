package multiway

import (
	"math/bits"
	"slices"
)

// list is the values that one input offers for a variable, given the variables before it: some neighbours in a level of its trie.
// A value is looked up by a binary search, or once the same list has been used enough to pay for that, in a table.
type list struct {
	input int
	*level
	// above is the level of the parents, and nil for the first.
	above    *level
	from, to int32
	domain   int

	// table has, by its code, one more than the position of each node from tabled[0] to tabled[1], and 0 for other codes.
	table  []int32
	tabled [2]int32
	// spent is the work that the list has taken part in since it last changed.
	spent int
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
		l.table = make([]int32, l.domain)
	}
	for _, code := range l.codes[l.tabled[0]:l.tabled[1]] {
		l.table[code] = 0
	}
	for i, code := range l.codes[l.from:l.to] {
		l.table[code] = l.from + int32(i) + 1
	}
	l.tabled = [2]int32{l.from, l.to}
}

// keep returns those of some nodes of another list whose codes this one has. It writes them to out, which may be their own memory.
func (l *list) keep(out, nodes []int32, codes []int32) []int32 {
	kept := 0
	if table := l.table; l.hasTable() {
		for _, node := range nodes {
			out[kept] = node
			if table[codes[node]] != 0 {
				kept++
			}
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

// find returns the node with a code, which the list must have.
func (l *list) find(code int32) int32 {
	if l.hasTable() {
		return l.table[code] - 1
	}
	at, _ := slices.BinarySearch(l.codes[l.from:l.to], code)
	return l.from + int32(at)
}
