package rafront

import (
	"regexp"
	"strings"

	"github.com/rellab-db/rellab/internal/slice"
	rb "github.com/rellab-db/rellab/relbuilder"
	"github.com/rellab-db/rellab/vector"
)

// ownFunction is one of RelaX's that SQL lacks, or that has other values there. It is lowered to SQL's functions.
type ownFunction struct {
	// args is how many arguments it takes, unless it differs from SQL's. Then any other number makes a call of SQL's.
	args           int
	differsFromSQL bool
	// takes describes the arguments of one that differs.
	takes string
	apply func(p *parser, args []rb.Expr) rb.Expr
}

// anyNumber is the args of a function that takes one argument or more.
const anyNumber = -1

var ownFunctions = map[string]*ownFunction{
	"add":        added(2, func(x []rb.Expr) rb.Expr { return x[0].Add(x[1]) }),
	"sub":        added(2, func(x []rb.Expr) rb.Expr { return x[0].Sub(x[1]) }),
	"mul":        added(2, func(x []rb.Expr) rb.Expr { return x[0].Mul(x[1]) }),
	"div":        {args: 2, apply: func(p *parser, x []rb.Expr) rb.Expr { return p.divide(x[0], x[1]) }},
	"date":       added(1, func(x []rb.Expr) rb.Expr { return x[0].Cast(vector.Date) }),
	"adddate":    added(2, func(x []rb.Expr) rb.Expr { return x[0].Cast(vector.Date).Add(x[1].Cast(vector.BigInt)) }),
	"subdate":    added(2, func(x []rb.Expr) rb.Expr { return x[0].Cast(vector.Date).Sub(x[1].Cast(vector.BigInt)) }),
	"dayofmonth": added(1, func(x []rb.Expr) rb.Expr { return rb.Call("day", x[0]) }),
	"rand":       added(0, func([]rb.Expr) rb.Expr { return rb.Call("random") }),
	"rownum": {apply: func(p *parser, _ []rb.Expr) rb.Expr {
		p.countsRows = true
		return rb.Call("row_number").Over(rb.Window{})
	}},
	"sysdate":               added(0, now),
	"clock_timestamp":       added(0, now),
	"statement_timestamp":   added(0, now),
	"transaction_timestamp": added(0, now),

	"concat":    changed(anyNumber, "texts", concat),
	"substring": changed(anyNumber, "a text, a start and perhaps a length", substring),
	"repeat":    changed(2, "a text and a number", func(x []rb.Expr) rb.Expr { return rb.Call("repeat", x[0], wholePart(x[1])) }),
	"round":     changed(1, "a number", roundHalfUp),
	// Outside their domains these are NULL, where SQL's fail.
	"sqrt": changed(1, "a number", func(x []rb.Expr) rb.Expr { return rb.Call("sqrt", onlyIf(x[0].Ge(0), x[0])) }),
	"ln":   changed(1, "a number", func(x []rb.Expr) rb.Expr { return rb.Call("ln", onlyIf(x[0].Gt(0), x[0])) }),
	"log": changed(2, "a base and a number", func(x []rb.Expr) rb.Expr {
		return rb.Call("log", onlyIf(x[0].Ge(2), x[0]), onlyIf(x[1].Gt(0), x[1]))
	}),
}

func added(args int, apply func([]rb.Expr) rb.Expr) *ownFunction {
	return &ownFunction{args: args, apply: func(_ *parser, x []rb.Expr) rb.Expr { return apply(x) }}
}

func changed(args int, takes string, apply func([]rb.Expr) rb.Expr) *ownFunction {
	own := added(args, apply)
	own.differsFromSQL, own.takes = true, takes
	return own
}

// DiffersFromSQL reports whether a function or an operator may have other values in RelaX's notation than after "bags;".
func DiffersFromSQL(name string) bool {
	own := ownFunctions[name]
	return name == "||" || own != nil && own.differsFromSQL
}

