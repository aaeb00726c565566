package lawrule

import (
	"slices"

	. "github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/internal/law"
	"github.com/rellab-db/rellab/internal/logical"
)

// relation matches the operators of a pattern, and binds its relations and lists. The predicates wait until all those are known.
func (m *match) relation(t *law.Term, o operand) bool {
	switch {
	case t.Op == law.Name:
		return m.bindRelation(t.Var, o)
	case t.Op == law.Empty:
		return IsEmpty(o.Rel)
	case o.only != nil && !o.cols().Equal(o.Props().Cols):
		return false
	case t.Op == law.Divide:
		return m.division(t, o.Rel)
	}
	r := o.Rel
	if t != m.Left && t.Op != law.Project {
		r = belowReordering(r)
	}
	if !m.fits(t, r, false) || !m.inputs(t, r) {
		return false
	}
	m.operators = append(m.operators, matched{t, r})
	for i, param := range t.Params {
		if t.Op != law.Select && (t.Op != law.Join || i == 2) && !m.bindParameter(param, r, i) {
			return false
		}
	}
	return true
}

func (m *match) inputs(t *law.Term, r Rel) bool {
	switch r := r.(type) {
	case *SetOp:
		if t.Op == law.Distinct {
			return m.relation(t.Inputs[0], operand{Rel: withDuplicates(r)})
		}
		return m.branches(t, r)
	case *Aggregate:
		if t.Op == law.Distinct {
			return m.relation(t.Inputs[0], seenAs(r.Input, r.Keys))
		}
	}
	for i, input := range r.Inputs() {
		if !m.relation(t.Inputs[i], operand{Rel: input}) {
			return false
		}
	}
	return true
}

func withDuplicates(s *SetOp) *SetOp { return NewSetOp(s.Kind, true, s.Columns, s.Branches...) }

func (m *match) bindRelation(v *law.Variable, o operand) bool {
	b := m.of(v)
	if !b.isBound {
		b.isBound, b.operand = true, o
		return true
	}
	if logical.AreCopies(b.Rel, o.Rel) {
		m.unite(b.Props().Output, o.Props().Output)
		if m.classes.of(b.cols()).Equal(m.classes.of(o.cols())) {
			return true
		}
	}
	return m.stops(func() string { return m.notTheSame(v, b.Rel, o.Rel) })
}

// bindParameter binds a list, a mark or a limit, which is at some position between an operator's brackets.
func (m *match) bindParameter(param *law.Term, owner Rel, position int) bool {
	columns := parameterColumns(owner, position)
	switch param.Op {
	case law.List:
		return len(columns) == 0
	case law.Number:
		return owner.(*Sort).Offset == 0 && owner.(*Sort).Limit == param.Number
	default:
	}
	b := m.of(param.Var)
	if kind := param.Var.Kind; !b.isBound {
		b.isBound, b.operand, b.owner = true, seenAs(nil, columns), owner
		return kind != law.Relation && (kind == law.Items) == Is[*Project](owner) && (kind == law.Order || kind == law.Limit) == Is[*Sort](owner)
	}
	// A name that occurs again must stand for the same columns, or for the same work on them.
	if param.Var.Kind == law.Relation || param.Var.Kind == law.Keys || kindOf(owner) != kindOf(b.owner) {
		return m.classes.of(b.cols()).Equal(m.classes.of(SetOf(columns...))) && param.Var.Kind != law.Calls && param.Var.Kind != law.Mark &&
			(!Is[*Project](owner) || owner.Props().Cols.SubsetOf(owner.Inputs()[0].Props().Cols))
	}
	if len(columns) != len(b.columns()) || param.Var.Kind == law.Mark {
		return false
	}
	m.unite(b.columns(), columns)
	return Identical(m.withoutInputs(b.owner), m.withoutInputs(owner))
}

// withoutInputs returns an operator over nothing, with one column for each class, so that two can be compared.
func (m *match) withoutInputs(r Rel) Rel {
	return r.Map(Mapping{Input: func(Rel) Rel { return Unit() }, Expr: m.normalExpr, Column: m.normalColumn})
}

func (m *match) normalColumn(c *Column) *Column {
	normal := *c
	normal.ID, normal.Table, normal.Name = m.classes.find(c.ID), "", ""
	return &normal
}

func (m *match) normalExpr(e Expr) Expr {
	return Substitute(e, func(c *Column) Expr { return m.normalColumn(c) })
}

