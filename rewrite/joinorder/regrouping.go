package joinorder

import (
	"slices"

	. "github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/rewrite/engine"
)

// regrouping turns one region into another tree of the same leaves, by laws.
type regrouping struct {
	*walk
	around surroundings
	tree   Rel
	// leaves are the inputs of the region, into which no step looks.
	leaves []Rel
	// unmatched are those that have not been found in the target yet.
	unmatched []Rel
}

// goal is a leaf, or the join of two goals.
type goal struct {
	leaf        Rel
	left, right *goal
}

// goalOf returns the tree that target makes of the leaves, or nil if it has others. It reorders the regions inside them.
func (g *regrouping) goalOf(target Rel) *goal {
	if g.ctx.Err() != nil {
		return nil
	}
	tables := tablesOf(target)
	if i := slices.IndexFunc(g.unmatched, func(leaf Rel) bool { return tablesOf(leaf) == tables }); i >= 0 {
		leaf := g.unmatched[i]
		g.unmatched = slices.Delete(g.unmatched, i, i+1)
		reordered := g.follow(leaf, target, g.surroundingsOf(leaf))
		g.leaves = append(g.leaves, reordered)
		if reordered != leaf {
			g.tree = replaced(g.tree, leaf, reordered)
		}
		return &goal{leaf: reordered}
	}
	switch target := target.(type) {
	case *Filter:
		return g.goalOf(target.Input)
	case *Join:
		if left, right := g.goalOf(target.Left), g.goalOf(target.Right); left != nil && right != nil {
			return &goal{left: left, right: right}
		}
	}
	return nil
}

func (g *regrouping) surroundingsOf(part Rel) surroundings {
	tree := g.tree
	return func(r Rel) Rel { return g.around(replaced(tree, part, r)) }
}

func replaced(tree, part, by Rel) Rel {
	if tree == part {
		return by
	}
	return MapInputs(tree, func(input Rel) Rel { return replaced(input, part, by) })
}

func has(tree, part Rel) bool { return Contains(tree, func(r Rel) bool { return r == part }) }

func (g *regrouping) isLeaf(r Rel) bool { return slices.Contains(g.leaves, r) }

func (g *regrouping) isReached(r Rel, wanted *goal) bool {
	if wanted.leaf != nil || g.isLeaf(r) {
		return r == wanted.leaf
	} else if j, ok := r.(*Join); ok {
		return g.isReached(j.Left, wanted.left) && g.isReached(j.Right, wanted.right)
	}
	return g.isReached(r.Inputs()[0], wanted)
}

// rewrite records a step at a part of the tree.
func (g *regrouping) rewrite(rule engine.Rule, before, after Rel) {
	g.tree = replaced(g.tree, before, after)
	g.steps = append(g.steps, engine.Step{Rule: rule, Phase: phase, Before: before, After: after, Plan: g.around(g.tree)})
}

// reach makes a goal a subtree, and returns that, or nil if the laws do not lead there.
func (g *regrouping) reach(wanted *goal) Rel {
	if wanted.leaf != nil {
		return wanted.leaf
	}
	x := g.reach(wanted.left)
	y := g.reach(wanted.right)
	for x != nil && y != nil && g.ctx.Err() == nil {
		j := meeting(g.tree, x, y)
		switch {
		case j == nil:
			return nil
		case j.Left == x && j.Right == y:
			return j
		case j.Left == y && j.Right == x:
			swapped := CommuteJoin.Apply(nil, j)
			if swapped != nil {
				g.rewrite(CommuteJoin, j, swapped)
			}
			return swapped
		case !g.raise(j, x, Laws) && !g.raise(j, y, Laws) && !g.raise(j, x, lawsWithProducts) && !g.raise(j, y, lawsWithProducts):
			return nil
		}
	}
	return nil
}

// meeting returns the join that has x on one side and y on the other.
func meeting(tree, x, y Rel) *Join {
	for _, input := range tree.Inputs() {
		if has(input, x) && has(input, y) {
			return meeting(input, x, y)
		}
	}
	j, _ := tree.(*Join)
	return j
}

// raise brings x one join nearer to the other side of j. With x in X, it turns (X ⋈ Z) ⋈ Y into
// (X ⋈ Y) ⋈ Z, or a mirror image of that, by the fewest laws. Three relations have only twelve trees.
func (g *regrouping) raise(j *Join, x Rel, laws []engine.Rule) bool {
	own, other := j.Left, j.Right
	if has(other, x) {
		own, other = other, own
	}
	lower, ok := own.(*Join)
	if !ok || own == x {
		return false
	}
	three := []Rel{lower.Left, lower.Right, other}
	if has(lower.Right, x) {
		three[0], three[1] = three[1], three[0]
	}
	isFixed := func(r Rel) bool { return slices.Contains(three, r) }
	type visit struct {
		tree  Rel
		steps []engine.Step
	}
	seen := map[[4]int]bool{}
	for queue := []visit{{tree: j}}; len(queue) > 0; queue = queue[1:] {
		if here := queue[0]; slices.Contains(here.tree.Inputs(), three[1]) {
			around := g.surroundingsOf(j)
			for _, step := range here.steps {
				step.Plan = around(step.Plan)
				g.steps = append(g.steps, step)
			}
			g.tree = replaced(g.tree, j, here.tree)
			return true
		}
		for _, move := range moves(queue[0].tree, laws, isFixed) {
			if shape, ok := shapeAmong(move.Plan, three); ok && !seen[shape] {
				seen[shape], queue = true, append(queue, visit{move.Plan, append(slices.Clip(queue[0].steps), move)})
			}
		}
	}
	return false
}

// shapeAmong spells a tree of two joins: the order of its three relations, and the side of the lower join.
// It reports false if a law has taken one of the three apart.
func shapeAmong(tree Rel, three []Rel) (shape [4]int, ok bool) {
	var order []int
	for side, input := range tree.Inputs() {
		below := []Rel{input}
		if !slices.Contains(three, input) {
			below, shape[3] = input.Inputs(), side
		}
		for _, r := range below {
			order = append(order, slices.Index(three, r))
		}
	}
	copy(shape[:3], order)
	return shape, len(order) == 3 && !slices.Contains(order, -1)
}
