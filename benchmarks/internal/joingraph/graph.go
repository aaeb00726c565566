package joingraph

import (
	"fmt"
	"slices"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/function"
	"github.com/rellab-db/rellab/stats"
)

// Graph is a tree of inner joins as one n-ary join. It never changes.
type Graph struct {
	// Inputs are the relations that are joined, without their filters, and Where is all the predicates.
	stats.InnerJoin
	// Classes are the sets of columns that the predicates make equal.
	Classes []Class
	// Predicates are the other predicates.
	Predicates []Predicate

	// keys has the key of each input, and neighbours the inputs that a predicate links it to.
	keys       []Key
	neighbours []stats.InputSet
	part       func(stats.InputSet) algebra.Rel
}

// Class is an equivalence class: columns that equalities make equal.
type Class struct {
	Members []Member
	Inputs  stats.InputSet
}

// Member is a column of the input at a position.
type Member struct {
	Column *algebra.Column
	Input  int
	// Key stands for the column, in any query.
	Key Key
}

// Predicate is a conjunct other than an equality of columns, with the inputs that it reads.
type Predicate struct {
	Expr   algebra.Expr
	Inputs stats.InputSet
	key    Key
}

// Graphs returns the trees of inner joins in a plan, outermost first. A table that is joined
// to none is a graph too. Joins that read the row of an outer query are left out.
func (n *Namer) Graphs(plan algebra.Rel) (graphs []*Graph) {
	var visit func(algebra.Rel)
	visit = func(r algebra.Rel) {
		j := flatten(r)
		if len(j.Inputs) > 1 || algebra.Is[*algebra.Scan](j.Inputs[0]) {
			if g := n.Graph(j); g != nil {
				graphs = append(graphs, g)
			}
		}
		for _, input := range j.Inputs {
			for _, below := range input.Inputs() {
				visit(below)
			}
		}
	}
	visit(plan)
	for _, shared := range algebra.SharedPlans(plan) {
		visit(shared.Plan)
	}
	return graphs
}

// flatten is like [stats.Flatten], but also lifts the filters off the inputs, and looks through operators that keep
// the cardinality.
func flatten(inputs ...algebra.Rel) (j stats.InnerJoin) {
	var add func(algebra.Rel)
	add = func(r algebra.Rel) {
		switch r := r.(type) {
		case *algebra.Filter:
			add(r.Input)
			j.Where = append(j.Where, r.Where...)
			return
		case *algebra.Sort:
			if !r.Cuts() {
				add(r.Input)
				return
			}
		case *algebra.Project:
			if r.Props().Cols.SubsetOf(r.Input.Props().Cols) {
				add(r.Input)
				return
			}
		case *algebra.Join:
			if r.Kind == algebra.InnerJoin && !r.IsDependent() {
				add(r.Left)
				add(r.Right)
				j.Where = append(j.Where, r.On...)
				return
			}
		}
		j.Inputs = append(j.Inputs, r)
	}
	for _, input := range inputs {
		add(input)
	}
	return j
}

// Graph returns the graph of a join, or nil if it has too many inputs or reads the row of an outer query.
func (n *Namer) Graph(j stats.InnerJoin) *Graph {
	isOpen := func(r algebra.Rel) bool { return !r.Props().IsClosed() }
	if len(j.Inputs) > stats.MaxInputs || slices.ContainsFunc(j.Inputs, isOpen) || !j.Where.Cols().SubsetOf(j.Cols()) {
		return nil
	}
	j.Where = j.Where.Distinct()
	g := &Graph{InnerJoin: j, neighbours: make([]stats.InputSet, len(j.Inputs))}
	columns := make(map[algebra.ID]Member)
	for i, input := range j.Inputs {
		key := n.input(input)
		for slices.Contains(g.keys, key) {
			key = key.mixed(1) // Two subqueries may use one alias.
		}
		g.keys = append(g.keys, key)
		for position, c := range input.Props().Output {
			if scan, ok := input.(*algebra.Scan); ok {
				position = scan.Positions[position]
			}
			columns[c.ID] = Member{c, i, key.mixed(uint64(position) + 2)}
		}
	}
	classes, rest := j.Where.Classes(j.Cols())
	for _, equal := range classes {
		var class Class
		for _, c := range equal {
			class.Members = append(class.Members, columns[c.ID])
			class.Inputs = class.Inputs.With(columns[c.ID].Input)
		}
		g.Classes = append(g.Classes, class)
		g.link(class.Inputs)
	}
	for _, e := range rest {
		p := Predicate{Expr: e, key: n.expression(e)}
		algebra.VisitColumns(e, func(c *algebra.Column) {
			p.Inputs = p.Inputs.With(columns[c.ID].Input)
			p.key = p.key.mixed(0).Plus(columns[c.ID].Key).mixed(0)
		})
		g.Predicates = append(g.Predicates, p)
		g.link(p.Inputs)
	}
	return g
}

