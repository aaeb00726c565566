package truth

import (
	"cmp"
	"context"
	"slices"

	"github.com/rellab-db/rellab/benchmarks/internal/joingraph"
	"github.com/rellab-db/rellab/internal/slice"
)

// countCyclic counts an equi-join of any shape, by joining one factor after another. An intermediate result keeps only
// the classes that a later factor still has to match, and rows that agree on those are merged by adding their weights.
// For a simple cycle, that leaves two classes.
func (c *Counter) countCyclic(ctx context.Context, s joingraph.SubPlan) (float64, error) {
	factors, err := c.factorsOf(ctx, s)
	if err != nil {
		return 0, err
	}
	factors = reduced(ctx, factors)
	if err := ctx.Err(); err != nil || slices.ContainsFunc(factors, func(f *factor) bool { return len(f.weights) == 0 }) {
		return 0, err
	}
	stages := stagesOf(inJoinOrder(factors))
	stages[0].pending.add(nil, 1)
	for i := range stages {
		stages.drain(ctx, i)
	}
	total := 0.0
	for _, weight := range stages[len(stages)-1].next.weights {
		total += weight
	}
	return total, ctx.Err()
}

// inJoinOrder begins with the smallest factor, and continues with the one that has the most classes in common with
// those so far. On a tie it takes a neighbour of the last, so that it walks around a cycle in one direction.
func inJoinOrder(factors []*factor) (order []*factor) {
	var known, last []int
	for len(factors) > 0 {
		next := slices.MaxFunc(factors, func(a, b *factor) int {
			return cmp.Or(len(among(a.classes, known))-len(among(b.classes, known)), len(among(a.classes, last))-len(among(b.classes, last)), len(b.weights)-len(a.weights))
		})
		order = append(order, next)
		known = append(known, next.classes...)
		last = next.classes
		factors = slices.DeleteFunc(factors, func(f *factor) bool { return f == next })
	}
	return order
}

func among(classes, others []int) []int {
	return slices.DeleteFunc(slices.Clone(classes), func(class int) bool { return !slices.Contains(others, class) })
}

// stage joins the rows so far with one factor.
type stage struct {
	// pending has the rows that wait for this stage, and next those that it has made.
	pending, next *tuples
	// matched are the places in a pending row that make a key of the factor's, and kept those that go on.
	matched, kept []int
	// rows has the factor's rows, key first, and matches the positions of those with each of keys.
	rows, keys *tuples
	matches    [][]int32
}

type stages []*stage

func stagesOf(factors []*factor) (all stages) {
	lastUse := map[int]int{}
	for i, f := range factors {
		for _, class := range f.classes {
			lastUse[class] = i
		}
	}
	var open []int
	pending := newTuples(0)
	for i, f := range factors {
		matched := among(open, f.classes)
		kept := slices.DeleteFunc(slices.Clone(open), func(class int) bool { return lastUse[class] == i })
		added := slices.DeleteFunc(slices.Clone(f.classes), func(class int) bool { return slices.Contains(open, class) })
		slices.SortStableFunc(added, func(a, b int) int { return lastUse[b] - lastUse[a] })
		place := func(class int) int { return slices.Index(open, class) }
		s := &stage{pending: pending, next: newTuples(len(kept) + len(added)), matched: slice.Map(matched, place), kept: slice.Map(kept, place)}
		s.index(f.grouped(slices.Concat(matched, added)))
		all = append(all, s)
		pending = s.next
		open = slices.Concat(kept, added)
	}
	// Rows that agree in the class which stays open longest then come together at every stage, where they can be merged.
	first := all[0]
	slices.SortFunc(first.matches[0], func(a, b int32) int { return slices.Compare(first.rows.at(int(a)), first.rows.at(int(b))) })
	return all
}

func (s *stage) index(rows *tuples) {
	s.rows, s.keys = rows, newTuples(len(s.matched))
	for row := range rows.len() {
		key := s.keys.add(rows.at(row)[:len(s.matched)], 1)
		if key == len(s.matches) {
			s.matches = append(s.matches, nil)
		}
		s.matches[key] = append(s.matches[key], int32(row))
	}
}

// drain passes the rows that wait for a stage through it. It bounds what waits for the next, so that memory stays small.
func (all stages) drain(ctx context.Context, i int) {
	const enoughRows, maxValues, checkEvery = 1 << 10, 1 << 21, 1 << 10
	s, work := all[i], 0
	key, made := make([]int64, len(s.matched)), make([]int64, s.next.width)
	for row, weight := range s.pending.weights {
		tuple := s.pending.at(row)
		for k, place := range s.matched {
			key[k] = tuple[place]
		}
		found := s.keys.find(key)
		if found < 0 {
			continue
		}
		for k, place := range s.kept {
			made[k] = tuple[place]
		}
		for _, match := range s.matches[found] {
			work++
			if work%checkEvery == 1 && ctx.Err() != nil {
				return
			}
			copy(made[len(s.kept):], s.rows.at(int(match))[len(key):])
			if n := s.next.len(); n >= enoughRows && s.next.at(n - 1)[0] != made[0] || len(s.next.values) >= maxValues {
				all.drain(ctx, i+1)
			}
			s.next.add(made, weight*s.rows.weights[match])
		}
	}
	s.pending.clear()
}
