package benchmarks_test

import (
	"cmp"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"github.com/rellab-db/rellab"
	"github.com/rellab-db/rellab/benchmarks"
	"github.com/rellab-db/rellab/benchmarks/generate"
	"github.com/rellab-db/rellab/benchmarks/results"
	"github.com/rellab-db/rellab/internal/testing/testpostgres"
)

const awkwardTable = `CREATE TABLE "Odd name" ("A b" INTEGER PRIMARY KEY, note TEXT, price DECIMAL(6, 2), ratio DOUBLE, seen TIMESTAMP, tags INTEGER[], fine BOOLEAN);
	INSERT INTO "Odd name" VALUES (1, '', 1.50, 'NaN', '2024-02-29 01:02:03.5', [1], true), (2, NULL, NULL, 0.1, NULL, NULL, NULL), (3, E'a,"b"\n.quit\n\\.', -2, 1e300, '1999-01-01', [], false)`

const mixedQueries = `SELECT count(*) FROM t1, t2, t3, t4, t1 AS again
	WHERE t1.k2 = t2.k1 AND t2.k3 = t3.k2 AND t3.k4 = t4.k3 AND t4.k1 = again.k4 AND t1.a < 30 AND again.b < 30;
SELECT "A b", note, price, ratio, seen, fine, t1.a, t1.a FROM "Odd name" JOIN t1 ON t1.b = "A b" JOIN t2 ON t1.k2 = t2.k1;
SELECT t1.a, avg(t3.b) FROM t1 JOIN t2 ON t1.k2 = t2.k1 LEFT JOIN t3 ON t2.k3 = t3.k2 WHERE EXISTS (SELECT 1 FROM t4 WHERE t4.k1 = t1.k4) GROUP BY 1`

// runsEachOrder holds a system to the same rows as rellab's, and to each order of the first query.
func runsEachOrder(t *testing.T, name, url string) {
	db, config := small(t, mixedQueries)
	must(db.Exec(t.Context(), awkwardTable))
	config.Estimators, config.Enumerators, config.RunOn, config.Postgres = named("true"), enumerators("default", "random", "as-written"), []string{name}, url
	config.Hints, config.Repeats = true, 1
	run := must(benchmarks.Run(t.Context(), db, config))
	for _, r := range run.Results() {
		there := r.Elsewhere[0]
		if r.Status != results.OK || there.Status != results.OK || !(there.ExecMS > 0) || there.OtherOrder && r.Query == "q:1" || !(r.PError >= 1) {
			t.Errorf("%s under %s: %s %s, and %+v", r.Query, r.Label(), r.Status, r.Error, there)
		}
	}
	if own := run.Queries[0].Results[6]; own.Label() != name+" / own" || own.Elsewhere[0].PlanMS != 0 {
		t.Errorf("the last variant is %+v", own)
	}
	for _, p := range run.Queries[0].SubPlans {
		if p.Tables == "t2" && float64(p.Estimates[1]) != p.Rows || !(p.Estimates[1] >= 1) {
			t.Errorf("%s estimates %v for %s, which has %v rows", name, p.Estimates[1], p.Tables, p.Rows)
		}
	}
	for path, want := range map[string]string{
		"tables/end-to-end-" + name + ".tex": "improvement is over " + name + " / own", "systems.csv": "," + name + ",", "report.html": "not the same as injecting",
		"hints/5-true-as-written.sql": "Rows(t1 t2 #", "figures/error-by-joins.pdf": "%PDF",
	} {
		if !strings.Contains(string(must(os.ReadFile(filepath.Join(config.Out, path)))), want) {
			t.Errorf("%s lacks %q", path, want)
		}
	}
}

func TestPostgres(t *testing.T) {
	t.Parallel()
	url := testpostgres.URL(t)
	runsEachOrder(t, "postgres", url)
	conn, left := must(pgx.Connect(t.Context(), url)), -1
	err := conn.QueryRow(t.Context(), "SELECT count(*) FROM pg_namespace WHERE nspname LIKE 'rellab%'").Scan(&left)
	if err = errors.Join(err, conn.Close(t.Context())); err != nil || left != 0 {
		t.Errorf("%d schemas are left: %v", left, err)
	}
	db, config := small(t, chainOfThree)
	config.Estimators, config.Postgres = named("postgres"), strings.Replace(url, testpostgres.Password, "wr0ng-one", 1)
	if _, err := benchmarks.Run(t.Context(), db, config); err == nil || strings.Contains(err.Error(), "wr0ng-one") {
		t.Errorf("a wrong password gives the error %v", err)
	}
}

func TestDuckDB(t *testing.T) {
	t.Parallel()
	if _, err := exec.LookPath(cmp.Or(os.Getenv("RELLAB_DUCKDB"), "duckdb")); err != nil {
		t.Skip(err)
	}
	runsEachOrder(t, "duckdb", "")
}

func tableNamed(run *results.Run, name string) results.Table {
	return run.Tables()[slices.IndexFunc(run.Tables(), func(t results.Table) bool { return t.Name == name })]
}

