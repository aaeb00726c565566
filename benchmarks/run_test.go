package benchmarks_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rellab-db/rellab"
	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/benchmarks"
	"github.com/rellab-db/rellab/benchmarks/generate"
	"github.com/rellab-db/rellab/benchmarks/results"
	"github.com/rellab-db/rellab/benchmarks/subplan"
	"github.com/rellab-db/rellab/benchmarks/workload"
	"github.com/rellab-db/rellab/cost"
	"github.com/rellab-db/rellab/rewrite/engine"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func named(names ...string) (estimators []benchmarks.Estimator) {
	for _, name := range names {
		estimators = append(estimators, benchmarks.Named(name))
	}
	return estimators
}

func enumerators(names ...string) (all []benchmarks.Enumerator) {
	for _, name := range names {
		all = append(all, must(benchmarks.EnumeratorNamed(name, 1)))
	}
	return all
}

// small returns generated tables t1 to t4, and a quick configuration with their queries or with others.
func small(t *testing.T, script string) (*rellab.DB, benchmarks.Config) {
	db, joins := must(rellab.Open()), generate.DefaultJoins
	joins.Tables, joins.Rows, joins.Correlation = 4, 2000, 0.8
	config := benchmarks.Config{Queries: must(joins.Create(db)), Warmup: -1, Repeats: 2, Samples: 10, Out: t.TempDir()}
	if script != "" {
		config.Queries = workload.Parse("q", script)
	}
	return db, config
}

func TestEveryVariant(t *testing.T) {
	db, config := small(t, "")
	config.Estimators = named("default", "textbook", "true", "noisy:2", "sampling:500")
	config.Enumerators = enumerators("default", "dphyp", "memo", "left-deep", "greedy", "ikkbz", "linearized", "random", "as-written")
	config.CostModels = []benchmarks.CostModel{{Name: "calibrated"}, {Name: "cout", Cost: cost.COut}}
	config.Queries = config.Queries[1:6]
	run := must(benchmarks.Run(t.Context(), db, config))
	if len(run.Results()) != 5*5*9*2 || run.Diagram == nil || len(run.Diagram.Shapes) < 2 {
		t.Fatalf("%d results, and the diagram %v", len(run.Results()), run.Diagram)
	}
	for _, r := range run.Results() {
		isTrue := r.Estimator == "true"
		if r.Status != results.OK || r.Rows != 1 || !(r.ExecMS > 0 && r.PlanMS > 0 && r.PError >= 1 && r.Regret >= 1 && r.Rank >= 1) || r.Pairs == 0 ||
			isTrue != (r.QErrorMax == 1) || isTrue && (r.PError != 1 || r.Slowdown != 1) || (r.Groups > 0) != (r.Enumerator == "memo") {
			t.Errorf("%+v", r)
		}
		if isTrue && r.CostModel == "cout" && r.Enumerator == "dphyp" && (r.Regret > 1.000001 || r.Rank != 1) {
			t.Errorf("dynamic programming on true counts is not the best: %+v", r)
		}
	}
	setup, saved, err := results.Read(config.Out)
	if err != nil || len(saved) != len(run.Results()) || setup.Version == "" || setup.Hardware.Cores == 0 {
		t.Errorf("read %+v, %d results, %v", setup, len(saved), err)
	}
}

func TestErrorsAreThoseOfTheDefinitions(t *testing.T) {
	db, queries := threeTables()
	guesses := map[string]float64{"r": 100, "s": 50, "t": 2, "r s": 5, "s t": 80, "r s t": 20}
	run := must(benchmarks.Run(t.Context(), db, benchmarks.Config{
		Queries:     queries,
		Estimators:  []benchmarks.Estimator{benchmarks.OfSubPlans("guess", func(p subplan.SubPlan) float64 { return guesses[sortedWords(p.String())] })},
		Enumerators: enumerators("dphyp"), CostModels: []benchmarks.CostModel{must(benchmarks.CostModelNamed("C_out"))},
	}))
	if r := run.Results()[0]; r.QErrorMax != 100 || r.PError != results.Number(500+20)/(2+20) || r.Rows != 20 || r.JoinRows != 20 || r.Rank < 2 {
		t.Errorf("%+v", r)
	}
}

