package joingraph

import (
	"cmp"
	"encoding/json"
	"fmt"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/function"
	"github.com/rellab-db/rellab/internal/slice"
	"github.com/rellab-db/rellab/vector"
)

// Description is a sub-plan as a program in another language reads it. docs/bench-programs.md has an example.
type Description struct {
	// ID is a hash of SQL, so it does not depend on the rows of the tables.
	ID  string `json:"id"`
	SQL string `json:"sql"`
	// Query is the name of the query that the sub-plan is a part of, and QuerySQL its text.
	Query    string `json:"query"`
	QuerySQL string `json:"query_sql"`
	// Tables and Aliases have one name for each input.
	Tables  []string `json:"tables"`
	Aliases []string `json:"aliases"`
	// Joins are the predicates that read several inputs, and Filters the others.
	Joins   []Term `json:"joins"`
	Filters []Term `json:"filters"`
	// Rows is the true cardinality, in training data.
	Rows *float64 `json:"rows,omitempty"`
}

// Term is an operator with its arguments, a column, or a constant.
type Term struct {
	Op     string          `json:"op,omitempty"`
	Args   []Term          `json:"args,omitempty"`
	Alias  string          `json:"alias,omitempty"`
	Table  string          `json:"table,omitempty"`
	Column string          `json:"column,omitempty"`
	Value  json.RawMessage `json:"value,omitempty"`
	Type   string          `json:"type,omitempty"`
}

// Describe returns all but the query and the rows.
func (s SubPlan) Describe() (Description, error) {
	sql, err := s.SQL()
	g, d := s.Graph, Description{ID: idOf(sql), SQL: sql, Joins: []Term{}, Filters: []Term{}}
	columns := make(map[algebra.ID]Term)
	for i := range s.Set.All() {
		table, output := g.Name(i), g.Inputs[i].Props().Output
		names := slice.Map(output, func(c *algebra.Column) string { return c.Name })
		if scan, ok := g.Inputs[i].(*algebra.Scan); ok {
			table, names = scan.Table.Name, slice.Map(scan.Positions, func(position int) string { return scan.Table.Columns[position].Name })
		}
		d.Tables, d.Aliases = append(d.Tables, table), append(d.Aliases, g.Name(i))
		for k, c := range output {
			columns[c.ID] = Term{Alias: g.Name(i), Table: table, Column: names[k]}
		}
	}
	add := func(t Term, isJoin bool) {
		if isJoin {
			d.Joins = append(d.Joins, t)
		} else {
			d.Filters = append(d.Filters, t)
		}
	}
	for _, class := range g.Classes {
		members, _ := slice.Partition(class.Members, func(m Member) bool { return s.Set.Has(m.Input) })
		for i := 1; i < len(members); i++ {
			add(Term{Op: "=", Args: []Term{columns[members[i-1].Column.ID], columns[members[i].Column.ID]}}, members[i-1].Input != members[i].Input)
		}
	}
	for i := range g.Predicates {
		if p := &g.Predicates[i]; p.Inputs.SubsetOf(&s.Set) {
			add(termOf(p.Expr, columns), p.Inputs.Len() > 1)
		}
	}
	return d, err
}

// idOf returns 16 hexadecimal digits. The first is from a to d, since a spreadsheet would read 123…e5 as a number and round it.
func idOf(sql string) string {
	hash := KeyOf(sql)[0]
	return fmt.Sprintf("%x%015x", 0xa+hash>>62, hash<<4>>4)
}

func termOf(e algebra.Expr, columns map[algebra.ID]Term) Term {
	switch e := e.(type) {
	case *algebra.Column:
		return columns[e.ID]
	case *algebra.Literal:
		return constant(e.Value)
	case *algebra.Call:
		t := Term{Op: cmp.Or(e.Fn.Op.String(), e.Fn.Name), Args: slice.Map(e.Args, func(arg algebra.Expr) Term { return termOf(arg, columns) })}
		t.Args = append(t.Args, slice.Map(e.Fn.Constants, constant)...)
		if e.Fn.Op == function.OpCast {
			t.Type = e.Type().String()
		}
		return t
	}
	return Term{Op: e.String()}
}

// constant has a number or a boolean as JSON's own, and any other value as its text.
func constant(value vector.Value) Term {
	t := Term{Value: json.RawMessage(value.String()), Type: value.Type.String()}
	if value.IsNull() {
		t.Value = json.RawMessage("null")
	} else if !value.Type.IsNumeric() && value.Type != vector.Boolean || !json.Valid(t.Value) {
		t.Value, _ = json.Marshal(value.String()) // Any text has its JSON.
	}
	return t
}
