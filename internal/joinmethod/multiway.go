package joinmethod

import (
	"slices"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/catalog"
	"github.com/rellab-db/rellab/function"
)

// Multiway is a tree of inner joins as a worst-case optimal join runs it. That binds one variable after another, each to
// the values that all its inputs have, so it never makes the rows of a binary join that a later one would drop. See Ngo, Ré
// and Rudra, "Skew Strikes Back", and Freitag et al., "Adopting Worst-Case Optimal Joins in Relational Database Systems".
type Multiway struct {
	Inputs []algebra.Rel
	// Variables are the classes of equal columns, in the order in which they are bound.
	Variables []Variable
	// On has all the conjuncts, and Rest those that no variable stands for.
	On, Rest algebra.Conjuncts
}

// Variable has one column of each input that it joins.
type Variable []Member

// Member is a column of the input at a position.
type Member struct {
	Input  int
	Column *algebra.Column
}

// MultiwayOf returns a join whose method is [algebra.MultiwayJoin], or nil if it must run as binary joins after all.
// That is so unless it has a cycle, since binary joins are as good for the rest.
func MultiwayOf(j *algebra.Join) *Multiway {
	const mostInputs = 64
	if j.Method != algebra.MultiwayJoin || !MayBeMultiway(j) || !mayRunAgain(j) {
		return nil
	}
	m := new(Multiway)
	m.add(j)
	classes, rest := m.On.Classes(j.Props().Cols)
	m.Rest = rest
	for _, class := range classes {
		m.addVariable(class)
	}
	if len(m.Inputs) > mostInputs || !m.isConnected() {
		return nil
	}
	core := m.cyclicCore()
	if !slices.Contains(core, true) {
		return nil
	}
	m.orderVariables(core)
	return m
}

// MayBeMultiway reports whether a join can be a part of a multiway join, which tests its conditions in another order.
func MayBeMultiway(j *algebra.Join) bool {
	return j.Kind == algebra.InnerJoin && j.Props().IsClosed() && !j.IsDependent() && j.On.AreSafe()
}

// mayRunAgain reports whether the executor can start over with binary joins, as it does if the inputs do not fit in memory.
func mayRunAgain(j *algebra.Join) bool {
	return !j.Props().Streams && !j.Props().Traits.Has(function.Volatile) && !algebra.Contains(j, func(r algebra.Rel) bool {
		scan, isScan := r.(*algebra.Scan)
		return isScan && catalog.IsLive(scan.Table.Source) || algebra.Is[*algebra.WorkScan](r)
	})
}

func (m *Multiway) add(j *algebra.Join) {
	for _, input := range j.Inputs() {
		if part, ok := input.(*algebra.Join); ok && part.Method == algebra.WithinMultiway && MayBeMultiway(part) {
			m.add(part)
		} else {
			m.Inputs = append(m.Inputs, input)
		}
	}
	m.On = append(m.On, j.On...)
}

// addVariable leaves to Rest the equality of a second column of one input, and that of a column of another type.
func (m *Multiway) addVariable(class []*algebra.Column) {
	var v Variable
	for _, c := range class {
		input := slices.IndexFunc(m.Inputs, func(r algebra.Rel) bool { return r.Props().Cols.Has(c.ID) })
		isAlike := c.Type() == class[0].Type() || c.Type().IsInteger() && class[0].Type().IsInteger()
		if v.Has(input) || !isAlike {
			m.Rest = append(slices.Clip(m.Rest), algebra.Compare(function.OpEq, class[0], c))
		} else {
			v = append(v, Member{input, c})
		}
	}
	if len(v) > 1 {
		m.Variables = append(m.Variables, v)
	}
}

// Has reports whether the variable joins the input at a position.
func (v Variable) Has(input int) bool {
	return slices.ContainsFunc(v, func(m Member) bool { return m.Input == input })
}

// inputs returns their positions as a set of bits.
func (v Variable) inputs() (set uint64) {
	for _, m := range v {
		set |= 1 << m.Input
	}
	return set
}

func (m *Multiway) isConnected() bool {
	reached := uint64(1)
	for range m.Variables {
		for _, v := range m.Variables {
			if v.inputs()&reached != 0 {
				reached |= v.inputs()
			}
		}
	}
	return reached == 1<<len(m.Inputs)-1
}

// cyclicCore marks the variables that are left by the reduction of Graham, Yu and Özsoyoğlu. That removes each variable
// that only one input has, and each input whose variables another has too. A join is acyclic if it leaves none.
func (m *Multiway) cyclicCore() []bool {
	sets := make([]uint64, len(m.Variables))
	for i, v := range m.Variables {
		sets[i] = v.inputs()
	}
	covers := func(other, input int) bool {
		return other != input && !slices.ContainsFunc(sets, func(set uint64) bool { return set>>input&1 > set>>other&1 })
	}
	for range m.Inputs {
		for input := range m.Inputs {
			for other := range m.Inputs {
				if covers(other, input) {
					for i := range sets {
						if sets[i] &^= 1 << input; sets[i]&(sets[i]-1) == 0 {
							sets[i] = 0
						}
					}
				}
			}
		}
	}
	core := make([]bool, len(sets))
	for i, set := range sets {
		core[i] = set != 0
	}
	return core
}

// orderVariables takes next the variable of which the most inputs are narrowed already, so that cycles close early.
// Those of the cyclic core go first.
func (m *Multiway) orderVariables(core []bool) {
	var narrowed uint64
	for next := range m.Variables {
		rank := func(i int) []int {
			v, shared := m.Variables[i], 0
			for _, member := range v {
				shared += int(narrowed >> member.Input & 1)
			}
			isCore := 0
			if core[i] {
				isCore = 1
			}
			return []int{min(1, shared), isCore, shared, len(v)}
		}
		best := next
		for i := next + 1; i < len(m.Variables); i++ {
			if slices.Compare(rank(i), rank(best)) > 0 {
				best = i
			}
		}
		m.Variables[next], m.Variables[best], core[next], core[best] = m.Variables[best], m.Variables[next], core[best], core[next]
		narrowed |= m.Variables[next].inputs()
	}
}
