package vecexec_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rellab-db/rellab"
	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/vecexec"
	"github.com/rellab-db/rellab/vector"
)

// tables have NULLs, a frequent key, texts, wide decimals and lists, and rows enough for several morsels.
const tables = `
CREATE TABLE r AS SELECT i AS id, CASE WHEN i % 11 = 0 THEN NULL WHEN i % 3 = 0 THEN 7 ELSE i * 7919 % 20011 END AS k,
	'text ' || i * 31 % 9973 AS t, i / 3 AS third, CAST(i AS DECIMAL(38, 20)) AS wide, ARRAY[i, NULL] AS list, CAST(i % 97 AS DOUBLE) AS x
	FROM generate_series(1, 30000) g(i);
CREATE TABLE s AS SELECT i AS id, nullif(i * 13 % 25013, 13) AS k, 'text ' || i % 12007 AS t FROM generate_series(1, 20000) g(i)`

func open(t *testing.T) *rellab.DB {
	t.Helper()
	db, err := rellab.Open("")
	if err == nil {
		_, err = db.Exec(t.Context(), tables)
	}
	if err != nil {
		t.Fatal(err)
	}
	return db
}

// skipIfShort leaves out a test that is too slow for the race detector. The operators' own tests spill on several threads too.
func skipIfShort(t *testing.T) {
	t.Helper()
	if testing.Short() {
		t.Skip("too slow for -short")
	}
}

func planOf(t *testing.T, db *rellab.DB, query string) algebra.Rel {
	t.Helper()
	plan, err := db.SQL(query).Build()
	if err != nil {
		t.Fatal(err)
	}
	return plan
}

// rowsOf returns each row as a text.
func rowsOf(ctx context.Context, plan algebra.Rel, options vecexec.Options) (rows []string, _ error) {
	err := vecexec.Run(ctx, plan, options, func(chunk *vector.Chunk) error {
		for row := range chunk.Len {
			var text []byte
			for _, v := range chunk.Columns {
				text = append(v.AppendText(text, row), '|')
			}
			rows = append(rows, string(text))
		}
		return nil
	})
	return rows, err
}

// requireSame runs two plans, the second on three threads, and compares their rows.
func requireSame(t *testing.T, ordered bool, reference, plan algebra.Rel, memory *vecexec.Memory) {
	t.Helper()
	want, err := rowsOf(t.Context(), reference, vecexec.Options{Threads: 1})
	got, otherErr := rowsOf(t.Context(), plan, vecexec.Options{Threads: 3, Memory: memory})
	if !ordered {
		slices.Sort(want)
		slices.Sort(got)
	}
	if err != nil || otherErr != nil || len(want) == 0 || !slices.Equal(got, want) {
		t.Errorf("%d rows and %v, want %d rows and %v, of\n%s", len(got), otherErr, len(want), err, algebra.Format(plan))
	}
}

// changed returns a plan with f applied to each operator.
func changed(plan algebra.Rel, f func(algebra.Rel) algebra.Rel) algebra.Rel {
	return f(algebra.MapInputs(plan, func(input algebra.Rel) algebra.Rel { return changed(input, f) }))
}

func withJoins(plan algebra.Rel, change func(*algebra.JoinSpec)) algebra.Rel {
	return changed(plan, func(r algebra.Rel) algebra.Rel {
		if j, ok := r.(*algebra.Join); ok {
			spec := j.JoinSpec
			change(&spec)
			return algebra.NewJoin(spec, j.Left, j.Right)
		}
		return r
	})
}

const smallLimit = 600_000

// requireSpilling checks that a plan needs a temporary file, by giving it a folder that is not there.
func requireSpilling(t *testing.T, plan algebra.Rel) {
	t.Helper()
	folder := os.Getenv("TMPDIR")
	defer t.Setenv("TMPDIR", folder)
	t.Setenv("TMPDIR", filepath.Join(folder, "missing"))
	if _, err := rowsOf(t.Context(), plan, vecexec.Options{Memory: &vecexec.Memory{Limit: smallLimit}}); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("without a temporary folder got %v, from\n%s", err, algebra.Format(plan))
	}
}

