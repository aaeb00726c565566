package vecexec

import (
	"cmp"
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/catalog"
	"github.com/rellab-db/rellab/internal/eval"
	"github.com/rellab-db/rellab/vecexec/internal/parallel"
	"github.com/rellab-db/rellab/vector"
)

// executor is one run of a plan. Only the thread that walks the plan changes it.
type executor struct {
	team    parallel.Team
	profile *Profile
	memory  *Memory
	budget  eval.Budget
	restart restart

	snapshots map[*catalog.Table]*vector.Chunk
	// largest is the most rows that any table has.
	largest int
	shared  map[*algebra.Shared]*hoard
	work    map[*algebra.WorkTable]*vector.Chunk
	// builds keeps the build sides that stay the same while a recursion or a dependent join repeats a plan.
	builds  map[*algebra.Join]*buildSide
	spilled atomic.Int64
	intake  func() intake
	// limits has the most rows that are wanted of what is right below a limit. Scans and aggregates heed it.
	limits map[algebra.Rel]int64
	// streams is set while the plan runs on the rows of streams, a few at a time.
	streams bool
	// readsLive is set if the plan scans a source that can be read only once.
	readsLive bool
}

func newExecutor(team parallel.Team, plan algebra.Rel, options Options) *executor {
	e := &executor{
		team: team, profile: options.Profile, memory: cmp.Or(options.Memory, new(Memory)),
		snapshots: make(map[*catalog.Table]*vector.Chunk), shared: make(map[*algebra.Shared]*hoard),
		limits: make(map[algebra.Rel]int64), intake: sync.OnceValue(func() intake { return intakeOf(plan) }),
	}
	e.memory.heedProcessLimits()
	e.budget = e.newBudget()
	if algebra.Walk(plan, e.snapshot); e.readsLive || plan.Props().Streams {
		e.restart.forbid()
	}
	return e
}

// close frees what lasts until the end of the query.
func (e *executor) close() {
	for _, shared := range e.shared {
		if shared != nil {
			shared.close()
		}
	}
}

// forget undoes a run that has failed, so that another can start on the same snapshots.
func (e *executor) forget() {
	e.close()
	clear(e.shared)
	e.spilled.Store(0)
	if e.profile != nil {
		clear(e.profile.records)
	}
}

// snapshot fixes the rows that a leaf will see.
func (e *executor) snapshot(r algebra.Rel) {
	switch r := r.(type) {
	case *algebra.Scan:
		if source, ok := r.Table.Source.(catalog.Resident); !ok {
			e.largest, e.readsLive = max(e.largest, 1<<20), e.readsLive || catalog.IsLive(r.Table.Source)
		} else if e.snapshots[r.Table] == nil {
			e.snapshots[r.Table] = source.Snapshot()
			e.largest = max(e.largest, e.snapshots[r.Table].Len)
		}
	case *algebra.SharedScan:
		if _, seen := e.shared[r.Shared]; !seen {
			e.shared[r.Shared] = nil
			algebra.Walk(r.Shared.Plan, e.snapshot)
		}
	}
}

// demand is what the operators above want of a relation.
type demand struct {
	// cols is the columns that they read.
	cols algebra.ColSet
	// where must be applied to the rows. Passing it down lets a scan fuse it.
	where algebra.Conjuncts
	// filters may be applied: the rows that they drop would be dropped anyway.
	filters []runtimeFilter
}

// run pushes the rows of r to out.
func (e *executor) run(r algebra.Rel, d demand, out output) error {
	d.cols = d.cols.Intersect(r.Props().Cols)
	if e.profile != nil {
		d, out = e.applyHere(d, algebra.ColSet{}, out)
		measure, done := e.profile.measuring(r, e.team.Threads)
		defer done()
		out = out.after(measure)
	}
	if e.hasSmallBatches() {
		d, out = e.applyHere(d, r.Props().Cols, out)
		out = out.after(e.inSmallBatches)
	}
	switch r := r.(type) {
	case *algebra.Scan:
		return e.scanTable(r, d, out)
	case *algebra.Values:
		return e.values(r, d, out)
	case *algebra.Filter:
		if len(d.where) > 0 { // a filter below may guard one above
			d, out = e.applyHere(d, r.Props().Cols, out)
		}
		return e.run(r.Input, demand{d.cols, r.Where, d.filters}, out)
	case *algebra.Project:
		return e.project(r, d, out)
	case *algebra.Join:
		return e.join(r, d, out)
	case *algebra.Aggregate:
		return e.aggregate(r, d, out)
	case *algebra.Sort:
		return e.sort(r, d, out)
	case *algebra.SetOp:
		return e.setOp(r, d, out)
	case *algebra.Window:
		return e.window(r, d, out)
	case *algebra.Expand:
		return e.expand(r, d, out)
	case *algebra.TimeWindow:
		return e.timeWindow(r, d, out)
	case *algebra.VersionJoin:
		return e.join(r.Expanded, d, out)
	case *algebra.Sample:
		return e.sample(r, d, out)
	case *algebra.SharedScan:
		shared, err := e.sharedRows(r.Shared)
		if err != nil {
			return err
		}
		return e.scanHoard(shared, r.Columns, r.Sources, d, out)
	case *algebra.Recursive:
		return e.recursive(r, d, out)
	case *algebra.WorkScan:
		return e.scan(r.Columns, []*vector.Chunk{e.work[r.Table]}, d, out)
	}
	return fmt.Errorf("cannot run the operator %T", r)
}
