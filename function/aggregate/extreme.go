package aggregate

import (
	"math"

	"github.com/rellab-db/rellab/function"
	"github.com/rellab-db/rellab/function/internal/bestrow"
	"github.com/rellab-db/rellab/internal/slice"
	"github.com/rellab-db/rellab/vector"
)

// Min returns the least value of a type.
func Min(t vector.Type) *function.Aggregate { return extreme("min", function.Min, t, -1) }

// Max returns the greatest value of a type.
func Max(t vector.Type) *function.Aggregate { return extreme("max", function.Max, t, 1) }

// AnyValue returns one of the values that are not NULL.
func AnyValue(t vector.Type) *function.Aggregate {
	return extreme("any_value", function.AnyValue, t, 0)
}

// extreme returns the aggregate that prefers a value if comparing it with the best so far gives sign.
func extreme(name string, kind function.AggregateKind, t vector.Type, sign int) *function.Aggregate {
	f := newAggregate(name, kind, t, t)
	f.Traits |= function.IgnoresDuplicates
	f.NewAccumulator = func() function.Accumulator {
		switch flip := -vector.Bit(sign < 0); {
		case t.MayBeWide():
			return &wideExtreme{typ: t, flip: flip}
		case t.IsFloat() || t.Layout() == vector.Ints:
			return &wordExtreme{typ: t, flip: flip}
		}
		return bestrow.New(sign, t)
	}
	return f
}

// wordExtreme keeps the greatest of 64-bit keys. For min their bits are flipped, which reverses their order.
type wordExtreme struct {
	typ          vector.Type
	flip         int64
	best         []int64
	seen         []bool
	keys, filled vector.Vector
}

func (e *wordExtreme) Grow(groups int) {
	before := len(e.best)
	e.best, e.seen = slice.Grown(e.best, groups), slice.Grown(e.seen, groups)
	for i := before; i < groups; i++ {
		e.best[i] = math.MinInt64
	}
}

// keysOf returns the key of each row, not yet flipped, and the worst one for NULL.
func (e *wordExtreme) keysOf(v *vector.Vector) []int64 {
	if e.typ.IsFloat() {
		e.keys.SetFloatKeys(v)
		v = &e.keys
	}
	return v.NullsAs(math.MinInt64^e.flip, &e.filled).Ints()
}

func (e *wordExtreme) Add(groups []int32, args []*vector.Vector) error {
	best, seen, flip, nulls := e.best, e.seen, e.flip, args[0].Nulls
	for i, key := range e.keysOf(args[0])[:len(groups)] {
		// A new best is rare, so this branch is easy to predict.
		if group := groups[i]; key^flip > best[group] || !seen[group] && (nulls == nil || !nulls[i]) {
			best[group], seen[group] = key^flip, true
		}
	}
	return nil
}

func (e *wordExtreme) Merge(groups []int32, other function.Accumulator, from []int32) error {
	o := other.(*wordExtreme)
	for i, group := range groups {
		e.best[group], e.seen[group] = max(e.best[group], o.best[from[i]]), e.seen[group] || o.seen[from[i]]
	}
	return nil
}

func (e *wordExtreme) Result() (*vector.Vector, error) {
	out := vector.New(e.typ, len(e.best))
	words := out.Ints()
	for i, key := range e.best {
		words[i] = key ^ e.flip
		if e.typ.IsFloat() {
			out.Floats()[i] = vector.FloatFromKey(words[i])
		}
		if !e.seen[i] {
			out.SetNull(i)
		}
	}
	return out, nil
}
