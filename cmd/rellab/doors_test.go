package main

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/rellab-db/rellab"
	"github.com/rellab-db/rellab/lab/shell"
	"github.com/rellab-db/rellab/lab/web"
	rb "github.com/rellab-db/rellab/relbuilder"
)

// question is one query as SQL and as a chain. Each gives an integer and a text.
type question struct {
	name, text string
	chain      func(*rb.Builder) rb.Rel
}

var questions = []question{
	{"grouped", "SELECT sum(id) AS id, name FROM sale JOIN shop USING (shop) WHERE id % 3 = 0 GROUP BY name", func(b *rb.Builder) rb.Rel {
		return b.Scan("sale").JoinUsing(rb.Inner, b.Scan("shop"), "shop").Filter(rb.Col("id").Mod(3).Eq(0)).
			Aggregate(rb.Cols("name"), rb.Sum(rb.Col("id")).As("id"))
	}},
	{"all-rows", "SELECT id, name FROM sale JOIN shop USING (shop)", func(b *rb.Builder) rb.Rel {
		return b.Scan("sale").JoinUsing(rb.Inner, b.Scan("shop"), "shop").Project(rb.Cols("id", "name")...)
	}},
}

type answer struct {
	ID   int64
	Name string
}

func drain(ctx context.Context, db *rellab.DB, relation rb.Rel) error {
	records, err := db.Run(ctx, relation)
	if err != nil {
		return err
	}
	defer records.Release()
	for records.Next() {
		records.Record()
	}
	return records.Err()
}

func scanAll(ctx context.Context, pool *sql.DB, text string) error {
	rows, err := pool.QueryContext(ctx, text)
	if err != nil {
		return err
	}
	for a := (answer{}); err == nil && rows.Next(); {
		err = rows.Scan(&a.ID, &a.Name)
	}
	return errors.Join(err, rows.Err(), rows.Close())
}

func askPage(ctx context.Context, page http.Handler, token, text string, run int) error {
	body, _ := json.Marshal(struct {
		Text, Run, Engine string
		Step              int
	}{text, fmt.Sprint(run), "phases", -1})
	request, response := httptest.NewRequestWithContext(ctx, "POST", "http://localhost/api/rows?token="+token, strings.NewReader(string(body))), httptest.NewRecorder()
	request.Header.Set("Content-Type", "application/json")
	page.ServeHTTP(response, request)
	if response.Code != http.StatusOK {
		return errors.New(response.Body.String())
	}
	return nil
}

// BenchmarkDoors times the same queries through each interface. The shell and the kernel share the console.
func BenchmarkDoors(b *testing.B) {
	ctx := b.Context()
	for _, size := range []int{100, 1_000_000, 10_000_000} {
		db, err := rellab.Open()
		if err == nil {
			_, err = db.Exec(ctx, `CREATE TABLE shop AS SELECT n AS shop, 'shop ' || n % 50 AS name FROM range(1000) r(n);
				CREATE TABLE sale AS SELECT n AS id, n * 7919 % 1000 AS shop FROM range(?) r(n)`, size)
		}
		if err != nil {
			b.Fatal(err)
		}
		page, token := web.New(db, "")
		pool, prompt, runs := sql.OpenDB(db.Connector()), shell.New(db, shell.Options{Out: io.Discard, Messages: io.Discard, Format: "csv"}), 0
		for _, q := range questions {
			for _, door := range []struct {
				name string
				ask  func() error
			}{
				{"builder", func() error { return drain(ctx, db, q.chain(db.Builder())) }},
				{"sql", func() error { return drain(ctx, db, db.SQL(q.text)) }},
				{"collect", func() error {
					_, err := rellab.Collect[answer](ctx, db, db.SQL(q.text))
					return err
				}},
				{"driver", func() error { return scanAll(ctx, pool, q.text) }},
				{"console-csv", func() error { return prompt.Pipe(ctx, strings.NewReader(q.text)) }},
				{"page", func() error { return askPage(ctx, page, token, q.text, runs) }},
			} {
				b.Run(fmt.Sprintf("%s/%d/%s", q.name, size, door.name), func(b *testing.B) {
					for b.Loop() {
						runs++
						if err := door.ask(); err != nil {
							b.Fatal(err)
						}
					}
				})
			}
		}
	}
}
