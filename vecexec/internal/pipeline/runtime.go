package pipeline

import (
	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/internal/eval"
	"github.com/rellab-db/rellab/vecexec/internal/memory"
	"github.com/rellab-db/rellab/vecexec/internal/parallel"
)

// Runtime is what all operators of one query share: its threads, its memory and the size of its batches.
// The executor sets it up, and operators only read it.
type Runtime struct {
	team    parallel.Team
	memory  *memory.Pool
	budget  eval.Budget
	restart restart
	without Features
}

// NewRuntime returns the runtime of a query.
func NewRuntime(team parallel.Team, pool *memory.Pool) *Runtime {
	rt := &Runtime{team: team, memory: pool}
	rt.budget = rt.newBudget()
	return rt
}

// Runner runs the inputs of an operator. The executor implements it, so an operator needs to know no other.
type Runner interface {
	// Run pushes the rows of r to out.
	Run(r algebra.Rel, d Demand, out Output) error
	// InMemory returns the rows of r if they can be had without a copy and fits accepts their number, and otherwise nil.
	InMemory(r algebra.Rel, fits func(rows int) bool) (*Relation, error)
}

// ForbidRestart is for a query that cannot start over, because it reads a source that can be read only once.
func (rt *Runtime) ForbidRestart() { rt.restart.forbid() }

// UseOneThread makes all pipelines run on the calling thread. It must be called before any has started.
func (rt *Runtime) UseOneThread() { rt.team = rt.team.Alone() }

// NewAccount returns an empty memory account for an operator.
func (rt *Runtime) NewAccount(operator string) *memory.Account { return rt.memory.NewAccount(operator) }

// Team returns the query's threads.
func (rt *Runtime) Team() parallel.Team { return rt.team }

// Memory returns the memory that the query draws on.
func (rt *Runtime) Memory() *memory.Pool { return rt.memory }

// Budget returns the batch size, and the memory budget of each worker's expressions.
func (rt *Runtime) Budget() eval.Budget { return rt.budget }
