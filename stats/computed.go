package stats

import (
	"slices"
	"time"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/function"
	"github.com/rellab-db/rellab/internal/civil"
	"github.com/rellab-db/rellab/internal/eval"
	"github.com/rellab-db/rellab/vector"
)

// computed returns the profile of an expression over r. A function of one column, such as the
// year of a date, is tried on a few sampled rows to see whether it has only a few values, or a narrow range.
func (e *estimator) computed(r algebra.Rel, expr algebra.Expr) profile {
	const probes, fewValues = 256, 100
	p := e.scope(r).profileOf(expr)
	if _, isCall := expr.(*algebra.Call); !isCall || algebra.IsVolatile(expr) || e.ctx.Err() != nil {
		return p
	}
	if expr.Type() == vector.Boolean {
		return unknown(min(2, p.distinct))
	}
	read := expr.Cols().Pick(r.Props().Output)
	if len(read) != 1 || expr.Cols().Len() != 1 {
		return p
	}
	source := e.profile(r, read[0])
	if source.scan == nil {
		return p
	}
	sample := e.table(source.scan).Sample([]int{source.position})
	if sample == nil || sample.Len == 0 || sample.Columns[0].Type != read[0].Type() {
		return p
	}
	batch, rows := eval.NewBatch(nil), stratified(sample.Len, probes)
	batch.Add(read[0], sample.Columns[0])
	batch.Pair(nil, rows)
	values, err := batch.Compile(expr).Plain()
	if err != nil {
		return p
	}
	if distinct := max(1, countDistinct(values)); distinct <= fewValues {
		p.distinct, p.domain = min(p.distinct, distinct), min(p.domain, distinct)
	} else if values.Layout == vector.Ints {
		steps := stepsAcross(values)
		p.distinct, p.domain = min(p.distinct, steps), min(p.domain, steps)
	}
	return p
}

// stepsAcross returns how many integers lie from the least of some to the greatest. Of times that are all whole days, hours or minutes, it counts those.
func stepsAcross(v *vector.Vector) float64 {
	var values []int64
	for row, value := range v.Ints() {
		if !v.IsNull(row) {
			values = append(values, value)
		}
	}
	width := float64(slices.Max(values)) - float64(slices.Min(values))
	for _, unit := range [...]int64{civil.MicrosPerDay, time.Hour.Microseconds(), time.Minute.Microseconds()} {
		unit *= int64(vector.Pow10(int(v.Type.Scale)).Lo)
		if v.Type.IsTimestamp() && !slices.ContainsFunc(values, func(value int64) bool { return value%unit != 0 }) {
			return width/float64(unit) + 1
		}
	}
	return width + 1
}

// aggregated returns the profile of a call over some groups of r. Its values are taken to be
// spread evenly around those of an average group.
func (e *estimator) aggregated(r algebra.Rel, call algebra.AggregateCall, groups float64) profile {
	// No range of sums is taken to be so far out that less than one group in this many is in it.
	const rarest = 100
	size, p := max(1, e.Rows(r)/max(1, groups)), unknown(groups)
	if call.Fn == nil || len(call.Where) > 0 {
		return p
	}
	var argument profile
	if len(call.Args) > 0 {
		argument = e.scope(r).profileOf(call.Args[0])
	}
	switch call.Fn.Kind {
	case function.Count:
		if call.Distinct {
			size = min(size, argument.distinct)
		}
		p = unknown(min(groups, 2*size))
		p.span = interval{1, 2 * size, true}
	case function.Sum:
		if c := argument.summary; c != nil && c.span.known && c.span.low >= 0 && !call.Distinct {
			p.distinct = min(groups, rarest)
			p.span = interval{c.span.low, max(c.span.high, 2*size*c.mean()), true}
		}
	case function.Min, function.Max, function.AnyValue:
		p.distinct, p.domain, p.span = argument.distinct, argument.domain, argument.span
	}
	p.kept = p.span
	return p
}

// windowed returns the profile of a window's call.
func (e *estimator) windowed(w *algebra.Window, call algebra.WindowCall) profile {
	partitions := max(1, e.groups(w.Input, w.Partition))
	switch {
	case call.Window != nil && len(call.Args) == 0:
		// A rank has as many values as a partition has rows.
		p := unknown(e.Rows(w) / partitions)
		if p.span = (interval{0, 1, true}); call.Col.Type().IsInteger() {
			p.span = interval{1, p.distinct, true}
		}
		return p
	case call.Window == nil && len(w.Order) == 0:
		return e.aggregated(w.Input, call.AggregateCall, partitions)
	}
	return unknown(e.Rows(w))
}

// mean returns the mean of the values of a column of numbers, by its histogram.
func (c *Column) mean() float64 {
	sum := 0.0
	for _, bound := range c.Histogram {
		sum += pointAt(bound).low
	}
	return sum / float64(max(1, len(c.Histogram)))
}
