package streaming_test

import (
	"testing"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/internal/streaming"
	"github.com/rellab-db/rellab/internal/testing/testdb"
)

const second = 1_000_000

// stream plans a query over the stream s, whose watermark is its column at.
func stream(t *testing.T, query string) (algebra.Rel, error) {
	db := testdb.Open(t, "CREATE TABLE s (at TIMESTAMP, x INTEGER, WATERMARK FOR at AS at)")
	return db.SQL("SELECT STREAM " + query).Build()
}

func TestClocks(t *testing.T) {
	plan, err := stream(t, "at, at + INTERVAL '5' SECOND, date_trunc('minute', at), x FROM s")
	if err != nil {
		t.Fatal(err)
	}
	clocks, output := streaming.ClocksOf(plan), plan.Props().Output
	for i, want := range []int64{90 * second, 95 * second, 60 * second} {
		clock := clocks[output[i].ID]
		if got := clock.Bound(func(*algebra.Watermark) int64 { return 90 * second }); got != want {
			t.Errorf("at a watermark of 90 s, column %d has come to %d µs, want %d", i, got, want)
		}
		if got := clock.Bound(func(*algebra.Watermark) int64 { return streaming.Forever }); got != streaming.Forever {
			t.Errorf("at the end of the stream, column %d has come to %d µs", i, got)
		}
	}
	if clocks[output[3].ID] != nil {
		t.Error("x does not move forward, but has a clock")
	}
}

func TestStateMustWaitForAColumnThatMovesForward(t *testing.T) {
	for query, runs := range map[string]bool{
		"count(*) FROM s GROUP BY date_trunc('minute', at), x":                      true,
		"count(*) FROM s GROUP BY x":                                                false,
		"* FROM s ORDER BY at":                                                      true,
		"* FROM s ORDER BY at DESC":                                                 false,
		"a.x FROM s a JOIN s b ON b.at BETWEEN a.at AND a.at + INTERVAL '1' SECOND": true,
		"a.x FROM s a JOIN s b ON a.x = b.x":                                        false,
	} {
		plan, err := stream(t, query)
		if (err == nil) != runs || runs && !algebra.Contains(plan, algebra.Is[*algebra.Timed]) {
			t.Errorf("%s should run: %t; the error is %v", query, runs, err)
		}
	}
}

func TestARewriteMustKeepTheWatermarks(t *testing.T) {
	plan, err := stream(t, "count(*) FROM s GROUP BY date_trunc('minute', at)")
	if err != nil {
		t.Fatal(err)
	}
	if err := streaming.CheckRewrite(plan, plan); err != nil {
		t.Error(err)
	}
	if tables := streaming.OverTables(plan); tables.Props().Streams || streaming.CheckRewrite(plan, tables) == nil {
		t.Errorf("the plan over tables is taken for a stream:\n%s", algebra.Format(tables))
	}
}