func TestAblationSaysWhatFiredInstead(t *testing.T) {
	db, config := small(t, "SELECT count(*) FROM t1, t2 WHERE t1.k2 = t2.k1 AND t1.a < 5")
	config.Estimators, config.Enumerators = named("default"), enumerators("default")
	config.RuleSets = []benchmarks.RuleSet{benchmarks.Without(), benchmarks.Without("push-filter-into-join"), benchmarks.Without("topic:selections", "order-joins"), benchmarks.Without("runtime-filters", "block-skipping")}
	run := must(benchmarks.Run(t.Context(), db, config))
	rows, all := tableNamed(run, "ablation").Rows, run.Results()
	if rows[0][1] != "0" || rows[0][4] == "0" || rows[0][5] == "nothing" || rows[1][1] != "1" || !(all[3].TrueCost != all[0].TrueCost) || all[3].Checksum != all[0].Checksum {
		t.Errorf("the table is %q", rows)
	}
	// Two tables have one order, however often it is drawn.
	if all[0].RandomPlans != 1 || all[0].Rank > 2 || !(all[0].ExecLowMS <= all[0].ExecMS && all[0].ExecMS <= all[0].ExecHighMS) {
		t.Errorf("%+v", all[0])
	}
}

func TestEstimatesAfterInserts(t *testing.T) {
	db, config := small(t, "SELECT count(*) FROM a JOIN t1 ON a.x = t1.a")
	must(db.Exec(t.Context(), "CREATE TABLE a AS SELECT n AS x FROM generate_series(1, 50) s(n)"))
	config.Estimators, config.Inserts = named("default", "true"), "INSERT INTO a SELECT 7 FROM generate_series(1, 950)"
	run := must(benchmarks.Run(t.Context(), db, config))
	before, after := run.Queries[0].SubPlans[0], run.AfterInserts.Queries[0].SubPlans[0]
	if before.Rows != 50 || after.Rows != 1000 || results.QError(float64(after.Estimates[0]), 1000) > 1.01 || !run.AfterInserts.Setup.Statistics[0].Bytes.Known() {
		t.Errorf("before %+v, after %+v", before, after)
	}
	if rows := tableNamed(run, "estimators-after-inserts").Rows; len(rows) != 2 || rows[1][2] != "1" {
		t.Errorf("the table is %q", rows)
	}
}

func TestEstimatesWithIDs(t *testing.T) {
	db, config := small(t, chainOfThree)
	var counts strings.Builder
	must(0, benchmarks.WriteLines(t.Context(), db, config, &counts, benchmarks.Lines{Counts: true, IDs: true}))
	lines, path := strings.Split(strings.TrimSpace(counts.String()), "\n"), filepath.Join(t.TempDir(), "estimates")
	slices.Reverse(lines)
	config.Estimators, config.Enumerators, config.Repeats = []benchmarks.Estimator{benchmarks.FromFile("mine", path)}, enumerators("default"), -1
	// table writes the lines again below a header, with $1 for the id and $2 for the rows.
	table := func(header, line string) string {
		return header + regexp.MustCompile(`(?m)^([a-d]\w+)\t(\w+)$`).ReplaceAllString(strings.Join(lines, "\n"), line)
	}
	for content, want := range map[string]string{
		strings.Join(lines, "\n"):                                              "",
		table(",id,estimate\n", "7,$1,$2.0"):                                   "",
		table("Rows;sql;ID\n", "$2;\"a;\nb\";$1"):                              "",
		strings.TrimSuffix(table("[", `{"id": "$1", "rows": $2},`), ",") + "]": "",
		table("id,mine,yours\n", "$1,$2,1"):                                    "name the one with the estimates rows",
		table("id,rows\n", "$1,$2,5"):                                          "but line 2 has 3",
		table("", "$1 $2\n$1 0.5"):                                             "2 estimates that differ",
		"My run\r\nid;rows\r\n;\r\n" + strings.ToUpper(strings.ReplaceAll(strings.Join(lines, "\r\n"), "\t", ";")): "",
		strings.Join(lines[1:], "\n"):           "no estimate for the sub-plan t1 t2 t3 of q",
		strings.Join(lines, "\n") + "\n12\n":    "estimates:7: expected a sub-plan's id",
		strings.Join(lines, "\n") + " or fewer": "estimates:6: expected one number",
	} {
		must(0, os.WriteFile(path, []byte(content), 0o600))
		run, err := benchmarks.Run(t.Context(), db, config)
		if want == "" && (err != nil || run.Results()[0].QErrorMax != 1) || want != "" && (err == nil || !strings.Contains(err.Error(), want)) {
			t.Errorf("%q gives the error %v, want %q", content, err, want)
		}
	}
}

func TestTwoColumnsOfATableOnOneKey(t *testing.T) {
	db, config := small(t, "SELECT count(*) FROM person JOIN post ON id = owner AND id = editor")
	must(db.Exec(t.Context(), `CREATE TABLE person AS SELECT n AS id FROM generate_series(0, 999) s(n);
		CREATE TABLE post AS SELECT 999 / n AS owner, CASE WHEN n % 2 = 0 THEN 999 / n ELSE 500 END AS editor FROM generate_series(1, 5000) s(n)`))
	config.Estimators, config.Enumerators = named("default"), enumerators("default")
	if r := must(benchmarks.Run(t.Context(), db, config)).Results()[0]; !(r.QErrorMax < 1.5) {
		t.Errorf("the q-error is %v", r.QErrorMax)
	}
}

// The fingerprint is the one that the first release gives, and a comparison with its runs depends on it.
func TestFingerprintsStay(t *testing.T) {
	db := must(rellab.Open())
	joins := generate.DefaultJoins
	joins.Shapes, joins.Tables, joins.Rows, joins.Seed = []generate.Shape{"chain"}, 3, 500, 1
	queries := must(joins.Create(db))
	run := must(benchmarks.Run(t.Context(), db, benchmarks.Config{Queries: queries, Estimators: named("default"), Enumerators: enumerators("default"), Repeats: -1}))
	if run.Setup.Fingerprint != "c235adb6fcf408327c112dd5d5c81bd6" {
		t.Errorf("the fingerprint is %s", run.Setup.Fingerprint)
	}
}
