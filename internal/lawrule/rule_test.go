package lawrule_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/rellab-db/rellab"
	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/internal/law"
	"github.com/rellab-db/rellab/internal/lawrule"
	"github.com/rellab-db/rellab/internal/position"
	"github.com/rellab-db/rellab/rewrite"
	"github.com/rellab-db/rellab/rewrite/engine"
	"github.com/rellab-db/rellab/verify/smalldb"
)

const tables = `
CREATE TABLE author (id INTEGER PRIMARY KEY, born INTEGER);
CREATE TABLE book (author_id INTEGER, publish_year INTEGER);
CREATE TABLE r (a INTEGER, b INTEGER);
CREATE TABLE s (c INTEGER, d INTEGER);
CREATE TABLE v (x DOUBLE);
INSERT INTO r VALUES (1, 1), (1, 1), (1, 2), (2, 0), (2, NULL), (NULL, 1), (3, 3);
INSERT INTO s VALUES (1, 1), (2, 0), (2, 0), (NULL, 1), (1, 3);
INSERT INTO v VALUES (0), (CAST('-0' AS DOUBLE))`

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// ruleOf returns a built-in rule by its name, or the rule of some equations.
func ruleOf(text string) engine.Rule {
	if !strings.Contains(text, "→") {
		return lawrule.Builtin(text)
	}
	return lawrule.Rule(must(law.Parse(position.File{Text: "law tried: " + text}))[0])
}

func planOf(t *testing.T, query string) algebra.Rel {
	db := must(rellab.Open())
	must(db.Exec(t.Context(), tables))
	if strings.HasPrefix(query, "bags;") {
		return must(db.Algebra(query).Build())
	}
	return must(db.SQL(query).Build())
}

// shapeOf returns the names of a plan's operators, each before its inputs.
func shapeOf(plan algebra.Rel) string {
	var names []string
	algebra.Walk(plan, func(r algebra.Rel) {
		op, _ := r.Describe(new(algebra.Names))
		names = append(names, op)
	})
	return strings.Join(names, " ")
}

func rowsOf(t *testing.T, plan algebra.Rel) (rows []string) {
	for _, row := range must(smalldb.Run(t.Context(), plan, nil)) {
		var text string
		for _, value := range row {
			text += value.String() + " "
		}
		rows = append(rows, text)
	}
	slices.Sort(rows)
	return rows
}

