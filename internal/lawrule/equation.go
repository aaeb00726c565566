package lawrule

import (
	"slices"

	. "github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/function"
	"github.com/rellab-db/rellab/internal/law"
	"github.com/rellab-db/rellab/internal/logical"
)

// equation is an equation with what can be known of it before any plan is seen.
type equation struct {
	*law.Equation
	variables []variable
	// conditions are tested once all variables are bound.
	conditions []*law.Condition
	// comparisons are those of the right side.
	comparisons []*law.Term
	// allowsDependence is set if one relation may read another.
	allowsDependence bool
	// leavesConjuncts is set if conjuncts of the top operator that no variable takes can wait in a selection above the result.
	leavesConjuncts bool
}

type variable struct {
	// own has the conditions that are about the variable alone, and reads those that say what it may read.
	own, reads []*law.Condition
	// isCopied is set if it occurs more than once on the right, and isMerged if it does on the left.
	isCopied, isMerged bool
	// isInlined is set for an expression that moves below a projection whose results it may read.
	isInlined bool
	// filters is set for a predicate that stands in a selection on either side.
	filters bool
}

func prepare(written *law.Equation) *equation {
	e := &equation{Equation: written, variables: make([]variable, len(written.Variables))}
	for _, c := range slices.Concat(e.If, e.When) {
		subject := c.Subjects[0]
		switch {
		case c.Test == law.Reads && !c.Negated:
			for _, v := range c.Subjects {
				e.variables[v.Index].reads = append(e.variables[v.Index].reads, c)
			}
		case len(c.Objects) == 0 && (subject.Kind == law.Relation || c.Test == law.IsConstant):
			e.variables[subject.Index].own = append(e.variables[subject.Index].own, c)
		}
		e.conditions = append(e.conditions, c)
	}
	// The predicates that this condition defines must exist before others can test them.
	if i := slices.IndexFunc(e.conditions, func(c *law.Condition) bool { return c.Test == law.Regroups }); i > 0 {
		e.conditions[0], e.conditions[i] = e.conditions[i], e.conditions[0]
	}
	for i, v := range e.Variables {
		selects := func(t *law.Term) bool { return t.Op == law.Select && t.Params[0].Count(v) > 0 }
		known := &e.variables[i]
		known.isCopied, known.isMerged = countAsInput(e.Right, v) > 1, countAsInput(e.Left, v) > 1
		known.filters = e.Left.Has(selects) || e.Right.Has(selects)
		known.isInlined = !e.IsScalar() && e.Right.Has(func(t *law.Term) bool {
			return t.Op < law.True && !v.Reads.Within(e.ScopeOf(t)) && slices.ContainsFunc(t.Params, func(param *law.Term) bool { return param.Count(v) > 0 })
		})
		e.allowsDependence = e.allowsDependence || len(v.Outer) > 0
	}
	e.Right.Walk(func(t *law.Term) {
		if t.Op == law.Compare {
			e.comparisons = append(e.comparisons, t)
		}
	})
	e.leavesConjuncts = e.Left.Op == law.Select ||
		e.Left.Op == law.Join && e.Left.Join == InnerJoin && e.Left.Params[0].Op == law.Name && e.variables[e.Left.Params[0].Var.Index].filters
	return e
}

// countAsInput returns how often a relation is computed in a term. A list that names its columns does not count.
func countAsInput(t *law.Term, v *law.Variable) (count int) {
	if t.Var == v {
		return 1
	}
	for _, input := range t.Inputs {
		count += countAsInput(input, v)
	}
	return count
}

// kindsOfOperator has an operator of each kind that a law can match. The joins come first, so that their kind is their position.
var kindsOfOperator = [...]Rel{
	joinOf(InnerJoin), joinOf(LeftJoin), joinOf(RightJoin), joinOf(FullJoin), joinOf(SemiJoin), joinOf(AntiJoin), joinOf(MarkJoin), joinOf(SingleJoin),
	new(Filter), new(Project), new(Aggregate), new(Sort), new(SetOp), new(Window), new(Expand), new(TimeWindow), new(Values),
}

func joinOf(kind JoinKind) Rel { return &Join{JoinSpec: JoinSpec{Kind: kind}} }

// kindOf returns an operator's position in [kindsOfOperator]. The last stands for all others too.
func kindOf(r Rel) int {
	const joins = int(SingleJoin) + 1
	switch r := r.(type) {
	case *Join:
		return int(r.Kind)
	case *Filter:
		return joins
	case *Project:
		return joins + 1
	case *Aggregate:
		return joins + 2
	case *Sort:
		return joins + 3
	case *SetOp:
		return joins + 4
	case *Window:
		return joins + 5
	case *Expand:
		return joins + 6
	case *TimeWindow:
		return joins + 7
	}
	return len(kindsOfOperator) - 1
}