func sortedWords(text string) string {
	return strings.Join(slices.Sorted(strings.FieldsSeq(text)), " ")
}

func TestEstimatesFromOutside(t *testing.T) {
	db, config := small(t, "")
	config.Queries = append(config.Queries, workload.Query{Name: "text", SQL: "SELECT 1 FROM t1, t2 WHERE t1.k2 = t2.k1 AND CAST(t1.a AS TEXT) <> 'it''s\n\\'"})
	var queries, counts, answers bytes.Buffer
	if err := errors.Join(benchmarks.WriteSubPlans(t.Context(), db, config, &queries), benchmarks.WriteCounts(t.Context(), db, config, &counts)); err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(queries.String()) {
		fmt.Fprintln(&answers, must(rellab.Collect[int64](t.Context(), db, db.SQL(line)))[0])
	}
	if counts.String() != answers.String() {
		t.Fatalf("the counts are\n%s\nbut their queries give\n%s", &counts, &answers)
	}
	path := filepath.Join(t.TempDir(), "estimates.txt")
	config.Estimators = []benchmarks.Estimator{benchmarks.FromFile("oracle", path)}
	for content, fault := range map[string]string{
		"\ufeff" + strings.ReplaceAll(answers.String(), "\n", ".0e0\r\n"): "", "1\n2\n": "has 2 numbers", "1\nnan\n": "estimates.txt:2: expected one number",
	} {
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		run, err := benchmarks.Run(t.Context(), db, config)
		if (err == nil) != (fault == "") || !strings.Contains(fmt.Sprint(err), fault) {
			t.Fatalf("got %v, want %q", err, fault)
		}
		if err == nil && slices.ContainsFunc(run.Results(), func(r results.Result) bool { return r.QErrorMax != 1 || r.PError != 1 }) {
			t.Errorf("true counts from a file give %+v", run.Summarize())
		}
	}
}

func statuses(run *results.Run) (all []results.Status) {
	for _, r := range run.Results() {
		all = append(all, r.Status)
	}
	return all
}

func TestFailuresAreRecorded(t *testing.T) {
	db, config := small(t, `
		SELECT FROM WHERE;
		SELECT a / (a - a) FROM t1;
		INSERT INTO t1 SELECT * FROM t1;
		SELECT var_pop(w.a + x.a + y.a + z.a) FROM t1 w, t1 x, t1 y, t1 z;
		SELECT array_agg(x.a) FROM t1 x, t1 y;
		CREATE VIEW v AS SELECT * FROM t1 WHERE a > (SELECT avg(b) FROM t2 WHERE t2.k1 = t1.k2);
		SELECT v.a, avg(t3.b * 0.1e0) FROM v LEFT JOIN t3 ON v.k3 = t3.k1 GROUP BY 1 ORDER BY 1 LIMIT 3;
		DROP VIEW v;
		SELECT 1`)
	config.Estimators = named("true")
	config.Enumerators = enumerators("default")
	config.Timeout = time.Second
	config.MemoryLimit = 2e6
	run := must(benchmarks.Run(t.Context(), db, config))
	if want := []results.Status{results.Failed, results.Failed, results.TimedOut, results.OutOfMemory, results.OK, results.OK}; !slices.Equal(statuses(run), want) {
		t.Errorf("got %+v, want %v", run.Results(), want)
	}
	var saved []map[string]json.RawMessage
	if err := json.Unmarshal(must(os.ReadFile(filepath.Join(config.Out, "results.json"))), &saved); err != nil || string(saved[0]["exec_ms"]) != "null" {
		t.Errorf("%v, %s", err, saved)
	}
}

