package stats

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/function"
	"github.com/rellab-db/rellab/internal/slice"
)

// Explainer is an estimator that can show its work.
type Explainer interface {
	Estimator
	// Arithmetic returns the sum that gives the estimate for r, or "" if there is none to show.
	Arithmetic(r algebra.Rel) string
}

// NewTextbook returns the estimator of System R (Selinger and others, "Access Path Selection in a
// Relational Database Management System"). It knows a table's rows, and a column's least and greatest
// value and its number of values, V. It takes values to be equally frequent and columns to be independent.
func NewTextbook(ctx context.Context, cache *Cache) Explainer {
	return &textbook{base: estimator{ctx: ctx, cache: cache}, terms: make(map[algebra.Rel]term), columns: make(map[columnOf]profile)}
}

type textbook struct {
	// base is asked only about tables.
	base    estimator
	terms   map[algebra.Rel]term
	columns map[columnOf]profile
}

// term is a number, and how it was reached.
type term struct {
	value float64
	text  string
}

func number(x float64) term {
	if x >= 1000 && x < 1e15 {
		return term{x, fmt.Sprintf("%.0f", x)}
	}
	return term{x, fmt.Sprintf("%.4g", x)}
}

func formula(value float64, format string, terms ...term) term {
	texts := make([]any, len(terms))
	for i, t := range terms {
		texts[i] = t.text
	}
	return term{value, fmt.Sprintf(format, texts...)}
}

func product(factors ...term) term {
	value, texts := 1.0, make([]string, len(factors))
	for i, f := range factors {
		value, texts[i] = min(value*f.value, mostRows), f.text
	}
	return term{value, strings.Join(texts, " × ")}
}

// Rows implements Estimator.
func (t *textbook) Rows(r algebra.Rel) float64 { return t.term(r).value }

// Arithmetic implements Explainer.
func (t *textbook) Arithmetic(r algebra.Rel) string { return t.term(r).text }

func (t *textbook) term(r algebra.Rel) term {
	known, ok := t.terms[r]
	if !ok {
		t.base.start()
		known = t.estimate(r)
		t.terms[r] = known
	}
	return known
}

func (t *textbook) estimate(r algebra.Rel) term {
	switch r := r.(type) {
	case *algebra.Scan:
		return term{value: t.base.table(r).Rows}
	case *algebra.Filter:
		return t.passing(r, r.Where)
	case *algebra.Join:
		return t.join(r)
	case *algebra.Aggregate:
		if r.Sets == nil && len(r.Keys) > 0 {
			return t.combinations(r.Input, r.Keys)
		}
	}
	return term{value: min(rowsByShape(t, r), mostRows)}
}

// passing returns the rows of the product of r's inputs for which a predicate holds. Statistics cannot prove that
// there are none, and an estimate of zero would make every plan above look free. It is one row instead.
func (t *textbook) passing(r algebra.Rel, where algebra.Conjuncts) term {
	inputs := slice.Map(r.Inputs(), func(input algebra.Rel) term { return number(t.Rows(input)) })
	rows := product(append(inputs, t.scope(r).factors(where)...)...)
	if least := number(min(1, product(inputs...).value)); rows.value == 0 && least.value > 0 {
		return formula(least.value, "max(%s, %s)", least, rows)
	}
	return rows
}

func (t *textbook) join(j *algebra.Join) term {
	left, right, pairs := number(t.Rows(j.Left)), number(t.Rows(j.Right)), t.passing(j, j.On)
	switch j.Kind {
	case algebra.InnerJoin:
		return pairs
	case algebra.LeftJoin:
		return formula(max(left.value, pairs.value), "max(%s, %s)", left, pairs)
	case algebra.RightJoin:
		return formula(max(right.value, pairs.value), "max(%s, %s)", right, pairs)
	case algebra.FullJoin:
		return formula(max(left.value, right.value, pairs.value), "max(%s, %s, %s)", left, right, pairs)
	case algebra.SemiJoin:
		return formula(min(left.value, pairs.value), "min(%s, %s)", left, pairs)
	case algebra.AntiJoin:
		return formula(max(left.value-pairs.value, left.value/2), "max(%s − %s, %[1]s/2)", left, pairs)
	}
	return term{value: left.value}
}

