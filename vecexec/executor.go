package vecexec

import (
	"cmp"
	"fmt"
	"sync"
	"sync/atomic"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/catalog"
	"github.com/rellab-db/rellab/internal/freshness"
	"github.com/rellab-db/rellab/vecexec/internal/aggregation"
	"github.com/rellab-db/rellab/vecexec/internal/custom"
	"github.com/rellab-db/rellab/vecexec/internal/join"
	"github.com/rellab-db/rellab/vecexec/internal/memory"
	"github.com/rellab-db/rellab/vecexec/internal/parallel"
	"github.com/rellab-db/rellab/vecexec/internal/pipeline"
	"github.com/rellab-db/rellab/vecexec/internal/spill"
	"github.com/rellab-db/rellab/vecexec/internal/window"
	"github.com/rellab-db/rellab/vector"
)

// executor is one run of a plan. It dispatches on operators, and holds what links the parts of a plan:
// snapshots, materialized CTEs and work tables. Only the thread that walks the plan changes it.
type executor struct {
	runtime *pipeline.Runtime
	spills  *spill.Manager
	joins   *join.Executor
	profile *Profile

	snapshots map[*catalog.Table]*vector.Chunk
	// largestTable is the number of rows of the largest table.
	largestTable int
	ctes         map[*algebra.Shared]*materializedCTE
	work         map[*algebra.WorkTable]*vector.Chunk
	// limits has, for an operator right below a LIMIT, the most rows that are needed. Scans and aggregates stop there.
	limits map[algebra.Rel]int64
	// tops has what a sort with a limit needs of a scan below it.
	tops map[*algebra.Scan]topN
	// readsLive is set if the plan scans a source that can be read only once, and liveRows counts the copies of such sources.
	readsLive bool
	liveRows  []*memory.Account

	spilled   atomic.Int64
	inputSize func() inputSize
}

func newExecutor(team parallel.Team, plan algebra.Rel, options Options) *executor {
	pool := cmp.Or(options.Memory, new(Memory)).pool()
	pool.ApplyProcessLimits()
	e := &executor{
		runtime:   pipeline.NewRuntime(team, pool),
		profile:   options.Profile,
		snapshots: make(map[*catalog.Table]*vector.Chunk),
		ctes:      make(map[*algebra.Shared]*materializedCTE),
		work:      make(map[*algebra.WorkTable]*vector.Chunk),
		tops:      make(map[*algebra.Scan]topN),
		limits:    make(map[algebra.Rel]int64),
		inputSize: sync.OnceValue(func() inputSize { return inputSizeOf(plan) }),
	}
	e.runtime.SwitchOff(options.Without)
	for table, rows := range options.Snapshots {
		e.snapshots[table], e.largestTable = rows, max(e.largestTable, rows.Len)
	}
	algebra.Walk(plan, e.snapshot)
	if e.readsLive || plan.Props().Streams {
		e.runtime.ForbidRestart()
	}
	e.spills = spill.NewManager(e.runtime, e.checkSpilled)
	e.joins = &join.Executor{Runtime: e.runtime, Spills: e.spills, Inputs: e, LargestTable: e.largestTable, Profiled: e.profile.countsAllRows()}
	return e
}

// runTables runs a plan that has no streams, and passes its rows to emit.
func (e *executor) runTables(plan algebra.Rel, emit func(*vector.Chunk) error) error {
	if err := e.materializeLiveTables(plan); err != nil {
		return err
	}
	run := func(emit func(*vector.Chunk) error) error {
		return e.runtime.RunInOrder(e, plan, plan.Props().Output, emit)
	}
	return e.runtime.RunWithRestarts(run, e.reset, emit)
}

// close frees what lasts until the end of the query.
func (e *executor) close() {
	for _, cte := range e.ctes {
		if cte != nil {
			cte.rows.Close()
		}
	}
	for _, account := range e.liveRows {
		account.Release()
	}
}

// reset undoes a run that has failed, so that another can start on the same snapshots.
func (e *executor) reset() {
	e.close()
	clear(e.ctes)
	e.spilled.Store(0)
	if e.profile != nil {
		clear(e.profile.records)
	}
}

