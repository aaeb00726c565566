package rafront

import (
	"cmp"
	"context"
	"regexp"
	"strings"

	"github.com/rellab-db/rellab/catalog"
	"github.com/rellab-db/rellab/internal/position"
	rb "github.com/rellab-db/rellab/relbuilder"
)

// Parse returns the queries of a text, which semicolons separate.
// name is what errors call the text. A fault of names or types comes out when a query is built.
func Parse(ctx context.Context, b *rb.Builder, name, text string) (queries []rb.Rel, err error) {
	defer catch(ctx, &err)
	return newParser(ctx, b, name, text).script(false), nil
}

func (p *parser) script(mayLackQuery bool) (queries []rb.Rel) {
	p.radb = radbSigns.MatchString(literals.ReplaceAllString(p.file.Text, ""))
	p.advance(0)
	if p.radb {
		p.bags = false
		return p.radbScript()
	}
	if p.accept("bags ;") {
		p.bags = true
	} else if p.accept("sets ;") {
		p.bags = false
	}
	for {
		if p.assignment() {
			p.accept(";")
			if p.rest() == "" && (mayLackQuery || len(queries) > 0) {
				return queries
			}
			continue
		}
		queries = append(queries, p.asSet(p.relation()))
		if isEnded := p.accept(";"); p.rest() == "" {
			return queries
		} else if !isEnded {
			p.expected("an operator or the end")
		}
	}
}

var (
	literals  = regexp.MustCompile(`(?s)'[^']*'|/\*.*?\*/|-- [^\r\n]*`)
	radbSigns = regexp.MustCompile(`(?m)\\((project|select|rename|aggr|join)_\s*\{|(join|cross|union|diff|intersect)\b)|\w\s*:-|^\s*//`)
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
	// numbersRows is set once an argument has called rownum.
	numbersRows bool
}

func newParser(ctx context.Context, b *rb.Builder, name, text string) *parser {
	return &parser{scanner: &scanner{file: position.File{Name: name, Text: text}, done: ctx.Done()}, b: b, assigned: new(Assignments)}
}

// relation is a relation that may still have to be made a set. Selections, projections and joins give
// the same set whether repeats are dropped before or after them, so that is done once, as late as can be.
type relation struct {
	rb.Rel
	mayRepeat bool
}

func (p *parser) asSet(r relation) rb.Rel {
	if r.mayRepeat && !p.bags {
		return r.Distinct()
	}
	return r.Rel
}

// assignment reads Name = relation, if that stands here.
func (p *parser) assignment() bool {
	start := *p.scanner
	if !p.seesName() {
		return false
	}
	shared := p.accept("shared") && p.seesName()
	if !shared {
		*p.scanner = start
	}
	name := p.name().Text
	if !p.accept("=") {
		*p.scanner = start
		return false
	}
	r := p.relation()
	r.Rel = r.Assigned(name)
	if shared {
		r.Rel = r.Shared(name)
	}
	p.assigned.add(name, r)
	return true
}

func (p *parser) isKnown(path []catalog.Name) bool {
	_, assigned := p.assigned.find(path)
	if assigned {
		return true
	}
	found, err := p.b.Find("table", path...)
	return err == nil && found.Schema == nil
}

func (p *parser) isFunction(name string) bool {
	f := p.b.Config().Functions
	return ownFunctions[name] != nil || f.Scalars.Has(name) || f.Aggregates.Has(name) || f.Windows.Has(name) || f.Tables.Has(name)
}

// named reads the name of a relation.
func (p *parser) named() relation {
	start, path := p.here(), p.path()
	if r, ok := p.assigned.find(path); ok {
		return r
	}
	return relation{p.b.ScanNamed(path...).At(p.since(start)), true}
}

// IsAlgebra reports whether a text does not begin as SQL does.
func IsAlgebra(text string) bool {
	start := beginning.FindStringSubmatch(text)
	word, next := strings.ToUpper(start[1]), start[2]
	return start[0] != text && word == "" && next != ";" || word != "" && (!sqlWords[word] || next == "=" || next == ":")
}

var beginning = regexp.MustCompile(`(?s)^(?:[\s(;]|--[^\r\n]*|/\*.*?\*/)*([A-Za-z_]\w*)?\s*([=:]?)`)

var sqlWords = func() map[string]bool {
	words := make(map[string]bool)
	for word := range strings.FieldsSeq(`SELECT WITH VALUES TABLE FROM CREATE DROP INSERT UPDATE DELETE TRUNCATE COPY ANALYZE SET RESET
		ATTACH DETACH EXPLAIN ALTER MERGE BEGIN COMMIT ROLLBACK START GRANT REVOKE SHOW DESCRIBE PRAGMA CALL VACUUM PREPARE EXECUTE`) {
		words[word] = true
	}
	return words
}()
