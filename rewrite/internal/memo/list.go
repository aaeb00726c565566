package memo

import (
	"slices"

	. "github.com/rellab-db/rellab/algebra"
)

// list hands out the winner, and then the cheapest of the memo's other trees, to which no physical rule has been applied.
func (s *search) list() {
	best, l := s.cheapest(s.root).plan, lister{s, make(map[*group]*ranking)}
	s.List(s.withBodies(best))
	for i := range s.Most {
		plan := l.nth(s.root, i)
		if plan == nil {
			return
		} else if !Identical(plan, best) {
			s.List(s.withBodies(plan))
		}
	}
}

// lister ranks the plans of each group only as far as they are asked for. See Huang and Chiang, "Better k-best Parsing".
type lister struct {
	*search
	rankings map[*group]*ranking
}

// ranking is the cheapest plans of a group in order, and the contenders for the next place.
type ranking struct {
	plans      []Rel
	contenders []contender
	// last is the contender that has just won. Its successors do not contend yet.
	last *contender
	// isBusy is set while the next plan is sought, since a group may be its own input.
	isBusy bool
}

// contender is an expression over a plan of each input. ranks has the places of those plans in their groups.
type contender struct {
	expression *expression
	ranks      []int
	plan       Rel
	cost       float64
}

// nth returns the plan of a group that has n cheaper ones, or nil if there is none.
func (l *lister) nth(g *group, n int) Rel {
	g = g.current()
	r := l.rankings[g]
	if r == nil {
		r = &ranking{isBusy: true}
		l.rankings[g] = r
		for _, e := range g.members {
			if !e.replaced {
				l.enter(g, e, make([]int, len(e.inputs)))
			}
		}
		r.isBusy = false
	}
	for len(r.plans) <= n {
		if r.isBusy || !l.rankNext(g, r) {
			return nil
		}
	}
	return r.plans[n]
}

// rankNext gives the next place to the cheapest contender, and reports whether there was one.
func (l *lister) rankNext(g *group, r *ranking) bool {
	r.isBusy = true
	defer func() { r.isBusy = false }()
	if r.last != nil {
		// A rank advances only while those before it are 0, so each combination contends once.
		for i, rank := range r.last.ranks {
			ranks := slices.Clone(r.last.ranks)
			ranks[i]++
			l.enter(g, r.last.expression, ranks)
			if rank > 0 {
				break
			}
		}
		r.last = nil
	}
	if len(r.contenders) == 0 {
		return false
	}
	best := 0
	for i := range r.contenders {
		if r.contenders[i].cost < r.contenders[best].cost {
			best = i
		}
	}
	r.last = new(r.contenders[best])
	r.contenders = slices.Delete(r.contenders, best, best+1)
	if g.admits(r.last.plan, 0) {
		r.plans = append(r.plans, r.last.plan)
	}
	return true
}

// enter adds a contender, if its inputs have plans of those ranks.
func (l *lister) enter(g *group, e *expression, ranks []int) {
	inputs := make([]Rel, len(ranks))
	for i, rank := range ranks {
		if inputs[i] = l.nth(e.inputs[i], rank); inputs[i] == nil || l.stopped() {
			return
		}
	}
	plan, r := WithInputs(e.Rel, inputs...), l.rankings[g]
	l.context.Costs.Equate(plan, g.first)
	r.contenders = append(r.contenders, contender{e, ranks, plan, l.context.Costs.OfPlan(plan).Total()})
}
