package cost

import (
	"maps"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/catalog"
	"github.com/rellab-db/rellab/stats"
)

// Cost is the cardinality and the time of an operator, including its inputs. Times are in nanoseconds.
type Cost struct {
	Rows, CPU, IO float64
	// Avoidable is the part of CPU that a runtime filter would save, if it dropped all rows at the scans.
	Avoidable float64
	// merged is the rows that aggregates have merged into others. A runtime filter tests them too, since it works at the scans.
	merged float64
}

// Total returns the whole time, by which plans are compared.
func (c Cost) Total() float64 { return c.CPU + c.IO }

// Model computes the costs of plans. It caches them, so it serves one query on one goroutine.
type Model struct {
	// PageIO, if set, makes costs count pages. Weights and Own are then ignored.
	PageIO *PageIO

	Estimator stats.Estimator
	Weights   Weights
	// Own, if set, replaces the cost of each operator.
	Own Func
	// WithoutRuntimeFilters is set for an executor that has them switched off.
	WithoutRuntimeFilters bool

	costs map[algebra.Rel]Cost
	// pairs has the matches of joins.
	pairs map[[3]algebra.Rel]float64
	// standIns has the plan that is estimated in place of another, and fetches the plan whose result a scan fetches.
	standIns, fetches map[algebra.Rel]algebra.Rel
}

// NewModel returns a model with the default weights.
func NewModel(estimator stats.Estimator) *Model {
	return &Model{Estimator: estimator, Weights: DefaultWeights}
}

// OfPlan returns the cost of a whole plan, in which each materialized CTE is computed and stored once.
func (m *Model) OfPlan(plan algebra.Rel) Cost {
	whole := m.Of(plan)
	for _, shared := range algebra.SharedPlans(plan) {
		c := m.Of(shared.Plan)
		whole.CPU += c.CPU + m.OfStoring(shared)
		whole.IO += c.IO
	}
	return whole
}

// OfStoring returns the time that it takes to keep the rows of a materialized CTE, once they are computed.
func (m *Model) OfStoring(shared *algebra.Shared) float64 {
	if m.PageIO != nil {
		return m.pages(shared.Plan)
	}
	if m.Own != nil {
		return 0
	}
	return m.Weights.Start + m.Rows(shared.Plan)*width(shared.Plan)*m.Weights.Cell
}

// Of returns the cost of a tree, without that of computing the materialized CTEs that it scans.
func (m *Model) Of(r algebra.Rel) Cost {
	c, known := m.costs[r]
	if !known {
		c = m.derive(r)
		put(&m.costs, r, c)
	}
	return c
}

func (m *Model) derive(r algebra.Rel) Cost {
	if m.PageIO != nil {
		return m.inPages(r)
	}
	if j, ok := r.(*algebra.Join); ok {
		return m.OfJoin(j, j.Build)
	}
	if m.fetches[r] != nil || algebra.RunnerOf(r) != nil {
		return m.ofFetch(r)
	}
	c := m.weigh(r)
	if m.Own == nil {
		return c
	}
	inputs := 0.0
	for _, input := range r.Inputs() {
		inputs += m.Of(input).Total()
	}
	return m.overridden(Operator{Rel: r}, c, inputs)
}

// weigh returns the cost, by the weights, of a tree whose root is not a join.
func (m *Model) weigh(r algebra.Rel) Cost {
	c, read := Cost{Rows: m.Rows(r), CPU: m.start(r)}, 0.0
	for _, input := range r.Inputs() {
		from := m.Of(input)
		c.CPU += from.CPU
		c.IO += from.IO
		c.Avoidable += from.Avoidable
		c.merged += from.merged
		read += from.Rows
	}
	if len(r.Inputs()) == 0 {
		c.CPU += c.Rows * m.Weights.Scan
		if scan, ok := r.(*algebra.Scan); ok && !isResident(scan.Table) {
			c.IO = c.Rows * width(r) * m.Weights.Read
		}
		return c
	}
	if limit, ok := r.(*algebra.Sort); ok && stopsEarly(limit) {
		return m.ofFirstRows(limit)
	}
	work := read * m.perRow(r, c.Rows)
	if custom, ok := r.(*algebra.Custom); ok {
		_, work = custom.Estimate(m.Rows)
	}
	if a, ok := r.(*algebra.Aggregate); ok {
		work += m.ofDistinctCalls(a) + m.Weights.premiumOfGrouping(a, read, c.Rows) + m.premiumOfFilters(a.Input)
		c.merged += max(0, read-c.Rows)
	}
	c.CPU += work
	if !algebra.Is[*algebra.Filter](r) || len(r.Inputs()[0].Inputs()) > 0 {
		c.Avoidable += work // A scan's own filter may run before the runtime filters.
	}
	return c
}

