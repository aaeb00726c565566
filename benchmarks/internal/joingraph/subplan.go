package joingraph

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/export/sqltext"
	"github.com/rellab-db/rellab/function/aggregate"
	"github.com/rellab-db/rellab/stats"
)

// SubPlan is the join of some inputs of a graph, under all the predicates that read only those.
type SubPlan struct {
	Graph *Graph
	Set   stats.InputSet
}

// Joins returns the number of joins, which is one less than that of inputs.
func (s SubPlan) Joins() int { return s.Set.Len() - 1 }

// Rel returns the sub-plan as a filter over the product of its inputs.
func (s SubPlan) Rel() algebra.Rel {
	if s.Graph.part == nil {
		s.Graph.part = s.Graph.Parts()
	}
	return s.Graph.part(s.Set)
}

// Counting returns the plan that counts the sub-plan's rows.
func (s SubPlan) Counting() algebra.Rel {
	rows, count := s.Rel(), aggregate.Count()
	call := algebra.AggregateCall{Col: algebra.IDsAfter(rows).New("", "count", count.Result), Fn: count}
	return algebra.NewAggregate(algebra.AggregateSpec{Calls: []algebra.AggregateCall{call}}, rows)
}

// SQL returns the query that counts the sub-plan's rows, for PostgreSQL, on one line.
func (s SubPlan) SQL() (string, error) {
	sql, err := sqltext.Write(s.Counting(), sqltext.Postgres)
	sql = quotedOrLineEnd.ReplaceAllStringFunc(sql, func(match string) string {
		switch {
		case match[0] == '\n':
			return " "
		case !strings.ContainsAny(match, "\r\n"):
		case match[0] == 'E':
			return lineEnds.Replace(match)
		case match[0] == '\'':
			return "E" + lineEnds.Replace(match) // Only a text with no backslash is written without an E.
		default:
			err = fmt.Errorf("the name %q does not fit on one line", match)
		}
		return match
	})
	return sql, err
}

var (
	quotedOrLineEnd = regexp.MustCompile(`(?:\bE)?(?:'[^']*')+|"[^"]*"|\n *`)
	lineEnds        = strings.NewReplacer("\n", `\n`, "\r", `\r`)
)

// String returns the names of the inputs, with spaces between them.
func (s SubPlan) String() string {
	var names []string
	for i := range s.Set.All() {
		names = append(names, s.Graph.Name(i))
	}
	return strings.Join(names, " ")
}

// Key identifies the sub-plan and its data.
func (s SubPlan) Key() (key Key) {
	g := s.Graph
	for i := range s.Set.All() {
		key = key.Plus(g.keys[i])
	}
	for i := range g.Predicates {
		if p := &g.Predicates[i]; p.Inputs.SubsetOf(&s.Set) {
			key = key.Plus(p.key)
		}
	}
	for _, class := range g.Classes {
		var members Key
		present := 0
		for _, m := range class.Members {
			if s.Set.Has(m.Input) {
				members, present = members.Plus(m.Key), present+1
			}
		}
		if present > 1 {
			key = key.Plus(members.mixed(0))
		}
	}
	return key
}

// Components returns the connected sub-plans of which s is the product.
func (s SubPlan) Components() []SubPlan { return s.Without(nil) }

// Without returns the components that s would have if a class did not link its inputs.
func (s SubPlan) Without(class *Class) (components []SubPlan) {
	g := s.Graph
	for rest := s.Set; rest.Len() > 0; {
		component := stats.SetOfInputs(rest.First())
		for before := (stats.InputSet{}); before != component; {
			before = component
			for i := range g.Classes {
				if k := &g.Classes[i]; k != class && k.Inputs.Intersects(&component) {
					component = component.Union(k.Inputs.Intersect(s.Set))
				}
			}
			for i := range g.Predicates {
				if p := &g.Predicates[i]; p.Inputs.Intersects(&component) && p.Inputs.SubsetOf(&s.Set) {
					component = component.Union(p.Inputs)
				}
			}
		}
		components = append(components, SubPlan{g, component})
		rest = rest.Minus(component)
	}
	return components
}
