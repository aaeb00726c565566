package export_test

import (
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"go/format"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/rellab-db/rellab"
	"github.com/rellab-db/rellab/export"
	"github.com/rellab-db/rellab/internal/sample"
	"github.com/rellab-db/rellab/internal/testing/sqlgen"
	"github.com/rellab-db/rellab/internal/testing/testrows"
)

func open(scripts ...string) *rellab.DB {
	db, err := rellab.Open()
	for i := 0; i < len(scripts) && err == nil; i++ {
		_, err = db.Exec(context.Background(), scripts[i])
	}
	if err != nil {
		panic(err)
	}
	return db
}

func ExampleAlgebra() {
	plan, _ := open(sample.Script).SQL("SELECT title FROM book JOIN author a ON author_id = a.id WHERE price < 10").Build()
	text, _ := export.Algebra(plan)
	formula, _ := export.LaTeX(plan.Inputs()[0].Inputs()[0])
	fmt.Print(text, formula)
	// Output:
	// bags;
	// π title (σ price < 10 (book ⨝ author_id = a.id (ρ a (author))))
	// (\text{book}\;\allowbreak \bowtie_{\text{author\_id}\,=\,\text{a.id}}\;\allowbreak \rho_{\text{a}}\allowbreak (\text{author}))
}

// unusual has what generated queries lack.
var unusual = []string{
	`SELECT 1 AS "select", 'it''s` + "\n" + `é' AS "a b", NULL AS x, 2147483647::BIGINT + 1 AS x, 1.5::REAL AS "σ", 7 / 2 AS h, -(-1) AS m`,
	"SELECT count(*) FROM (SELECT 1 FROM book UNION ALL SELECT 2 FROM author) u, (VALUES (1), (2)) v",
	"SELECT INTERVAL '3' DAY / 2 AS i, birth + INTERVAL '1' DAY AS d, 'NaN'::DOUBLE AS n, X'00ff' AS b, id & 3 AS bits, lname ILIKE 'h%' AS l FROM author",
	"SELECT x, n, ({'a': id, 'b': [1, 2]}).a AS f, {'q': 1} AS s FROM author, unnest(ARRAY[id, 2]) WITH ORDINALITY u(x, n)",
	"WITH RECURSIVE n(id) AS (SELECT 1 UNION ALL SELECT n.id + 1 FROM n, book WHERE n.id = book.id) SELECT a.id, b.id FROM n a, n b WHERE a.id = b.id + 1",
	"SELECT id, sum(id) OVER (ORDER BY author_id GROUPS 1 PRECEDING EXCLUDE TIES) AS s, lag(nullif(id, 2) IGNORE NULLS) OVER (ORDER BY id) AS l FROM book",
	"SELECT id, sum(price) OVER (ORDER BY publish_year RANGE BETWEEN 10 PRECEDING AND CURRENT ROW) AS s FROM book TABLESAMPLE BERNOULLI (60) REPEATABLE (3)",
	"SELECT id, ARRAY(SELECT title FROM book WHERE author_id = a.id ORDER BY price DESC, id) AS t, ARRAY(SELECT 1 WHERE false) AS e FROM author a",
	"SELECT ARRAY(SELECT price FROM book ORDER BY title LIMIT 4) AS p, ARRAY(SELECT DISTINCT author_id FROM book ORDER BY 1 DESC) AS a",
	"SELECT id, count(*) OVER (RANGE UNBOUNDED PRECEDING EXCLUDE CURRENT ROW) AS n, max(id) OVER (ORDER BY author_id RANGE UNBOUNDED PRECEDING EXCLUDE GROUP) AS m FROM book",
	"SELECT id, nth_value(nullif(id, 2), 2) IGNORE NULLS OVER (ORDER BY id ROWS 3 PRECEDING) AS n, lead(nullif(id, 4), 1, 0) IGNORE NULLS OVER (ORDER BY id) AS l FROM book",
	"SELECT grouping(author_id, publish_year) AS g, string_agg(title, '/' ORDER BY title DESC) AS t FROM book GROUP BY CUBE (author_id, publish_year)",
	"SELECT STREAM sum(n) AS n, max(window_start) AS w FROM (SELECT window_start, window_time, count(*) AS n FROM TABLE(HOP(TABLE orders, DESCRIPTOR(rowtime), " +
		"INTERVAL '30' MINUTE, INTERVAL '1' HOUR, INTERVAL '5' MINUTE)) GROUP BY window_start, window_time) GROUP BY TUMBLE(window_time, INTERVAL '1' DAY)",
	"SELECT productId, SESSION_END(rowtime, INTERVAL '5' MINUTE) AS e FROM orders GROUP BY productId, SESSION(rowtime, INTERVAL '5' MINUTE)",
	"SELECT STREAM o.orderId, s.rowtime FROM orders o LEFT JOIN shipments s ON o.orderId = s.orderId AND s.rowtime BETWEEN o.rowtime AND o.rowtime + INTERVAL '1' HOUR",
	"SELECT STREAM s.orderId, o.units FROM shipments s LEFT JOIN orders FOR SYSTEM_TIME AS OF s.rowtime AS o ON s.orderId = o.orderId + 1 AND o.units > 1",
	"SELECT id FROM s.book WHERE id NOT IN (SELECT author_id FROM book) OR id = (SELECT max(id) FROM author WHERE id < s.book.id)",
}

