package lawrule

import (
	"cmp"
	"math"
	"slices"

	. "github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/internal/law"
	"github.com/rellab-db/rellab/internal/logical"
)

// result builds the right side, with the columns of the left. It returns nil if that is no valid plan, or if the match has been refused.
func (m *match) result() Rel {
	if m.refusal != nil && len(m.refusal.reasons) > 0 {
		return nil
	}
	before := m.root.Props()
	if m.Right.Op == law.Empty {
		return Empty(before.Output)
	}
	o := m.build(m.Right, true)
	if o.Rel == nil {
		return nil
	}
	result := m.withOutput(o)
	switch {
	case result == nil || !result.Props().Outer.SubsetOf(before.Outer):
		m.refuses(func() string { return "The result would read a column where that is not in scope." })
	case IsOrdered(m.root) && !IsOrdered(result) && !result.Props().AtMostOneRow():
		m.refuses(func() string { return "The rows are sorted, and the result would lose their order." })
	default:
		return Where(result, m.leftover)
	}
	return nil
}

// withOutput gives the right side the ids of the left side's columns.
func (m *match) withOutput(o operand) Rel {
	before := m.root.Props()
	if o.Props().Cols.Equal(before.Cols) {
		return o.Rel
	}
	s := m.scopeOf(o)
	sources := s.columns(before.Output)
	if sources == nil {
		return nil
	}
	if union, ok := o.Rel.(*SetOp); ok && slices.Equal(sources, union.Columns) && !m.defined.Intersects(before.Cols) {
		return NewSetOp(union.Kind, union.All, before.Output, union.Branches...)
	}
	if m.defined.Intersects(before.Cols.Minus(s.cols)) {
		return nil
	}
	return NewProject(o.Rel, Assign(before.Output, sources))
}

// build returns a part of the right side, or no relation if it cannot be made.
//
// A plan defines each column once. So only a part that is exposed, whose columns can reach the top, may
// have those of the left side's result. Elsewhere, and the second time, they are new columns of the same class.
func (m *match) build(t *law.Term, isExposed bool) operand {
	switch t.Op {
	case law.Name:
		return m.use(t.Var, isExposed)
	case law.SetOp:
		return m.combined(t, isExposed)
	default:
	}
	var inputs [2]operand
	for i, input := range t.Inputs {
		isHidden := t.Op == law.Divide || i == 1 && !t.Join.OutputsRight()
		if inputs[i] = m.build(input, isExposed && !isHidden); inputs[i].Rel == nil {
			return operand{}
		}
	}
	input, s := inputs[0], m.scopeOf(inputs[:len(t.Inputs)]...)
	switch t.Op {
	case law.Select:
		return operand{Where(input.Rel, m.predicate(t.Params[0], s)), input.only}
	case law.Distinct:
		return distinct(input)
	case law.Divide:
		return m.divided(input, inputs[1], isExposed)
	case law.Join:
		return m.joined(t, s, isExposed)
	case law.Project:
		return m.projected(t.Params[0], s, isExposed)
	case law.Sort:
		return m.sorted(t, s)
	default:
		return m.called(t, s, isExposed)
	}
}

func (m *match) use(v *law.Variable, isExposed bool) operand {
	b := m.of(v)
	// A large relation is computed once too, or a law that fires on its own copies would double the plan each time.
	const largestCopy = 32
	if !b.isUsed && m.variables[v.Index].isCopied && (!IsRepeatable(b.Rel) || logical.Size(b.Rel) > largestCopy) {
		if !logical.CanMaterialize(b.Rel) {
			m.refuses(func() string { return m.notRepeatable(b.Rel) })
			return operand{}
		}
		b.Rel = logical.Materialize(v.Name, b.Rel, m.context.IDs)
	}
	cols := b.Props().Cols
	if b.isUsed || cols.Intersects(m.defined) || !isExposed && cols.Intersects(m.root.Props().Cols) {
		return m.copied(b.operand)
	}
	b.isUsed, m.defined = true, m.defined.Union(cols)
	return b.operand
}

