package memo

import (
	"cmp"
	"slices"

	. "github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/function"
	"github.com/rellab-db/rellab/internal/slice"
	"github.com/rellab-db/rellab/rewrite/engine"
)

// memo is the plans that are known to be equivalent to one.
type memo struct {
	root *group
	// bodies has the group of each shared plan, and shared has those plans in the order in which they came.
	bodies map[*Shared]*group
	shared []*Shared
	// expressions has all that were ever added.
	expressions []*expression
	// byHash has the expressions that are current. Without it the memo knows a tree only by its address, which is enough
	// where no two rules lead to the same plan.
	byHash map[uint64][]*expression
	// groupOf has the group of each tree that the memo has seen or made.
	groupOf map[Rel]*group
}

// group is a set of expressions with the same rows and columns.
type group struct {
	// first stands for the group wherever a plan is needed.
	first   Rel
	members []*expression
	// readers are the expressions that have the group as an input.
	readers []*expression
	// mergedInto is set once the group is found to be the same as another.
	mergedInto *group
	// Rules above have trusted what first says of outer references and of hazards,
	// so no plan of the group may have more than outer and hazards.
	outer   ColSet
	hazards function.Traits
	// has is the properties of the tables below.
	has     engine.Property
	winners []*winner
}

const hazards = function.Fails | function.Volatile

// expression is one operator whose inputs are groups.
type expression struct {
	// Rel is the operator, over the first plans of inputs.
	Rel
	inputs []*group
	group  *group
	origin
	// replaced is set once an input is merged into another group.
	replaced bool
	// expanded is set once the search has asked the rules for alternatives.
	expanded bool
	// explored is set once the laws have seen the operator, and bound counts for each
	// input the members that they have seen below it.
	explored bool
	bound    []int
}

// origin says how an expression came about.
type origin struct {
	// rule has made the expression of source, which is of the same group. Both are nil for the first of a group.
	rule   *engine.Rule
	source *expression
	// next is the position of the first rule that may rewrite the expression. No rule sees what it or a later one has
	// made, so the search ends.
	next int
	// grown is set if one of the rules that have led to the expression is a growing one.
	grown bool
	// owns has the shared plans that only this alternative computes.
	owns []*Shared
}

// newMemo returns a memo of one plan. If it is to be explored, it recognizes a plan that is made twice.
func newMemo(plan Rel, toExplore bool) *memo {
	m := &memo{groupOf: make(map[Rel]*group, 2*plan.Props().Depth)}
	if toExplore {
		m.byHash = make(map[uint64][]*expression)
	}
	m.root = m.add(plan, nil, 0)
	return m
}

// size returns the numbers of groups and of expressions.
func (m *memo) size() (groups, expressions int) {
	seen := make(map[*group]bool)
	for _, e := range m.expressions {
		if !e.replaced {
			seen[e.group.current()] = true
			expressions++
		}
	}
	return len(seen), expressions
}

func (g *group) current() *group {
	for g.mergedInto != nil {
		g = g.mergedInto
	}
	return g
}

// admits reports whether a plan has no more outer references and hazards than the group allows, but for some that are excused.
func (g *group) admits(plan Rel, excused function.Traits) bool {
	return plan.Props().Outer.SubsetOf(g.outer) && plan.Props().Traits&hazards&^(g.hazards|excused) == 0
}

// addAlternative adds what a rule has made of an expression to its group.
func (m *memo) addAlternative(r Rel, from origin) {
	g, expressions, shared := from.source.group, len(m.expressions), len(m.shared)
	if first := g.first.Props(); !r.Props().Cols.Equal(first.Cols) {
		r = Keep(r, first.Output)
	}
	if m.byHash == nil && m.groupOf[r] != nil {
		r = r.Map(Mapping{}) // A tree belongs to one group.
	}
	m.add(r, g, from.next)
	if last := len(m.expressions) - 1; last >= expressions && m.expressions[last].group == g.current() {
		from.grown = from.source.grown || from.rule.Grows
		from.owns = slices.Concat(from.source.owns, m.shared[shared:])
		m.expressions[last].origin = from
	}
}

