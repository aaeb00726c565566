package export

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/internal/logical"
	"github.com/rellab-db/rellab/vector"
)

// walker writes a plan in a notation.
type walker struct {
	notation
	*labels
	view View
	// onSets is set for a text without "bags;", and projectsResult once the text ends in a projection.
	onSets, projectsResult bool
	// assignments define the shared plans, each before its first use. assigned has their names.
	assignments []string
	assigned    map[string]int
	names       map[any]string
	err         error
}

// written is a relation as text, and the columns that it has then, in order. If those are
// nil it has more than the plan's operator, since no notation can project onto nothing.
type written struct {
	text    string
	columns []*algebra.Column
}

func newWalker(n notation, plan algebra.Rel, view View) *walker {
	return &walker{notation: n, labels: newLabels(plan), view: view, assigned: make(map[string]int), names: make(map[any]string)}
}

// query writes a whole plan, other than the assignments that it needs.
func (w *walker) query(plan algebra.Rel) string {
	defer w.enter(plan)()
	output := plan.Props().Output
	names := make([]string, len(output))
	for i, c := range output {
		names[i] = c.Name
	}
	query := w.called(w.withoutImpliedDistinct(plan), output, names)
	if plan.Props().Streams {
		query = w.stream(query)
	}
	return query
}

// at makes the notation mark what it writes if an operator is marked. It returns the way back.
func (w *walker) at(r algebra.Rel) (leave func()) {
	outer := w.notation
	if n, ok := outer.(markingNotation); ok {
		w.notation = n.marking(w.view.Marked[r])
	}
	return func() { w.notation = outer }
}

// called writes a plan with just these columns, under these names.
func (w *walker) called(plan algebra.Rel, columns []*algebra.Column, names []string) string {
	values, input := algebra.Exprs(columns), plan
	if p, ok := plan.(*algebra.Project); ok && slices.Equal(p.Props().Output, columns) {
		defer w.at(p)()
		for i, item := range p.Items {
			values[i] = item.Expr
		}
		input = p.Input
	}
	r := w.relation(input)
	// A projection that only renames is not needed if the columns have had their names from the start.
	isNeeded := input != plan && (w.view.Marked[plan] || slices.Equal(input.Props().Output, columns)) || len(r.columns) != len(values)
	items := make([]string, len(values))
	for i, value := range values {
		items[i] = w.value(value)
		c, ok := value.(*algebra.Column)
		if !ok || w.of[c].name != names[i] {
			items[i], isNeeded = w.named(items[i], names[i]), true
		}
		isNeeded = isNeeded || r.columns[i] != c
	}
	w.projectsResult = isNeeded
	if len(items) == 0 {
		return w.project([]string{w.named(w.value(algebra.True), unique(w.uses, "present"))}, r.text)
	} else if !isNeeded {
		return r.text
	}
	return w.project(items, r.text)
}

// keeping returns r with just these columns, if there are any.
func (w *walker) keeping(r written, columns []*algebra.Column) written {
	if len(columns) == 0 {
		return written{text: r.text}
	} else if slices.Equal(r.columns, columns) {
		return r
	}
	return written{w.project(w.values(algebra.Exprs(columns)), r.text), columns}
}

