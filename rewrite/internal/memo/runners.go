package memo

import (
	. "github.com/rellab-db/rellab/algebra"
)

// fetched returns the scan that has another engine run a whole group, or nil if none can.
// That engine is taken to work as fast as the executor, so what it saves is the rows that travel.
func (s *search) fetched(g *group) Rel {
	leaf := g.first
	for len(leaf.Inputs()) > 0 {
		leaf = leaf.Inputs()[0]
	}
	scan, ok := leaf.(*Scan)
	if !ok || leaf == g.first || !g.first.Props().IsClosed() {
		return nil
	}
	runner := RunnerOf(scan)
	if runner == nil {
		return nil
	}
	plan := s.within(g, runner)
	if plan == nil {
		return nil
	}
	fetch := Delegate(runner, plan)
	s.groupOf[fetch] = g
	total := s.costs.Of(fetch)
	total.CPU += s.costs.Of(plan).CPU
	s.costs.Assume(fetch, total)
	return fetch
}

// within returns a group's cheapest plan of which runner runs every operator, or nil.
func (s *search) within(g *group, runner Runner) Rel {
	return s.once(goal{group: g, runner: runner}, func(c *bestPlan, e *expression) {
		if scan, ok := e.Rel.(*Scan); ok {
			if RunnerOf(scan) == runner {
				c.consider(scan)
			}
			return
		}
		if Is[*SharedScan](e.Rel) || !runner.Runs(e.Rel) {
			return
		}
		inputs := make([]Rel, len(e.inputs))
		for i, input := range e.inputs {
			inputs[i] = s.within(input, runner)
			if inputs[i] == nil {
				return
			}
		}
		c.consider(WithInputs(e.Rel, inputs...))
	})
}
