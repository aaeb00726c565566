package rellab_test

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/rellab-db/rellab"
	"github.com/rellab-db/rellab/export/sqltext"
	"github.com/rellab-db/rellab/internal/testing/testrows"
	rb "github.com/rellab-db/rellab/relbuilder"
	"github.com/rellab-db/rellab/vecexec"
)

// numbered joins n copies of a text in which # is the copy's number from 1, and @ the number before.
func numbered(n int, separator, text string) string {
	copies := make([]string, n)
	for i := range copies {
		copies[i] = strings.NewReplacer("#", strconv.Itoa(i+1), "@", strconv.Itoa(i)).Replace(text)
	}
	return strings.Join(copies, separator)
}

func thousandRows() *rellab.DB {
	db := check(rellab.Open())
	check(db.Exec(ctx, "CREATE TABLE t AS SELECT n AS a, n AS b, 'v' || n AS s FROM generate_series(0, 999) g(n)"))
	return db
}

func TestWhatProgramsGenerate(t *testing.T) {
	twice := "SELECT x.a, y.b FROM c@ x JOIN c@ y ON x.a = y.a"
	for name, c := range map[string][2]string{
		"IN list":    {"SELECT count(*) FROM t WHERE a IN (" + numbered(100_000, ",", "#") + ")", "999"},
		"OR":         {"SELECT count(*) FROM t WHERE " + numbered(10_000, " OR ", "a = # AND b < # + 1"), "999"},
		"sum":        {"SELECT max(" + numbered(10_000, " + ", "a") + ") FROM t", "9990000"},
		"texts":      {"SELECT max(length(" + numbered(10_000, " || ", "s") + ")) FROM t", "40000"},
		"UNION":      {"SELECT count(*) FROM (" + numbered(1000, " UNION ", "SELECT a FROM t WHERE b = #") + ") x", "999"},
		"columns":    {"CREATE TABLE w AS SELECT " + numbered(2000, ",", "a + # AS c#") + " FROM t; SELECT count(*) FROM w x NATURAL JOIN w y", "1000"},
		"VALUES":     {"SELECT count(*), max(y) FROM (VALUES " + numbered(100_000, ",", "(#, 'v#')") + ") v(x, y) JOIN t ON a = x", "999|v999"},
		"joins":      {"SELECT count(*) FROM t t0 " + numbered(200, " ", "JOIN t t# ON t#.a = t@.b"), "1000"},
		"subqueries": {"SELECT count(*) FROM t t0 " + numbered(200, " ", "WHERE EXISTS (SELECT 1 FROM t t# JOIN t ON t.a = t#.a AND t#.a = t@.b") + strings.Repeat(")", 200), "1000"},
		"CTEs":       {"WITH c0 AS (TABLE t), " + numbered(30, ",", "c# AS ("+twice+")") + " SELECT count(*) FROM c30", "1000"},
		"views":      {"CREATE VIEW c0 AS TABLE t;" + numbered(30, ";", "CREATE VIEW c# AS "+twice) + "; SELECT count(*) FROM c30", "1000"},
		"algebra":    {"R0 = t\n" + numbered(10_000, "\n", "R# = σ a ≠ -# (R@)") + "\nγ ; count(*) → n (R10000)", "1000"},
	} {
		if _, rows, err := testrows.Of(ctx, thousandRows(), c[0]); err != nil || strings.Join(rows, " ") != c[1] {
			t.Errorf("%s: %v, %.200v", name, rows, err)
		}
	}
}

func TestParsingStopsWithItsContext(t *testing.T) {
	ended, cancel := context.WithCancel(ctx)
	cancel()
	for _, text := range []string{"SELECT a FROM t", "π a t"} {
		if _, err := thousandRows().PrepareIn(ended, "", "", text); !errors.Is(err, context.Canceled) {
			t.Errorf("%s: %v", text, err)
		}
	}
}

func TestWritingSQLStopsWithItsContext(t *testing.T) {
	ended, cancel := context.WithCancel(ctx)
	cancel()
	if _, err := sqltext.WriteContext(ended, check(thousandRows().SQL("SELECT a + b FROM t").Build()), sqltext.Postgres); !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
}

func TestLongChainsOfCalls(t *testing.T) {
	db := thousandRows()
	filters, mixed := db.Builder().Scan("t"), db.Builder().Scan("t")
	for i := range 10_000 {
		filters = filters.Filter(rb.Col("a").Ne(2 * i))
	}
	for range 10_000 / 3 {
		mixed = mixed.Filter(rb.Col("a").Ge(1)).Project(rb.Col("a").Add(1).As("a")).Distinct()
	}
	for want, chain := range map[int64]rb.Rel{500: filters, 999: mixed} {
		if got, err := rellab.Collect[int64](ctx, db, chain.Aggregate(nil, rb.Count())); err != nil || got[0] != want {
			t.Errorf("got %v, %v; want %d", got, err, want)
		}
	}
	if _, err := db.Translate(ctx, mixed, sqltext.Postgres); err == nil || !strings.Contains(err.Error(), "within one another") {
		t.Error(err)
	}
}

