package stream

import (
	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/internal/eval"
	"github.com/rellab-db/rellab/internal/streaming"
	"github.com/rellab-db/rellab/vecexec/internal/memory"
	"github.com/rellab-db/rellab/vecexec/internal/pipeline"
)

// operator is a Timed as it runs.
type operator struct {
	config *Config
	*algebra.Timed
	account *memory.Account
	// rescanned counts the old rows that the current call of advance has gone over again.
	rescanned int
	state     state
	inlets    []*inlet
	out       *route
	// finished is set once a limit has all its rows.
	finished bool
}

// state is what a stateful operator holds.
type state interface {
	// accept compiles the step that takes in the rows of an input, after the late ones have been dropped.
	accept(input *inlet, in *eval.Batch) pipeline.Push
	// advance emits the results that the inputs' bounds have completed, and drops the state that no future row needs.
	advance(bounds []int64) error
}

func (f *dataflow) newOperator(t *algebra.Timed, out *route) {
	op, _ := t.Op.Describe(new(algebra.Names))
	overlapping := f.overlappingWindow(t)
	if overlapping != nil {
		t = bySlices(t, overlapping)
	}
	o := &operator{config: f.config, Timed: t, account: f.config.Runtime.NewAccount("the state of a stream's " + op), out: out}
	for i, input := range t.Inputs() {
		in := &inlet{owner: o, index: i, columns: input.Props().Output, watermarkOf: f.watermarkOf}
		if len(t.By) > 0 {
			in.by, in.clock = t.By[i], streaming.ClocksOf(input)[t.By[i].ID]
			f.combinesStreams = f.combinesStreams || i > 0 || in.clock.Sources() > 1
		}
		in.consume, o.inlets = in.admit, append(o.inlets, in)
	}
	switch op := t.Op.(type) {
	case *algebra.Join:
		o.state = newIntervalJoin(o, op)
	case *algebra.TimeWindow:
		o.state = newSessionState(o, op)
	case *algebra.Aggregate:
		o.state = newAggregateState(o, op, overlapping)
	case *algebra.Window:
		o.state = newOverState(o, op)
	case *algebra.Sort:
		o.state = newOrdering(o, op)
	case *algebra.VersionJoin:
		o.state = newVersionState(o, op)
	default:
		o.state = newReleaser(o, op)
	}
	for i, input := range t.Inputs() {
		f.connect(input, nil, o.inlets[i])
	}
	f.operators = append(f.operators, o)
}

// setStateSize records the size of the operator's state, and fails if that exceeds the memory limit.
func (o *operator) setStateSize(bytes int) error { return o.account.Require(bytes - o.account.Held()) }

// emit passes on rows that have the operator's columns, in any order.
func (o *operator) emit(rows *pipeline.Relation) error {
	if rows.Len == 0 {
		return nil
	}
	return o.out.push(rows.Project(o.out.columns, o.out.columns).Chunk)
}
