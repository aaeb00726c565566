package rellab_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rellab-db/rellab"
	"github.com/rellab-db/rellab/adapter/memory"
	"github.com/rellab-db/rellab/catalog"
	"github.com/rellab-db/rellab/internal/testing/testrows"
	"github.com/rellab-db/rellab/vector"
)

// streamQueries read the streams a and b and the table d. In them, [n] stands for an interval of n seconds.
var streamQueries = []string{
	"SELECT t, k, v + 1 FROM a WHERE v > 3",
	"SELECT TUMBLE_START(t, [10]), TUMBLE_END(t, [10]), k, count(*), sum(v), min(s), avg(v), count(DISTINCT v) FROM a GROUP BY TUMBLE(t, [10]), k",
	"SELECT TUMBLE_START(t, [7], [2]) w, k, count(*) FROM a GROUP BY TUMBLE(t, [7], [2]), k HAVING k > 1 AND count(*) > 1",
	"SELECT TUMBLE_END(t, [10]), k, s, sum(v) FROM a GROUP BY TUMBLE(t, [10]), ROLLUP (k, s)",
	"SELECT HOP_START(t, [4], [10]), HOP_END(t, [4], [10]), s, sum(v), median(v) FROM a GROUP BY HOP(t, [4], [10]), s",
	"SELECT window_start, count(*) FROM TABLE(HOP(TABLE a, DESCRIPTOR(t), [10], [3])) GROUP BY window_start",
	"SELECT window_start, window_end, k, sum(v) FROM TABLE(CUMULATE(TABLE a, DESCRIPTOR(t), [3], [12])) WHERE v > 1 GROUP BY window_start, window_end, k",
	"SELECT HOP_ROWTIME(t, [2], [7], [0.5]), k, count(DISTINCT v), max(s) FROM a GROUP BY k, HOP(t, [2], [7], [0.5])",
	"SELECT w, sum(n) FROM (SELECT window_start w, count(*) n FROM HOP((SELECT t FROM a UNION ALL SELECT t FROM b), DESCRIPTOR(t), [1], [9]) GROUP BY 1) GROUP BY w",
	"SELECT window_start, count(*) FROM TABLE(CUMULATE(TABLE a, DESCRIPTOR(t), [3], [12])) GROUP BY window_start",
	"SELECT k, SESSION_START(t, [2]), SESSION_END(t, [2]), count(*), array_agg(id ORDER BY id) FROM a GROUP BY SESSION(t, [2]), k",
	"SELECT * FROM TABLE(SESSION(TABLE a PARTITION BY (k, s), DESCRIPTOR(t), [5])) WHERE k = 1 AND v > 2",
	"SELECT date_trunc('minute', t), count(*) FROM a GROUP BY 1",
	"SELECT t, count(*), sum(v) FROM a GROUP BY t",
	"SELECT DISTINCT FLOOR(t TO MINUTE), k FROM a",
	"SELECT w, max(n), sum(n) FROM (SELECT TUMBLE_START(t, [10]) w, count(*) n FROM a GROUP BY TUMBLE(t, [10]), mod(id, 4)) GROUP BY w",
	"SELECT TUMBLE_START(w, [20]), sum(n) FROM (SELECT TUMBLE_ROWTIME(t, [5]) w, k, count(*) n FROM a GROUP BY TUMBLE(t, [5]), k) GROUP BY TUMBLE(w, [20])",
	"SELECT TUMBLE_START(w, [20]), max(n) FROM (SELECT SESSION_ROWTIME(t, [1]) w, count(*) n FROM a GROUP BY SESSION(t, [1]), k) GROUP BY TUMBLE(w, [20])",
	"SELECT id, sum(v) OVER (PARTITION BY k ORDER BY t RANGE [5] PRECEDING), count(*) OVER (ORDER BY t RANGE BETWEEN [9] PRECEDING AND [2] PRECEDING) FROM a",
	"SELECT id, max(s) OVER w, lag(v, 2) OVER (PARTITION BY k ORDER BY t, id), first_value(v) OVER (PARTITION BY k ORDER BY t, id) FROM a WINDOW w AS (PARTITION BY k ORDER BY t, id ROWS 3 PRECEDING)",
	"SELECT id, sum(v) OVER w, min(s) OVER w, rank() OVER w, dense_rank() OVER w, count(v) FILTER (WHERE v > 4) OVER w FROM a WINDOW w AS (PARTITION BY k ORDER BY t)",
	"SELECT id, row_number() OVER w, avg(v) OVER (w ROWS UNBOUNDED PRECEDING) FROM a WINDOW w AS (PARTITION BY s ORDER BY t, id DESC)",
	"SELECT TUMBLE_START(t, [10]), sum(x) FROM (SELECT t, count(*) OVER (ORDER BY t RANGE [3] PRECEDING) x FROM a) GROUP BY TUMBLE(t, [10])",
	"SELECT * FROM (SELECT window_start, k, n, row_number() OVER (PARTITION BY window_start, window_end ORDER BY n DESC, k) r FROM " +
		"(SELECT window_start, window_end, k, sum(v) n FROM TUMBLE(a, DESCRIPTOR(t), [10]) GROUP BY window_start, window_end, k)) WHERE r <= 2",
	"SELECT id, window_end FROM HOP(a, DESCRIPTOR(t), [5], [10]) QUALIFY rank() OVER (PARTITION BY k, window_end ORDER BY v DESC) = 1",
	"SELECT t, id FROM a ORDER BY t, id DESC LIMIT 40 OFFSET 3",
	"SELECT t, k FROM a UNION ALL SELECT t, v FROM b UNION ALL SELECT NULL, k FROM d",
	"SELECT t, k FROM a UNION SELECT t, k FROM b",
	"SELECT t, k FROM a EXCEPT ALL SELECT t, k FROM b",
	"SELECT TUMBLE_START(t, [10]), count(*) FROM (SELECT t FROM a UNION ALL SELECT t + [3] FROM b UNION ALL SELECT t - [20] FROM a) GROUP BY TUMBLE(t, [10])",
	"SELECT k, SESSION_START(t, [1]), count(*) FROM (SELECT t, k FROM a UNION ALL SELECT t, k FROM b) GROUP BY k, SESSION(t, [1])",
	"SELECT id, name FROM a LEFT JOIN d USING (k)",
	"SELECT TUMBLE_START(t, [10]), name, count(*) FROM d JOIN a USING (k) WHERE v IN (SELECT k FROM d) GROUP BY TUMBLE(t, [10]), name",
	"SELECT TUMBLE_START(t, [10]), sum((SELECT count(*) FROM d WHERE d.k < a.v)) FROM a GROUP BY TUMBLE(t, [10])",
	"SELECT id, x.name FROM a LEFT JOIN LATERAL (SELECT name FROM d WHERE d.k <= a.v ORDER BY name LIMIT 1) x ON TRUE WHERE NOT EXISTS (SELECT 1 FROM d WHERE d.k = a.k + 1)",
	"SELECT id, x FROM a, generate_series(1, a.k) x",
	"SELECT a.id, b.id FROM a JOIN b ON a.k = b.k AND b.t BETWEEN a.t AND a.t + [4]",
	"SELECT a.id, b.id, name FROM a, d, b WHERE a.k = d.k AND a.k = b.k AND a.t > b.t - [2] AND a.t - b.t < [3] AND b.v > 2",
	"SELECT a.id, b.s FROM a LEFT JOIN b ON a.k = b.k AND b.t BETWEEN a.t + [1] AND a.t + [2] AND a.v > 2",
	"SELECT a.id, b.id FROM a LEFT JOIN b ON a.k = b.k WHERE b.t BETWEEN a.t AND a.t + [1]",
	"SELECT a.s, b.id FROM a RIGHT JOIN b ON a.s = b.s AND a.t = b.t",
	"SELECT a.id, b.id FROM a FULL JOIN b ON a.v = b.v AND b.t BETWEEN a.t - [2] AND a.t - [1]",
	"SELECT x.id, y.id FROM a x JOIN a y ON x.id < y.id AND y.t BETWEEN x.t - [1] AND x.t",
	"SELECT id FROM a WHERE EXISTS (SELECT 1 FROM b WHERE b.k = a.k AND b.t BETWEEN a.t AND a.t + [2])",
	"SELECT id FROM a WHERE NOT EXISTS (SELECT 1 FROM b WHERE b.k = a.k AND b.t BETWEEN a.t AND a.t + [2])",
	"SELECT id, EXISTS (SELECT 1 FROM b WHERE b.v = a.v AND b.t BETWEEN a.t - [1] AND a.t) FROM a",
	"SELECT TUMBLE_START(b.t, [5]), count(*) FROM a JOIN b ON a.k = b.k AND b.t BETWEEN a.t - [3] AND a.t + [1] GROUP BY TUMBLE(b.t, [5])",
	"SELECT TUMBLE_START(a.t, [5]), count(b.id) FROM a LEFT JOIN b ON a.k = b.k AND b.t BETWEEN a.t + [1] AND a.t + [3] GROUP BY TUMBLE(a.t, [5])",
	"SELECT x.id, y.id FROM TUMBLE(a, DESCRIPTOR(t), [4]) x FULL JOIN TUMBLE(b, DESCRIPTOR(t), [4]) y ON x.k = y.k AND x.window_start = y.window_start AND x.window_end = y.window_end",
	"WITH c AS (SELECT TUMBLE_START(t, [5]) w, k, count(*) n FROM a GROUP BY TUMBLE(t, [5]), k) SELECT c.* FROM c JOIN (SELECT w, max(n) m FROM c GROUP BY w) x ON c.w = x.w AND n = m",
	"SELECT a.id, b.t FROM a LEFT JOIN b FOR SYSTEM_TIME AS OF a.t ON a.k = b.k",
	"SELECT TUMBLE_START(a.t, [10]), count(*), max(b.t) FROM a JOIN b FOR SYSTEM_TIME AS OF a.t ON a.k = b.k GROUP BY TUMBLE(a.t, [10])",
}