// Joins implements JoinEstimator. A class of equal columns divides by the V of each but the one with the least.
func (t *textbook) Joins(inputs []algebra.Rel, where algebra.Conjuncts) func(InputSet) float64 {
	g, s := new(joinGraph), textbookScope{t, inputs, make(map[*algebra.Column]*profile)}
	var all algebra.ColSet
	for _, input := range inputs {
		g.rows, all = append(g.rows, logarithm(t.Rows(input))), all.Union(input.Props().Cols)
	}
	classes, rest := where.Classes(all)
	for _, class := range classes {
		members := make([]member, len(class))
		for i, c := range class {
			members[i] = member{profile: s.of(c), input: inputsRead(inputs, c.Cols()).First()}
		}
		slice.Sort(members, func(a, b member) int { return cmp.Compare(a.distinct, b.distinct) })
		for i := range members {
			members[i].matches = slices.Repeat([]float64{-logarithm(members[i].distinct)}, i)
		}
		g.classes = append(g.classes, members)
	}
	for _, conjunct := range rest {
		g.predicates = append(g.predicates, factor{inputsRead(inputs, conjunct.Cols()), logarithm(s.selectivity(conjunct).value)})
	}
	return g.size
}

func (t *textbook) groups(r algebra.Rel, keys []*algebra.Column) float64 {
	if len(keys) == 0 {
		return 1
	}
	return t.combinations(r, keys).value
}

func (t *textbook) combinations(r algebra.Rel, keys []*algebra.Column) term {
	values := make([]term, len(keys))
	for i, key := range keys {
		values[i] = number(t.column(r, key).distinct)
	}
	rows, all := number(t.Rows(r)), product(values...)
	return formula(min(rows.value, all.value), "min(%s, %s)", rows, all)
}

// column returns V and the range of a column of r. Only an equality takes values from a column.
func (t *textbook) column(r algebra.Rel, c *algebra.Column) profile {
	key := columnOf{r, c.ID}
	p, ok := t.columns[key]
	if !ok {
		p = t.deriveColumn(r, c)
		t.columns[key] = p
	}
	return p
}

func (t *textbook) deriveColumn(r algebra.Rel, c *algebra.Column) profile {
	s := t.scope(r)
	switch r := r.(type) {
	case *algebra.Scan:
		return t.base.baseProfile(r, r.Positions[slices.Index(r.Columns, c)])
	case *algebra.SharedScan:
		return t.column(r.Shared.Plan, r.Sources[slices.Index(r.Columns, c)])
	case *algebra.Project:
		if source, ok := r.Items[slices.IndexFunc(r.Items, func(item algebra.Item) bool { return item.Col == c })].Expr.(*algebra.Column); ok {
			return s.of(source)
		}
	case *algebra.Filter:
		s.factors(r.Where)
	case *algebra.Join:
		if r.Kind == algebra.InnerJoin {
			s.factors(r.On)
		} else if s.has(c) && r.Kind.Pads(sideOf(r, c)) {
			p := s.of(c)
			p.nullShare = max(p.nullShare, leastPadded)
			return p
		}
	}
	if s.has(c) {
		return s.of(c)
	}
	return unknown(t.Rows(r))
}

// textbookScope has the columns of an operator's inputs, as the conjuncts so far have left them.
type textbookScope struct {
	*textbook
	inputs []algebra.Rel
	// equated has columns that were found equal, which share the least V among them.
	equated map[*algebra.Column]*profile
}

func (t *textbook) scope(r algebra.Rel) textbookScope {
	return textbookScope{t, r.Inputs(), make(map[*algebra.Column]*profile)}
}

func (s textbookScope) has(c *algebra.Column) bool {
	return slices.ContainsFunc(s.inputs, func(r algebra.Rel) bool { return r.Props().Cols.Has(c.ID) })
}

