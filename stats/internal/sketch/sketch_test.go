package sketch_test

import (
	"testing"

	"github.com/rellab-db/rellab/internal/testing/inttable"
	"github.com/rellab-db/rellab/stats/internal/sampling"
	"github.com/rellab-db/rellab/stats/internal/sketch"
)

// countsOf sketches a key, and returns its counts after a filter on the rows.
func countsOf(rows int, key inttable.Column, passes func(row int) bool) sketch.Counts {
	table := inttable.Chunk(rows, key)
	column := table.Columns[0]
	sampled, design := sampling.Draw(table, -1, 2000)
	weights := make([]float32, len(sampled))
	for i, row := range sampled {
		if passes(int(row)) {
			weights[i] = 1
		}
	}
	sample := inttable.Chunk(len(sampled), func(i int) int { return key(int(sampled[i])) }).Columns[0]
	return sketch.Of(sketch.Count(column, column.Limits()), 300, sample, design).Weigh(weights)
}

func TestASelfJoinOnASkewedKey(t *testing.T) {
	const rows = 50_000
	frequencies := make(map[int]float64)
	for row := range rows {
		frequencies[inttable.LongTail(row)]++
	}
	pairs := 0.0
	for _, n := range frequencies {
		pairs += n * n
	}
	all := countsOf(rows, inttable.LongTail, func(int) bool { return true })
	inttable.Near(t, "the table", all.Total(), rows, 1.02)
	inttable.Near(t, "the join", all.Join(all).Total(), pairs, 1.02)

	// Dropping the most common value halves the table, but takes nine tenths of the join.
	rest := countsOf(rows, inttable.LongTail, func(row int) bool { return inttable.LongTail(row) != 1 })
	inttable.Near(t, "the filtered join", rest.Join(all).Total(), pairs-frequencies[1]*frequencies[1], 1.1)
}
