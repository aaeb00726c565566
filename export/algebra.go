package export

import (
	"cmp"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/internal/slice"
	"github.com/rellab-db/rellab/vector"
)

// Algebra returns a plan in RelaX's notation, with rellab's extensions. Read back, it gives the same rows.
// It begins with "bags;" unless the algebra's sets give those rows too.
func Algebra(plan algebra.Rel) (string, error) {
	w, query := writeOnSetsIfSame(symbols{}, plan, View{})
	if w.err != nil {
		return "", w.err
	}
	text := strings.Join(append(w.assignments, query), "\n") + "\n"
	if !w.onSets {
		text = "bags;\n" + text
	}
	return text, nil
}

// symbols is the notation of π and σ.
type symbols struct{}

// lineWidth is how long a line may be before operators get lines of their own.
const lineWidth = 100

func fits(text string) bool {
	return !strings.Contains(text, "\n") && utf8.RuneCountInString(text) <= lineWidth
}

var deepestLine = "\n" + strings.Repeat("  ", 40)

// indented shifts lines to the right, but not the rest of a text in quotes that has a line break.
// It leaves alone what is far to the right already.
func indented(text string) string {
	if strings.Contains(text, deepestLine) {
		return text
	}
	var out strings.Builder
	out.WriteString("  ")
	var quote byte
	for _, b := range []byte(text) {
		out.WriteByte(b)
		switch {
		case b == quote:
			quote = 0
		case quote == 0 && (b == '\'' || b == '`'):
			quote = b
		case quote == 0 && b == '\n':
			out.WriteString("  ")
		}
	}
	return out.String()
}

func parenthesized(text string) string {
	if fits(text) {
		return "(" + text + ")"
	}
	return "(\n" + indented(text) + "\n)"
}

// enclosed puts all but a name in parentheses.
func enclosed(text string) string {
	if isBare(text) {
		return text
	}
	return parenthesized(text)
}

// operand is [enclosed] for an input of a binary operator that follows no condition. A unary operator needs no parentheses there.
func operand(text string) string {
	if first, _ := utf8.DecodeRuneInString(text); strings.ContainsRune("πσργτδ", first) && !isBinary(text) {
		return text
	}
	return enclosed(text)
}

// isBinary reports whether a text has a binary operator outside all parentheses and quotes.
func isBinary(text string) bool {
	depth, quote := 0, rune(0)
	for i, r := range text {
		switch {
		case r == quote:
			quote = 0
		case quote != 0:
		case r == '\'' || r == '`':
			quote = r
		case r == '(':
			depth++
		case r == ')':
			depth--
		case depth == 0 && (strings.ContainsRune("⨯⨝⟕⟖⟗⋉▷÷∪∩−", r) || strings.HasPrefix(text[i:], " join ")):
			return true
		}
	}
	return false
}

func unary(operator, input string) string {
	if line := operator + " (" + input + ")"; fits(line) || isBare(input) {
		return line
	}
	return operator + " (\n" + indented(input) + "\n)"
}

func commas(items []string) string { return strings.Join(items, ", ") }

func (symbols) table(place algebra.Place) string {
	if place.File != "" {
		return vector.TextValue(place.File).SQL()
	}
	parts := make([]string, len(place.Path))
	for i, part := range place.Path {
		parts[i] = quoted(part)
	}
	return strings.Join(parts, ".")
}

func (symbols) assign(name, relation string) string {
	return "shared " + quoted(name) + " = " + relation + ";"
}

func (symbols) reference(name string) string { return quoted(name) }

func (symbols) inline(columns []vector.Field, rows [][]algebra.Expr, write func(algebra.Expr) string) string {
	if columns == nil {
		return "{()}"
	}
	var header []string
	for _, c := range columns {
		header = append(header, quoted(c.Name)+":"+typeName(c.Type))
	}
	lines := []string{commas(header)}
	for _, row := range rows {
		cells := make([]string, len(row))
		for i, e := range row {
			switch literal, ok := e.(*algebra.Literal); {
			case !ok || e.Type().IsNested():
				cells[i] = "(" + write(e) + ")"
			case literal.Value.IsNull() || e.Type().IsNumeric():
				cells[i] = literal.Value.String()
			default:
				cells[i] = vector.TextValue(literal.Value.String()).SQL()
			}
		}
		lines = append(lines, commas(cells))
	}
	return "{\n" + indented(strings.Join(lines, "\n")) + "\n}"
}

