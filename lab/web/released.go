package web

import (
	"context"
	"slices"

	"github.com/rellab-db/rellab"
	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/rewrite/engine"
	"github.com/rellab-db/rellab/rewrite/joinorder"
)

// applyAsReleased makes a move from a link of the first release. It must give the plan that it gave there, since the
// moves that follow count that plan's operators.
func (m move) applyAsReleased(ctx context.Context, d *rellab.Derivation) error {
	first, isAtRoot := len(d.Steps), m.Node == 0
	m.Node = renumbered(d, m.Node)
	err := m.apply(ctx, d)
	switch {
	case err != nil && isAtRoot && (move{Rule: m.Rule}).apply(ctx, d) == nil:
	case err != nil && m.Rule == "push-project-into-join" && (move{Rule: narrowDependentJoin.Name, Node: m.Node}).apply(ctx, d) == nil:
	case err != nil && m.Rule == joinorder.OrderJoins.Name && isAtRoot: // By today's estimates, the joins may be in order already.
		step := d.Steps[first-1]
		step.Rule = joinorder.OrderJoins
		d.Steps = append(d.Steps, step)
	case err != nil:
		return err
	case m.Rule == "push-join-condition": // It pushed into both inputs at once.
		_ = m.apply(ctx, d)
	case m.Rule == "split-filter": // It split off every conjunct at once.
		for end := m.Node + 2; m.Node < end; {
			if m.apply(ctx, d) == nil {
				end++
			} else {
				m.Node++
			}
		}
	}
	d.Steps = slices.Delete(d.Steps, first, len(d.Steps)-1)
	return nil
}

// narrowDependentJoin is what push-project-into-join did where the right input reads the left. The law cannot name the columns that it reads.
var narrowDependentJoin = engine.Rule{
	Name: "push-project-into-dependent-join",
	Law:  "π[A](R ⋈[p] S) = π[A](π[B](R) ⋈[p] π[C](S)), where B and C are what A, p and S read of R and S",
	Match: engine.Over(func(p *algebra.Project, j *algebra.Join) algebra.Rel {
		if !j.IsDependent() {
			return engine.Refusal("the right input does not read the left")
		}
		read := p.Props().Uses.Union(j.Props().Uses).Union(j.Right.Props().Outer)
		narrowed := func(r algebra.Rel) algebra.Rel { return algebra.Keep(r, read.Pick(r.Props().Output)) }
		return algebra.WithInputs(p, algebra.WithInputs(j, narrowed(j.Left), narrowed(j.Right)))
	}),
	Unmet: "every column is read",
}

// renumbered returns today's number of an operator. The first release had no δ above a full join of two sets, and did not count it.
func renumbered(d *rellab.Derivation, node int) int {
	added := slices.DeleteFunc(relsOf(algebra.OutlineOf(d.Steps[0].Plan)), func(r algebra.Rel) bool {
		if !isImpliedDistinct(r) {
			return true
		}
		was, hasFullJoin := wasSet(r.Inputs()[0])
		return !was || !hasFullJoin
	})
	for i, r := range relsOf(algebra.OutlineOf(d.Plan())) {
		isSame := func(other algebra.Rel) bool { return other.Props().Cols.Equal(r.Props().Cols) }
		if i <= node && isImpliedDistinct(r) && slices.ContainsFunc(added, isSame) {
			node++
		}
	}
	return node
}

// wasSet reports whether the first release took a relation of the algebra for a set, and whether it was wrong in that because of a full join.
func wasSet(r algebra.Rel) (was, hasFullJoin bool) {
	switch r := r.(type) {
	case *algebra.Aggregate, *algebra.SetOp, *algebra.Sort:
		return true, false
	case *algebra.Filter:
		return wasSet(r.Input)
	case *algebra.Join:
		left, inLeft := wasSet(r.Left)
		right, inRight := wasSet(r.Right)
		return left && right, inLeft || inRight || r.Kind == algebra.FullJoin
	}
	return false, false
}
