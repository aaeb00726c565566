package summary

import (
	"slices"

	"github.com/rellab-db/rellab/function"
	"github.com/rellab-db/rellab/function/internal/bestrow"
	"github.com/rellab-db/rellab/function/internal/library"
	"github.com/rellab-db/rellab/internal/selection"
	"github.com/rellab-db/rellab/vector"
)

func addHolistic(s section) {
	s.Generic("array_agg list", "(T) → T[]", "The list of the values, NULLs included.", 1, 1, func(args []function.Arg) (*function.Aggregate, error) {
		return holistic(function.Ordered, asLists, vector.List(args[0].Type), args[0].Type), nil
	})
	s.Generic("first", "(T) → T", "The value in the first row.", 1, 1, inOrder(false))
	s.Generic("last", "(T) → T", "The value in the last row.", 1, 1, inOrder(true))
	s.Generic("arg_min min_by", "(T, U) → T", "The first argument in the row where the second is least.", 2, 2, byExtreme(-1))
	s.Generic("arg_max max_by", "(T, U) → T", "The first argument in the row where the second is greatest.", 2, 2, byExtreme(1))
	s.Generic("mode", "(T) → T", "The most frequent value; of several, the least.", 1, 1, choosing(function.Strict, func(t function.Tally, _ float64) int32 { return t.Mode() }))
}

func inOrder(last bool) func([]function.Arg) (*function.Aggregate, error) {
	return func(args []function.Arg) (*function.Aggregate, error) {
		return &function.Aggregate{
			Signature:      function.Signature{Params: library.Types(args), Result: args[0].Type, Traits: function.Ordered | function.MakesNulls},
			NewAccumulator: func() function.Accumulator { return bestrow.InOrder(last, args[0].Type) },
		}, nil
	}
}

func byExtreme(sign int) func([]function.Arg) (*function.Aggregate, error) {
	return func(args []function.Arg) (*function.Aggregate, error) {
		types := library.Types(args)
		return &function.Aggregate{
			Signature:      function.Signature{Params: types, Result: types[0], Traits: function.Strict | function.MakesNulls},
			NewAccumulator: func() function.Accumulator { return bestrow.New(sign, types...) },
		}, nil
	}
}

// finisher computes the result of each group from the rows of args that it has.
type finisher func(result vector.Type, args []*vector.Vector, groups [][]int32) (*vector.Vector, error)

// holistic returns an aggregate that keeps all its rows until the end.
func holistic(traits function.Traits, finish finisher, result vector.Type, params ...vector.Type) *function.Aggregate {
	f := &function.Aggregate{Signature: function.Signature{Params: params, Result: result, Traits: traits | function.MakesNulls | function.KeepsRows}}
	f.NewAccumulator = func() function.Accumulator {
		return &keeper{fn: f, finish: finish, rows: function.NewGroupedRows(params)}
	}
	return f
}

type keeper struct {
	fn     *function.Aggregate
	finish finisher
	rows   *function.GroupedRows
}

func (k *keeper) Kept() int { return k.rows.Bytes() }

func (k *keeper) Grow(groups int) { k.rows.Grow(groups) }

func (k *keeper) Add(groups []int32, args []*vector.Vector) error {
	rows := selection.All(len(groups))
	for _, arg := range args {
		if arg.Nulls != nil && k.fn.Traits.Has(function.Strict) {
			rows = slices.DeleteFunc(slices.Clone(rows), func(row int32) bool { return arg.Nulls[row] })
		}
	}
	k.rows.Add(groups, args, rows)
	return nil
}

func (k *keeper) Merge(groups []int32, other function.Accumulator, from []int32) error {
	return other.(*keeper).rows.Replay(k, groups, from)
}

func (k *keeper) Result() (*vector.Vector, error) {
	return k.finish(k.fn.Result, k.rows.Columns(), k.rows.ByGroup())
}

func asLists(result vector.Type, args []*vector.Vector, groups [][]int32) (*vector.Vector, error) {
	out, start := vector.New(result, len(groups)), 0
	for group, rows := range groups {
		if len(rows) == 0 {
			out.SetNull(group)
		} else if len(rows) > vector.MaxLength {
			return nil, vector.ErrTooLong
		}
		out.Spans()[group], start = vector.NewSpan(start, len(rows)), start+len(rows)
	}
	out.Children[0] = args[0].Take(slices.Concat(groups...))
	return out, nil
}
