package native

import (
	"bytes"
	"errors"
	"strings"
	"unsafe"

	"github.com/rellab-db/rellab/function"
	"github.com/rellab-db/rellab/internal/slice"
	"github.com/rellab-db/rellab/vector"
)

// Reduce returns the aggregate that combines a group's values with f, which must be associative and commutative.
func Reduce[T Value](name string, f func(T, T) T) *function.Aggregate {
	type state struct {
		value T
		set   bool
	}
	add := func(s *state, x T) {
		if s.set {
			x = f(s.value, x)
		}
		*s = state{keep(x), true}
	}
	reduction := Aggregate1(name, add, func(s, other *state) { add(s, other.value) }, func(s *state) (T, error) { return s.value, nil })
	reduction.Traits &^= function.KeepsRows
	return reduction
}

// keep returns a value that outlives the batch.
func keep[T Value](x T) T {
	switch x := any(&x).(type) {
	case *string:
		*x = strings.Clone(*x)
	case *[]byte:
		*x = bytes.Clone(*x)
	}
	return x
}

// Aggregate1 returns an aggregate of one argument. Each group has a state, which starts
// as the zero S. add puts a value in it; merge puts another state in it, which it must
// not change or share memory with; result may return ErrNull. The last two are called
// only for states that have had a value, and a group with none gives NULL.
func Aggregate1[S any, A, R Value](name string, add func(*S, A), merge func(state, other *S), result func(*S) (R, error)) *function.Aggregate {
	return aggregate(name, []vector.Type{TypeOf[A]()}, merge, result, func() adder[S] {
		var first column[A]
		return func(states []S, groups []int32, args []*vector.Vector) {
			a := first.read(args[0])
			for row, group := range groups {
				if group != skipped {
					add(&states[group], a[row])
				}
			}
		}
	})
}

// Aggregate2 is Aggregate1 for two arguments.
func Aggregate2[S any, A, B, R Value](name string, add func(*S, A, B), merge func(state, other *S), result func(*S) (R, error)) *function.Aggregate {
	return aggregate(name, []vector.Type{TypeOf[A](), TypeOf[B]()}, merge, result, func() adder[S] {
		var first column[A]
		var second column[B]
		return func(states []S, groups []int32, args []*vector.Vector) {
			a, b := first.read(args[0]), second.read(args[1])
			for row, group := range groups {
				if group != skipped {
					add(&states[group], a[row], b[row])
				}
			}
		}
	})
}

// adder adds each row of a batch to the state of its group, unless that is skipped.
type adder[S any] func(states []S, groups []int32, args []*vector.Vector)

// skipped is the group of a row that has a NULL.
const skipped = -1

func aggregate[S any, R Value](name string, params []vector.Type, merge func(_, _ *S), result func(*S) (R, error), newAdder func() adder[S]) *function.Aggregate {
	f := &function.Aggregate{Signature: function.Signature{Name: name, Params: params, Result: TypeOf[R](), Traits: function.Strict | function.MakesNulls}}
	if f.Result.IsBytes() { // It likely joins its arguments.
		f.Traits |= function.KeepsRows
	}
	f.NewAccumulator = func() function.Accumulator {
		return &states[S, R]{name: name, adder: newAdder(), merge: merge, result: result, neverNull: f.Traits.Has(function.NeverNull), keepsRows: f.Traits.Has(function.KeepsRows)}
	}
	return f
}

type states[S any, R Value] struct {
	name   string
	adder  adder[S]
	merge  func(state, other *S)
	result func(*S) (R, error)
	all    []S
	spare  S
	used   []bool
	// groups is room for those of a batch with NULLs.
	groups    []int32
	neverNull bool
	keepsRows bool
	// kept counts the arguments of one that keeps its rows.
	kept int
}

func (s *states[S, R]) Kept() int { return s.kept + len(s.all)*int(unsafe.Sizeof(*new(S))) }

func (s *states[S, R]) Grow(groups int) {
	s.all, s.used = slice.Grown(s.all, groups), slice.Grown(s.used, groups)
}

func (s *states[S, R]) Add(groups []int32, args []*vector.Vector) error {
	defer function.NamePanic(s.name)
	if s.keepsRows {
		for _, arg := range args {
			s.kept += arg.Footprint()
		}
	}
	for _, arg := range args {
		if arg.Nulls == nil {
			continue
		}
		s.groups = append(s.groups[:0], groups...)
		groups = s.groups
		for row := range groups {
			if arg.Nulls[row] {
				groups[row] = skipped
			}
		}
	}
	s.adder(s.all, groups, args)
	for _, group := range groups {
		if group != skipped {
			s.used[group] = true
		}
	}
	return nil
}

func (s *states[S, R]) Merge(groups []int32, other function.Accumulator, from []int32) error {
	defer function.NamePanic(s.name)
	o := other.(*states[S, R])
	for i, group := range groups {
		s.mergeOne(int(group), o, int(from[i]))
	}
	return nil
}

func (s *states[S, R]) mergeOne(group int, other *states[S, R], from int) {
	if other.used[from] {
		s.merge(&s.all[group], &other.all[from])
		s.used[group] = true
	}
}

func (s *states[S, R]) Cumulate(cuts []bool, backward bool) {
	defer function.NamePanic(s.name)
	for group, other := range function.Neighbours(len(s.all), cuts, backward) {
		if backward {
			s.mergeOne(group, s, other)
		} else if s.used[other] {
			later, isUsed := &s.spare, s.used[group]
			*later, s.all[group] = s.all[group], *new(S)
			s.mergeOne(group, s, other)
			if isUsed {
				s.merge(&s.all[group], later)
			}
		}
	}
}

func (s *states[S, R]) Result() (_ *vector.Vector, err error) {
	defer function.NamePanic(s.name)
	var results column[R]
	out := vector.New(TypeOf[R](), len(s.all))
	values := results.blank(out)
	for group := range s.all {
		err = ErrNull
		if s.used[group] || s.neverNull {
			values[group], err = s.result(&s.all[group])
		}
		if errors.Is(err, ErrNull) {
			out.SetNull(group)
		} else if err != nil {
			return nil, err
		}
	}
	return out, results.store(out)
}
