package memo

import (
	"cmp"

	. "github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/internal/slice"
)

// Plans returns up to most of the equivalent plans, the cheapest first. They are
// [Memo.Cheapest], and the memo's other trees, in which every join builds on its right.
func (m *Memo) Plans(most int) []Plan {
	if most <= 0 {
		return nil
	}
	l := lister{m.newSearch(true), most, make(map[*group][]Rel)}
	plans := []Plan{l.root()}
	for _, r := range l.list(m.root.current()) {
		if !Identical(r, plans[0].Rel) {
			plans = append(plans, Plan{r, l.costs.Of(r)})
		}
	}
	slice.Sort(plans, func(a, b Plan) int { return cmp.Compare(a.Cost.Total(), b.Cost.Total()) })
	return plans[:min(len(plans), most)]
}

type lister struct {
	*search
	most  int
	lists map[*group][]Rel
}

// list returns the cheapest plans of a group, in order.
func (l *lister) list(g *group) []Rel {
	if plans, known := l.lists[g]; known {
		return plans
	}
	l.lists[g] = nil
	var plans []Rel
	for _, e := range g.members {
		if e.replaced || l.context.Err() != nil {
			continue
		}
		l.combine(e, nil, l.most, func(plan Rel) {
			if g.admits(plan) {
				plans, l.groupOf[plan] = append(plans, plan), g
			}
		})
	}
	slice.Sort(plans, func(a, b Rel) int { return cmp.Compare(l.costs.Of(a).Total(), l.costs.Of(b).Total()) })
	l.lists[g] = plans[:min(len(plans), l.most)]
	return l.lists[g]
}

// combine yields e over the plans of its inputs after those chosen. The operator over the
// i-th and k-th plans has i × k plans before it, so it is left out if that is more than room.
func (l *lister) combine(e *expression, chosen []Rel, room int, yield func(Rel)) {
	if len(chosen) == len(e.inputs) {
		yield(WithInputs(e.Rel, chosen...))
		return
	}
	plans := l.list(e.inputs[len(chosen)])
	for i, plan := range plans[:min(len(plans), room)] {
		l.combine(e, append(chosen, plan), room/(i+1), yield)
	}
}
