package rafront

import (
	rb "github.com/rellab-db/rellab/relbuilder"
)

// radbScript reads statements that end in semicolons: queries, and Name :- relation.
func (p *parser) radbScript() (queries []rb.Rel) {
	for p.rest() != "" {
		if ahead := *p.scanner; ahead.seesName() {
			if name := ahead.name().Text; ahead.accept(":-") {
				*p.scanner = ahead
				view := p.radbRelation()
				p.assigned.add(name, relation{view.As(name).Assigned(name), view.mayRepeat})
				if p.rest() != "" {
					p.expect(";")
				}
				continue
			}
		}
		queries = append(queries, p.asSet(p.radbRelation()))
		if p.rest() != "" {
			p.expect(";")
		}
	}
	return queries
}

// radbRelation reads from the loosest level, which is grouping.
func (p *parser) radbRelation() relation {
	defer p.nest()()
	start := p.at
	if !p.accept(`\aggr_ {`) {
		return p.radbLevel(0)
	}
	var keys []rb.Expr
	results := p.items()
	if p.accept(":") {
		keys, results = results, p.items()
	}
	p.expect("}")
	at := p.since(start)
	return relation{Rel: p.asSet(p.radbRelation()).Aggregate(keys, results...).At(at)}
}

// radbLevels are the binary operators, each on a level of its own, from the loosest.
var radbLevels = []struct {
	sign  string
	apply func(_, _ rb.Rel) rb.Rel
}{{`\intersect`, rb.Rel.Intersect}, {`\diff`, rb.Rel.Except}, {`\union`, rb.Rel.Union}, {`\cross`, rb.Rel.Cross}}

func (p *parser) radbLevel(level int) relation {
	if level == len(radbLevels) {
		return p.radbJoins()
	}
	left, op := p.radbLevel(level+1), radbLevels[level]
	for start := p.at; p.accept(op.sign); start = p.at {
		at := p.since(start)
		right := p.radbLevel(level + 1)
		left = relation{op.apply(left.Rel, right.Rel).At(at), op.sign == `\cross` && (left.mayRepeat || right.mayRepeat)}
	}
	return left
}

func (p *parser) radbJoins() relation {
	left := p.radbUnary()
	for start := p.at; p.accept(`\join`); start = p.at {
		var condition rb.Expr
		given := p.accept("_ {")
		if given {
			condition = p.expr()
			p.expect("}")
		}
		at := p.since(start)
		left = joined(rb.Inner, left, p.radbUnary(), condition, given, at)
	}
	return left
}

func (p *parser) radbUnary() relation {
	defer p.nest()()
	start := p.at
	var apply func(relation) relation
	switch {
	case p.accept(`\project_ {`):
		apply = p.projection(p.items())
	case p.accept(`\select_ {`):
		apply = p.selection(p.expr())
	case p.accept(`\rename_ {`):
		apply = p.radbRenaming()
	case p.sees(`\aggr_`):
		return p.radbRelation()
	default:
		return p.primary(p.radbRelation)
	}
	p.expect("}")
	at := p.since(start)
	result := apply(p.radbUnary())
	result.Rel = result.At(at)
	return result
}

func (p *parser) radbRenaming() func(relation) relation {
	var table string
	var columns []string
	if ahead := *p.scanner; ahead.name().Text != "" && ahead.accept(":") {
		table = p.name().Text
		p.expect(":")
	}
	if table == "" || !p.accept("*") {
		columns = list(p.scanner, func() string { return p.name().Text })
	}
	return func(r relation) relation { return relation{r.As(table, columns...), r.mayRepeat} }
}
