package live_test

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/rellab-db/rellab/adapter/live"
	"github.com/rellab-db/rellab/catalog"
	"github.com/rellab-db/rellab/vector"
)

type event struct {
	ID   int64
	Name string
}

// scan passes each name of some events to visit.
func scan(ctx context.Context, rows live.Rows, visit func(name string) error) error {
	table, err := rows.Table("events")
	if err != nil {
		return err
	}
	reader, err := table.Source.Open(ctx, catalog.Request{Columns: []int{1}})
	if err != nil {
		return err
	}
	err = reader.Read(ctx, 0, func(chunk *vector.Chunk) (err error) {
		for row := 0; row < chunk.Len && err == nil; row++ {
			err = visit(chunk.Columns[0].Text(row))
		}
		return err
	})
	return errors.Join(err, reader.Close())
}

func TestALoneRowIsNotHeldBackAndGoesToOneScan(t *testing.T) {
	events, enough := make(chan event, 1), errors.New("enough")
	rows := live.Channel(events)
	for _, sent := range []string{"first", "second"} {
		events <- event{Name: sent}
		var got string
		err := scan(t.Context(), rows, func(name string) error {
			got = name
			return enough
		})
		if got != sent || !errors.Is(err, enough) {
			t.Errorf("got %q, want %q; the error is %v", got, sent, err)
		}
	}
}

func TestCancellingEndsAScanThatWaits(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), time.Millisecond)
	defer cancel()
	if err := scan(ctx, live.Channel(make(chan event)), nil); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("the error is %v", err)
	}
}

func TestEachScanRunsTheIteratorAndSurvivesItsPanic(t *testing.T) {
	rows := live.Seq(func(yield func(event) bool) {
		if yield(event{1, "a"}) && yield(event{2, "b"}) {
			panic("broken")
		}
	})
	for range 2 {
		var got string
		err := scan(t.Context(), rows, func(name string) error {
			got += name
			return nil
		})
		if got != "ab" || err == nil || !strings.Contains(err.Error(), "broken") {
			t.Errorf("got %q, and the error %v", got, err)
		}
	}
}

func TestANilChannelIsRefused(t *testing.T) {
	if _, err := live.Channel[event](nil).Table("events"); err == nil || !strings.Contains(err.Error(), `"events"`) {
		t.Errorf("the error is %v", err)
	}
}
