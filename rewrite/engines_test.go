package rewrite_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/rellab-db/rellab"
	"github.com/rellab-db/rellab/adapter/memory"
	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/catalog"
	"github.com/rellab-db/rellab/function/native"
	"github.com/rellab-db/rellab/internal/sample"
	"github.com/rellab-db/rellab/rewrite"
	"github.com/rellab-db/rellab/rewrite/engine"
)

// derive optimizes a query, checks its rows, and returns the plan and the rules that fired.
func derive(t *testing.T, db *rellab.DB, optimizer rewrite.Optimizer, query string) (plan string, fired []string) {
	t.Helper()
	written := planOf(t, db, query)
	optimized, err := optimizer.Optimize(t.Context(), written, engine.Options{Verify: true, Trace: func(step engine.Step) {
		fired = append(fired, step.Rule.Name)
	}})
	if err != nil {
		t.Fatal(err)
	}
	want, _ := rowsInOrder(t, written)
	got, err := rowsInOrder(t, optimized)
	if !algebra.IsOrdered(written) {
		slices.Sort(want)
		slices.Sort(got)
	}
	if err != nil || len(want) == 0 || !slices.Equal(got, want) {
		t.Errorf("%s\n%sgot %.200s, %v\nwant %.200s", query, algebra.Format(optimized), strings.Join(got, " "), err, strings.Join(want, " "))
	}
	return algebra.Format(optimized), fired
}

func TestOneRuleMovesOnlyTheFilter(t *testing.T) {
	plan, fired := derive(t, open(t, sample.Script), rewrite.Optimizer{Rules: []string{"push-filter-into-join"}},
		`SELECT b.id, b.title, b.publish_year, a.fname, a.lname FROM book AS b LEFT OUTER JOIN author a ON b.author_id = a.id
		WHERE b.publish_year > 1830 ORDER BY b.id LIMIT 5`)
	const want = `Sort b.id LIMIT 5
└─ Project b.id, b.title, b.publish_year, a.fname, a.lname
   └─ LeftJoin ON b.author_id = a.id
      ├─ Filter b.publish_year > 1830
      │  └─ Scan book AS b [id, title, price, publish_year, author_id]
      └─ Scan author AS a [id, fname, lname, birth]
`
	if plan != want || len(fired) != 1 {
		t.Errorf("after %v:\n%s", fired, plan)
	}
}

func TestTextbookDerivation(t *testing.T) {
	db := open(t, `CREATE TABLE A (a1 INTEGER, a2 INTEGER); CREATE TABLE B (b1 INTEGER, b2 INTEGER); CREATE TABLE C (a1 INTEGER, b1 INTEGER, c1 BIGINT, c2 INTEGER);
		INSERT INTO A VALUES (1,1), (1,2), (NULL,3); INSERT INTO B VALUES (2,1), (3,NULL); INSERT INTO C VALUES (1,2,4,0), (1,2,5,0), (NULL,3,4,0)`)
	rellab.RegisterFunction(db, native.Func1("f", func(x int64) bool { return x%2 == 0 }))
	plan, fired := derive(t, db, rewrite.Optimizer{Engine: rewrite.Textbook}, "SELECT A.a1 FROM A, B, C WHERE A.a1 = C.a1 AND B.b1 = C.b1 AND f(c1)")
	const steps = "split-filter push-filter-into-join reorder-leaves merge-filter-into-join push-project-into-join"
	const want = `Project A.a1
└─ InnerJoin ON A.a1 = C.a1
   ├─ Project C.a1
   │  └─ InnerJoin ON B.b1 = C.b1
   │     ├─ Project B.b1
   │     │  └─ Scan B [b1, b2]
   │     └─ Project C.a1, C.b1
   │        └─ Filter f(C.c1)
   │           └─ Scan C [a1, b1, c1, c2]
   └─ Project A.a1
      └─ Scan A [a1, a2]
`
	if plan != want || strings.Join(slices.Compact(fired), " ") != steps {
		t.Errorf("after %v:\n%s", fired, plan)
	}
}

// register makes a table of a query's rows, as change describes it.
func register(t *testing.T, db *rellab.DB, name, query string, change func(*catalog.Table)) {
	if _, err := db.Exec(t.Context(), "CREATE TABLE rows_of_"+name+" AS "+query); err != nil {
		t.Fatal(err)
	}
	var table catalog.Table
	algebra.Walk(planOf(t, db, "SELECT * FROM rows_of_"+name), func(r algebra.Rel) {
		if scan, ok := r.(*algebra.Scan); ok {
			table = *scan.Table
		}
	})
	table.Name = name
	change(&table)
	if err := db.RegisterTable(&table); err != nil {
		t.Fatal(err)
	}
}

