package memo

import (
	"cmp"
	"slices"

	. "github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/function"
	"github.com/rellab-db/rellab/internal/slice"
	"github.com/rellab-db/rellab/rewrite/engine"
)

// Memo is the plans that are known to be equivalent to one. A shared plan is a leaf to it.
type Memo struct {
	context *engine.Context
	root    *group
	// expressions has all that were ever added, and byHash those that are current.
	expressions []*expression
	byHash      map[uint64][]*expression
	// groupOf has the group of each tree that the memo has seen or made.
	groupOf map[Rel]*group
}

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
}

const hazards = function.Fails | function.Volatile

type expression struct {
	// Rel is the operator, over the first plans of inputs.
	Rel
	inputs []*group
	group  *group
	// replaced is set once an input is merged into another group.
	replaced bool
	// explored is set once the rules have seen the operator, and bound counts for each
	// input the members that they have seen below it.
	explored bool
	bound    []int
}

// New returns a memo of one plan.
func New(c *engine.Context, plan Rel) *Memo {
	m := &Memo{context: c, byHash: make(map[uint64][]*expression), groupOf: make(map[Rel]*group)}
	m.root = m.add(plan, nil)
	return m
}

// Add adds a plan that has the rows of the memo's, and at least its columns.
func (m *Memo) Add(plan Rel) { m.addTo(m.root, plan) }

// Size returns the numbers of groups and of expressions.
func (m *Memo) Size() (groups, expressions int) {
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

func (g *group) admits(plan Rel) bool {
	return plan.Props().Outer.SubsetOf(g.outer) && plan.Props().Traits&hazards&^g.hazards == 0
}

func (m *Memo) addTo(g *group, r Rel) {
	if first := g.first.Props(); !r.Props().Cols.Equal(first.Cols) {
		r = Keep(r, first.Output)
	}
	m.add(r, g)
}

// add puts a tree in a group, or if that is nil in the one that has it already, or else in a new one.
func (m *Memo) add(r Rel, into *group) *group {
	if known := m.groupOf[r]; known != nil {
		return m.merge(into, known)
	}
	inputs, firsts := make([]*group, len(r.Inputs())), make([]Rel, len(r.Inputs()))
	for i, input := range r.Inputs() {
		inputs[i] = m.add(input, nil)
		firsts[i] = inputs[i].first
	}
	operator := canonical(r, firsts)
	hash := operator.Props().Hash
	for _, e := range m.byHash[hash] {
		if Identical(e.Rel, operator) {
			return m.merge(into, e.group)
		}
	}
	if into == nil {
		into = &group{first: operator, outer: operator.Props().Outer, hazards: operator.Props().Traits & hazards}
	}
	into = into.current()
	e := &expression{Rel: operator, inputs: inputs, group: into, bound: make([]int, len(inputs))}
	m.expressions, m.byHash[hash], m.groupOf[operator] = append(m.expressions, e), append(m.byHash[hash], e), into
	into.members = append(into.members, e)
	for _, input := range inputs {
		input.readers = append(input.readers, e)
	}
	return into
}

// canonical returns the operator r over inputs, written in the one way by which the memo knows it.
func canonical(r Rel, inputs []Rel) Rel {
	j, ok := r.(*Join)
	if !ok {
		return WithInputs(r, inputs...)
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
	return NewJoin(spec, inputs[0], inputs[1])
}

// merge makes one group of two, of which the first may be nil. The readers of the one
// that goes are added anew, which may show that their groups are the same too.
func (m *Memo) merge(a, b *group) *group {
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
		m.add(e.Map(Mapping{}), e.group)
	}
	return kept.current()
}