func TestSpillingKeepsTheRows(t *testing.T) {
	skipIfShort(t)
	folder := t.TempDir()
	t.Setenv("TMPDIR", folder)
	db, memory := open(t), &vecexec.Memory{Limit: smallLimit}
	for _, query := range []string{
		"SELECT * FROM r ORDER BY t DESC, k",
		"SELECT id FROM r ORDER BY x LIMIT 9000 OFFSET 15000",
		"SELECT k, t, count(*), sum(wide), min(t), count(DISTINCT x), median(x) FROM r GROUP BY k, t",
		"SELECT id % 5, t, list, count(*), max(x) FROM r GROUP BY GROUPING SETS ((1, 2), (3), ())",
		"SELECT id, rank() OVER (PARTITION BY t ORDER BY k), sum(x) OVER (PARTITION BY t) FROM r",
		"SELECT t, k FROM r EXCEPT ALL SELECT t, k FROM s",
		"WITH w AS (SELECT id, t, list FROM r WHERE x > 1) SELECT t, id FROM w UNION ALL SELECT t, list[1] FROM w",
	} {
		plan := planOf(t, db, query)
		requireSame(t, strings.HasPrefix(query[strings.LastIndex(query, "FROM"):], "FROM r ORDER"), plan, plan, memory)
		requireSpilling(t, plan)
	}
	if left, err := os.ReadDir(folder); len(left) > 0 || err != nil {
		t.Errorf("files are left: %v, %v", left, err)
	}
}

func TestJoinsOfEachKindOnEitherSideAndOnDisk(t *testing.T) {
	skipIfShort(t)
	t.Setenv("TMPDIR", t.TempDir())
	db := open(t)
	for _, on := range []string{"r.k = s.k", "r.t = s.t AND r.id < s.id", "r.id BETWEEN s.k AND s.k + 1", "(r.id = s.k OR r.id = s.id)"} {
		inner := planOf(t, db, "SELECT r.id, r.t FROM r JOIN s ON "+on)
		for kind := algebra.InnerJoin; kind <= algebra.AntiJoin; kind++ {
			if kind == algebra.FullJoin && (!strings.Contains(on, "=") || strings.Contains(on, " OR ")) {
				continue // with no key to partition by, that cannot spill
			}
			plan := withJoins(inner, func(spec *algebra.JoinSpec) { spec.Kind = kind })
			swapped := withJoins(plan, func(spec *algebra.JoinSpec) { spec.Build = algebra.Left })
			requireSame(t, false, plan, swapped, nil)
			requireSame(t, false, plan, swapped, &vecexec.Memory{Limit: 2 * smallLimit})
		}
		requireSpilling(t, inner)
	}
}

func TestRangeJoinsAgreeWithNestedLoops(t *testing.T) {
	db := open(t)
	for _, on := range []string{
		"r.k < s.k", "r.x >= s.k AND r.x <= s.id", "r.id > s.k AND r.k <= s.id AND r.t <> s.t", "r.id % 2 = s.id % 2 AND r.wide > s.k + 5",
		"r.t > s.t", "r.t BETWEEN s.t AND s.t || '5'", "r.k BETWEEN s.k - 900 AND s.k + 900", "s.k BETWEEN r.k - 900 AND r.k + 900", "s.id <> 5 AND r.id < 600 / (s.id - 5)", "r.id <> 5 AND s.id > 600 / (r.id - 5)",
		"r.id > 50 AND s.id <= 9223372036854775507 + greatest(r.id, 300)",
		// The first only looks like a screen. NULL does not pass one, unless the other side fails.
		"coalesce(try(r.k < 600 / (s.k % 7)), TRUE)", "coalesce(try(coalesce(r.k < 600 / (s.k % 7), FALSE)), TRUE)",
		"coalesce(try(coalesce(s.k < 600 / (r.k % 7), FALSE)), TRUE)",
	} {
		const query = "SELECT r.id, s.id FROM (SELECT * FROM r WHERE id < 300) r LEFT JOIN (SELECT * FROM s WHERE id < 200) s ON %s"
		requireSame(t, false, planOf(t, db, fmt.Sprintf(query, "coalesce("+on+", FALSE)")), planOf(t, db, fmt.Sprintf(query, on)), nil)
	}
}

