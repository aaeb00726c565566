package rellab_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"testing/iotest"
	"time"

	"github.com/rellab-db/rellab"
	"github.com/rellab-db/rellab/adapter/live"
	"github.com/rellab-db/rellab/export/sqltext"
	"github.com/rellab-db/rellab/internal/sample"
	"github.com/rellab-db/rellab/internal/testing/testrows"
	rb "github.com/rellab-db/rellab/relbuilder"
	"github.com/rellab-db/rellab/vecexec"
)

type Click struct {
	Rowtime time.Time
	Page    string
}

func ExampleDB_RegisterStream() {
	at := func(second int64) time.Time { return time.Unix(second, 0) }
	clicks := make(chan Click, 4)
	clicks <- Click{at(10), "home"}
	clicks <- Click{at(70), "home"}
	clicks <- Click{at(20), "cart"}
	close(clicks)

	db, _ := rellab.Open()
	err := db.RegisterStream("clicks", live.Channel(clicks), rellab.Watermark{Column: "rowtime", Delay: 3500 * time.Millisecond})
	ctx := rellab.OnLate(context.Background(), func(late rellab.LateRows) error {
		fmt.Println(late.Len, "late in", late.Stream)
		return nil
	})
	perMinute := db.Builder().Scan("clicks").Stream().
		Aggregate([]rb.Expr{rb.Tumble(rb.Col("rowtime"), time.Minute)}, rb.Count().As("n"))

	counts, queryErr := rellab.Collect[int](ctx, db, perMinute.Project(rb.Col("n")))
	if err := errors.Join(err, queryErr); err != nil {
		log.Fatal(err)
	}
	fmt.Println(counts)
	// Output:
	// 1 late in clicks
	// [1 1]
}

func clicksAt(seconds ...float64) (clicks []Click) {
	for i, second := range seconds {
		clicks = append(clicks, Click{time.UnixMicro(int64(second*1e6 + 0.5)), fmt.Sprint(i)})
	}
	return clicks
}

func TestWhichRowsAreLate(t *testing.T) {
	const pages = "SELECT STREAM string_agg(page, '' ORDER BY page) FROM c GROUP BY "
	for _, test := range []struct {
		query      string
		seconds    []float64
		rows, late string
	}{
		// Behind the watermark, but the window is open; then the watermark reaches its last instant.
		{pages + "TUMBLE(rowtime, [10])", []float64{11, 1, 11.998, 2, 11.999, 3}, "13 024", "5"},
		{pages + "TUMBLE(rowtime, [10])", []float64{11.9985, 11.999, 9.9995, 12, 3}, "2 013", "4"},
		{pages + "HOP(rowtime, [10], [20])", []float64{15, 5, 25, 6}, "01 02 2", "3"},
		{pages + "SESSION(rowtime, [3])", []float64{10, 13, 1, 8, 20, 12, 16}, "013 6 4", "25"},
		{"SELECT STREAM page FROM c ORDER BY rowtime", []float64{10, 8, 7.999, 9}, "1 3 0", "2"},
		{"SELECT STREAM count(*) OVER (ORDER BY rowtime RANGE [1] PRECEDING) FROM c", []float64{10, 8, 7, 9}, "1 2 2", "2"},
		{"SELECT STREAM page FROM c", []float64{100, 1}, "0 1", ""},
		{"SELECT STREAM x.page || y.page FROM c x JOIN c y ON y.rowtime BETWEEN x.rowtime + [1] AND x.rowtime + [5]", []float64{10, 20, 17, 3}, "21", "3"},
	} {
		db, late := check(rellab.Open()), ""
		must(t, db.RegisterStream("c", live.Seq(slices.Values(clicksAt(test.seconds...))), rellab.Watermark{Column: "rowtime", Delay: 2 * time.Second}))
		_, rows, err := testrows.Of(rellab.OnLate(ctx, func(some rellab.LateRows) error {
			for row := range some.Len {
				late += some.Columns[1].Text(row)
			}
			return nil
		}), db, spelledOut(test.query))
		if got := strings.Join(rows, " "); err != nil || got != test.rows || late != test.late {
			t.Errorf("%s at %v: rows %q, late %q, error %v; want %q and %q", test.query, test.seconds, got, late, err, test.rows, test.late)
		}
	}
}