func (w *walker) relation(r algebra.Rel) written {
	defer w.at(r)()
	output := r.Props().Output
	switch r := r.(type) {
	case *algebra.Scan:
		return w.keeping(w.wholeTable(r), output)
	case *algebra.Values:
		return w.constant(r)
	case *algebra.Filter:
		input := w.relation(r.Input)
		return written{w.filter(w.value(algebra.And(r.Where...)), input.text), input.columns}
	case *algebra.Project:
		return w.projection(r)
	case *algebra.Join:
		return w.joining(r)
	case *algebra.Aggregate:
		return w.aggregation(r)
	case *algebra.Sort:
		if len(r.Keys) == 0 && !r.Cuts() {
			return w.relation(r.Input)
		}
		input := w.relation(w.withoutImpliedDistinct(r.Input))
		return written{w.sort(w.sortKeys(r.Keys), r.Offset, r.Limit, input.text), input.columns}
	case *algebra.SetOp:
		if d, ok := w.view.division(r); ok {
			return w.division(d)
		}
		return w.combination(r)
	case *algebra.Window:
		return w.window(r)
	case *algebra.Expand:
		input, added := w.relation(r.Input), output[len(r.Input.Props().Output):]
		call := w.tableFunction(r.Fn.Name, w.values(r.Args), r.Ordinality != nil)
		return exactIf(input.columns != nil, w.join(algebra.InnerJoin, "", input.text, w.lateral(w.renameAll(w.defineAll(added), call))), output)
	case *algebra.Sample:
		input := w.relation(r.Input)
		return written{w.sample(100*r.Probability, r.Seed, input.text), input.columns}
	case *algebra.Watermark: // Like Timed, it is put in again where the whole query is made a stream.
		return w.relation(r.Input)
	case *algebra.Timed:
		return w.relation(r.Op)
	case *algebra.TimeWindow:
		return w.timeWindow(r)
	case *algebra.VersionJoin:
		return w.versionJoin(r)
	case *algebra.SharedScan:
		return w.sharedScan(r)
	case *algebra.Recursive:
		name, names := unique(w.aliases, r.Table.Name), w.outputs[r.Table]
		w.names[r.Table] = name
		seed := w.called(r.Seed.Input, r.Seed.Columns, names)
		return w.aliased(w.recursion(name, r.All, seed, w.called(r.Step.Input, r.Step.Columns, names)), r.Table.Name, r.Columns, names)
	case *algebra.WorkScan:
		return w.aliased(w.reference(w.names[r.Table]), r.Table.Name, r.Columns, w.outputs[r.Table])
	}
	op, _ := r.Describe(new(algebra.Names))
	w.err = fmt.Errorf("the operator %s has no notation; the formats text, json, dot and svg show it", op)
	return written{}
}

func exactIf(exact bool, text string, columns []*algebra.Column) written {
	if !exact || len(columns) == 0 {
		columns = nil
	}
	return written{text, columns}
}

func (w *walker) defineAll(columns []*algebra.Column) []string {
	names := make([]string, len(columns))
	for i, c := range columns {
		names[i] = w.define(c)
	}
	return names
}

func (w *walker) wholeTable(s *algebra.Scan) written {
	text, alias := w.table(s.Place), unique(w.aliases, s.Alias)
	w.aliasOf[s] = alias
	if alias != s.Table.Name {
		text = w.alias(alias, text)
	}
	for i, c := range s.Columns {
		w.read(c, alias, s.Table.Columns[s.Positions[i]].Name)
	}
	return exactIf(len(s.Columns) == len(s.Table.Columns), text, s.Columns)
}

// aliased reads a relation whose columns have these names, under an alias of its own.
func (w *walker) aliased(text, alias string, columns []*algebra.Column, names []string) written {
	alias = unique(w.aliases, alias)
	for i, c := range columns {
		w.read(c, alias, names[i])
	}
	return exactIf(true, w.alias(alias, text), columns)
}

func (w *walker) sharedScan(s *algebra.SharedScan) written {
	plan, all := s.Shared.Plan, w.outputs[s.Shared]
	if w.names[s.Shared] == "" {
		w.names[s.Shared] = unique(w.assigned, "shared_"+s.Shared.Name)
		leave := w.enter(plan)
		definition := w.called(plan, plan.Props().Output, all)
		leave()
		w.assignments = append(w.assignments, w.assign(w.names[s.Shared], definition))
	}
	names := make([]string, len(s.Sources))
	for i, source := range s.Sources {
		names[i] = all[slices.Index(plan.Props().Output, source)]
	}
	r := w.aliased(w.reference(w.names[s.Shared]), s.Shared.Name, s.Columns, names)
	return w.keeping(exactIf(slices.Equal(names, all), r.text, r.columns), s.Columns)
}

func (w *walker) constant(v *algebra.Values) written {
	if len(v.Columns) == 0 && len(v.Rows) == 1 {
		return written{text: w.inline(nil, nil, nil)}
	}
	fields, rows := algebra.Fields(v.Columns), v.Rows
	for i, name := range w.defineAll(v.Columns) {
		fields[i].Name = name
	}
	if len(fields) == 0 {
		fields = []vector.Field{{Name: unique(w.uses, "present"), Type: vector.Boolean}}
		rows = slices.Repeat([][]algebra.Expr{{algebra.True}}, len(rows))
	}
	return exactIf(true, w.inline(fields, rows, w.value), v.Columns)
}

