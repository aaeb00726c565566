package engines_test

import (
	"errors"
	"slices"
	"testing"
	"time"

	"github.com/rellab-db/rellab/benchmarks/peers/engines"
	"github.com/rellab-db/rellab/benchmarks/peers/suites"
	"github.com/rellab-db/rellab/internal/testing/testpostgres"
)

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
		engines.RoundTrip: {"tpch": 22, "tpcds": 99},
	} {
		t.Run(name, func(t *testing.T) {
			engine, err := engines.Start(t.Context(), name, "")
			if errors.Is(err, testpostgres.ErrMissing) {
				t.Skip(err)
			} else if err != nil {
				t.Fatal(err)
			}
			defer engine.Close()
			for suite, right := range least {
				for _, attached := range []bool{false, true} {
					if attached && (engine.Dialect == nil || suite == "tpcds") {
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
