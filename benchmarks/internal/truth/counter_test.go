package truth_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/rellab-db/rellab"
	"github.com/rellab-db/rellab/benchmarks/generate"
	"github.com/rellab-db/rellab/benchmarks/internal/joingraph"
	"github.com/rellab-db/rellab/benchmarks/internal/truth"
	"github.com/rellab-db/rellab/benchmarks/workload"
	"github.com/rellab-db/rellab/vecexec"
	"github.com/rellab-db/rellab/vector"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// TestCountsAreThoseOfThePlainJoin has one counter for all queries, so that work which is wrongly shared shows.
func TestCountsAreThoseOfThePlainJoin(t *testing.T) {
	db, random := must(rellab.Open()), rand.New(rand.NewPCG(1, 1))
	for i, rows := range []int{0, 7, 11, 13} {
		must(db.Exec(t.Context(), fmt.Sprintf(`CREATE TABLE t%d AS SELECT nullif(n %% 4, %[1]d) - 1 AS a, n %% 3 AS b, (n %% 5) * 1000000007 AS far,
			CAST(nullif(n %% 3, 1) AS TEXT) AS word, (n %% 3 - 1) * 0e0 AS zero, CAST(n %% 2 AS DECIMAL(%d, 1)) AS wide FROM generate_series(1, %d) g(n)`, i, 9*i+2, rows)))
	}
	kinds := [][]string{{"a", "b"}, {"a", "b"}, {"far"}, {"word"}, {"zero"}, {"wide"}}
	var counter truth.Counter
	var namer joingraph.Namer
	for range 300 {
		var from, where []string
		size := 2 + random.IntN(3)
		for i := range size {
			from = append(from, fmt.Sprintf("t%d x%d", min(3, random.IntN(12)), i))
			for links := max(0, min(i, 1)+random.IntN(6)-4); links > 0 || i > 0 && len(where) < i; links-- {
				kind, op := kinds[random.IntN(len(kinds))], "=======<"[random.IntN(8)]
				where = append(where, fmt.Sprintf("x%d.%s %c x%d.%s", random.IntN(i+1-min(i, 1)), kind[random.IntN(len(kind))], op, i, kind[random.IntN(len(kind))]))
			}
		}
		where = append(where, fmt.Sprintf("x%d.b < %d", random.IntN(size), 1+random.IntN(3)))
		query := "SELECT * FROM " + strings.Join(from, ", ") + " WHERE " + strings.Join(where, " AND ")
		for _, s := range namer.Graphs(must(db.SQL(query).Build()))[0].Connected(100) {
			want := 0
			if err := vecexec.Run(t.Context(), s.Rel(), vecexec.Options{}, func(chunk *vector.Chunk) error { want += chunk.Len; return nil }); err != nil {
				t.Fatal(err)
			}
			if got := must(counter.Count(t.Context(), s)); got != float64(want) {
				t.Fatalf("%s\n%v has %d rows, not %v", query, s, want, got)
			}
		}
	}
}

// TestCyclesAreCountedAsTheyRun has enough rows that stages are drained many times, and trees that hang on the cycles.
func TestCyclesAreCountedAsTheyRun(t *testing.T) {
	db := must(rellab.Open())
	joins := generate.DefaultJoins
	joins.Shapes = []generate.Shape{generate.Cycle, generate.Clique}
	joins.Tables = 5
	joins.Rows = 3000
	joins.Skew = 0.6
	queries := must(joins.Create(db))
	for _, where := range []string{
		"a.k2 = b.k3 AND b.k4 = c.k2 AND c.k3 = a.k4 AND d.k2 = a.k5 AND e.k2 = d.k3 AND e.a < 20",
		"a.k2 = b.k3 AND b.k4 = c.k2 AND c.k3 = a.k4 AND d.k2 = a.k2 AND d.k3 = c.k4 AND e.k2 = a.k2 AND e.a = d.a",
	} {
		queries = append(queries, workload.Query{SQL: "SELECT count(*) FROM t1 a, t1 b, t1 c, t1 d, t1 e WHERE " + where})
	}
	total := 0.0
	for _, q := range queries {
		got := must(new(truth.Counter).Count(t.Context(), new(joingraph.Namer).Graphs(must(db.SQL(q.SQL).Build()))[0].Whole()))
		if want := must(rellab.Collect[int64](t.Context(), db, db.SQL(q.SQL)))[0]; got != float64(want) {
			t.Errorf("%s\nhas %d rows, not %v", q.SQL, want, got)
		}
		total += got
	}
	if total < 10_000 {
		t.Errorf("the joins have only %v rows", total)
	}
}

func TestCountBeyondIntegers(t *testing.T) {
	db := must(rellab.Open())
	must(db.Exec(t.Context(), "CREATE TABLE t AS SELECT 1 AS a, 2 AS b FROM generate_series(1, 65536)"))
	plan := must(db.SQL("SELECT 1 FROM t v, t w, t x, t y, t z WHERE v.a = w.a AND w.b = x.b AND x.b = y.b AND y.a = z.a").Build())
	if got := must(new(truth.Counter).Count(t.Context(), new(joingraph.Namer).Graphs(plan)[0].Whole())); got != 1<<80 {
		t.Error(got)
	}
}
