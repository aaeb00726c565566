//go:build unix

package database_test

import (
	"context"
	"database/sql"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/rellab-db/rellab"
	"github.com/rellab-db/rellab/adapter/database"
	"github.com/rellab-db/rellab/export/sqltext"
	"github.com/rellab-db/rellab/internal/testing/testpostgres"
	"github.com/rellab-db/rellab/internal/testing/testrows"
)

// change is a query's rows before and after another client has changed its table, which is called t.
type change struct{ setup, query, before, script, after string }

func execute(t *testing.T, pool *sql.DB, script string) {
	t.Helper()
	if _, err := pool.ExecContext(t.Context(), script); err != nil {
		t.Fatal(script, err)
	}
}

// checkChanges also runs a statement that was prepared, and a relation that was made, before the change.
func checkChanges(t *testing.T, db *rellab.DB, other *sql.DB, reset string, changes []change) {
	t.Helper()
	for _, c := range changes {
		execute(t, other, reset+";"+c.setup)
		prepared, err := db.Prepare("", c.query)
		if err != nil {
			t.Fatal(err)
		}
		expect := func(want string, script rellab.Script) {
			_, rows, err := testrows.Run(t.Context(), script)
			if got := strings.Join(rows, " "); want == "error" && err == nil || want != "error" && (err != nil || got != want) {
				t.Errorf("%s, with %s\n got %s (%v)\nwant %s", c.query, c.script, got, err, want)
			}
		}
		relation := db.SQL(c.query)
		expect(c.before, prepared)
		execute(t, other, c.script)
		expect(c.after, prepared)
		expect(c.after, rellab.Script{db.StatementOf(relation)})
	}
}

func TestChangesInPostgres(t *testing.T) {
	url := testpostgres.URL(t)
	const reset = "DROP SCHEMA public CASCADE; CREATE SCHEMA public"
	const numbers = "CREATE TABLE t (n numeric); INSERT INTO t VALUES (1), (2)"
	const keyed = "CREATE TABLE t (k int PRIMARY KEY); INSERT INTO t VALUES (1)"
	other := fill(t, "pgx", url, numbers)
	db := open(t, url)
	checkChanges(t, db, other, reset, []change{
		{numbers, "SELECT n FROM t WHERE n > 1.5 ORDER BY n", "2", "INSERT INTO t VALUES (1.8)", "1.8 2.0"},
		{numbers, "SELECT count(*) FROM t WHERE n = 1.8", "0", "UPDATE t SET n = 1.8", "2"},
		{numbers, "WITH c AS MATERIALIZED (TABLE t) SELECT sum(n) FROM c", "3", "INSERT INTO t VALUES (1e30)", "1000000000000000000000000000003"},
		{numbers, "SELECT n FROM t UNION SELECT 2 ORDER BY 1", "1 2", "INSERT INTO t VALUES (1.25)", "1.00 1.25 2.00"},
		{numbers, "SELECT max(n) FROM t", "2", "INSERT INTO t VALUES ('NaN')", "error"},
		{numbers, "SELECT n FROM t WHERE n < 1e30::NUMERIC ORDER BY n", "1 2", "INSERT INTO t VALUES ('NaN'), (10)", "1 2 10"},
		{numbers, "SELECT count(*) FROM t WHERE n < 99999999999999999999999999999999999999", "2", "INSERT INTO t VALUES ('NaN'), ('Infinity')", "2"},
		{numbers, "SELECT n FROM t ORDER BY n DESC LIMIT 1", "2", "INSERT INTO t VALUES (1e40)", "error"},
		{numbers + "; ALTER TABLE t ADD k int DEFAULT 1", "SELECT sum(k) FROM t", "2", "INSERT INTO t VALUES (1e40)", "3"},
		{numbers, "SELECT data_type FROM metadata.columns WHERE table_name = 't'", "DECIMAL(28,0)", "INSERT INTO t VALUES (1.8)", "DECIMAL(28,1)"},
		{keyed, "SELECT DISTINCT k FROM t", "1", "ALTER TABLE t DROP CONSTRAINT t_pkey; INSERT INTO t VALUES (1)", "1"},
		{"CREATE TABLE t (k int NOT NULL)", "SELECT count(*) FROM t WHERE k IS NULL", "0", "ALTER TABLE t ALTER k DROP NOT NULL; INSERT INTO t VALUES (NULL)", "1"},
		{keyed, "SELECT k FROM t", "1", "ALTER TABLE t ALTER k TYPE float8 USING k + 0.5", "1.5"},
		{keyed, "SELECT * FROM t", "1", "ALTER TABLE t ADD s text DEFAULT 'a'", "1|a"},
		{keyed + "; ALTER TABLE t ADD s text", "SELECT * FROM t", "1|NULL", "ALTER TABLE t DROP k", "NULL"},
		{keyed, "SELECT DISTINCT k FROM t", "1", "DROP TABLE t; CREATE VIEW t AS SELECT 'x' AS k FROM generate_series(1, 2)", "x"},
		{keyed, "SELECT DISTINCT k FROM t", "1", "CREATE TABLE heir () INHERITS (t); INSERT INTO heir VALUES (1)", "1"},
		{"CREATE TABLE t (k int PRIMARY KEY DEFERRABLE); INSERT INTO t VALUES (1)", "SELECT DISTINCT k FROM t", "1",
			"SET LOCAL session_replication_role = replica; INSERT INTO t VALUES (1)", "1"},
		{"CREATE TABLE u (n numeric); CREATE VIEW t AS TABLE u", "SELECT count(*) FROM t WHERE n > 1.5", "0", "INSERT INTO u VALUES (1.8)", "1"},
		{keyed, "SELECT k FROM t", "1", "DROP TABLE t", "error"},
	})

	t.Run("a scan waits for a reload, and sees its rows", func(t *testing.T) {
		for _, setup := range []string{"CREATE TABLE t (k int) PARTITION BY RANGE (k); CREATE TABLE u PARTITION OF t DEFAULT", "CREATE TABLE u (k int); CREATE VIEW t AS TABLE u"} {
			execute(t, other, reset+";"+setup+"; INSERT INTO u VALUES (1)")
			check(t, db, []answer{{"SELECT max(k) FROM t", "1", nil}})
			reload, err := other.BeginTx(t.Context(), nil)
			if err == nil {
				_, err = reload.ExecContext(t.Context(), "TRUNCATE u; INSERT INTO u VALUES (7)")
			}
			if err != nil {
				t.Fatal(err)
			}
			time.AfterFunc(200*time.Millisecond, func() { _ = reload.Commit() })
			check(t, db, []answer{{"SELECT max(k) FROM t", "7", nil}})
		}
	})

	t.Run("only the columns that a statement reads are scanned for their types", func(t *testing.T) {
		execute(t, other, reset+`; CREATE TABLE u (k int);
			CREATE FUNCTION costly(int) RETURNS numeric STABLE LANGUAGE plpgsql AS 'BEGIN RETURN 1 / $1; END';
			CREATE VIEW t AS SELECT k, costly(k) AS n FROM u`)
		check(t, db, []answer{{"SELECT n FROM t", "", nil}})
		execute(t, other, "INSERT INTO u VALUES (0)")
		check(t, db, []answer{{"SELECT k FROM t", "0", nil}})
	})

	t.Run("a user reads the columns that are granted", func(t *testing.T) {
		execute(t, other, reset+`; CREATE TABLE t (id int PRIMARY KEY, pay numeric, name text, n numeric);
			INSERT INTO t VALUES (1, 5, 'a', 1.5), (2, 6, 'a', 2);
			CREATE USER clerk PASSWORD '`+testpostgres.Password+`'; GRANT USAGE ON SCHEMA public TO clerk; GRANT SELECT (name, n) ON t TO clerk`)
		check(t, open(t, strings.Replace(url, "rellab:", "clerk:", 1)), []answer{
			{"SELECT * FROM t ORDER BY n", "a|1.5 a|2.0", nil},
			{"SELECT count(*), count(DISTINCT name) FROM t", "2|1", nil},
		})
	})
}

