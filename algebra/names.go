package algebra

import (
	"fmt"
	"strings"

	"github.com/rellab-db/rellab/function"
	"github.com/rellab-db/rellab/internal/slice"
	"github.com/rellab-db/rellab/vector"
)

// Names writes columns and expressions as text. Columns that share a name get
// #2, #3 and so on, in the order that it meets them, so the text does not depend
// on their ids. The zero Names is ready.
type Names struct {
	labels map[*Column]string
	counts map[string]int
}

// Column returns a column's label.
func (n *Names) Column(c *Column) string {
	if label, ok := n.labels[c]; ok {
		return label
	}
	if n.labels == nil {
		n.labels, n.counts = make(map[*Column]string, 48), make(map[string]int, 48)
	}
	label := c.String()
	n.counts[label]++
	if n.counts[label] > 1 {
		label = fmt.Sprint(label, "#", n.counts[label])
	}
	n.labels[c] = label
	return label
}

func (n *Names) columns(columns []*Column) string { return slice.Join(columns, ", ", n.Column) }

// definitions lists columns without their table, which the reader has just seen.
func (n *Names) definitions(columns []*Column) string {
	return slice.Join(columns, ", ", func(c *Column) string { return strings.TrimPrefix(n.Column(c), c.Table+".") })
}

// as names the column that an expression defines, unless the name is that expression.
func (n *Names) as(expr string, c *Column) string {
	if label := n.Column(c); label != expr {
		return expr + " AS " + label
	}
	return expr
}

// Conjuncts returns a predicate in SQL's notation.
func (n *Names) Conjuncts(p Conjuncts) string { return n.Expr(And(p...)) }

// Expr returns an expression in SQL's notation.
func (n *Names) Expr(e Expr) string {
	w := exprWriter{names: n}
	w.expr(e, 0)
	return w.String()
}

type exprWriter struct {
	strings.Builder
	names *Names
}

// The levels of precedence, from loose to tight.
const (
	levelOr = iota + 1
	levelAnd
	levelNot
	levelIs
	levelComparison
	levelConcat
	levelSum
	levelProduct
	levelSign
	levelAtom
)

func level(fn *function.Scalar) int {
	switch fn.Name {
	case "OR":
		return levelOr
	case "AND":
		return levelAnd
	case "NOT":
		return levelNot
	case "IS NULL", "IS NOT NULL", "IS NOT DISTINCT FROM":
		return levelIs
	case "=", "<>", "<", "<=", ">", ">=", "IN":
		return levelComparison
	case "like", "ilike":
		if len(fn.Params) == 2 {
			return levelComparison
		}
	case "||":
		return levelConcat
	case "+", "-":
		if len(fn.Params) == 1 {
			return levelSign
		}
		return levelSum
	case "*", "/", "%":
		return levelProduct
	}
	return levelAtom
}

// expr writes e, in parentheses if it binds more loosely than least.
func (w *exprWriter) expr(e Expr, least int) {
	switch e := e.(type) {
	case *Column:
		w.WriteString(w.names.Column(e))
	case *Literal:
		w.WriteString(constantText(e.Value))
	case *Call:
		if level(e.Fn) < least {
			w.between("(", e, 0, ")")
		} else {
			w.call(e, level(e.Fn))
		}
	}
}

// constantText is a value in SQL, but without the exponent that only tells a double from a decimal.
func constantText(v vector.Value) string {
	if v.Type.IsFloat() {
		return strings.TrimSuffix(v.SQL(), "e0")
	}
	return v.SQL()
}

func (w *exprWriter) call(c *Call, level int) {
	switch op := c.Fn.Op; {
	case op == function.OpParameter:
		w.WriteString("$" + c.Fn.Name)
	case op == function.OpCase:
		w.caseOf(c.Args)
	case op == function.OpCast:
		w.between("CAST(", c.Args[0], 0, " AS "+c.Fn.Target.String()+")")
	case op == function.OpIn:
		w.between("", c.Args[0], level+1, " IN ("+slice.Join(c.Fn.Constants, ", ", constantText)+")")
	case op == function.OpIsNull || op == function.OpIsNotNull:
		w.between("", c.Args[0], level+1, " "+c.Fn.Name)
	case op == function.OpNot:
		w.between("NOT ", c.Args[0], level, "")
	case level == levelSign:
		w.between(c.Fn.Name, c.Args[0], levelAtom, "")
	case level == levelAtom:
		w.WriteString(c.Fn.Name + "(")
		w.list(c.Args, 0, ", ")
		for _, constant := range c.Fn.Constants {
			w.WriteString(", " + constantText(constant))
		}
		w.WriteByte(')')
	default:
		sign := " " + strings.ToUpper(c.Fn.Name) + " "
		w.between("", c.Args[0], level+int(vector.Bit(level == levelIs || level == levelComparison)), sign)
		w.list(c.Args[1:], level+1, sign)
	}
}

func (w *exprWriter) between(before string, e Expr, least int, after string) {
	w.WriteString(before)
	w.expr(e, least)
	w.WriteString(after)
}

func (w *exprWriter) list(exprs []Expr, least int, separator string) {
	for i, e := range exprs {
		if i > 0 {
			w.WriteString(separator)
		}
		w.expr(e, least)
	}
}

func (w *exprWriter) caseOf(args []Expr) {
	w.WriteString("CASE")
	for ; len(args) > 1; args = args[2:] {
		w.between(" WHEN ", args[0], 0, " THEN ")
		w.expr(args[1], 0)
	}
	w.between(" ELSE ", args[0], 0, " END")
}
