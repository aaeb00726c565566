package export

import (
	"regexp"
	"strings"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/vector"
)

// LaTeX returns a plan as a formula for math mode. It needs amsmath and amssymb, and between $ signs it breaks into lines.
func LaTeX(plan algebra.Rel) (string, error) { return View{}.LaTeX(plan) }

// LaTeX is the function [LaTeX] with this view. The marked operators are underlined.
func (v View) LaTeX(plan algebra.Rel) (string, error) {
	w, query := writeOnSetsIfSame(latex{}, plan, v)
	if w.err != nil {
		return "", w.err
	}
	return strings.Join(append(w.assignments, query), `;\quad`+mayBreak+"\n") + "\n", nil
}

// latex sets the arguments of the symbols' notation as subscripts.
type latex struct {
	symbols
	underlines bool
}

func (latex) marking(marks bool) notation { return latex{underlines: marks} }

func (l latex) marked(formula string) string {
	if l.underlines {
		return `\underline{` + formula + `}`
	}
	return formula
}

var (
	latexToken = regexp.MustCompile("'(?:[^']|'')*'|`(?:[^`]|``)*`|[A-Za-z_][\\w.]*|(?s:.)")
	latexSigns = map[string]string{
		"→": `\rightarrow `, "←": `\leftarrow `, "∧": `\land `, "∨": `\lor `, "¬": `\lnot `, "≠": `\neq `, "≤": `\leq `, "≥": `\geq `,
		"%": `\bmod `, "|": `\vert `, " ": `\,`, "\n": `;\,`,
		"π": `\pi`, "σ": `\sigma`, "ρ": `\rho`, "τ": `\tau`, "γ": `\gamma`, "δ": `\delta`, "μ": `\mu`,
		"∪": `\cup`, "∩": `\cap`, "−": `-`, "⨯": `\times`, "⨝": `\bowtie`, "⋉": `\ltimes`, "▷": `\triangleright`,
		"⟕": `\mathbin{{}^{\text{left}}\!\bowtie}`, "⟖": `\mathbin{{}^{\text{right}}\!\bowtie}`, "⟗": `\mathbin{{}^{\text{full}}\!\bowtie}`,
		"÷": `\div`, "⋈": `\bowtie`, "×": `\times`, "ω": `\omega`, "∅": `\emptyset`, "≡": `\equiv`, "…": `\dots`, "θ": `\theta`, "′": `{}^\prime`,
		"{": `\{`, "}": `\}`,
	}
	latexText = strings.NewReplacer(`\`, `\textbackslash{}`, "{", `\{`, "}", `\}`, "_", `\_`, "%", `\%`, "&", `\&`, "#", `\#`, "$", `\$`,
		"^", `\textasciicircum{}`, "~", `\textasciitilde{}`, "<", `\textless{}`, ">", `\textgreater{}`, "|", `\textbar{}`, "\n", " ", "\r", " ")
)

// LaTeXText returns text with the characters that mean something to LaTeX escaped.
func LaTeXText(text string) string { return latexText.Replace(text) }

// math turns text of the symbols' notation into LaTeX. Names and values stay text.
func math(text string) string {
	return latexToken.ReplaceAllStringFunc(text, func(token string) string {
		switch first := token[0]; {
		case latexSigns[token] != "":
			return latexSigns[token]
		case first == '`' && len(token) > 1:
			token = strings.ReplaceAll(token[1:len(token)-1], "``", "`")
		case len(token) == 1 && strings.ContainsRune("0123456789()[],;:.=<>+-*/", rune(first)):
			return token
		}
		return `\text{` + latexText.Replace(token) + `}`
	})
}

// The symbols' notation is written for an empty input, and what then stands before that is the operator.
const hole = "R"

