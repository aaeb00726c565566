package rafront

import (
	"strings"

	"github.com/rellab-db/rellab/catalog"
	rb "github.com/rellab-db/rellab/relbuilder"
	"github.com/rellab-db/rellab/vector"
)

// seesCall tells year(born) from π year (Movie), where a column has a function's name and a relation follows.
func (p *parser) seesCall() bool {
	start := *p.scanner
	defer func() { *p.scanner = start }()
	if !p.seesName() {
		return false
	}
	name := strings.ToLower(p.name().Text)
	adjacent := p.at == p.end
	switch {
	case !p.sees("("):
		return false
	case p.radb || !p.seesRelation():
		return p.radb || adjacent || p.isFunction(name)
	case !adjacent || !p.isFunction(name):
		return false
	}
	// It may be count(book), of a column with a relation's name. Then the argument goes on, or its relation follows.
	p.expect("(")
	if !p.seesName() || p.seesUnaryWord() {
		return false
	}
	p.path()
	return p.accept(",") || p.accept(")") && (p.sees(",", ";", "→", "->", "+", "*") || p.sees(comparisonSigns...) || p.seesRelation())
}

// ownFunction is one of RelaX's that SQL lacks, or reads otherwise.
type ownFunction struct {
	args  int
	apply func(p *parser, args []rb.Expr) rb.Expr
}

var ownFunctions = map[string]*ownFunction{
	"add":        {2, func(_ *parser, x []rb.Expr) rb.Expr { return x[0].Add(x[1]) }},
	"sub":        {2, func(_ *parser, x []rb.Expr) rb.Expr { return x[0].Sub(x[1]) }},
	"mul":        {2, func(_ *parser, x []rb.Expr) rb.Expr { return x[0].Mul(x[1]) }},
	"div":        {2, func(p *parser, x []rb.Expr) rb.Expr { return p.divide(x[0], x[1]) }},
	"date":       {1, func(_ *parser, x []rb.Expr) rb.Expr { return x[0].Cast(vector.Date) }},
	"adddate":    {2, func(_ *parser, x []rb.Expr) rb.Expr { return x[0].Cast(vector.Date).Add(x[1].Cast(vector.BigInt)) }},
	"subdate":    {2, func(_ *parser, x []rb.Expr) rb.Expr { return x[0].Cast(vector.Date).Sub(x[1].Cast(vector.BigInt)) }},
	"dayofmonth": {1, func(_ *parser, x []rb.Expr) rb.Expr { return rb.Call("day", x[0]) }},
	"rand":       {0, func(*parser, []rb.Expr) rb.Expr { return rb.Call("random") }},
	"rownum": {0, func(p *parser, _ []rb.Expr) rb.Expr {
		p.numbersRows = true
		return rb.Call("row_number").Over(rb.Window{})
	}},
}

// arguments reads values in parentheses.
func (p *parser) arguments() (args []rb.Operand) {
	p.expect("(")
	if !p.sees(")") {
		args = list(p.scanner, func() rb.Operand { return p.expr() })
	}
	p.expect(")")
	return args
}

func (p *parser) call() rb.Expr {
	start, name := p.here(), strings.ToLower(p.name().Text)
	if own := ownFunctions[name]; own != nil {
		var args []rb.Expr
		for _, arg := range p.arguments() {
			args = append(args, rb.Lit(arg))
		}
		if len(args) != own.args {
			p.failAt(start, p.end, "%s takes %d arguments, not %d", name, own.args, len(args))
		}
		return own.apply(p, args)
	}
	p.expect("(")
	var call rb.Expr
	switch name {
	case "cast":
		call = p.expr()
		p.expect("as")
		call = call.Cast(p.dataType())
	case "struct":
		call = rb.Struct(p.items()...)
	case "struct_extract":
		call = p.expr()
		p.expect(",")
		if !p.sees("'") {
			p.expected("a field's name in quotes")
		}
		call = call.FieldNamed(catalog.Name{Text: p.quoted(), Exact: true})
	default:
		return p.ordinaryCall(name)
	}
	p.expect(")")
	return call
}

func (p *parser) ordinaryCall(name string) rb.Expr {
	distinct := p.accept("distinct")
	var args []rb.Operand
	if !p.accept("*") && !p.sees(")") {
		args = list(p.scanner, func() rb.Operand { return p.expr() })
	}
	call := rb.Call(name, args...)
	if name == "grouping" {
		keys := make([]rb.Expr, len(args))
		for i, arg := range args {
			keys[i] = rb.Lit(arg)
		}
		call = rb.Grouping(keys...)
	}
	if distinct {
		call = call.Distinct()
	}
	if p.accept("order by") {
		call = call.OrderBy(p.sortKeys()...)
	}
	p.expect(")")
	if p.accept("filter ( where") {
		call = call.Where(p.expr())
		p.expect(")")
	}
	if p.accept("over (") {
		call, p.numbersRows = call.Over(p.window()), true
		p.expect(")")
	}
	return call
}

func (p *parser) window() (w rb.Window) {
	if p.accept("partition by") {
		w.PartitionBy = list(p.scanner, p.expr)
	}
	if p.accept("order by") {
		w.OrderBy = p.sortKeys()
	}
	for word, frame := range map[string]func(_, _ rb.Bound) rb.Frame{"rows": rb.Rows, "range": rb.Range, "groups": rb.Groups} {
		if p.accept(word + " between") {
			start := p.bound()
			p.expect("and")
			w.Frame = frame(start, p.bound())
		}
	}
	for words, rows := range map[string]rb.Exclusion{"current row": rb.OwnRow, "group": rb.OwnGroup, "ties": rb.Ties} {
		if p.accept("exclude " + words) {
			w.Frame = w.Frame.Excluding(rows)
		}
	}
	return w
}

func (p *parser) bound() rb.Bound {
	switch {
	case p.accept("unbounded preceding"):
		return rb.UnboundedPreceding
	case p.accept("unbounded following"):
		return rb.UnboundedFollowing
	case p.accept("current row"):
		return rb.CurrentRow
	}
	offset := p.sum()
	if p.accept("preceding") {
		return rb.Preceding(offset)
	}
	p.expect("following")
	return rb.Following(offset)
}