func TestPastTheLimits(t *testing.T) {
	const many = 120_000
	db := thousandRows()
	within := func(before, middle, after string) string {
		return strings.Repeat(before, many) + middle + strings.Repeat(after, many)
	}
	for _, text := range []string{
		"SELECT " + within("(", "1", ")"), "SELECT " + within("NOT ", "TRUE", ""), "SELECT " + within("- ", "1", ""), "SELECT 1" + within("", "", "+1"),
		"SELECT " + within("abs(", "1", ")"), "SELECT 1" + within("", "", "::int"), "SELECT " + within("CASE WHEN TRUE THEN ", "1", " END"),
		"SELECT " + within("ARRAY[", "1", "]"), "SELECT NULL::int" + within("", "", "[]"), "SELECT NULL::" + within("STRUCT(a ", "int", ")"),
		within("SELECT (", "SELECT 1", ")"), within("SELECT * FROM (", "TABLE t", ") x"), within("WITH c AS (", "TABLE t", ") TABLE c"),
		"SELECT * FROM " + within("(", "t", ")"), "TABLE t" + within("", "", " EXCEPT TABLE t"), "SELECT 1 FROM t" + within("", "", " CROSS JOIN t"),
		within("EXPLAIN ", "TABLE t", ""), "SELECT 1 FROM t GROUP BY " + within("GROUPING SETS (", "a", ")"),
		within("σ a > 0 (", "t", ")"), "σ " + within("(", "a > 0", ")") + " t", "t" + within("", "", " − t"), within(`\select_{a > 0} `, "t;", ""),
	} {
		_, _, err := testrows.Of(ctx, db, text)
		if _, located := errors.AsType[*rellab.Error](err); !located || len(err.Error()) > 1000 {
			t.Errorf("%.40s: %.300v", text, err)
		}
	}
}

func TestRunawayQueriesEndAtTheLimit(t *testing.T) {
	db := thousandRows()
	check(db.Exec(ctx, "SET memory_limit = '8MB'"))
	for _, statement := range []string{
		"WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM r) SELECT count(*) FROM r",
		"WITH RECURSIVE r(n) AS (SELECT 1 UNION ALL SELECT n FROM r, t) SELECT count(*) FROM r",
		"WITH RECURSIVE r(s) AS (SELECT 'x' UNION SELECT s || s FROM r) SELECT count(*) FROM r",
		"SELECT count(*) FROM t x JOIN t y ON repeat(x.s, 30000) = repeat(y.s, 30000)",
		"SELECT array_agg(w.a) FROM t w, t x, t y, t z",
		"CREATE TABLE big AS SELECT w.a, x.s FROM t w, t x, t y, t z",
		"INSERT INTO t SELECT w.* FROM t w, t x, t y, t z",
	} {
		_, err := db.Exec(ctx, statement)
		if _, ok := errors.AsType[*vecexec.MemoryError](err); !ok {
			t.Errorf("%s: %v", statement, err)
		}
	}
	const large = " FROM t, (SELECT repeat(max(s), 1000000) AS text, string_split(repeat(max(s), 300000), 'v') AS list," +
		" ARRAY[string_split(repeat(max(s), 300000), 'v')] AS nested FROM t) large"
	check(db.Exec(ctx, "SET memory_limit = '100MB'"))
	for _, item := range []string{"max(repeat(s, 30000000 + a))", "max(replace(repeat(s, 3000), 'v', repeat(s, 30000)))", "string_agg(text)", "string_agg(s, text)", "array_agg(list)", "array_agg(nested)"} {
		_, err := db.Exec(ctx, "SELECT "+item+large)
		if _, ok := errors.AsType[*vecexec.MemoryError](err); !ok {
			t.Errorf("%s: %v", item, err)
		}
	}
	// What copies little of a large value is computed, a few rows at a time.
	if _, rows, err := testrows.Of(ctx, db, "SELECT count_if(substr(text, 4 * a + 1, 4) = 'v999'), sum(length(list[a + 2]))"+large); fmt.Sprint(rows) != "[1000|3000]" {
		t.Error(rows, err)
	}
	// A short list is small, however large the text that it was cut from.
	const cut = "SELECT len(array_agg(words)) FROM t, (SELECT string_split(left(text, 4), '9') AS words FROM (SELECT repeat(max(s), 3000000) AS text FROM t) x) y"
	if _, rows, err := testrows.Of(ctx, db, cut); fmt.Sprint(rows) != "[1000]" {
		t.Error(rows, err)
	}
	check(db.Exec(ctx, "SET memory_limit = '8MB'"))
	// A copy is no larger than what it reads, and tables do not count.
	if _, rows, err := testrows.Of(ctx, db, "CREATE TABLE big AS SELECT * FROM generate_series(1, 3000000); SELECT count(*) FROM big, t WHERE a = 0"); fmt.Sprint(rows) != "[3000000]" {
		t.Error(rows, err)
	}
}

