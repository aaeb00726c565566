package keys

import (
	"cmp"
	"math"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/rellab-db/rellab/internal/hashing"
	"github.com/rellab-db/rellab/vector"
)

// Code returns a number that is the same for equal values of the columns, and false if one of them is NULL.
// That of a single whole number is its value. Others are hashes.
func (c Columns) Code(row int) (code int64, _ bool) {
	for i, position := range c.Positions {
		column := c.Table.Rows.Columns[position]
		var own int64
		switch {
		case column.IsNull(row):
			return 0, false
		case column.Type.IsInteger():
			own = column.Int(row)
		default:
			var isWhole bool
			if own, isWhole = wholeNumber(column, row); !isWhole {
				own = int64(xxh3.Hash(column.AppendKey(nil, row)))
			}
		}
		if i > 0 {
			own = int64(hashing.Mix(uint64(code), uint64(own)))
		}
		code = own
	}
	return code, true
}

// wholeNumber returns a float or a decimal that has no fraction. pandas saves integers with NULLs as floats, and some
// systems export all integers as decimals.
func wholeNumber(column *vector.Vector, row int) (_ int64, isWhole bool) {
	const exact = 1 << 53
	if !column.Type.IsNumeric() {
		return 0, false
	}
	number := column.Value(row).Float()
	return int64(number), number == math.Trunc(number) && math.Abs(number) < exact
}

// Entry is a row with its code.
type Entry struct {
	Code int64
	Row  int
}

// Index has the rows that have a code, in the order of their codes.
type Index []Entry

// Index sorts all rows.
func (c Columns) Index() Index { return c.sample(c.Table.Rows.Len) }

// sample returns the index of up to so many rows, at even distances.
func (c Columns) sample(size int) (index Index) {
	size = min(size, c.Table.Rows.Len)
	for i := range size {
		row := int(int64(i) * int64(c.Table.Rows.Len) / int64(size))
		if code, ok := c.Code(row); ok {
			index = append(index, Entry{code, row})
		}
	}
	slices.SortFunc(index, func(a, b Entry) int { return cmp.Or(cmp.Compare(a.Code, b.Code), a.Row-b.Row) })
	return index
}

// Find returns the entries with a code.
func (index Index) Find(code int64) Index {
	from := index.rank(code)
	count, _ := slices.BinarySearchFunc(index[from:], code, func(e Entry, code int64) int { return cmp.Or(cmp.Compare(e.Code, code), -1) })
	return index[from : from+count]
}

// rank returns the number of entries with a lower code.
func (index Index) rank(code int64) int {
	rank, _ := slices.BinarySearchFunc(index, code, func(e Entry, code int64) int { return cmp.Compare(e.Code, code) })
	return rank
}

// distinct returns one entry for each code.
func (index Index) distinct() Index {
	return slices.CompactFunc(slices.Clone(index), func(a, b Entry) bool { return a.Code == b.Code })
}

// fractionIn returns the fraction of the entries whose code another index has.
func (index Index) fractionIn(other Index) float64 {
	found := 0
	for _, e := range index {
		if len(other.Find(e.Code)) > 0 {
			found++
		}
	}
	return float64(found) / float64(max(1, len(index)))
}

// IsUnique reports whether no two rows have the same code.
func (c Columns) IsUnique() bool {
	index := c.Index()
	return len(index.distinct()) == len(index)
}
