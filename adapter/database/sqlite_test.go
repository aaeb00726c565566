package database_test

import (
	"database/sql"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	_ "modernc.org/sqlite"

	"github.com/rellab-db/rellab"
	"github.com/rellab-db/rellab/adapter/database"
	"github.com/rellab-db/rellab/internal/testing/testrows"
)

func fill(t *testing.T, driver, address, script string) *sql.DB {
	t.Helper()
	pool, err := sql.Open(driver, address)
	if err == nil {
		t.Cleanup(func() { _ = pool.Close() })
		_, err = pool.ExecContext(t.Context(), script)
	}
	if err != nil {
		t.Fatal(err)
	}
	return pool
}

func open(t *testing.T, paths ...string) *rellab.DB {
	t.Helper()
	db, err := rellab.Open(paths...)
	if err != nil {
		t.Fatal(err)
	}
	return db
}

// answer is a query, its rows in their order, and texts that the SQL sent must have or, after "!", must lack.
type answer struct {
	query, rows string
	sent        []string
}

// check runs each query with and without the optimizer.
func check(t *testing.T, db *rellab.DB, answers []answer) {
	t.Helper()
	for _, a := range answers {
		for _, optimizer := range []string{"off", "on"} {
			_, rows, err := testrows.Of(t.Context(), db, "SET optimizer = "+optimizer+"; "+a.query)
			if got := strings.Join(rows, " "); err != nil || got != a.rows {
				t.Errorf("%s, optimizer %s\n got %s (%v)\nwant %s", a.query, optimizer, got, err, a.rows)
			}
		}
		plan, err := db.Explain(t.Context(), db.SQL(a.query), rellab.ExplainOptions{})
		for _, text := range a.sent {
			if text, lacks := strings.CutPrefix(text, "!"); err != nil || strings.Contains(plan, text) == lacks {
				t.Errorf("%s\nhas %q: %t (%v)\n%s", a.query, text, lacks, err, plan)
			}
		}
	}
}

const sqliteScript = `
CREATE TABLE t (id INTEGER PRIMARY KEY, name TEXT COLLATE NOCASE, n INTEGER, mixed INTEGER, price DECIMAL(9,2), loose DECIMAL(9,2), day DATE, at DATETIME, ok BOOLEAN);
INSERT INTO t VALUES
	(1, 'apple', 7, 5, 0.1, 0.125, '2020-01-31', '2020-01-31T10:00:00', 1),
	(2, 'Apple', 9223372036854775807, '', 0.2, 1, '2020-02-29', '2020-01-31 11:00:00.5', 0),
	(3, 'Zebra', NULL, 'n/a', NULL, NULL, NULL, NULL, NULL);
CREATE VIEW few AS SELECT id, name FROM t WHERE id < 3;`

func TestSQLiteKeepsOurMeaning(t *testing.T) {
	path := filepath.Join(t.TempDir(), "my shop?.sqlite")
	fill(t, "sqlite", "file:"+strings.ReplaceAll(path, "?", "%3F"), sqliteScript)
	db := open(t, path)
	check(t, db, []answer{
		{"SELECT * FROM t WHERE id = 1", "1|apple|7|5|0.10|0.125|2020-01-31|2020-01-31 10:00:00|true", []string{"WHERE id = 1"}},
		{"SELECT id FROM t WHERE name = 'APPLE'", "", []string{"WHERE"}},
		{"SELECT id FROM t WHERE name LIKE 'a%'", "1", []string{"GLOB"}},
		{"SELECT count(DISTINCT name), min(name) FROM few", "2|Apple", []string{"count(DISTINCT"}},
		{"SELECT id FROM t ORDER BY name LIMIT 2", "2 3", []string{"LIMIT 2"}},
		{"SELECT id FROM t ORDER BY n DESC LIMIT 1", "3", []string{"NULLS FIRST"}},
		{"SELECT mixed FROM t WHERE mixed > '10' ORDER BY id", "5 n/a", nil},
		{"SELECT sum(price) = 0.3 FROM t", "true", []string{"!SELECT round"}},
		{"SELECT id FROM t WHERE day > '2020-02-01'", "2", []string{`WHERE "day" >`}},
		{"SELECT id FROM t WHERE at > '2020-01-31 10:30:00'", "2", []string{"!WHERE"}},
		{`SELECT count(*) FROM "my shop?".t`, "3", nil},
	})
	if _, _, err := testrows.Of(t.Context(), db, "SELECT id FROM t WHERE n + 1 > 0"); err == nil || !strings.Contains(err.Error(), "overflow") {
		t.Errorf("an overflow gives %v", err)
	}
	if _, err := db.Exec(t.Context(), "DELETE FROM t"); err == nil {
		t.Error("the table could be changed")
	}
}

func TestSQLiteTextsWithZeroBytes(t *testing.T) {
	path := filepath.Join(t.TempDir(), "zeros.db")
	fill(t, "sqlite", path, "CREATE TABLE t (id INTEGER, s TEXT); INSERT INTO t VALUES (1, 'a' || char(0) || 'b'), (2, 'a')")
	check(t, open(t, path), []answer{
		{"SELECT id FROM t WHERE length(s) = 3", "1", []string{"!Fetch"}},
		{"SELECT id FROM t WHERE s LIKE '%b' LIMIT 1", "1", nil},
	})
}

func TestAnyDatabaseIsOnlyScanned(t *testing.T) {
	pool := fill(t, "sqlite", filepath.Join(t.TempDir(), "a.db"), sqliteScript)
	db := open(t)
	if err := db.Attach(t.Context(), "other", pool, database.Options{Tables: []string{"few"}, Backticks: true}); err != nil {
		t.Fatal(err)
	}
	check(t, db, []answer{{"SELECT id FROM other.few WHERE name = 'apple' LIMIT 1", "1", []string{"!Fetch"}}})
}

func TestAttachStaysWithinTheOpenedPaths(t *testing.T) {
	inside, outside := t.TempDir(), filepath.Join(t.TempDir(), "a.db")
	fill(t, "sqlite", outside, sqliteScript)
	fill(t, "sqlite", filepath.Join(inside, "b.data"), sqliteScript)
	if err := os.WriteFile(filepath.Join(inside, "x.csv"), []byte("a\n1\n"), 0o644); err != nil {
		t.Fatal(err)
	}
	db := open(t, inside)
	for _, address := range []string{outside, "postgres://127.0.0.1:1/none"} {
		if _, err := db.Exec(t.Context(), "ATTACH '"+address+"' AS a"); !errors.Is(err, fs.ErrPermission) {
			t.Errorf("%s: %v", address, err)
		}
	}
	if _, err := db.Exec(t.Context(), "ATTACH '"+filepath.Join(inside, "b.data")+"' (TYPE sqlite)"); err != nil {
		t.Fatal(err)
	}
	check(t, db, []answer{{"SELECT name FROM b.t JOIN x ON a = id", "apple", nil}})
	for name, problem := range map[string]string{"missing.db": "no such file", "x.csv": "not a database"} {
		if _, err := rellab.Open("sqlite:" + filepath.Join(inside, name)); err == nil || !strings.Contains(err.Error(), problem) {
			t.Errorf("%s: %v", name, err)
		}
	}
}