func (m *match) copied(o operand) operand {
	copied := operand{Rel: Copy(o.Rel, m.context.IDs)}
	m.unite(o.Props().Output, copied.Props().Output)
	if o.only != nil {
		copied.only = m.scopeOf(copied).columns(o.only)
	}
	return copied
}

// define returns the column that the right side defines in place of c.
func (m *match) define(c *Column, isExposed bool) *Column {
	if !m.defined.Has(c.ID) && (isExposed || !m.root.Props().Cols.Has(c.ID)) {
		m.defined = m.defined.With(c.ID)
		return c
	}
	other := m.context.IDs.Like(c)
	m.unite([]*Column{c}, []*Column{other})
	return other
}

// setColumns returns the columns of a set operation whose first operand has some sources.
// They are those of the left side's result, or of its topmost set operation, as far as they correspond.
func (m *match) setColumns(sources []*Column, isExposed bool) []*Column {
	output, former := m.scopeOf(operand{Rel: m.root}), m.scopeOf()
	for _, o := range m.operators {
		if Is[*SetOp](o.Rel) {
			former = m.scopeOf(operand{Rel: o.Rel})
		}
	}
	columns := make([]*Column, len(sources))
	for i, source := range sources {
		if c := cmp.Or(output.column(source), former.column(source)); c != nil {
			columns[i] = m.define(c, isExposed)
		} else {
			columns[i] = m.context.IDs.Like(source)
		}
	}
	m.unite(sources, columns)
	return columns
}

func (m *match) combined(t *law.Term, isExposed bool) operand {
	var operands []operand
	if len(t.Inputs) == 1 {
		b := m.of(branchVariable(t))
		for _, b.operand = range b.branches {
			b.isUsed = false
			operands = append(operands, m.build(t.Inputs[0], false))
		}
	} else {
		for _, input := range t.Inputs {
			if input.Op != law.Empty {
				operands = append(operands, m.build(input, false))
			}
		}
	}
	if len(operands) == 0 || slices.ContainsFunc(operands, func(o operand) bool { return o.Rel == nil }) {
		return operand{}
	}
	first := operands[0].columns()
	for i, o := range operands {
		if operands[i].only = m.scopeOf(o).columns(first); operands[i].only == nil {
			return operand{}
		}
	}
	if i := slices.IndexFunc(t.Inputs, func(input *law.Term) bool { return input.Op == law.Empty }); i >= 0 {
		operands = slices.Insert(operands, i, operand{Rel: Empty(m.context.IDs.AllLike(first))})
	}
	all := true
	if a, ok := operands[0].Rel.(*Aggregate); ok && t.Set == Except && a.IsDistinct() && len(a.Keys) == len(first) {
		operands[0].Rel, all = a.Input, false
	}
	return operand{Rel: setOperation(t.Set, all, m.setColumns(first, isExposed), operands)}
}

// branchVariable returns the relation that stands for each branch of a union that is written with ∪ ….
func branchVariable(union *law.Term) *law.Variable {
	for union.Var == nil {
		union = union.Inputs[0]
	}
	return union.Var
}

func (m *match) joined(t *law.Term, s *scope, isExposed bool) operand {
	left, right := s.inputs[0], s.inputs[1]
	spec := JoinSpec{Kind: t.Join, On: m.predicate(t.Params[0], s)}
	if t.Join == MarkJoin {
		spec.Test, spec.Mark = m.predicate(t.Params[1], s), m.define(m.of(t.Params[2].Var).only[0], isExposed)
	}
	// A join keeps what a hint has asked of it.
	for _, conjunct := range t.Params[0].Conjuncts() {
		if conjunct.Var == nil {
			continue
		}
		if was, ok := m.of(conjunct.Var).owner.(*Join); ok && was.Method != MergeJoin && was.Kind == t.Join {
			spec.Build, spec.Method = was.Build, was.Method
		}
	}
	j := NewJoin(spec, left.Rel, right.Rel)
	switch {
	case t.Join.Pads(Left) && j.IsDependent():
		return operand{}
	case left.only == nil && right.only == nil:
		return operand{Rel: j}
	case t.Join.OutputsRight():
		return seenAs(j, slices.Concat(left.columns(), right.columns()))
	}
	return seenAs(j, slices.Concat(left.columns(), j.Props().Output[len(left.Props().Output):]))
}