func spelledOut(query string) string {
	return strings.NewReplacer("[", "INTERVAL '", "]", "' SECOND").Replace(query)
}

type event struct {
	T    time.Time
	ID   int32
	K, V *int32
	S    string
}

// events returns rows in an order in which none is more than disorder behind an earlier one.
func events(random *rand.Rand, n int, disorder time.Duration) []event {
	grain := []time.Duration{time.Second, 250 * time.Millisecond, time.Millisecond, time.Microsecond}[random.IntN(4)]
	maybe := func(limit int32) *int32 {
		if random.IntN(10) == 0 {
			return nil
		}
		return new(random.Int32N(limit))
	}
	rows, now := make([]event, n), time.Unix(-30, 0)
	for i := range rows {
		now = now.Add(time.Duration(random.IntN(600)) * time.Millisecond)
		if random.IntN(50) == 0 {
			now = now.Add(15 * time.Second)
		}
		behind := time.Duration(random.Int64N(int64(disorder/grain)+1)) * grain
		at := now.Truncate(grain).Add(-behind)
		if grain == time.Microsecond {
			at = at.Add(time.Microsecond)
		}
		rows[i] = event{at, int32(i), maybe(5), maybe(10), fmt.Sprint("s", random.IntN(3))}
	}
	return rows
}

