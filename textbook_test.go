package rellab_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/rellab-db/rellab"
	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/export"
	"github.com/rellab-db/rellab/internal/testing/sqlgen"
	"github.com/rellab-db/rellab/internal/testing/testrows"
	"github.com/rellab-db/rellab/rewrite"
)

var textbookCases = flag.Uint64("textbook-cases", 3, "the generated databases on which each step of the textbook engine is run")

func byTheBook(t *testing.T, db *rellab.DB, query string) *rellab.Derivation {
	t.Helper()
	d := check(db.Derive(ctx, db.Relation("", "", query)))
	if err := d.SetEngine(rewrite.Textbook); err != nil {
		t.Fatal(err)
	}
	if err := d.Optimize(ctx); err != nil {
		t.Fatalf("%s\n%v", query, err)
	}
	return d
}

// requireSameRows runs each step as it is, and as it is printed, against the plan as written. It returns the rules that fired.
func requireSameRows(t *testing.T, db *rellab.DB, query string) (fired []string) {
	t.Helper()
	check(db.Exec(ctx, "SET optimizer = off"))
	want, err := testrows.Sorted(ctx, db, query)
	if err != nil {
		return nil
	}
	for _, step := range byTheBook(t, db, query).Steps[1:] {
		if err := algebra.Verify(step.Plan); err != nil {
			t.Fatalf("%s\nafter %s: %v", query, step.Rule.Name, err)
		}
		text := check(export.Algebra(step.Plan))
		if got, err := testrows.Sorted(ctx, db, text); err != nil && !sqlgen.IsExcusable(err) || err == nil && got != want {
			t.Fatalf("%s\nafter %s\n%s got %.300s, %v\nwant %.300s", query, step.Rule.Name, text, got, err, want)
		}
		fired = append(fired, step.Rule.Name)
	}
	return fired
}

func TestTextbookDerivationsOfACourse(t *testing.T) {
	db := library()
	for _, c := range []struct{ query, rules, result string }{
		{
			"SELECT p.name FROM products p, shipments s, orders o WHERE p.name = 'Beer' AND o.productId = p.productId AND o.orderId = s.orderId",
			"split-filter push-filter-into-join reorder-leaves merge-filter-into-join push-project-into-join",
			"π p.productId, name (σ name = 'Beer' (ρ p (products))) ⨝ o.productId = p.productId",
		}, {
			"SELECT 1 FROM products p, shipments s, orders o WHERE 100 / units > unitPrice AND o.productId = p.productId AND o.orderId = s.orderId",
			"reorder-leaves merge-filter-into-join push-project-into-join", "⨝ o.orderId = s.orderId",
		}, {
			"SELECT * FROM author a LEFT JOIN book b ON a.id = author_id AND price > 10 AND lname <> 'Dumas'",
			"push-join-condition", "⟕ a.id = author_id ∧ lname ≠ 'Dumas' (σ price > 10 (ρ b (book)))",
		}, {
			"SELECT lname, count(*) AS n FROM author a JOIN book ON a.id = author_id GROUP BY lname HAVING count(*) > 1 AND lname <> 'Hugo'",
			"split-filter push-filter-into-aggregate push-filter-into-join push-project-into-aggregate push-project-into-join",
			"σ n > 1 ( γ lname; count(*) → n ( π lname (π a.id, lname (σ lname ≠ 'Hugo' (ρ a (author)))",
		}, {
			"SELECT * FROM author a LEFT JOIN book ON a.id = author_id WHERE price > 10",
			"outer-to-inner push-filter-into-join", "ρ a (author) ⨝ a.id = author_id (σ price > 10 (book))",
		}, {
			"SELECT * FROM author a WHERE NOT EXISTS (SELECT * FROM book WHERE author_id = a.id)",
			"pull-correlated-filter", "ρ a (author) ▷ author_id = a.id book",
		}, {
			"SELECT * FROM (SELECT deptno FROM emps UNION SELECT deptno FROM depts) u WHERE deptno > 10",
			"push-filter-into-union push-filter-into-project", "π deptno (σ deptno > 10 (emps)) ∪ π deptno (σ deptno > 10 (depts))",
		}, {
			"σ deptno > 10 (π deptno, gender σ empno > 100 emps ÷ π gender σ name = 'Wilma' emps)",
			"push-filter-into-division merge-filters", "π deptno, gender (σ empno > 100 ∧ deptno > 10 (emps)) ÷ π gender (σ name = 'Wilma' (emps))",
		},
		{"SELECT * FROM book WHERE price > 9 AND id > 1", "", "σ price > 9 ∧ id > 1 (book)"},
	} {
		fired := strings.Join(slices.Compact(requireSameRows(t, db, c.query)), " ")
		result := strings.Join(strings.Fields(check(export.Algebra(byTheBook(t, db, c.query).Plan()))), " ")
		if fired != c.rules || !strings.Contains(result, c.result) {
			t.Errorf("%s\n%s\n%s", c.query, fired, result)
		}
	}
}

