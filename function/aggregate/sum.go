package aggregate

import (
	"math"
	"math/big"
	"math/bits"

	"github.com/rellab-db/rellab/function"
	"github.com/rellab-db/rellab/internal/slice"
	"github.com/rellab-db/rellab/vector"
)

// Sum returns the sum of a numeric or interval type.
func Sum(t vector.Type) *function.Aggregate {
	result := t
	switch {
	case t.IsInteger():
		result = vector.BigInt
	case t.IsExact():
		result = vector.Decimal(vector.MaxPrecision, int(t.Scale))
	case t.IsFloat():
		result = vector.Double
	}
	f := withAdder(newAggregate("sum", function.Sum, result, t))
	// No table has the 2³² rows that it takes to overflow with narrower types.
	if t == vector.BigInt || t == vector.Interval || t.Precision > vector.MaxPrecision-10 {
		f.Traits |= function.MayOverflow
	}
	return f
}

// Average returns the mean of a numeric or interval type.
func Average(t vector.Type) *function.Aggregate {
	if t == vector.Interval {
		return withAdder(newAggregate("avg", function.Average, t, t))
	}
	return withAdder(newAggregate("avg", function.Average, vector.Double, t))
}

func withAdder(f *function.Aggregate) *function.Aggregate {
	f.NewAccumulator = func() function.Accumulator {
		switch t := f.Params[0]; {
		case t.IsExact():
			return &exactSum{fn: f}
		case t.IsFloat():
			return &floatSum{mean: f.Kind == function.Average}
		}
		return &intervalSum{mean: f.Kind == function.Average}
	}
	return f
}

// tally is a sum and the number of its terms.
type tally[T int64 | float64] struct {
	sum   T
	count int64
}

// addTo adds values whose NULL rows are zero.
func addTo[T int64 | float64](tallies []tally[T], groups []int32, values []T, nulls []bool) {
	values = values[:len(groups)]
	for i, group := range groups {
		t := &tallies[group]
		t.sum += values[i]
		t.count += vector.Bit(nulls == nil || !nulls[i])
	}
}

func mergeInto[T int64 | float64](tallies []tally[T], groups []int32, others []tally[T], from []int32) {
	for i, group := range groups {
		tallies[group].sum += others[from[i]].sum
		tallies[group].count += others[from[i]].count
	}
}

// exactSum adds in 64 bits for as long as the bounds of its input prove that to be
// enough, and from then on in 192, which no input overflows.
type exactSum struct {
	fn      *function.Aggregate
	tallies []tally[int64]
	// reach is at least the size of any sum, until there are upper words.
	reach uint64
	// upper, once it is not nil, has the words above each sum, which is then unsigned.
	upper   []vector.Int128
	scratch vector.Vector
}

func (s *exactSum) Grow(groups int) {
	s.tallies = slice.Grown(s.tallies, groups)
	if s.upper != nil {
		s.upper = slice.Grown(s.upper, groups)
	}
}

// admits reports whether 64 bits are still enough after n more terms of this size. If not it widens.
func (s *exactSum) admits(n int, size uint64) bool {
	over, added := bits.Mul64(uint64(n), size)
	if s.upper == nil && over == 0 && added <= math.MaxInt64-s.reach {
		s.reach += added
		return true
	}
	s.widen()
	return false
}

func (s *exactSum) widen() {
	if s.upper == nil {
		s.upper = make([]vector.Int128, len(s.tallies))
		for i, t := range s.tallies {
			s.upper[i] = vector.Wide(t.sum >> 63)
		}
	}
}

func (s *exactSum) addWide(group int32, term tally[int64], upper vector.Int128) {
	t := &s.tallies[group]
	low, carry := bits.Add64(uint64(t.sum), uint64(term.sum), 0)
	t.sum, t.count = int64(low), t.count+term.count
	middle, carry := bits.Add64(s.upper[group].Lo, upper.Lo, carry)
	s.upper[group] = vector.Int128{Lo: middle, Hi: s.upper[group].Hi + upper.Hi + int64(carry)}
}