func TestWhatALawMakes(t *testing.T) {
	const both = "SELECT * FROM r JOIN s ON a = c "
	for _, c := range []struct{ about, law, query, want string }{
		{"each conjunct that can move does", "σ[p](R ⋈[q] S) → σ[p](R) ⋈[q] S if p reads R", both + "WHERE a > 0 AND d > 0 AND b < 2", "Filter InnerJoin Filter Scan Scan"},
		{"what can fail stays behind its guard", "σ[p](R ⋈[q] S) → σ[p](R) ⋈[q] S if p reads R", both + "WHERE d <> 0 AND 6 / b > 1", ""},
		{"a join's condition that can fail is not matched", "R ⋈[p] S → σ[p](R ⨯ S)", both + "AND 6 / (d + 1) > 1", "Filter Filter CrossJoin Scan Scan"},
		{"part of a join's condition moves", "R ⋈[p] S → σ[p](R) ⨯ S if p reads R", both + "AND b > 0", "Filter CrossJoin Filter Scan Scan"},
		{"a conjunction matches in any order", "σ[p ∧ q](R ⟕[r] S) → σ[q](σ[p](R ⋈[r] S)) if p rejects nulls of S", "SELECT * FROM r LEFT JOIN s ON a = c WHERE b > 0 AND d > 0", "Filter Filter InnerJoin Scan Scan"},
		{"a copy has its own columns", "σ[p ∨ q](R) → σ[p](R) ∪ σ[q ∧ (¬p ∨ p IS NULL)](R)", "SELECT * FROM r WHERE a = 1 OR b = 1", "UnionAll Filter Scan Filter Scan"},
		{"what is not repeatable is computed once", "R ⟕[p] S → (R ⋈[p] S) ∪ π[R, NULL → S](R ▷[p] S)", "SELECT * FROM (SELECT * FROM r LIMIT 3) x LEFT JOIN s ON a = c", "UnionAll InnerJoin SharedScan Scan Project AntiJoin SharedScan Scan"},
		{"copies are recognized", "σ[p](R) ∩ σ[q](R) → σ[p ∧ q](R)", "SELECT * FROM r WHERE a = 1 INTERSECT ALL SELECT * FROM r x WHERE b = 1", "Project Filter Scan"},
		{"copies must be aligned", "σ[p](R) ∩ σ[q](R) → σ[p ∧ q](R)", "SELECT * FROM r WHERE a = 1 INTERSECT ALL SELECT b, a FROM r WHERE b = 1", ""},
		{"other relations are no copies", "R − R → ∅", "SELECT * FROM r EXCEPT ALL SELECT * FROM s", ""},
		{"two limits may keep other rows", "R − R → ∅", "(SELECT * FROM r LIMIT 2) EXCEPT ALL (SELECT * FROM r LIMIT 2)", ""},
		{"a predicate is recognized by position", "σ[p](R) ∪ σ[p](S) → σ[p](R ∪ S)", "SELECT * FROM r WHERE b > 0 UNION ALL SELECT * FROM s WHERE d > 0", "Filter UnionAll Scan Scan"},
		{"but not on another column", "σ[p](R) ∪ σ[p](S) → σ[p](R ∪ S)", "SELECT * FROM r WHERE b > 0 UNION ALL SELECT * FROM s WHERE c > 0", ""},
		{"UNION has a δ", "δ(R ∪ S) → δ(δ(R) ∪ δ(S))", "SELECT * FROM r UNION SELECT * FROM s", "Union Distinct Scan Distinct Scan"},
		{"EXCEPT has a δ", "R − S → R − (R ∩ S)", "SELECT * FROM r EXCEPT SELECT * FROM s", "Except Scan IntersectAll Distinct Scan Scan"},
		{"a long union is two shorter ones", "R ∪ S → S ∪ R", "SELECT a FROM r UNION ALL SELECT c FROM s UNION ALL SELECT a FROM r", "any"},
		{"-0 is not filtered for 0", "σ[p](δ(R)) → δ(σ[p](R))", "SELECT * FROM (SELECT DISTINCT * FROM v) w WHERE CAST(x AS TEXT) = '-0'", ""},
		{"sorted rows stay sorted", "σ[p ∧ q](R) → σ[p](R) ∩ σ[q](R)", "SELECT * FROM (SELECT * FROM r ORDER BY a) x WHERE a > 0 AND b > 0", ""},
		{"a subquery is not swapped with its outer query", "R ⋈[p] S → S ⋈[p] R", "SELECT * FROM r, LATERAL (SELECT * FROM s WHERE c = a) x", ""},
		{"division is recognized", "σ[p](R ÷ S) → σ[p](R) ÷ S", "bags; σ a > 0 (r ÷ π b (σ b = 1 r))", "any"},
	} {
		t.Run(c.about, func(t *testing.T) {
			plan, rule, fired := planOf(t, c.query), ruleOf(c.law), false
			rule.Repeats = true
			result := must(rewrite.Optimizer{Extra: []engine.Rule{rule}, Rules: []string{"tried"}}.Optimize(t.Context(), plan,
				engine.Options{Verify: true, Trace: func(engine.Step) { fired = true }}))
			if fired != (c.want != "") || c.want != "any" && !strings.HasSuffix(shapeOf(result), c.want) {
				t.Errorf("got\n%swant %q", algebra.Format(result), c.want)
			}
			if fired && !slices.Equal(rowsOf(t, result), rowsOf(t, plan)) {
				t.Errorf("the rows change in\n%s", algebra.Format(result))
			}
		})
	}
}

