package rellab_test

import (
	"database/sql"
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/rellab-db/rellab"
	"github.com/rellab-db/rellab/internal/testing/testrows"
)

func TestFileOptionsInSQL(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.WriteFile("t.txt", []byte("junk\nday;zip;city;n\n03/04/2020;501;K\xf6ln;1.250\n-;7;-;2\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	db := check(sql.Open("rellab", "?files=any"))
	defer func() { _ = db.Close() }()
	const options = `format 'csv', skip 1, encoding 'windows-1252', null '-', types 'zip:text', decimal_mark ','`
	for query, want := range map[string]string{
		"SELECT max(day) || ' ' || min(zip) || ' ' || max(city) || ' ' || sum(n) FROM 't.txt' (" + options + ", date_format 'DD/MM/YYYY') AS t": "2020-04-03 501 Köln 1252",
		"SELECT day FROM 't.txt' (" + options + ")":        "set the option date_format",
		"SELECT * FROM 't.txt' (colour 'red')":             `no option "colour"`,
		"SELECT * FROM 't.txt' (types 'zip')":              "is not name:type",
		"SELECT * FROM 't.txt' (date_format '%d')":         "a date format has",
		"COPY (SELECT 1) TO 'u.csv' (compression zstd)":    "is for Parquet",
		"COPY (SELECT 1) TO 'u.parquet' (compression zip)": `no compression "zip"`,
		"COPY (SELECT 1) TO 'u.csv' (encoding 'l1')":       "written in UTF-8",
	} {
		var got string
		if err := db.QueryRowContext(t.Context(), query).Scan(&got); err != nil {
			got = err.Error()
		}
		if !strings.Contains(got, want) {
			t.Errorf("%s: got %s, want %s", query, got, want)
		}
	}
}

func TestPartitionsInSQL(t *testing.T) {
	t.Chdir(t.TempDir())
	db := check(sql.Open("rellab", "?files=any"))
	defer func() { _ = db.Close() }()
	check(db.ExecContext(t.Context(), `COPY (SELECT * FROM (VALUES (2, 2024, 'b'), (1, 2023, 'a'), (4, 2024, NULL), (8, 2024, 'b')) t(n, year, city))
		TO 'sales' (partition_by (year, city))`))
	if err := os.WriteFile("sales/year=2023/city=a/part-0.parquet", []byte("junk"), 0o600); err != nil {
		t.Fatal(err)
	}
	for where, want := range map[string]string{
		"year = 2024": "14", "year > 2023": "14", "year <> 2023 AND n > 2": "12", "city IN ('b', 'c')": "10", "city IS NULL": "4",
		"upper(city) = 'B' OR year % 2 = 0": "14", "year = 2024 OR n = 1": "not a whole Parquet file",
	} {
		var got string
		if err := db.QueryRowContext(t.Context(), "SELECT sum(n) FROM 'sales' WHERE "+where).Scan(&got); err != nil {
			got = err.Error()
		}
		if got != want && (len(want) < 3 || !strings.Contains(got, want)) {
			t.Errorf("%s: got %s, want %s", where, got, want)
		}
	}
}

func TestCopyPairsKeysByNameInSQL(t *testing.T) {
	t.Chdir(t.TempDir())
	db := check(sql.Open("rellab", "?files=any"))
	defer func() { _ = db.Close() }()
	for _, statement := range []string{"CREATE TABLE t (a int, b int, c int)", "COPY (SELECT 3 AS c, 1 AS a) TO 't.json'", "COPY t FROM 't.json'"} {
		check(db.ExecContext(t.Context(), statement))
	}
	var got int
	if err := db.QueryRowContext(t.Context(), "SELECT 10 * a + c FROM t WHERE b IS NULL").Scan(&got); err != nil || got != 13 {
		t.Errorf("got %d and %v, want 13", got, err)
	}
	if _, err := db.ExecContext(t.Context(), "COPY t (a, b) FROM 't.json'"); err == nil || !strings.Contains(err.Error(), `the key "c"`) {
		t.Errorf("a key with no column gave %v", err)
	}
}

// A type that is given must get the file's own spelling, and not a value of the type that would have been guessed.
func TestDeclaredTypesComeBeforeGuesses(t *testing.T) {
	t.Chdir(t.TempDir())
	const columns, want = "(version TEXT, stamp TEXT, t TIMESTAMP, n INTEGER)", "1.10|2024-01-01T00:00:00Z|2024-01-01 09:00:00|1 2.0|2024-01-02T00:00:00Z|2024-01-01 10:00:00|2"
	for name, text := range map[string]string{
		"a.csv": "version,stamp,t,n\n1.10,2024-01-01T00:00:00Z,2024-01-01T10:00:00+01:00,1\n2.0,2024-01-02T00:00:00Z,2024-01-01 10:00:00,%s\n",
		"b.csv": "1.10,2024-01-01T00:00:00Z,2024-01-01T10:00:00+01:00,1\n2.0,2024-01-02T00:00:00Z,2024-01-01 10:00:00,%s\n",
		"c.jsonl": `{"version": 1.10, "stamp": "2024-01-01T00:00:00Z", "t": "2024-01-01T10:00:00+01:00", "n": 1}
			{"version": 2.0, "stamp": "2024-01-02T00:00:00Z", "t": "2024-01-01 10:00:00", "n": %s}`,
	} {
		for _, script := range []string{
			"CREATE TABLE c " + columns + " WITH ('path' = '" + name + "')",
			"CREATE TABLE c " + columns + " WITH ('path' = '*" + name + "')",
			"CREATE TABLE c " + columns + "; COPY c FROM '" + name + "'",
		} {
			read := func(last string) (string, error) {
				must(t, os.WriteFile(name, fmt.Appendf(nil, text, last), 0o600))
				_, rows, err := testrows.Of(ctx, check(rellab.Open("?files=any")), script+"; SELECT * FROM c")
				return strings.Join(rows, " "), err
			}
			if got, err := read("2.0"); got != want {
				t.Errorf("%s: %s, error %v", script, got, err)
			}
			if got, err := read("2.5"); !strings.Contains(fmt.Sprint(err), `cannot read "2.5" as INTEGER`) {
				t.Errorf("%s: %s, error %v", script, got, err)
			}
		}
	}
}

// CREATE TABLE AS keeps the very columns that a CSV file was loaded into, if it selects them as they are.
func TestLoadedFilesAreTablesLikeOthers(t *testing.T) {
	t.Chdir(t.TempDir())
	db := check(rellab.Open("?files=any"))
	check(db.Exec(ctx, `CREATE VIEW made AS SELECT i, 'w' || i % 5 AS word, nullif(repeat('x', 20) || i, repeat('x', 20) || 9) AS unique_word,
		DATE '2023-12-25' + i % 800 AS day, i::DECIMAL(38,0) * 100000000000000000000 AS wide FROM range(40000) i; COPY made TO 'm.csv'`))
	for _, c := range [][2]string{
		{"t AS SELECT * FROM 'm.csv'", "SELECT * FROM made"},
		{"t (a, b) AS SELECT * FROM 'm.csv'", "SELECT * FROM made"},
		{"t AS SELECT DISTINCT * FROM 'm.csv' ORDER BY word", "SELECT * FROM made"},
		{"t AS SELECT i, word FROM 'm.csv'", "SELECT i, word FROM made"},
	} {
		check(db.Exec(ctx, "COPY made TO 'm.csv'; CREATE OR REPLACE TABLE "+c[0]+"; INSERT INTO t SELECT * FROM t; CREATE OR REPLACE TABLE u AS SELECT * FROM 'm.csv'"))
		_, rows, err := testrows.Of(ctx, db, "SELECT count(*), (SELECT count(*) FROM t), (SELECT count(*) FROM u) FROM (SELECT * FROM t INTERSECT "+c[1]+")")
		if err != nil || rows[0] != "40000|80000|40000" {
			t.Errorf("%s: %v, error %v", c[0], rows, err)
		}
	}
}

func TestCopyFromPairsColumns(t *testing.T) {
	t.Chdir(t.TempDir())
	for text, want := range map[string]string{
		"B,a\n01,2\n": "2|01", "x,a\n1,02\n": "1|02", "a,b,\n1,02,\n": "1|02", "b,a,\n01,2,\n": "2|01", "1|02|\n": "1|02", "1,2,3\n": "",
	} {
		must(t, os.WriteFile("t.csv", []byte(text), 0o600))
		_, rows, err := testrows.Of(ctx, check(rellab.Open("?files=any")), "CREATE TABLE t (a int, b text); COPY t FROM 't.csv'; SELECT * FROM t")
		if strings.Join(rows, " ") != want || (err != nil) != (want == "") {
			t.Errorf("%q gives %v, error %v", text, rows, err)
		}
	}
	_, rows, err := testrows.Of(ctx, check(rellab.Open("?files=any")),
		"COPY (SELECT 1 AS b, 2 AS a) TO 't.parquet'; CREATE TABLE t (a int, b int); COPY t FROM 't.parquet';"+
			"COPY (SELECT 3 AS b, 4 AS a) TO 't.csv'; COPY t (a, b) FROM 't.csv'; SELECT * FROM t")
	if err != nil || strings.Join(rows, " ") != "2|1 3|4" {
		t.Errorf("Parquet and a list of columns give %v, error %v", rows, err)
	}
}

func TestFoldersOfUnlikeFiles(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, c := range []struct{ first, second, want string }{
		{"1::int AS x", "5000000000 AS x", "1 5000000000"},
		{"NULL AS x", "'a' AS x", "NULL a"},
		{"1.5::decimal(2,1) AS x", "100.25 AS x", "1.50 100.25"},
		{"1::bigint AS x", "2.5::double AS x", "1 2.5"},
		{"9007199254740993 AS x", "2.5::double AS x", "a double would round"},
		{"1 AS x", "'1' AS x", "is not like"},
	} {
		must(t, errors.Join(os.RemoveAll("d"), os.MkdirAll("d/ok=true", 0o700), os.MkdirAll("d/ok=false", 0o700)))
		db := check(rellab.Open("?files=any"))
		check(db.Exec(ctx, "COPY (SELECT "+c.first+") TO 'd/1' (format parquet); COPY (SELECT "+c.second+") TO 'd/2.parquet';"+
			"COPY (SELECT "+c.first+") TO 'd/ok=false/1.pq'; COPY (SELECT "+c.second+" FROM range(9999)) TO 'd/ok=true/2.pq' (compression uncompressed)"))
		for _, query := range []string{"SELECT x FROM 'd/[12]*' (format parquet)", "SELECT min(x) FROM 'd/*/*.pq' GROUP BY ok ORDER BY NOT ok DESC"} {
			_, rows, err := testrows.Of(ctx, db, query)
			if strings.Join(rows, " ") != c.want && !strings.Contains(fmt.Sprint(err), c.want) {
				t.Errorf("%s with %s: %v, error %v", query, c.first, rows, err)
			}
		}
	}
	db := check(rellab.Open("?files=any"))
	must(t, errors.Join(os.Mkdir("hive", 0o700), os.WriteFile("hive/000000_0", []byte("7\n"), 0o600), os.Mkdir("d/_delta_log", 0o700)))
	if _, rows, err := testrows.Of(ctx, db, "SELECT * FROM 'hive' (format csv)"); err != nil || rows[0] != "7" {
		t.Errorf("a file with no extension gives %v, error %v", rows, err)
	}
	if _, err := db.Exec(ctx, "SELECT * FROM 'd'"); !strings.Contains(fmt.Sprint(err), "Delta Lake") {
		t.Errorf("a table with a log gives %v", err)
	}
}

func TestAFilterSparesParquetItsOtherColumns(t *testing.T) {
	t.Chdir(t.TempDir())
	db := check(rellab.Open("."))
	check(db.Exec(ctx, `CREATE TABLE t AS SELECT i * 7919 % 300007 AS k, i AS id, repeat('ab', i % 20) || i AS text, nullif(i % 5, 0) AS few, ARRAY[i] AS list
		FROM generate_series(1, 300000) g(i); COPY t TO 't.parquet'`))
	for _, query := range []string{
		"SELECT * FROM @ WHERE k = 250000::BIGINT * 7919 % 300007 OR k = 299999::BIGINT * 7919 % 300007", "SELECT * FROM @ WHERE text LIKE '%b200001' AND few IS NOT NULL",
		"SELECT count(*), max(text) FROM @ WHERE k < 0 OR id % 140000 = 0", "SELECT f.* FROM @ f JOIN (SELECT k FROM t WHERE id = 270000) USING (k)",
	} {
		_, want, _ := testrows.Of(ctx, db, strings.ReplaceAll(query, "@", "t"))
		if _, got, err := testrows.Of(ctx, db, strings.ReplaceAll(query, "@", "'t.parquet'")); err != nil || len(got) == 0 || fmt.Sprint(got) != fmt.Sprint(want) {
			t.Errorf("%s: got %v, %v; want %v", query, got, err, want)
		}
	}
}
