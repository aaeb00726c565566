package algebra

import (
	"errors"

	"github.com/rellab-db/rellab/catalog"
)

// Runner is an engine that can run operators on its own tables, as a database can. Its
// values are comparable.
type Runner interface {
	// Runs reports whether it can run the operator at the root of r, given its inputs.
	Runs(r Rel) bool
	// Table returns a table with the output columns and the rows of plan, in the plan's
	// order if it has one. It runs nothing yet: the optimizer may well choose another plan.
	Table(plan Rel) *catalog.Table
}

// ErrRunnerRange is wrapped by the error of a [Runner] whose types cannot hold a result, although
// rellab's may. A query that has yielded no row yet is then run again, with only its scans handed over.
var ErrRunnerRange = errors.New("a value is out of the database's range")

// Hosted is a [catalog.Source] whose table lives in a [Runner].
type Hosted interface {
	Runner() Runner
}

// RunnerOf returns the engine that holds the table which r scans, or nil.
func RunnerOf(r Rel) Runner {
	if scan, ok := r.(*Scan); ok {
		if hosted, ok := scan.Table.Source.(Hosted); ok {
			return hosted.Runner()
		}
	}
	return nil
}

// Delegated is the source of a table that a [Runner] has made of a plan.
type Delegated interface {
	// Query returns what the engine will be asked.
	Query() string
}

// Delegate returns a scan with the columns of plan, whose source has runner compute them.
func Delegate(runner Runner, plan Rel) *Scan {
	table, columns := runner.Table(plan), plan.Props().Output
	positions := make([]int, len(columns))
	for i := range positions {
		positions[i] = i
	}
	return newScan(table, table.Name, Place{}, columns, positions)
}