func (w *walker) projection(p *algebra.Project) written {
	input := w.relation(p.Input)
	if len(p.Items) == 0 {
		return written{text: input.text}
	}
	items, sources := make([]string, len(p.Items)), make([]*algebra.Column, len(p.Items))
	for i, item := range p.Items {
		items[i] = w.value(item.Expr)
		source, isColumn := item.Expr.(*algebra.Column)
		switch {
		case item.Passes():
			sources[i] = source
		case isColumn && p.Input.Props().Cols.Has(source.ID) && !p.Props().Cols.Has(source.ID) && !slices.Contains(sources, source) &&
			w.of[source].name == w.nameFor(item.Col):
			// The column has that name already.
			sources[i], w.of[item.Col] = source, w.of[source]
		default:
			items[i] = w.named(items[i], w.define(item.Col))
		}
	}
	if slices.Equal(sources, input.columns) && !slices.Equal(sources, p.Props().Output) && !w.view.Marked[p] {
		return written{input.text, p.Props().Output}
	}
	return written{w.project(items, input.text), p.Props().Output}
}

func (w *walker) condition(p algebra.Conjuncts) string {
	if len(p) == 0 {
		return ""
	}
	return w.value(algebra.And(p...))
}

func (w *walker) joining(j *algebra.Join) written {
	left := w.relation(j.Left)
	right := w.relation(j.Right)
	if j.IsDependent() {
		right.text = w.lateral(right.text)
	}
	if j.Mark != nil {
		return exactIf(left.columns != nil, w.markJoin(w.define(j.Mark), w.condition(j.Test), w.condition(j.On), left.text, right.text), j.Props().Output)
	}
	exact := left.columns != nil && (right.columns != nil || !j.Kind.OutputsRight())
	return exactIf(exact, w.join(j.Kind, w.condition(j.On), left.text, right.text), j.Props().Output)
}

// combination writes an operation on sets by way of the one on bags.
func (w *walker) combination(s *algebra.SetOp) written {
	operands := []string{w.firstOperand(s, s.Branches[0])}
	for _, branch := range s.Branches[1:] {
		operands = append(operands, w.laterOperand(branch))
	}
	needsDistinct := !s.All && !w.onSets
	if needsDistinct && s.Kind == algebra.Except && !isSetOn(s.Branches[0]) {
		operands[0] = w.distinct(operands[0])
	}
	text := w.setOperation(s.Kind, operands)
	if needsDistinct && s.Kind != algebra.Except {
		text = w.distinct(text)
	}
	return exactIf(true, text, s.Columns)
}

func isSetOn(b algebra.Branch) bool { return b.Input.Props().HasKey(algebra.SetOf(b.Columns...)) }

// division writes ÷, which pairs columns by name.
func (w *walker) division(d logical.Division) written {
	dividend, divisor := d.Operands()
	quotient, columns := d.Definition.Columns, d.Dividend.Columns
	left := w.relation(dividend)
	if algebra.SetOf(left.columns...).Len() != len(columns) || !slices.Equal(algebra.SetOf(columns[:len(quotient)]...).Pick(left.columns), columns[:len(quotient)]) {
		left = w.keeping(left, columns)
	}
	names, taken := make([]string, len(columns)), make(map[string]int)
	for i, c := range columns {
		names[i] = w.of[c].name
		taken[strings.ToLower(names[i])]++
	}
	if len(taken) < len(columns) {
		left = w.keeping(left, columns)
		names = w.defineAll(columns)
		left.text = w.renameAll(slices.Clone(names), left.text)
	}
	for i, c := range quotient {
		w.of[c] = w.of[columns[i]]
	}
	defer w.enter(divisor)()
	return written{w.divide(left.text, w.called(divisor, d.Divisor.Columns, names[len(quotient):])), quotient}
}

// firstOperand lets the result go by the labels of the first operand's columns, if no column stands twice.
func (w *walker) firstOperand(s *algebra.SetOp, branch algebra.Branch) string {
	if len(branch.Columns) == 0 || algebra.SetOf(branch.Columns...).Len() < len(branch.Columns) {
		return w.called(branch.Input, branch.Columns, w.defineAll(s.Columns))
	}
	text := w.keeping(w.relation(branch.Input), branch.Columns).text
	for i, c := range s.Columns {
		w.of[c] = w.of[branch.Columns[i]]
	}
	return text
}

func (w *walker) laterOperand(branch algebra.Branch) string {
	defer w.enter(branch.Input)()
	if len(branch.Columns) == 0 {
		return w.called(branch.Input, nil, nil)
	}
	return w.keeping(w.relation(branch.Input), branch.Columns).text
}
