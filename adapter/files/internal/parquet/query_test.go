package parquet_test

import (
	"database/sql"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	_ "github.com/rellab-db/rellab"
	"github.com/rellab-db/rellab/adapter/files/internal/parquet"
	"github.com/rellab-db/rellab/catalog"
	at "github.com/rellab-db/rellab/internal/testing/adaptertest"
	"github.com/rellab-db/rellab/vector"
)

// open returns a database that has run some statements.
func open(t *testing.T, statements ...string) *sql.DB {
	db, err := sql.Open("rellab", "?files=any")
	at.Must(t, err)
	t.Cleanup(func() { at.Must(t, db.Close()) })
	for _, statement := range statements {
		_, err := db.ExecContext(t.Context(), statement)
		at.Must(t, err)
	}
	return db
}

// answer returns the rows of a query, in which $t stands for a table.
func answer(t *testing.T, db *sql.DB, query, table string) string {
	rows, err := db.QueryContext(t.Context(), strings.ReplaceAll(query, "$t", table))
	at.Must(t, err)
	defer func() { at.Must(t, rows.Close()) }()
	names, err := rows.Columns()
	at.Must(t, err)
	values, pointers := make([]any, len(names)), make([]any, len(names))
	for i := range values {
		pointers[i] = &values[i]
	}
	var text strings.Builder
	for rows.Next() {
		at.Must(t, rows.Scan(pointers...))
		fmt.Fprintln(&text, values...)
	}
	at.Must(t, rows.Err())
	return text.String()
}

// compare holds each query's rows from some files against those from the table memory.
func compare(t *testing.T, db *sql.DB, queries []string, paths ...string) {
	for _, query := range queries {
		want := answer(t, db, query, "memory")
		for _, path := range paths {
			if got := answer(t, db, query, "'"+path+"'"); got != want {
				t.Errorf("%s, from %s: got\n%.500s\nwant\n%.500s", query, path, got, want)
			}
		}
	}
}

// The files in testdata are those of generate.py.
func TestQueriesOnFiles(t *testing.T) {
	rows, err := os.ReadFile("testdata/indexed.sql")
	at.Must(t, err)
	own := filepath.Join(t.TempDir(), "own.parquet")
	db := open(t, "CREATE TABLE memory AS "+string(rows), "COPY memory TO '"+own+"'")
	queries := []string{
		"SELECT * FROM $t ORDER BY id",
		"SELECT * FROM $t WHERE id BETWEEN 650 AND 1750 AND outlier < -1600 AND ratio > 1650 ORDER BY id",
		"SELECT * FROM $t WHERE id IN (3, 500, 501, 2399) ORDER BY id",
		"SELECT * FROM $t JOIN (VALUES (1234), (1240)) v(id) USING (id) ORDER BY id",
		"SELECT word, max(remark), count(gaps), count(DISTINCT tag) FROM $t GROUP BY word ORDER BY word",
		"SELECT DISTINCT word FROM $t WHERE id % 7 <> 3 ORDER BY word",
		"SELECT count(*), min(id), count(gaps), max(day) FROM $t HAVING min(id) = 0",
	}
	for column, values := range map[string][]string{
		"id": {"0", "799", "800", "2400"}, "tiny": {"-50", "-49", "48"}, "gaps": {"-226", "-225", "498"}, "outlier": {"5000000000", "-2399"},
		"price": {"-3", "0.25", "0.3"}, "ratio": {"0", "-0e0", "2392", "'NaN'"}, "word": {"'é7'", "'é70x'", "'é99'"},
		"remark": {"''", "'long 800'", "repeat('long ', 60) || '2300'"}, "day": {"'2024-01-21'", "'2024-01-22'"}, "moment": {"'2024-01-01 00:00:07'"},
		"tag": {"'f0000000-0000-0000-0000-000000000012'", "'f0000000-0000-0000-0000-000000000013'"}, "flag": {"true"}, "nothing": {"0"},
	} {
		tests := []string{"IS NULL", "IN (" + strings.Join(values, ", ") + ")"}
		for _, value := range values {
			tests = append(tests, "= "+value, "<= "+value, "> "+value)
		}
		for _, test := range tests {
			queries = append(queries, fmt.Sprintf("SELECT count(*), sum(id), sum(gaps), max(word) FROM $t WHERE %s %s", column, test))
		}
		queries = append(queries, fmt.Sprintf("SELECT min(%[1]s), max(%[1]s), count(%[1]s), count(*) FROM $t", column),
			fmt.Sprintf("SELECT count(DISTINCT %s) FROM $t", column))
	}
	compare(t, db, queries, own, "testdata/indexed1.parquet", "testdata/indexed2.parquet", "testdata/indexed_duckdb.parquet")
}