func (l latex) subscripted(operator string) string {
	sign, arguments, _ := strings.Cut(strings.TrimSpace(operator), " ")
	if arguments == "" {
		return l.marked(math(sign))
	}
	// A line cannot break within a subscript, so a long one comes in pieces.
	const longestPiece = 24
	var pieces []string
	base, piece := math(sign), ""
	for _, token := range latexToken.FindAllString(arguments, -1) {
		piece += token
		if token == " " && len(piece) > longestPiece {
			pieces, base, piece = append(pieces, l.marked(base+"_{"+math(piece)+"}")), "{}", ""
		}
	}
	return strings.Join(append(pieces, l.marked(base+"_{"+math(piece)+"}")), mayBreak)
}

// mayBreak lets a formula within a paragraph go on in the next line.
const mayBreak = `\allowbreak `

func (l latex) applied(overHole, input string) string {
	// Only a binary operator begins with a parenthesis, and that encloses all of it.
	if !strings.HasPrefix(input, "(") {
		input = "(" + input + ")"
	}
	return l.subscripted(strings.TrimSuffix(overHole, "("+hole+")")) + mayBreak + input
}

func (l latex) between(overHoles, left, right string) string {
	return "(" + left + `\;` + mayBreak + l.subscripted(overHoles[len(hole):len(overHoles)-len(hole)]) + `\;` + mayBreak + right + ")"
}

func (l latex) table(place algebra.Place) string { return l.marked(math(l.symbols.table(place))) }

func (l latex) reference(name string) string { return math(l.symbols.reference(name)) }

func (l latex) assign(name, relation string) string { return l.reference(name) + " = " + relation }

func (l latex) inline(columns []vector.Field, rows [][]algebra.Expr, write func(algebra.Expr) string) string {
	return math(l.symbols.inline(columns, rows, write))
}

func (l latex) tableFunction(name string, args []string, numbered bool) string {
	return math(l.symbols.tableFunction(name, args, numbered))
}

func (l latex) alias(name, input string) string { return l.applied(l.symbols.alias(name, hole), input) }

func (l latex) renameAll(names []string, input string) string {
	return l.applied(l.symbols.renameAll(names, hole), input)
}

func (l latex) filter(condition, input string) string {
	return l.applied(l.symbols.filter(condition, hole), input)
}

func (l latex) project(items []string, input string) string {
	return l.applied(l.symbols.project(items, hole), input)
}

func (l latex) distinct(input string) string { return l.applied(l.symbols.distinct(hole), input) }

func (l latex) group(keys []string, sets [][]string, results []string, input string) string {
	return l.applied(l.symbols.group(keys, sets, results, hole), input)
}

func (l latex) sort(keys []string, offset, limit int64, input string) string {
	return l.applied(l.symbols.sort(keys, offset, limit, hole), input)
}

func (l latex) sample(percent float64, seed uint64, input string) string {
	return l.applied(l.symbols.sample(percent, seed, hole), input)
}

func (l latex) lateral(input string) string { return l.applied(l.symbols.lateral(hole), input) }

func (l latex) stream(input string) string { return l.applied(l.symbols.stream(hole), input) }

func (l latex) windowed(window string, partition []string, input string) string {
	return l.applied(l.symbols.windowed(window, partition, hole), input)
}

func (l latex) joinAsOf(kind algebra.JoinKind, time, on, left, right string) string {
	return l.between(l.symbols.joinAsOf(kind, time, on, hole, hole), left, right)
}

func (l latex) join(kind algebra.JoinKind, on, left, right string) string {
	return l.between(l.symbols.join(kind, on, hole, hole), left, right)
}

func (l latex) markJoin(mark, test, on, left, right string) string {
	return l.between(l.symbols.markJoin(mark, test, on, hole, hole), left, right)
}

func (l latex) setOperation(kind algebra.SetKind, operands []string) string {
	return `(` + strings.Join(operands, " "+l.marked(math(setSigns[kind]))+" ") + `)`
}

func (l latex) divide(dividend, divisor string) string {
	return l.between(l.symbols.divide(hole, hole), dividend, divisor)
}

func (l latex) recursion(name string, _ bool, seed, step string) string {
	return `\mu_{` + l.reference(name) + `}(` + seed + `;\,` + step + `)`
}
