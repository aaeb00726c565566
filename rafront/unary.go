package rafront

import (
	"strconv"

	rb "github.com/rellab-db/rellab/relbuilder"
)

var (
	leftArrows, rightArrows = []string{"←", "<-"}, []string{"→", "->"}

	unarySigns = []string{"π", "σ", "ρ", "τ", "γ", "δ", "μ", "{"}
	unaryWords = []string{"pi", "sigma", "rho", "tau", "gamma", "delta", "mu", "lateral", "sample", "table"}
	// timeOperators begin with words that tables and columns often have, and so are known by what follows.
	timeOperators = []string{"stream (", "window tumble (", "window hop (", "window cumulate (", "window session ("}
)

// seesRelation reports whether a relation starts here, perhaps in parentheses, and not a value.
func (p *parser) seesRelation() bool {
	start := *p.scanner
	defer func() { *p.scanner = start }()
	for p.accept("(") {
		continue
	}
	switch {
	case p.sees(unarySigns...):
		return true
	case p.sees("'"):
		p.quoted()
		return p.sees(")") && start.sees("(") && start.at != start.end
	case !p.seesName():
		return false
	}
	isOperator := p.seesUnaryWord()
	return (p.isKnown(p.path()) || isOperator) && !p.sees(comparisonSigns...) && !p.sees("+", "*", "%", "||", "like", "ilike", "is", "( )")
}

// seesUnaryWord reports whether an operator's word stands here, and not a relation or a column of that name.
func (p *parser) seesUnaryWord() bool {
	ahead := *p.scanner
	if ahead.sees(timeOperators...) {
		return true
	} else if ahead.accept("gamma ;") && ahead.rest() != "" {
		return true // It has no keys.
	}
	ahead = *p.scanner
	return ahead.accept(unaryWords...) && ahead.rest() != "" && !ahead.sees(".", ")", ",", "=", "⨝", "⋈", "⨯", "∪", "∩", "join", "union", ";")
}

func (p *parser) unary() relation {
	defer p.nest()()
	start, isWord := p.here(), p.seesUnaryWord()
	// Arguments may stand in a subscript, as they do in LaTeX: σ_{a > 1} R.
	inSubscript := false
	is := func(sign, word string) bool {
		inSubscript = p.accept(sign + "_ {")
		return inSubscript || p.accept(sign) || isWord && p.accept(word)
	}
	var apply func(relation) relation
	switch {
	case is("π", "pi"):
		apply = p.projection(p.items())
	case is("σ", "sigma"):
		apply = p.selection(p.expr())
	case is("ρ", "rho"):
		apply = p.renaming()
	case is("τ", "tau"):
		apply = p.ordering()
	case is("γ", "gamma"):
		apply = p.grouping()
	case is("δ", "delta"):
		apply = func(r relation) relation { return relation{Rel: r.Distinct()} }
	case is("μ", "mu"):
		return p.recursion()
	case isWord && p.accept("lateral"):
		apply = func(r relation) relation { return relation{r.Lateral(), r.mayRepeat} }
	case isWord && p.accept("sample"):
		apply = p.sampling()
	case isWord && p.accept("stream"):
		apply = func(r relation) relation { return relation{r.Stream(), r.mayRepeat} }
	case isWord && p.accept("window"):
		apply = p.windowing()
	case isWord && p.accept("table"):
		return p.tableFunction()
	default:
		return p.primary(p.relation)
	}
	if inSubscript {
		p.expect("}")
	}
	at := p.since(start)
	result := apply(p.unary())
	result.Rel = result.At(at)
	return result
}

func (p *parser) primary(inner func() relation) relation {
	start := p.at
	switch {
	case p.accept("("):
		r := inner()
		p.expect(")")
		return r
	case p.sees("{"):
		return relation{p.inline().At(p.since(start)), true}
	case p.sees("'"):
		return relation{p.b.ScanFile(p.quoted()).At(p.since(start)), true}
	case !p.seesName():
		p.expected("a relation")
	}
	return p.named()
}

// input returns what makes an operator's input: a set, if the arguments just read count rows.
func (p *parser) input() func(relation) relation {
	numbersRows := p.numbersRows
	p.numbersRows = false
	return func(r relation) relation {
		if numbersRows {
			return relation{Rel: p.asSet(r)}
		}
		return r
	}
}

func (p *parser) projection(items []rb.Expr) func(relation) relation {
	input := p.input()
	return func(r relation) relation { return relation{input(r).Project(items...), true} }
}

func (p *parser) selection(condition rb.Expr) func(relation) relation {
	numbersRows := p.numbersRows
	input := p.input()
	return func(r relation) relation {
		r = input(r)
		if numbersRows {
			return relation{r.Select(rb.Block{Qualify: condition}), r.mayRepeat}
		}
		return relation{r.Filter(condition), r.mayRepeat}
	}
}

