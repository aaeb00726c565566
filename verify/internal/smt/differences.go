package smt

import "slices"

// Unknown is a whole number to be found. The zero Unknown is 0.
//
// Unknowns that are only compared with each other, with no offset, may as well stand
// for the values of any ordered type, by their ranks.
type Unknown int32

// Number is an unknown plus a constant.
type Number struct {
	Unknown Unknown
	Offset  int64
}

// comparison is x − y ≤ k, or x − y = k.
type comparison struct {
	x, y  Unknown
	k     int64
	equal bool
}

// Number returns a new unknown.
func (s *Solver) Number() Number {
	s.unknowns++
	return Number{Unknown: s.unknowns}
}

// Equal returns a = b.
func (s *Solver) Equal(a, b Number) Formula {
	if a.Unknown > b.Unknown {
		a, b = b, a
	}
	return s.compare(comparison{a.Unknown, b.Unknown, b.Offset - a.Offset, true})
}

// Less returns a < b.
func (s *Solver) Less(a, b Number) Formula {
	if a.Unknown > b.Unknown {
		return s.compare(comparison{b.Unknown, a.Unknown, a.Offset - b.Offset, false}).Not()
	}
	return s.compare(comparison{a.Unknown, b.Unknown, b.Offset - a.Offset - 1, false})
}

func (s *Solver) compare(c comparison) Formula {
	switch {
	case c.x == c.y && (c.k == 0 || c.k > 0 && !c.equal):
		return s.T
	case c.x == c.y:
		return s.F
	}
	f, ok := s.comparisons[c]
	if !ok {
		f = s.Lit()
		s.comparisons[c], s.meanings[f.Var()] = f, c
	}
	return f
}

// bound says that x − y ≤ k, because of some facts.
type bound struct {
	x, y  Unknown
	k     int64
	facts []Formula
}

// bounds is a graph with an edge from x to y for each bound. It has no negative cycle.
type bounds struct {
	from           [][]*bound
	contradictions [][]Formula
	// reached has the shortest paths of the latest search, where it has that search's number.
	reached  []arrival
	searches int
}

type arrival struct {
	search   int
	distance int64
	by       *bound
}

// contradictions returns sets of facts that cannot all be true.
func (s *Solver) contradictions(facts []Formula) [][]Formula {
	graph := bounds{from: make([][]*bound, s.unknowns+1), reached: make([]arrival, s.unknowns+1)}
	var unequal []bound
	for _, f := range facts {
		c := s.meanings[f.Var()]
		forth, back := bound{c.x, c.y, c.k, []Formula{f}}, bound{c.y, c.x, -c.k, []Formula{f}}
		switch {
		case c.equal && f.IsPos():
			graph.add(forth)
			graph.add(back)
		case c.equal:
			unequal = append(unequal, forth, back)
		case f.IsPos():
			graph.add(forth)
		default:
			back.k--
			graph.add(back)
		}
	}
	// If x − y ≤ k and x − y ≠ k, then x − y ≤ k − 1.
	for tightened := true; tightened && graph.contradictions == nil; {
		tightened = false
		for _, u := range unequal {
			if b, ok := graph.tightest(u.x, u.y); ok && b.k == u.k {
				graph.add(bound{u.x, u.y, u.k - 1, append(b.facts, u.facts...)})
				tightened = true
			}
		}
	}
	return graph.contradictions
}

func (g *bounds) add(b bound) {
	if back, ok := g.tightest(b.y, b.x); ok && back.k+b.k < 0 {
		g.contradictions = append(g.contradictions, slices.Concat(b.facts, back.facts))
	} else {
		g.from[b.x] = append(g.from[b.x], &b)
	}
}

// tightest returns the best bound on x − y that follows, which is a shortest path.
func (g *bounds) tightest(x, y Unknown) (bound, bool) {
	if g.from[x] == nil {
		return bound{}, false
	}
	g.searches++
	reached := g.reached
	reached[x] = arrival{search: g.searches}
	for queue := []Unknown{x}; len(queue) > 0; queue = queue[1:] {
		here := reached[queue[0]].distance
		for _, b := range g.from[queue[0]] {
			if known := reached[b.y]; known.search != g.searches || here+b.k < known.distance {
				reached[b.y], queue = arrival{g.searches, here + b.k, b}, append(queue, b.y)
			}
		}
	}
	end := reached[y]
	if end.search != g.searches {
		return bound{}, false
	}
	path := bound{x: x, y: y, k: end.distance}
	for b := end.by; b != nil; b = reached[b.x].by {
		path.facts = append(path.facts, b.facts...)
	}
	return path, true
}
