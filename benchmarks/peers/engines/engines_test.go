package engines_test

import (
	"errors"
	"slices"
	"testing"
	"time"

	"github.com/rellab-db/rellab"
	"github.com/rellab-db/rellab/benchmarks/peers/engines"
	"github.com/rellab-db/rellab/benchmarks/peers/mysql"
	"github.com/rellab-db/rellab/benchmarks/peers/suites"
	"github.com/rellab-db/rellab/internal/pgserver"
)

func start(t *testing.T, name string) *engines.Engine {
	t.Helper()
	engine, err := engines.Start(t.Context(), name, "")
	if errors.Is(err, pgserver.ErrMissing) || errors.Is(err, mysql.ErrMissing) {
		t.Skip(err)
	} else if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(engine.Close)
	return engine
}

// A query in an engine's own dialect runs there as it is, and any other is translated.
func TestDialectsOnEngines(t *testing.T) {
	for _, name := range []string{"mysql", "sqlite", "postgres"} {
		t.Run(name, func(t *testing.T) {
			engine := start(t, name)
			for _, written := range []string{"mysql", "sqlite"} {
				trial, least := &engines.Trial{Engine: engine, Written: written, Timeout: 30 * time.Second}, 80
				err := trial.Generated(t.Context(), 10, 4)
				if written == name {
					err, least = errors.Join(err, trial.Semantics(t.Context()), engine.CheckFile(t.Context(), "../../../testdata/dialects/"+name+".slt")), 280
				}
				if faults := slices.Concat(trial.Wrong, trial.Failed); err != nil || len(faults) > 0 || trial.Right < least {
					t.Errorf("written for %s: %s, %v\n%v", written, &trial.Score, err, faults)
				}
			}
		})
	}
}

// MySQL 8.4.2 gives wrong rows, or an error, for the plain translations of these queries.
func TestTranslationsAvoidMySQLsFaults(t *testing.T) {
	engine := start(t, "mysql")
	db, err := rellab.Open()
	if err == nil {
		_, err = db.Exec(t.Context(), `CREATE TABLE r (a INTEGER, s TEXT); INSERT INTO r VALUES (5, 'A'), (11, 'b');
			CREATE TABLE u (a INTEGER); INSERT INTO u VALUES (5); SET optimizer = off`)
	}
	if err := errors.Join(err, engine.Load(t.Context(), db)); err != nil {
		t.Fatal(err)
	}
	for _, query := range []string{
		"SELECT strpos('ab', s), contains('ab', s) FROM r",
		"SELECT DISTINCT CASE WHEN a > 0 THEN replace('bb', 'b', 'xy') END FROM r",
		"SELECT r.a FROM r, LATERAL (SELECT a FROM u WHERE a = r.a EXCEPT SELECT a + 1 FROM u WHERE a = r.a) x",
		`SELECT CAST(x.d + INTERVAL '1' MONTH AS DATE)
			FROM r LEFT JOIN (SELECT u.a, CASE WHEN NOT FALSE THEN DATE '2021-01-01' END AS d FROM u, r) x ON r.a = x.a`,
		"SELECT a FROM r WHERE nullif(a, 11) NOT IN (SELECT m FROM (SELECT a, max(a) AS m FROM u GROUP BY a) x WHERE x.a = r.a)",
		"SELECT a FROM r WHERE 5 IN (SELECT lag(a) OVER (ORDER BY a) FROM r EXCEPT SELECT a + 1 FROM u)",
	} {
		if err := engine.Check(t.Context(), db, query); err != nil {
			t.Errorf("%s\n%v", query, err)
		}
	}
}

func TestEnginesGiveOurRows(t *testing.T) {
	const scale = 0.01
	run := map[string]func(*engines.Trial) error{
		"semantics": func(trial *engines.Trial) error { return trial.Semantics(t.Context()) },
		"generated": func(trial *engines.Trial) error { return trial.Generated(t.Context(), 20, 6) },
		"tpch":      func(trial *engines.Trial) error { return trial.Benchmark(t.Context(), suites.H, scale) },
		"tpcds":     func(trial *engines.Trial) error { return trial.Benchmark(t.Context(), suites.DS, scale) },
	}
	// A suite needs so many right answers, so that refusing does not pass.
	for name, least := range map[string]map[string]int{
		"duckdb":          {"semantics": 270, "generated": 280, "tpch": 22, "tpcds": 99},
		"postgres":        {"semantics": 265, "generated": 280, "tpch": 22, "tpcds": 99},
		"sqlite":          {"semantics": 215, "generated": 260, "tpch": 22},
		"mysql":           {"semantics": 265, "generated": 270, "tpch": 22},
		engines.RoundTrip: {"tpch": 22, "tpcds": 99},
	} {
		t.Run(name, func(t *testing.T) {
			engine := start(t, name)
			for suite, right := range least {
				for _, attached := range []bool{false, true} {
					if attached && (engine.Dialect == nil || name == "mysql" || suite == "tpcds") {
						continue
					}
					trial := &engines.Trial{Engine: engine, Attached: attached, Timeout: 30 * time.Second}
					if err := run[suite](trial); err != nil {
						t.Fatal(err)
					}
					if faults := slices.Concat(trial.Wrong, trial.Failed); len(faults) > 0 || trial.Right < right || attached && trial.Pushed == 0 {
						t.Errorf("%s, attached %t: %s\n%v", suite, attached, &trial.Score, faults)
					}
				}
			}
		})
	}
}
