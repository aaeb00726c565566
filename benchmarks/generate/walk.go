package generate

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"

	"github.com/rellab-db/rellab/export/sqltext"
	"github.com/rellab-db/rellab/internal/hashing"
)

// walk is a join, together with one row of its result.
type walk struct {
	*schema
	uses    []*use
	edges   []edge
	filters []string
}

// use is one use of a table in a join, and its part of the row.
type use struct {
	*table
	alias string
	row   int
	// hasFilter has the columns that have one.
	hasFilter map[*column]bool
}

// edge is a join predicate. Its target is the later of the two uses.
type edge struct {
	*step
	source, target *use
}

// walk joins up to so many tables. About a third of the walks close cycles where they can.
func (s *schema) walk(random *rand.Rand, size int) *walk {
	const attemptsPerTable = 20
	w, first, wantsCycles := &walk{schema: s}, s.steps[random.IntN(len(s.steps))], random.IntN(3) == 0
	if len(first.index) == 0 {
		return w
	}
	w.add(first.target, first.index[random.IntN(len(first.index))].Row)
	for attempt := 0; attempt < attemptsPerTable*size && len(w.uses) < size; attempt++ {
		source := w.uses[random.IntN(len(w.uses))]
		steps := slices.DeleteFunc(slices.Clone(s.steps), func(next *step) bool { return !w.mayLeave(source, next) })
		if len(steps) > 0 {
			w.extend(random, source, steps[random.IntN(len(steps))], wantsCycles)
		}
	}
	return w
}

var firstLetter = regexp.MustCompile(`[a-z]`)

func (w *walk) add(t *table, row int) *use {
	alias := fmt.Sprint(firstLetter.FindString(strings.ToLower(t.Name)+"t"), len(w.uses)+1)
	w.uses = append(w.uses, &use{t, alias, row, make(map[*column]bool)})
	return w.uses[len(w.uses)-1]
}

// mayLeave reports whether a step starts from a use. A foreign key is followed only once, since it would find the same row again.
func (w *walk) mayLeave(u *use, next *step) bool {
	return next.from.Table == u.Table && !(next.toKey && slices.ContainsFunc(w.edges, func(e edge) bool {
		return e.link == next.link && (e.isForward && e.source == u || !e.isForward && e.target == u)
	}))
}

// extend takes a step to a row that the walk does not have yet. It may prefer one that joins another of the walk's rows too.
func (w *walk) extend(random *rand.Rand, source *use, along *step, wantsCycle bool) {
	const tries = 100
	code, isKnown := along.from.Code(source.row)
	matches := along.index.Find(code)
	row, closing := -1, edge{}
	for try := 0; isKnown && try < min(tries, 2*len(matches)) && (row < 0 || wantsCycle && closing.step == nil); try++ {
		drawn := matches[random.IntN(len(matches))].Row
		if !slices.ContainsFunc(w.uses, func(u *use) bool { return u.table == along.target && u.row == drawn }) {
			row, closing = drawn, w.closing(along, drawn)
		}
	}
	if row < 0 {
		return
	}
	added := w.add(along.target, row)
	w.edges = append(w.edges, edge{along, source, added})
	if closing.target = added; wantsCycle && closing.step != nil {
		w.edges = append(w.edges, closing)
	}
}

// closing returns an edge from the walk to the row that a step has found, on other columns of that row. Its step is nil if there is none.
func (w *walk) closing(along *step, row int) edge {
	for _, other := range w.steps {
		if other.target != along.target || slices.Equal(other.to.Positions, along.to.Positions) {
			continue
		}
		wanted, isKnown := other.to.Code(row)
		for _, u := range w.uses {
			if !isKnown || !w.mayLeave(u, other) {
				continue
			} else if code, ok := other.from.Code(u.row); ok && code == wanted {
				return edge{step: other, source: u}
			}
		}
	}
	return edge{}
}

// addFilters gives each table up to two more, which the walk's row passes.
func (w *walk) addFilters(random *rand.Rand) {
	for _, u := range w.uses {
		for i := random.IntN(3); i > 0 && len(u.filtered) > 0; i-- {
			c := u.filtered[random.IntN(len(u.filtered))]
			if test := c.testFor(random, u.row); test != "" && !u.hasFilter[c] {
				w.filters, u.hasFilter[c] = append(w.filters, u.nameOf(c.position)+" "+test), true
			}
		}
	}
}

func (u *use) nameOf(position int) string {
	return u.alias + "." + sqltext.Postgres.Quote(u.Columns[position].Name)
}

func (w *walk) sql() string {
	text := "SELECT count(*) FROM " + w.uses[0].sql + " AS " + w.uses[0].alias
	for _, u := range w.uses[1:] {
		var on []string
		for _, e := range w.edges {
			for i := 0; i < len(e.from.Positions) && e.target == u; i++ {
				on = append(on, e.source.nameOf(e.from.Positions[i])+" = "+u.nameOf(e.to.Positions[i]))
			}
		}
		text += " JOIN " + u.sql + " AS " + u.alias + " ON " + strings.Join(on, " AND ")
	}
	if len(w.filters) > 0 {
		text += " WHERE " + strings.Join(w.filters, " AND ")
	}
	return text
}

// template is a hash of the join graph that does not depend on the order of its tables. In each round a table's hash takes
// in those of its neighbours, as in the test of Weisfeiler and Leman.
func (w *walk) template() (total uint64) {
	hashes := make(map[*use]uint64)
	for _, u := range w.uses {
		hashes[u] = hashing.Text(u.sql)
	}
	for range w.uses {
		next := make(map[*use]uint64)
		for _, e := range w.edges {
			from, to := hashing.Text(e.from.String()), hashing.Text(e.to.String())
			next[e.source] += hashing.Mix(hashing.Mix(from, to), hashes[e.target])
			next[e.target] += hashing.Mix(hashing.Mix(to, from), hashes[e.source])
		}
		for _, u := range w.uses {
			hashes[u] = hashing.Mix(hashes[u], next[u])
		}
	}
	for _, hash := range hashes {
		total += hash
	}
	return total
}
