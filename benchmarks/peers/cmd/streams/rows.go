package main

import (
	"cmp"
	"context"
	"database/sql"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rellab-db/rellab"
	"github.com/rellab-db/rellab/benchmarks/peers/engines"
	"github.com/rellab-db/rellab/export/sqltext"
	"github.com/rellab-db/rellab/internal/testing/testrows"
)

// In the queries, [n] stands for an interval of n seconds.
var queries = []string{
	"TUMBLE_START(t, [10]), k, count(*), sum(v) FROM a GROUP BY TUMBLE(t, [10]), k",
	"TUMBLE_END(t, [150]), max(v) FROM a WHERE v > 20 GROUP BY TUMBLE(t, [150]) HAVING count(*) > 1",
	"HOP_START(t, [5], [20]), k, count(*) FROM a GROUP BY HOP(t, [5], [20]), k",
	"window_start, window_end, sum(v) FROM TABLE(CUMULATE(TABLE a, DESCRIPTOR(t), [5], [20])) GROUP BY window_start, window_end",
	"k, SESSION_START(t, [2]), SESSION_END(t, [2]), count(*) FROM a GROUP BY SESSION(t, [2]), k",
	"SESSION_START(t, [3]), sum(v) FROM a WHERE v > 30 GROUP BY SESSION(t, [3]), mod(id, 3)",
	"w, sum(n) FROM (SELECT TUMBLE_START(t, [60]) w, count(*) n FROM a GROUP BY TUMBLE(t, [60]), mod(id, 1024)) GROUP BY w",
	"TUMBLE_START(w, [30]), max(n) FROM (SELECT TUMBLE_ROWTIME(t, [5]) w, count(*) n FROM a GROUP BY TUMBLE(t, [5]), k) GROUP BY TUMBLE(w, [30])",
	"FLOOR(t TO MINUTE), count(*) FROM a GROUP BY FLOOR(t TO MINUTE)",
	"id, sum(v) OVER (PARTITION BY k ORDER BY t RANGE [5] PRECEDING) FROM a",
	"id, count(*) OVER (PARTITION BY k ORDER BY t) FROM a",
	"* FROM (SELECT window_start, k, n, row_number() OVER (PARTITION BY window_start, window_end ORDER BY n DESC, k) r FROM " +
		"(SELECT window_start, window_end, k, sum(v) n FROM TABLE(TUMBLE(TABLE a, DESCRIPTOR(t), [10])) GROUP BY window_start, window_end, k)) WHERE r <= 2",
	"TUMBLE_START(t, [10]), count(*) FROM (SELECT t FROM a UNION ALL SELECT t FROM b) GROUP BY TUMBLE(t, [10])",
	"a.id, b.id FROM a JOIN b ON a.k = b.k AND b.t BETWEEN a.t AND a.t + [4]",
	"a.id, b.id FROM a LEFT JOIN b ON a.k = b.k AND b.t BETWEEN a.t - [1] AND a.t + [0.5]",
	"a.id, b.id FROM a FULL JOIN b ON a.k = b.k AND b.t > a.t AND b.t < a.t + [2]",
	"a.id, d.v FROM a JOIN d ON a.k = d.id",
	"TUMBLE_START(a.t, [60]), d.v, count(*) FROM a LEFT JOIN d ON a.v = d.id WHERE a.k > 0 GROUP BY TUMBLE(a.t, [60]), d.v",
	"a.id, p.t FROM a JOIN prices FOR SYSTEM_TIME AS OF a.t p ON a.k = p.k",
	"a.id, p.t FROM a LEFT JOIN prices FOR SYSTEM_TIME AS OF a.t p ON a.k = p.k WHERE a.v > 10",
}

// openWith runs the same definitions here and in Flink.
func openWith(ctx context.Context, flink *engines.Engine, definitions ...string) (*rellab.DB, error) {
	db, err := rellab.Open("?files=any")
	for i := 0; i < len(definitions) && err == nil; i++ {
		if _, err = db.Exec(ctx, definitions[i]); err == nil {
			_, err = flink.Pool.ExecContext(ctx, definitions[i])
		}
	}
	return db, err
}

func compareRows(ctx context.Context, flink *engines.Engine, folder string) error {
	a, b := filepath.Join(folder, "a.csv"), filepath.Join(folder, "b.csv")
	if err := cmp.Or(saveEvents(a, 2000, 1, sparsePace), saveEvents(b, 2000, 2, sparsePace)); err != nil {
		return err
	}
	db, err := openWith(ctx, flink, definition("a", a, ""), definition("b", b, ""), definition("prices", b, ", PRIMARY KEY (k) NOT ENFORCED"),
		"CREATE TABLE d (t TIMESTAMP(3), id INT, k INT, v INT) WITH ('connector' = 'filesystem', 'path' = '"+b+"', 'format' = 'csv')")
	if err != nil {
		return err
	}
	failures := 0
	for _, query := range queries {
		query = "SELECT STREAM " + strings.NewReplacer("[", "INTERVAL '", "]", "' SECOND").Replace(query)
		if err := compare(ctx, db, flink, query); err != nil {
			failures++
			fmt.Printf("%s\n%v\n\n", query, err)
		}
	}
	fmt.Printf("%d of %d queries give the same rows in Flink\n", len(queries)-failures, len(queries))
	if failures > 0 {
		return fmt.Errorf("%d queries differ", failures)
	}
	return nil
}

func compare(ctx context.Context, db *rellab.DB, flink *engines.Engine, query string) error {
	_, want, err := testrows.Of(ctx, db, query)
	if err != nil {
		return err
	}
	translated, err := db.Translate(ctx, db.SQL(query), sqltext.Flink)
	if err != nil {
		return err
	}
	got, err := rowsOf(ctx, flink, translated)
	if err != nil {
		return fmt.Errorf("%s\n%w", translated, err)
	}
	slices.Sort(want)
	slices.Sort(got)
	if len(want) == 0 || !slices.Equal(got, want) {
		return fmt.Errorf("%s\nFlink has %d rows, as %q; rellab has %d, as %q", translated, len(got), got[:min(len(got), 3)], len(want), want[:min(len(want), 3)])
	}
	return nil
}

// rowsOf spells Flink's rows as package testrows does.
func rowsOf(ctx context.Context, flink *engines.Engine, query string) (all []string, _ error) {
	rows, err := flink.Pool.QueryContext(ctx, query)
	if err != nil {
		return nil, err
	}
	defer func() { _ = rows.Close() }()
	names, err := rows.Columns()
	for err == nil && rows.Next() {
		cells, texts := make([]any, len(names)), make([]string, len(names))
		for i := range cells {
			cells[i] = new(sql.NullString)
		}
		err = rows.Scan(cells...)
		for i, cell := range cells {
			texts[i] = cmp.Or(cell.(*sql.NullString).String, "NULL")
			if strings.Contains(texts[i], ".") {
				texts[i] = strings.TrimRight(texts[i], "0")
			}
		}
		all = append(all, strings.Join(texts, "|"))
	}
	return all, cmp.Or(err, rows.Err())
}
