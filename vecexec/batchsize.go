package vecexec

import (
	"errors"
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/internal/eval"
	"github.com/rellab-db/rellab/vector"
)

// runInBatches runs a plan, and passes its rows to emit. How much memory a batch takes shows only when it is computed:
// a row may have thousands of expressions, or texts of megabytes. If it takes too much before
// any row is emitted, the run starts over with smaller batches, and in the end with one row on one thread.
func (e *executor) runInBatches(plan algebra.Rel, emit func(*vector.Chunk) error) error {
	for {
		err := e.stream(plan, plan.Props().Output, func(chunk *vector.Chunk) error {
			if !e.restart.forbid() {
				return vector.ErrBatchTooLong
			}
			return emit(chunk)
		})
		rows := int(e.restart.rows.Load())
		if err == nil || rows <= 0 {
			return err
		}
		e.forget()
		e.restart.rows.Store(0)
		if e.budget.Rows = max(1, min(rows, e.budget.Rows/4)); e.budget.Rows == 1 {
			e.team = e.team.Alone()
			e.restart.forbid()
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

// retryInParts is for a batch whose expressions have failed with err. If the batch was too large, and the run will not start over,
// it evaluates them again for smaller and smaller parts of it. Each row goes to use once, in order, with the result for its part.
func retryInParts[Result any](e *executor, in *eval.Batch, err error,
	compile func(part *eval.Batch) func() (Result, error), use func(rows []int32, result Result) error,
) error {
	const shrinking = 8
	left := vector.AllRows(in.Len)
	for size := in.Len; size > 1 && errors.Is(err, vector.ErrBatchTooLong) && e.restart.rows.Load() <= 0; {
		size = max(1, size/shrinking)
		part := e.budget.NewBatch(in) // The buffers of a failed attempt have used up its budget.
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

// batchFilter is a filter that takes a batch in parts if that is too large.
type batchFilter struct {
	*eval.Filter
	executor *executor
	in       *eval.Batch
	where    algebra.Conjuncts
}

func (e *executor) compileFilter(in *eval.Batch, where algebra.Conjuncts) *batchFilter {
	return &batchFilter{in.CompileFilter(where), e, in, where}
}

// Select returns the batch's rows for which the predicate holds. They are valid until the next call.
func (f *batchFilter) Select() ([]int32, error) {
	rows, err := f.Filter.Select()
	if err != nil {
		return f.selectInParts(err)
	}
	return rows, nil
}

func (f *batchFilter) selectInParts(failure error) (selected []int32, err error) {
	compile := func(part *eval.Batch) func() ([]int32, error) { return part.CompileFilter(f.where).Select }
	err = retryInParts(f.executor, f.in, failure, compile, func(rows, passed []int32) error {
		for _, i := range passed {
			selected = append(selected, rows[i])
		}
		return nil
	})
	return selected, err
}

// newBudget returns the budget of each worker's expressions.
func (e *executor) newBudget() eval.Budget {
	spare := eval.MostSpare
	if e.memory.isTight() {
		spare = min(max(int(e.memory.share(int64(32*e.team.Threads))), workingRoom/4), spare)
	}
	return eval.Budget{Allows: e.allowsBatch, Rows: vector.BatchSize, Spare: spare}
}

// allowsBatch gives the batches of all threads a quarter of the limit, since their values are copied a few times as they are made
// and passed on. While the run can start over it gives half as much, so that a later, larger batch is unlikely to fail.
func (e *executor) allowsBatch(bytes, rows int) bool {
	const always = 4 * workingRoom
	if bytes <= max(always/max(e.team.Threads, 2), workingRoom/4) {
		return true
	}
	all := int64(bytes)
	if rows > 1 {
		all *= int64(e.team.Threads)
		if e.memory.passes(all, 8) && e.restart.request(max(1, min(rows/4, rows*always/bytes))) {
			return false
		}
	}
	return bytes <= always || !e.memory.passes(all, 4)
}

// explained returns a batch that was too large as a [MemoryError], and any other error as it is.
func (e *executor) explained(err error) error {
	if errors.Is(err, vector.ErrBatchTooLong) {
		return fmt.Errorf("%w: %w", &MemoryError{"the query", e.memory.share(1)}, err)
	}
	return err
}

// newBatch returns the first batch of a worker's pipeline.
func (e *executor) newBatch() *eval.Batch { return e.budget.NewBatch(nil) }

// hasSmallBatches reports whether the run has started over.
func (e *executor) hasSmallBatches() bool { return e.budget.Rows < vector.BatchSize }

// inSmallBatches is the stage that cuts batches to the size that the budget asks for.
func (e *executor) inSmallBatches(w *worker, in *eval.Batch, next consumer) push {
	return inParts(w, in, next, func() int { return e.budget.Rows })
}

// inParts passes on a batch in parts, with as many rows each as size says.
func inParts(w *worker, in *eval.Batch, next consumer, size func() int) push {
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
