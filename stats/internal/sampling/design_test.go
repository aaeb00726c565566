package sampling_test

import (
	"slices"
	"testing"

	"github.com/rellab-db/rellab/internal/testing/inttable"
	"github.com/rellab-db/rellab/stats/internal/sampling"
)

func TestStratifiedTakesOneRowOfEachStretch(t *testing.T) {
	rows := sampling.Stratified(1000, 10)
	for i, row := range rows {
		if int(row)/100 != i {
			t.Errorf("row %d is not in stretch %d", row, i)
		}
	}
	if all := sampling.Stratified(3, 10); len(rows) != 10 || !slices.Equal(all, []int32{0, 1, 2}) {
		t.Errorf("got %v of 1000 rows, and %v of 3", rows, all)
	}
}

func TestOutliersAreDrawnButDoNotBiasSelectivities(t *testing.T) {
	const tableRows, outlier = 100_000, 1000
	rows, design := sampling.Draw(inttable.Chunk(tableRows, inttable.Serial, inttable.LongTail), 0, 4000)
	var outliers []int32
	for i, row := range rows {
		if inttable.LongTail(int(row)) >= outlier {
			outliers = append(outliers, int32(i))
		}
	}
	// One row in a thousand is an outlier, so a uniform sample would have four.
	if len(outliers) < 40 {
		t.Errorf("the sample has %d outliers", len(outliers))
	}
	inttable.Near(t, "the size", float64(len(rows)), 4000, 1.1)
	inttable.Near(t, "the selectivity", design.Selectivity(outliers), 0.001, 1.3)
}
