package rafront

import (
	"cmp"
	"context"
	"regexp"
	"slices"

	"github.com/rellab-db/rellab/catalog"
	"github.com/rellab-db/rellab/internal/position"
	rb "github.com/rellab-db/rellab/relbuilder"
)

// Statement is a query, or else a statement of SQL: a setting, or what radb's \sqlexec holds.
type Statement struct {
	Query rb.Rel
	// SQL is the place of a statement of SQL in the text.
	SQL position.Span
}

// IsSQL reports whether the statement is one of SQL.
func (s Statement) IsSQL() bool { return s.SQL.End > 0 }

// Parse returns the queries of a text, which semicolons separate.
// name is what errors call the text. A fault of names or types comes out when a query is built.
func Parse(ctx context.Context, b *rb.Builder, name, text string) (queries []rb.Rel, err error) {
	statements, err := ParseScript(ctx, b, name, text)
	for _, statement := range statements {
		if statement.IsSQL() {
			return nil, position.File{Name: name, Text: text}.Errorf(statement.SQL, "expected a query; only a DB runs settings and SQL")
		}
		queries = append(queries, statement.Query)
	}
	return queries, err
}

// ParseScript is [Parse] for a text that may have SQL among its queries.
func ParseScript(ctx context.Context, b *rb.Builder, name, text string) (statements []Statement, err error) {
	defer catch(ctx, &err)
	return newParser(ctx, b, name, text).script(false), nil
}

func (p *parser) script(mayLackQuery bool) (statements []Statement) {
	p.radb = radbSigns.MatchString(literals.ReplaceAllString(p.text, ""))
	p.text = respell(p.text, p.radb)
	p.bags = p.bags && !p.radb
	p.advance(0)
	defer p.blameEarlierSlip()
	var last written
	hasQuery, hasBegun, hasMode := false, false, false
	for p.rest() != "" || !hasBegun && (hasMode || !mayLackQuery) && !p.radb {
		if sql, ok := p.sql(); ok {
			statements = append(statements, Statement{SQL: sql})
			continue
		}
		if !hasBegun && !p.radb && p.sees("bags ;", "sets ;") {
			p.bags, hasMode = p.sees("bags"), true
			p.accept("bags ;", "sets ;")
			continue
		}
		hasBegun, last = true, p.statement()
		if last.name == "" {
			hasQuery, statements = true, append(statements, Statement{Query: p.result(last.relation)})
		}
	}
	switch {
	case hasQuery || mayLackQuery || p.radb:
	case last.isResult:
		statements = append(statements, Statement{Query: p.result(last.relation)})
	default:
		p.failAt(p.end, p.end, "expected a query after the assignments; to see %s, end the text with its name", last.name)
	}
	return statements
}

// written is a query, or an assignment if it has a name.
type written struct {
	assignment
	// isResult is set for an assignment in a textbook's notation, where the last one is the answer.
	isResult bool
}

// statement reads a query or an assignment, and the semicolon after it. Only an assignment does without one.
func (p *parser) statement() written {
	if p.radb {
		return p.radbStatement()
	}
	p.inAssignment = true
	own, ok := p.assignment()
	if !ok {
		p.inAssignment = false
		own.relation = p.relation()
		own.name, own.isResult = own.renamedTo, own.renamedTo != ""
	}
	if !p.accept(";") && p.rest() != "" && (own.name == "" || p.seesMisplacedOperator()) {
		p.expectedAfterRelation("an operator or the end")
	}
	return own
}

var (
	literals  = regexp.MustCompile(`(?s)'[^']*'|/\*.*?\*/|-- [^\r\n]*`)
	radbSigns = regexp.MustCompile(`(?m)\\((project|select|rename|aggr|join|sqlexec)\s*_\s*\{|(join|cross|union|diff|intersect)\b)|\w\s*:-|^\s*//|\A\s*\\(list|help|quit|source|save|clear)\b`)
)

func catch(ctx context.Context, err *error) {
	switch caught := recover().(type) {
	case nil:
	case *position.Error:
		*err = cmp.Or[error](ctx.Err(), caught)
	default:
		panic(caught)
	}
}

type parser struct {
	*scanner
	b *rb.Builder
	// bags is set if relations may repeat rows.
	bags     bool
	assigned *Assignments
	// later has the places of the assignments, once a name has been used before its own.
	later map[string]int
	// schema is what a SET in the text has made the default schema.
	schema []catalog.Name
	// inAssignment is set where the next statement may follow a relation, with no sign between them.
	inAssignment bool
	// countsRows is set once an argument has called rownum, an aggregate or a window function.
	countsRows bool
	// columns and aggregates count those that have been read, and lowered the calls of functions that differ from SQL's.
	columns, aggregates, lowered int
	// openValues counts the values that are being read. Within an inner one, no relation can begin.
	openValues int
	// operator is the one whose arguments are being read.
	operator *operator
	// slip is a place that could be read, but is the likely cause if the text cannot be read further on.
	slip *slip
}

func newParser(ctx context.Context, b *rb.Builder, name, text string) *parser {
	return &parser{scanner: &scanner{file: position.File{Name: name, Text: text}, text: text, done: ctx.Done()}, b: b, assigned: new(Assignments)}
}

// hasRelaXValues reports whether an expression has RelaX's value where that is not SQL's.
// A printed plan that needs SQL's begins with "bags;".
func (p *parser) hasRelaXValues() bool { return !p.bags && !p.radb }

// relation is a relation that may still have to be made a set. Selections, projections and joins give
// the same set whether repeats are dropped before or after them, so that is done once, as late as can be.
type relation struct {
	rb.Rel
	mayRepeat bool
	// renamedTo is set for ρ(T, R), which is an assignment where it stands alone.
	renamedTo string
}

func bagOf(r rb.Rel) relation { return relation{Rel: r, mayRepeat: true} }

// with returns a relation that is made of r by a step that repeats no row.
func (r relation) with(result rb.Rel) relation { return relation{Rel: result, mayRepeat: r.mayRepeat} }

func (p *parser) asSet(r relation) rb.Rel {
	if r.mayRepeat && !p.bags {
		return r.AsSet()
	}
	return r.Rel
}

// result is asSet for a relation whose hidden columns, those of an outer join's sides, can no longer be named.
func (p *parser) result(r relation) rb.Rel { return p.asSet(r.with(withoutHiddenColumns(r.Rel))) }

func withoutHiddenColumns(r rb.Rel) rb.Rel { return r.Relabel(func([]rb.Column) {}) }

func (p *parser) isKnown(path []catalog.Name) bool {
	_, assigned := p.assigned.find(path)
	return assigned || p.isTable(path) || p.schema != nil && p.isTable(slices.Concat(p.schema, path))
}

func (p *parser) isTable(path []catalog.Name) bool {
	found, err := p.b.Find("table", path...)
	return err == nil && found.Schema == nil
}

func (p *parser) isFunction(name string) bool {
	f := p.b.Config().Functions
	return ownFunctions[name] != nil || name == "cast" || f.Scalars.Has(name) || f.Aggregates.Has(name) || f.Windows.Has(name) || f.Tables.Has(name)
}

// named reads the name of a relation.
func (p *parser) named() relation {
	start, path := p.here(), p.path()
	if r, ok := p.assigned.find(path); ok {
		return r
	}
	if len(path) == 1 && !p.isKnown(path) {
		if r, ok := p.assignedLater(path[0].Text, start); ok {
			return r
		}
	}
	return bagOf(p.b.ScanNamed(path...).At(p.since(start)))
}
