package pipeline_test

import (
	"errors"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/function"
	"github.com/rellab-db/rellab/internal/eval"
	"github.com/rellab-db/rellab/vecexec/internal/exectest"
	"github.com/rellab-db/rellab/vecexec/internal/memory"
	"github.com/rellab-db/rellab/vecexec/internal/pipeline"
	"github.com/rellab-db/rellab/vector"
)

func numbers(n int) []exectest.Row {
	return exectest.Generate(n, func(i int64) exectest.Row { return exectest.Row{i, i % 100} })
}

func TestAScanAppliesItsPredicateAndKeepsTheOrder(t *testing.T) {
	h, rows := exectest.New(t, 0), numbers(50_000)
	table, columns := h.Table(2, rows)
	want := slices.DeleteFunc(rows, func(row exectest.Row) bool { return row[1] >= 3 })
	batches := new(atomic.Int64)
	counting := func(w *pipeline.Worker, in *eval.Batch, next pipeline.Consumer) pipeline.Push {
		pass := next(w, in)
		return func() error {
			batches.Add(1)
			return pass()
		}
	}
	h.WantInOrder(columns, want, func(d pipeline.Demand, out pipeline.Output) error {
		d.Where = algebra.Conjuncts{algebra.Compare(function.OpLt, columns[1], exectest.Literal(3))}
		return h.Run(table, d, out.After(counting))
	})
	if morsels := int64(len(rows)/h.Runtime.MorselRows(len(rows)) + 1); batches.Load() > morsels {
		t.Errorf("the few rows of %d morsels came in %d batches", morsels, batches.Load())
	}
}

func TestAFailureEndsTheOrderedRowsWhereItsMorselStarts(t *testing.T) {
	h, rows := exectest.New(t, 0), numbers(50_000)
	table, columns := h.Table(2, rows)
	failure := errors.New("morsel 3 failed")
	failing := func(w *pipeline.Worker, in *eval.Batch, next pipeline.Consumer) pipeline.Push {
		pass := next(w, in)
		return func() error {
			if w.Morsel == 3 {
				return failure
			}
			return pass()
		}
	}
	got, err := h.Collect(columns, func(d pipeline.Demand, out pipeline.Output) error { return h.Run(table, d, out.After(failing)) })
	if want := rows[:3*h.Runtime.MorselRows(len(rows))]; !errors.Is(err, failure) || !slices.Equal(got, want) {
		t.Errorf("got %d rows and %v, want %d rows", len(got), err, len(want))
	}
}

func TestARunRestartsWithSmallerBatchesOnlyBeforeItsFirstRow(t *testing.T) {
	for _, emitsFirst := range []bool{false, true} {
		rt, resets := exectest.New(t, 64<<20).Runtime, 0
		run := func(emit func(*vector.Chunk) error) error {
			if emitsFirst {
				if err := emit(new(vector.Chunk)); err != nil {
					return err
				}
			}
			if rows := rt.Budget().Rows; !rt.AllowsBatch(rows<<20, rows) { // Each row takes a megabyte.
				return vector.ErrBatchTooLong
			}
			return nil
		}
		err := rt.RunWithRestarts(run, func() { resets++ }, func(*vector.Chunk) error { return nil })
		_, refused := errors.AsType[*memory.Error](rt.AsMemoryError(err))
		if refused != emitsFirst || (resets == 0) != emitsFirst || rt.HasSmallBatches() == emitsFirst {
			t.Errorf("with emitsFirst = %t: %v after %d restarts", emitsFirst, err, resets)
		}
	}
}
