package multiway

import (
	"math"

	"github.com/rellab-db/rellab/internal/slice"
)

// search is one worker's way through the bindings.
type search struct {
	*output
	steps []step
	// work is what has been done since the context was last asked.
	work int
	// warmed keeps the reads of [list.warm] from being compiled away.
	warmed int32
}

// step binds one variable.
type step struct {
	lists []list
	// parents has, for each list, its input's node before the step. matches has the nodes of the list that is walked.
	parents, matches []int32
}

func (j *join) newSearch(out *output) *search {
	s, depths := &search{output: out}, make([]int, len(j.Inputs))
	for v, variable := range j.Variables {
		next := step{parents: make([]int32, len(variable))}
		for _, member := range variable {
			levels, depth := j.tries[member.Input].levels, depths[member.Input]
			l := list{input: member.Input, level: &levels[depth], domain: j.domains[v]}
			if depth > 0 {
				l.above = &levels[depth-1]
			} else {
				l.to = int32(len(l.codes))
			}
			if depth+1 < len(levels) {
				l.below = &levels[depth+1]
			}
			next.lists = append(next.lists, l)
			depths[member.Input]++
		}
		s.steps = append(s.steps, next)
	}
	return s
}

// run pushes the rows for some values of the first variable, which are nodes of its first list.
func (s *search) run(from, to int32) error {
	first := &s.steps[0].lists[0]
	first.from, first.to, first.spent = from, to, 0
	if err := s.bind(0); err != nil {
		return err
	}
	return s.flush()
}

// bind goes through the values that all inputs have for a variable.
func (s *search) bind(variable int) error {
	const workPerCheck, warmedAtOnce = 1 << 20, 32
	current := &s.steps[variable]
	for i := range current.lists {
		if l := &current.lists[i]; l.above != nil {
			current.parents[i] = s.nodes[l.input]
			l.moveTo(current.parents[i])
		}
	}
	walked, work := current.intersect()
	if s.work += work + 1; s.work > workPerCheck {
		if s.work = 0; s.ended() != nil {
			return s.ended()
		}
	}
	isLast := variable == len(s.steps)-1
	if len(current.matches) == 0 {
		return nil
	} else if isLast && s.onlyCounts(current.lists) {
		return s.expand(0, float64(len(current.matches))*s.copies())
	}
	for i := range current.lists {
		current.lists[i].find(current.matches, walked)
	}
	for match := range current.matches {
		for i := range current.lists {
			l := &current.lists[i]
			if s.nodes[l.input] = l.found[match]; match%warmedAtOnce == 0 {
				s.warmed += l.warm(match, min(match+warmedAtOnce, len(l.found)))
			}
		}
		var err error
		if isLast {
			err = s.expand(0, s.copies())
		} else {
			err = s.bind(variable + 1)
		}
		if err != nil {
			return err
		}
	}
	for i := range current.lists {
		s.nodes[current.lists[i].input] = current.parents[i]
	}
	return nil
}

// intersect walks along the list for which that is the least work, and leaves in matches its nodes that all others have too.
func (s *step) intersect() (walked *list, work int) {
	lookups := 0
	for i := range s.lists {
		lookups += s.lists[i].lookupCost()
	}
	work = math.MaxInt
	for i := range s.lists {
		if l := &s.lists[i]; l.len()*(lookups-l.lookupCost()) < work {
			walked, work = l, l.len()*(lookups-l.lookupCost())
		}
	}
	s.matches = slice.Sized(s.matches, walked.len())
	for i := range s.matches {
		s.matches[i] = walked.from + int32(i)
	}
	for i := range s.lists {
		l := &s.lists[i]
		if l.charge(work); l != walked {
			s.matches = l.keep(s.matches, s.matches, walked.codes)
		}
	}
	return walked, work
}
