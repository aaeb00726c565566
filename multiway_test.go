package rellab_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/rellab-db/rellab"
	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/internal/joinmethod"
	"github.com/rellab-db/rellab/vecexec"
	"github.com/rellab-db/rellab/vector"
)

func sortedLines(plan algebra.Rel, options vecexec.Options) (lines []string) {
	check(0, vecexec.Run(ctx, plan, options, func(chunk *vector.Chunk) error {
		for row := range chunk.Len {
			var line []byte
			for _, column := range chunk.Columns {
				line = append(column.Value(row).Append(line), '|')
			}
			lines = append(lines, string(line))
		}
		return nil
	}))
	slices.Sort(lines)
	return lines
}

// asOneJoin makes the inner joins of a plan one multiway join, and reports whether that has a cycle.
func asOneJoin(plan algebra.Rel) (_ algebra.Rel, isCyclic bool) {
	var mark func(r algebra.Rel, method algebra.JoinMethod) algebra.Rel
	mark = func(r algebra.Rel, method algebra.JoinMethod) algebra.Rel {
		j, ok := r.(*algebra.Join)
		if !ok {
			return algebra.MapInputs(r, func(input algebra.Rel) algebra.Rel { return mark(input, algebra.MultiwayJoin) })
		}
		j = algebra.NewJoin(algebra.JoinSpec{On: j.On, Method: method}, mark(j.Left, algebra.WithinMultiway), mark(j.Right, algebra.WithinMultiway))
		isCyclic = isCyclic || joinmethod.MultiwayOf(j) != nil
		return j
	}
	plan = mark(plan, algebra.MultiwayJoin)
	return plan, isCyclic
}

func TestMultiwayJoinsGiveTheRowsOfBinaryOnes(t *testing.T) {
	spellings := []string{
		"%s", "(%s)::SMALLINT - 3", "(%s) * 1000000007", "CASE WHEN %[1]s = 1 THEN -9223372036854775807 - 1 ELSE 9223372036854775807 - %[1]s END",
		"'v' || %s", "(%s)::DECIMAL(30, 20)", "CASE %[1]s WHEN 0 THEN 'NaN'::DOUBLE WHEN 1 THEN 0 WHEN 2 THEN -0e0 ELSE %[1]s END", "DATE '2020-01-01' + (%s)::INTEGER",
	}
	cyclic := 0
	for seed := range uint64(160) {
		random, db := rand.New(rand.NewPCG(seed, 0)), check(rellab.Open())
		rows, values := 5+random.IntN(40), 3+random.IntN(12)
		if seed%16 < 2 { // Long lists get tables, and results fill several batches.
			rows, values = 3000, 1200
		}
		for _, table := range []string{"r", "s"} {
			var columns []string
			for _, name := range []string{"a", "b", "c"} {
				value := fmt.Sprintf("nullif(floor(pow((n * n * %d + n * %d) %% 10007 / 10007e0, 1.5) * %d)::BIGINT, %d)", 1+random.IntN(9000), random.IntN(9000), values, random.IntN(2*values))
				columns = append(columns, fmt.Sprintf(spellings[seed/2%uint64(len(spellings))], value)+" AS "+name)
			}
			distinct := []string{"", "DISTINCT ON (1, 2)"}[random.IntN(2)]
			check(db.Exec(ctx, fmt.Sprintf("CREATE TABLE %s AS SELECT %s %s, n FROM generate_series(1, %d) g(n)", table, distinct, strings.Join(columns, ", "), rows)))
		}
		size := 3 + random.IntN(2)
		from, shown := "r t0", []string{"1"}
		for i := 1; i < size; i++ {
			from += fmt.Sprintf(" JOIN %c t%d ON t%d.b = t%[2]d.a", "rs"[random.IntN(2)], i, i-1)
		}
		from += fmt.Sprintf(" AND t%d.b = t0.a", size-1)
		from += []string{"", "", " AND t0.n < t2.n", " AND t0.c = t1.c", " AND t1.c = t0.b", " JOIN s t9 ON t9.c = t1.a", " JOIN s t9 ON t9.a = t0.a AND t9.b = t2.a"}[random.IntN(7)]
		for i := range size {
			if random.IntN(3) == 0 {
				shown = append(shown, fmt.Sprintf("t%d.n, t%[1]d.c", i))
			}
		}
		query := "SELECT " + strings.Join(shown, ", ") + " FROM " + from
		binary := check(db.SQL(query).Build())
		multiway, isCyclic := asOneJoin(binary)
		if isCyclic {
			cyclic++
		}
		want := sortedLines(binary, vecexec.Options{})
		for _, options := range []vecexec.Options{{Threads: 1}, {Threads: 3}} {
			if got := sortedLines(multiway, options); !slices.Equal(got, want) {
				t.Fatalf("seed %d: %s gives %d rows, want %d", seed, query, len(got), len(want))
			}
		}
	}
	if cyclic < 120 {
		t.Errorf("only %d joins were multiway", cyclic)
	}
}

func TestATriangleIsJoinedAtOnce(t *testing.T) {
	db := check(rellab.Open())
	check(db.Exec(ctx, `CREATE TABLE edge AS SELECT CASE WHEN n % 100 = 0 THEN 0 ELSE n * 7 % 90001 END AS a, CASE WHEN n % 100 = 1 THEN 0 ELSE n * n % 90001 END AS b
		FROM generate_series(1, 300000) g(n)`))
	const path = "SELECT count(*) FROM edge x, edge y, edge z WHERE x.b = y.a AND y.b = z.a"
	const triangle = path + " AND z.b = x.a"
	isMultiway := func(query string) bool {
		return strings.Contains(check(db.Explain(ctx, db.SQL(query), rellab.ExplainOptions{})), "multiway, of 3 inputs")
	}
	count := func() int { return check(rellab.Collect[int](ctx, db, db.SQL(triangle)))[0] }
	if !isMultiway(triangle) || isMultiway(path) || isMultiway(triangle+" AND x.a = 5") {
		t.Error("the choice is wrong:\n" + check(db.Explain(ctx, db.SQL(triangle), rellab.ExplainOptions{})))
	}
	atOnce := count()
	check(db.Exec(ctx, "SET memory_limit = '32MB'")) // The tries do not fit.
	spilled := count()
	check(db.Exec(ctx, "SET disabled_rules = 'use-multiway-join'"))
	if binary := count(); isMultiway(triangle) || binary == 0 || atOnce != binary || spilled != binary {
		t.Errorf("there are %d triangles, but %d at once, and %d under a memory limit", binary, atOnce, spilled)
	}
}
