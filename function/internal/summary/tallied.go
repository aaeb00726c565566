package summary

import (
	"errors"
	"iter"
	"slices"

	"github.com/rellab-db/rellab/function"
	"github.com/rellab-db/rellab/function/internal/library"
	"github.com/rellab-db/rellab/vector"
)

var errFraction = errors.New("a percentile's fraction must be between 0 and 1")

func isFraction(x float64) bool { return 0 <= x && x <= 1 }

// tallies is the groups, or the frames of a window, that an aggregate is wanted for.
type tallies struct {
	args  []*vector.Vector
	count int
	all   iter.Seq2[int, function.Tally]
}

// each calls use for those that have rows, with the aggregate's second argument, or else a half.
func (ts tallies) each(use func(i int, t function.Tally, fraction float64)) error {
	for i, t := range ts.all {
		if t.Len() == 0 {
			continue
		}
		fraction := 0.5
		if group, ok := t.(*groupTally); len(ts.args) > 1 && ok {
			fraction = ts.args[1].Floats()[group.rows[0]]
		} else if len(ts.args) > 1 {
			fraction = ts.args[1].Floats()[0]
		}
		if !isFraction(fraction) {
			return errFraction
		}
		use(i, t, fraction)
	}
	return nil
}

// tallied returns an aggregate that depends only on how often each value occurs. Its result has the values' type.
func tallied(traits function.Traits, read func(tallies) (*vector.Vector, error), params ...vector.Type) *function.Aggregate {
	f := holistic(traits, func(_ vector.Type, args []*vector.Vector, groups [][]int32) (*vector.Vector, error) {
		group := &groupTally{values: args[0], word: wordsOf(args[0])}
		return read(tallies{args, len(groups), func(yield func(int, function.Tally) bool) {
			for i, rows := range groups {
				group.rows = rows
				if !yield(i, group) {
					return
				}
			}
		}})
	}, params[0], params...)
	f.FromTallies = func(args []*vector.Vector, n int, frames iter.Seq2[int, function.Tally]) (*vector.Vector, error) {
		return read(tallies{args, n, frames})
	}
	return f
}

// choosing binds an aggregate whose result is the value in one of the rows.
func choosing(traits function.Traits, choose func(t function.Tally, fraction float64) int32) func([]function.Arg) (*function.Aggregate, error) {
	read := func(ts tallies) (*vector.Vector, error) {
		chosen := slices.Repeat([]int32{-1}, ts.count)
		err := ts.each(func(i int, t function.Tally, fraction float64) { chosen[i] = choose(t, fraction) })
		out := &vector.Vector{Type: ts.args[0].Type}
		out.GatherOrNull(ts.args[0], chosen)
		return out, err
	}
	return func(args []function.Arg) (*function.Aggregate, error) {
		return tallied(traits, read, library.Types(args)...), nil
	}
}