func partsOf(list *law.Term) []*law.Term {
	if list.Op == law.List {
		return list.Inputs
	}
	return []*law.Term{list}
}

// listed returns the columns in scope that a part of a list names, or nil.
func (m *match) listed(part *law.Term, s *scope) []*Column {
	if part.Var.ReadersOf == nil {
		return s.columns(m.of(part.Var).columns())
	}
	var read ColSet
	for _, reader := range part.Var.ReadersOf {
		read = read.Union(m.classes.of(m.readBy(reader)))
	}
	return slices.DeleteFunc(append([]*Column{}, s.inputs[0].columns()...), func(c *Column) bool { return !read.Has(m.classes.find(c.ID)) })
}

func (m *match) projected(list *law.Term, s *scope, isExposed bool) operand {
	var items []Item
	var passed ColSet
	pass := func(c *Column) {
		if !passed.Has(c.ID) {
			items, passed = append(items, Item{Col: c, Expr: c}), passed.With(c.ID)
		}
	}
	for _, part := range partsOf(list) {
		switch {
		case part.Op == law.Assign:
			for _, c := range m.of(part.Inputs[1].Var).columns() {
				value := Null(c.Type())
				if constant := part.Inputs[0].Op; constant != law.Null {
					value = constants[constant]
				}
				items = append(items, Item{Col: m.define(c, isExposed), Expr: value})
			}
		case part.Var.Kind == law.Items:
			items = slices.Grow(items, len(m.of(part.Var).only))
			for _, item := range m.of(part.Var).owner.(*Project).Items {
				if c := s.column(item.Col); c != nil {
					pass(c)
				} else {
					items = append(items, Item{Col: m.define(item.Col, isExposed), Expr: s.expr(item.Expr)})
				}
			}
		default:
			columns := m.listed(part, s)
			if columns == nil {
				return operand{}
			}
			for _, c := range columns {
				pass(c)
			}
		}
	}
	input := s.inputs[0].Rel
	if list.Var != nil && list.Var.ReadersOf != nil && passed.Equal(input.Props().Cols) {
		return operand{Rel: input}
	}
	return operand{Rel: NewProject(input, items)}
}

func (m *match) sorted(t *law.Term, s *scope) operand {
	input := s.inputs[0]
	var keys []SortKey
	if v := t.Params[0].Var; v != nil {
		var ok bool
		if keys, ok = logical.KeysIn(input.Rel, m.of(v).owner.(*Sort).Keys, s.value); !ok {
			m.refuses(func() string { return "A sort key is computed, so it is no column further down." })
			return operand{}
		}
	}
	offset, limit := int64(0), int64(NoLimit)
	if len(t.Params) == 2 {
		var ok bool
		if offset, limit, ok = m.limit(t.Params[1]); !ok {
			m.refuses(func() string { return "The offsets are too large to add." })
			return operand{}
		}
		if t.Params[1].Op == law.UpTo && (limit == NoLimit || hasAtMost(input.Rel, limit)) {
			return input
		}
	}
	return operand{NewSort(input.Rel, keys, offset, limit), input.only}
}

func (m *match) limit(t *law.Term) (offset, limit int64, ok bool) {
	switch t.Op {
	case law.Number:
		return 0, t.Number, true
	case law.Name:
		s := m.of(t.Var).owner.(*Sort)
		return s.Offset, s.Limit, true
	default:
	}
	offset, limit, _ = m.limit(t.Inputs[0])
	if t.Op == law.UpTo {
		if limit == NoLimit || offset > math.MaxInt64-limit {
			return 0, NoLimit, true
		}
		return 0, offset + limit, true
	}
	lowerOffset, lowerLimit, _ := m.limit(t.Inputs[1])
	if left := max(lowerLimit-offset, 0); lowerLimit != NoLimit && (limit == NoLimit || left < limit) {
		limit = left
	}
	return lowerOffset + offset, limit, offset <= math.MaxInt64-lowerOffset
}

