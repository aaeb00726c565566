package pipeline

import (
	"errors"
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/internal/eval"
	"github.com/rellab-db/rellab/vecexec/internal/memory"
	"github.com/rellab-db/rellab/vector"
)

// RunWithRestarts runs a plan, and passes its rows to emit. How much memory a batch takes shows only when it is computed:
// a row may have thousands of expressions, or texts of megabytes. If it takes too much before
// any row is emitted, the run starts over with smaller batches, and in the end with one row on one thread.
func (rt *Runtime) RunWithRestarts(run func(emit func(*vector.Chunk) error) error, reset func(), emit func(*vector.Chunk) error) error {
	for {
		err := run(func(chunk *vector.Chunk) error {
			if !rt.restart.forbid() {
				return vector.ErrBatchTooLong
			}
			return emit(chunk)
		})
		rows := int(rt.restart.rows.Load())
		if err == nil || rows <= 0 {
			return err
		}
		reset()
		rt.restart.rows.Store(0)
		if rt.budget.Rows = max(1, min(rows, rt.budget.Rows/4)); rt.budget.Rows == 1 {
			rt.team = rt.team.Alone()
			rt.restart.forbid()
		}
	}
}

// restart settles, among the threads of a run, whether it starts over.
type restart struct {
	// rows is the batch size to start over with, 0 while that is open, and -1 once it is too late.
	rows atomic.Int64
}

// request reports whether the run will start over.
func (r *restart) request(rows int) bool {
	return r.rows.CompareAndSwap(0, int64(rows)) || r.rows.Load() > 0
}

// forbid reports whether the run will not start over.
func (r *restart) forbid() bool { return r.rows.CompareAndSwap(0, -1) || r.rows.Load() < 0 }

// RetryInParts is for a batch whose expressions have failed with err. If the batch was too large, and the run will not start over,
// it evaluates them again for smaller and smaller parts of it. Each row goes to use once, in order, with the result for its part.
func RetryInParts[Result any](rt *Runtime, in *eval.Batch, err error,
	compile func(part *eval.Batch) func() (Result, error), use func(rows []int32, result Result) error,
) error {
	const shrinking = 8
	left := vector.AllRows(in.Len)
	for size := in.Len; size > 1 && errors.Is(err, vector.ErrBatchTooLong) && rt.restart.rows.Load() <= 0; {
		size = max(1, size/shrinking)
		part := rt.budget.NewBatch(in) // The buffers of a failed attempt have used up its budget.
		evaluate := compile(part)
		for rows := range slices.Chunk(left, size) {
			part.Pick(rows)
			var result Result
			if result, err = evaluate(); err != nil {
				break
			}
			if err := use(rows, result); err != nil {
				return err
			}
			left = left[len(rows):]
		}
	}
	return err
}

// Filter is a filter that takes a batch in parts if that is too large.
type Filter struct {
	*eval.Filter
	runtime *Runtime
	in      *eval.Batch
	where   algebra.Conjuncts
}

func (rt *Runtime) CompileFilter(in *eval.Batch, where algebra.Conjuncts) *Filter {
	return &Filter{in.CompileFilter(where), rt, in, where}
}

// Select returns the batch's rows for which the predicate holds. They are valid until the next call.
func (f *Filter) Select() ([]int32, error) {
	rows, err := f.Filter.Select()
	if err != nil {
		return f.selectInParts(err)
	}
	return rows, nil
}

func (f *Filter) selectInParts(failure error) (selected []int32, err error) {
	compile := func(part *eval.Batch) func() ([]int32, error) { return part.CompileFilter(f.where).Select }
	err = RetryInParts(f.runtime, f.in, failure, compile, func(rows, passed []int32) error {
		for _, i := range passed {
			selected = append(selected, rows[i])
		}
		return nil
	})
	return selected, err
}

// newBudget returns the budget of each worker's expressions.
func (rt *Runtime) newBudget() eval.Budget {
	spare := eval.MostSpare
	if rt.memory.IsRestricted() {
		spare = min(max(int(rt.memory.Quota(int64(32*rt.team.Threads))), memory.MinimumReservation/4), spare)
	}
	return eval.Budget{Allows: rt.AllowsBatch, Rows: vector.BatchSize, Spare: spare}
}

// AllowsBatch gives the batches of all threads a quarter of the limit, since their values are copied a few times as they are made
// and passed on. While the run can start over it gives half as much, so that a later, larger batch is unlikely to fail.
func (rt *Runtime) AllowsBatch(bytes, rows int) bool {
	const always = 4 * memory.MinimumReservation
	if bytes <= max(always/max(rt.team.Threads, 2), memory.MinimumReservation/4) {
		return true
	}
	all := int64(bytes)
	if rows > 1 {
		all *= int64(rt.team.Threads)
		if rt.memory.Exceeds(all, 8) && rt.restart.request(max(1, min(rows/4, rows*always/bytes))) {
			return false
		}
	}
	return bytes <= always || !rt.memory.Exceeds(all, 4)
}

// AsMemoryError returns a batch that was too large as a [MemoryError], and any other error as it is.
func (rt *Runtime) AsMemoryError(err error) error {
	if errors.Is(err, vector.ErrBatchTooLong) {
		return fmt.Errorf("%w: %w", rt.memory.Exhausted("the query"), err)
	}
	return err
}

// NewBatch returns the first batch of a worker's pipeline.
func (rt *Runtime) NewBatch() *eval.Batch { return rt.budget.NewBatch(nil) }

// HasSmallBatches reports whether the run has started over.
func (rt *Runtime) HasSmallBatches() bool { return rt.budget.Rows < vector.BatchSize }

// SplitBatches is the stage that cuts batches to the size that the budget asks for.
func (rt *Runtime) SplitBatches(w *Worker, in *eval.Batch, next Consumer) Push {
	return inParts(w, in, next, func() int { return rt.budget.Rows })
}

// inParts passes on a batch in parts, with as many rows each as size says.
func inParts(w *Worker, in *eval.Batch, next Consumer, size func() int) Push {
	part := eval.NewBatch(in)
	pass := next(w, part)
	return func() error {
		for rows := range slices.Chunk(vector.AllRows(in.Len), size()) {
			part.PickRising(rows)
			if err := pass(); err != nil {
				return err
			}
		}
		return nil
	}
}
