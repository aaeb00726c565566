package keys

import (
	"bytes"
	"sort"

	"github.com/rellab-db/rellab/internal/selection"
	"github.com/rellab-db/rellab/vector"
)

// NewSortedIndex indexes n rows that are sorted by their keys, for a merge join. It
// hashes nothing: it notes where each key starts, and a Finder walks along those.
func NewSortedIndex(columns []Column, n int) *Index {
	x := &Index{Rows: selection.All(n), sorted: &sortedKeys{ends: []int{0}}}
	values := make([]*vector.Vector, len(columns))
	for i, c := range columns {
		values[i], x.sorted.nullsMatch = c.Values, append(x.sorted.nullsMatch, c.NullsMatch)
	}
	var key []byte
	for row := range n {
		key = appendKeys(key[:0], values, row)
		if row == 0 || !bytes.Equal(key, x.sorted.key(x.Count-1)) {
			x.sorted.bytes = append(x.sorted.bytes, key...)
			x.sorted.ends, x.Starts, x.Count = append(x.sorted.ends, len(x.sorted.bytes)), append(x.Starts, int32(row)), x.Count+1
		}
	}
	x.Starts = append(x.Starts, int32(n))
	return x
}

// sortedKeys is distinct keys in ascending order, as bytes that compare as they do.
type sortedKeys struct {
	bytes      []byte
	ends       []int
	nullsMatch []bool
}

func (s *sortedKeys) key(number int) []byte { return s.bytes[s.ends[number]:s.ends[number+1]] }

func appendKeys(key []byte, columns []*vector.Vector, row int) []byte {
	for _, v := range columns {
		key = v.AppendKey(key, row)
	}
	return key
}

// merge is Find for rows in key order. It searches for the first, and steps forward from there.
func (f *Finder) merge(columns []*vector.Vector, n int) (rows, numbers []int32) {
	s, count := f.index.sorted, f.index.Count
	rows, numbers = f.rows[:0], f.numbers[:0]
	key := appendKeys(nil, columns, 0)
	at := sort.Search(count, func(number int) bool { return bytes.Compare(s.key(number), key) >= 0 })
	for row := range n {
		key = appendKeys(key[:0], columns, row)
		for at < count && bytes.Compare(s.key(at), key) < 0 {
			at++
		}
		if at < count && bytes.Equal(s.key(at), key) && s.matches(columns, row) {
			rows = append(rows, int32(row))
			numbers = append(numbers, int32(at))
		}
	}
	return rows, numbers
}

// matches reports whether a row's key has no NULL that matches nothing.
func (s *sortedKeys) matches(columns []*vector.Vector, row int) bool {
	for i, v := range columns {
		if v.IsNull(row) && !s.nullsMatch[i] {
			return false
		}
	}
	return true
}
