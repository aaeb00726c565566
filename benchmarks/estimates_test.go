package benchmarks_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rellab-db/rellab"
	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/benchmarks/results"
	"github.com/rellab-db/rellab/cost"
	"github.com/rellab-db/rellab/rewrite"
	"github.com/rellab-db/rellab/rewrite/engine"
	"github.com/rellab-db/rellab/stats"
	"github.com/rellab-db/rellab/vecexec"
	"github.com/rellab-db/rellab/vector"
)

// TestNoWorseThanTextbook has both estimators estimate each filter, join and aggregate of the same plans.
func TestNoWorseThanTextbook(t *testing.T) {
	tables := os.Getenv("RELLAB_QERROR_TABLES")
	queries := os.Getenv("RELLAB_QERROR_QUERIES")
	if tables == "" || queries == "" {
		t.Skip("RELLAB_QERROR_TABLES and RELLAB_QERROR_QUERIES are not set")
	}
	db, cache := must(rellab.Open("?files=any")), new(stats.Cache)
	for _, path := range must(filepath.Glob(filepath.Join(tables, "*.parquet"))) {
		name := strings.TrimSuffix(filepath.Base(path), ".parquet")
		must(db.Exec(t.Context(), fmt.Sprintf("CREATE TABLE %s AS SELECT * FROM '%s'", name, strings.ReplaceAll(path, "'", "''"))))
	}
	var ours, textbooks []float64
	for _, path := range must(filepath.Glob(filepath.Join(queries, "*.sql"))) {
		standard := stats.NewEstimator(t.Context(), cache)
		textbook := stats.NewTextbook(t.Context(), cache)
		plan := must(db.SQL(string(must(os.ReadFile(path)))).Build())
		plan = must(rewrite.Optimize(t.Context(), plan, engine.Options{Costs: cost.NewModel(standard)}))
		profile := new(vecexec.Profile)
		if err := vecexec.Run(t.Context(), plan, vecexec.Options{Profile: profile}, func(*vector.Chunk) error { return nil }); err != nil {
			t.Fatal(err)
		}
		algebra.WalkAll(plan, func(r algebra.Rel) {
			if algebra.Is[*algebra.Filter](r) || algebra.Is[*algebra.Join](r) || algebra.Is[*algebra.Aggregate](r) {
				actual := float64(profile.Rows(r))
				ours = append(ours, results.QError(standard.Rows(r), actual))
				textbooks = append(textbooks, results.QError(textbook.Rows(r), actual))
			}
		})
	}
	got, limit := quantiles(ours), quantiles(textbooks)
	t.Logf("default: %v\ntextbook: %v", got, limit)
	if got.Median > limit.Median || got.P95 > limit.P95 || got.P99 > limit.P99 {
		t.Error("the default estimator is worse than the textbook's")
	}
}

func quantiles(errors []float64) results.Quantiles { return results.Sorted(errors).Quantiles() }
