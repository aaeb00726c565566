package aggregate

import (
	"github.com/rellab-db/rellab/function"
	"github.com/rellab-db/rellab/internal/slice"
	"github.com/rellab-db/rellab/vector"
)

type intervalSum struct {
	sums   []vector.Duration
	counts []int64
	mean   bool
}

func (s *intervalSum) Grow(groups int) {
	s.sums, s.counts = slice.Grown(s.sums, groups), slice.Grown(s.counts, groups)
}

func (s *intervalSum) add(group int32, term vector.Duration, count int64) error {
	sum, fits := s.sums[group].Add(term)
	if !fits {
		return function.Overflow("a sum", vector.Interval)
	}
	s.sums[group], s.counts[group] = sum, s.counts[group]+count
	return nil
}

func (s *intervalSum) Add(groups []int32, args []*vector.Vector) (err error) {
	for i := 0; i < len(groups) && err == nil; i++ {
		if !args[0].IsNull(i) {
			err = s.add(groups[i], args[0].Intervals()[i], 1)
		}
	}
	return err
}

func (s *intervalSum) Merge(groups []int32, other function.Accumulator, from []int32) (err error) {
	o := other.(*intervalSum)
	for i := 0; i < len(groups) && err == nil; i++ {
		err = s.add(groups[i], o.sums[from[i]], o.counts[from[i]])
	}
	return err
}

func (s *intervalSum) Result() (*vector.Vector, error) {
	out := vector.New(vector.Interval, len(s.sums))
	for i, sum := range s.sums {
		if s.counts[i] == 0 {
			out.SetNull(i)
		} else if s.mean {
			sum, _ = sum.Times(1 / float64(s.counts[i]))
		}
		out.Intervals()[i] = sum
	}
	return out, nil
}
