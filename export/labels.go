package export

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"

	"github.com/rellab-db/rellab/algebra"
)

// label is how a column is written. table is empty if its name alone tells it from all others.
type label struct{ table, name string }

// labels hands out names that no operator can confuse.
type labels struct {
	scope
	of      map[*algebra.Column]label
	aliasOf map[*algebra.Scan]string
	// outputs has the names of the columns of each shared plan and recursion.
	outputs map[any][]string
	// wanted has the name that a column is given further up, which it may as well have from the start.
	wanted map[*algebra.Column]string
}

// scope is a part of a plan in which names are unique. A part whose names cannot be seen from outside has a scope of
// its own, so both sides of a union can call a table and its columns by their plain names.
type scope struct {
	// uses counts the columns that have or may have each name, and aliases the relations; both in lower case.
	uses, aliases map[string]int
}

func newLabels(plan algebra.Rel) *labels {
	l := &labels{
		of: make(map[*algebra.Column]label), aliasOf: make(map[*algebra.Scan]string),
		outputs: make(map[any][]string), wanted: make(map[*algebra.Column]string),
	}
	for _, c := range plan.Props().Output {
		l.wanted[c] = c.Name
	}
	algebra.WalkAll(plan, func(r algebra.Rel) {
		if p, ok := r.(*algebra.Project); ok {
			for _, item := range p.Items {
				if c, ok := item.Expr.(*algebra.Column); ok && l.wanted[c] == "" && !p.Props().Cols.Has(c.ID) {
					l.wanted[c] = l.nameFor(item.Col)
				}
			}
		}
	})
	return l
}

// enter begins the scope of a relation, unless that reads something from around it. It returns the way back.
func (w *walker) enter(r algebra.Rel) (leave func()) {
	outer := w.scope
	if outer.uses == nil || r.Props().IsClosed() {
		w.scope = scope{make(map[string]int), make(map[string]int)}
		w.count(r)
	}
	return func() { w.scope = outer }
}

// count notes the names of the columns that a relation brings into the present scope.
func (w *walker) count(r algebra.Rel) {
	visible, hidden := r.Inputs(), []algebra.Rel(nil)
	switch r := r.(type) {
	case *algebra.Scan:
		for _, column := range r.Table.Columns {
			w.uses[strings.ToLower(column.Name)]++
		}
	case *algebra.SharedScan:
		w.reserve(r.Shared, r.Shared.Plan.Props().Output)
	case *algebra.Recursive:
		w.reserve(r.Table, r.Columns)
	case *algebra.SetOp:
		visible, hidden = visible[:1], visible[1:]
		if d, ok := w.view.division(r); ok {
			dividend, divisor := d.Operands()
			visible, hidden = []algebra.Rel{dividend}, []algebra.Rel{divisor}
		}
	case *algebra.Aggregate:
		if len(r.Keys) == 0 && r.Props().IsClosed() {
			return
		}
	}
	for _, input := range visible {
		w.count(input)
	}
	for _, input := range hidden {
		if !input.Props().IsClosed() {
			w.count(input)
		}
	}
}

// reserve names the columns of a relation that is read under an alias.
func (l *labels) reserve(relation any, columns []*algebra.Column) {
	own, names := make(map[string]int), []string{}
	for _, c := range columns {
		name := unique(own, c.Name)
		names = append(names, name)
		l.uses[strings.ToLower(name)] += 2
	}
	l.outputs[relation] = names
}

// unique returns name, or that with a number, and notes it as taken.
func unique(taken map[string]int, name string) string {
	if name == "" {
		name = "column"
	}
	key := strings.ToLower(name)
	taken[key]++
	if taken[key] > 1 {
		return unique(taken, name+"_"+strconv.Itoa(taken[key]))
	}
	return name
}

// read labels a column of a relation with an alias.
func (l *labels) read(c *algebra.Column, alias, name string) {
	if l.uses[strings.ToLower(name)] == 1 {
		alias = ""
	}
	l.of[c] = label{alias, name}
}

// define names a column that an operator computes.
func (l *labels) define(c *algebra.Column) string {
	l.of[c] = label{name: unique(l.uses, l.nameFor(c))}
	return l.of[c].name
}

var wordOfName = regexp.MustCompile(`\w+`)

// nameFor returns the best name for a computed column. One that is not part of the result needs no quotes: avg(price) is avg_price.
func (l *labels) nameFor(c *algebra.Column) string {
	plain := strings.Join(wordOfName.FindAllString(c.Name, -1), "_")
	switch {
	case l.wanted[c] != "":
		return l.wanted[c]
	case c.Name == "any" || c.Name == "exists":
		return "has_match" // The name of a mark is a keyword.
	case strings.ContainsAny(c.Name, "( ") && isBare(plain):
		return plain
	}
	return c.Name
}

// labelOf returns the label of a column, or its own name if it has none.
func (l *labels) labelOf(c *algebra.Column) label { return cmp.Or(l.of[c], label{name: c.Name}) }
