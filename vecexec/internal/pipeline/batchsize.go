package pipeline

import (
	"errors"
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/internal/eval"
	"github.com/rellab-db/rellab/internal/selection"
	"github.com/rellab-db/rellab/vecexec/internal/memory"
	"github.com/rellab-db/rellab/vector"
)

// RunWithRestarts calls run, which passes a plan's rows to emit. The memory that a batch needs shows only when it is
// computed: a row may have thousands of expressions, or texts of megabytes. If a batch needs too much before any row
// has been emitted, reset is called and the run starts over with smaller batches, and in the end with one row on one
// thread.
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
		rt.budget.Rows = max(1, min(rows, rt.budget.Rows/4))
		if rt.budget.Rows == 1 {
			rt.team = rt.team.Alone()
			rt.restart.forbid()
		}
	}
}

// restart is how the threads of a run agree on whether it starts over.
type restart struct {
	// rows is the batch size to start over with. It is 0 while nothing is decided, and -1 once a restart is forbidden.
	rows atomic.Int64
}

// request asks for a restart with batches of so many rows, and reports whether there will be one.
func (r *restart) request(rows int) bool {
	return r.rows.CompareAndSwap(0, int64(rows)) || r.rows.Load() > 0
}

// forbid rules a restart out, and reports false if one was already granted.
func (r *restart) forbid() bool { return r.rows.CompareAndSwap(0, -1) || r.rows.Load() < 0 }

// RetryInParts handles the error of a batch's expressions. If the batch was too large and the run cannot start over,
// it evaluates them again on smaller and smaller parts of the batch. Each row goes to use once, in order, with the
// result for its part.
func RetryInParts[Result any](rt *Runtime, in *eval.Batch, err error,
	compile func(part *eval.Batch) func() (Result, error), use func(rows []int32, result Result) error,
) error {
	const shrinking = 8
	left := selection.All(in.Len)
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

// Filter is a compiled predicate that splits a batch if that is too large to evaluate at once.
type Filter struct {
	*eval.Filter
	runtime *Runtime
	in      *eval.Batch
	where   algebra.Conjuncts
}

// CompileFilter compiles a predicate for a batch.
func (rt *Runtime) CompileFilter(in *eval.Batch, where algebra.Conjuncts) *Filter {
	return &Filter{in.CompileFilter(where), rt, in, where}
}

// Select returns the selection vector of the rows for which the predicate holds. It is valid until the next call.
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
	spare := eval.MaxScratch
	if rt.memory.IsRestricted() {
		spare = min(max(int(rt.memory.Quota(int64(32*rt.team.Threads))), memory.MinimumReservation/4), spare)
	}
	return eval.Budget{Allows: rt.AllowsBatch, Rows: vector.BatchSize, Scratch: spare}
}

// AllowsBatch reports whether a worker may hold so many bytes for a batch of so many rows. The batches of all threads
// get a quarter of the limit, since their values are copied a few times on the way. While the run can still start over
// they get half as much, so that a later, larger batch is unlikely to fail.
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

// AsMemoryError turns the error of a batch that was too large into a [memory.Error], and returns any other error as it
// is.
func (rt *Runtime) AsMemoryError(err error) error {
	if errors.Is(err, vector.ErrBatchTooLong) {
		return fmt.Errorf("%w: %w", rt.memory.Exhausted("the query"), err)
	}
	return err
}

// NewBatch returns the first batch of a worker's pipeline.
func (rt *Runtime) NewBatch() *eval.Batch { return rt.budget.NewBatch(nil) }

// HasSmallBatches reports whether the run has started over with a smaller batch size.
func (rt *Runtime) HasSmallBatches() bool { return rt.budget.Rows < vector.BatchSize }

// SplitBatches is the stage that cuts batches to the size that the budget asks for.
func (rt *Runtime) SplitBatches(w *Worker, in *eval.Batch, next Consumer) Push {
	return inParts(w, in, next, func() int { return rt.budget.Rows })
}

// inParts passes a batch on in parts. size says how many rows each part should have.
func inParts(w *Worker, in *eval.Batch, next Consumer, size func() int) Push {
	part := eval.NewBatch(in)
	pass := next(w, part)
	return func() error {
		for rows := range slices.Chunk(selection.All(in.Len), size()) {
			part.PickAscending(rows)
			if err := pass(); err != nil {
				return err
			}
		}
		return nil
	}
}