func TestChangesInSQLite(t *testing.T) {
	const reset = "DROP TABLE IF EXISTS t"
	const numbers = "CREATE TABLE t (n INTEGER); INSERT INTO t VALUES (1), (2)"
	changes := []change{
		{numbers, "SELECT avg(n) FROM t", "1.5", "INSERT INTO t VALUES ('abc')", "error"},
		{numbers, "SELECT upper(n) FROM t ORDER BY 1", "error", "INSERT INTO t VALUES ('abc')", "1 2 ABC"},
		{numbers + ", ('abc')", "SELECT sum(n) FROM t", "error", "DELETE FROM t WHERE n = 'abc'", "3"},
		{numbers, "SELECT count(*) FROM t WHERE n > 1.5", "1", "UPDATE t SET n = 1.8 WHERE n = 1", "2"},
		{"CREATE TABLE t (s TEXT); INSERT INTO t VALUES ('a')", "SELECT max(length(s)) FROM t", "1", "INSERT INTO t VALUES ('a' || char(0) || 'b')", "3"},
		{"CREATE TABLE t (k INT NOT NULL PRIMARY KEY)", "SELECT DISTINCT k FROM t WHERE k IS NULL", "", reset + "; CREATE TABLE t (k INT); INSERT INTO t VALUES (NULL), (NULL)", "NULL"},
		{numbers, "SELECT * FROM t WHERE n = 1", "1", "ALTER TABLE t ADD s TEXT COLLATE NOCASE DEFAULT 'a'", "1|a"},
		{numbers, "SELECT n FROM t", "1 2", reset, "error"},
	}
	for _, journal := range []string{"DELETE", "WAL"} {
		path := filepath.Join(t.TempDir(), "shop.db")
		other := fill(t, "sqlite", path, "PRAGMA journal_mode = "+journal+";"+numbers)
		checkChanges(t, open(t, path), other, reset, changes)
	}

	t.Run("through the one connection that rellab uses too", func(t *testing.T) {
		pool, db := fill(t, "sqlite", ":memory:", numbers), open(t)
		pool.SetMaxOpenConns(1)
		if err := db.Attach(t.Context(), "shop", pool, database.Options{Dialect: sqltext.SQLite}); err != nil {
			t.Fatal(err)
		}
		if _, err := db.Exec(t.Context(), "CREATE VIEW t AS SELECT * FROM shop.t"); err != nil {
			t.Fatal(err)
		}
		checkChanges(t, db, pool, reset, changes[:4])
	})

	t.Run("the file is replaced", func(t *testing.T) {
		path, next := filepath.Join(t.TempDir(), "shop.db"), filepath.Join(t.TempDir(), "next.db")
		fill(t, "sqlite", path, numbers)
		fill(t, "sqlite", next, "CREATE TABLE t (n INTEGER); INSERT INTO t VALUES (1), (2.5)")
		db := open(t, path)
		check(t, db, []answer{{"SELECT max(n) FROM t", "2", nil}})
		if err := os.Rename(next, path); err != nil {
			t.Fatal(err)
		}
		check(t, db, []answer{{"SELECT max(n) FROM t", "2.5", nil}})
	})
}

