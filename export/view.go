package export

import (
	"strings"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/internal/logical"
)

// View says how much of a plan to show. The zero View shows what was written: a division is one operator,
// and a δ is left out if only the algebra's sets imply it.
type View struct {
	// Marked has operators to point out, such as those of [Changes]. A δ or a division is opened up to show them.
	Marked map[algebra.Rel]bool
	// Opened, if set, reports whether to show a division as its definition.
	Opened func(division algebra.Rel) bool
}

// division returns the parts of an operator that is shown as ÷.
func (v View) division(r algebra.Rel) (logical.Division, bool) {
	d, ok := logical.AsDivision(r)
	if !ok || len(d.Divisor.Columns) == 0 || len(d.Definition.Columns) == 0 || v.Opened != nil && v.Opened(r) {
		return d, false
	}
	dividend, divisor := d.Operands()
	return d, v.Marked[r] || !v.marksIn(r) || v.marksIn(dividend) || v.marksIn(divisor)
}

func (v View) marksIn(r algebra.Rel) bool {
	return len(v.Marked) > 0 && algebra.Contains(r, func(r algebra.Rel) bool { return v.Marked[r] })
}

// Outline returns a plan as the query tree of a textbook. Each Op is a sign, such as σ, or the name of a table, and each Detail
// is in the notation of [Algebra]. An operator that has no sign is described as in [algebra.OutlineOf].
func (v View) Outline(plan algebra.Rel) *algebra.Outline {
	d := describer{walker: newWalker(symbols{}, plan, v), seen: make(map[*algebra.Shared]bool)}
	d.query(plan) // This labels the columns.
	return d.outline(plan)
}

// describer describes operators one by one, once its walker has been through the plan.
type describer struct {
	*walker
	seen  map[*algebra.Shared]bool
	plain algebra.Names
}

func (d *describer) outline(r algebra.Rel) *algebra.Outline {
	if a, ok := r.(*algebra.Aggregate); ok && a.Implied && a.IsDistinct() && !d.view.Marked[r] {
		input := d.outline(a.Input)
		if a.Props().Cols.Equal(a.Input.Props().Cols) {
			return input
		}
		// A rewrite has merged a projection into the δ. On sets, that is just the projection.
		return &algebra.Outline{Rel: r, Op: "π", Detail: commas(d.values(algebra.Exprs(a.Keys))), Inputs: []*algebra.Outline{input}}
	}
	o, inputs := &algebra.Outline{Rel: r}, r.Inputs()
	if division, ok := d.view.division(r); ok {
		dividend, divisor := division.Operands()
		o.Op, inputs = "÷", []algebra.Rel{dividend, divisor}
	} else {
		o.Op, o.Detail = d.describe(r)
	}
	if scan, ok := r.(*algebra.SharedScan); ok && !d.seen[scan.Shared] {
		d.seen[scan.Shared], inputs = true, []algebra.Rel{scan.Shared.Plan}
	}
	for _, input := range inputs {
		o.Inputs = append(o.Inputs, d.outline(input))
	}
	return o
}

func (d *describer) describe(r algebra.Rel) (op, detail string) {
	switch r := r.(type) {
	case *algebra.Scan:
		return r.Table.Name, d.scanDetail(r)
	case *algebra.SharedScan:
		if r.Shared.Name != "" {
			return r.Shared.Name, ""
		}
	case *algebra.Filter:
		return "σ", d.condition(r.Where)
	case *algebra.Project:
		items := make([]string, len(r.Items))
		for i, item := range r.Items {
			items[i] = d.value(item.Expr)
			if name := d.labelOf(item.Col).name; items[i] != name && items[i] != d.value(item.Col) && items[i] != quoted(name) {
				items[i] = d.named(items[i], name)
			}
		}
		return "π", commas(items)
	case *algebra.Join:
		return d.describeJoin(r)
	case *algebra.Aggregate:
		return d.describeAggregate(r)
	case *algebra.Sort:
		return signAndArguments(d.sort(d.sortKeys(r.Keys), r.Offset, r.Limit, hole))
	case *algebra.SetOp:
		if r.All {
			detail = "all"
		}
		return setSigns[r.Kind], detail
	}
	return r.Describe(&d.plain)
}

// signAndArguments takes apart a unary operator that was written over the hole.
func signAndArguments(overHole string) (sign, arguments string) {
	sign, arguments, _ = strings.Cut(strings.TrimSuffix(overHole, " ("+hole+")"), " ")
	return sign, arguments
}

// scanDetail has the table's alias, and its columns if not all of them are read.
func (d *describer) scanDetail(s *algebra.Scan) string {
	var parts []string
	if alias := d.aliasOf[s]; alias != "" && alias != s.Table.Name {
		parts = append(parts, "as "+quoted(alias))
	}
	if len(s.Columns) < len(s.Table.Columns) {
		names := make([]string, len(s.Columns))
		for i, position := range s.Positions {
			names[i] = quoted(s.Table.Columns[position].Name)
		}
		parts = append(parts, "["+commas(names)+"]")
	}
	return strings.Join(parts, " ")
}

func (d *describer) describeJoin(j *algebra.Join) (op, detail string) {
	op, detail = joinSigns[j.Kind], d.condition(j.On)
	if j.Mark != nil {
		detail = markOf(d.labelOf(j.Mark).name, d.condition(j.Test)) + " " + detail
	} else if j.Kind == algebra.InnerJoin && len(j.On) == 0 {
		op = "⨯"
	}
	if j.IsDependent() {
		detail += " (lateral)"
	}
	if j.Method == algebra.MergeJoin {
		detail += " (merge)"
	} else if j.Method == algebra.MultiwayJoin || j.Method == algebra.WithinMultiway {
		detail += " (multiway)"
	} else if j.Build == algebra.Left {
		detail += " (builds left)"
	}
	return op, strings.TrimSpace(detail)
}

func (d *describer) describeAggregate(a *algebra.Aggregate) (op, detail string) {
	keys := d.values(algebra.Exprs(a.Keys))
	results := make([]string, len(a.Calls))
	for i, call := range a.Calls {
		results[i] = d.aggregateCall(call)
		if name := d.labelOf(call.Col).name; results[i] != name {
			results[i] = d.named(results[i], name)
		}
	}
	switch {
	case a.IsDistinct() && a.Props().Cols.Equal(a.Input.Props().Cols):
		op = "δ"
	case a.IsDistinct():
		op, detail = "γ", commas(keys)
	case a.Sets != nil:
		op, detail = signAndArguments(d.group(nil, d.groupingSets(a), results, hole))
	default:
		op, detail = signAndArguments(d.group(keys, nil, results, hole))
	}
	if a.Sorted {
		detail = strings.TrimSpace(detail + " (sorted)")
	}
	return op, detail
}