// items reads values, each of which may be given a name by an arrow.
func (p *parser) items() []rb.Expr {
	return list(p.scanner, func() rb.Expr {
		if p.accept("*") {
			return rb.Star()
		}
		if ahead := *p.scanner; ahead.seesName() {
			switch path := ahead.path(); {
			case len(path) == 1 && ahead.accept(leftArrows...):
				*p.scanner = ahead
				return p.expr().As(path[0].Text)
			case ahead.accept(".*"):
				*p.scanner = ahead
				return rb.Star(path...)
			}
		}
		value := p.expr()
		if p.accept(rightArrows...) {
			return value.As(p.name().Text)
		}
		return value
	})
}

func (p *parser) renaming() func(relation) relation {
	if ahead := *p.scanner; ahead.seesName() {
		if path := ahead.path(); len(path) == 1 && !ahead.sees(leftArrows...) && !ahead.sees(rightArrows...) {
			*p.scanner = ahead
			return func(r relation) relation { return relation{r.As(path[0].Text), r.mayRepeat} }
		}
	}
	var columns []rb.Expr
	names := list(p.scanner, func() string {
		if ahead := *p.scanner; ahead.seesName() {
			if name := ahead.name(); ahead.accept(leftArrows...) {
				*p.scanner = ahead
				columns = append(columns, p.column())
				return name.Text
			}
		}
		columns = append(columns, p.column())
		if !p.accept(rightArrows...) {
			p.expected("→ or ←")
		}
		return p.name().Text
	})
	return func(r relation) relation {
		// By way of names that no text can have, so that two columns can swap theirs.
		passing := func(i int) string { return "\x00" + strconv.Itoa(i) }
		for i, column := range columns {
			r.Rel = r.Rename(column, passing(i))
		}
		for i, name := range names {
			r.Rel = r.Rename(rb.Col(passing(i)), name)
		}
		return r
	}
}

func (p *parser) sortKeys() []rb.SortKey {
	return list(p.scanner, func() rb.SortKey {
		value := p.expr()
		key := value.Asc()
		if !p.accept("asc") && p.accept("desc") {
			key = value.Desc()
		}
		if p.accept("nulls first") {
			return key.NullsFirst()
		} else if p.accept("nulls last") {
			return key.NullsLast()
		}
		return key
	})
}

func (p *parser) ordering() func(relation) relation {
	var block rb.Block
	count := func(word string) (n rb.Expr) {
		if ahead := *p.scanner; ahead.accept(word) && ahead.rest() != "" && isDigit(ahead.rest()[0]) {
			*p.scanner = ahead
			return p.number()
		}
		return n
	}
	start := p.at
	block.Limit, block.Offset = count("limit"), count("offset")
	if p.at == start {
		block.OrderBy = p.sortKeys()
		block.Limit, block.Offset = count("limit"), count("offset")
	}
	return func(r relation) relation { return relation{Rel: p.asSet(r).Select(block)} }
}

func (p *parser) grouping() func(relation) relation {
	var keys, results []rb.Expr
	switch {
	case p.accept("sets ("):
		keys = []rb.Expr{rb.GroupingSets(list(p.scanner, func() rb.Expr { return rb.Row(p.arguments()...) })...)}
		p.expect(")")
		p.expect(";")
	case p.accept(";"):
	default:
		results = p.items()
		if p.accept(";") {
			keys, results = results, nil
		}
	}
	if results == nil && !p.seesRelation() && !p.sees("}") {
		results = p.items()
	}
	return func(r relation) relation { return relation{Rel: p.asSet(r).Aggregate(keys, results...)} }
}

func (p *parser) sampling() func(relation) relation {
	percent, seed := p.number(), rb.Lit(nil)
	if p.accept("seed") {
		seed = p.number()
	}
	return func(r relation) relation { return relation{Rel: p.asSet(r).Sample(percent, seed)} }
}

// windowing reads a window of time, and the columns on which the rows of a session agree.
func (p *parser) windowing() func(relation) relation {
	window := p.expr()
	var partition []rb.Expr
	if p.accept("by") {
		partition = list(p.scanner, p.expr)
	}
	return func(r relation) relation { return relation{r.Windowed(window, partition...), true} }
}

func (p *parser) tableFunction() relation {
	start, name, args := p.here(), p.name().Text, p.arguments()
	call := p.b.TableFunction
	if p.accept("with ordinality") {
		call = p.b.TableFunctionWithOrdinality
	}
	return relation{call(name, args...).At(p.since(start)), true}
}

// recursion reads [all] Name (seed; step), where the step reads the last round as Name.
func (p *parser) recursion() relation {
	recurse := rb.Rel.Recursive
	if !p.sees("all (") && p.accept("all") {
		recurse = rb.Rel.RecursiveAll
	}
	name := p.name().Text
	p.expect("(")
	seed := p.relation()
	p.expect(";")
	result := recurse(seed.Rel, name, func(previous rb.Rel) rb.Rel {
		defer p.assigned.truncate(len(p.assigned.all))
		p.assigned.add(name, relation{previous, true})
		return p.relation().Rel
	})
	p.expect(")")
	return relation{result, true}
}