func TestAPlanFromBeforeAChangeIsRefused(t *testing.T) {
	path := filepath.Join(t.TempDir(), "shop.db")
	other := fill(t, "sqlite", path, "CREATE TABLE t (n INTEGER); INSERT INTO t VALUES (1), (2)")
	db := open(t, path)
	query := db.SQL("SELECT count(*) FROM t WHERE n > 1.5")
	logical, err := query.Build()
	if err != nil {
		t.Fatal(err)
	}
	plans, err := db.Plans(t.Context(), query, 1)
	if err != nil {
		t.Fatal(err)
	}
	execute(t, other, "INSERT INTO t VALUES (1.8)")
	if _, err := db.RunPlan(t.Context(), logical, rellab.Logical); err == nil || !strings.Contains(err.Error(), "have changed") {
		t.Errorf("the logical plan gives %v", err)
	}
	rows, err := db.RunPlan(t.Context(), plans[0].Rel, rellab.Physical)
	if err == nil {
		_, err = rows.Next()
	}
	if err == nil || !strings.Contains(err.Error(), "have changed") {
		t.Errorf("the physical plan gives %v", err)
	}
}

func TestSQLiteWaitsForAWriter(t *testing.T) {
	path := filepath.Join(t.TempDir(), "shop.db")
	writer := fill(t, "sqlite", path, "CREATE TABLE t (n INTEGER)")
	writer.SetMaxOpenConns(1)
	db := open(t, path)
	execute(t, writer, "BEGIN EXCLUSIVE; INSERT INTO t VALUES (1)")
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	if _, _, err := testrows.Of(ctx, db, "TABLE t"); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("the wait ends with %v", err)
	}
	time.AfterFunc(100*time.Millisecond, func() { _, _ = writer.ExecContext(t.Context(), "PRAGMA busy_timeout = 5000; COMMIT") })
	check(t, db, []answer{{"SELECT sum(n) FROM t", "1", nil}})
}

// Each commit adds 1.8 and 3, so a query that trusted a type from before it would count only the 3.
func TestAChangeDuringAStatementGivesNoWrongRow(t *testing.T) {
	for driver, address := range map[string]func(*testing.T) string{
		"sqlite": func(t *testing.T) string { return filepath.Join(t.TempDir(), "shop.db") },
		"pgx":    testpostgres.URL,
	} {
		t.Run(driver, func(t *testing.T) {
			address := address(t)
			writer := fill(t, driver, address, "CREATE TABLE t (n numeric); INSERT INTO t VALUES (1); CREATE VIEW v AS SELECT n FROM t")
			db := open(t, address)
			var readers sync.WaitGroup
			var answers atomic.Int64
			for _, table := range []string{"t", "t", "v"} {
				readers.Go(func() {
					for answers.Load() < 200 && !t.Failed() {
						switch _, rows, err := testrows.Of(t.Context(), db, "SELECT count(*) FROM "+table+" WHERE n > 1.5"); {
						case err == nil && (rows[0] == "0" || rows[0] == "2"):
							answers.Add(1)
						case err == nil || !strings.Contains(err.Error(), "have changed"):
							t.Error(rows, err)
						}
					}
				})
			}
			for answers.Load() < 200 && !t.Failed() {
				// SQLite refuses a write while a reader has its lock.
				_, _ = writer.ExecContext(t.Context(), "INSERT INTO t SELECT n FROM (SELECT 1.8 AS n UNION SELECT 3) v WHERE (SELECT count(*) FROM t) = 1")
				time.Sleep(time.Millisecond)
				_, _ = writer.ExecContext(t.Context(), "DELETE FROM t WHERE n > 1")
				time.Sleep(time.Millisecond)
			}
			readers.Wait()
		})
	}
}
