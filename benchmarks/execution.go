package benchmarks

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/benchmarks/internal/system"
	"github.com/rellab-db/rellab/benchmarks/results"
	"github.com/rellab-db/rellab/internal/logical"
	"github.com/rellab-db/rellab/internal/slice"
	"github.com/rellab-db/rellab/rewrite"
	"github.com/rellab-db/rellab/rewrite/engine"
	"github.com/rellab-db/rellab/vecexec"
	"github.com/rellab-db/rellab/vector"
)

// execution is the runs of one plan. Variants that choose the same plan share them, so that noise cannot make them differ.
type execution struct {
	plan algebra.Rel
	// without has the features that rellab's executor lacks in these runs.
	without vecexec.Features
	// on is set if another system runs the plan, as a statement. keepsOrder is what its EXPLAIN says.
	on         *system.System
	statement  *system.Statement
	keepsOrder bool
	// random is set if no variant has chosen the plan.
	random bool
	digest *digest
	times  []float64
	err    error
	// spent is the time of all runs so far.
	spent time.Duration
}

var errWrongRows = errors.New("the plan's rows are not those of the query's other plans")

func (e *execution) median() results.Number { return results.Sorted(e.times).Median() }

func (m *measuring) executionOf(plan algebra.Rel, without vecexec.Features, random bool) *execution {
	for _, e := range m.executions {
		if e.on == nil && e.without == without && algebra.Identical(e.plan, plan) {
			e.random = e.random && random
			return e
		}
	}
	m.executions = append(m.executions, &execution{plan: plan, without: without, random: random})
	return m.executions[len(m.executions)-1]
}

// executionOn returns the runs of a plan on another system, which must keep its join order if forced is set.
func (m *measuring) executionOn(name string, plan algebra.Rel, forced bool) *execution {
	explained, statement, err := m.explain(name, plan, forced)
	added := &execution{plan: plan, on: m.systems[name], statement: statement, keepsOrder: explained.KeepsOrder || !forced, err: err}
	for _, e := range m.executions {
		if err == nil && e.on == added.on && e.err == nil && e.statement.SQL == statement.SQL && e.statement.Forced == forced {
			return e
		}
	}
	m.executions = append(m.executions, added)
	return added
}

// execute runs the plans in turns, so that a busy moment of the machine slows all of them alike.
// The first run of each is checked. A plan is repeated only for as long as it has taken less than a few seconds.
func (m *measuring) execute(ctx context.Context) {
	const enough = 3 * time.Second
	if m.Repeats == 0 {
		return
	}
	for round := range m.Warmup + m.Repeats {
		for _, e := range m.executions {
			if e.err != nil || e.spent > enough {
				continue
			}
			took := m.runOnce(ctx, e)
			e.spent += took
			if e.err == nil && (round >= m.Warmup || e.spent > enough) || errors.Is(e.err, context.DeadlineExceeded) {
				e.times = append(e.times, milliseconds(took))
			}
		}
	}
	m.checkRows(ctx)
	for _, e := range m.executions {
		if e.random && errors.Is(e.err, errWrongRows) {
			m.note("The random plan %s gave other rows.", shapeOf(e.plan))
		}
		if e.err != nil || !m.counted || e.on != nil || e.without != 0 {
			continue
		}
		_ = guarded(ctx, m.Timeout, func(ctx context.Context) error { // A plan that cannot be costed is one point less.
			costs := slice.Map(m.CostModels, func(model CostModel) float64 { return totalOf(m.costs(ctx, m.truth(), model), e.plan) })
			if ctx.Err() == nil {
				m.out.Timed = append(m.out.Timed, results.Timed{MS: float64(e.median()), Costs: costs, Random: e.random})
			}
			return nil
		})
	}
}

func (m *measuring) runOnce(ctx context.Context, e *execution) time.Duration {
	if e.on != nil {
		return m.runOnSystem(ctx, e)
	}
	options := m.execution
	options.Without = e.without
	emit, rows := func(*vector.Chunk) error { return nil }, e.digest
	if rows == nil {
		rows = new(digest)
		emit = rows.add
	}
	start := time.Now()
	e.err = guarded(ctx, m.Timeout, func(ctx context.Context) error { return vecexec.Run(ctx, e.plan, options, emit) })
	if e.err == nil {
		e.digest = rows
	}
	return time.Since(start)
}

// runOnSystem reads the cells of the first run as rellab's values, after that has been timed.
func (m *measuring) runOnSystem(ctx context.Context, e *execution) (took time.Duration) {
	var rows [][]*string
	e.err = guarded(ctx, m.Timeout, func(ctx context.Context) (err error) {
		took, err = e.on.Run(ctx, e.statement, func(cells []*string) {
			if e.digest == nil {
				rows = append(rows, cells)
			}
		})
		return err
	})
	if e.err == nil && e.digest == nil {
		e.digest, e.err = digestOf(rows, algebra.Fields(e.plan.Props().Output))
	}
	return took
}

// checkRows compares each plan's rows with those that most plans give. The plan of the default optimizer has
// a vote too, and wins a tie. Where a limit, a window or an aggregate may choose among rows that tie, only their number must agree.
func (m *measuring) checkRows(ctx context.Context) {
	usual := new(execution)
	err := guarded(ctx, m.Timeout, func(ctx context.Context) (err error) {
		usual.plan, err = rewrite.Optimize(ctx, m.plan, engine.Options{Costs: m.usualCosts(ctx)})
		return err
	})
	if i := slices.IndexFunc(m.executions, func(e *execution) bool { return err == nil && e.on == nil && algebra.Identical(e.plan, usual.plan) }); i >= 0 {
		usual = m.executions[i]
	} else if err == nil {
		m.runOnce(ctx, usual)
	}
	voters := slices.DeleteFunc(append([]*execution{usual}, m.executions...), func(e *execution) bool { return e.digest == nil })
	if len(voters) == 0 {
		return
	}
	votes := func(e *execution) int {
		return len(slices.DeleteFunc(slices.Clone(voters), func(other *execution) bool { return !e.digest.agrees(other.digest) }))
	}
	m.agreed = slices.MaxFunc(voters, func(a, b *execution) int { return votes(a) - votes(b) }).digest
	if logical.DependsOnChance(m.plan) {
		m.note("The query depends on chance, so its plans' rows are not compared.")
		return
	}
	ties := false
	for _, e := range voters {
		if e.digest.rows == m.agreed.rows && !e.digest.agrees(m.agreed) && !algebra.IsRepeatable(m.plan) {
			ties = true
		} else if !e.digest.agrees(m.agreed) {
			e.err = errWrongRows
		}
	}
	if ties {
		m.note("The plans give as many rows, but not the same ones. The query leaves a choice among rows that tie.")
	}
}