// add puts a tree in a group, or if that is nil in the one that has it already, or else in a new one.
func (m *memo) add(r Rel, into *group, next int) *group {
	if known := m.groupOf[r]; known != nil {
		return m.merge(into, known)
	}
	e := m.newExpression(r, next)
	if m.byHash != nil {
		e.Rel, e.bound = canonical(e.Rel), make([]int, len(e.inputs))
		hash := e.Props().Hash
		for _, other := range m.byHash[hash] {
			if Identical(other.Rel, e.Rel) {
				return m.merge(into, other.group)
			}
		}
		m.byHash[hash] = append(m.byHash[hash], e)
		for _, input := range e.inputs {
			input.readers = append(input.readers, e)
		}
	}
	if into == nil {
		into = newGroup(e)
	}
	e.group = into.current()
	e.group.members, m.expressions, m.groupOf[e.Rel] = append(e.group.members, e), append(m.expressions, e), e.group
	return e.group
}

// newExpression returns the root of a tree as an expression, and adds all that it reads.
func (m *memo) newExpression(r Rel, next int) *expression {
	e := &expression{Rel: r, inputs: make([]*group, len(r.Inputs())), origin: origin{next: next}}
	overFirsts := true
	for i, input := range r.Inputs() {
		e.inputs[i] = m.add(input, nil, next)
		overFirsts = overFirsts && e.inputs[i].first == input
	}
	if !overFirsts {
		e.Rel = WithInputs(r, slice.Map(e.inputs, func(input *group) Rel { return input.first })...)
	}
	if scan, ok := r.(*SharedScan); ok && m.bodies[scan.Shared] == nil {
		body := m.add(scan.Shared.Plan, nil, 0)
		if m.bodies == nil {
			m.bodies = make(map[*Shared]*group)
		}
		m.bodies[scan.Shared], m.shared = body, append(m.shared, scan.Shared)
	}
	return e
}

func newGroup(first *expression) *group {
	g := &group{first: first.Rel, outer: first.Props().Outer, hazards: first.Props().Traits & hazards}
	for _, input := range first.inputs {
		g.has |= input.has
	}
	if scan, ok := first.Rel.(*Scan); ok && len(scan.Table.Order) > 0 {
		g.has |= engine.Sorted
	}
	if RunnerOf(first.Rel) != nil {
		g.has |= engine.Hosted
	}
	return g
}

// canonical returns the operator r, written in the one way by which the memo knows it.
func canonical(r Rel) Rel {
	j, ok := r.(*Join)
	if !ok || j.Method == WithinMultiway { // A part of a multiway join is no alternative to the join by itself.
		return r
	}
	spec := j.JoinSpec
	spec.Build, spec.Method = Right, HashJoin
	if spec.On.AreSafe() {
		spec.On = slices.Clone(spec.On)
		for i, e := range spec.On {
			if a, b, ok := EquatedColumns(e); ok && a.ID > b.ID {
				spec.On[i] = Compare(function.OpEq, b, a)
			}
		}
		slice.Sort(spec.On, func(a, b Expr) int { return cmp.Compare(a.Hash(), b.Hash()) })
	}
	return NewJoin(spec, j.Left, j.Right)
}

// merge makes one group of two, of which the first may be nil. The readers of the one
// that goes are added anew, which may show that their groups are the same too.
func (m *memo) merge(a, b *group) *group {
	b = b.current()
	if a == nil || a.current() == b {
		return b
	}
	kept, gone := a.current(), b
	if len(gone.readers) > len(kept.readers) {
		kept, gone = gone, kept
	}
	gone.mergedInto, kept.members = kept, append(kept.members, gone.members...)
	kept.outer, kept.hazards = kept.outer.Intersect(gone.outer), kept.hazards&gone.hazards
	for _, e := range gone.readers {
		if e.replaced {
			continue
		}
		hash := e.Props().Hash
		e.replaced = true
		m.byHash[hash] = slices.DeleteFunc(m.byHash[hash], func(other *expression) bool { return other == e })
		m.add(e.Map(Mapping{}), e.group, e.next)
	}
	return kept.current()
}
