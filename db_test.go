package rellab_test

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"sync"
	"testing"
	"time"

	"github.com/rellab-db/rellab"
	rb "github.com/rellab-db/rellab/relbuilder"
)

func TestBuilderAndSQLGiveOnePlan(t *testing.T) {
	db := library()
	b := db.Builder()
	plan := b.Scan("book").As("b").
		Join(rb.Left, b.Scan("author").As("a"), rb.Col("b.author_id").Eq(rb.Col("a.id"))).
		Filter(rb.Col("publish_year").Gt(1830)).
		Project(rb.Cols("b.id", "title", "publish_year", "fname", "lname")...).
		SortLimit(0, 5, rb.Col("id").Asc())
	query := db.SQL(`SELECT b.id, b.title, b.publish_year, a.fname, a.lname
		FROM book AS b LEFT OUTER JOIN author a ON b.author_id = a.id
		WHERE b.publish_year > 1830 ORDER BY b.id LIMIT 5`)
	if check(plan.Build()).Props().Hash != check(query.Build()).Props().Hash || plan.String() != query.String() {
		t.Errorf("the builder gives\n%sand SQL gives\n%s", plan, query)
	}
}

func TestRecordsGoOutAndIn(t *testing.T) {
	db := library()
	records := check(db.Run(ctx, db.SQL("SELECT * FROM author")))
	defer records.Release()
	if !records.Next() {
		t.Fatal(records.Err())
	}
	must(t, db.RegisterRecords("again", records.Schema(), records.Record()))
	if same := check(rellab.Collect[int](ctx, db, db.SQL("SELECT count(*) FROM (TABLE author INTERSECT TABLE again)"))); same[0] != 5 {
		t.Errorf("%d rows are the same", same[0])
	}
}

func TestDriverValues(t *testing.T) {
	db := openSQL(t, "")
	day := time.Date(2020, 2, 29, 0, 0, 0, 0, time.UTC)
	check(db.ExecContext(ctx, "CREATE TABLE t (i INT, d DATE, m DECIMAL(5, 2), s TEXT, b BYTEA, f DOUBLE, t BOOLEAN, n INT)"))
	result := check(db.ExecContext(ctx, "INSERT INTO t VALUES (?, ?, ?, ?, ?, ?, ?, ?)", uint8(1), day, "1.5", "it's ?", []byte{0}, 0.5, true, sql.NullInt32{}))
	got, targets := make([]any, 8), make([]any, 8)
	for i := range got {
		targets[i] = &got[i]
	}
	must(t, db.QueryRowContext(ctx, "SELECT * FROM t WHERE d = $2 AND i = $1 LIMIT $1", 1, "2020-02-29").Scan(targets...))
	want := []any{int64(1), day, "1.50", "it's ?", []byte{0}, 0.5, true, nil}
	if !reflect.DeepEqual(got, want) || check(result.RowsAffected()) != 1 {
		t.Errorf("got %#v", got)
	}
	for _, args := range [][]any{nil, {1, 2}, {struct{}{}}, {sql.Named("a", 1)}} {
		if _, err := db.ExecContext(ctx, "SELECT ?", args...); err == nil {
			t.Errorf("%v is taken", args)
		}
	}
}

func TestExplainAsJSON(t *testing.T) {
	var text string
	must(t, sql.OpenDB(library().Connector()).QueryRowContext(ctx, "EXPLAIN (ANALYZE, FORMAT JSON) SELECT * FROM emps WHERE deptno = 20").Scan(&text))
	var root struct {
		Op        string
		Estimated float64 `json:"est_rows"`
		Rows      int
		Inputs    []struct{ Rows int }
	}
	must(t, json.Unmarshal([]byte(text), &root))
	if root.Op != "Filter" || root.Estimated <= 0 || root.Rows != 2 || root.Inputs[0].Rows != 5 {
		t.Error(text)
	}
}

func TestQueriesSeeWholeStatements(t *testing.T) {
	db := openSQL(t, "")
	check(db.ExecContext(ctx, "CREATE TABLE t (x INTEGER); INSERT INTO t VALUES (1), (-1)"))
	var group sync.WaitGroup
	for _, change := range []string{"INSERT INTO t VALUES (2), (-2)", "UPDATE t SET x = -x", "CREATE OR REPLACE TABLE t AS TABLE t"} {
		group.Go(func() {
			for range 30 {
				var sum int
				_, err := db.ExecContext(ctx, change)
				if err = errors.Join(err, db.QueryRowContext(ctx, "SELECT sum(x) FROM t").Scan(&sum)); err != nil || sum != 0 {
					t.Error(sum, err)
				}
			}
		})
	}
	group.Wait()
	var count int
	must(t, db.QueryRowContext(ctx, "SELECT count(*) FROM t").Scan(&count))
	if count != 62 {
		t.Errorf("%d rows", count)
	}
}

func TestCancelStopsAStatement(t *testing.T) {
	db := library()
	limited, cancel := context.WithTimeout(ctx, 20*time.Millisecond)
	defer cancel()
	_, err := db.Exec(limited, "CREATE TABLE t AS SELECT sum(a * b % 7) AS s FROM range(1000000) AS a, range(1000000) AS b WHERE a < 1000")
	if !errors.Is(err, context.DeadlineExceeded) {
		t.Error(err)
	}
	check(db.Exec(ctx, "CREATE TABLE t (a INTEGER)"))
}

func TestFilesAreConfined(t *testing.T) {
	outside := t.TempDir()
	inside := filepath.Join(outside, "in")
	must(t, os.MkdirAll(filepath.Join(outside, "inner"), 0o700))
	must(t, os.Mkdir(inside, 0o700))
	for _, path := range []string{"secret.csv", "inner/near.csv", "in/open.csv"} {
		must(t, os.WriteFile(filepath.Join(outside, path), []byte("a\n1\n"), 0o600))
	}
	if os.Symlink(filepath.Join(outside, "secret.csv"), filepath.Join(inside, "link.csv")) != nil {
		t.Skip("this system makes no symbolic links")
	}
	must(t, os.Symlink(filepath.Join(outside, "inner"), filepath.Join(inside, "door")))
	confined, free := check(rellab.Open(inside)), check(rellab.Open(inside+"?files=any"))
	statements := []string{"TABLE link"}
	for _, path := range []string{"../secret.csv", "../inner/near.csv", "link.csv", "door/../secret.csv", "door/*.csv", "l*.csv"} {
		statements = append(statements, fmt.Sprintf("SELECT * FROM '%s/%s'", inside, path))
	}
	for _, path := range []string{"../new.csv", "door/new.csv", "link.csv"} {
		statements = append(statements, fmt.Sprintf("COPY open TO '%s/%s'", inside, path))
	}
	for _, statement := range statements {
		if _, err := confined.Exec(ctx, statement); !errors.Is(err, fs.ErrPermission) {
			t.Errorf("%s: %v", statement, err)
		}
		if _, err := free.Exec(ctx, statement); err != nil {
			t.Error(err)
		}
	}
	for _, name := range []string{"copy.csv", "copy.parquet"} {
		script := fmt.Sprintf("COPY open TO '%[1]s'; CREATE OR REPLACE TABLE t (x TEXT); COPY t FROM '%[1]s'", filepath.Join(inside, name))
		check(confined.Exec(ctx, script))
		if got := check(rellab.Collect[string](ctx, confined, confined.SQL("TABLE t"))); fmt.Sprint(got) != "[1]" {
			t.Errorf("%s has %v", name, got)
		}
	}
}