// called builds an operator that has calls. It is the operator that they came from, over another input and perhaps with other keys.
func (m *match) called(t *law.Term, s *scope, isExposed bool) operand {
	input, calls := s.inputs[0], m.of(t.Params[min(1, len(t.Params)-1)].Var)
	own, renamed, ok := calls.cols(), make(Replacements), mayBeRoot(t, calls.owner)
	for _, c := range calls.only {
		renamed[c.ID] = m.define(c, isExposed)
	}
	made := calls.owner.Map(Mapping{Input: func(Rel) Rel { return input.Rel }, Expr: s.expr, Column: func(c *Column) *Column {
		if own.Has(c.ID) {
			return renamed[c.ID].(*Column)
		} else if found, isColumn := s.value(c).(*Column); isColumn {
			return found
		}
		return c // The result then has an outer reference, and is refused.
	}})
	var keys []*Column
	for i := 0; len(t.Params) > 1 && i < len(partsOf(t.Params[0])); i++ {
		columns := m.listed(partsOf(t.Params[0])[i], s)
		keys, ok = append(keys, SetOf(columns...).Minus(SetOf(keys...)).Pick(columns)...), ok && columns != nil
	}
	if ok {
		made = withKeys(made, keys, len(t.Params) == 3)
	}
	switch {
	case !ok || made == nil:
		m.refuses(func() string { return "A key is computed, so it is no column where the result needs it." })
		return operand{}
	case input.only == nil || t.Op == law.Grouping:
		return operand{Rel: made}
	}
	return seenAs(made, slices.Concat(input.only, made.Props().Output[len(input.Props().Output):]))
}

// withKeys returns an operator with other keys, or nil if its grouping sets would not fit those.
func withKeys(r Rel, keys []*Column, keepsSets bool) Rel {
	switch r := r.(type) {
	case *Aggregate:
		if r.Sets != nil && (!keepsSets || !SetOf(keys...).Equal(r.CommonKeys())) {
			return nil
		} else if r.Sets == nil && (r.Sorted || !slices.Equal(keys, r.Keys)) {
			return NewAggregate(AggregateSpec{Keys: keys, Calls: r.Calls}, r.Input)
		}
	case *Window:
		spec := r.WindowSpec
		spec.Partition = keys
		return NewWindow(spec, r.Input)
	case *TimeWindow:
		spec := r.TimeWindowSpec
		spec.Partition = keys
		return NewTimeWindow(spec, r.Input)
	}
	return r
}

// predicate returns the conjuncts of a predicate, in a scope.
func (m *match) predicate(t *law.Term, s *scope) Conjuncts {
	switch {
	case t.Op == law.True:
		return nil
	case t.Op == law.And:
		var all Conjuncts
		for _, input := range t.Inputs {
			all = append(all, m.predicate(input, s)...)
		}
		return all
	case t.Op == law.Name && t.Var.Kind != law.Mark:
		return s.conjuncts(m.of(t.Var).conjuncts)
	}
	return Conjuncts{m.expr(t, s)}
}

// expr builds an expression. A scalar equation has no scope, since its columns stay as they are.
func (m *match) expr(t *law.Term, s *scope) Expr {
	switch t.Op {
	case law.True, law.False, law.Null:
		return constants[t.Op]
	case law.Name, law.And:
		if t.Var != nil && t.Var.Kind == law.Mark {
			return s.expr(m.of(t.Var).only[0])
		}
		return And(m.predicate(t, s)...)
	default:
	}
	args := make([]Expr, len(t.Inputs))
	for i, input := range t.Inputs {
		args[i] = m.expr(input, s)
	}
	switch t.Op {
	case law.Or:
		return Or(args...)
	case law.Not:
		return Not(args[0])
	case law.IsNull:
		return IsNull(args[0])
	case law.IsNotNull:
		return IsNotNull(args[0])
	default:
		return Compare(t.Compare, args[0], args[1])
	}
}