func TestFirstOfWideRows(t *testing.T) {
	file, folder := filepath.Join(t.TempDir(), "t.parquet"), filepath.Join(t.TempDir(), "parts")
	db := open(t, `CREATE TABLE memory AS SELECT i AS id, i * 7919 % 100003 AS score, CASE WHEN i % 70000 <> 5 THEN i % 50000 END AS gaps,
		CAST(i % 1000 AS TEXT) AS word, CASE WHEN i = 77 THEN 'NaN' ELSE i * 0.5e0 END AS ratio, [i % 3] AS list, i % 7 AS few, i % 2 AS bit, i / 90000 AS part
		FROM generate_series(0, 169999) g(i)`, "COPY memory TO '"+file+"'", "COPY memory TO '"+folder+"' (partition_by (part))")
	queries := []string{"SELECT count(*), min(score), max(gaps), count(gaps), max(word) FROM $t", "SELECT min(part), max(id) FROM $t"}
	for _, order := range []string{"score", "id DESC", "gaps", "gaps DESC", "gaps DESC NULLS LAST", "word DESC", "ratio DESC", "part DESC", "score % 1000"} {
		queries = append(queries, "SELECT * FROM $t ORDER BY "+order+", id LIMIT 2", "SELECT * FROM $t WHERE few > 3 ORDER BY "+order+", id LIMIT 3 OFFSET 2")
	}
	compare(t, db, append(queries,
		"SELECT * FROM (SELECT id AS score, score AS id, word, few FROM $t) ORDER BY id DESC, score LIMIT 5",
		"SELECT * FROM $t WHERE score = 5 ORDER BY id DESC LIMIT 5",
		"SELECT * FROM (SELECT *, 1000 / (few + 1) AS ratio2 FROM $t) WHERE ratio2 = 200 ORDER BY score, id LIMIT 5",
		"SELECT * FROM (SELECT * FROM $t ORDER BY score, id LIMIT 5) WHERE bit = 1 ORDER BY id",
	), file, folder)
}

// Each row group has its own dictionary, and NULL and one text come only after all the others.
func TestDistinctCodes(t *testing.T) {
	path := filepath.Join(t.TempDir(), "t.parquet")
	db := open(t, `COPY (SELECT CASE WHEN i = 100000 THEN 'late' WHEN i <> 120000 THEN CAST(i % 2 + i / 131072 AS TEXT) END AS word
		FROM generate_series(0, 149999) g(i)) TO '`+path+"'")
	at.Equal(t, answer(t, db, "SELECT DISTINCT word FROM $t ORDER BY word", "'"+path+"'"), "0\n1\n2\nlate\n<nil>\n")
}

func TestIndexesSkipRows(t *testing.T) {
	equal := func(column int, value vector.Value) catalog.Range {
		return catalog.Range{Column: column, Low: value, High: value}
	}
	for name, test := range map[string]struct {
		file   string
		within catalog.Range
		most   int
	}{
		"page index":             {"indexed1", catalog.Range{Low: vector.IntValue(vector.BigInt, 900), High: vector.IntValue(vector.BigInt, 910)}, 400},
		"Bloom filter":           {"indexed2", equal(1, vector.IntValue(vector.TinyInt, -49)), 0},
		"DuckDB's filter, text":  {"indexed_duckdb", equal(6, vector.TextValue("é70x")), 0},
		"DuckDB's filter, small": {"indexed_duckdb", equal(1, vector.IntValue(vector.TinyInt, -49)), 0},
	} {
		table, err := parquet.Open("testdata/" + test.file + ".parquet")
		at.Must(t, err)
		got, err := at.Scan(table, catalog.Request{Ranges: []catalog.Range{test.within}})
		if at.Must(t, err); len(got) > test.most {
			t.Errorf("%s: %d rows are read, want at most %d", name, len(got), test.most)
		}
	}
}

// A query that does not need a damaged page runs, which shows that the page is not decoded.
func TestUnneededPagesAreNotRead(t *testing.T) {
	path := filepath.Join(t.TempDir(), "t.parquet")
	db := open(t, `COPY (SELECT i AS id, i % 5 AS few, CASE WHEN i = 140000 THEN 'marked text' ELSE '' END || i AS word
		FROM generate_series(0, 149999) g(i)) TO '`+path+"' (compression uncompressed)")
	content, err := os.ReadFile(path)
	at.Must(t, err)
	content[strings.Index(string(content), "marked text")-1] = 0xff // the high byte of its length
	at.Must(t, os.WriteFile(path, content, 0o600))
	for query, want := range map[string]string{
		"SELECT word FROM $t WHERE id % 200000 = 7":         "7\n",
		"SELECT max(w) > '' FROM $t AS v(i, f, w)":          "true\n",
		"SELECT * FROM $t AS v(i, f, w) ORDER BY i LIMIT 1": "0 0 0\n",
		"SELECT min(word), count(word) FROM $t":             "0 150000\n",
		"SELECT * FROM $t ORDER BY id LIMIT 1":              "0 0 0\n",
		"SELECT word FROM $t WHERE few * 2 + 1 = 100":       "",
	} {
		at.Equal(t, answer(t, db, query, "'"+path+"'"), want)
	}
	err = db.QueryRowContext(t.Context(), "SELECT word FROM '"+path+"' WHERE id % 200000 = 140001").Scan(new(string))
	at.Fails(t, err, path, "corrupt", `row group 1, column "word"`)
}

func TestDamagedIndexes(t *testing.T) {
	content, err := os.ReadFile("testdata/indexed1.parquet")
	at.Must(t, err)
	path, four := at.File(t, "t.parquet", ""), vector.IntValue(vector.BigInt, 4)
	request := catalog.Request{Columns: []int{0}, Ranges: []catalog.Range{{Low: four, High: four}}}
	for _, start := range parquet.IndexOffsets(t, content) {
		for offset := start; offset < start+24; offset++ {
			damaged := slices.Clone(content)
			damaged[offset] ^= []byte{0x01, 0x10, 0xff}[offset%3]
			at.Must(t, os.WriteFile(path, damaged, 0o600))
			table, err := parquet.Open(path)
			at.Must(t, err)
			if _, err := at.Scan(table, request); err != nil {
				at.Fails(t, err, path, "corrupt", `column "id"`)
			} else if offset == start && offset%3 == 2 {
				t.Errorf("the damage at %d is not noticed", offset)
			}
		}
	}
}
