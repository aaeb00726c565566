package multiway

import (
	"math"

	"github.com/rellab-db/rellab/internal/joinmethod"
	"github.com/rellab-db/rellab/internal/slice"
	"github.com/rellab-db/rellab/vecexec/internal/keys"
	"github.com/rellab-db/rellab/vector"
)

// none is the code of NULL, which matches nothing.
const none = -1

// sparsest is how many possible integers there may be for each row, if they are to be their own codes.
const sparsest = 2

// codesOf numbers the values of a variable from 0 on. It returns the code of each row of each member, and a number above all.
func (j *join) codesOf(v joinmethod.Variable) (codes [][]int32, domain int) {
	columns := slice.Map(v, func(m joinmethod.Member) *vector.Vector { return j.rows[m.Input].Column(m.Column) })
	of := columns[0].Type
	if of.IsInteger() {
		of = vector.BigInt
	}
	least, span, isDense := rangeOf(columns)
	numbers := keys.NewSet([]vector.Type{of})
	for _, column := range columns {
		own, scratch := make([]int32, column.Len), &vector.Vector{Type: column.Type}
		for from := 0; from < column.Len; from += vector.BatchSize {
			to := min(column.Len, from+vector.BatchSize)
			values, out := column.Slice(from, to).Plain(scratch), own[from:to]
			if isDense {
				for i, value := range values.Ints()[:len(out)] {
					out[i] = int32(value - least)
				}
			} else {
				copy(out, numbers.Add([]*vector.Vector{values}, len(out)))
			}
			for i := 0; i < len(out) && values.Nulls != nil; i++ {
				if values.IsNull(i) {
					out[i] = none
				}
			}
		}
		codes = append(codes, own)
	}
	if isDense {
		return codes, span
	}
	return codes, numbers.Len()
}

// rangeOf returns the least of some integers and the size of their range, and whether that is small enough to index arrays.
func rangeOf(columns []*vector.Vector) (least int64, span int, isDense bool) {
	least, greatest, rows := int64(math.MaxInt64), int64(math.MinInt64), 0
	for _, column := range columns {
		if !column.Type.IsInteger() {
			return 0, 0, false
		}
		bounds := column.Limits()
		if !bounds.Known || uint64(bounds.Max-bounds.Min) > uint64(column.Len) {
			bounds = column.Measure()
		}
		if !bounds.Known {
			return 0, 0, false
		}
		least, greatest, rows = min(least, bounds.Min), max(greatest, bounds.Max), max(rows, column.Len)
	}
	width := uint64(greatest - least)
	return least, int(width) + 1, least <= greatest && width < uint64(min(sparsest*rows, math.MaxInt32))
}
