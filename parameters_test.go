package rellab_test

import (
	"database/sql"
	"database/sql/driver"
	"fmt"
	"testing"
	"time"

	"github.com/rellab-db/rellab"
	"github.com/rellab-db/rellab/function/native"
	rb "github.com/rellab-db/rellab/relbuilder"
)

// valuer is a driver.Valuer, like the decimal types of other libraries.
type valuer struct{ value driver.Value }

func (v valuer) Value() (driver.Value, error) { return v.value, nil }

// cents is a Valuer whose own kind is a number too, and not the one that it stands for.
type cents int

func (c cents) Value() (driver.Value, error) { return int(c) / 100, nil }

type circular struct{}

func (e circular) Value() (driver.Value, error) { return e, nil }

func TestParametersKeepTheirValues(t *testing.T) {
	pool := openSQL(t, "")
	_, err := pool.ExecContext(t.Context(), "CREATE TABLE t (b BIGINT, s TEXT); INSERT INTO t VALUES (1, '1.50'), (2, '1.5')")
	must(t, err)
	small := int16(30000)
	for _, c := range []struct {
		query string
		args  []any
		want  string
	}{
		{"SELECT ? * ?", []any{100000, 100000}, "10000000000"},
		{"SELECT ? * ?", []any{int64(100000), uint32(100000)}, "10000000000"},
		{"SELECT ? * ? * 100", []any{&small, sql.NullInt32{Int32: 100000, Valid: true}}, "300000000000"},
		{"SELECT ? + 1", []any{uint64(1 << 63)}, "9223372036854775809"},
		{"SELECT count(*) FROM t WHERE b > ?", []any{valuer{"1.5"}}, "1"},
		{"SELECT count(*) FROM t WHERE b IN (?, ?)", []any{valuer{"1.5"}, valuer{"2.0"}}, "1"},
		{"SELECT max(b * ?) FROM t", []any{valuer{"1.25"}}, "2.50"},
		{"SELECT max(coalesce(nullif(b, 1), ?)) FROM t", []any{valuer{"2.5"}}, "2.5"},
		{"SELECT b FROM t WHERE s = ?", []any{valuer{"1.5"}}, "2"},
		{"SELECT ?", []any{cents(700)}, "7"},
		{"SELECT ? * 1000000", []any{valuer{valuer{int32(7000)}}}, "7000000000"},
		{"SELECT CAST(? AS TEXT)", []any{1500 * time.Nanosecond}, "00:00:00.0000015"},
	} {
		var got string
		if err := pool.QueryRowContext(t.Context(), c.query, c.args...).Scan(&got); err != nil || got != c.want {
			t.Errorf("%s with %v: got %s (%v), want %s", c.query, c.args, got, err, c.want)
		}
	}
	if _, err := pool.ExecContext(t.Context(), "SELECT ?", circular{}); err == nil {
		t.Error("a Valuer that returns itself was taken")
	}
}

func TestATimeFindsTheRowThatItWasStoredIn(t *testing.T) {
	pool := openSQL(t, "")
	moment := time.Date(2031, 5, 6, 7, 8, 9, 123456789, time.UTC)
	_, err := pool.ExecContext(t.Context(), "CREATE TABLE t (coarse TIMESTAMP, fine TIMESTAMPTZ(9))")
	must(t, err)
	_, err = pool.ExecContext(t.Context(), "INSERT INTO t VALUES ($1, $1), (NULL, $2)", moment, moment.Add(1))
	must(t, err)
	var coarse, fine time.Time
	must(t, pool.QueryRowContext(t.Context(), "SELECT coarse, fine FROM t WHERE coarse = $1 AND coarse IN ($1) AND fine = $1", moment).Scan(&coarse, &fine))
	if !coarse.Equal(moment.Truncate(time.Microsecond)) || !fine.Equal(moment) {
		t.Errorf("got %v and %v", coarse, fine)
	}
}

func TestGoTimesKeepTheirNanoseconds(t *testing.T) {
	type event struct {
		Created, Seen time.Time
		Took          time.Duration
	}
	moment := time.Date(2031, 5, 6, 7, 8, 9, 0, time.UTC)
	events := []event{{Seen: moment, Took: 1}, {Created: moment, Seen: moment.Add(1), Took: -1001}}
	db, err := rellab.Open()
	must(t, err)
	must(t, db.RegisterStructs("events", events))
	if got, err := rellab.Collect[event](t.Context(), db, db.SQL("SELECT * FROM events")); err != nil || fmt.Sprint(got) != fmt.Sprint(events) {
		t.Errorf("got %v (%v), want %v", got, err, events)
	}
	rellab.RegisterFunction(db, native.Func1("tomorrow", func(moment time.Time) time.Time { return moment.AddDate(0, 0, 1) }))
	latest := db.Builder().Scan("events").Aggregate(nil, rb.Max(rb.Call("tomorrow", rb.Col("seen"))))
	if got, err := rellab.Collect[time.Time](t.Context(), db, latest); err != nil || !got[0].Equal(events[1].Seen.AddDate(0, 0, 1)) {
		t.Errorf("got %v (%v)", got, err)
	}
	// Only the field that needs nanoseconds counts them, so the other's year 1 reaches Arrow.
	records, err := db.Run(t.Context(), db.SQL("SELECT created, seen FROM events"))
	must(t, err)
	defer records.Release()
	if !records.Next() || fmt.Sprint(records.Schema().Field(0).Type, records.Schema().Field(1).Type) != "timestamp[us] timestamp[ns]" {
		t.Errorf("got %v (%v)", records.Schema(), records.Err())
	}
}
