package window_test

import (
	"testing"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/function/aggregate"
	"github.com/rellab-db/rellab/vecexec/internal/exectest"
	"github.com/rellab-db/rellab/vecexec/internal/pipeline"
	"github.com/rellab-db/rellab/vecexec/internal/window"
)

func executor(h *exectest.Harness) window.Executor {
	return window.Executor{Runtime: h.Runtime, Spills: h.Spills, Inputs: h}
}

func TestARunningCountInMemoryAndOnDisk(t *testing.T) {
	const n, partitions = 20_000, 40
	rows := exectest.Generate(n, func(i int64) exectest.Row { return exectest.Row{i % partitions, -i} })
	want := exectest.Generate(n, func(i int64) exectest.Row { return exectest.Row{i % partitions, -i, n/partitions - i/partitions} })
	for _, limit := range []int64{0, 2 << 20} {
		h := exectest.New(t, limit)
		table, columns := h.Table(2, rows)
		count := algebra.WindowCall{AggregateCall: algebra.AggregateCall{Col: h.IDs.Like(columns[0]), Fn: aggregate.Count()}, Frame: algebra.DefaultFrame}
		w := algebra.NewWindow(algebra.WindowSpec{Partition: columns[:1], Order: []algebra.SortKey{{Col: columns[1]}}, Calls: []algebra.WindowCall{count}}, table)
		h.Want(w.Props().Output, want, func(d pipeline.Demand, out pipeline.Output) error { return executor(h).Run(w, d, out) })
		if h.Spilled() != (limit > 0) {
			t.Errorf("with the limit %d, Spilled is %t", limit, h.Spilled())
		}
	}
}

func TestRowsGetTheirWindowsOfTime(t *testing.T) {
	for name, c := range map[string]struct {
		spec algebra.TimeWindowSpec
		want []exectest.Row // The time, and the start and end of its window.
	}{
		"tumble":   {algebra.TimeWindowSpec{Kind: algebra.Tumble, Step: 10, Size: 10}, []exectest.Row{{-1, -10, 0}, {10, 10, 20}}},
		"hop":      {algebra.TimeWindowSpec{Kind: algebra.Hop, Step: 5, Size: 10}, []exectest.Row{{-1, -10, 0}, {-1, -5, 5}, {10, 5, 15}, {10, 10, 20}}},
		"cumulate": {algebra.TimeWindowSpec{Kind: algebra.Cumulate, Step: 5, Size: 10}, []exectest.Row{{-1, -10, 0}, {10, 10, 15}, {10, 10, 20}}},
	} {
		t.Run(name, func(t *testing.T) {
			h := exectest.New(t, 0)
			table, columns := h.Table(1, []exectest.Row{{-1}, {exectest.Null}, {10}})
			spec := c.spec
			spec.Time, spec.Start, spec.End, spec.Last = columns[0], h.IDs.Like(columns[0]), h.IDs.Like(columns[0]), h.IDs.Like(columns[0])
			w := algebra.NewTimeWindow(spec, table)
			h.WantInOrder([]*algebra.Column{spec.Time, spec.Start, spec.End}, c.want, func(d pipeline.Demand, out pipeline.Output) error {
				return executor(h).RunTimeWindow(w, d, out)
			})
		})
	}
}
