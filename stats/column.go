package stats

import (
	"cmp"
	"math"
	"slices"
	"sort"

	"github.com/rellab-db/rellab/internal/slice"
	"github.com/rellab-db/rellab/vector"
)

// Column summarizes the values of a column. Its shares are of all rows.
type Column struct {
	NullShare float64
	// Frequent has the commonest values, the most common first.
	Frequent []Frequency
	// Histogram has the bounds of buckets with equally many rows, from the least value to the greatest.
	Histogram []vector.Value

	// span is the range of the values, if they are numbers or times.
	span interval
	// moreFrequent is set if Frequent had no room for more.
	moreFrequent bool
}

// Frequency is a value and its share of the rows.
type Frequency struct {
	Value vector.Value
	Share float64
}

// summarize describes a column by a sample of it, which may be the whole.
func summarize(sample *vector.Vector, bounds vector.Bounds, whole bool, buckets int) *Column {
	values := make([]vector.Value, 0, sample.Len)
	for row := range sample.Len {
		if !sample.IsNull(row) {
			values = append(values, sample.Value(row))
		}
	}
	c := &Column{NullShare: float64(sample.Len-len(values)) / float64(max(1, sample.Len))}
	if len(values) == 0 {
		return c
	}
	slices.SortFunc(values, vector.Value.Compare)
	n := min(buckets, len(values))
	for i := range n + 1 {
		c.Histogram = append(c.Histogram, values[i*(len(values)-1)/n])
	}
	if bounds.Known {
		c.Histogram[0], c.Histogram[n] = vector.IntValue(sample.Type, bounds.Min), vector.IntValue(sample.Type, bounds.Max)
	}
	c.span = pointAt(c.Histogram[0]).hull(pointAt(c.Histogram[n]))

	const significant = 8 // Fewer occurrences in a sample may be chance.
	for from, to := 0, 1; from < len(values); from, to = to, to+1 {
		for to < len(values) && values[to].Compare(values[from]) == 0 {
			to++
		}
		if whole || to-from >= significant {
			c.Frequent = append(c.Frequent, Frequency{values[from], float64(to-from) / float64(sample.Len)})
		}
	}
	slice.Sort(c.Frequent, func(a, b Frequency) int { return cmp.Compare(b.Share, a.Share) })
	mostFrequent := (buckets + 1) / 2
	c.moreFrequent = len(c.Frequent) >= mostFrequent
	c.Frequent = slices.Clone(c.Frequent[:min(len(c.Frequent), mostFrequent)])
	return c
}

// ShareEqual returns the share of the rows that have a value, given the number of distinct values.
func (c *Column) ShareEqual(value vector.Value, distinct float64) float64 {
	rest := 1 - c.NullShare
	for _, frequent := range c.Frequent {
		if frequent.Value.Compare(value) == 0 {
			return frequent.Share
		}
		rest -= frequent.Share
	}
	if c.moreFrequent {
		return min((1-c.NullShare)/distinct, c.Frequent[len(c.Frequent)-1].Share)
	}
	return max(0, rest) / max(1, distinct-float64(len(c.Frequent)))
}

// ShareBelow returns the share of the rows that are less than a value.
func (c *Column) ShareBelow(value vector.Value) float64 {
	next := sort.Search(len(c.Histogram), func(i int) bool { return c.Histogram[i].Compare(value) >= 0 })
	switch next {
	case 0:
		return 0
	case len(c.Histogram):
		return 1 - c.NullShare
	}
	within := 0.5
	if bucket, at := pointAt(c.Histogram[next-1]).hull(pointAt(c.Histogram[next])), pointAt(value); bucket.width() > 0 && at.known {
		within = (at.low - bucket.low) / bucket.width()
	}
	return (float64(next-1) + within) / float64(len(c.Histogram)-1) * (1 - c.NullShare)
}

// interval is a range on the line of numbers. The zero interval is unknown.
type interval struct {
	low, high float64
	known     bool
}

// pointAt returns where a number or a time is on that line.
func pointAt(value vector.Value) interval {
	var x float64
	switch {
	case value.IsNull():
		return interval{}
	case value.Type.IsNumeric():
		x = value.Float()
	case value.Type.Layout() == vector.Ints:
		x = value.Wide().Float(0)
	default:
		return interval{}
	}
	return interval{x, x, math.Abs(x) < 1e300}
}

// stepOf returns how far a number, or an INTERVAL in microseconds, moves a point on that line.
func stepOf(value vector.Value) float64 {
	if value.Type == vector.Interval {
		micros, _ := value.Interval().Length().Int64()
		return float64(micros)
	}
	return pointAt(value).low
}

func (a interval) width() float64 {
	if !a.known {
		return 0
	}
	return a.high - a.low
}

// hull returns the least interval that has those of a and b that are known.
func (a interval) hull(b interval) interval {
	switch {
	case !a.known:
		return b
	case !b.known:
		return a
	}
	return interval{min(a.low, b.low), max(a.high, b.high), true}
}

// shareIn returns the part of a that lies in b: 1 if either is unknown.
func (a interval) shareIn(b interval) float64 {
	if a.width() == 0 || !b.known {
		return 1
	}
	return max(0, min(a.high, b.high)-max(a.low, b.low)) / a.width()
}
