package rellab_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/rellab-db/rellab"
	"github.com/rellab-db/rellab/internal/testing/testrows"
	rb "github.com/rellab-db/rellab/relbuilder"
)

const hintTables = `
CREATE TABLE r AS SELECT n AS a, n % 7 AS b FROM generate_series(1, 1000) g(n);
CREATE TABLE s AS SELECT n % 100 AS a, n % 10 AS c FROM generate_series(1, 300) g(n);
CREATE TABLE t AS SELECT n AS c FROM generate_series(1, 5) g(n);`

func TestHints(t *testing.T) {
	const query = "SELECT count(*) FROM r, s, t WHERE r.a = s.a AND s.c = t.c"
	db := check(rellab.Open())
	check(db.Exec(ctx, hintTables))
	operators := regexp.MustCompile(`\w+Join|Scan \w+`)
	for _, engine := range []string{"phases", "memo"} {
		check(db.Exec(ctx, "SET engine = "+engine))
		for text, want := range map[string]string{
			"/*+ Leading((t r) s) */ " + query:                                   "InnerJoin CrossJoin Scan t Scan r Scan s",
			"/*+ leading((t (S r))) */ " + query:                                 "InnerJoin Scan t InnerJoin Scan s Scan r",
			query + " /*+ Leading(r s t) */":                                     "InnerJoin InnerJoin Scan r Scan s Scan t",
			"/*+ Leading(t (s r)) MergeJoin(r s) */" + query:                     "InnerJoin Scan t MergeJoin Scan s Scan r",
			"/*+ BROADCAST(nowhere) HashJoin(r, s) MergeJoin(r s t) */ " + query: "MergeJoin InnerJoin Scan r Scan s Scan t",
		} {
			plan := check(db.Explain(ctx, db.SQL(text), rellab.ExplainOptions{}))
			if got := strings.Join(operators.FindAllString(plan, -1), " "); got != want {
				t.Errorf("%s\n%s", text, plan)
			}
			if rows := check(rellab.Collect[int64](ctx, db, db.SQL(text))); rows[0] != 150 {
				t.Errorf("%s gives %v", text, rows)
			}
		}
	}
	outer := "SELECT /*+ Leading(s t r) */ count(*) FROM r LEFT JOIN s USING (a) JOIN t ON coalesce(s.c, 1) = t.c"
	if rows := check(rellab.Collect[int64](ctx, db, db.SQL(outer))); rows[0] != 150+901 {
		t.Errorf("an order that is not legal gives %v", rows)
	}
	for hint, want := range map[string]string{
		"Leading(r ss)": `did you mean "s"`, "Leading(r s": "never closed", "Leading(r)": "two or more", "Leading(r r)": "twice", "Rows(r s 10)": "Rows takes",
		"Rows(r #nan)": "Rows takes", "NestLoop(r)": "two or more", "Leading(r s) HashJoin(s t)": "no plan joins both", `Rows(r "")`: "Rows takes",
	} {
		if _, err := db.SQL("/*+ " + hint + " */ " + query).Build(); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: got %v, want %q", hint, err, want)
		}
	}
}

func TestNestLoopHint(t *testing.T) {
	db := check(rellab.Open())
	check(db.Exec(ctx, hintTables))
	for _, engine := range []string{"phases", "memo"} {
		check(db.Exec(ctx, "SET engine = "+engine))
		for _, query := range []string{
			"SELECT r.a, c FROM r JOIN s ON r.a = s.a",
			"SELECT r.a, c FROM r JOIN s ON nullif(r.b, 1) IS NOT DISTINCT FROM nullif(s.c, 2) AND r.a < s.a",
			"SELECT r.a, c FROM r JOIN s ON r.a = s.a AND 6 / (r.a - s.a + 1) > s.c",
			"SELECT r.a, c FROM r LEFT JOIN s ON r.a = s.a",
			"SELECT r.a FROM r WHERE EXISTS (SELECT * FROM s WHERE s.a = r.a)",
		} {
			hinted := "/*+ NestLoop(r s) */ " + query
			if plan := check(db.Explain(ctx, db.SQL(hinted), rellab.ExplainOptions{})); strings.Contains(plan, "(hash") {
				t.Errorf("%s\n%s", hinted, plan)
			}
			if got, want := check(testrows.Sorted(ctx, db, hinted)), check(testrows.Sorted(ctx, db, query)); got != want {
				t.Errorf("%s gives %.200s, want %.200s", hinted, got, want)
			}
		}
	}
}

func Example_hints() {
	db := check(rellab.Open())
	check(db.Exec(ctx, hintTables))
	b := db.Builder()
	plan := b.Scan("r").
		Join(rb.Inner, b.Scan("s"), rb.Col("r.a").Eq(rb.Col("s.a"))).
		Join(rb.Inner, b.Scan("t"), rb.Col("s.c").Eq(rb.Col("t.c"))).
		Project(rb.Col("b")).
		Hint("Leading((r s) t) Rows(r s #40000)")
	fmt.Print(check(db.Explain(ctx, plan, rellab.ExplainOptions{})))
	// Output:
	// Project r.b  (~20000 rows)
	// └─ InnerJoin ON s.c = t.c  (hash, builds right, ~20000 rows)
	//    ├─ InnerJoin ON r.a = s.a  (hash, builds right, ~40000 rows)
	//    │  ├─ Scan r [a, b]  (~1000 rows)
	//    │  └─ Scan s [a, c]  (~300 rows)
	//    └─ Scan t [c]  (~5 rows)
}
