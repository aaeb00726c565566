package vecexec

import (
	"cmp"
	"context"
	"runtime"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/catalog"
	"github.com/rellab-db/rellab/vecexec/internal/parallel"
	"github.com/rellab-db/rellab/vector"
)

// Options say how to run a plan.
type Options struct {
	// Threads is the most threads to use. Zero means one for each core.
	Threads int
	// Memory, if set, is the limit, which other queries may share.
	Memory *Memory
	// Without has the features that are switched off.
	Without Features
	// Profile, if set, records what each operator does.
	Profile *Profile
	// Snapshots, if set, has the rows to read for some tables in memory, in place of those that they have now.
	Snapshots map[*catalog.Table]*vector.Chunk
	// Late, if set, is given the rows of streams that come too late, with all their table's columns.
	Late func(table *catalog.Table, rows *vector.Chunk) error
	// Optimize, if set, rewrites the plan that each chunk of a stream goes through, if that has a dependent join.
	// Decorrelation may need the distinct values of the join's left side, which are known for a chunk but not for a
	// stream.
	Optimize func(algebra.Rel) (algebra.Rel, error)
}

// Result is a running query. It belongs to one goroutine.
type Result struct {
	chunks chan *vector.Chunk
	ctx    context.Context //nolint:containedctx // a Result lasts as long as its query
	cancel context.CancelFunc
	err    error
	// streams is set if the rows that were emitted are still delivered after ctx is cancelled.
	streams bool
}

// Start starts to run a plan. It sees in-memory tables as they are during this
// call. The work goes on only as fast as the result is read, and stops when ctx
// is cancelled or the result is closed.
func Start(ctx context.Context, plan algebra.Rel, options Options) (*Result, error) {
	if !plan.Props().IsClosed() {
		return nil, algebra.Verify(plan)
	}
	if options.Threads <= 0 {
		options.Threads = runtime.GOMAXPROCS(0)
	}
	r := &Result{chunks: make(chan *vector.Chunk, 4), ctx: ctx, streams: plan.Props().Streams}
	ctx, r.cancel = context.WithCancel(ctx)
	e := newExecutor(parallel.Team{Context: ctx, Threads: options.Threads}, plan, options)
	send := func(chunk *vector.Chunk) error {
		select {
		case r.chunks <- chunk:
			return nil
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	go func() {
		defer close(r.chunks)
		defer r.cancel()
		r.err = e.runToEnd(plan, options, send)
	}()
	return r, nil
}

// runToEnd passes all rows of a plan to send, and closes the executor.
func (e *executor) runToEnd(plan algebra.Rel, options Options, send func(*vector.Chunk) error) error {
	defer e.close()
	return e.runtime.AsMemoryError(parallel.Guard(func() error {
		if plan.Props().Streams {
			return e.runStreams(plan, options, send)
		}
		return e.runTables(plan, send)
	}))
}

// Next returns the next rows, or nil after the last. The chunk's vectors may have
// any layout. They never change, and the caller may keep them.
func (r *Result) Next() (*vector.Chunk, error) {
	chunk, ok := <-r.chunks
	switch {
	case r.ctx.Err() != nil && (!ok || !r.streams):
		return nil, r.ctx.Err()
	case ok:
		return chunk, nil
	}
	return nil, r.err
}

// Close stops the work, and waits until it has stopped.
func (r *Result) Close() {
	r.cancel()
	for open := true; open; {
		_, open = <-r.chunks
	}
}

// Run runs a plan and passes its rows to emit. It stops at the first error, the plan's or emit's.
func Run(ctx context.Context, plan algebra.Rel, options Options, emit func(*vector.Chunk) error) error {
	// One thread is the caller's own. A new goroutine would spend much of a small plan's time on growing its stack.
	if options.Threads == 1 && plan.Props().IsClosed() && !plan.Props().Streams {
		err := newExecutor(parallel.Team{Context: ctx, Threads: 1}, plan, options).runToEnd(plan, options, emit)
		return cmp.Or(ctx.Err(), err)
	}
	result, err := Start(ctx, plan, options)
	if err != nil {
		return err
	}
	defer result.Close()
	for {
		chunk, err := result.Next()
		if chunk == nil {
			return err
		}
		if err := emit(chunk); err != nil {
			return err
		}
	}
}
