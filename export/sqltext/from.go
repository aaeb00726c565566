package sqltext

import (
	"errors"
	"slices"
	"strings"

	. "github.com/rellab-db/rellab/algebra"
)

// source is an item of FROM. Sources are numbered like columns, so that a ColSet can hold some.
type source struct {
	number ID
	// text is the item with its alias. A set operation is written only once its names are known.
	text, alias string
	set         *compound
	// covers is this source, and for a join the sources within it.
	covers ColSet
	// lateral is the sources that its own query reads.
	lateral ColSet
	// padded is set for the right side of a left join, whose condition is on.
	padded bool
	on     []value
}

func (w *writer) newSource(alias string) *source {
	w.sources++
	s := &source{number: ID(w.sources), alias: w.name(w.aliases.fresh(alias))}
	s.covers = s.covers.With(s.number)
	return s
}

// named returns the source of a table whose path ends in name.
func (w *writer) named(path, name, alias string) *source {
	if !isWord(alias) {
		alias = "t"
	}
	s := w.newSource(alias)
	s.text = path
	if s.alias != w.name(name) {
		s.text += " AS " + s.alias
	}
	return s
}

// deepestLine begins a line within more subqueries than engines take.
var deepestLine = newline + strings.Repeat("  ", 500)

var errTooDeep = errors.New("the SQL would have more than 500 queries within one another")

// derived returns the source of a query that reads the sources outer.
func (w *writer) derived(text string, outer ColSet) *source {
	if strings.Contains(text, deepestLine) {
		w.fail(errTooDeep)
		text = ""
	}
	s := w.newSource("t")
	s.text, s.lateral = enclosed(text)+" AS "+s.alias, outer
	return s
}

func (w *writer) columnOf(s *source, name string) value {
	text := w.name(name)
	if !w.oneTable || w.computed.has(name) || w.sources > 1 {
		text = s.alias + "." + text
	}
	return value{term: term{text: text, level: levelColumn}, name: name, sources: ColSet{}.With(s.number)}
}

// sourcesOf returns the sources that the values of some columns read.
func (w *writer) sourcesOf(cols ColSet) (sources ColSet) {
	for id := range cols.All() {
		sources = sources.Union(w.values[id].sources)
	}
	return sources
}

func (b *block) sources() (own ColSet) {
	for _, s := range b.from {
		own = own.Union(s.covers)
	}
	return own
}

// fromClause returns FROM and the conditions that are left for WHERE. Inner joins are a
// chain in which each table has the conditions that tie it to those before it.
func (b *block) fromClause(w *writer) (string, []value) {
	var text strings.Builder
	var placed ColSet
	own, waiting, where := b.sources(), slices.Clone(b.from), slices.Clone(b.where)
	ties := func(s *source) func(value) bool {
		return func(v value) bool {
			return v.has&subquery == 0 && v.sources.Intersects(placed) && v.sources.Intersects(s.covers) &&
				v.sources.Minus(placed).SubsetOf(s.covers)
		}
	}
	isReady := func(s *source) bool {
		needs := s.lateral
		for _, v := range s.on {
			needs = needs.Union(v.sources)
		}
		return needs.Intersect(own).Minus(s.covers).SubsetOf(placed)
	}
	for len(waiting) > 0 {
		next := max(0, slices.IndexFunc(waiting, func(s *source) bool {
			return !placed.IsEmpty() && isReady(s) && (s.padded || slices.ContainsFunc(where, ties(s)))
		}))
		s := waiting[next]
		waiting = slices.Delete(waiting, next, next+1)
		on := s.on
		if !s.padded {
			on = slices.DeleteFunc(slices.Clone(where), func(v value) bool { return !ties(s)(v) })
			where = slices.DeleteFunc(where, ties(s))
		}
		switch {
		case placed.IsEmpty():
			text.WriteString(newline + "FROM " + s.item(w, own, true))
		case s.padded:
			text.WriteString(newline + "LEFT JOIN " + s.item(w, own, false) + onClause(on))
		case len(on) > 0:
			text.WriteString(newline + "JOIN " + s.item(w, own, false) + onClause(on))
		default:
			text.WriteString(newline + "CROSS JOIN " + s.item(w, own, false))
		}
		placed = placed.Union(s.covers)
	}
	return text.String(), where
}

// item returns the source as it stands in a FROM that has the sources beside.
func (s *source) item(w *writer, beside ColSet, first bool) string {
	text := s.text
	if s.set != nil {
		text = enclosed(s.set.text(w, s.set.names)) + " AS " + s.alias
	}
	switch {
	case s.covers.Len() > 1 && !first:
		return enclosed(text)
	case !s.lateral.Intersects(beside) || strings.HasPrefix(text, "UNNEST"):
		return text
	case w.is(sqlite):
		w.refuse("a subquery in FROM that reads the tables before it (LATERAL)")
	}
	return "LATERAL " + text
}

func onClause(on []value) string {
	if len(on) == 0 {
		return " ON TRUE"
	}
	return " " + strings.TrimPrefix(clause("ON", conjuncts(on), " AND"), newline)
}