// Each query must yield a row from the first two clicks of each stream, while more may come.
func TestRowsAppearWhileTheInputIsOpen(t *testing.T) {
	for _, query := range []string{
		"* FROM a", "* FROM a UNION ALL SELECT * FROM idle", "count(*) FROM a GROUP BY TUMBLE(rowtime, [10])",
		"count(*) FROM a GROUP BY SESSION(rowtime, [10])", "lag(page) OVER (ORDER BY rowtime) FROM a",
		"* FROM a JOIN b ON a.rowtime = b.rowtime", "* FROM a LEFT JOIN b ON b.rowtime = a.rowtime + [1]",
		"* FROM a JOIN b FOR SYSTEM_TIME AS OF a.rowtime ON a.page = b.page",
	} {
		db, channels := check(rellab.Open()), map[string]chan Click{"a": make(chan Click), "b": make(chan Click), "idle": make(chan Click)}
		for name, clicks := range channels {
			must(t, db.RegisterStream(name, live.Channel(clicks), rellab.Watermark{Column: "rowtime"}))
		}
		records := check(db.Run(t.Context(), db.SQL("SELECT STREAM "+spelledOut(query))))
		for _, click := range clicksAt(1, 60) {
			channels["a"] <- click
			if strings.Contains(query, " b ") {
				channels["b"] <- click
			}
		}
		if !records.Next() {
			t.Errorf("%s: %v", query, records.Err())
		}
		records.Release()
	}
}

func endless(sent *atomic.Int64) live.Rows {
	return live.Seq(func(yield func(Click) bool) {
		for yield(Click{time.Unix(sent.Add(1), 0), "page"}) {
		}
	})
}

func TestAnEndlessStreamGoesOnlyAsFarAsItIsRead(t *testing.T) {
	var sent atomic.Int64
	db := check(rellab.Open())
	must(t, db.RegisterStream("c", endless(&sent), rellab.Watermark{Column: "rowtime"}))
	records := check(db.Run(ctx, db.SQL("SELECT STREAM * FROM c")))
	records.Next()
	time.Sleep(50 * time.Millisecond)
	records.Release()
	if sent.Load() > 50_000 {
		t.Errorf("%d rows were read for one record", sent.Load())
	}
	if rows := check(rellab.Collect[int](ctx, db, db.SQL(spelledOut("SELECT STREAM count(*) FROM c GROUP BY TUMBLE(rowtime, [5]) LIMIT 2 OFFSET 1")))); !slices.Equal(rows, []int{5, 5}) {
		t.Errorf("the rows under a limit are %v", rows)
	}
}

func TestStateIsDroppedAndCounted(t *testing.T) {
	for query, fits := range map[string]bool{
		"count(*) FROM c GROUP BY TUMBLE(rowtime, [100]), rowtime + [1]":                                true,
		"1 FROM c x JOIN c y ON x.rowtime = y.rowtime + [100]":                                          true,
		"count(*) OVER (PARTITION BY rowtime - [1] > rowtime ORDER BY rowtime ROWS 5 PRECEDING) FROM c": true,
		"count(*) FROM c GROUP BY SESSION(rowtime, [0.5])":                                              true,
		"count(*) FROM c GROUP BY SESSION(rowtime, [2])":                                                false,
		"1 FROM c x JOIN c y ON x.rowtime = y.rowtime + INTERVAL '1000' DAY":                            false,
	} {
		db := check(rellab.Open())
		check(db.Exec(ctx, `CREATE TABLE c (rowtime TIMESTAMP, page BIGINT, WATERMARK FOR rowtime AS rowtime);
			INSERT INTO c SELECT TIMESTAMP '2000-01-01' + i * INTERVAL '1' SECOND, i FROM range(800000) i; SET memory_limit = '9MB'`))
		_, err := db.Exec(ctx, "SELECT STREAM "+spelledOut(query))
		if _, passes := errors.AsType[*vecexec.MemoryError](err); passes == fits || fits && err != nil {
			t.Errorf("%s: %v", query, err)
		}
	}
}

