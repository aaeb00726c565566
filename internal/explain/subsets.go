package explain

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/cost"
	"github.com/rellab-db/rellab/internal/slice"
	"github.com/rellab-db/rellab/rewrite/joinorder"
)

// SubsetTable is System R's table, ready to print.
type SubsetTable struct {
	Subsets []Subset `json:"subsets"`
	Omitted int      `json:"omitted,omitempty"`
}

// Subset is a row of a [SubsetTable].
type Subset struct {
	Tables []string `json:"tables"`
	Rows   float64  `json:"est_rows"`
	// Plans has the best one first.
	Plans []SubsetPlan `json:"plans"`
}

// SubsetPlan is a plan for a [Subset], with its cost.
type SubsetPlan struct {
	Tree string `json:"tree"`
	cost.Way
}

// SubsetTables returns the tables of the plan. The optimizer may have ordered the same joins more than once, and the
// table is then listed once.
func (p Plan) SubsetTables() (tables []SubsetTable) {
	seen := make(map[string]bool)
	for _, t := range p.Search.Tables {
		table := p.subsetTable(t)
		if text := table.String(); !seen[text] {
			seen[text], tables = true, append(tables, table)
		}
	}
	return tables
}

func (p Plan) subsetTable(t joinorder.Table) SubsetTable {
	table, names := SubsetTable{Omitted: t.Omitted}, leafNames(t.Leaves)
	for _, s := range t.Subsets {
		row := Subset{Rows: finite(p.Estimate(s.Plans[0]))}
		for _, leaf := range s.Leaves {
			row.Tables = append(row.Tables, names[t.Leaves[leaf]])
		}
		if !p.Search.Alternatives {
			s.Plans = s.Plans[:1]
		}
		for _, plan := range s.Plans {
			way := cost.Way{Cost: finite(p.Costs.Of(plan).Total())}
			if ways := p.Costs.Ways(plan); ways != nil {
				way = ways[0]
			}
			row.Plans = append(row.Plans, SubsetPlan{joinTree(plan, names, false), way})
		}
		table.Subsets = append(table.Subsets, row)
	}
	return table
}

// leafNames names each leaf by the tables that it reads. Those that would share a name get #2, #3 and so on.
func leafNames(leaves []algebra.Rel) map[algebra.Rel]string {
	names, counts := make(map[algebra.Rel]string), make(map[string]int)
	for _, leaf := range leaves {
		name := nameOf(leaf)
		counts[name]++
		if counts[name] > 1 {
			name = fmt.Sprint(name, "#", counts[name])
		}
		names[leaf] = name
	}
	return names
}

// nameOf returns a short name for a plan, such as "r" or "Aggregate(r, s)". It passes over filters and projections.
func nameOf(r algebra.Rel) string {
	switch r := r.(type) {
	case *algebra.Scan:
		return cmp.Or(r.Alias, r.Table.Name)
	case *algebra.SharedScan:
		return cmp.Or(r.Shared.Name, "SharedScan")
	case *algebra.Filter, *algebra.Project:
		return nameOf(r.Inputs()[0])
	case *algebra.Join:
		return "(" + nameOf(r.Left) + " " + joinSymbol(r) + " " + nameOf(r.Right) + ")"
	}
	op, _ := r.Describe(new(algebra.Names))
	if len(r.Inputs()) == 0 {
		return op
	}
	inputs := slice.Join(r.Inputs(), ", ", nameOf)
	if len(r.Inputs()) == 1 && strings.HasPrefix(inputs, "(") {
		return op + inputs
	}
	return op + "(" + inputs + ")"
}

// joinTree writes joins down to their leaves, as in "(r ⋈ s) ⋈ t".
func joinTree(r algebra.Rel, names map[algebra.Rel]string, isInput bool) string {
	if name, isLeaf := names[r]; isLeaf {
		return name
	}
	j, ok := r.(*algebra.Join)
	if !ok {
		return joinTree(r.Inputs()[0], names, isInput)
	}
	tree := joinTree(j.Left, names, true) + " " + joinSymbol(j) + " " + joinTree(j.Right, names, true)
	if isInput {
		return "(" + tree + ")"
	}
	return tree
}

