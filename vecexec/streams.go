package vecexec

import (
	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/catalog"
	"github.com/rellab-db/rellab/vecexec/internal/stream"
	"github.com/rellab-db/rellab/vector"
)

// runStreams runs a plan over streams, and passes its rows to emit.
func (e *executor) runStreams(plan algebra.Rel, options Options, emit func(*vector.Chunk) error) error {
	e.runtime.UseOneThread()
	defer e.joins.CacheBuildSides()()
	return stream.Run(plan, stream.Config{
		Runtime: e.runtime, Spills: e.spills, Host: e, LargestTable: e.largestTable,
		Profiled: e.profile != nil, Late: options.Late, Optimize: options.Optimize,
	}, emit)
}

// BindWorkTable makes the scans of a work table read rows, until unbind is called.
func (e *executor) BindWorkTable(table *algebra.WorkTable, rows *vector.Chunk) (unbind func()) {
	e.work[table] = rows
	return func() { delete(e.work, table) }
}

// Snapshot returns the rows of a table that is in memory, and nil for any other.
func (e *executor) Snapshot(table *catalog.Table) *vector.Chunk { return e.snapshots[table] }

// ProfileAs counts the rows of an operator for the one that it stands in for, if the run is profiled.
func (e *executor) ProfileAs(standIn, original algebra.Rel) {
	if e.profile != nil {
		record := e.profile.recordOf(original)
		e.profile.records[standIn] = record
	}
}