func TestRefusals(t *testing.T) {
	const left = "SELECT * FROM author LEFT JOIN book ON id = author_id "
	for _, c := range []struct{ law, query, want string }{
		{"push-filter-into-join", left + "WHERE publish_year > 1850",
			"`book.publish_year > 1850` reads book, which the LEFT JOIN pads with NULLs. Filtering first would keep rows of author that the query drops."},
		{"push-filter-into-join", left + "WHERE publish_year > born",
			"`book.publish_year > author.born` reads both author and book, so it cannot be tested on one of them alone."},
		{"push-filter-into-join", left + "WHERE 100 / born > 1",
			"`100 / author.born > 1` can fail, and the law may compute it for rows that it does not see now."},
		{"push-filter-into-join", left + "WHERE 100 / publish_year > 1 AND random() > 0.5",
			"`random() > 0.5` is volatile, and the law may compute it a different number of times. `100 / book.publish_year > 1` reads book, which the LEFT JOIN pads with NULLs. Filtering first would keep rows of author that the query drops. `100 / book.publish_year > 1` can fail, and the law may compute it for rows that it does not see now."},
		{"push-filter-into-join", "SELECT * FROM r JOIN s ON a = c WHERE 6 / d > 1",
			"`6 / s.d > 1` can fail, and the law may compute it for rows that it does not see now."},
		{"push-filter-into-join", "SELECT * FROM r WHERE a > 1",
			"This is a selection over a table, but the law needs σ[p ∧ q](R ⋈[r] S), σ[p](R ⋈[q] S), σ[p](R ⟕[q] S) or another of its forms."},
		{"push-join-condition", left + "AND born > 1800",
			"`author.id = book.author_id` reads both author and book, so it cannot be tested on one of them alone. `author.born > 1800` reads author, whose rows the LEFT JOIN keeps even without a match. Filtering first would drop rows that the query keeps."},
		{"outer-to-inner", left + "WHERE publish_year IS NULL",
			"`book.publish_year IS NULL` may be TRUE for a row that has NULLs in place of book."},
		{"semi-join-to-join", "bags; author ⋉ id = author_id book",
			"`author.id = book.author_id` does not fix a key of book, so a row may match several of its rows."},
		{"remove-distinct", "SELECT DISTINCT * FROM book",
			"Two rows of book may agree on `book.author_id, book.publish_year`, since no key is known among those columns."},
		{"remove-left-join", "SELECT publish_year FROM author LEFT JOIN book ON id = author_id",
			"The projection reads `book.publish_year`, but the law lets it read only author. `author.id = book.author_id` does not fix a key of book, so a row may match several of its rows."},
		{"push-filter-into-aggregate", "SELECT count(*) FROM book HAVING count(*) > 1",
			"`count > 1` reads `count`, which the aggregation computes, so it cannot be tested before that. The aggregation has a group without keys, which has a row even when there is no input."},
		{"associate-right", "SELECT * FROM author LEFT JOIN book ON id = author_id LEFT JOIN r ON a = born",
			"`r.a = author.born` reads `author.born`, but the law lets it read only book and r. `r.a = author.born` may be TRUE for a row that has NULLs in place of book."},
		{"commute-join", "SELECT * FROM r, LATERAL (SELECT * FROM s WHERE c = a) x",
			"The subquery on s reads `r.a` from the other side of its join, and the law does not allow for that."},
		{"commute-join", left,
			"This is a LEFT JOIN, but the law needs R ⋈[p] S or R ⟗[p] S."},
		{"split-filter", "SELECT * FROM r WHERE a > 1",
			"`r.a > 1` has too few terms joined by AND to be split."},
		{"intersection-to-conjunction", "SELECT * FROM r WHERE a > 1 INTERSECT SELECT * FROM s WHERE c > 1",
			"The law needs the same relation wherever it has R, but finds r and s."},
		{"constant-to-the-right", "SELECT * FROM r WHERE a > b",
			"`r.a` is not a constant."},
	} {
		plan := planOf(t, c.query)
		if algebra.Is[*algebra.Project](plan) && c.law != "remove-left-join" {
			plan = plan.Inputs()[0]
		}
		if _, got := ruleOf(c.law).Try(&engine.Context{Context: t.Context(), IDs: algebra.IDsAfter(plan)}, plan); string(got) != c.want {
			t.Errorf("%s on %s\n got %s\nwant %s", c.law, c.query, got, c.want)
		}
	}
}

func TestWhichLawsRepeat(t *testing.T) {
	for text, want := range map[string]bool{
		"R ⨯ S → S ⨯ R": true, "R ⋈[p] S → (R ⋉[p] S) ⋈[p] S": true, "σ[p](σ[q](R)) → σ[q](σ[p](R))": true, "R → σ[TRUE](R)": true,
		"σ[p ∧ q](R) → σ[p](σ[q](R))": false, "σ[p](R ⨯ S) → σ[p](R) ⨯ S if p reads R": false, "δ(δ(R)) → δ(R)": false,
		"R ⋈[p ∧ q] S → σ[p](R) ⋈[q] S if p reads R": false, "p ∧ q → q ∧ p": true, "R ⋈[p] S → σ[p](R ⨯ S)": false,
	} {
		if got := ruleOf(text).Repeats; got != want {
			t.Errorf("%s repeats: got %t", text, got)
		}
	}
}
