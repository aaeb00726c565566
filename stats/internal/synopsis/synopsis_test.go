package synopsis_test

import (
	"context"
	"fmt"
	"slices"
	"testing"

	"github.com/rellab-db/rellab/adapter/memory"
	"github.com/rellab-db/rellab/catalog"
	"github.com/rellab-db/rellab/internal/testing/inttable"
	"github.com/rellab-db/rellab/stats/internal/synopsis"
	"github.com/rellab-db/rellab/vector"
)

func TestColumnSummary(t *testing.T) {
	table := new(synopsis.Cache).Of(t.Context(), inttable.New(t, 200_000, func(row int) int {
		return [...]int{-1, 7, 7, row}[row%4]
	}))
	column := table.Column(0)
	inttable.Near(t, "distinct values", table.Distinct(0), 50_000, 1.06)
	inttable.Near(t, "NULLs", column.NullFraction, 0.25, 1.1)
	inttable.Near(t, "the most common value", column.SelectivityEqual(vector.IntValue(vector.Integer, 7), 50_000), 0.5, 1.1)
	inttable.Near(t, "a rare value", column.SelectivityEqual(vector.IntValue(vector.Integer, 11), 50_000), 1.0/200_000, 1.2)
	inttable.Near(t, "a range", column.SelectivityBelow(vector.IntValue(vector.Integer, 100_000)), 0.625, 1.1)
}

func TestStatisticsFollowChanges(t *testing.T) {
	table, cache := inttable.New(t, 1000, inttable.Serial), new(synopsis.Cache)
	source := table.Source.(*memory.Table)
	summaries := make(map[*synopsis.Column]bool)
	for i := range 1000 {
		if err := source.Insert(inttable.Chunk(1, func(int) int { return 1000 + i })); err != nil {
			t.Fatal(err)
		}
		now := cache.Of(t.Context(), table)
		inttable.Near(t, "rows", now.Rows, float64(1001+i), 1)
		inttable.Near(t, "distinct values", now.Distinct(0), now.Rows, 1.04)
		summaries[now.Column(0)] = true
	}
	if len(summaries) > 25 {
		t.Errorf("the statistics were made %d times while the table doubled", len(summaries))
	}
	if err := source.Replace(inttable.Chunk(2000, func(int) int { return 1 })); err != nil {
		t.Fatal(err)
	}
	inttable.Near(t, "distinct values after an update", cache.Of(t.Context(), table).Distinct(0), 1, 1)
}

// stream is a source that is not in memory. It counts the rows that are read from it.
type stream struct {
	source catalog.Source
	catalog.Reader
	read int
}

func (s *stream) Open(ctx context.Context, request catalog.Request) (_ catalog.Reader, err error) {
	s.Reader, err = s.source.Open(ctx, request)
	return s, err
}

func (s *stream) Read(ctx context.Context, part int, emit func(*vector.Chunk) error) error {
	return s.Reader.Read(ctx, part, func(chunk *vector.Chunk) error {
		s.read += chunk.Len
		return emit(chunk)
	})
}

type file struct {
	*stream
	rows int64
}

func (f file) RowCount() int64 { return f.rows }

func TestReadsOfOtherSourcesAreBounded(t *testing.T) {
	const rows = 1_000_000
	table := inttable.New(t, rows, inttable.Serial, func(row int) int { return row % 10 })
	source := &stream{source: table.Source}
	table.Source = source
	if err := new(synopsis.Cache).Analyze(t.Context(), table); err != nil || source.read > 0 {
		t.Errorf("read %d rows of a stream; error %v", source.read, err)
	}
	table.Source = file{source, rows}
	cache := new(synopsis.Cache)
	if err := cache.Analyze(t.Context(), table); err != nil {
		t.Fatal(err)
	}
	inttable.Near(t, "a key", cache.Of(t.Context(), table).Distinct(0), rows, 1.3)
	inttable.Near(t, "a code", cache.Of(t.Context(), table).Distinct(1), 10, 1)
	if source.read > rows/4 {
		t.Errorf("read %d of %d rows", source.read, rows)
	}
}

func textTable(t *testing.T, rows int, text func(row int) string) *catalog.Table {
	values := make([]vector.Value, rows)
	for i := range values {
		values[i] = vector.TextValue(text(i))
	}
	table := &catalog.Table{Name: "t", Columns: []catalog.Column{{Name: "a", Type: vector.Text}}}
	source, err := memory.New(table)
	if err == nil {
		err = source.Insert(&vector.Chunk{Len: rows, Columns: []*vector.Vector{vector.FromValues(vector.Text, values...)}})
	}
	if err != nil {
		t.Fatal(err)
	}
	return table
}

func TestStatisticsKeepToTheirBudget(t *testing.T) {
	key := func(row int) int { return inttable.Scattered(row)%50_000 - 500 }
	for name, table := range map[string]*catalog.Table{
		"empty":           inttable.New(t, 0, inttable.Serial),
		"one column":      inttable.New(t, 100_000, inttable.Serial),
		"keys and tails":  inttable.New(t, 100_000, inttable.Serial, key, key, key, key, inttable.LongTail, inttable.LongTail, inttable.LongTail),
		"just too large":  inttable.New(t, 9000, inttable.Serial, key, key, inttable.LongTail),
		"wide":            inttable.New(t, 3000, slices.Repeat([]inttable.Column{key}, 300)...),
		"large":           inttable.New(t, 350_000, slices.Repeat([]inttable.Column{inttable.Scattered}, 12)...),
		"long texts":      textTable(t, 5000, func(row int) string { return fmt.Sprintf("%2000d", row) }),
		"few long texts":  textTable(t, 50_000, func(row int) string { return fmt.Sprintf("%2000d", row%1000) }),
		"enormous texts":  textTable(t, 100, func(row int) string { return fmt.Sprintf("%100000d", row) }),
		"a few long ones": textTable(t, 20_000, func(row int) string { return fmt.Sprintf("%*d", 100_000*max(0, 1-row%200), row) }),
	} {
		bytes := 0
		for _, column := range table.Source.(catalog.Resident).Snapshot().Columns {
			bytes += column.Bytes()
		}
		statistics := new(synopsis.Cache).Of(t.Context(), table)
		for position := range table.Columns {
			statistics.Column(position)
		}
		if got, limit := statistics.Bytes(), max(256<<10, bytes/100); got > limit {
			t.Errorf("%s: %d bytes, and the limit is %d", name, got, limit)
		}
	}
}
