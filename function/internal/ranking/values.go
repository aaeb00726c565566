package ranking

import (
	"math"

	"github.com/rellab-db/rellab/function"
	"github.com/rellab-db/rellab/function/internal/library"
	"github.com/rellab-db/rellab/vector"
)

// addValues adds the functions that give the value in another row, or their forms for IGNORE NULLS.
func addValues(s library.Section[*function.Window], ignoresNulls bool) {
	add := func(name, usage, doc string, fewest, most int, bind func([]function.Arg) (*function.Window, error)) {
		if ignoresNulls {
			name, doc = name+"_ignore_nulls", "`"+name+"(…) IGNORE NULLS`, which counts only the rows that have a value."
		}
		s.Generic(name, usage, doc, fewest, most, bind)
	}
	add("lag", "(T [, bigint [, T]]) → T", "The value 1 or n rows before, or else NULL or the default.", 1, 3, bindShift(-1, ignoresNulls))
	add("lead", "(T [, bigint [, T]]) → T", "The value 1 or n rows after, or else NULL or the default.", 1, 3, bindShift(1, ignoresNulls))
	add("first_value", "(T) → T", "The value in the first row of the frame.", 1, 1, bindInFrame(func(_, _ int64) int64 { return 0 }, ignoresNulls))
	add("last_value", "(T) → T", "The value in the last row of the frame.", 1, 1, bindInFrame(func(rows, _ int64) int64 { return rows - 1 }, ignoresNulls))
	add("nth_value", "(T, bigint) → T", "The value in the nth row of the frame.", 2, 2, bindInFrame(func(_, n int64) int64 { return n - 1 }, ignoresNulls))
}

// counted numbers the rows that a function counts, from 0. The zero counted has all rows.
type counted struct {
	// rows has those that count, and earlier, for each row and for the end, how many of them come before it.
	rows, earlier []int32
}

func countedOf(values *vector.Vector, n int, ignoresNulls bool) (c counted) {
	if !ignoresNulls {
		return c
	}
	c.earlier = make([]int32, n+1)
	for row := range n {
		if !values.IsNull(row) {
			c.rows = append(c.rows, int32(row))
		}
		c.earlier[row+1] = int32(len(c.rows))
	}
	return c
}

func (c counted) before(row int32) int64 {
	if c.earlier == nil {
		return int64(row)
	}
	return int64(c.earlier[row])
}

// within returns the row with a number, if that is among some rows, and otherwise -1.
func (c counted) within(rows function.Rows, number int64) int32 {
	switch {
	case number < c.before(rows.From) || number >= c.before(rows.To):
		return -1
	case c.earlier == nil:
		return int32(number)
	}
	return c.rows[number]
}

// away returns the row so many rows after another, or -1 if that is not in the partition.
func (c counted) away(partition function.Rows, row int32, steps int64) int32 {
	switch {
	case steps < 0:
		return c.within(partition, c.before(row)+steps)
	case steps > 0:
		return c.within(partition, c.before(row+1)+steps-1)
	}
	return row
}

func bindShift(direction int64, ignoresNulls bool) func([]function.Arg) (*function.Window, error) {
	return func(args []function.Arg) (*function.Window, error) {
		t, ok := function.Common(args[0], args[(len(args)-1)/2*2])
		if !ok {
			return nil, nil
		}
		return newWindow(function.MakesNulls, func(p places, args []*vector.Vector) (*vector.Vector, error) {
			n, values := len(p.Partitions), args[0]
			if len(args) == 3 {
				values = vector.Concat(t, []*vector.Vector{values, args[2]})
			}
			rows, counted := make([]int32, n), countedOf(args[0], n, ignoresNulls)
			for row, partition := range p.Partitions {
				distance := int64(1)
				if len(args) > 1 {
					distance = min(max(args[1].Ints()[row], -int64(n)), int64(n))
				}
				rows[row] = counted.away(partition, int32(row), direction*distance)
				switch {
				case len(args) > 1 && args[1].IsNull(row):
					rows[row] = -1
				case rows[row] < 0 && len(args) == 3:
					rows[row] = int32(n + row)
				}
			}
			return takeOrNull(values, rows), nil
		}, t, []vector.Type{t, vector.BigInt, t}[:len(args)]...), nil
	}
}

func takeOrNull(values *vector.Vector, rows []int32) *vector.Vector {
	out := &vector.Vector{Type: values.Type}
	out.GatherOrNull(values, rows)
	return out
}

// bindInFrame binds a function that picks the row at a place of the frame, from 0.
func bindInFrame(place func(rows, n int64) int64, ignoresNulls bool) func([]function.Arg) (*function.Window, error) {
	return func(args []function.Arg) (*function.Window, error) {
		f := newWindow(function.MakesNulls, func(p places, args []*vector.Vector) (*vector.Vector, error) {
			rows, counted := make([]int32, len(p.Frames)), countedOf(args[0], len(p.Frames), ignoresNulls)
			for row, frame := range p.Frames {
				n := int64(1)
				rows[row] = -1
				if len(args) == 2 && args[1].IsNull(row) {
					continue
				} else if len(args) == 2 {
					n = args[1].Ints()[row]
				}
				if n < 1 {
					return nil, errNotPositive
				}
				first := counted.before(frame.From)
				rows[row] = counted.within(frame, first+place(counted.before(frame.To)-first, min(n, math.MaxInt32)))
			}
			return takeOrNull(args[0], rows), nil
		}, args[0].Type, []vector.Type{args[0].Type, vector.BigInt}[:len(args)]...)
		f.UsesFrame = true
		if len(args) == 2 {
			f.Traits |= function.MayFail
		}
		if ignoresNulls {
			f.Traits |= function.Strict
		}
		return f, nil
	}
}
