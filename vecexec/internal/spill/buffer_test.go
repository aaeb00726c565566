package spill_test

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"testing"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/vecexec/internal/exectest"
	"github.com/rellab-db/rellab/vecexec/internal/memory"
	"github.com/rellab-db/rellab/vecexec/internal/pipeline"
	"github.com/rellab-db/rellab/vecexec/internal/spill"
)

const smallLimit = 400_000

// filled returns a buffer of rows that have a number, and a key that is sometimes NULL.
func filled(t *testing.T, h *exectest.Harness) (*spill.Buffer, []exectest.Row) {
	t.Helper()
	rows := exectest.Generate(30_000, func(i int64) exectest.Row {
		if i%7 == 0 {
			return exectest.Row{i, exectest.Null}
		}
		return exectest.Row{i, i * i % 1009}
	})
	table, columns := h.Table(2, rows)
	buffer := h.Spills.NewBuffer("a test", columns, 8)
	t.Cleanup(buffer.Close)
	if err := buffer.Fill(h, table, nil); err != nil {
		t.Fatal(err)
	}
	return buffer, rows
}

func TestABufferKeepsItsRowsInOrderInMemoryAndOnDisk(t *testing.T) {
	for _, limit := range []int64{0, smallLimit} {
		h := exectest.New(t, limit)
		buffer, rows := filled(t, h)
		if spills := limit > 0; h.Spilled() != spills || (buffer.Rows() == nil) != spills {
			t.Errorf("with the limit %d, Spilled is %t", limit, h.Spilled())
		}
		columns := buffer.Columns()
		h.WantInOrder(columns, rows, func(d pipeline.Demand, out pipeline.Output) error { return buffer.Scan(columns, columns, d, out) })
		buffer.Close()
		if files, err := os.ReadDir(os.TempDir()); len(files) > 0 || err != nil || buffer.Held() != 0 {
			t.Errorf("%v and %d bytes are left, %v", files, buffer.Held(), err)
		}
	}
}

func TestPartitionsHaveEachRowOnceAndEachKeyTogether(t *testing.T) {
	buffer, rows := filled(t, exectest.New(t, smallLimit))
	partitions, err := buffer.Repartition(algebra.Exprs(buffer.Columns()[1:]), 5)
	if err != nil {
		t.Fatal(err)
	}
	var all []exectest.Row
	partitionOf := make(map[int64]int)
	for i, blocks := range partitions {
		err := buffer.WithLoaded(blocks, func(loaded *pipeline.Relation) error {
			for _, row := range exectest.RowsOf(loaded.Chunk) {
				if other, seen := partitionOf[row[1]]; seen && other != i {
					return fmt.Errorf("the key %d is also in partition %d", row[1], other)
				}
				partitionOf[row[1]] = i
				all = append(all, row)
			}
			return nil
		})
		if err != nil || len(blocks) == 0 {
			t.Fatalf("partition %d has %d blocks: %v", i, len(blocks), err)
		}
	}
	if !slices.Equal(exectest.Sorted(all), rows) {
		t.Errorf("the partitions have %d rows, which are not the %d that went in", len(all), len(rows))
	}
}

func TestCutTakesWhatFitsButAtLeastOneBlock(t *testing.T) {
	blocks := spill.Blocks{{Rows: 10, Size: 80}, {Rows: 10, Size: 80}, {Rows: 10, Size: 80}}
	for room, want := range map[int]int{0: 1, 199: 1, 200: 2, 1000: 3} {
		if first, rest := blocks.Cut(2, room); len(first) != want || len(rest) != len(blocks)-want {
			t.Errorf("%d bytes take %d blocks and leave %d, want %d taken", room, len(first), len(rest), want)
		}
	}
}

func TestTheQueryCanRefuseAWrite(t *testing.T) {
	h, refusal := exectest.New(t, smallLimit), errors.New("too much was spilled")
	table, columns := h.Table(1, make([]exectest.Row, 30_000))
	buffer := spill.NewManager(h.Runtime, func(int) error { return refusal }).NewBuffer("a test", columns, 64)
	defer buffer.Close()
	if err := buffer.Fill(h, table, nil); !errors.Is(err, refusal) {
		t.Errorf("got %v", err)
	}
}

func TestRowsThatMustFitAreNeverSpilled(t *testing.T) {
	h := exectest.New(t, smallLimit)
	table, columns := h.Table(1, make([]exectest.Row, 30_000))
	buffer := h.Spills.NewBuffer("a test", columns, 1000)
	defer buffer.Close()
	buffer.ForbidSpilling()
	if err := buffer.Fill(h, table, nil); !memory.IsOutOfMemory(err) || h.Spilled() {
		t.Errorf("got %v, and Spilled is %t", err, h.Spilled())
	}
}