// TestLargeBatchesAreMadeSmaller has queries of which a whole batch would take several times the limit.
func TestLargeBatchesAreMadeSmaller(t *testing.T) {
	db := thousandRows()
	check(db.Exec(ctx, "SET memory_limit = '20MB'"))
	const shared = " FROM t, (SELECT repeat(max(s), 20000) AS text FROM t) x, (SELECT array_agg(n) AS list FROM range(500, 10500) r(n)) y"
	for query, want := range map[string]string{
		"SELECT count(*) FROM t WHERE " + numbered(3000, " AND ", "a + b <> 4 * #"):                               "501",
		"SELECT count(*) FROM t WHERE " + numbered(3000, " OR ", "a + b = 4 * #"):                                 "499",
		"SELECT sum(CASE " + numbered(3000, " ", "WHEN a + b = 4 * # THEN 1") + " END) FROM t":                    "499",
		"SELECT max(greatest(" + numbered(5000, ",", "a + b + #") + ")) FROM t":                                   "6998",
		"SELECT count(*) FROM t x JOIN t y ON x.a = y.a AND " + numbered(3000, " AND ", "x.b + y.b <> 4 * #"):     "501",
		"SELECT sum(length(repeat(s, 20000))) FROM t":                                                             "77800000",
		"SELECT sum(length(lpad(s, 80000))) FROM t":                                                               "80000000",
		"SELECT count(try(repeat(s, 20000))) FROM t":                                                              "1000",
		"SELECT sum(length(s || text)), sum(length(CASE WHEN a > 0 THEN text ELSE s END))" + shared:               "80003890|79920002",
		"SELECT sum(length(replace(s, 'v', text)))" + shared:                                                      "80002890",
		"SELECT count_if(list > ARRAY[a])" + shared:                                                               "501",
		"SELECT count_if(a > ANY (list)), count_if(a <= ALL (list)), count_if(a * 0.5 + 1 = ANY (list))" + shared: "499|501|1",
		"SELECT sum(length(v)) FROM (SELECT s || text AS v" + shared + " ORDER BY a LIMIT 900) z":                 "72003490",
	} {
		expectRows(t, db, query, want)
	}
}

// TestLateLargeBatchesAreTakenInParts has queries that cannot start over, since they have delivered rows when the texts get long.
func TestLateLargeBatchesAreTakenInParts(t *testing.T) {
	db := openWith(`SET memory_limit = '20MB';
		CREATE TABLE t AS SELECT n, CASE WHEN n < 8192 THEN 1 WHEN n < 10230 THEN 20000 ELSE 1000000 END AS width FROM range(10240) r(n)`)
	const length = "length(repeat('x', width) || n % 10)"
	for query, want := range map[string]string{
		"SELECT n, " + length + " - width AS one FROM t":                                                                     "10240|10240|52423680",
		"SELECT n, 1 AS one FROM t WHERE " + length + " - width = n % 2":                                                     "5120|5120|26214400",
		"SELECT n, 1 AS one FROM (SELECT * FROM t LIMIT 10240) l WHERE " + length + " > width":                               "10240|10240|52423680",
		"SELECT n, 1 AS one FROM t JOIN range(10240) r(m) ON n = m AND length(repeat('x', width) || m % 10) - width = m % 2": "5120|5120|26214400",
	} {
		expectRows(t, db, "CREATE TABLE u AS "+query+"; SELECT count(DISTINCT n), sum(one), sum(n) FROM u", want)
		check(db.Exec(ctx, "DROP TABLE IF EXISTS u"))
	}
}

func TestManyExclusions(t *testing.T) {
	db := openWith(`CREATE TABLE t AS SELECT n, n * 0.5 AS d, CAST(n / 10.0 AS REAL) AS r, 'v' || n AS s FROM range(100) r(n);
		INSERT INTO t VALUES (NULL, NULL, NULL, NULL)`)
	for conjunct, want := range map[string]string{"n <> #": "80", "# <> n": "80", "d <> #": "80", "d <> #.25": "100", "s <> 'v#'": "80", "r <> CAST(#.5 AS REAL)": "91"} {
		expectRows(t, db, "SELECT count(*) FROM t WHERE "+numbered(20, " AND ", conjunct), want)
	}
}
