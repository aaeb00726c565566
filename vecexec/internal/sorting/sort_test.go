package sorting_test

import (
	"cmp"
	"math"
	"slices"
	"testing"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/vecexec/internal/exectest"
	"github.com/rellab-db/rellab/vecexec/internal/pipeline"
	"github.com/rellab-db/rellab/vecexec/internal/sorting"
)

func TestEachMethodIsAStableSort(t *testing.T) {
	rows := exectest.Generate(30_000, func(i int64) exectest.Row {
		if i%5000 == 0 {
			return exectest.Row{exectest.Null, i}
		}
		return exectest.Row{i * 7919 % 1009, i}
	})
	sorted := slices.Clone(rows)
	slices.SortStableFunc(sorted, func(a, b exectest.Row) int { return cmp.Compare(b[0], a[0]) })
	for name, c := range map[string]struct{ offset, limit, memory int64 }{
		"in memory":             {0, algebra.NoLimit, 0},
		"top-N":                 {3, 50, 0},
		"external":              {0, algebra.NoLimit, 600_000},
		"external with a limit": {12_000, 9000, 600_000},
		"offset past the end":   {40_000, math.MaxInt64, 0},
	} {
		t.Run(name, func(t *testing.T) {
			h := exectest.New(t, c.memory)
			table, columns := h.Table(2, rows)
			s := algebra.NewSort(table, []algebra.SortKey{{Col: columns[0], Descending: true, NullsFirst: true}}, c.offset, c.limit)
			want := sorted[min(c.offset, int64(len(sorted))):]
			if c.limit != algebra.NoLimit {
				want = want[:min(c.limit, int64(len(want)))]
			}
			executor := sorting.Executor{Runtime: h.Runtime, Spills: h.Spills, Inputs: h}
			h.WantInOrder(columns, want, func(d pipeline.Demand, out pipeline.Output) error { return executor.Run(s, d, out) })
			if h.Spilled() != (c.memory > 0) {
				t.Errorf("Spilled is %t", h.Spilled())
			}
		})
	}
}