// mayBeRoot reports whether the top operator of a pattern may match operators of some kind.
func mayBeRoot(t *law.Term, r Rel) bool {
	switch r := r.(type) {
	case *Join:
		return t.Op == law.Name || t.Op == law.Join && t.Join == r.Kind
	case *Filter:
		return t.Op == law.Name || t.Op == law.Select
	case *Project:
		return t.Op == law.Name || t.Op == law.Project
	case *Aggregate:
		return t.Op == law.Name || t.Op == law.Grouping || t.Op == law.Distinct
	case *Sort:
		return t.Op == law.Name || t.Op == law.Sort
	case *SetOp:
		return t.Op == law.Name || t.Op == law.SetOp || t.Op == law.Divide || t.Op == law.Distinct
	case *Window:
		return t.Op == law.Name || t.Op == law.Window
	case *Expand:
		return t.Op == law.Name || t.Op == law.Expand
	case *TimeWindow:
		return t.Op == law.Name || t.Op == law.Hop || t.Op == law.Session
	}
	return t.Op == law.Name || t.Op == law.Empty
}

// fits reports whether a plan has the operators of a pattern. It allocates nothing, and so turns most plans away
// cheaply. If it is strict, it also tests some of the conditions. A plan that fits may still not match.
func (e *equation) fits(t *law.Term, r Rel, strict bool) bool {
	switch t.Op {
	case law.Name:
		for _, c := range e.variables[t.Var.Index].own {
			if strict && c.Test != law.NoDuplicates && c.Test != law.NoColumns && holdsOfRelation(c.Test, operand{Rel: r}) == c.Negated {
				return false
			}
		}
		return true
	case law.Empty:
		return IsEmpty(r)
	case law.Divide:
		return logical.MayBeDivision(r)
	default:
	}
	if t != e.Left && t.Op != law.Project {
		r = belowReordering(r)
	}
	if !mayBeRoot(t, r) {
		return false
	}
	switch r := r.(type) {
	case *Join:
		return e.fits(t.Inputs[0], r.Left, strict) && e.fits(t.Inputs[1], r.Right, strict) && (!strict || e.allowsDependence || !r.IsDependent())
	case *SetOp:
		return e.fitsSetOp(t, r, strict)
	case *Aggregate:
		if t.Op == law.Distinct && !r.IsDistinct() || r.Sets != nil && len(t.Params) != 3 {
			return false
		}
	case *Sort:
		if r.Cuts() != (len(t.Params) == 2) || t.Params[0].Op == law.List && len(r.Keys) > 0 {
			return false
		}
	case *TimeWindow:
		if (r.Kind == Session) != (t.Op == law.Session) {
			return false
		}
	}
	return e.fits(t.Inputs[0], r.Inputs()[0], strict)
}

// fitsSetOp knows that UNION is δ(R ∪ S), that INTERSECT is δ(R ∩ S), and that EXCEPT is δ(R) − S.
func (e *equation) fitsSetOp(t *law.Term, s *SetOp, strict bool) bool {
	switch hasDistinct := !s.All && s.Kind != Except; {
	case t.Op == law.Distinct && !hasDistinct:
		return false
	case t.Op == law.Distinct && t.Inputs[0].Op == law.Name:
		return true
	case t.Op == law.Distinct:
		t = t.Inputs[0]
	case hasDistinct && t != e.Left:
		return false
	}
	if t.Op != law.SetOp || t.Set != s.Kind || len(t.Inputs) == 2 && len(s.Branches) < 2 {
		return false
	}
	for i, input := range t.Inputs {
		switch {
		case len(t.Inputs) == 1, i == 0 && !s.All && s.Kind == Except:
		case len(s.Branches) == 2:
			if !e.fits(input, s.Branches[i].Input, strict) {
				return false
			}
		case e.isSelective(input):
			if !slices.ContainsFunc(s.Branches, func(b Branch) bool { return e.fits(input, b.Input, strict) }) {
				return false
			}
		}
	}
	return true
}

// isSelective reports whether an operand of ∪ stands for a single branch of some kind, and not for the union of any number.
func (e *equation) isSelective(t *law.Term) bool {
	if t.Op == law.Name {
		return len(e.variables[t.Var.Index].own) > 0
	}
	return t.Op != law.SetOp || t.Set != Union
}

// belowReordering looks through projections that only put the columns in another order.
func belowReordering(r Rel) Rel {
	for p, ok := r.(*Project); ok && p.Props().Cols.Equal(p.Input.Props().Cols); p, ok = r.(*Project) {
		r = p.Input
	}
	return r
}

// fitsExpr is [equation.fits] for an expression.
func (e *equation) fitsExpr(t *law.Term, x Expr, strict bool) bool {
	literal, isLiteral := x.(*Literal)
	switch t.Op {
	case law.Name:
		for _, c := range e.variables[t.Var.Index].own {
			if strict && isLiteral == c.Negated {
				return false
			}
		}
		return true
	case law.True, law.False:
		return isLiteral && Equal(x, constants[t.Op])
	case law.Null:
		return isLiteral && literal.Value.IsNull()
	default:
	}
	call := As(x, operatorOf(t))
	if call == nil || t.Op == law.And || t.Op == law.Or {
		return call != nil
	}
	for i, input := range t.Inputs {
		if !e.fitsExpr(input, call.Args[i], strict) {
			return false
		}
	}
	return true
}

var constants = [...]*Literal{law.True: True, law.False: False, law.Null: Null(True.Type())}

func operatorOf(t *law.Term) function.Op {
	return [...]function.Op{
		law.And: function.OpAnd, law.Or: function.OpOr, law.Not: function.OpNot,
		law.IsNull: function.OpIsNull, law.IsNotNull: function.OpIsNotNull, law.Compare: t.Compare,
	}[t.Op]
}
