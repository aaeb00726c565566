package stream

import (
	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/catalog"
	"github.com/rellab-db/rellab/vecexec/internal/pipeline"
	"github.com/rellab-db/rellab/vecexec/internal/spill"
	"github.com/rellab-db/rellab/vector"
)

// Config is what a plan over streams needs to run.
type Config struct {
	Runtime *pipeline.Runtime
	Spills  *spill.Manager
	Host    host
	// LargestTable is the number of rows of the query's largest table. It bounds the size of a join's dense indexes.
	LargestTable int
	// Profiled is set if rows are counted, in which case the plan is run as it stands.
	Profiled bool
	// Late, if set, is given the rows that come too late.
	Late func(*catalog.Table, *vector.Chunk) error
	// Optimize, if set, rewrites a route that has a dependent join.
	Optimize func(algebra.Rel) (algebra.Rel, error)
}

// host runs the parts of a plan that keep no state, as it would on tables.
type host interface {
	pipeline.Runner
	// BindWorkTable makes the scans of a work table read rows, until unbind is called.
	BindWorkTable(table *algebra.WorkTable, rows *vector.Chunk) (unbind func())
	// Snapshot returns the rows of a table that is in memory, and nil for any other.
	Snapshot(table *catalog.Table) *vector.Chunk
	// ProfileAs counts the rows of an operator for the one that it stands in for.
	ProfileAs(standIn, original algebra.Rel)
}

// materialize returns the rows of a plan, which must fit in memory.
func (c *Config) materialize(plan algebra.Rel, columns []*algebra.Column) (*pipeline.Relation, error) {
	account := c.Runtime.NewAccount("a step of a stream")
	defer account.Release()
	return c.Spills.Materialize(account, c.Host, plan, columns, nil)
}
