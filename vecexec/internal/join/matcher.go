package join

import (
	"cmp"
	"slices"
	"sync"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/function"
	"github.com/rellab-db/rellab/vecexec/internal/keys"
	"github.com/rellab-db/rellab/vecexec/internal/memory"
	"github.com/rellab-db/rellab/vecexec/internal/parallel"
	"github.com/rellab-db/rellab/vecexec/internal/pipeline"
	"github.com/rellab-db/rellab/vector"
)

// Matcher finds the pairs of a probe row and a build row for which a condition holds. It splits the condition into the
// conjuncts on one side alone, the equalities that become the key of its index, and the residual predicate.
type Matcher struct {
	runtime                          *pipeline.Runtime
	largestTable                     int
	rows                             *pipeline.Relation
	buildWhere, probeWhere, residual algebra.Conjuncts
	// keys have the probe side on the left.
	keys []algebra.Equality
	// fallback is set if evaluating a key may fail. It has such keys in its residual predicate, after the conjuncts
	// that may guard them. It takes over when a key does fail, since that may be on a row that matches nothing.
	fallback *Matcher
	// isMergeJoin is set if both sides are sorted by the keys.
	isMergeJoin bool

	prepared sync.Once
	err      error
	// index is nil if a key failed.
	index *keys.Index
	// indexed lists the build rows that pass buildWhere, which are the rows of the index. It is nil if all pass.
	indexed     []int32
	empty       bool
	rangeSearch rangeSearch
}

// NewMatcher returns a matcher whose build side is rows. largest is as in [Executor].
func NewMatcher(
	runtime *pipeline.Runtime, largest int, rows *pipeline.Relation, probeCols algebra.ColSet, condition algebra.Conjuncts,
) *Matcher {
	m := classifyConjuncts(runtime, largest, rows, probeCols, condition, true)
	if slices.ContainsFunc(m.keys, func(key algebra.Equality) bool { return (key.Left.Traits() | key.Right.Traits()).Has(function.Fails) }) {
		m.fallback = classifyConjuncts(runtime, largest, rows, probeCols, condition, false)
	}
	return m
}

func classifyConjuncts(
	runtime *pipeline.Runtime, largest int, rows *pipeline.Relation, probeCols algebra.ColSet, condition algebra.Conjuncts, keysMayFail bool,
) *Matcher {
	m := &Matcher{runtime: runtime, largestTable: largest, rows: rows}
	buildCols := algebra.SetOf(rows.Schema...)
	for _, conjunct := range algebra.ConjunctsOf(condition...) {
		safe := !conjunct.Traits().Has(function.Fails | function.Volatile)
		switch key, isKey := algebra.AsEquality(conjunct, probeCols, buildCols); {
		case isKey && (safe || keysMayFail):
			m.keys = append(m.keys, key)
		case safe && conjunct.Cols().SubsetOf(buildCols):
			m.buildWhere = append(m.buildWhere, conjunct)
		case safe && conjunct.Cols().SubsetOf(probeCols):
			m.probeWhere = append(m.probeWhere, conjunct)
		default:
			m.residual = append(m.residual, conjunct)
		}
	}
	return m
}

// withoutKeys returns a matcher that tests the equalities on each pair, before anything that may fail.
func (m *Matcher) withoutKeys() *Matcher {
	m = cmp.Or(m.fallback, m)
	for i, key := range m.keys {
		m.residual = slices.Insert(m.residual, i, testOf(key))
	}
	m.keys = nil
	return m
}

func testOf(key algebra.Equality) algebra.Expr {
	if key.NullsMatch {
		return algebra.Compare(function.OpSame, key.Left, key.Right)
	}
	return algebra.Compare(function.OpEq, key.Left, key.Right)
}

// prepare builds the index, the first time that it is called.
func (m *Matcher) prepare(team parallel.Team) error {
	m.prepared.Do(func() {
		m.err = parallel.Guard(func() error { return m.buildIndex(team) })
		if m.err != nil && m.fallback != nil && !memory.IsOutOfMemory(m.err) && team.Context.Err() == nil {
			m.err = m.fallback.prepare(team)
		}
	})
	return m.err
}

func (m *Matcher) buildIndex(team parallel.Team) (err error) {
	count := m.rows.Len
	if len(m.buildWhere) > 0 {
		if m.indexed, err = m.runtime.Budget().Select(m.rows.Chunk, m.rows.Schema, m.buildWhere); err != nil {
			return err
		}
		count = len(m.indexed)
	}
	columns := make([]keys.Column, len(m.keys))
	for i, key := range m.keys {
		columns[i] = keys.Column{Other: key.Left.Type(), NullsMatch: key.NullsMatch}
		if columns[i].Values, err = m.evaluate(team, key.Right, count); err != nil {
			return err
		}
		if columns[i].IsHashed() && !m.isMergeJoin {
			m.residual = append(m.residual, testOf(key))
		}
	}
	m.empty = count == 0
	if m.isMergeJoin {
		m.index = keys.NewSortedIndex(columns, count)
		return nil
	}
	if m.index, err = keys.NewIndex(team, columns, count, m.largestTable); err != nil {
		return err
	}
	return m.sortForBounds(team, count)
}

// evaluate returns a key's value for the n rows to index.
func (m *Matcher) evaluate(team parallel.Team, key algebra.Expr, n int) (*vector.Vector, error) {
	if c, ok := key.(*algebra.Column); ok && len(m.buildWhere) == 0 {
		return m.rows.Column(c), nil
	}
	size, computed := m.runtime.MorselRows(n), m.runtime.NewAccount("the key of a join")
	defer computed.Release()
	parts := make([]*vector.Vector, (n+size-1)/size)
	err := team.Ranges(n, size, func(_, start, end int) error {
		batch, part := m.runtime.NewBatch(), vector.NewBuilder(key.Type())
		m.rows.AddTo(batch)
		compiled := batch.Compile(key)
		for from := start; from < end; from += m.runtime.Budget().Rows {
			if to := min(end, from+m.runtime.Budget().Rows); len(m.buildWhere) == 0 {
				batch.Range(from, to)
			} else {
				batch.Pair(nil, m.indexed[from:to])
			}
			values, err := compiled.Eval()
			if err == nil {
				err = computed.Require(values.Footprint())
			}
			if err != nil {
				return err
			}
			part.Append(values)
		}
		parts[start/size] = part.Vector()
		return nil
	})
	if err != nil {
		return nil, err
	}
	return vector.Concat(key.Type(), parts), nil
}

// runtimeFilters returns a runtime filter for each key that is a plain column of the probe side.
func (m *Matcher) runtimeFilters() []pipeline.RuntimeFilter {
	if m.index == nil {
		return m.fallback.runtimeFilters()
	}
	var filters []pipeline.RuntimeFilter
	for i, key := range m.keys {
		if c, ok := key.Left.(*algebra.Column); ok && !m.isMergeJoin {
			filters = append(filters, pipeline.RuntimeFilter{Column: c, Keys: m.index.Filter(m.runtime.Team(), i, m.largestTable)})
		}
	}
	return filters
}
