package export

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/function"
	"github.com/rellab-db/rellab/vector"
)

var (
	plainName = regexp.MustCompile(`^[A-Za-z_]\w*$`)
	// words may mean something where a name can stand.
	words = strings.Fields(`all and anti any as asc bags between case cross delta desc distinct div else end except exists false filter following full
		gamma ilike in inner intersect is join lateral left like limit mark mu natural not null nulls offset or order over pi preceding range regexp
		rho right rlike rows groups sample semi sets shared sigma single stream table tau then true union when window x xor`)
)

func isBare(name string) bool {
	return plainName.MatchString(name) && !slices.Contains(words, strings.ToLower(name))
}

func quoted(name string) string {
	if isBare(name) {
		return name
	}
	return "`" + strings.ReplaceAll(name, "`", "``") + "`"
}

func typeName(t vector.Type) string {
	switch t.Kind {
	case vector.KindList:
		return typeName(t.Element()) + "[]"
	case vector.KindStruct:
		var fields []string
		for _, field := range t.Fields() {
			fields = append(fields, quoted(field.Name)+" "+typeName(field.Type))
		}
		return "struct(" + commas(fields) + ")"
	}
	return strings.ToLower(t.String())
}

func cast(value string, t vector.Type) string { return "cast(" + value + " as " + typeName(t) + ")" }

func (symbols) column(l label) string {
	if l.table == "" {
		return quoted(l.name)
	}
	return quoted(l.table) + "." + quoted(l.name)
}

func (symbols) literal(v vector.Value, typed bool) string {
	text := vector.TextValue(v.String()).SQL()
	switch {
	case v.Type == vector.Date:
		return "date(" + text + ")"
	case typed && v.Type.IsExact(), v.Type == vector.Double && withFewestDigits(v).Type.IsExact():
		return cast(v.String(), v.Type)
	case typed || v.Type == vector.Double && !strings.Contains(text, "e"):
		return cast(text, v.Type)
	case v.Type == vector.Boolean:
		return v.String()
	}
	return v.SQL()
}

func (symbols) null(t vector.Type) string { return cast("null", t) }

// The levels of precedence in the notation, from loose to tight.
const (
	orLevel = iota
	andLevel
	notLevel
	comparisonLevel
	sumLevel
	productLevel
	atomLevel
)

// infixOf returns the sign that stands between or beside a call's arguments, and its level.
func infixOf(e algebra.Expr) (sign string, level int) {
	c, ok := e.(*algebra.Call)
	if !ok {
		return "", atomLevel
	}
	switch name := c.Fn.Name; {
	case name == "OR":
		return "∨", orLevel
	case name == "AND":
		return "∧", andLevel
	case name == "NOT":
		return "¬", notLevel
	case c.Fn.Op.IsComparison():
		return strings.NewReplacer("<>", "≠", "<=", "≤", ">=", "≥").Replace(name), comparisonLevel
	case c.Fn.Op >= function.OpSame && c.Fn.Op <= function.OpIsNotNull, len(c.Args) == 2 && (name == "like" || name == "ilike"):
		return strings.ToLower(name), comparisonLevel
	case name == "+" || name == "-" || name == "||":
		return name, sumLevel
	case name == "/" && c.Type() != vector.Double:
		return "div", productLevel
	case name == "*" || name == "/" || name == "%":
		return name, productLevel
	}
	return "", atomLevel
}

func (s symbols) call(c *algebra.Call, write func(algebra.Expr) string) string {
	sign, level := infixOf(c)
	args := make([]string, len(c.Args))
	for i, arg := range c.Args {
		_, own := infixOf(arg)
		args[i] = write(arg)
		if level != atomLevel && (own < level || own == level && (i > 0 || level == comparisonLevel || len(args) == 1)) {
			args[i] = "(" + args[i] + ")"
		}
	}
	for _, constant := range c.Fn.Constants {
		args = append(args, write(&algebra.Literal{Value: constant}))
	}
	switch op := c.Fn.Op; {
	case op == function.OpCast:
		return cast(args[0], c.Fn.Target)
	case op == function.OpCase:
		return caseOf(args)
	case op == function.OpIn:
		return args[0] + " in (" + commas(args[1:]) + ")"
	case level == atomLevel:
		return s.function(c.Fn.Name, args)
	case len(args) > 1:
		return strings.Join(args, " "+sign+" ")
	case level == comparisonLevel:
		return args[0] + " " + sign
	}
	return sign + " " + args[0]
}

func caseOf(args []string) string {
	text := "case"
	for ; len(args) > 1; args = args[2:] {
		text += " when " + args[0] + " then " + args[1]
	}
	return text + " else " + args[0] + " end"
}

func (symbols) function(name string, args []string) string {
	if !plainName.MatchString(name) || name == "like" || name == "ilike" {
		name = quoted(name)
	}
	return name + "(" + commas(args) + ")"
}

func (symbols) named(value, name string) string { return value + " → " + quoted(name) }

func (symbols) star() string { return "*" }

func (symbols) sortKey(column string, key algebra.SortKey) string {
	return column + strings.ToLower(key.Suffix())
}

// clause returns some items after their keywords, or nothing if there are none.
func clause(keywords string, items ...string) string {
	if len(items) == 0 || items[0] == "" {
		return ""
	}
	return keywords + commas(items)
}

func (s symbols) aggregate(name string, args []string, distinct bool, order []string, where string) string {
	text := commas(args)
	if len(args) == 0 {
		text = "*"
	} else if distinct {
		text = "distinct " + text
	}
	text = s.function(name, []string{text + clause(" order by ", order...)})
	if where != "" {
		text += " filter (where " + where + ")"
	}
	return text
}

func (symbols) over(call string, partition, order []string, frame algebra.Frame, start, end string) string {
	window := clause("partition by ", partition...) + clause(" order by ", order...)
	if start != "" {
		window += fmt.Sprintf(" %s between %s and %s", [...]string{"rows", "range", "groups"}[frame.Unit], start, end) + strings.ToLower(frame.Exclude.Clause())
	}
	return call + " over (" + strings.TrimSpace(window) + ")"
}

func (symbols) bound(kind algebra.BoundKind, offset string) string {
	return offset + [...]string{"unbounded preceding", " preceding", "current row", " following", "unbounded following"}[kind]
}

func (symbols) choose(value string, results map[int64]int) string {
	var args []string
	for _, key := range slices.Sorted(maps.Keys(results)) {
		args = append(args, fmt.Sprint(value, " = ", key), fmt.Sprint(results[key]))
	}
	return caseOf(append(args, "0"))
}
