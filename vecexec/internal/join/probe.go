package join

import (
	"errors"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/internal/eval"
	"github.com/rellab-db/rellab/internal/selection"
	"github.com/rellab-db/rellab/internal/slice"
	"github.com/rellab-db/rellab/vecexec/internal/pipeline"
	"github.com/rellab-db/rellab/vector"
)

// errSecondRow is the error of a single join in which a row has several matches.
var errSecondRow = errors.New("a scalar subquery returned more than one row")

// prober is one worker's probe of a join.
type prober struct {
	*hashJoin
	in, out *eval.Batch
	// searches has one for each matcher.
	searches []*search
	pass     pipeline.Push
	// buildMatches is this worker's record of the build rows that matched, if the join needs that.
	buildMatches *buildMatches
	// matched says which probe rows of the current batch have a match.
	matched []bool
	chosen  []int32
}

// probeStage is the join's stage.
func (j *hashJoin) probeStage(w *pipeline.Worker, in *eval.Batch, next pipeline.Consumer) pipeline.Push {
	p := &prober{hashJoin: j, in: in, out: eval.NewBatch(in)}
	for _, m := range j.matchers {
		p.searches = append(p.searches, m.newSearch(in))
	}
	if j.tracksBuildRows() {
		if j.matches[w.Index] == nil {
			j.matches[w.Index] = &buildMatches{rows: newBitset(j.rows.Len), keys: make([]bitset, len(j.matchers))}
		}
		p.buildMatches = j.matches[w.Index]
	}
	var process func([]candidates) error
	switch {
	case j.Kind.OutputsRight():
		process = p.compilePairs()
	case j.build == algebra.Left:
		process, next = p.recordBuildMatches, func(*pipeline.Worker, *eval.Batch) pipeline.Push { return nil }
	case j.Kind == algebra.MarkJoin:
		process = p.compileMarks()
	default:
		process = p.keepMatched
	}
	p.pass = next(w, p.out)
	found := make([]candidates, len(p.searches))
	return func() (err error) {
		for i, s := range p.searches {
			if found[i], err = s.find(selection.All(in.Len)); err != nil {
				return err
			}
		}
		return process(found)
	}
}

// markMatched sets matched for just the probe rows that have a match.
func (p *prober) markMatched(found []candidates) error {
	p.clearMatched()
	for _, c := range found {
		if err := c.markMatched(p.matched); err != nil {
			return err
		}
	}
	return nil
}

func (p *prober) clearMatched() {
	p.matched = slice.Sized(p.matched, p.in.Len)
	clear(p.matched)
}

// rowsMatched returns the probe rows for which matched is as wanted.
func (p *prober) rowsMatched(wanted bool) []int32 {
	p.chosen = slice.Sized(p.chosen, p.in.Len)
	n := 0
	for row, matched := range p.matched {
		p.chosen[n] = int32(row)
		n += int(vector.Bit(matched == wanted))
	}
	return p.chosen[:n]
}

// compilePairs returns the step of a join that yields both sides. It pushes the matching pairs, and then any preserved
// probe rows that have no match, padded with NULLs.
func (p *prober) compilePairs() func([]candidates) error {
	columns, keepsProbeRows := p.rows.AddTo(p.out), p.Kind.Preserves(p.probe)
	var unique bool
	emit := func(probeRows, buildRows []int32) error {
		if err := p.recordMatches(probeRows, buildRows, keepsProbeRows); err != nil {
			return err
		}
		if unique && len(probeRows) == p.in.Len {
			probeRows = nil
		}
		p.out.Pair(probeRows, buildRows)
		return p.pass()
	}
	var padding []*vector.Vector
	var zeros []int32
	return func(found []candidates) (err error) {
		if keepsProbeRows {
			p.clearMatched()
		}
		for i := 0; i < len(found) && err == nil; i++ {
			unique = len(found[i].probes) > 0 && found[i].index.Starts == nil
			err = found[i].eachPair(emit)
		}
		if err != nil || !keepsProbeRows {
			return err
		}
		unmatched := p.rowsMatched(false)
		if len(unmatched) == 0 {
			return nil
		}
		for i, column := range columns {
			if i == len(padding) {
				padding = append(padding, nullLike(column.Source))
			}
			column.Source = padding[i]
		}
		zeros = slice.Sized(zeros, len(unmatched))
		p.out.Pair(unmatched, zeros)
		err = p.pass()
		for i, column := range columns {
			column.Source = p.rows.Columns[i]
		}
		return err
	}
}

// recordMatches records the rows that matched, on the sides where that matters.
func (p *prober) recordMatches(probeRows, buildRows []int32, onProbeSide bool) error {
	again := false
	if onProbeSide {
		for _, row := range probeRows {
			again, p.matched[row] = again || p.matched[row], true
		}
	}
	if p.buildMatches != nil {
		again = p.buildMatches.rows.add(buildRows)
	}
	if again && p.Kind == algebra.SingleJoin {
		return errSecondRow
	}
	return nil
}

// recordBuildMatches is the step of a join that yields only build rows, which are pushed at the end. Without a
// residual predicate it records the keys that matched, not the rows, so that duplicates on both sides do not make it
// visit all pairs.
func (p *prober) recordBuildMatches(found []candidates) (err error) {
	for i := 0; i < len(found) && err == nil; i++ {
		c := found[i]
		if c.search != p.searches[i] || len(c.residual) > 0 || len(c.probes) == 0 {
			err = c.eachPair(func(probeRows, buildRows []int32) error { return p.recordMatches(probeRows, buildRows, false) })
			continue
		}
		if p.buildMatches.keys[i] == nil {
			p.buildMatches.keys[i] = newBitset(c.index.Count)
		}
		p.buildMatches.keys[i].add(c.numbers)
	}
	return err
}

// keepMatched pushes the probe rows of a semi or anti join.
func (p *prober) keepMatched(found []candidates) error {
	rows := found[0].probes
	if p.Kind == algebra.AntiJoin || len(found) > 1 || len(found[0].residual) > 0 {
		if err := p.markMatched(found); err != nil {
			return err
		}
		rows = p.rowsMatched(p.Kind == algebra.SemiJoin)
	}
	if len(rows) == 0 {
		return nil
	}
	p.out.PickAscending(rows)
	return p.pass()
}

// compileMarks returns the step of a mark join, which pushes all probe rows with their marks.
func (p *prober) compileMarks() func([]candidates) error {
	marks := &vector.Vector{Type: vector.Boolean}
	p.out.Add(p.Mark, marks)
	var searches []*search
	for _, m := range p.unknown {
		searches = append(searches, m.newSearch(p.in))
	}
	return func(found []candidates) error {
		if err := p.markMatched(found); err != nil {
			return err
		}
		marks.Reset(vector.Ints, p.in.Len)
		for row, matched := range p.matched {
			marks.Ints()[row] = vector.Bit(matched)
		}
		for _, s := range searches {
			found, err := s.find(p.rowsMatched(false))
			if err == nil && len(found.probes) > 0 {
				err = found.markMatched(marks.EditNulls())
			}
			if err != nil {
				return err
			}
		}
		p.out.Pick(nil)
		return p.pass()
	}
}

// nullLike returns one NULL with the dictionary and bounds of v, so that operators above need not adapt to it.
func nullLike(v *vector.Vector) *vector.Vector {
	null := &vector.Vector{Type: v.Type}
	null.GatherOrNull(v, []int32{-1})
	return null
}