func TestJoinsOnAnORAgreeWithNestedLoops(t *testing.T) {
	db := open(t)
	for _, on := range []string{
		"r.k = s.k OR r.id = s.id", "r.k = s.k OR r.k IS NULL AND s.k IS NULL", "r.id = s.id + 1 OR r.id = s.id - 1 OR s.k IS NULL AND r.x < 9",
		"r.id % 2 = s.id % 2 AND (r.t = s.t OR r.k = s.id AND r.id > s.id) AND r.id <> s.k",
		"r.id = s.id OR r.third = s.id / 3 AND 6 / (r.id - s.id) > 3", "r.id = s.id OR s.id <> 5 AND r.id = 600 / (s.id - 5)",
	} {
		const query = "SELECT r.id FROM (SELECT * FROM r WHERE id < 300) r JOIN (SELECT * FROM s WHERE id < 200) s ON %s"
		for kind := algebra.InnerJoin; kind <= algebra.AntiJoin; kind++ {
			reference := withJoins(planOf(t, db, fmt.Sprintf(query, "coalesce("+on+", FALSE)")), func(spec *algebra.JoinSpec) { spec.Kind = kind })
			for _, side := range []algebra.Side{algebra.Left, algebra.Right} {
				requireSame(t, false, reference, withJoins(planOf(t, db, fmt.Sprintf(query, on)), func(spec *algebra.JoinSpec) { spec.Kind, spec.Build = kind, side }), nil)
			}
		}
	}
}

func TestSortedMethodsKeepTheOrder(t *testing.T) {
	db := open(t)
	const join = "SELECT r.k, r.t, s.id FROM (SELECT * FROM r ORDER BY k, id) r JOIN (SELECT * FROM s ORDER BY k) s ON r.k = s.k"
	merged := withJoins(planOf(t, db, join), func(spec *algebra.JoinSpec) { spec.Method = algebra.MergeJoin })
	requireSame(t, true, planOf(t, db, join+" ORDER BY r.k, r.id, s.id"), merged, nil)

	const group = "SELECT k, count(*), min(t), count(DISTINCT x) FROM (SELECT * FROM r ORDER BY k) r GROUP BY k"
	sorted := changed(planOf(t, db, group), func(r algebra.Rel) algebra.Rel {
		if a, ok := r.(*algebra.Aggregate); ok {
			spec := a.AggregateSpec
			spec.Sorted = true
			return algebra.NewAggregate(spec, a.Input)
		}
		return r
	})
	requireSame(t, true, planOf(t, db, group+" ORDER BY k"), sorted, nil)

	// A table that is stored in order is aggregated in the same way.
	requireSame(t, false, planOf(t, db, "SELECT third + 0, sum(x), max(t) FROM r GROUP BY 1"), planOf(t, db, "SELECT third, sum(x), max(t) FROM r GROUP BY 1"), nil)
}

func TestWhatCannotSpillNamesTheOperator(t *testing.T) {
	db, memory := open(t), &vecexec.Memory{Limit: smallLimit}
	for operator, query := range map[string]string{
		"a window":          "SELECT row_number() OVER (ORDER BY t) FROM r, generate_series(1, 9)",
		"an aggregate":      "SELECT array_agg(repeat(t, 50)) FROM r",
		"a recursive union": "WITH RECURSIVE n(i) AS (SELECT id FROM r UNION SELECT i + 30000 FROM n) SELECT count(*) FROM n",
	} {
		var tooLarge *vecexec.MemoryError
		if _, err := rowsOf(t.Context(), planOf(t, db, query), vecexec.Options{Memory: memory}); !errors.As(err, &tooLarge) || tooLarge.Operator != operator {
			t.Errorf("%s: got %v", query, err)
		}
	}
	// The memory is free again.
	plan := planOf(t, db, "SELECT row_number() OVER (ORDER BY id) FROM r WHERE id < 1000")
	requireSame(t, false, plan, plan, memory)
}

func TestCancellingAndClosingStopTheWork(t *testing.T) {
	db, before := open(t), runtime.NumGoroutine()
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	if _, err := rowsOf(ctx, planOf(t, db, "SELECT count(*) FROM r a, r b, r c"), vecexec.Options{Threads: 3}); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v", err)
	}
	result, err := vecexec.Start(t.Context(), planOf(t, db, "SELECT a.id FROM r a, r b, r c"), vecexec.Options{Threads: 3})
	if err == nil {
		_, err = result.Next()
	}
	if err != nil {
		t.Fatal(err)
	}
	result.Close()
	for wait := 0; runtime.NumGoroutine() > before && wait < 1000; wait++ {
		time.Sleep(time.Millisecond)
	}
	if after := runtime.NumGoroutine(); after > before {
		t.Errorf("%d goroutines are left", after-before)
	}
}