func (s textbookScope) of(e algebra.Expr) profile {
	const unknownValues = 10 // System R's guess.
	c, ok := e.(*algebra.Column)
	switch {
	case !ok && !e.Cols().IsEmpty():
		return unknown(unknownValues)
	case !ok:
		return unknown(1)
	case s.equated[c] != nil:
		return *s.equated[c]
	}
	for _, input := range s.inputs {
		if input.Props().Cols.Has(c.ID) {
			return s.column(input, c)
		}
	}
	return unknown(1)
}

// factors returns the selectivity of each conjunct. The two ends of a range count as one.
func (s textbookScope) factors(where algebra.Conjuncts) (factors []term) {
	ranges, kept := make(map[*algebra.Column]int), make(map[*algebra.Column]interval)
	for _, conjunct := range where {
		r, ok := algebra.AsRestriction(conjunct)
		if !ok || !r.Op.IsInequality() || s.of(r.Col).span.width() == 0 || !pointAt(r.Values[0]).known {
			factors = append(factors, s.selectivity(conjunct))
			s.equate(conjunct)
			continue
		}
		span := s.of(r.Col).span
		if _, seen := ranges[r.Col]; !seen {
			ranges[r.Col], kept[r.Col], factors = len(factors), span, append(factors, term{})
		}
		part := kept[r.Col].restricted(r)
		kept[r.Col], factors[ranges[r.Col]] = part, formula(part.width()/span.width(), "(%s − %s)/(%s − %s)",
			number(part.high), number(part.low), number(span.high), number(span.low))
		if part.width() == 0 {
			factors[ranges[r.Col]] = oneOf(s.of(r.Col).distinct)
		}
	}
	return factors
}

func oneOf(values float64) term { return formula(1/values, "1/%s", number(values)) }

// equate gives both sides of an equality the lesser V: the values of one are taken to be among the other's.
func (s textbookScope) equate(conjunct algebra.Expr) {
	call := algebra.As(conjunct, function.OpEq)
	if call == nil {
		return
	}
	least := min(s.of(call.Args[0]).distinct, s.of(call.Args[1]).distinct)
	for _, arg := range call.Args {
		if c, ok := arg.(*algebra.Column); ok {
			p := s.of(c)
			p.distinct = least
			s.equated[c] = &p
		}
	}
}

func (s textbookScope) selectivity(predicate algebra.Expr) term {
	call, ok := predicate.(*algebra.Call)
	switch {
	case algebra.Equal(predicate, algebra.True):
		return number(1)
	case !ok:
		return oneOf(2)
	}
	inner := textbookScope{s.textbook, s.inputs, make(map[*algebra.Column]*profile)}
	not := func(t term) term { return formula(1-t.value, "(1 − %s)", t) }
	switch call.Fn.Op {
	case function.OpAnd:
		return product(inner.factors(call.Args)...)
	case function.OpOr:
		none := make([]term, len(call.Args))
		for i, arg := range call.Args {
			clear(inner.equated)
			none[i] = not(product(inner.factors(algebra.Conjuncts{arg})...))
		}
		return not(product(none...))
	case function.OpNot:
		return not(product(inner.factors(call.Args)...))
	case function.OpEq, function.OpSame:
		a, b := number(s.of(call.Args[0]).distinct), number(s.of(call.Args[1]).distinct)
		if call.Args[0].Cols().IsEmpty() || call.Args[1].Cols().IsEmpty() {
			return oneOf(max(a.value, b.value))
		}
		return formula(1/max(a.value, b.value), "1/max(%s, %s)", a, b)
	case function.OpNe:
		return not(oneOf(max(2, s.of(call.Args[0]).distinct, s.of(call.Args[1]).distinct)))
	case function.OpIn:
		values := number(s.of(call.Args[0]).distinct)
		listed := number(min(distinctValues(call.Fn.Constants), values.value))
		return formula(listed.value/values.value, "%s/%s", listed, values)
	case function.OpIsNull:
		return number(s.of(call.Args[0]).nullShare)
	case function.OpIsNotNull:
		return not(number(s.of(call.Args[0]).nullShare))
	case function.OpLt, function.OpLe, function.OpGt, function.OpGe:
		return oneOf(1 / inequalityShare)
	}
	return oneOf(1 / otherShare)
}
