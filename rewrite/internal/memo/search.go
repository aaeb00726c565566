package memo

import (
	. "github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/cost"
	"github.com/rellab-db/rellab/internal/joinmethod"
)

// Plan is a plan with its estimated cost.
type Plan struct {
	Rel  Rel
	Cost cost.Cost
}

// Cheapest returns the plan that costs least, with its physical choices made. No rule may rewrite it further.
func (m *Memo) Cheapest() Plan { return m.newSearch(true).root() }

// CheapestLogical is [Memo.Cheapest] among the plans that rely on no order and no other engine, which rules can go on from.
func (m *Memo) CheapestLogical() Plan { return m.newSearch(false).root() }

// search finds the winner of each goal once.
type search struct {
	*Memo
	physical bool
	// costs takes the rows of every plan of a group to be those of its first.
	costs   *cost.Model
	winners map[goal]Rel
}

// goal is a group with the properties that are required of its plan.
type goal struct {
	group *group
	// order is the spelling of the sort keys, and runner the engine if it is not the executor.
	order  string
	runner Runner
}

func (m *Memo) newSearch(physical bool) *search {
	s := &search{Memo: m, physical: physical, winners: make(map[goal]Rel)}
	s.costs = m.context.Costs.With(s)
	return s
}

// Rows makes a search the estimator of its own cost model.
func (s *search) Rows(r Rel) float64 {
	if g := s.groupOf[r]; g != nil {
		r = g.current().first
	}
	return s.context.Costs.Rows(r)
}

func (s *search) root() Plan {
	best := s.best(s.Memo.root.current())
	return Plan{best, s.costs.Of(best)}
}

// best returns a group's cheapest plan in any order.
func (s *search) best(g *group) Rel {
	if plan := s.winner(g, nil); plan != nil {
		return plan
	}
	return g.first
}

// sorted returns a group's cheapest plan in an order, with a sort on top as the enforcer if that is cheaper.
func (s *search) sorted(g *group, keys []SortKey) Rel {
	c := bestPlan{search: s, group: g}
	c.consider(s.winner(g, keys))
	sort := NewSort(s.best(g), keys, 0, NoLimit)
	c.consider(sort)
	if c.winner == nil {
		return sort
	}
	return c.winner
}

// winner returns the cheapest plan in which an expression of the group itself gives the order, or nil.
func (s *search) winner(g *group, keys []SortKey) Rel {
	return s.once(goal{group: g, order: spell(keys)}, func(c *bestPlan, e *expression) {
		if len(keys) == 0 {
			s.implement(c, e)
		} else {
			s.implementInOrder(c, e, keys)
		}
	})
}

// once finds the best plan for a goal, unless that has been done or is under way: a group may be its own input.
func (s *search) once(aim goal, consider func(*bestPlan, *expression)) Rel {
	if plan, known := s.winners[aim]; known {
		return plan
	}
	s.winners[aim] = nil
	c := bestPlan{search: s, group: aim.group}
	for _, e := range aim.group.members {
		if !e.replaced {
			consider(&c, e)
		}
	}
	if aim == (goal{group: aim.group}) && s.physical {
		c.consider(s.fetched(aim.group))
	}
	s.winners[aim] = c.winner
	return c.winner
}

// implement considers each way to run an expression.
func (s *search) implement(c *bestPlan, e *expression) {
	inputs, least := make([]Rel, len(e.inputs)), 0.0
	for i, input := range e.inputs {
		inputs[i] = s.winner(input, nil)
		if inputs[i] == nil {
			return
		}
		// Branch and bound: whatever is above them, the inputs cost this much. Only a limit stops them early.
		spent := s.costs.Of(inputs[i])
		least += spent.Total() - spent.Avoidable
		if c.winner != nil && least >= c.cost && !Is[*Sort](e.Rel) {
			return
		}
	}
	plan := WithInputs(e.Rel, inputs...)
	c.consider(plan)
	if j, ok := plan.(*Join); ok && joinmethod.CanBuildLeft(j) && (j.Kind != InnerJoin || !s.hasCommuted(e)) {
		spec := j.JoinSpec
		spec.Build = Left
		c.consider(NewJoin(spec, j.Left, j.Right))
	}
	if s.physical {
		s.implementInOrder(c, e, nil)
	}
}

// hasCommuted reports whether an inner join's group also has it the other way round.
func (s *search) hasCommuted(e *expression) bool {
	for _, other := range e.group.current().members {
		if len(other.inputs) == 2 && other.inputs[0] == e.inputs[1] && other.inputs[1] == e.inputs[0] && !other.replaced {
			return true
		}
	}
	return false
}

// bestPlan keeps the cheapest plan so far for a group and its required properties.
type bestPlan struct {
	*search
	group  *group
	winner Rel
	cost   float64
}

func (c *bestPlan) consider(plan Rel) {
	if plan == nil || !c.group.admits(plan) {
		return
	}
	c.groupOf[plan] = c.group
	if total := c.costs.Of(plan).Total(); c.winner == nil || total < c.cost {
		c.winner, c.cost = plan, total
	}
}
