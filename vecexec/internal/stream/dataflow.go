package stream

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/internal/eval"
	"github.com/rellab-db/rellab/vecexec/internal/pipeline"
	"github.com/rellab-db/rellab/vector"
)

// dataflow runs a plan over streams. It has one thread, besides those that read the sources. A row is late or not by
// the watermark that its own stream had just before it, so lateness depends neither on where chunks end nor on how
// streams are interleaved.
type dataflow struct {
	config *Config
	ids    *algebra.IDs
	feeds  []*feed
	// operators are in an order in which each comes after those below it.
	operators []*operator
	routes    []*route
	// rowNumber numbers the rows of the chunk that is going through a route.
	rowNumber *algebra.Column
	// combinesStreams is set if an operator has the rows of several streams.
	combinesStreams bool
	// arrived counts the rows since the operators last advanced, and rescanned is how many old rows they went over
	// then. They advance again once as many new rows have arrived, which keeps the total work linear.
	arrived, rescanned int
}

// Run runs a plan over streams until they end, and passes its rows to emit. The runtime must have one thread.
func Run(plan algebra.Rel, config Config, emit func(*vector.Chunk) error) error {
	f := &dataflow{config: &config, ids: algebra.IDsAfter(plan)}
	f.rowNumber = f.ids.New("", "place", vector.Integer)
	defer func() {
		for _, o := range f.operators {
			o.account.Release()
		}
	}()
	columns := plan.Props().Output
	f.connect(plan, nil, &inlet{columns: columns, consume: func(_ *route, in *eval.Batch) pipeline.Push {
		return pipeline.CopyBatches(in, columns, emit)
	}})
	for _, r := range f.routes {
		if err := r.decorrelate(config.Optimize); err != nil {
			return err
		}
		if r.work == nil {
			if err := r.run(); err != nil {
				return err
			}
		}
	}
	return f.readStreams()
}

// slowStreamWait is how long to wait for the stream that is furthest behind before reading another. longestLag is how
// long complete results may wait before the operators advance.
const (
	slowStreamWait = 5 * time.Millisecond
	longestLag     = 20 * time.Millisecond
)

// readStreams reads the streams until all have ended.
func (f *dataflow) readStreams() error {
	ctx, cancel := context.WithCancel(f.config.Runtime.Team().Context)
	var readers sync.WaitGroup
	defer readers.Wait()
	defer cancel()
	ready := make(chan struct{}, 1)
	for _, source := range f.feeds {
		readers.Go(func() { source.read(ctx, f.config.Host.Snapshot(source.table), ready) })
	}
	var due <-chan time.Time
	for {
		open := slices.DeleteFunc(slices.Clone(f.feeds), (*feed).isDone)
		if len(open) == 0 {
			return f.advance()
		}
		source, arrival, err := f.next(open, ready, due)
		if source != nil {
			err = f.receive(source, arrival)
		}
		switch {
		case err != nil:
			return err
		case arrival.err != nil: // What the rows before a fault have completed is still emitted.
			if err := f.advance(); err != nil {
				return err
			}
			return arrival.err
		case source == nil || f.arrived >= f.rescanned:
			due, err = nil, f.advance()
			if err != nil {
				return err
			}
		case due == nil:
			due = time.After(longestLag + time.Duration(f.rescanned)*time.Microsecond)
		}
	}
}

// next returns the next arrival, or a nil feed if the timer due fires first. It prefers the stream that is furthest
// behind, since the rows of the others could only wait in some operator's state.
func (f *dataflow) next(open []*feed, ready chan struct{}, due <-chan time.Time) (*feed, arrival, error) {
	behind := open[0]
	for _, source := range open {
		if source.watermark < behind.watermark {
			behind = source
		}
	}
	var impatient <-chan time.Time
	if len(open) > 1 && behind.live {
		impatient = time.After(slowStreamWait)
	}
	var another chan struct{}
	for {
		select {
		case a := <-behind.arrivals:
			return behind, a, nil
		case <-due:
			return nil, arrival{}, nil
		case <-f.config.Runtime.Team().Context.Done():
			return nil, arrival{}, f.config.Runtime.Team().Context.Err()
		case <-impatient:
			another = ready
		case <-another:
		}
		for _, source := range open {
			if (source.live || !f.combinesStreams) && len(source.arrivals) > 0 {
				return source, <-source.arrivals, nil
			}
		}
	}
}

// advance lets each operator catch up with the watermarks.
func (f *dataflow) advance() error {
	f.arrived, f.rescanned = 0, 0
	for _, o := range f.operators {
		bounds := make([]int64, len(o.inlets))
		for i, in := range o.inlets {
			bounds[i] = in.bound()
		}
		o.rescanned = 0
		err := o.state.advance(bounds)
		f.rescanned += o.rescanned
		if err != nil {
			return err
		}
	}
	return nil
}
