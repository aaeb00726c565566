package export

import (
	"strconv"
	"strings"

	"github.com/rellab-db/rellab/algebra"
)

// label is how a column is written. table is empty if its name alone tells it from all others.
type label struct{ table, name string }

// labels hands out names that are unique in the whole plan, so that no operator can confuse two.
type labels struct {
	of map[*algebra.Column]label
	// uses counts the columns that have or may have each name, and aliases the relations; both in lower case.
	uses, aliases map[string]int
	// outputs has the names of the columns of each shared plan and recursion.
	outputs map[any][]string
}

func newLabels(plan algebra.Rel) *labels {
	l := &labels{of: make(map[*algebra.Column]label), uses: make(map[string]int), aliases: make(map[string]int), outputs: make(map[any][]string)}
	algebra.Walk(plan, l.count)
	return l
}

func (l *labels) count(r algebra.Rel) {
	switch r := r.(type) {
	case *algebra.Scan:
		for _, column := range r.Table.Columns {
			l.uses[strings.ToLower(column.Name)]++
		}
	case *algebra.SharedScan:
		if l.outputs[r.Shared] == nil {
			l.reserve(r.Shared, r.Shared.Plan.Props().Output)
			algebra.Walk(r.Shared.Plan, l.count)
		}
	case *algebra.Recursive:
		l.reserve(r.Table, r.Columns)
	}
}

// reserve names the columns of a relation that is read under several aliases.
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
	l.of[c] = label{name: unique(l.uses, c.Name)}
	return l.of[c].name
}