func TestChanceIsNoWrongRow(t *testing.T) {
	db, config := small(t, "SELECT t1.a FROM t1, t2, t3 WHERE t1.a = t2.a AND t2.k3 = t3.k2 AND random() < 0.5")
	config.Estimators, config.Enumerators = named("default"), enumerators("default")
	run := must(benchmarks.Run(t.Context(), db, config))
	if notes := strings.Join(run.Queries[0].Notes, " "); statuses(run)[0] != results.OK || strings.Contains(notes, "other rows") {
		t.Errorf("%v: %s", statuses(run), notes)
	}
}

func TestFailureIsNoSaving(t *testing.T) {
	db, config := small(t, "SELECT count(*) FROM t1, t2 WHERE t1.k2 = t2.k1; SELECT count(*) FROM t1, t3 WHERE t1.k3 = t3.k1")
	config.Enumerators, config.Estimators = enumerators("default"), append(named("default"), benchmarks.OfSubPlans("partial", func(s subplan.SubPlan) float64 {
		if s.String() == "t3" {
			panic("no model")
		}
		return 100
	}))
	run := must(benchmarks.Run(t.Context(), db, config))
	for i, summary := range run.Summarize() {
		if want := run.Queries[0].Results[i].ExecMS; summary.ExecMS != want || summary.Failures != i {
			t.Errorf("%+v, want the time %v of the first query", summary, want)
		}
	}
}