var joinSymbols = map[algebra.JoinKind]string{
	algebra.InnerJoin: "⋈", algebra.LeftJoin: "⟕", algebra.RightJoin: "⟖", algebra.FullJoin: "⟗", algebra.SemiJoin: "⋉", algebra.AntiJoin: "▷",
	algebra.MarkJoin: "mark-join", algebra.SingleJoin: "single-join",
}

const buildsLeft = "[builds left]"

// joinSymbol returns the symbol of a join's kind, and says how it runs unless it builds on its right.
func joinSymbol(j *algebra.Join) string {
	symbol := joinSymbols[j.Kind]
	switch {
	case j.IsDependent():
		return symbol + "[dependent]"
	case j.Method == algebra.MergeJoin:
		return symbol + "[merge]"
	case j.Kind == algebra.InnerJoin && len(j.On) == 0:
		symbol = "×"
	}
	if j.Build == algebra.Left {
		return symbol + buildsLeft
	}
	return symbol
}

// JoinOrder writes the tables of a plan and the operators that combine them, as in "(r ⋈ s) ⋈ t".
// The build side of an inner join is on its right.
func JoinOrder(plan algebra.Rel) string {
	var write func(o *algebra.Outline, isInput bool) string
	write = func(o *algebra.Outline, isInput bool) string {
		switch len(o.Inputs) {
		case 0:
			return nameOf(o.Rel)
		case 1:
			return write(o.Inputs[0], isInput)
		}
		sign, parts := o.Op, slice.Map(o.Inputs, func(input *algebra.Outline) string { return write(input, true) })
		switch r := o.Rel.(type) {
		case *algebra.Join:
			sign = joinSymbol(r)
			if r.Kind == algebra.InnerJoin && r.Build == algebra.Left {
				sign = strings.TrimSuffix(sign, buildsLeft)
				slices.Reverse(parts)
			}
		case *algebra.SetOp:
			sign = [...]string{"∪", "∩", "−"}[r.Kind]
		}
		if isInput {
			return "(" + strings.Join(parts, " "+sign+" ") + ")"
		}
		return strings.Join(parts, " "+sign+" ")
	}
	return write(algebra.OutlineOf(plan), false)
}

func (t SubsetTable) String() string {
	rows := [][]string{{"Pass", "Subset", "Rows", "Best plan", "Cost"}}
	for _, s := range t.Subsets {
		for i, plan := range s.Plans {
			how := worked(plan.Cost, plan.Arithmetic)
			if plan.Method != "" {
				how += "  (" + plan.Method + ")"
			}
			if i == 0 {
				rows = append(rows, []string{fmt.Sprint(len(s.Tables)), "{" + strings.Join(s.Tables, ", ") + "}", fmt.Sprintf("%.0f", s.Rows), plan.Tree, how})
			} else {
				rows = append(rows, []string{"", "", "", "or " + plan.Tree, how})
			}
		}
	}
	if t.Omitted > 0 {
		return aligned(rows) + fmt.Sprintf("%d of the larger subsets are left out.\n", t.Omitted)
	}
	return aligned(rows)
}

// aligned returns rows of cells as lines, with the cells in columns.
func aligned(rows [][]string) string {
	var text strings.Builder
	columns := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for _, cells := range rows {
		_, _ = fmt.Fprintln(columns, strings.Join(cells, "\t")) // A Builder cannot fail.
	}
	_ = columns.Flush()
	return text.String()
}

func (p Plan) subsetsText() string {
	tables := p.SubsetTables()
	if len(tables) == 0 {
		return "\nThere is no table of subsets: the query has no joins to order, or hints or settings have fixed their order.\n"
	}
	return "\n" + slice.Join(tables, "\n", SubsetTable.String)
}