// chunked is a source that yields its rows in chunks of random sizes.
type chunked struct {
	rows    *vector.Chunk
	largest int
}

// IsLive is true of every other size, since versions that are all there are read in another way.
func (c chunked) IsLive() bool { return c.largest%2 == 1 }

type chunkedScan struct {
	chunked
	columns []int
}

func (c chunked) Open(_ context.Context, request catalog.Request) (catalog.Reader, error) {
	return chunkedScan{c, request.Columns}, nil
}

func (chunkedScan) Parts() int   { return 1 }
func (chunkedScan) Close() error { return nil }

func (c chunkedScan) Read(_ context.Context, _ int, emit func(*vector.Chunk) error) error {
	random := rand.New(rand.NewPCG(uint64(c.largest), 0))
	for from := 0; from < c.rows.Len; {
		chunk := &vector.Chunk{Len: min(c.rows.Len-from, 1+random.IntN(c.largest))}
		for _, position := range c.columns {
			chunk.Columns = append(chunk.Columns, c.rows.Columns[position].Slice(from, from+chunk.Len))
		}
		if err := emit(chunk); err != nil {
			return err
		}
		from += chunk.Len
	}
	return nil
}

func streamDB(t *testing.T, a, b []event, largestChunk int, optimizer string) *rellab.DB {
	t.Helper()
	db := check(rellab.Open())
	for name, rows := range map[string][]event{"a": a, "b": b} {
		stored := check(memory.FromStructs(name, rows))
		table := &catalog.Table{Name: name, Columns: stored.Columns, Source: chunked{stored.Source.(catalog.Resident).Snapshot(), largestChunk}}
		table.Watermark = &catalog.Watermark{SQL: "t - INTERVAL '3' SECOND"}
		if err := db.RegisterTable(table); err != nil {
			t.Fatal(err)
		}
	}
	check(db.Exec(ctx, "CREATE TABLE d (k INTEGER, name TEXT); INSERT INTO d VALUES (1, 'one'), (2, 'two'), (2, 'deux'), (NULL, 'none'); SET optimizer = "+optimizer))
	return db
}

