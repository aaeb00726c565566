package streaming

import (
	"math"
	"slices"

	"github.com/rellab-db/rellab/algebra"
)

// The ends of time: the watermark before the first row, and after the last.
const (
	Never   = math.MinInt64
	Forever = math.MaxInt64
)

// Clock tells how far a column that only moves forward has come. It counts microseconds, and
// the times of a column in nanoseconds are rounded down to those.
type Clock struct {
	// Span is the length of the steps in which the column moves, or 0 if it moves smoothly.
	Span int64

	// A clock shows the watermark of source, or else the least of its parents, after step or shift.
	source  *algebra.Watermark
	parents []*Clock
	step    func(int64) int64
	shift   int64
	// cuts is set if the step cuts time into windows, and settled if an operator has dropped the late rows.
	cuts, settled bool
}

// Bound returns the least value that the column can have in a row that is yet to come and is not late.
func (c *Clock) Bound(watermark func(*algebra.Watermark) int64) int64 {
	return c.bound(watermark, false)
}

func (c *Clock) bound(watermark func(*algebra.Watermark) int64, forWindow bool) int64 {
	if c.source != nil && forWindow {
		return After(watermark(c.source))
	} else if c.source != nil {
		return watermark(c.source)
	}
	least := int64(Forever)
	for _, parent := range c.parents {
		least = min(least, parent.bound(watermark, c.cuts || forWindow && !c.settled))
	}
	if c.step != nil && least != Never && least != Forever {
		return c.step(least)
	}
	return Shifted(least, c.shift)
}

// After returns the first instant after a watermark. One on a whole millisecond stands for all of that.
func After(watermark int64) int64 {
	if watermark%algebra.Millisecond == 0 {
		return Shifted(watermark, algebra.Millisecond)
	}
	return Shifted(watermark, 1)
}

// Shifted adds microseconds to a time. The ends of time stay where they are.
func Shifted(time, micros int64) int64 {
	if time == Never || time == Forever {
		return time
	}
	return time + micros
}

// MayBeLate reports whether a row can have a value before the bound.
func (c *Clock) MayBeLate() bool {
	return c.source != nil || !c.settled && slices.ContainsFunc(c.parents, (*Clock).MayBeLate)
}

// Sources returns how many scans of streams move the clock.
func (c *Clock) Sources() int {
	count := 0
	for _, parent := range c.parents {
		count += parent.Sources()
	}
	return max(count, 1)
}

func (c *Clock) shifted(micros int64) *Clock {
	return &Clock{Span: c.Span, parents: []*Clock{c}, shift: micros}
}

func (c *Clock) cut(span int64, step func(int64) int64) *Clock {
	return &Clock{Span: max(c.Span, span), parents: []*Clock{c}, step: step, cuts: true}
}

// least returns the clock of a column whose rows come from those of several clocks.
func least(settled bool, parents ...*Clock) *Clock {
	c := &Clock{Span: parents[0].Span, parents: parents, settled: settled}
	for _, parent := range parents {
		c.Span = min(c.Span, parent.Span)
	}
	return c
}

// follows reports whether the clock is worked out from that of one other column of the same row.
func (c *Clock) follows() bool { return len(c.parents) == 1 && !c.settled }

// Clocks has the columns of a relation that only move forward.
type Clocks map[algebra.ID]*Clock

// heldBy adds the clocks of an operator's input as they are once it has held rows back by the
// column key, which then has the clock released. Only the columns that follow from key still have one.
func (c Clocks) heldBy(input Clocks, key *algebra.Column, released *Clock) {
	root := input[key.ID]
	for ; root.follows() && root.step == nil; root = root.parents[0] {
		released = released.shifted(-root.shift)
	}
	rebuilt := map[*Clock]*Clock{root: released}
	var rebuild func(*Clock) *Clock
	rebuild = func(old *Clock) *Clock {
		if rebuilt[old] == nil && old.follows() && rebuild(old.parents[0]) != nil {
			clock := *old
			clock.parents = []*Clock{rebuilt[old.parents[0]]}
			rebuilt[old] = &clock
		}
		return rebuilt[old]
	}
	for id, old := range input {
		if clock := rebuild(old); clock != nil {
			c[id] = clock
		}
	}
}