func TestALimitHidesLaterErrors(t *testing.T) {
	db := open(t)
	rows, err := rowsOf(t.Context(), planOf(t, db, "SELECT 1 / (id - 20000) FROM r LIMIT 2"), vecexec.Options{Threads: 4})
	if err != nil || len(rows) != 2 {
		t.Errorf("got %v and %v", rows, err)
	}
}

func TestTheFirstRowsAreThoseOfAWholeSort(t *testing.T) {
	db := open(t)
	for _, keys := range []string{"id DESC", "third DESC", "k", "k DESC NULLS FIRST", "x DESC, t", "wide DESC", "CAST(wide * 1e15 AS DECIMAL(38, 0)) DESC"} {
		all, err := rowsOf(t.Context(), planOf(t, db, "SELECT id, t FROM r WHERE id % 7 > 0 ORDER BY "+keys), vecexec.Options{Threads: 1})
		first, otherErr := rowsOf(t.Context(), planOf(t, db, "SELECT id, t FROM r WHERE id % 7 > 0 ORDER BY "+keys+" LIMIT 20 OFFSET 2"), vecexec.Options{Threads: 3})
		if err != nil || otherErr != nil || !slices.Equal(first, all[2:22]) {
			t.Errorf("by %s: %v, %v, %v", keys, first, err, otherErr)
		}
	}
}

func TestALimitStopsDistinct(t *testing.T) {
	db := open(t)
	for query, want := range map[string]int64{
		"SELECT DISTINCT i / 3 FROM generate_series(1, 1000000000000) g(i) LIMIT 5000 OFFSET 9": 5000,
		"SELECT DISTINCT k % 50 FROM r LIMIT 5000":                                              51,
		"SELECT third FROM r GROUP BY third HAVING count(*) = 3 LIMIT 9990":                     9990,
	} {
		got, err := rellab.Collect[int64](t.Context(), db, db.SQL("SELECT count(*) FROM (SELECT DISTINCT * FROM ("+query+") q) d"))
		if err != nil || got[0] != want {
			t.Errorf("%s: %v, %v", query, got, err)
		}
	}
}

func TestManyGroupsAreMergedByPartition(t *testing.T) {
	skipIfShort(t)
	db := open(t)
	const groups = "SELECT count(*), sum(n), max(n), sum(total), count(DISTINCT k) FROM (SELECT %s AS k, count(*) AS n, sum(i) AS total " +
		"FROM (SELECT 10 * (id - 1) + j AS i FROM r, generate_series(0, 9) g(j)) g GROUP BY 1) x"
	for _, key := range []string{"i % 200000", "i % 200000 * 1000003", "'key ' || i % 200000"} {
		for _, threads := range []int{1, 3} {
			rows, err := rowsOf(t.Context(), planOf(t, db, fmt.Sprintf(groups, key)), vecexec.Options{Threads: threads})
			if want := "200000|300000|2|44999850000|200000|"; err != nil || rows[0] != want {
				t.Errorf("by %s: got %v and %v, want %s", key, rows, err, want)
			}
		}
	}
}

func TestTheFirstRowsOfEachPartition(t *testing.T) {
	db := open(t)
	const query = "SELECT * FROM (SELECT id, row_number() OVER w AS n, rank() OVER w AS m FROM (SELECT * FROM r UNION ALL SELECT * FROM r) u WINDOW w AS (%s)) x WHERE %s"
	for _, window := range []string{
		"PARTITION BY x ORDER BY x, k DESC, id", "PARTITION BY x, id % 2 ORDER BY k NULLS FIRST", "PARTITION BY k % 50 ORDER BY x DESC NULLS LAST",
		"ORDER BY wide DESC", "PARTITION BY substr(t, 1, 7) ORDER BY k", "PARTITION BY third ORDER BY id",
	} {
		for _, where := range []string{"n = 1", "m < 4", "n BETWEEN 2 AND 5 AND m < 5"} {
			// A sum hides the bound.
			reference := planOf(t, db, fmt.Sprintf(query, window, "0 + "+where))
			plan, err := db.PortablePlan(t.Context(), db.SQL(fmt.Sprintf(query, window, where)))
			if err != nil {
				t.Fatal(err)
			}
			requireSame(t, false, reference, plan, nil)
		}
	}
}
