package rellab_test

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/rellab-db/rellab"
	"github.com/rellab-db/rellab/internal/testing/testrows"
)

// inUse returns the goroutines, and the open files where the system lists them.
func inUse() [2]int {
	files, _ := os.ReadDir("/proc/self/fd")
	return [2]int{runtime.NumGoroutine(), len(files)}
}

func checkNothingLeaks(t *testing.T, what string, do func()) {
	t.Helper()
	before := inUse()
	do()
	for range 500 {
		if now := inUse(); now[0] <= before[0] && now[1] <= before[1] {
			return
		}
		time.Sleep(10 * time.Millisecond)
	}
	t.Errorf("%s: goroutines and files went from %v to %v", what, before, inUse())
}

// Each of these would take days, so it ends only if it is stopped.
const hugeProduct = " FROM t w, t x, t y, t z, t v"

func TestStoppingLeaksNothing(t *testing.T) {
	folder := t.TempDir()
	db := check(rellab.Open(folder + "?files=any"))
	t.Chdir(folder)
	check(db.Exec(ctx, `CREATE TABLE t AS SELECT n AS a, 'v' || n AS s FROM generate_series(1, 1000) g(n); SET memory_limit = '16MB'`))
	for _, format := range []string{"csv", "csv.gz", "jsonl", "parquet", "arrow"} {
		check(db.Exec(ctx, "COPY (SELECT x.a, y.s FROM t x, t y WHERE y.a < 100) TO 'f."+format+"'"))
		checkNothingLeaks(t, "closing a scan of "+format, func() {
			records := check(db.Run(ctx, db.SQL("SELECT * FROM 'f."+format+"', t x, t y")))
			if !records.Next() {
				t.Error(records.Err())
			}
			records.Release()
		})
	}
	for _, statement := range []string{
		"SELECT sum(w.a + x.a + y.a + z.a + v.a)" + hugeProduct,
		"SELECT *" + hugeProduct + " ORDER BY 1, 3, 5, 7, 9",
		"SELECT DISTINCT *" + hugeProduct,
		"SELECT rank() OVER (PARTITION BY w.a, x.a, y.a ORDER BY z.s, v.s)" + hugeProduct,
		"SELECT count(*) FROM 'f.csv' f, 'f.parquet' g, t WHERE f.a + g.a + t.a < 0",
		"SELECT (SELECT max(x.a + y.a + z.a + w.a + random()) FROM t x, t y, t z) FROM t w",
		"SELECT sum(n) FROM generate_series(1, 1000000000000000) g(n)",
		"COPY (SELECT *" + hugeProduct + ") TO 'out.jsonl.zst'",
		"EXPLAIN ANALYZE SELECT sum(w.a + x.a + y.a + z.a + v.a)" + hugeProduct,
	} {
		checkNothingLeaks(t, statement, func() {
			brief, cancel := context.WithTimeout(ctx, 60*time.Millisecond)
			defer cancel()
			if _, err := db.Exec(brief, statement); !errors.Is(err, context.DeadlineExceeded) {
				t.Errorf("%s: %v", statement, err)
			}
		})
	}
	if left := check(filepath.Glob("*out*")); len(left) > 0 {
		t.Errorf("COPY left %v", left)
	}
	checkNothingLeaks(t, "closing the driver's rows", func() {
		pool := sql.OpenDB(db.Connector())
		rows := check(pool.QueryContext(ctx, "SELECT w.a"+hugeProduct))
		if !rows.Next() || errors.Join(rows.Err(), rows.Close(), pool.Close()) != nil {
			t.Error("no first row")
		}
	})
}

// Every statement keeps the sum of the table at zero, so a query that sees part of one finds another sum.
func TestManyGoroutinesChangeOneDB(t *testing.T) {
	db := check(rellab.Open())
	check(db.Exec(ctx, "CREATE TABLE ledger (id BIGINT PRIMARY KEY, amount BIGINT); CREATE VIEW total AS SELECT coalesce(sum(amount), 0) AS n FROM ledger"))
	var group sync.WaitGroup
	for worker := range 8 {
		group.Go(func() {
			for round := range 4 {
				first := (worker*100 + round) * 10_000
				for _, statement := range []string{
					fmt.Sprintf("INSERT INTO ledger SELECT %d + n, n - 1500 FROM generate_series(0, 3000) g(n)", first),
					"UPDATE ledger SET amount = -amount",
					fmt.Sprintf("CREATE OR REPLACE TABLE copy%d AS TABLE ledger; ANALYZE ledger; SET threads = %d", worker, 1+round%3),
					fmt.Sprintf("DELETE FROM ledger WHERE id BETWEEN %d AND %d", first, first+3000),
				} {
					_, err := db.Exec(ctx, statement)
					_, rows, queryErr := testrows.Of(ctx, db, "SELECT n, (SELECT count(*) % 3001 FROM ledger a JOIN ledger b ON a.id = b.id AND a.amount = b.amount), "+
						"(SELECT count(*) FROM (TABLE ledger EXCEPT TABLE ledger) x) FROM total")
					if err := errors.Join(err, queryErr, db.RegisterStructs("side", []struct{ N int }{{round}})); err != nil || rows[0] != "0|0|0" {
						t.Errorf("after %s: %v, %v", statement, rows, err)
						return
					}
				}
			}
		})
	}
	group.Wait()
}

func TestConfined(t *testing.T) {
	folder := t.TempDir()
	t.Chdir(folder)
	db := check(rellab.Open("?files=any"))
	check(db.Exec(ctx, "CREATE TABLE t AS SELECT 1 AS a; COPY t TO 'f.csv'; CREATE VIEW v AS SELECT * FROM 'f.csv'"))
	users := db.Confined()
	for _, text := range []string{
		"SELECT * FROM 'f.csv'", "EXPLAIN ANALYZE SELECT (SELECT a FROM 'f.csv')", "σ a > 0 ('f.csv')", "COPY t TO 'g.csv'", "COPY t FROM 'f.csv'", "ATTACH 'f.db'",
		"DROP TABLE t", "DELETE FROM t", "INSERT INTO t VALUES (2)", "CREATE VIEW w AS TABLE t", "SET memory_limit = '1TB'", "ANALYZE", "EXPLAIN ANALYZE DELETE FROM t",
	} {
		_, _, err := testrows.Of(ctx, users, text)
		if err == nil || !strings.Contains(err.Error(), " here") && !strings.Contains(err.Error(), "no query") {
			t.Errorf("%s: %v", text, err)
		}
	}
	check(db.Exec(ctx, "INSERT INTO t VALUES (5)"))
	if _, rows, err := testrows.Of(ctx, users, "SELECT sum(t.a + v.a) FROM t, v"); err != nil || rows[0] != "8" {
		t.Error(rows, err)
	}
}