func TestMemoUsesOrders(t *testing.T) {
	db := openTables(t)
	byFirstColumn := func(table *catalog.Table) { table.Order = []catalog.OrderKey{{Column: 0}} }
	register(t, db, "p", "SELECT nullif(n / 2, 0) AS id, n % 7 AS v FROM generate_series(1, 200000) g(n) ORDER BY 1", byFirstColumn)
	register(t, db, "q", "SELECT n AS id, n % 5 AS w FROM generate_series(1, 100000) g(n) ORDER BY 1", byFirstColumn)
	for query, want := range map[string]struct {
		operators []string
		sorts     bool
	}{
		"SELECT q.id, sum(v + w) FROM p JOIN q ON p.id = q.id GROUP BY q.id ORDER BY q.id": {[]string{"MergeJoin", "SortedAggregate"}, false},
		"SELECT id FROM p WHERE v > 2 ORDER BY id":                                         {nil, false},
		"SELECT id FROM p ORDER BY id LIMIT 3 OFFSET 150000":                               {[]string{"Limit 3"}, false},
		"SELECT min(id) FROM p":                                                            {[]string{"Limit 1"}, false},
		"SELECT max(id) FROM p":                                                            {[]string{"Aggregate"}, false},
		"SELECT id FROM p ORDER BY id NULLS FIRST":                                         {nil, true},
		"SELECT id FROM q ORDER BY id DESC":                                                {nil, true},
	} {
		plan, _ := derive(t, db, rewrite.Optimizer{Engine: rewrite.Memo}, query)
		lacks := func(operator string) bool { return !strings.Contains(plan, operator) }
		if slices.ContainsFunc(want.operators, lacks) || lacks("Sort ") == want.sorts {
			t.Errorf("%s\n%s", query, plan)
		}
	}
}

// server is another engine, which runs all but projections. It runs a plan as soon as it is asked for a table.
type server struct{ t *testing.T }

// hosted hides that its source is in memory, so its rows cost something to fetch.
type hosted struct {
	catalog.Source
	server server
}

func (h hosted) Runner() algebra.Runner { return h.server }

func (server) Runs(r algebra.Rel) bool { return !algebra.Is[*algebra.Project](r) }

func (s server) Table(plan algebra.Rel) *catalog.Table {
	chunks, err := chunksOf(s.t, plan)
	if err != nil {
		s.t.Fatal(err)
	}
	table, err := memory.FromChunks("remote", algebra.Fields(plan.Props().Output), chunks...)
	if err != nil {
		s.t.Fatal(err)
	}
	table.Source = hosted{table.Source, s}
	return table
}

func TestMemoGivesWorkToASource(t *testing.T) {
	db := openTables(t)
	register(t, db, "far", "SELECT * FROM many", func(table *catalog.Table) { table.Source = hosted{table.Source, server{t}} })
	plan, _ := derive(t, db, rewrite.Optimizer{Engine: rewrite.Memo}, "SELECT b, n FROM r JOIN (SELECT a, count(*) AS n FROM far WHERE m > 2 GROUP BY a) x USING (a)")
	if !strings.Contains(plan, "Scan remote") || !strings.Contains(plan, "Scan r ") || strings.Contains(plan, "Aggregate") {
		t.Errorf("the server does not group:\n%s", plan)
	}
}

func TestMemoWithEveryRule(t *testing.T) {
	var names []string
	for _, rule := range rewrite.Rules() {
		names = append(names, rule.Name)
	}
	derive(t, openTables(t), rewrite.Optimizer{Engine: rewrite.Memo, Rules: names}, "SELECT b FROM r LEFT JOIN s ON r.a = s.a WHERE c > 0")
}

func TestSettings(t *testing.T) {
	db := openTables(t)
	for statement, problem := range map[string]string{
		"SET engine = memo; SET join_order = 'left-deep'; SET rules = 'commute-join'; SELECT * FROM r, s": "",
		"SET engine = volcano":      "there are phases, memo and textbook",
		"SET join_order = fastest":  "greedy",
		"SET rules = 'comute-join'": `did you mean "commute-join"`,
		"RESET engine; SET rules = 'split-filter, merge-filters'; SELECT * FROM r WHERE a > 1 AND b > 1": "cycles through merge-filters, split-filter",
	} {
		if _, err := db.Exec(t.Context(), statement); (err == nil) != (problem == "") || err != nil && !strings.Contains(err.Error(), problem) {
			t.Errorf("%s: %v", statement, err)
		}
	}
	if db.SetOptimizer(rewrite.Optimizer{Extra: []engine.Rule{{Name: "nothing"}}}) == nil {
		t.Error("a rule without a pattern is taken")
	}
}

func TestSubqueryThatNoRowReachesDoesNotFail(t *testing.T) {
	db := openTables(t)
	for _, query := range []string{
		"SELECT (SELECT max(6 / c) FROM s) FROM e", "SELECT a IN (SELECT 6 / c FROM s) FROM r WHERE a > 9",
		"SELECT a FROM r WHERE a > 9 AND NOT EXISTS (SELECT * FROM (SELECT 6 / c AS y FROM s) x WHERE y = r.a)",
		"SELECT a FROM r WHERE a + b > 9 AND b = (SELECT max(6 / c) FROM s)",
	} {
		if _, err := db.Exec(t.Context(), query); err != nil {
			t.Errorf("%s: %v", query, err)
		}
	}
	if _, err := db.Exec(t.Context(), "SELECT (SELECT max(6 / c) FROM s) FROM r"); err == nil {
		t.Error("a subquery that a row reaches does not fail")
	}
}