func TestMarkerRowsMoveTheWatermark(t *testing.T) {
	db, clicks := check(rellab.Open()), clicksAt(1, 50, 2, 20, 3)
	clicks[3].Page = "mark"
	must(t, db.RegisterStream("c", live.Seq(slices.Values(clicks)), rellab.Watermark{Column: "rowtime", Marker: "page = 'mark'"}))
	rows := check(check(db.Prepare("", spelledOut("SELECT STREAM count(*) FROM c WHERE page <> 'mark' GROUP BY TUMBLE(rowtime, [10])"))).Run(ctx))
	if first := check(rows.Next()); first.Columns[0].Int(0) != 2 || rows.Late() > 1 {
		t.Errorf("the first window has %d rows", first.Columns[0].Int(0))
	}
	for check(rows.Next()) != nil {
	}
	if rows.Late() != 1 {
		t.Errorf("%d rows were late", rows.Late())
	}
}

func TestFilesAndPipesReadAlike(t *testing.T) {
	const want = "2024-01-13 10:00:01.5|1|2.5|a,b 2024-01-13 10:00:02|2|NULL|NULL"
	for text, problem := range map[string]string{
		"2024-01-13 10:00:01.5,1,2.5,\"a,b\"\n\n2024-01-13T10:00:02Z,2.0,,":                                                "",
		"\ufeffID;s;more;x;T\r\n1;a,b;;2,5;2024-01-13T11:00:01.500+01:00\r\n2;;;;2024-01-13 10:00:02\r\n":                  "",
		"Report\n\nwhen\tn\tsize\tnote\n13/01/2024 10:00:01.5\t1\t2.5\ta,b\n13/01/2024 10:00:02\t2\tNA\t\n":                "",
		`{"t":"2024-01-13T10:00:01.5Z","ID":1,"x":2.5,"s":"a,b","y":[]}` + "\n\n" + `{"t":"2024-01-13 10:00:02","id":2.0}`: "",
		"t,id,x,s\n2024-01-13 10:00:01,1,2,\"a\nb\"\n2024-01-13 10:00:01,one,2,a\n":                                        `line 4: column "id": cannot read "one" as INTEGER`,
		"2024-01-13 10:00:01,1,2,a\n,1,2,a\n":                                                                              `line 2: column "t" must have a value`,
		"soon,1,2,a\n2024-01-13 10:00:01,1,2,a\n":                                                                          `line 1: column "t"`,
		"id,t,y,s\n1,2024-01-13 10:00:01,2,a\n":                                                                            `line 1: the header has no column "x"`,
		`{"t":"2024-01-13"}` + "\n" + `{"t":"2024-01-13","id":[]}`:                                                         `line 2: column "id"`,
	} {
		path, format := filepath.Join(t.TempDir(), "rows"), "csv"
		must(t, os.WriteFile(path, []byte(text), 0o600))
		if text[0] == '{' {
			format = "json"
		}
		for _, path := range []string{path, "-"} {
			db := check(rellab.OpenWith(ctx, rellab.Options{AnyFile: true, Stdin: iotest.OneByteReader(strings.NewReader(text))}))
			_, rows, err := testrows.Of(ctx, db, fmt.Sprintf(`CREATE TABLE c (t TIMESTAMP, id INTEGER, x DOUBLE, s TEXT, WATERMARK FOR t AS t)
				WITH ('path' = '%s', 'format' = '%s'); ANALYZE; EXPLAIN SELECT STREAM * FROM c WHERE id > 1; SELECT STREAM * FROM c`, path, format))
			if got := strings.Join(rows, " "); problem == "" && (err != nil || got != want) || problem != "" && !strings.Contains(fmt.Sprint(err), problem) {
				t.Errorf("%q from %s: %s, error %v", text, path, got, err)
			}
		}
	}
}

