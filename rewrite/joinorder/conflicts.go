package joinorder

import (
	. "github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/stats"
)

// mover is a join as the tables see it: its kind, and whether its condition
// rejects NULLs from the relation that it has in common with the other join.
type mover struct {
	kind    JoinKind
	rejects bool
}

// keepsLeft reports whether a join makes its rows from each left row by itself.
func (m mover) keepsLeft() bool {
	return m.kind == InnerJoin || m.kind == LeftJoin || m.kind == SemiJoin || m.kind == AntiJoin || m.kind == MarkJoin
}

// associates reports whether (R a S) b T = R a (S b T). S is the relation in common.
func associates(a, b mover) bool {
	switch {
	case a.kind == InnerJoin:
		return b.keepsLeft()
	case isOuter(a.kind) && b.kind == LeftJoin:
		return b.rejects
	}
	return a.kind == FullJoin && b.kind == FullJoin && a.rejects && b.rejects
}

// exchanges reports whether (R a S) b T = (R b T) a S. R is the relation in common.
func exchanges(a, b mover) bool {
	if a.keepsLeft() && b.keepsLeft() {
		return true
	}
	// A full join pads R, and the other join must find no match for that.
	return isOuter(a.kind) && isOuter(b.kind) && (a.kind != FullJoin || b.rejects) && (b.kind != FullJoin || a.rejects)
}

// conflict says that the inputs of a join that have a leaf of trigger must have all of needs.
type conflict struct{ trigger, needs stats.InputSet }

func (o *operator) on(common stats.InputSet) mover {
	return mover{o.Kind, o.rejects.Intersects(&common)}
}

// findConflicts is CD-C: it gives b a rule for each way in which it cannot trade places with a join below it.
func (g *region) findConflicts(b *operator) {
	forbid := func(a *operator, side Side) {
		b.conflicts = append(b.conflicts, conflict{a.leaves[side], a.reads[side.Other()]})
	}
	for _, a := range g.operators {
		all, left, right := a.all(), a.leaves[Left], a.leaves[Right]
		switch {
		case all.SubsetOf(&b.leaves[Left]):
			if !associates(a.on(right), b.on(right)) {
				forbid(a, Right)
			}
			if !exchanges(a.on(left), b.on(left)) {
				forbid(a, Left)
			}
		case all.SubsetOf(&b.leaves[Right]):
			if !associates(b.on(left), a.on(left)) {
				forbid(a, Left)
			}
			// R b (S a T) = S a (R b T) is an exchange of joins that commute.
			if a.Kind != FullJoin || b.Kind != FullJoin || !exchanges(a.on(right), b.on(right)) {
				forbid(a, Right)
			}
		}
	}
	// No inner join or filter leaves a confined side.
	for _, s := range g.scopes[1:] {
		for _, confined := range b.scopes {
			if confined != nil && s.leaves.SubsetOf(&confined.leaves) {
				b.conflicts = append(b.conflicts, conflict{s.leaves, s.core})
			}
		}
	}
}

// allows reports whether the operator may join two sets of leaves.
func (o *operator) allows(left, right *stats.InputSet) bool {
	if !o.reads[Left].SubsetOf(left) || !o.reads[Right].SubsetOf(right) {
		return false
	}
	both := left.Union(*right)
	for i := range o.conflicts {
		if c := &o.conflicts[i]; c.trigger.Intersects(&both) && !c.needs.SubsetOf(&both) {
			return false
		}
	}
	return true
}

// unconfined returns leaves, and the others that must be joined before a conjunct of s can read them.
func (g *region) unconfined(s *scope, leaves stats.InputSet) stats.InputSet {
	for before := (stats.InputSet{}); before != leaves && !leaves.SubsetOf(&s.free); {
		before = leaves
		for _, o := range g.operators {
			all := o.all()
			confined := o.leaves[Right].Intersects(&leaves) || o.Kind == FullJoin && all.Intersects(&leaves)
			if confined && all.SubsetOf(&s.leaves) {
				leaves = leaves.Union(o.reads[Left]).Union(o.reads[Right])
			}
		}
	}
	return leaves
}

// reach has, for each side, the operators that had one of a plan's leaves below that side.
type reach [2]stats.InputSet

func (r *reach) union(other *reach) reach { return reach{r[0].Union(other[0]), r[1].Union(other[1])} }

// applied returns the operators that the plan has: the sides of one meet nowhere else.
func (r *reach) applied() stats.InputSet { return r[Left].Intersect(r[Right]) }

// operatorFor returns the operator that joins two plans, nil for an inner join, and whether that is legal.
// It returns them in the operator's order.
func (g *Graph) operatorFor(a, b *Plan) (left, right *Plan, o *operator, legal bool) {
	if len(g.operators) == 0 {
		return a, b, nil, true
	}
	both := a.reach.union(&b.reach)
	switch meeting := both.applied().Minus(a.reach.applied()).Minus(b.reach.applied()); meeting.Len() {
	case 0:
		return a, b, nil, g.confining(a) == g.confining(b)
	case 1:
		o = g.operators[meeting.First()]
		if !a.leaves.Intersects(&o.leaves[Left]) {
			a, b = b, a
		}
		return a, b, o, o.allows(&a.leaves, &b.leaves)
	}
	return a, b, nil, false
}

// confining returns the operators of which a plan is still inside a confined side.
func (g *Graph) confining(p *Plan) stats.InputSet {
	return p.reach[Right].Union(p.reach[Left].Intersect(g.fullJoins)).Minus(p.reach.applied())
}
