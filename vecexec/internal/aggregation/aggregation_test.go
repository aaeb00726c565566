package aggregation_test

import (
	"maps"
	"slices"
	"testing"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/function"
	"github.com/rellab-db/rellab/function/aggregate"
	"github.com/rellab-db/rellab/internal/eval"
	"github.com/rellab-db/rellab/vecexec/internal/aggregation"
	"github.com/rellab-db/rellab/vecexec/internal/exectest"
	"github.com/rellab-db/rellab/vecexec/internal/grouping"
	"github.com/rellab-db/rellab/vecexec/internal/pipeline"
	"github.com/rellab-db/rellab/vector"
)

func TestEachMethodAgreesWithAMap(t *testing.T) {
	for name, c := range map[string]struct {
		rows   int
		key    func(i int64) int64
		sorted bool
		limit  int64
	}{
		"few groups":            {rows: 30_000, key: func(i int64) int64 { return i % 5 }},
		"many groups":           {rows: 30_000, key: func(i int64) int64 { return i * 7919 % 20_011 }},
		"spilled":               {rows: 30_000, key: func(i int64) int64 { return i * 7919 % 20_011 }, limit: 1 << 20},
		"sorted across morsels": {rows: 30_000, key: func(i int64) int64 { return i / 10_001 }, sorted: true},
		"NULL is one key":       {rows: 100, key: func(i int64) int64 { return []int64{0, exectest.Null}[i%2] }},
		"no rows":               {},
	} {
		t.Run(name, func(t *testing.T) {
			h := exectest.New(t, c.limit)
			rows := exectest.Generate(c.rows, func(i int64) exectest.Row { return exectest.Row{c.key(i), i} })
			groups := make(map[int64]exectest.Row)
			for _, row := range rows {
				group := groups[row[0]]
				groups[row[0]] = exectest.Row{row[0], group[1] + 1, row[1], group[3] + vector.Bit(row[1] < 50)}
			}
			table, columns := h.Table(2, rows)
			result := func() *algebra.Column { return h.IDs.New("", "result", vector.BigInt) }
			a := algebra.NewAggregate(algebra.AggregateSpec{Keys: columns[:1], Sorted: c.sorted, Calls: []algebra.AggregateCall{
				{Col: result(), Fn: aggregate.Count()},
				{Col: result(), Fn: aggregate.Max(vector.BigInt), Args: algebra.Exprs(columns[1:])},
				{Col: result(), Fn: aggregate.Count(), Where: algebra.Conjuncts{algebra.Compare(function.OpLt, columns[1], exectest.Literal(50))}},
			}}, table)
			executor := aggregation.Executor{Runtime: h.Runtime, Spills: h.Spills, Inputs: h}
			h.Want(a.Props().Output, slices.Collect(maps.Values(groups)), func(d pipeline.Demand, out pipeline.Output) error { return executor.Run(a, 0, d, out) })
			if h.Spilled() != (c.limit > 0) {
				t.Errorf("Spilled is %t", h.Spilled())
			}
		})
	}
}

func TestIncrementalGroupsCanBeMergedMoreThanOnce(t *testing.T) {
	h := exectest.New(t, 0)
	key := h.IDs.New("", "key", vector.BigInt)
	counting := aggregation.NewIncremental(h.Runtime, algebra.AggregateSpec{
		Keys: []*algebra.Column{key}, Calls: []algebra.AggregateCall{{Col: h.IDs.Like(key), Fn: aggregate.Count()}},
	})
	batch := eval.NewBatch(nil)
	batch.Add(key, vector.Wrap(vector.BigInt, vector.Ints, []int64{1, 2, 1, 2, 3, 3}))
	addTo := counting.Compile(batch)
	var panes []*grouping.Groups
	for from := 0; from < 6; from += 2 {
		panes = append(panes, counting.NewGroups())
		batch.Range(from, from+2)
		if err := addTo(panes[len(panes)-1]); err != nil {
			t.Fatal(err)
		}
	}
	for first, want := range [][]exectest.Row{{{1, 2}, {2, 2}}, {{1, 1}, {2, 1}, {3, 2}}} {
		merged, err := counting.Merge(panes[first : first+2])
		if err != nil {
			t.Fatal(err)
		}
		var got []exectest.Row
		err = counting.Emit(merged, func(chunks []*vector.Chunk) error {
			for _, chunk := range chunks {
				got = append(got, exectest.RowsOf(chunk)...)
			}
			return nil
		})
		if err != nil || !slices.Equal(exectest.Sorted(got), want) {
			t.Errorf("the window from pane %d has %v and %v, want %v", first, got, err, want)
		}
	}
}