func TestStreamsOfOtherFormats(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, name := range []string{"o.parquet", "o.arrows", "o.csv.gz", "o.json"} {
		db := check(rellab.Open("."))
		_, rows, err := testrows.Of(ctx, db, fmt.Sprintf(`COPY (SELECT i AS id, TIMESTAMP '2000-01-01' + i * INTERVAL '1' SECOND AS t FROM range(90) i) TO '%[1]s';
			CREATE TABLE c (t TIMESTAMP, id SMALLINT, WATERMARK FOR t AS t) WITH ('path' = '%[1]s'); SELECT STREAM max(id) FROM c GROUP BY FLOOR(t TO MINUTE)`, name))
		if err != nil || !slices.Equal(rows, []string{"59", "89"}) {
			t.Errorf("%s: %v, error %v", name, rows, err)
		}
	}
	for _, path := range []string{"-", "../outside.csv"} {
		if _, err := check(rellab.Open(".")).Exec(ctx, "CREATE TABLE c (t INTEGER) WITH ('path' = '"+path+"')"); !strings.Contains(fmt.Sprint(err), "files=any") {
			t.Errorf("%s: %v", path, err)
		}
	}
}

func TestRecordsAreAStream(t *testing.T) {
	db := library()
	records := check(db.Run(ctx, db.SQL("SELECT rowtime, name FROM orders JOIN products USING (productId) ORDER BY 1")))
	must(t, db.RegisterStream("c", live.Records(records), rellab.Watermark{Column: "rowtime"}))
	records.Release()
	if _, rows, err := testrows.Of(ctx, db, "SELECT STREAM max(name), count(*) FROM c GROUP BY FLOOR(rowtime TO HOUR)"); !slices.Equal(rows, []string{"Wine|4", "Bread|4"}) {
		t.Errorf("%v, error %v", rows, err)
	}
}

func TestStreamsTranslate(t *testing.T) {
	db := library()
	query := db.SQL("SELECT STREAM HOP_END(rowtime, INTERVAL '30' MINUTE, INTERVAL '100' MINUTE) AS e, count(*) AS n FROM orders GROUP BY HOP(rowtime, INTERVAL '30' MINUTE, INTERVAL '100' MINUTE)")
	if text := check(db.Translate(ctx, query, sqltext.Flink)); !strings.Contains(strings.ReplaceAll(text, "`", ""), "TABLE(HOP(TABLE orders, DESCRIPTOR(rowtime), INTERVAL '30' MINUTE, INTERVAL '100' MINUTE(3)))") {
		t.Error(text)
	}
	// What PostgreSQL gets is also rellab's SQL.
	for _, window := range []string{"TUMBLE(orders, DESCRIPTOR(rowtime), [700], [-50])", "HOP(orders, DESCRIPTOR(rowtime), [300], [700], [7])", "CUMULATE(orders, DESCRIPTOR(rowtime), [300], [900], [7])"} {
		stream := spelledOut("SELECT STREAM orderId AS a, window_start AS b, window_end AS c, window_time AS d FROM " + window)
		check(db.Translate(ctx, db.SQL(stream), sqltext.DuckDB))
		text := check(db.Translate(ctx, db.SQL(stream), sqltext.Postgres))
		if got, want := check(testrows.Sorted(ctx, db, text)), check(testrows.Sorted(ctx, db, stream)); got != want {
			t.Errorf("%s\ngives %s, not %s", text, got, want)
		}
	}
}

func TestStreamsPageRuns(t *testing.T) {
	scripts, code := codeBlocks(t, "docs/streams.md", "sql"), codeBlocks(t, "docs/streams.md", "go")[0]
	if !strings.Contains(strings.Join(strings.Fields(string(check(os.ReadFile("stream_test.go")))), " "), strings.Join(strings.Fields(code), " ")) {
		t.Errorf("no example has\n%s", code)
	}
	for _, script := range scripts {
		db := check(rellab.OpenWith(ctx, rellab.Options{AnyFile: true, Stdin: strings.NewReader("")}))
		if _, err := db.Exec(ctx, sample.Script+script); err != nil {
			t.Error(err)
		}
	}
}
