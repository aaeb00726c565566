package memo

import (
	"slices"

	. "github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/internal/slice"
	"github.com/rellab-db/rellab/rewrite/engine"
)

// mostFirings is the budget of an exhaustive search. It is enough for every order of about ten joins.
const mostFirings = 50_000

// budget returns the most firings. More than ten joins seldom have few enough orders to list them all. The search
// begins at the best order, so a smaller budget still finds those near it, and someone is waiting for the list.
func (s *search) budget() int {
	const mostJoins, share = 10, 4
	joins, _ := slice.Partition(s.expressions, func(e *expression) bool { return Is[*Join](e.Rel) })
	if s.List != nil && len(joins) > mostJoins {
		return mostFirings / share
	}
	return mostFirings
}

// explore applies rules wherever they match, and to what they make, until nothing new comes or the budget is spent.
//
// A rule sees each operator over each expression of one input at a time, so its pattern
// may be two operators deep. Below that it sees the first plan of each group.
func (s *search) explore(rules []engine.Rule) {
	budget := s.budget()
	try := func(e *expression, binding Rel) {
		for i := range rules {
			if !s.applies(&rules[i], e) {
				continue
			}
			for result := range rules[i].Offers(&s.context, binding) {
				s.offer(result, origin{rule: &rules[i], source: e, next: e.next})
				budget--
			}
		}
	}
	for changed := true; changed; {
		changed = false
		for next := 0; next < len(s.expressions); next++ {
			e := s.expressions[next]
			if budget <= 0 || s.stopped() {
				return
			}
			if !e.explored && !e.replaced {
				e.explored, changed = true, true
				try(e, e.Rel)
			}
			for i, input := range e.inputs {
				for ; !e.replaced && budget > 0 && e.bound[i] < len(input.members); e.bound[i]++ {
					if member := input.members[e.bound[i]]; !member.replaced && member.Rel != input.first {
						inputs := slices.Clone(e.Inputs())
						inputs[i], changed = member.Rel, true
						try(e, WithInputs(e.Rel, inputs...))
					}
				}
			}
		}
	}
}