// streamed returns the sorted rows of a query as a stream, and its late rows.
func streamed(t *testing.T, db *rellab.DB, query string) (rows, late []string) {
	t.Helper()
	noting := rellab.OnLate(ctx, func(some rellab.LateRows) error {
		for row := range some.Len {
			late = append(late, some.Stream+some.Columns[1].Value(row).String())
		}
		return nil
	})
	_, rows, err := testrows.Of(noting, db, "SELECT STREAM * FROM ("+spelledOut(query)+")")
	if err != nil {
		t.Fatalf("%s: %v", query, err)
	}
	slices.Sort(rows)
	slices.Sort(late)
	return rows, late
}

func TestStreamsEqualTablesWithinTheBound(t *testing.T) {
	for seed := range uint64(6) {
		random := rand.New(rand.NewPCG(seed, 1))
		size, largest := []int{150, 150, 400, 400, 400, 4500}[seed], []int{1, 2, 9, 51, 2000, 701}[seed]
		disorder := time.Duration(min(seed, 3)) * time.Second
		db := streamDB(t, events(random, size, disorder), events(random, size, disorder), largest, []string{"off", "on"}[seed%2])
		for _, query := range streamQueries {
			_, want, err := testrows.Of(ctx, db, spelledOut(query))
			slices.Sort(want)
			if err != nil || len(want) == 0 {
				t.Fatalf("seed %d: %s: %d rows as a table, error %v", seed, query, len(want), err)
			}
			if got, late := streamed(t, db, query); !slices.Equal(got, want) || late != nil {
				t.Errorf("seed %d: %s: %d rows and %d late ones, but %d as a table", seed, query, len(got), len(late), len(want))
			}
		}
	}
}

func TestLateRowsDependOnNeitherChunksNorRewrites(t *testing.T) {
	for seed := range uint64(2) {
		random := rand.New(rand.NewPCG(seed, 2))
		a, b := events(random, 200, 25*time.Second), events(random, 200, 25*time.Second)
		reference, total := streamDB(t, a, b, 1, "off"), 0
		others := []*rellab.DB{streamDB(t, a, b, 7, "on"), streamDB(t, a, b, 1999, "on")}
		for _, query := range streamQueries {
			want, wantLate := streamed(t, reference, query)
			total += len(wantLate)
			for _, db := range others {
				// A limit stops reading at the end of some chunk, so it may see more late rows.
				if got, late := streamed(t, db, query); !slices.Equal(got, want) || !slices.Equal(late, wantLate) && !strings.Contains(query, "LIMIT") {
					t.Errorf("seed %d: %s: %d rows and %d late ones, but %d and %d row by row", seed, query, len(got), len(late), len(want), len(wantLate))
				}
			}
		}
		if total == 0 {
			t.Error("no row was late")
		}
	}
}

// An aggregate that reads its window's end is given each row once for each window, and any other only once.
func TestSlicesLoseTheSameRowsAsWindows(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 3))
	db := streamDB(t, events(random, 1000, 25*time.Second), nil, 40, "on")
	for _, window := range []string{"HOP(a, DESCRIPTOR(t), [4], [10], [1])", "HOP(a, DESCRIPTOR(t), [1], [15])", "CUMULATE(a, DESCRIPTOR(t), [2], [10])"} {
		query := "SELECT window_start, window_end, k, sum(v), count(%s) FROM " + window + " GROUP BY 1, 2, 3"
		got, late := streamed(t, db, fmt.Sprintf(query, "t"))
		want, wantLate := streamed(t, db, fmt.Sprintf(query, "window_end"))
		if !slices.Equal(got, want) || !slices.Equal(late, wantLate) || late == nil {
			t.Errorf("%s: %d rows and %d late ones, not %d and %d", window, len(got), len(late), len(want), len(wantLate))
		}
	}
}