// start returns the time to start an operator. A filter or a projection takes none: it is a step in its input's pipeline.
func (m *Model) start(r algebra.Rel) float64 {
	if algebra.Is[*algebra.Filter](r) || algebra.Is[*algebra.Project](r) {
		return 0
	}
	return m.Weights.Start
}

// perRow returns the time that an operator takes for each input row, given its output cardinality.
func (m *Model) perRow(r algebra.Rel, rows float64) float64 {
	w := &m.Weights
	time := 0.0
	algebra.VisitExprs(r, func(e algebra.Expr) {
		if _, computed := e.(*algebra.Call); computed {
			time += w.Expr
		}
	})
	switch r := r.(type) {
	case *algebra.Aggregate:
		grouping := bySize(rows, w.Group, w.GroupLarge)
		if r.Sorted {
			grouping = w.GroupSorted
		} else if len(r.Keys) == 0 {
			grouping = 0
		}
		time += grouping*float64(max(1, len(r.Sets))) + w.Call*float64(len(r.Calls))
		time += w.Key * float64(max(0, len(r.Keys)-1))
		for _, key := range r.Keys {
			if key.Type().IsBytes() {
				time += w.TextKey
			}
		}
	case *algebra.SetOp:
		if r.Kind != algebra.Union || !r.All {
			time += bySize(rows, w.Group, w.GroupLarge)
		}
	case *algebra.Sort:
		if len(r.Keys) > 0 && r.Limit == algebra.NoLimit {
			time += w.Sort
		} else if len(r.Keys) > 0 {
			time += w.Top
		}
	case *algebra.Window:
		time += w.Sort
	}
	return time
}

// ofDistinctCalls returns the time for the sets of values that DISTINCT calls keep. Each row is looked up in its
// group's set. The threads' sets are then merged, which takes as long again as grouping the values twice.
func (m *Model) ofDistinctCalls(a *algebra.Aggregate) (time float64) {
	for _, call := range a.Calls {
		if call.Distinct {
			values := m.DistinctValues(a, call)
			time += (m.Rows(a.Input) + 2*values) * bySize(values, m.Weights.Group, m.Weights.GroupLarge)
		}
	}
	return time
}

// stopsEarly reports whether a sort is just a limit, on an input that yields its first rows without having read the others.
func stopsEarly(limit *algebra.Sort) bool {
	return len(limit.Keys) == 0 && limit.Limit != algebra.NoLimit && !algebra.Contains(limit.Input, func(r algebra.Rel) bool {
		if scan, ok := r.(*algebra.Scan); ok {
			_, isFetch := scan.Table.Source.(algebra.Delegated)
			return isFetch || algebra.RunnerOf(scan) != nil
		}
		return !algebra.Is[*algebra.Filter](r) && !algebra.Is[*algebra.Project](r)
	})
}

// ofFirstRows returns the cost of a limit that stops early. Its input is started, and does only a part of its work.
func (m *Model) ofFirstRows(limit *algebra.Sort) Cost {
	input := m.Of(limit.Input)
	part := min(1, (float64(limit.Offset)+float64(limit.Limit))/max(1, input.Rows))
	return Cost{Rows: m.Rows(limit), CPU: 2*m.Weights.Start + part*max(0, input.CPU-m.Weights.Start), IO: part * input.IO}
}

func width(r algebra.Rel) float64 { return float64(len(r.Props().Output)) }

func isResident(table *catalog.Table) bool {
	_, ok := table.Source.(catalog.Resident)
	return ok
}

// With returns a copy of the model that takes its cardinalities from another estimator.
func (m *Model) With(estimator stats.Estimator) *Model {
	// Each of the two must know of the fetches that are planned with the other.
	if m.fetches == nil {
		m.fetches = make(map[algebra.Rel]algebra.Rel)
	}
	copied := *m
	copied.Estimator, copied.costs, copied.pairs, copied.standIns = estimator, nil, nil, nil
	return &copied
}

// Scratch returns a copy of the model whose calls of [Model.Equate] are its own.
func (m *Model) Scratch() *Model {
	scratch := m.With(m.Estimator)
	scratch.costs = maps.Clone(m.costs)
	return scratch
}

// Hinted returns a model that follows the cardinalities in a plan's hints. It returns m itself if there are none.
func (m *Model) Hinted(plan algebra.Rel) *Model {
	if hinted, applies := stats.Hinted(m.Estimator, plan); applies {
		return m.With(hinted)
	}
	return m
}

// put adds an entry to a map that is made on first use, since many statements never ask for a cost.
func put[K comparable, V any](entries *map[K]V, key K, value V) {
	if *entries == nil {
		*entries = make(map[K]V, 32)
	}
	(*entries)[key] = value
}