// snapshot takes the snapshot of the table that a scan will read.
func (e *executor) snapshot(r algebra.Rel) {
	switch r := r.(type) {
	case *algebra.Scan:
		if source, ok := r.Table.Source.(catalog.Resident); !ok {
			e.largestTable, e.readsLive = max(e.largestTable, 1<<20), e.readsLive || catalog.IsLive(r.Table.Source)
		} else if _, isDerived := source.(freshness.Derived); !isDerived && e.snapshots[r.Table] == nil {
			e.snapshots[r.Table] = source.Snapshot()
			e.largestTable = max(e.largestTable, e.snapshots[r.Table].Len)
		}
	case *algebra.SharedScan:
		if _, seen := e.ctes[r.Shared]; !seen {
			e.ctes[r.Shared] = nil
			algebra.Walk(r.Shared.Plan, e.snapshot)
		}
	}
}

// Run pushes the rows of r to out.
func (e *executor) Run(r algebra.Rel, d pipeline.Demand, out pipeline.Output) error {
	d.Cols = d.Cols.Intersect(r.Props().Cols)
	if e.profile.countsAllRows() {
		d, out = e.runtime.ApplyHere(d, algebra.ColSet{}, out)
	}
	if e.runtime.HasSmallBatches() {
		d, out = e.runtime.ApplyHere(d, r.Props().Cols, out)
		out = out.After(e.runtime.SplitBatches)
	}
	if e.profile != nil {
		d.Tally = new(pipeline.Tally)
		measure, done := e.profile.measuring(r, d.Tally, e.runtime.Team().Threads)
		defer done()
		out = out.After(measure)
	}
	switch r := r.(type) {
	case *algebra.Scan:
		return e.scanTable(r, d, out)
	case *algebra.Values:
		return e.values(r, d, out)
	case *algebra.Filter:
		if len(d.Where) > 0 { // a filter below may guard one above
			d, out = e.runtime.ApplyHere(d, r.Props().Cols, out)
		}
		return e.Run(r.Input, pipeline.Demand{Cols: d.Cols, Where: r.Where, Filters: d.Filters}, out)
	case *algebra.Project:
		return e.project(r, d, out)
	case *algebra.Join:
		return e.join(r, d, out)
	case *algebra.Aggregate:
		if done, err := e.aggregateSummaries(r, d, out); done || err != nil {
			return err
		}
		return aggregation.Executor{Runtime: e.runtime, Spills: e.spills, Inputs: e, Resident: e.resident}.Run(r, e.limits[r], d, out)
	case *algebra.Sort:
		return e.sort(r, d, out)
	case *algebra.SetOp:
		return e.setOp(r, d, out)
	case *algebra.Window:
		return window.Executor{Runtime: e.runtime, Spills: e.spills, Inputs: e}.Run(r, d, out)
	case *algebra.Expand:
		return e.expand(r, d, out)
	case *algebra.TimeWindow:
		return window.Executor{Runtime: e.runtime, Spills: e.spills, Inputs: e}.RunTimeWindow(r, d, out)
	case *algebra.VersionJoin:
		return e.join(r.Expanded, d, out)
	case *algebra.Sample:
		return e.sample(r, d, out)
	case *algebra.Custom:
		return custom.Executor{Runtime: e.runtime, Spills: e.spills, Inputs: e}.Run(r, d, out)
	case *algebra.SharedScan:
		shared, err := e.materialized(r.Shared)
		if err != nil {
			return err
		}
		return shared.Scan(r.Columns, r.Sources, d, out)
	case *algebra.Recursive:
		return e.recursive(r, d, out)
	case *algebra.WorkScan:
		return e.runtime.Scan(r.Columns, []*vector.Chunk{e.work[r.Table]}, d, out)
	}
	return fmt.Errorf("cannot run the operator %T", r)
}

// InMemory returns the rows of a scan of a resident table or of a materialized CTE, if they fit. For any other
// operator it returns nil.
func (e *executor) InMemory(r algebra.Rel, fits func(rows int) bool) (rows *pipeline.Relation, _ error) {
	if e.profile.countsAllRows() {
		return nil, nil
	}
	switch r := r.(type) {
	case *algebra.Scan:
		rows = e.resident(r)
	case *algebra.SharedScan:
		cte, err := e.materialized(r.Shared)
		if err != nil || cte.Rows() == nil {
			return nil, err
		}
		rows = cte.Rows().Project(r.Columns, r.Sources)
	}
	if rows == nil || !fits(rows.Len) {
		return nil, nil
	}
	if e.profile != nil {
		e.profile.recordOf(r).add(int64(rows.Len), new(pipeline.Tally))
	}
	return rows, nil
}
