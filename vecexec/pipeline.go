package vecexec

import (
	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/internal/eval"
	"github.com/rellab-db/rellab/vecexec/internal/parallel"
)

// push processes the rows that a batch now has, of which there is at least one.
type push func() error

// consumer compiles the rest of a pipeline for one worker, which will push the batch in.
type consumer func(w *worker, in *eval.Batch) push

// stage is an operator in a pipeline. It compiles itself, and next for the batch that it yields.
type stage func(w *worker, in *eval.Batch, next consumer) push

// worker is one thread's part in a pipeline.
type worker struct {
	// index is less than the number of threads. A sink keeps its state for each.
	index int
	// morsel is the number of the morsel at hand, among all that go to the sink.
	morsel int
}

// output is where rows go: through some stages, to a sink. Several pipelines may
// share it, one after another, as the branches of a union do.
type output struct {
	consume consumer
	sink    *sink
}

// sink is the end of a pipeline.
type sink struct {
	morsels int
	// endMorsel, if set, is called after each morsel, with the error that it ended in.
	endMorsel func(w *worker, err error) error
}

func newOutput(consume consumer, endMorsel func(*worker, error) error) output {
	return output{consume, &sink{endMorsel: endMorsel}}
}

// after returns the output that passes rows through s, and then to o.
func (o output) after(s stage) output {
	return output{func(w *worker, in *eval.Batch) push { return s(w, in, o.consume) }, o.sink}
}

// drive runs a pipeline. For each worker, open compiles it, and returns what pushes one morsel through it.
func (e *executor) drive(morsels int, out output, open func(w *worker) func(morsel int) error) error {
	first := out.sink.morsels
	out.sink.morsels += morsels
	workers := make([]struct {
		worker
		run func(morsel int) error
	}, min(morsels, e.team.Threads))
	return e.team.For(morsels, func(index, morsel int) error {
		w := &workers[index]
		w.index, w.morsel = index, first+morsel
		err := parallel.Guard(func() error {
			if w.run == nil {
				w.run = open(&w.worker)
			}
			return w.run(morsel)
		})
		if out.sink.endMorsel != nil {
			return out.sink.endMorsel(&w.worker, err)
		}
		return err
	})
}

// applyHere puts a stage before out that applies d's predicate, and those of its
// filters that are not on the columns passable. It returns what is left of d.
func (e *executor) applyHere(d demand, passable algebra.ColSet, out output) (demand, output) {
	passed, kept := splitFilters(d.filters, passable)
	where := d.where
	left := demand{cols: d.cols.Union(where.Cols()), filters: passed}
	if len(where) == 0 && len(kept) == 0 {
		return left, out
	}
	return left, out.after(func(w *worker, in *eval.Batch, next consumer) push {
		filter, passing := e.compileFilter(in, where), eval.NewBatch(in)
		for _, f := range kept {
			f.addTo(filter.Filter, in, nil)
		}
		pass := next(w, passing)
		return func() error {
			rows, err := filter.Select()
			if err != nil || len(rows) == 0 {
				return err
			}
			passing.PickRising(rows)
			return pass()
		}
	})
}