func (s symbols) tableFunction(name string, args []string, numbered bool) string {
	text := "table " + s.function(name, args)
	if numbered {
		text += " with ordinality"
	}
	return text
}

func (symbols) alias(name, input string) string { return unary("ρ "+quoted(name), input) }

func (s symbols) renameAll(names []string, input string) string {
	for i, name := range names {
		names[i] = s.named(fmt.Sprintf("[%d]", i+1), name)
	}
	return unary("ρ "+commas(names), input)
}

func (symbols) filter(condition, input string) string { return unary("σ "+condition, input) }

func (symbols) project(items []string, input string) string { return unary("π "+commas(items), input) }

func (symbols) distinct(input string) string { return unary("δ", input) }

func (symbols) group(keys []string, sets [][]string, results []string, input string) string {
	for _, set := range sets {
		keys = append(keys, "("+commas(set)+")")
	}
	switch {
	case sets != nil:
		return unary("γ sets("+commas(keys)+"); "+commas(results), input)
	case len(keys) == 0:
		return unary("γ "+commas(results), input)
	}
	return unary("γ "+commas(keys)+"; "+commas(results), input)
}

func (symbols) sort(keys []string, offset, limit int64, input string) string {
	operator := strings.TrimSpace("τ " + commas(keys))
	if limit != algebra.NoLimit {
		operator += fmt.Sprint(" limit ", limit)
	}
	if offset > 0 {
		operator += fmt.Sprint(" offset ", offset)
	}
	return unary(operator, input)
}

func (symbols) sample(percent float64, seed uint64, input string) string {
	return unary(fmt.Sprintf("sample %g seed %d", percent, seed), input)
}

func (symbols) lateral(input string) string { return unary("lateral", input) }

func (symbols) stream(input string) string { return unary("stream", input) }

func (symbols) windowed(window string, partition []string, input string) string {
	if len(partition) > 0 {
		window += " by " + commas(partition)
	}
	return unary("window "+window, input)
}

// infixed puts an operator between operands, on one line if they fit.
func infixed(operator string, operands ...string) string {
	if line := strings.Join(operands, " "+operator+" "); fits(line) {
		return line
	}
	return strings.Join(operands, "\n"+operator+"\n")
}

var (
	joinSigns = [...]string{"⨝", "⟕", "⟖", "⟗", "⋉", "▷", algebra.MarkJoin: "mark join", algebra.SingleJoin: "single join"}
	setSigns  = [...]string{"∪", "∩", "−"}
)

func (symbols) join(kind algebra.JoinKind, on, left, right string) string {
	if on == "" && kind == algebra.InnerJoin {
		return infixed("⨯", operand(left), operand(right))
	}
	return infixed(joinSigns[kind]+" "+cmp.Or(on, "true"), operand(left), enclosed(right))
}

func (s symbols) joinAsOf(kind algebra.JoinKind, time, on, left, right string) string {
	return s.join(kind, "as of ("+time+") "+on, left, right)
}

func markOf(mark, test string) string {
	if test == "" {
		return quoted(mark) + " ← exists"
	}
	return quoted(mark) + " ← any(" + test + ")"
}

func (s symbols) markJoin(mark, test, on, left, right string) string {
	return s.join(algebra.MarkJoin, markOf(mark, test)+" "+cmp.Or(on, "true"), left, right)
}

func (symbols) setOperation(kind algebra.SetKind, operands []string) string {
	return infixed(setSigns[kind], slice.Map(operands, operand)...)
}

func (symbols) divide(dividend, divisor string) string {
	return infixed("÷", operand(dividend), operand(divisor))
}

func (symbols) recursion(name string, all bool, seed, step string) string {
	name = quoted(name)
	if all {
		name = "all " + name
	}
	return unary("μ "+name, seed+";\n"+step)
}