// parameterColumns returns the columns that a parameter of an operator lists or computes.
func parameterColumns(r Rel, position int) (columns []*Column) {
	output, input := r.Props().Output, r.Inputs()[0].Props()
	switch r := r.(type) {
	case *Join:
		return []*Column{r.Mark}
	case *Project:
		return output
	case *Sort:
		for i := 0; position == 0 && i < len(r.Keys); i++ {
			columns = append(columns, r.Keys[i].Col)
		}
		return columns
	case *Aggregate:
		switch {
		case position == 1:
			return output[len(r.Keys):]
		case r.Sets == nil && position == 0:
			return r.Keys
		case position == 0:
			return r.CommonKeys().Pick(r.Keys)
		}
		return SetOf(r.Keys...).Minus(r.CommonKeys()).Pick(r.Keys)
	case *Window:
		if position == 0 {
			return r.Partition
		}
	case *TimeWindow:
		if position == 0 && r.Kind == Session {
			return r.Partition
		}
	}
	return output[len(input.Output):]
}

// branches matches the operands of ∪, ∩ or −.
func (m *match) branches(t *law.Term, s *SetOp) bool {
	operands := make([]operand, len(s.Branches))
	for i, branch := range s.Branches {
		operands[i] = seenAs(branch.Input, branch.Columns)
		if operands[i].cols().Len() < len(branch.Columns) {
			// Each position needs a column of its own.
			operands[i] = operand{Rel: NewProject(branch.Input, Assign(m.context.IDs.AllLike(branch.Columns), branch.Columns))}
		}
		m.unite(s.Columns, operands[i].columns())
	}
	if !s.All && s.Kind == Except {
		operands[0] = distinct(operands[0])
	}
	if len(t.Inputs) == 1 {
		m.of(t.Inputs[0].Var).branches = operands
		return m.bindRelation(t.Inputs[0].Var, operands[0])
	}
	if len(operands) > 2 {
		if operands = m.inTwo(t, s, operands); operands == nil {
			return false
		}
	}
	return m.relation(t.Inputs[0], operands[0]) && m.relation(t.Inputs[1], operands[1])
}

// inTwo returns the branches of a longer union as two operands: one branch that fits and the others, or else two halves.
func (m *match) inTwo(t *law.Term, s *SetOp, branches []operand) []operand {
	unionOf := func(some []operand) operand {
		if len(some) == 1 {
			return some[0]
		}
		columns := m.context.IDs.AllLike(s.Columns)
		m.unite(s.Columns, columns)
		return operand{Rel: setOperation(Union, true, columns, some)}
	}
	side := slices.IndexFunc(t.Inputs, m.isSelective)
	if side < 0 {
		half := (len(branches) + 1) / 2
		if t.Inputs[1].Op == law.SetOp {
			half = len(branches) / 2
		}
		return []operand{unionOf(branches[:half]), unionOf(branches[half:])}
	}
	var fitting []int
	for i, branch := range branches {
		if m.fits(t.Inputs[side], branch.Rel, m.refusal == nil) {
			fitting = append(fitting, i)
		}
	}
	if len(fitting) == 0 {
		return nil
	}
	chosen, two := fitting[m.choose(len(fitting))], make([]operand, 2)
	two[side], two[1-side] = branches[chosen], unionOf(slices.Concat(branches[:chosen], branches[chosen+1:]))
	return two
}

func setOperation(kind SetKind, all bool, columns []*Column, operands []operand) *SetOp {
	branches := make([]Branch, len(operands))
	for i, o := range operands {
		branches[i] = Branch{Input: o.Rel, Columns: o.columns()}
	}
	return NewSetOp(kind, all, columns, branches...)
}

// distinct returns δ(o), as a set operation without ALL where it can.
func distinct(o operand) operand {
	if s, ok := o.Rel.(*SetOp); ok && s.All && s.Kind != Except && o.cols().Equal(s.Props().Cols) {
		return operand{NewSetOp(s.Kind, false, s.Columns, s.Branches...), o.only}
	} else if len(o.columns()) == 0 {
		// An aggregation without keys would have a row even for no input.
		return operand{Rel: setOperation(Union, false, nil, []operand{o})}
	}
	return operand{Rel: NewAggregate(AggregateSpec{Keys: o.columns()}, o.Rel)}
}
