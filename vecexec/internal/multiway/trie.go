package multiway

import "slices"

// trie is an input, sorted by its variables. It has one level for each of them.
type trie struct {
	levels []level
	// rows has the input's rows in order. The children of a node of the last level are positions in it.
	rows []int32
	// isUnique is set if no two rows agree on all variables.
	isUnique bool
}

// level has the nodes of one depth. Those with the same parent are neighbours, in the order of their codes.
type level struct {
	codes []int32
	// The children of the node i are those from starts[i] up to starts[i+1].
	starts []int32
}

// column has the code of each row, and a number above all of them.
type column struct {
	codes  []int32
	domain int
}

func newTrie(columns []column) *trie {
	t := &trie{levels: make([]level, len(columns)), rows: make([]int32, 0, len(columns[0].codes))}
	for row := range columns[0].codes {
		if !slices.ContainsFunc(columns, func(c column) bool { return c.codes[row] == none }) {
			t.rows = append(t.rows, int32(row))
		}
	}
	spare := make([]int32, len(t.rows))
	for _, c := range slices.Backward(columns) {
		c.sort(spare, t.rows)
		t.rows, spare = spare, t.rows
	}
	// begins is set at each position at which a node of the level so far does.
	begins := make([]bool, len(t.rows))
	for depth, c := range columns {
		l := &t.levels[depth]
		for i, row := range t.rows {
			spare[i] = c.codes[row]
		}
		l.codes = make([]int32, 0, min(len(t.rows), c.domain*(1+depth*len(t.rows))))
		for i, code := range spare {
			if begins[i] && depth > 0 {
				t.levels[depth-1].starts = append(t.levels[depth-1].starts, int32(len(l.codes)))
			}
			if begins[i] = begins[i] || i == 0 || code != spare[i-1]; begins[i] {
				l.codes = append(l.codes, code)
			}
		}
		if depth > 0 {
			t.levels[depth-1].starts = append(t.levels[depth-1].starts, int32(len(l.codes)))
		}
	}
	last := &t.levels[len(columns)-1]
	if t.isUnique = len(last.codes) == len(t.rows); !t.isUnique {
		for i, isFirst := range append(begins, true) {
			if isFirst {
				last.starts = append(last.starts, int32(i))
			}
		}
	}
	return t
}

// sort is a counting sort of some rows by their codes. It is stable.
func (c column) sort(sorted, rows []int32) {
	next := make([]int32, c.domain+1)
	if len(rows) == len(c.codes) { // The codes can be read in their own order.
		for _, code := range c.codes {
			next[code+1]++
		}
	} else {
		for _, row := range rows {
			next[c.codes[row]+1]++
		}
	}
	for code := range c.domain {
		next[code+1] += next[code]
	}
	for _, row := range rows {
		code := c.codes[row]
		sorted[next[code]] = row
		next[code]++
	}
}

// rowsUnder returns those of a node of the last level.
func (t *trie) rowsUnder(node int32) []int32 {
	if t.isUnique {
		return t.rows[node : node+1]
	}
	starts := t.levels[len(t.levels)-1].starts
	return t.rows[starts[node]:starts[node+1]]
}
