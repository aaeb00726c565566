package rellab_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rellab-db/rellab"
	"github.com/rellab-db/rellab/export/sqltext"
	"github.com/rellab-db/rellab/internal/testing/testrows"
)

func TestStreamsAreDeclaredAsInFlink(t *testing.T) {
	const input = "ann,1000,1\nbob,61500,2\nann,2000,3\nann,62000,4\n"
	path := filepath.Join(t.TempDir(), "c.csv")
	must(t, os.WriteFile(path, []byte(input), 0o600))
	for _, path := range []string{"-", "file://" + filepath.ToSlash(path)} {
		for query, want := range map[string]string{
			"SELECT STREAM sum(twice), max(`user`) FROM c GROUP BY TUMBLE(t, INTERVAL '1' MINUTE)": "2|ann 12|bob",
			"SELECT * FROM c WHERE n = 2": "bob|61500|1970-01-01 00:01:01.5+00|2|4",
			"SELECT count(*) FROM c":      "4",
			"SELECT STREAM a.n, b.n FROM c a JOIN c b ON b.t > a.t AND b.t <= TIMESTAMPADD(MILLISECOND, 500, a.t)": "2|4",
		} {
			db := check(rellab.OpenWith(ctx, rellab.Options{AnyFile: true, Stdin: strings.NewReader(input)}))
			_, rows, err := testrows.Of(ctx, db, "CREATE TABLE c (`user` STRING COMMENT 'who', "+fmt.Sprintf(`ms BIGINT, t AS TO_TIMESTAMP_LTZ(ms, 3), n INT, twice AS n * 2,
				WATERMARK FOR t AS t) COMMENT 'clicks' WITH ('connector' = 'filesystem', 'path' = '%s', 'format' = 'csv'); %s`, path, query))
			if got := strings.Join(rows, " "); err != nil || got != want {
				t.Errorf("%s from %s: %s, error %v", query, path, got, err)
			}
		}
	}
}

func TestStreamsThatCannotBeDeclared(t *testing.T) {
	for definition, want := range map[string]string{
		"(n INT) WITH ('connector' = 'kafka', 'topic' = 'x')": "the only connector is 'filesystem'",
		"(n INT, m AS n + 1)":                              "needs a table at a path",
		"(n INT, n AS 1) WITH ('path' = '-')":              "two columns",
		"(n INT, m AS x) WITH ('path' = '-')":              `no column "x"`,
		"(n INT, m AS now()) WITH ('path' = '-')":          "from its row alone",
		"(n INT, m AS sum(n) OVER ()) WITH ('path' = '-')": "from its row alone",
	} {
		db := check(rellab.OpenWith(ctx, rellab.Options{AnyFile: true}))
		if _, err := db.Exec(ctx, "CREATE TABLE c "+definition); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: %v", definition, err)
		}
	}
}

func TestAStreamsFirstTextMayHaveOtherDelimiters(t *testing.T) {
	db := check(rellab.OpenWith(ctx, rellab.Options{AnyFile: true, Stdin: strings.NewReader("2020-01-01 00:00:01,a;b;c\n2020-01-01 00:00:02,d\n")}))
	_, rows, err := testrows.Of(ctx, db, "CREATE TABLE c (t TIMESTAMP, s TEXT, WATERMARK FOR t AS t) WITH ('path' = '-'); SELECT STREAM s FROM c")
	if got := strings.Join(rows, " "); err != nil || got != "a;b;c d" {
		t.Errorf("%s, error %v", got, err)
	}
}

func TestFlinkTakesARangeOfTimeOnlyInAStream(t *testing.T) {
	const moving = "sum(units) OVER (ORDER BY rowtime RANGE INTERVAL '1' HOUR PRECEDING) FROM orders"
	db := library()
	if text := check(db.Translate(ctx, db.SQL("SELECT STREAM "+moving), sqltext.Flink)); !strings.Contains(text, "RANGE BETWEEN INTERVAL") {
		t.Error(text)
	}
	if _, err := db.Translate(ctx, db.SQL("SELECT "+moving), sqltext.Flink); !strings.Contains(fmt.Sprint(err), "a RANGE frame with an interval") {
		t.Errorf("error %v", err)
	}
}

func TestInOverStreamsGivesTheRowsOfTables(t *testing.T) {
	db := check(rellab.Open())
	check(db.Exec(ctx, `CREATE TABLE s (t TIMESTAMP, k INTEGER, n INTEGER, WATERMARK FOR t AS t);
		INSERT INTO s SELECT TIMESTAMP '2020-01-01' + i * INTERVAL '1' SECOND, nullif(i * i % 13, 4), i FROM range(60) i ORDER BY i;
		CREATE VIEW w AS SELECT * FROM TUMBLE(s, DESCRIPTOR(t), INTERVAL '5' SECOND)`))
	const others = " FROM w b WHERE a.window_start = b.window_start AND a.window_end = b.window_end AND b.n % 3 = 0)"
	for _, condition := range []string{
		"k IN (SELECT k" + others, "k NOT IN (SELECT k" + others, "(k, n % 2) NOT IN (SELECT k, n % 2" + others,
		"k > ALL (SELECT k" + others, "k IN (SELECT k" + others + " AND n NOT IN (SELECT n" + others,
	} {
		query := "n FROM w a WHERE " + condition
		got, err := testrows.Sorted(ctx, db, "SELECT STREAM "+query)
		if want := check(testrows.Sorted(ctx, db, "SELECT "+query)); err != nil || got != want {
			t.Errorf("%s\ngives %s, not %s; error %v", query, got, want, err)
		}
	}
}
