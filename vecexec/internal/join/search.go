package join

import (
	"cmp"
	"math"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/function"
	"github.com/rellab-db/rellab/internal/eval"
	"github.com/rellab-db/rellab/internal/selection"
	"github.com/rellab-db/rellab/internal/slice"
	"github.com/rellab-db/rellab/vecexec/internal/keys"
	"github.com/rellab-db/rellab/vecexec/internal/memory"
	"github.com/rellab-db/rellab/vecexec/internal/pipeline"
	"github.com/rellab-db/rellab/vector"
)

// search is one worker's use of a matcher, for one batch after another.
type search struct {
	*Matcher
	in *eval.Batch
	// eligible is the probe rows that pass probeWhere, and pairs is the batch that the residual predicate reads.
	eligible, pairs      *eval.Batch
	filter, pairFilter   *pipeline.Filter
	probeKeys            *eval.List
	finder               *keys.Finder
	fallbackSearch       *search
	probeRows, buildRows []int32
	// spans has, for each candidate, the index's Rows that are left to try.
	spans []function.Rows
	// whole, searched and limits are for narrowing them.
	whole, searched []function.Rows
	limits          []int64
}

func (m *Matcher) newSearch(in *eval.Batch) *search {
	s := &search{Matcher: m, in: in, eligible: eval.NewBatch(in), filter: m.runtime.CompileFilter(in, m.probeWhere)}
	exprs := make([]algebra.Expr, len(m.keys))
	for i, key := range m.keys {
		exprs[i] = key.Left
	}
	s.probeKeys = s.eligible.CompileList(exprs)
	return s
}

// candidates are probe rows whose keys are in an index, and those keys' numbers.
type candidates struct {
	*search
	probes, numbers []int32
}

// find looks up the keys of the probe rows in a selection vector.
func (s *search) find(among []int32) (candidates, error) {
	rows, err := s.filter.SelectAmong(among)
	if err == nil && len(rows) > 0 {
		err = s.prepare(s.runtime.Team().Alone())
	}
	if err != nil || len(rows) == 0 || s.empty {
		return candidates{search: s}, err
	}
	s.eligible.PickAscending(rows)
	vectors, err := s.probeKeys.Eval()
	if s.fallback != nil && !memory.IsOutOfMemory(err) && (err != nil || s.index == nil) {
		if s.fallbackSearch == nil {
			s.fallbackSearch = s.fallback.newSearch(s.in)
		}
		return s.fallbackSearch.find(among)
	}
	if err = cmp.Or(err, pipeline.CheckNestedKeys(s.eligible, vectors)); err != nil {
		return candidates{}, err
	}
	if s.finder == nil {
		s.finder = s.index.NewFinder()
		if len(s.residual) > 0 {
			s.pairs = eval.NewBatch(s.in)
			s.rows.AddTo(s.pairs)
			s.pairFilter = s.runtime.CompileFilter(s.pairs, s.residual)
		}
	}
	probes, numbers := s.finder.Find(vectors, len(rows))
	if len(rows) < s.in.Len {
		pipeline.Remap(probes, rows)
	}
	return candidates{s, probes, numbers}, nil
}

// visitor receives matching pairs, at most a batch of them. It may change them.
type visitor func(probeRows, buildRows []int32) error

// eachPair visits all matches, in the order of the probe rows.
func (c candidates) eachPair(visit visitor) error {
	if len(c.probes) == 0 {
		return nil
	}
	if c.index.Starts == nil {
		pipeline.Remap(c.numbers, c.index.Rows)
		return c.check(c.probes, c.numbers, visit)
	}
	if err := c.openSpans(); err != nil {
		return err
	}
	return c.expand(math.MaxInt32, visit)
}

func (c candidates) openSpans() error {
	c.spans = slice.Sized(c.spans, len(c.probes))
	for i, number := range c.numbers {
		c.spans[i] = function.Rows{From: c.index.Starts[number], To: c.index.Starts[number+1]}
	}
	return c.narrow()
}

// expand visits the matches among the first rows of each candidate's span, at most so many of them, and removes those
// rows from the span.
func (c candidates) expand(most int32, visit visitor) error {
	size := min(c.runtime.Budget().Rows, len(c.probes)*min(int(most), len(c.index.Rows)))
	c.probeRows, c.buildRows = slice.Sized(c.probeRows, size), slice.Sized(c.buildRows, size)
	probeRows, buildRows, n := c.probeRows, c.buildRows[:len(c.probeRows)], 0
	for i, probe := range c.probes {
		span := &c.spans[i]
		rows := c.index.Rows[span.From:][:min(span.To-span.From, most)]
		span.From += int32(len(rows))
		for len(rows) > 0 {
			if n == len(probeRows) {
				if err := c.check(probeRows, buildRows, visit); err != nil {
					return err
				}
				n = 0
			}
			fitting := rows[:min(len(rows), len(probeRows)-n)]
			probes, builds := probeRows[n:][:len(fitting)], buildRows[n:][:len(fitting)]
			for j, row := range fitting {
				probes[j], builds[j] = probe, row
			}
			rows, n = rows[len(fitting):], n+len(fitting)
		}
	}
	return c.check(probeRows[:n], buildRows[:n], visit)
}

// check visits those pairs of a probe row and an indexed row that pass the residual.
func (s *search) check(probeRows, buildRows []int32, visit visitor) error {
	if err := s.runtime.Team().Context.Err(); err != nil || len(probeRows) == 0 {
		return err
	}
	pipeline.Remap(buildRows, s.indexed)
	if s.pairs != nil {
		s.pairs.Pair(probeRows, buildRows)
		passed, err := s.pairFilter.Select()
		if err != nil || len(passed) == 0 {
			return err
		}
		for i, pair := range passed {
			probeRows[i], buildRows[i] = probeRows[pair], buildRows[pair]
		}
		probeRows, buildRows = probeRows[:len(passed)], buildRows[:len(passed)]
	}
	return visit(probeRows, buildRows)
}

// markMatched sets matched for the probe rows that have a match. It tries one build row for each, then two more for
// those that still have none, and so on, so it seldom tries them all.
func (c candidates) markMatched(matched []bool) error {
	mark := func(probeRows, _ []int32) error {
		for _, row := range probeRows {
			matched[row] = true
		}
		return nil
	}
	if c.pairs == nil || len(c.probes) == 0 {
		return mark(c.probes, nil)
	}
	if c.index.Starts == nil {
		return c.eachPair(mark)
	}
	if err := c.openSpans(); err != nil {
		return err
	}
	for most := 1; len(c.probes) > 0; most *= 2 {
		if err := c.expand(int32(min(most, math.MaxInt32)), mark); err != nil {
			return err
		}
		n := 0
		for i, probe := range c.probes {
			c.probes[n], c.spans[n] = probe, c.spans[i]
			n += int(vector.Bit(!matched[probe] && c.spans[n].Len() > 0))
		}
		c.probes = c.probes[:n]
	}
	return nil
}

// EachMatch visits all pairs of a row of a batch and a build row for which the condition holds, in the order of the batch.
func (m *Matcher) EachMatch(probe *eval.Batch, visit func(probeRows, buildRows []int32) error) error {
	found, err := m.newSearch(probe).find(selection.All(probe.Len))
	if err != nil {
		return err
	}
	return found.eachPair(visit)
}
