package vecexec_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/rellab-db/rellab/vecexec"
)

// TestFramesAgreeWithGroups holds each aggregate over a frame against the same over a join that lists the frame's rows.
func TestFramesAgreeWithGroups(t *testing.T) {
	skipIfShort(t)
	db := open(t)
	_, err := db.Exec(t.Context(), `CREATE TABLE w AS SELECT id, id / 4 AS peer, CASE WHEN id > 40 THEN 0 ELSE id / 14 END + 100 * CAST(id > 40 AS INTEGER) AS p,
		k % 23 AS few, k, nullif(substr(t, 1, 7), 'text 31') AS t, nullif(x, 5) AS x FROM r WHERE id <= 330`)
	if err != nil {
		t.Fatal(err)
	}
	calls := strings.Split(`median(@k); median(@t); mode(@few); mode(@t); percentile_disc(@x, 0.9); percentile_cont(@k, 0.25); median(@k) FILTER (WHERE @few < 5);
		median(@k) FILTER (WHERE @few > 99); median(DISTINCT @few); count(DISTINCT @few); count(DISTINCT @t) FILTER (WHERE @x > 20); sum(DISTINCT @few);
		avg(DISTINCT @x); max(DISTINCT @t); bit_xor(@k); count_if(@x > 9); regr_count(@k, @x); first(@k#); last(@t#); array_agg(@few#); string_agg(@t, ''#); array_agg(@id ORDER BY @k DESC, @id)`, ";")
	for frame, condition := range map[string]string{
		"ORDER BY id ROWS BETWEEN 9 PRECEDING AND 2 FOLLOWING":                          "b.id BETWEEN a.id - 9 AND a.id + 2",
		"ORDER BY id ROWS BETWEEN 5 FOLLOWING AND 70 FOLLOWING":                         "b.id BETWEEN a.id + 5 AND a.id + 70",
		"ORDER BY id ROWS 1 PRECEDING":                                                  "b.id BETWEEN a.id - 1 AND a.id",
		"ORDER BY id ROWS UNBOUNDED PRECEDING":                                          "b.id <= a.id",
		"ORDER BY id ROWS BETWEEN CURRENT ROW AND UNBOUNDED FOLLOWING":                  "b.id >= a.id",
		"ORDER BY peer RANGE 6 PRECEDING":                                               "b.peer BETWEEN a.peer - 6 AND a.peer",
		"ORDER BY peer RANGE 6 PRECEDING EXCLUDE TIES":                                  "b.peer BETWEEN a.peer - 6 AND a.peer - 1 OR a.id = b.id",
		"ORDER BY peer RANGE BETWEEN UNBOUNDED PRECEDING AND 3 FOLLOWING EXCLUDE GROUP": "b.peer <= a.peer + 3 AND b.peer <> a.peer",
		"ORDER BY id ROWS BETWEEN 20 PRECEDING AND 3 PRECEDING EXCLUDE CURRENT ROW":     "b.id BETWEEN a.id - 20 AND a.id - 3",
		"": "TRUE",
	} {
		var framed, grouped []string
		for _, call := range calls {
			framed = append(framed, strings.NewReplacer("@", "", "#", "").Replace(call)+" OVER frame")
			grouped = append(grouped, strings.NewReplacer("@", "b.", "#", " ORDER BY b.id").Replace(call))
		}
		t.Run(frame, func(t *testing.T) {
			reference := planOf(t, db, fmt.Sprintf("SELECT a.id, g.* FROM w a, LATERAL (SELECT %s FROM w b WHERE a.p = b.p AND (%s)) g", strings.Join(grouped, ","), condition))
			requireSame(t, false, reference, planOf(t, db, fmt.Sprintf("SELECT id, %s FROM w WINDOW frame AS (PARTITION BY p %s)", strings.Join(framed, ","), frame)), nil)
		})
	}
}

func TestGrowingFramesStayWithinTheMemoryLimit(t *testing.T) {
	db := open(t)
	run := func(calls string) error {
		plan := planOf(t, db, "SELECT "+calls+" FROM r WINDOW w AS (ORDER BY id)")
		_, err := rowsOf(t.Context(), plan, vecexec.Options{Threads: 2, Memory: &vecexec.Memory{Limit: 64 << 20}})
		return err
	}
	if err := run("median(k) OVER w, mode(t) OVER w, count(DISTINCT k) OVER w, last(list) OVER w"); err != nil {
		t.Error(err)
	}
	for _, call := range []string{"array_agg(k) OVER w", "string_agg(t) OVER w"} {
		if err, refusal := run(call), new(vecexec.MemoryError); !errors.As(err, &refusal) {
			t.Errorf("%s gave %v", call, err)
		}
	}
}
