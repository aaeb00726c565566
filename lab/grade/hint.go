package grade

import (
	"context"
	"iter"
	"regexp"
	"slices"
	"strings"

	"github.com/rellab-db/rellab"
	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/sqlfront/ast"
	"github.com/rellab-db/rellab/vector"
	"github.com/rellab-db/rellab/verify"
)

// hintFor returns the clause in which one change makes a refuted answer provably right, or nothing.
func (g *grading) hintFor(ctx context.Context, q *query) string {
	const mostChanges, mostProofs, effort = 80, 2, 0.1
	changes, proofs := 0, 0
	known := append([]verify.Database{q.check.Report().Database}, g.pool...)
	for clause, text := range g.changes(q) {
		changed, err := parse(ctx, g.db, q.language, Answer{Text: text})
		if err != nil || g.checkRules(ctx, changed) != nil {
			continue
		} else if changes++; changes > mostChanges || proofs == mostProofs {
			break
		}
		if !g.passes(ctx, changed.plan, known...) {
			continue
		}
		check, err := verify.BeginCheck(ctx, g.solution.plan, changed.plan, g.options)
		if err != nil {
			continue
		}
		switch check.Search(ctx, effort); check.Report().Verdict {
		case verify.Proved:
			return clause
		case verify.NotRefuted:
			proofs++
		case verify.Refuted:
			known = slices.Insert(known, 0, check.Report().Database)
		}
	}
	return ""
}

// passes reports whether none of some databases refutes a plan.
func (g *grading) passes(ctx context.Context, plan algebra.Rel, databases ...verify.Database) bool {
	for range verify.Screen(ctx, g.solution.plan, plan, g.on(databases...)) { //nolint:errcheck // An error is no pass either.
		return false
	}
	return true
}

// changes yields an answer's text with one change each, and the clause that has it.
func (g *grading) changes(q *query) iter.Seq2[string, string] {
	return func(yield func(clause, text string) bool) {
		if q.language == rellab.SQL && g.solution.language == rellab.SQL {
			for clause, text := range transplants(q.syntax, g.solution.syntax) {
				if !yield(clause, text) {
					return
				}
			}
		}
		constants, clauses := constantsOf(g.solution.plan), []string{""}
		for _, at := range token.FindAllStringIndex(q.text, -1) {
			word := strings.ToUpper(strings.Join(strings.Fields(q.text[at[0]:at[1]]), " "))
			switch last := len(clauses) - 1; {
			case word == "(":
				clauses = append(clauses, clauses[last])
			case word == ")" && last > 0:
				clauses = clauses[:last]
			case clauseNames[word] != "":
				clauses[last] = clauseNames[word]
			}
			for _, other := range alternatives(word, constants) {
				if clause := clauses[len(clauses)-1]; clause != "" && !yield(clause, q.text[:at[0]]+" "+other+" "+q.text[at[1]:]) {
					return
				}
			}
		}
	}
}

// token matches comments, constants, words and signs. Words that are changed together are one token.
var token = regexp.MustCompile(`(?i)--.*|'(?:[^']|'')*'|\d+(?:\.\d+)?|(?:(?:LEFT|RIGHT|FULL|INNER)\s+)?(?:OUTER\s+)?JOIN\b|\bUNION(?:\s+ALL)?\b|\bcount\s*\(|\w+|[<>!=]+|\S`)

var clauseNames = map[string]string{
	"SELECT": "SELECT", "FROM": "FROM", "ON": "ON", "WHERE": "WHERE", "GROUP": "GROUP BY", "HAVING": "HAVING", "ORDER": "ORDER BY", "LIMIT": "LIMIT",
	"FETCH": "FETCH", "JOIN": "FROM", "INNER JOIN": "FROM", "LEFT JOIN": "FROM", "LEFT OUTER JOIN": "FROM", "UNION": "UNION", "UNION ALL": "UNION",
	"INTERSECT": "INTERSECT", "EXCEPT": "EXCEPT", "Σ": "σ", "SIGMA": "σ", "Π": "π", "PI": "π", "Γ": "γ", "GAMMA": "γ", "Τ": "τ", "TAU": "τ",
	"⨝": "join", "⋈": "join", "⟕": "join", "∪": "∪", "∩": "∩",
}

