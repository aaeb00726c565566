package algebra

import (
	"slices"

	"github.com/rellab-db/rellab/function"
)

// Substitute applies [Substitute] to each conjunct.
func (p Conjuncts) Substitute(f func(*Column) Expr) Conjuncts {
	substituted, _ := mapSlice(p.InOrder(), func(e Expr) Expr { return Substitute(e, f) })
	return substituted
}

// Definitions returns the substitution that writes the projection's columns in terms of its input's.
func (p *Project) Definitions() func(*Column) Expr {
	const few = 16
	if len(p.Items) <= few {
		return func(c *Column) Expr {
			for _, item := range p.Items {
				if item.Col.ID == c.ID {
					return item.Expr
				}
			}
			return c
		}
	}
	replacements := make(Replacements)
	for _, item := range p.Items {
		if !item.Passes() {
			replacements[item.Col.ID] = item.Expr
		}
	}
	return replacements.Of
}

// Replacements is a substitution for some columns.
type Replacements map[ID]Expr

// Replacing returns the substitution of to[i] for from[i].
func Replacing(from, to []*Column) Replacements {
	replacements := make(Replacements, len(from))
	for i, c := range from {
		replacements[c.ID] = to[i]
	}
	return replacements
}

// Of returns what stands for c: c itself if it is not replaced.
func (r Replacements) Of(c *Column) Expr {
	if e, ok := r[c.ID]; ok {
		return e
	}
	return c
}

// In returns e with the columns replaced.
func (r Replacements) In(e Expr) Expr { return Substitute(e, r.Of) }

// Rename returns r with the column to[i] wherever it defines or reads from[i].
func Rename(r Rel, from, to []*Column) Rel {
	renamed := Replacing(from, to)
	m := Mapping{Expr: renamed.In, Column: func(c *Column) *Column { return renamed.Of(c).(*Column) }}
	m.Input = func(input Rel) Rel { return input.Map(m) }
	return r.Map(m)
}

// AllLike returns a new column for each of columns.
func (ids *IDs) AllLike(columns []*Column) []*Column {
	copies, _ := mapSlice(columns, ids.Like)
	return copies
}

// Assign returns the items that give columns[i] the value of sources[i].
func Assign(columns, sources []*Column) []Item {
	items := make([]Item, len(columns))
	for i, c := range columns {
		items[i] = Item{c, sources[i]}
	}
	return items
}

// CanInline reports whether e may have its columns replaced by their definitions: none
// of those is volatile, no try would come to hide the failure of one, and the result is not so
// large that repeating this would be exponential.
func CanInline(e Expr, definitions func(*Column) Expr) bool {
	const mostGrowth = 128
	room, volatile, fails := mostGrowth, false, false
	var measure func(Expr)
	measure = func(e Expr) {
		if call, ok := e.(*Call); ok {
			room -= len(call.Args)
			for i := 0; i < len(call.Args) && room >= 0; i++ {
				measure(call.Args[i])
			}
		}
	}
	VisitColumns(e, func(c *Column) {
		definition := definitions(c)
		volatile, fails = volatile || IsVolatile(definition), fails || definition.Traits().Has(function.Fails)
		measure(definition)
	})
	const largest = 1024
	return !volatile && (room == mostGrowth || room >= 0 && Conjuncts{e}.IsSmaller(largest)) && (!fails || !holdsTry(e))
}

// Tries reports whether any expression of a plan has a [Try].
func Tries(plan Rel) (found bool) {
	WalkAll(plan, func(r Rel) { VisitExprs(r, func(e Expr) { found = found || holdsTry(e) }) })
	return found
}

func holdsTry(e Expr) bool {
	call, ok := e.(*Call)
	return ok && (call.Fn.Op == function.OpTry || slices.ContainsFunc(call.Args, holdsTry))
}

// IsSmaller reports whether the predicate has fewer than limit columns, literals and calls.
func (p Conjuncts) IsSmaller(limit int) bool {
	pending := slices.Clip(p)
	for ; len(pending) > 0 && limit > 0; limit-- {
		call, ok := pending[0].(*Call)
		pending = pending[1:]
		if ok {
			pending = append(pending, call.Args...)
		}
	}
	return limit > 0
}

// Lift returns the join with the projection that is its input on one side moved above it.
// The caller has made sure that the projection's expressions may be evaluated there.
func (j *Join) Lift(side Side) Rel {
	p, spec := j.Input(side).(*Project), j.JoinSpec
	definitions := p.Definitions()
	spec.On, spec.Test = spec.On.Substitute(definitions), spec.Test.Substitute(definitions)
	left, right := p.Input, j.Right
	if side == Right {
		left, right = j.Left, p.Input
	}
	lifted := NewJoin(spec, left, right)
	if side == Right && !j.Kind.OutputsRight() {
		return lifted
	}
	items := Pass(j.props.Output)
	for i, item := range items {
		items[i].Expr = definitions(item.Col)
	}
	return NewProject(lifted, items)
}
