package correction

import (
	"slices"

	"github.com/rellab-db/rellab/stats/internal/estimate"
	"github.com/rellab-db/rellab/stats/internal/interval"
	"github.com/rellab-db/rellab/stats/internal/joinsize"
	"github.com/rellab-db/rellab/stats/internal/profile"
	"github.com/rellab-db/rellab/stats/internal/sampling"
)

// narrowedRanges corrects a join in which a range on one column of a table implies a range on another. The variables
// are named after this example:
//
// A calendar is joined on its week to the weeks of one year, and on its day to sales. The days that remain all lie in
// that year. They match far more of a few years of sales than the same number of days from anywhere in the calendar
// would.
func (f *Finder) narrowedRanges(j *join) (factors []joinsize.Correction) {
	const narrow = 0.25
	for _, class := range j.Classes {
		if len(class) != 2 {
			continue
		}
		sales, day := &class[0], &class[1]
		if day.Scan == nil || day.Remaining.FractionIn(sales.Span) > narrow {
			continue
		}
		for _, other := range j.Classes {
			i := slices.IndexFunc(other, func(m joinsize.Member) bool { return m.Scan == day.Scan && m.Position != day.Position })
			if i < 0 {
				continue
			}
			week := &other[i]
			k := slices.IndexFunc(other, func(m joinsize.Member) bool {
				return m.Input != day.Input && m.Input != sales.Input && m.Remaining.Width() < narrow*week.Remaining.Width() && m.Remaining.Known
			})
			if k < 0 {
				continue
			}
			narrowed := day.Column
			narrowed.Remaining = f.rangeWhere(day.Column, week.Position, other[k].Remaining)
			if narrowed.Remaining.Known {
				narrowed.Distinct = min(narrowed.Distinct, 1+narrowed.Domain*narrowed.Span.FractionIn(narrowed.Remaining))
				inputs := estimate.InputSet{}.With(sales.Input).With(day.Input).With(other[k].Input)
				ratio := profile.CommonDomain(sales.Column, day.Column) / profile.CommonDomain(sales.Column, narrowed)
				factors = append(factors, &joinsize.Factor{Inputs: inputs, Value: joinsize.Log(ratio)})
			}
			break
		}
	}
	return factors
}

// rangeWhere returns the range of column p over the sampled rows in which the column at a position lies within a given
// range.
func (f *Finder) rangeWhere(p profile.Column, position int, within interval.Range) (found interval.Range) {
	sample := f.tables.Table(p.Scan).Sample([]int{position, p.Position})
	if sample == nil || !sample.Columns[0].Type.IsInteger() {
		return found
	}
	sampling.EachInt(sample.Columns[0], func(row int, x int64) {
		if at := float64(x); at >= within.Low && at <= within.High {
			found = found.Hull(interval.At(sample.Columns[1].Value(row)))
		}
	})
	return found
}
