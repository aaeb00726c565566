package joinorder

import (
	"slices"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/function"
	"github.com/rellab-db/rellab/stats"
)

// region is some joins, taken apart.
type region struct {
	leaves []algebra.Rel
	// supplies has each leaf's columns. A mark counts as a column of its join's right input.
	supplies []algebra.ColSet
	// operators are the joins that are not inner, each after those below it.
	operators []*operator
	// scopes has the scope of the root first.
	scopes []*scope
	// written is the tree as it was written, in postfix: a leaf, or joinMark.
	written []int

	room    int
	prepare func(algebra.Rel) algebra.Rel
}

const joinMark = -1

// scope is a part of a region in which conjuncts move freely: inner joins and filters,
// reached through the left inputs of left, semi, anti and mark joins too. Every other
// input of a join is confined, and has a scope of its own.
type scope struct {
	// where has the conjuncts. Those that can fail are in the order of their tests.
	where algebra.Conjuncts
	// leaves is all the leaves below, and free those that no join in the scope confines.
	leaves, free stats.InputSet
	operators    []*operator
	// core is the leaves that must be joined before the scope can be an input of the join that confines it.
	core stats.InputSet
}

// operator is a join that is not inner. Its arrays are indexed by side.
type operator struct {
	algebra.JoinSpec
	// leaves is those below each side as written, and reads those that the condition reads, at least one.
	leaves, reads [2]stats.InputSet
	// scopes has those of the confined sides.
	scopes [2]*scope
	// rejects is the leaves whose padding cannot match.
	rejects   stats.InputSet
	conflicts []conflict
	estimate
}

func (o *operator) all() stats.InputSet { return o.leaves[0].Union(o.leaves[1]) }

// isInRegion reports whether the operator r can be taken apart. belowOuter says that it is an input of an outer join.
func isInRegion(r algebra.Rel, belowOuter bool) bool {
	switch r := r.(type) {
	case *algebra.Filter:
		return !slices.ContainsFunc(r.Where, algebra.IsVolatile) && isInRegion(r.Input, belowOuter)
	case *algebra.Join:
		switch r.Kind {
		case algebra.InnerJoin:
			return !r.IsDependent() && !slices.ContainsFunc(r.On, algebra.IsVolatile)
		case algebra.LeftJoin, algebra.SemiJoin, algebra.AntiJoin, algebra.MarkJoin:
			return isMovable(r)
		case algebra.FullJoin:
			// A full join trades places only with other outer joins. As a leaf it is better estimated.
			return isMovable(r) && (belowOuter || hasOuterJoin(r.Left) || hasOuterJoin(r.Right))
		}
	}
	return false
}

func isMovable(j *algebra.Join) bool {
	return !j.IsDependent() && j.On.AreSafe() && j.Test.AreSafe()
}

func isOuter(kind algebra.JoinKind) bool { return kind == algebra.LeftJoin || kind == algebra.FullJoin }

// hasOuterJoin reports whether there is an outer join among the joins and filters at the root of r.
func hasOuterJoin(r algebra.Rel) bool {
	switch r := r.(type) {
	case *algebra.Filter:
		return hasOuterJoin(r.Input)
	case *algebra.Join:
		return isOuter(r.Kind) || hasOuterJoin(r.Left) || r.Kind == algebra.InnerJoin && hasOuterJoin(r.Right)
	}
	return false
}

// collect returns the region whose root is root, with prepare applied to each leaf.
func collect(root algebra.Rel, prepare func(algebra.Rel) algebra.Rel) *region {
	g := &region{room: stats.MaxInputs - 1, prepare: prepare}
	s := g.newScope()
	s.leaves = g.add(s, root, false)
	return g
}

func (g *region) newScope() *scope {
	g.scopes = append(g.scopes, new(scope))
	return g.scopes[len(g.scopes)-1]
}

// add takes r apart into a scope, and returns its leaves.
func (g *region) add(s *scope, r algebra.Rel, belowOuter bool) stats.InputSet {
	if g.room == 0 || !isInRegion(r, belowOuter) {
		return g.addLeaf(s, r)
	}
	j, ok := r.(*algebra.Join)
	if !ok {
		leaves := g.add(s, r.Inputs()[0], belowOuter)
		s.where = append(s.where, r.(*algebra.Filter).Where...)
		return leaves
	}
	g.room--
	var leaves stats.InputSet
	if j.Kind == algebra.InnerJoin {
		leaves = g.add(s, j.Left, belowOuter).Union(g.add(s, j.Right, belowOuter))
		s.where = append(s.where, j.On...)
	} else {
		leaves = g.addOperator(s, j)
	}
	g.written = append(g.written, joinMark)
	return leaves
}

func (g *region) addLeaf(s *scope, r algebra.Rel) stats.InputSet {
	i, leaf := len(g.leaves), g.prepare(r)
	g.leaves, g.supplies, g.written = append(g.leaves, leaf), append(g.supplies, leaf.Props().Cols), append(g.written, i)
	s.free = s.free.With(i)
	return stats.InputSet{}.With(i)
}

func (g *region) addOperator(s *scope, j *algebra.Join) stats.InputSet {
	o := &operator{JoinSpec: j.JoinSpec}
	for _, side := range [...]algebra.Side{algebra.Left, algebra.Right} {
		input := j.Input(side)
		if side == algebra.Left && j.Kind != algebra.FullJoin {
			o.leaves[side] = g.add(s, input, isOuter(j.Kind))
			continue
		}
		// Only an outer join can leave a confined side, and what can fail has no place to be tested last there.
		confined := g.newScope()
		if isOuter(j.Kind) && !input.Props().Traits.Has(function.Fails) && hasOuterJoin(input) {
			confined.leaves = g.add(confined, input, true)
		} else {
			confined.leaves = g.addLeaf(confined, input)
		}
		o.scopes[side], o.leaves[side] = confined, confined.leaves
	}
	read := g.leavesRead(j.Props().Uses)
	for side, leaves := range o.leaves {
		o.reads[side] = read.Intersect(leaves)
		if o.reads[side].Len() == 0 {
			o.reads[side] = stats.InputSet{}.With(leaves.First())
		}
	}
	o.rejects = g.leavesRead(j.On.NullRejected())
	if j.Mark != nil {
		right := o.leaves[algebra.Right].First()
		g.supplies[right] = g.supplies[right].With(j.Mark.ID)
	}
	g.operators, s.operators = append(g.operators, o), append(s.operators, o)
	return o.all()
}

// leavesRead returns the leaves that supply one of cols.
func (g *region) leavesRead(cols algebra.ColSet) stats.InputSet {
	var set stats.InputSet
	for i := range g.supplies {
		if cols.Intersects(g.supplies[i]) {
			set = set.With(i)
		}
	}
	return set
}