func TestFaultsOfAUsersCodeAreRecorded(t *testing.T) {
	db, config := small(t, "SELECT count(*) FROM t1, t2 WHERE t1.k2 = t2.k1 AND t1.a < 5")
	unsound := engine.Rule{Name: "drop-filter", Match: engine.On(func(f *algebra.Filter) algebra.Rel { return f.Input })}
	config.Estimators = append(named("default"), benchmarks.OfSubPlans("broken", func(subplan.SubPlan) float64 { panic("no model") }))
	config.Enumerators, config.Samples = enumerators("default"), -1
	config.RuleSets = []benchmarks.RuleSet{benchmarks.Without(), {Name: "unsound", Extra: []engine.Rule{unsound}}}
	if got, want := statuses(must(benchmarks.Run(t.Context(), db, config))), []results.Status{results.OK, results.Failed, results.WrongRows, results.Failed}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestAggregatesArePushedOnlyIntoHugeJoins(t *testing.T) {
	db, config := small(t, `
		SELECT count(*) FROM t1 x, t1 y WHERE x.a = y.a;
		SELECT count(*) FROM t1 v, t1 w, t1 x, t1 y, t1 z WHERE v.a = w.a AND w.a = x.a AND x.b = y.b AND y.b = z.b`)
	config.Estimators, config.Enumerators = named("default"), enumerators("default")
	if r := must(benchmarks.Run(t.Context(), db, config)).Results(); r[0].Pushed || !r[1].Pushed || r[1].Status != results.OK || r[1].JoinRows < 50e6 {
		t.Errorf("%+v", r)
	}
}

func TestResume(t *testing.T) {
	db, config := small(t, "")
	config.Estimators, config.Enumerators = named("default"), enumerators("default")
	var measured []string
	interrupt := func() {
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		config.Progress = func(done, _ int, last *results.Query) {
			measured = append(measured, last.Name)
			if done == 3 {
				cancel()
			}
		}
		if _, err := benchmarks.Run(ctx, db, config); !errors.Is(err, context.Canceled) {
			t.Fatal(err)
		}
	}
	interrupt()
	path := filepath.Join(config.Out, "unfinished.jsonl")
	if err := os.WriteFile(path, append(must(os.ReadFile(path)), `{"Name": "cut sh`...), 0o600); err != nil {
		t.Fatal(err)
	}
	if run := must(benchmarks.Run(t.Context(), db, config)); len(run.Queries) != len(config.Queries) || len(measured) != len(config.Queries) {
		t.Errorf("measured %v for %d results", measured, len(run.Queries))
	}
	measured = nil
	interrupt()
	must(db.Exec(t.Context(), "DELETE FROM t1 WHERE a = 1"))
	must(benchmarks.Run(t.Context(), db, config))
	if len(measured) != 3+len(config.Queries) {
		t.Errorf("a run on other data went on from the last: %v", measured)
	}
}

func TestCountsAreKeptForTheSameDataOnly(t *testing.T) {
	db, config := small(t, "SELECT * FROM t1, t2 WHERE t1.k2 = t2.k1")
	config.Cache = t.TempDir()
	counts := func() (string, int) {
		var out bytes.Buffer
		if err := benchmarks.WriteCounts(t.Context(), db, config, &out); err != nil {
			t.Fatal(err)
		}
		return out.String(), bytes.Count(must(os.ReadFile(filepath.Join(config.Cache, "counts.txt"))), []byte("."))
	}
	first, _ := counts()
	if again, kept := counts(); again != first || kept != 3 {
		t.Errorf("%q and then %q, with %d counts kept", first, again, kept)
	}
	must(db.Exec(t.Context(), "UPDATE t1 SET k2 = 0"))
	if changed, kept := counts(); changed == first || kept != 5 {
		t.Errorf("%q after a change, with %d counts kept", changed, kept)
	}
}

func TestReportKeepsTextAsText(t *testing.T) {
	const markup = "<script>&"
	db, config := small(t, "")
	config.Queries = []workload.Query{{Name: markup, SQL: `SELECT '<script>' FROM t1 "<script>", t2 WHERE "<script>".k2 = t2.k1`}, {Name: "bad", SQL: `SELECT "<script>"`}}
	config.Estimators = []benchmarks.Estimator{benchmarks.OfSubPlans(markup, func(subplan.SubPlan) float64 { return 1 })}
	config.Data, config.CostModels = markup, []benchmarks.CostModel{{Name: markup}}
	must(benchmarks.Run(t.Context(), db, config))
	page := string(must(os.ReadFile(filepath.Join(config.Out, "report.html"))))
	if strings.Contains(page, "<script") || strings.Contains(page, "ZgotmplZ") || strings.Count(page, "<svg") != 8 {
		t.Errorf("the page has markup of the user's, or not 8 drawings but %d", strings.Count(page, "<svg"))
	}
}

func TestFillForAnySchema(t *testing.T) {
	db := must(rellab.Open())
	must(db.Exec(t.Context(), `
		CREATE TABLE shop (code TEXT PRIMARY KEY, city TEXT NOT NULL, opened DATE, rating DOUBLE);
		CREATE TABLE item (id SMALLINT PRIMARY KEY, name VARCHAR(40), price DECIMAL(6, 2), fresh BOOLEAN, added TIMESTAMP, opens TIME);
		CREATE TABLE sale (shop TEXT REFERENCES shop, item SMALLINT, paid DECIMAL(6, 2), note TEXT, PRIMARY KEY (shop, item))`))
	run := must(benchmarks.Run(t.Context(), db, benchmarks.Config{Fill: 500, Repeats: 1, Queries: workload.Parse("q", `
		SELECT * FROM shop, sale, item WHERE code = shop AND id = item AND city IN ('Oslo', 'Lima') AND note IS NULL
			AND name LIKE 'Br_ad%' AND name LIKE '%(rye)%' AND price BETWEEN 3.5 AND 3.6 AND paid < price AND fresh;
		SELECT * FROM shop, sale a, sale b WHERE code = a.shop AND code = b.shop AND opened > DATE '2031-05-05' AND rating > 1e9 AND a.item = 7777`)}))
	for _, r := range run.Results() {
		if r.Status != results.OK || !(r.Rows > 0) {
			t.Errorf("%+v", r)
		}
	}
	if rows := must(rellab.Collect[int64](t.Context(), db, db.SQL("SELECT count(*) FROM sale")))[0]; rows > 0 || !run.Setup.Generated {
		t.Errorf("the DB has got %d rows, or the run does not say that they are generated", rows)
	}
}