const schemas = "CREATE SCHEMA s; CREATE TABLE s.book AS SELECT id + 2 AS id FROM book"

var stages = []rellab.Stage{rellab.Logical, rellab.Optimized}

func requireRoundTrip(t *testing.T, db *rellab.DB, query string) (compared bool) {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Second)
	defer cancel()
	want, err := testrows.Sorted(ctx, db, query)
	if err != nil {
		return false
	}
	for _, stage := range stages {
		text, err := db.Explain(ctx, db.Relation("", "", query), rellab.ExplainOptions{Stage: stage, Format: "algebra"})
		got := ""
		if err == nil {
			got, err = testrows.Sorted(ctx, db, text)
		}
		if err != nil && !sqlgen.IsExcusable(err) || err == nil && got != want {
			t.Fatalf("%s\n%s\n got %.300s, %v\nwant %.300s", query, text, got, err, want)
		}
	}
	return true
}

func TestAlgebraReadsBack(t *testing.T) {
	db := open(sample.Script, schemas)
	for _, query := range unusual {
		if !requireRoundTrip(t, db, query) {
			t.Errorf("%s does not run", query)
		}
	}
	compared := 0
	for seed := range uint64(25) {
		setup, queries := sqlgen.Case(seed)
		db := open(setup...)
		for _, query := range queries {
			if requireRoundTrip(t, db, query) {
				compared++
			}
		}
	}
	if compared < 1000 {
		t.Errorf("only %d queries were compared", compared)
	}
}

// TestGoBuildsThePlan compiles one program with the function of each query, and lets it print their plans.
func TestGoBuildsThePlan(t *testing.T) {
	db := open(sample.Script, schemas)
	program := `package main
import ("context"; "fmt"; "github.com/rellab-db/rellab"; rb "github.com/rellab-db/rellab/relbuilder"; "github.com/rellab-db/rellab/vector")
var plans []func(*rb.Builder) rb.Rel
func main() {
	db, _ := rellab.Open()
	db.Exec(context.Background(), ` + fmt.Sprintf("%q", sample.Script+";"+schemas) + `)
	for _, plan := range plans {
		text, err := db.Explain(context.Background(), plan(db.Builder()), rellab.ExplainOptions{Stage: rellab.Logical, Format: "algebra"})
		fmt.Print(text, "\x00", err, "\x00")
	}
}
`
	for _, query := range unusual {
		text, err := db.Explain(t.Context(), db.SQL(query), rellab.ExplainOptions{Format: "go"})
		if err != nil {
			t.Fatal(err)
		}
		if formatted, err := format.Source([]byte(text)); string(formatted) != text {
			t.Errorf("gofmt would change the program for %s (%v):\n%s\n%s", query, err, text, formatted)
		}
		_, function, _ := strings.Cut(text[:strings.Index(text, "\n\nfunc main")], "func plan")
		program += "func init() { plans = append(plans, func" + function + ") }\n"
	}
	path := filepath.Join(t.TempDir(), "main.go")
	if err := os.WriteFile(path, []byte(program), 0o600); err != nil {
		t.Fatal(err)
	}
	output, err := exec.CommandContext(t.Context(), "go", "run", path).CombinedOutput()
	results := strings.Split(string(output), "\x00")
	if err != nil || len(results) != 2*len(unusual)+1 {
		t.Fatalf("%v\n%s", err, output)
	}
	for i, query := range unusual {
		want, _ := testrows.Sorted(t.Context(), db, query)
		if got, err := testrows.Sorted(t.Context(), db, results[2*i]); got != want {
			t.Errorf("%s: %s\n got %s, %v\nwant %s", query, results[2*i+1], got, err, want)
		}
	}
}

func TestTextStaysText(t *testing.T) {
	db := open(sample.Script)
	explain := func(format string) string {
		text, err := db.Explain(t.Context(), db.SQL(`SELECT id AS "a_{b}" FROM book WHERE title = '<b>&"\input$'`), rellab.ExplainOptions{Format: format})
		if err != nil {
			t.Fatal(err)
		}
		return text
	}
	var shown string
	for decoder := xml.NewDecoder(strings.NewReader(explain("svg"))); ; {
		token, err := decoder.Token()
		if text, ok := token.(xml.CharData); ok {
			shown += string(text)
		} else if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			t.Fatal(err)
		}
	}
	for text, want := range map[string]string{shown: `'<b>&"\input$'`, explain("dot"): `'<b>&\"\\input$'`, explain("latex"): `\&"\textbackslash{}input\$'}`} {
		if !strings.Contains(text, want) {
			t.Errorf("no %s in\n%s", want, text)
		}
	}
}