func (s *exactSum) Add(groups []int32, args []*vector.Vector) error {
	v := args[0]
	if v.Layout == vector.Ints && s.admits(len(groups), v.Limits().Magnitude()) {
		addTo(s.tallies, groups, v.NullsAs(0, &s.scratch).Ints(), v.Nulls)
		return nil
	}
	s.widen()
	for i, x := range v.AsWides(&s.scratch) {
		if !v.IsNull(i) {
			s.addWide(groups[i], tally[int64]{int64(x.Lo), 1}, vector.Wide(x.Hi))
		}
	}
	return nil
}

func (s *exactSum) Merge(groups []int32, other function.Accumulator, from []int32) error {
	o := other.(*exactSum)
	if o.upper == nil {
		var size uint64
		for _, group := range from {
			sum := o.tallies[group].sum
			size = max(size, uint64(max(sum, -sum)))
		}
		if s.admits(len(from), size) {
			mergeInto(s.tallies, groups, o.tallies, from)
			return nil
		}
	}
	s.widen()
	for i, group := range groups {
		s.addWide(group, o.tallies[from[i]], o.upperOf(int(from[i])))
	}
	return nil
}

func (s *exactSum) upperOf(group int) vector.Int128 {
	if s.upper == nil {
		return vector.Wide(s.tallies[group].sum >> 63)
	}
	return s.upper[group]
}

// total returns a group's sum, and whether that fits.
func (s *exactSum) total(group int) (vector.Int128, bool) {
	high, fits := s.upperOf(group).Int64()
	return vector.Int128{Lo: uint64(s.tallies[group].sum), Hi: high}, fits
}

func (s *exactSum) Result() (*vector.Vector, error) {
	out := &vector.Vector{Type: s.fn.Result}
	switch {
	case s.fn.Kind == function.Average:
		out.Reset(vector.Floats, len(s.tallies))
		for i := range s.tallies {
			out.Floats()[i] = s.mean(i)
		}
	case s.upper == nil:
		out.Reset(vector.Ints, len(s.tallies))
		sums := out.Ints()
		for i, t := range s.tallies {
			sums[i] = t.sum
		}
	default:
		out.Reset(vector.Wides, len(s.tallies))
		for i := range s.tallies {
			total, fits := s.total(i)
			if !fits || !total.Fits(out.Type) {
				return nil, function.Overflow("a sum", out.Type)
			}
			out.Wides()[i] = total
		}
		out.Narrow()
	}
	markEmpty(out, s.tallies)
	return out, nil
}

func (s *exactSum) mean(group int) float64 {
	t := s.tallies[group]
	sum := float64(t.sum)
	if s.upper != nil {
		exact := s.upper[group].Big()
		sum, _ = exact.Lsh(exact, 64).Add(exact, new(big.Int).SetUint64(uint64(t.sum))).Float64()
	}
	return sum / (float64(t.count) * math.Pow10(int(s.fn.Params[0].Scale)))
}

func markEmpty[T int64 | float64](out *vector.Vector, tallies []tally[T]) {
	for i, t := range tallies {
		if t.count == 0 {
			out.SetNull(i)
		}
	}
}

type floatSum struct {
	tallies []tally[float64]
	mean    bool
	scratch vector.Vector
}

func (s *floatSum) Grow(groups int) { s.tallies = slice.Grown(s.tallies, groups) }

func (s *floatSum) Add(groups []int32, args []*vector.Vector) error {
	addTo(s.tallies, groups, args[0].NullsAs(0, &s.scratch).Floats(), args[0].Nulls)
	return nil
}

func (s *floatSum) Merge(groups []int32, other function.Accumulator, from []int32) error {
	mergeInto(s.tallies, groups, other.(*floatSum).tallies, from)
	return nil
}

func (s *floatSum) Result() (*vector.Vector, error) {
	out := vector.New(vector.Double, len(s.tallies))
	results := out.Floats()
	for i, t := range s.tallies {
		results[i] = t.sum
		if s.mean {
			results[i] /= float64(t.count)
		}
	}
	markEmpty(out, s.tallies)
	return out, nil
}