func (g *Graph) link(inputs stats.InputSet) {
	for i := range inputs.All() {
		g.neighbours[i] = g.neighbours[i].Union(inputs)
	}
}

// Whole returns the join of all the inputs.
func (g *Graph) Whole() SubPlan { return SubPlan{g, g.All()} }

// Single returns one input with its filters.
func (g *Graph) Single(input int) SubPlan { return SubPlan{g, stats.SetOfInputs(input)} }

// Name returns the alias of an input, or if it is no table, its operator.
func (g *Graph) Name(input int) string {
	if scan, ok := g.Inputs[input].(*algebra.Scan); ok {
		return scan.Alias
	}
	op, _ := g.Inputs[input].Describe(new(algebra.Names))
	return fmt.Sprintf("%s#%d", op, input+1)
}

// Connected returns the sub-plans that need no cross product, the smallest first. Once the next size would bring their
// number past the limit, it skips to the whole join.
func (g *Graph) Connected(limit int) (all []SubPlan) {
	var level []stats.InputSet
	for i := range g.Inputs {
		level = append(level, stats.SetOfInputs(i))
	}
	for len(level) > 0 {
		var next []stats.InputSet
		seen := make(map[stats.InputSet]bool)
		for _, set := range level {
			if s := (SubPlan{g, set}); len(s.Components()) == 1 {
				all = append(all, s)
			}
			for i := range g.around(set).All() {
				if grown := set.With(i); !seen[grown] && len(next) <= limit {
					seen[grown] = true
					next = append(next, grown)
				}
			}
		}
		level = next
		if len(all)+len(next) > limit && len(next) > 1 {
			level = []stats.InputSet{g.All()}
		}
	}
	return all
}

func (g *Graph) around(set stats.InputSet) (neighbours stats.InputSet) {
	for i := range set.All() {
		neighbours = neighbours.Union(g.neighbours[i])
	}
	return neighbours.Minus(set)
}

// Ask returns an estimator's answers for the sub-plans. It asks the estimator in the same way as join ordering does.
func (g *Graph) Ask(e stats.Estimator) func(stats.InputSet) float64 {
	filtered := make([]algebra.Rel, len(g.Inputs))
	for i := range g.Inputs {
		filtered[i] = g.Single(i).Rel()
	}
	var joining algebra.Conjuncts
	for _, class := range g.Classes {
		// An equality within one input is among its filters.
		linked := stats.SetOfInputs(class.Members[0].Input)
		for _, m := range class.Members {
			if !linked.Has(m.Input) {
				joining, linked = append(joining, algebra.Compare(function.OpEq, class.Members[0].Column, m.Column)), linked.With(m.Input)
			}
		}
	}
	for i := range g.Predicates {
		if p := &g.Predicates[i]; p.Inputs.Len() > 1 {
			joining = append(joining, p.Expr)
		}
	}
	joined := stats.Joins(e, filtered, joining)
	return func(set stats.InputSet) float64 {
		if set.Len() == 1 {
			return e.Rows(filtered[set.First()])
		}
		return joined(set)
	}
}