// confusions has the groups of tokens of which students take one for another.
var confusions = [][]string{
	{"=", "<>", "<", "<=", ">", ">="}, {"!=", "="}, {"≥", ">"}, {"≤", "<"}, {"AND", "OR"}, {"∧", "∨"}, {"ASC", "DESC"}, {"MIN", "MAX"}, {"SUM", "AVG"},
	{"ANY", "ALL"}, {"JOIN", "LEFT JOIN", "RIGHT JOIN", "FULL JOIN"}, {"INNER JOIN", "LEFT JOIN"}, {"LEFT OUTER JOIN", "JOIN"}, {"⨝", "⟕"}, {"⋈", "⟕"},
	{"UNION", "UNION ALL", "INTERSECT", "EXCEPT"}, {"∪", "∩"}, {"SELECT", "SELECT DISTINCT"}, {"DISTINCT", ""}, {"NOT", ""},
	{"IN", "NOT IN"}, {"EXISTS", "NOT EXISTS"}, {"=", "IN"}, {"COUNT(", "COUNT(DISTINCT"}, {"RANK", "DENSE_RANK", "ROW_NUMBER"},
}

// alternatives returns what a token may have been meant to be. A constant may be one of the solution's.
func alternatives(word string, constants []string) (others []string) {
	for _, group := range confusions {
		if slices.Contains(group, word) {
			others = append(others, group...)
		}
	}
	for _, constant := range constants {
		if isDigit := func(b byte) bool { return '0' <= b && b <= '9' }; word[0] == '\'' && constant[0] == '\'' || isDigit(word[0]) && isDigit(constant[0]) {
			others = append(others, constant)
		}
	}
	return slices.DeleteFunc(others, func(other string) bool { return other == word })
}

// constantsOf returns the numbers and texts of a plan, as they are written.
func constantsOf(plan algebra.Rel) (constants []string) {
	var visit func(algebra.Expr)
	visit = func(e algebra.Expr) {
		if literal, ok := e.(*algebra.Literal); ok && e.Type().IsNumeric() {
			constants = append(constants, literal.Value.String())
		} else if ok {
			constants = append(constants, vector.TextValue(literal.Value.String()).SQL())
		} else if call, ok := e.(*algebra.Call); ok {
			for _, arg := range call.Args {
				visit(arg)
			}
		}
	}
	algebra.WalkAll(plan, func(r algebra.Rel) { algebra.VisitExprs(r, visit) })
	slices.Sort(constants)
	return slices.Compact(constants)
}

// transplants yields an answer with one clause of its outermost query taken from the solution.
func transplants(answer, solution ast.Statement) iter.Seq2[string, string] {
	return func(yield func(clause, text string) bool) {
		own, _ := answer.(*ast.Query)
		model, ok := solution.(*ast.Query)
		if !ok || own == nil {
			return
		}
		ordered, limited := *own, *own
		ordered.OrderBy, limited.Limit, limited.Offset, limited.WithTies = model.OrderBy, model.Limit, model.Offset, model.WithTies
		if !yield("ORDER BY", ast.Format(&ordered)) || !yield("LIMIT", ast.Format(&limited)) {
			return
		}
		block, _ := own.Body.(*ast.Select)
		from, ok := model.Body.(*ast.Select)
		if !ok || block == nil {
			return
		}
		for _, part := range []struct {
			clause string
			take   func(*ast.Select)
		}{
			{"SELECT", func(s *ast.Select) { s.Distinct, s.Items = from.Distinct, from.Items }},
			{"WHERE", func(s *ast.Select) { s.Where = from.Where }},
			{"GROUP BY", func(s *ast.Select) { s.GroupBy = from.GroupBy }},
			{"HAVING", func(s *ast.Select) { s.Having = from.Having }},
			{"FROM", func(s *ast.Select) { s.From = from.From }},
		} {
			changed, whole := *block, *own
			part.take(&changed)
			if whole.Body = &changed; !yield(part.clause, ast.Format(&whole)) {
				return
			}
		}
	}
}
