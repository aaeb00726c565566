package vecexec

import (
	"errors"
	"slices"
	"sync/atomic"
	"time"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/internal/eval"
	"github.com/rellab-db/rellab/vecexec/internal/pipeline"
)

// Profile has the rows and the time of each operator of a run. The zero Profile is ready.
//
// By default a profiled run uses no runtime filters, and does not skip the probe side of a join whose
// build side is empty. So the counts are true cardinalities, to compare estimates with.
type Profile struct {
	// AsRun makes the run take every short cut that it takes without a profile. The counts then show the work done.
	AsRun bool
	// MostRows, if it is set, ends the run with [ErrTooManyRows] once all operators together have yielded more.
	MostRows int64

	records map[algebra.Rel]*record
	total   atomic.Int64
}

// ErrTooManyRows is the error of a run that has passed [Profile.MostRows].
var ErrTooManyRows = errors.New("too many rows")

type record struct {
	ran          bool
	rows, passed int64
	filtered     []*algebra.Column
	time         time.Duration
}

// add records one run of an operator that has passed so many rows on.
func (r *record) add(passed int64, tally *pipeline.Tally) {
	r.ran = true
	r.rows += max(passed, tally.Tested())
	r.passed += passed
	for _, column := range tally.Filtered() {
		if !slices.Contains(r.filtered, column) {
			r.filtered = append(r.filtered, column)
		}
	}
}

func (p *Profile) countsAllRows() bool { return p != nil && !p.AsRun }

// Rows returns how many rows an operator yielded, once the run has ended. For one
// under a LIMIT that is only as many as were computed, and for one that ran
// several times, the total.
func (p *Profile) Rows(r algebra.Rel) int64 {
	if found := p.records[r]; found != nil {
		return found.rows
	}
	return 0
}

// Ran reports whether an operator was started.
func (p *Profile) Ran(r algebra.Rel) bool { return p.records[r] != nil && p.records[r].ran }

// RuntimeFilters returns the columns on which runtime filters tested an operator's rows, and how many rows were left.
// The predicate of a filter right above the operator is tested in the same step, so those rows have passed it too.
func (p *Profile) RuntimeFilters(r algebra.Rel) (columns []*algebra.Column, left int64) {
	if found := p.records[r]; found != nil {
		return found.filtered, found.passed
	}
	return nil, 0
}

// Time returns the time on the clock that an operator and all below it took, once the run has ended.
func (p *Profile) Time(r algebra.Rel) time.Duration {
	if found := p.records[r]; found != nil {
		return found.time
	}
	return 0
}

func (p *Profile) recordOf(r algebra.Rel) *record {
	if p.records == nil {
		p.records = make(map[algebra.Rel]*record)
	}
	if p.records[r] == nil {
		p.records[r] = new(record)
	}
	return p.records[r]
}

// attribute counts the rows of a plan's operators as those of the original, which has the same shape.
func (p *Profile) attribute(plan, original algebra.Rel) {
	if p != nil && plan != original {
		shared := p.recordOf(original)
		p.records[plan] = shared
		for i, input := range plan.Inputs() {
			p.attribute(input, original.Inputs()[i])
		}
	}
}

// measuring returns a stage that counts r's rows, and pauses r's timer while the operators above work on them. done
// must be called when r has finished.
func (p *Profile) measuring(r algebra.Rel, tally *pipeline.Tally, threads int) (_ pipeline.Stage, done func()) {
	record, above, start := p.recordOf(r), make([]atomic.Int64, threads), time.Now()
	var passed atomic.Int64
	measure := func(w *pipeline.Worker, in *eval.Batch, next pipeline.Consumer) pipeline.Push {
		pass := next(w, in)
		return func() error {
			passed.Add(int64(in.Len))
			if p.MostRows > 0 && p.total.Add(int64(in.Len)) > p.MostRows {
				return ErrTooManyRows
			}
			left := time.Now()
			err := pass()
			above[w.Index].Add(int64(time.Since(left)))
			return err
		}
	}
	return measure, func() {
		record.add(passed.Load(), tally)
		longest := int64(0)
		for i := range above {
			longest = max(longest, above[i].Load())
		}
		record.time += max(0, time.Since(start)-time.Duration(longest))
	}
}
