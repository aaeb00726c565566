package summary

import (
	"math"
	"slices"

	"github.com/rellab-db/rellab/function"
	"github.com/rellab-db/rellab/vector"
)

func addQuantiles(s section) {
	s.Generic("median", "(T) → double, or T if that is no number", "The middle value. For numbers it is the mean of the middle two, and otherwise the first of them.", 1, 1,
		func(args []function.Arg) (*function.Aggregate, error) {
			if args[0].Type.IsNumeric() {
				return ascending.interpolating(function.Strict, vector.Double), nil
			}
			return choosing(function.Strict, ascending.discrete)(args)
		})
	s.Add("percentile_cont quantile_cont", "The value that a fraction of the values are below, interpolated. Also `percentile_cont(f) WITHIN GROUP (ORDER BY x)`.",
		ascending.continuous())
	s.Generic("percentile_disc quantile_disc", "(T, double) → T", "The first value with at least a fraction of the values up to it.", 2, 2, ascending.bindDiscrete)
	s.Add("percentile_cont_desc", "percentile_cont, counting from the greatest value.", descending.continuous())
	s.Generic("percentile_disc_desc", "(T, double) → T", "percentile_disc, counting from the greatest value.", 2, 2, descending.bindDiscrete)
}

// direction is the end from which a percentile counts. WITHIN GROUP (ORDER BY x DESC) asks for descending.
type direction bool

const ascending, descending direction = false, true

func (d direction) continuous() *function.Aggregate {
	return d.interpolating(function.Strict|function.MayFail, vector.Double, vector.Double)
}

func (d direction) interpolating(traits function.Traits, params ...vector.Type) *function.Aggregate {
	f := tallied(traits, d.interpolate, params...)
	f.NewAccumulator = func() function.Accumulator { return &numbers{direction: d} }
	return f
}

// between returns the value at a fraction of so many. It asks for the one at a place in their order, and then perhaps for the next.
func (d direction) between(count int, fraction float64, at func(place int) float64) float64 {
	if d == descending {
		fraction = 1 - fraction
	}
	place, part := math.Modf(fraction * float64(count-1))
	value := at(int(place))
	if part > 0 {
		if next := at(int(place) + 1); next != value {
			value += part * (next - value)
		}
	}
	return value
}

func (d direction) bindDiscrete(args []function.Arg) (*function.Aggregate, error) {
	return choosing(function.Strict|function.MayFail, d.discrete)(function.Args(args[0].Type, vector.Double))
}

func (d direction) discrete(t function.Tally, fraction float64) int32 {
	place := max(int(math.Ceil(fraction*float64(t.Len())))-1, 0)
	if d == descending {
		place = t.Len() - 1 - place
	}
	return t.Nth(place)
}

func (d direction) interpolate(ts tallies) (*vector.Vector, error) {
	out, values := vector.New(vector.Double, ts.count), ts.args[0].Floats()
	empty := slices.Repeat([]bool{true}, ts.count)
	err := ts.each(func(i int, t function.Tally, fraction float64) {
		out.Floats()[i], empty[i] = d.between(t.Len(), fraction, func(place int) float64 { return values[t.Nth(place)] }), false
	})
	if slices.Contains(empty, true) {
		out.AddNulls(empty)
	}
	return out, err
}
