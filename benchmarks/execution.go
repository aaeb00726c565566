package benchmarks

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/benchmarks/results"
	"github.com/rellab-db/rellab/internal/hashing"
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
	// random is set if no variant has chosen the plan.
	random bool
	digest *digest
	times  []float64
	err    error
	// spent is the time of all runs so far.
	spent time.Duration
}

var errWrongRows = errors.New("the plan's rows are not those of the query's other plans")

func (e *execution) median() results.Number { return results.Sorted(e.times).Quantile(0.5) }

func (m *measuring) executionOf(plan algebra.Rel, random bool) *execution {
	for _, e := range m.executions {
		if algebra.Identical(e.plan, plan) {
			e.random = e.random && random
			return e
		}
	}
	m.executions = append(m.executions, &execution{plan: plan, random: random})
	return m.executions[len(m.executions)-1]
}

// execute runs the plans in turns, so that a busy moment of the machine slows all of them alike.
// The first run of each is checked. A plan is repeated only for as long as it has taken less than a few seconds.
func (m *measuring) execute(ctx context.Context) {
	const enough = 3 * time.Second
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
		if e.err != nil || !m.counted {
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
	emit, rows := func(*vector.Chunk) error { return nil }, e.digest
	if rows == nil {
		rows = new(digest)
		emit = rows.add
	}
	start := time.Now()
	e.err = guarded(ctx, m.Timeout, func(ctx context.Context) error { return vecexec.Run(ctx, e.plan, m.execution, emit) })
	if e.err == nil {
		e.digest = rows
	}
	return time.Since(start)
}

// checkRows compares each plan's rows with those that most plans give. The plan of the default optimizer has
// a vote too, and wins a tie. Where a limit, a window or an aggregate may choose among rows that tie, only their number must agree.
func (m *measuring) checkRows(ctx context.Context) {
	usual := new(execution)
	err := guarded(ctx, m.Timeout, func(ctx context.Context) (err error) {
		usual.plan, err = rewrite.Optimize(ctx, m.plan, engine.Options{Costs: m.usualCosts(ctx)})
		return err
	})
	if i := slices.IndexFunc(m.executions, func(e *execution) bool { return err == nil && algebra.Identical(e.plan, usual.plan) }); i >= 0 {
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

// digest is a checksum of rows that ignores their order. Floating-point numbers may differ in their last digits from plan to plan, so they
// are not hashed but added, each with a weight that depends on the rest of its row and on its column.
type digest struct {
	rows      int
	hash      uint64
	sum, size float64
}

func (d *digest) add(chunk *vector.Chunk) error {
	var key []byte
	isNumber := func(v *vector.Vector, row int) bool {
		return v.Type.IsFloat() && !v.IsNull(row) && results.Number(v.Floats()[row]).Known()
	}
	for row := range chunk.Len {
		key = key[:0]
		for _, column := range chunk.Columns {
			if !isNumber(column, row) {
				key = column.AppendKey(key, row)
			}
		}
		hash := xxh3.Hash(key)
		for i, column := range chunk.Columns {
			if isNumber(column, row) {
				term := math.Asinh(column.Floats()[row]) * (1 + float64(hashing.Mix(hash, uint64(i)))/math.MaxUint64)
				d.sum, d.size = d.sum+term, d.size+math.Abs(term)
			}
		}
		d.hash += hash
	}
	d.rows += chunk.Len
	return nil
}

func (d *digest) agrees(other *digest) bool {
	const tolerance = 1e-9
	return d.rows == other.rows && d.hash == other.hash && math.Abs(d.sum-other.sum) <= tolerance*max(1, d.size)
}

// String leaves out the floating-point numbers.
func (d *digest) String() string { return fmt.Sprintf("%016x", d.hash) }