func (p *parser) seesOwnCall() bool {
	own := ownFunctions[strings.ToLower(p.word())]
	return own != nil && (!own.differsFromSQL || p.hasRelaXValues()) && p.seesCall()
}

func (p *parser) ownCall() rb.Expr {
	start, name := p.here(), strings.ToLower(p.name().Text)
	own := ownFunctions[name]
	var args []rb.Expr
	if name == "substring" {
		p.expect("(")
		args = p.substringArguments()
	} else {
		args = slice.Map(p.arguments(), rb.Lit)
	}
	switch fits := len(args) == own.args || own.args == anyNumber && len(args) > 0; {
	case fits && own.differsFromSQL:
		p.lowered++
		return own.apply(p, args).At(p.advised(p.since(start), func(*rb.Error, *rb.ColumnError) string { return name + " takes " + own.takes }))
	case fits:
		return own.apply(p, args).At(p.since(start))
	case !own.differsFromSQL:
		p.failAt(start, p.end, "%s takes %d arguments, not %d", name, own.args, len(args))
	}
	return rb.Call(name, operands(args)...).At(p.since(start))
}

func operands(args []rb.Expr) []rb.Operand {
	return slice.Map(args, func(e rb.Expr) rb.Operand { return e })
}

func now([]rb.Expr) rb.Expr { return rb.Call("now") }

func onlyIf(condition, value rb.Expr) rb.Expr { return rb.When(condition, value).Else(nil) }

// wholePart makes a count of a number, which in RelaX is always a double.
func wholePart(x rb.Expr) rb.Expr { return rb.Call("trunc", x).Cast(vector.BigInt) }

// concat is NULL if any argument is.
func concat(args []rb.Expr) rb.Expr {
	joined := args[0].Cast(vector.Text)
	for _, arg := range args[1:] {
		joined = joined.Concat(arg.Cast(vector.Text))
	}
	return joined
}

// roundHalfUp rounds -1.5 to -1. Doubling and halving are exact, while floor(x + 0.5) is 1 for the double just below 0.5.
func roundHalfUp(x []rb.Expr) rb.Expr {
	return rb.Call("ceil", rb.Call("floor", x[0].Mul(rb.Number("2.0"))).Mul(rb.Number("0.5")))
}

// substringArguments reads text, start, length or text from start for length, and the closing parenthesis.
func (p *parser) substringArguments() []rb.Expr {
	args := list(p.scanner, p.expr)
	if len(args) == 1 && p.accept("from") {
		args = append(args, p.expr())
		if p.accept("for") {
			args = append(args, p.expr())
		}
	}
	p.expect(")")
	return args
}

// substring counts a negative start from the end, takes a start before the text for its beginning,
// and gives no characters for a length that is negative or NULL.
func substring(x []rb.Expr) rb.Expr {
	if len(x) != 2 && len(x) != 3 {
		return rb.Call("substring", operands(x)...)
	}
	start := wholePart(x[1])
	rest := rb.When(start.Lt(0), rb.Call("right", x[0], start.Neg())).
		When(start.Ge(0), rb.Call("substring", x[0], start)).Else(nil)
	if len(x) == 2 {
		return rest
	}
	return rb.Call("left", rest, rb.Call("greatest", wholePart(x[2]), 0))
}

// like reads the pattern of like or ilike. In RelaX, \_ and \% stand for those characters, and any other backslash for itself.
func (p *parser) like(function string, text rb.Expr) rb.Expr {
	if ahead := *p.scanner; p.hasRelaXValues() && ahead.sees("'") {
		if pattern := ahead.quoted(); !ahead.sees("||") && (strings.Contains(pattern, `\_`) || strings.Contains(pattern, `\%`)) {
			*p.scanner = ahead
			return rb.Call(function, text, backslash.ReplaceAllStringFunc(pattern, escapeLoneBackslash), `\`)
		}
	}
	return rb.Call(function, text, p.comparand())
}

var backslash = regexp.MustCompile(`\\[_%]?`)

func escapeLoneBackslash(match string) string {
	if match == `\` {
		return `\\`
	}
	return match
}