// randomProducts returns a query whose tables are listed in another order than that of their conditions.
func randomProducts(random *rand.Rand, tables int) string {
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	var from, where []string
	for i, alias := range random.Perm(tables) {
		from = append(from, fmt.Sprintf("t%d a%d", random.IntN(4), alias))
		where = append(where, fmt.Sprintf(pick("a%d.x < 4", "a%d.y IS NOT NULL", "9 / (a%d.x + 1) > 1", "a%d.y <> 7 OR a0.x = 1"), i))
		if i > 0 {
			where = append(where, fmt.Sprintf("a%d.x %s a%d.y", i, pick("=", "=", "<"), random.IntN(i)))
		}
	}
	return "SELECT a0.x, a1.y FROM " + strings.Join(from, ", ") + " WHERE (" + strings.Join(where, ") AND (") + ")"
}

func TestEveryTextbookStepKeepsTheRows(t *testing.T) {
	var fired []string
	for seed := range *textbookCases {
		setup, queries := sqlgen.Case(seed)
		db, random := check(rellab.Open()), rand.New(rand.NewPCG(seed, 1))
		for i, rows := range []int{7, 2, 5, 4} {
			setup = append(setup, fmt.Sprintf("CREATE SCHEMA IF NOT EXISTS n; CREATE TABLE n.t%d AS SELECT n / 2 AS x, nullif(n * 7 %% 5, 3) AS y FROM generate_series(0, %d) g(n)", i, rows))
		}
		check(db.Exec(ctx, strings.Join(setup, ";")))
		for _, query := range queries {
			fired = append(fired, requireSameRows(t, db, query)...)
		}
		check(db.Exec(ctx, "SET schema = n"))
		for range 8 {
			fired = append(fired, requireSameRows(t, db, randomProducts(random, 3+random.IntN(3)))...)
			fired = append(fired, requireSameRows(t, db, randomJoins(random, 3+random.IntN(3)))...)
		}
	}
	t.Logf("%d steps", len(fired))
	if !slices.Contains(fired, "reorder-leaves") || slices.Contains(fired, "swap-filters") {
		t.Errorf("the rules that fired are %v", slices.Compact(slices.Sorted(slices.Values(fired))))
	}
}

// randomAlgebra returns an expression on sets with the columns a and b, which may divide.
func randomAlgebra(random *rand.Rand, depth int) string {
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	if depth == 0 {
		return pick("(π deptno → a, empno → b emps)", "(π productId → a, units → b orders)", "(ρ a ← id, b ← author_id π id, author_id book)", "(π id → a, 1 → b author)")
	}
	form := pick("(σ a > 2 ∧ b < 120 R)", "(R ∪ S)", "(R − S)", "(R ⨝ S)", "(R ⟕ S)", "(γ a; count(*) → b R)", "(π b → a, a → b R)",
		"(R ⨝ (S ÷ π b σ b = 1 S))", "(σ a > 1 (π b, a R ÷ π b σ a = 20 S) ⨯ π 4 → b depts)", "(π x.a, y.b σ x.b = y.a ∧ x.a > 1 (ρ x R ⨯ ρ y S))")
	return strings.NewReplacer("R", randomAlgebra(random, depth-1), "S", randomAlgebra(random, depth-1)).Replace(form)
}

func TestEveryTextbookStepKeepsTheRowsOfAlgebra(t *testing.T) {
	db, random, steps := library(), rand.New(rand.NewPCG(1, 2)), 0
	for range 10 * *textbookCases {
		query := randomAlgebra(random, 1+random.IntN(2))
		want := check(testrows.Sorted(ctx, db, query))
		if text := check(export.Algebra(check(db.Algebra(query).Build()))); check(testrows.Sorted(ctx, db, text)) != want {
			t.Errorf("%s\nis printed as\n%s", query, text)
		}
		steps += len(requireSameRows(t, db, query))
	}
	t.Logf("%d steps", steps)
}
