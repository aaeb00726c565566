package algebra

import (
	"fmt"
	"strings"

	"github.com/rellab-db/rellab/internal/hashing"
	"github.com/rellab-db/rellab/internal/slice"
	"github.com/rellab-db/rellab/vector"
)

// Sort is τ: the rows of Input in the order of Keys, without the first Offset, and
// at most Limit of them. With no keys it is a bare limit, and keeps the input's order.
type Sort struct {
	node
	Input         Rel
	Keys          []SortKey
	Offset, Limit int64
}

// NoLimit is the Limit of a sort that keeps all rows.
const NoLimit = -1

// SortKey orders rows by a column of the input.
type SortKey struct {
	Col                    *Column
	Descending, NullsFirst bool
}

// NewSort returns a sort.
func NewSort(input Rel, keys []SortKey, offset, limit int64) *Sort {
	s := &Sort{Input: input, Keys: keys, Offset: offset, Limit: limit}
	s.start("Sort", input)
	s.useSortKeys(keys)
	s.mix(hashing.Mix(uint64(offset), uint64(limit)))
	s.passThrough(input)
	if limit == 0 || limit == 1 {
		s.addKey(ColSet{})
	}
	return s
}

func (n *node) useSortKeys(keys []SortKey) {
	for _, key := range keys {
		n.use(key.Col)
		n.mix(uint64(vector.Bit(key.Descending)<<1 | vector.Bit(key.NullsFirst)))
	}
}

// Cuts reports whether the sort may drop rows.
func (s *Sort) Cuts() bool { return s.Offset > 0 || s.Limit != NoLimit }

// Map implements Rel.
func (s *Sort) Map(m Mapping) Rel {
	return NewSort(m.input(s.Input), m.sortKeys(s.Keys), s.Offset, s.Limit)
}

// Describe implements Rel.
func (s *Sort) Describe(names *Names) (op, detail string) {
	op, detail = "Sort", names.sortKeys(s.Keys)
	if len(s.Keys) == 0 {
		op = "Limit"
	}
	switch {
	case s.Limit == NoLimit:
	case len(s.Keys) == 0:
		detail = fmt.Sprint(s.Limit)
	default:
		detail += fmt.Sprint(" LIMIT ", s.Limit)
	}
	if s.Offset > 0 {
		detail += fmt.Sprint(" OFFSET ", s.Offset)
	}
	return op, strings.TrimSpace(detail)
}

func (n *Names) sortKeys(keys []SortKey) string {
	return slice.Join(keys, ", ", func(key SortKey) string { return n.Column(key.Col) + key.Suffix() })
}

// Suffix returns what follows the key's column in SQL, such as " DESC". It leaves out the defaults.
func (key SortKey) Suffix() string {
	text := ""
	if key.Descending {
		text = " DESC"
	}
	switch {
	case key.NullsFirst == key.Descending:
		return text
	case key.NullsFirst:
		return text + " NULLS FIRST"
	}
	return text + " NULLS LAST"
}
