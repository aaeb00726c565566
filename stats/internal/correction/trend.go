package correction

import (
	"math"
	"slices"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/internal/slice"
	"github.com/rellab-db/rellab/stats/internal/estimate"
	"github.com/rellab-db/rellab/stats/internal/interval"
	"github.com/rellab-db/rellab/stats/internal/joinsize"
	"github.com/rellab-db/rellab/stats/internal/sampling"
	"github.com/rellab-db/rellab/vector"
)

// trends corrects many-to-many joins whose rows crowd into the same ranges of a key, although no single value is
// common. For example, a filter picks the old customers, who have the low numbers and also the most orders. Each key
// is cut into buckets, and the fan-out in each bucket is carried from key to key through the samples of the tables.
type trends struct {
	classes []*trendClass
	// owners has the input of each member of each class.
	owners [][]int
	inputs estimate.InputSet
	known  map[estimate.InputSet]float64
}

// trendBuckets is the number of buckets of a key. An input is represented by at most trendRows sampled rows, and
// trialRows of them are enough to see whether there is a trend.
const trendBuckets, trendRows, trialRows = 32, 512, 128

// histogram has a number for each bucket of a key, and a last one for NULL.
type histogram [trendBuckets + 1]float64

type trendClass struct {
	members []trendMember
	// widths has the number of integers in each bucket.
	widths histogram
}

type trendMember struct {
	// buckets has the bucket of each of some rows that pass the input's filter. All keys of an input use the same rows.
	buckets []uint8
	// fractions has the fraction of the unfiltered table that is in each bucket.
	fractions histogram
}

// trendKey names the first six members of a class. Further members are left out.
type trendKey [6]trendColumn

type trendColumn struct {
	scan     *algebra.Scan
	filter   *algebra.Filter
	position int
}

func (f *Finder) trends(j *join) []joinsize.Correction {
	const maxInputs = 12
	if len(j.inputs) > maxInputs {
		return nil
	}
	t := &trends{known: make(map[estimate.InputSet]float64)}
	for index, class := range j.Classes {
		if !j.isOffered(index) {
			continue
		}
		key, owners := f.trendKey(j.inputs, class)
		if len(owners) < 2 {
			continue
		}
		c, known := f.trendClasses[key]
		if !known {
			c = f.trendClass(key[:len(owners)])
			f.trendClasses[key] = c
		}
		if c != nil {
			j.claim(index)
			t.classes = append(t.classes, c)
			t.owners = append(t.owners, owners)
			t.inputs = t.inputs.Union(estimate.SetOfInputs(owners...))
		}
	}
	if len(t.classes) == 0 {
		return nil
	}
	return []joinsize.Correction{t}
}

// trendKey returns the members of a class that have duplicates, and their inputs. It leaves out a member with a narrow
// range, which the formula already accounts for. It returns no members if a sketch shows single values to be skewed,
// since the sketches then give the better estimate.
func (f *Finder) trendKey(inputs []algebra.Rel, class joinsize.Class) (key trendKey, owners []int) {
	var span interval.Range
	for _, m := range class {
		scan, filter := asTable(inputs[m.Input])
		if scan == nil || scan != m.Scan || m.Summary == nil || !m.Span.Known || len(owners) == len(key) || slices.Contains(owners, m.Input) {
			continue
		}
		table := f.tables.Table(scan)
		if s := table.Sketch(m.Position); s != nil && (s.Collision-1/table.Rows)*m.Domain > skewedCollisions {
			return key, nil
		}
		if m.Domain < 0.95*table.Rows && min(m.Span.FractionIn(m.Remaining), m.Span.FractionIn(span), span.FractionIn(m.Span)) > 0.5 {
			key[len(owners)] = trendColumn{scan, filter, m.Position}
			owners = append(owners, m.Input)
			span = m.Span
		}
	}
	return key, owners
}

// passingRows returns up to limit rows of the uniform sample that pass a filter. If too few pass, it ignores the
// filter.
func (f *Finder) passingRows(filter *algebra.Filter, sampled, limit int) []int32 {
	hits, _ := slices.BinarySearch(f.hits[filter], int32(sampled))
	if hits < trendBuckets {
		return sampling.Stratified(sampled, limit)
	}
	return slice.Map(sampling.Stratified(hits, limit), func(hit int32) int32 { return f.hits[filter][hit] })
}

// trendClass cuts a key into equi-depth buckets. It returns nil unless the passing rows of two members crowd into the
// same buckets, so that they match clearly more often than uniformly spread rows would.
func (f *Finder) trendClass(columns []trendColumn) *trendClass {
	const crowded = 1.25
	var samples []*vector.Vector
	var values []int64
	for _, column := range columns {
		sample := f.tables.Table(column.scan).Sample([]int{column.position})
		if sample == nil || sample.Len < trendRows || !sample.Columns[0].Type.IsInteger() {
			return nil
		}
		samples = append(samples, sample.Columns[0])
		for _, row := range sampling.Stratified(sample.Len, trialRows) {
			if !sample.Columns[0].IsNull(int(row)) {
				values = append(values, sample.Columns[0].Int(int(row)))
			}
		}
	}
	slices.Sort(values)
	if len(values) < 4*trendBuckets {
		return nil
	}
	c := new(trendClass)
	starts := make([]int64, trendBuckets)
	last := values[len(values)-1]
	for i := range starts {
		starts[i] = values[i*len(values)/trendBuckets]
	}
	starts = slices.Compact(starts)
	ends := slices.Concat(starts[1:], []int64{last})
	for i := range c.widths {
		c.widths[i] = math.Inf(1)
		if i < len(starts) {
			c.widths[i] = max(1, float64(ends[i])-float64(starts[i]))
		}
	}
	bucketsOf := func(sample *vector.Vector, rows []int32) []uint8 {
		return slice.Map(rows, func(row int32) uint8 {
			if sample.IsNull(int(row)) {
				return trendBuckets
			}
			at, isStart := slices.BinarySearch(starts, sample.Int(int(row)))
			return uint8(max(0, at-1+int(vector.Bit(isStart))))
		})
	}
	histograms, isCrowded := make([]histogram, len(columns)), false
	for i, sample := range samples {
		histograms[i] = fractionsOf(bucketsOf(sample, f.passingRows(columns[i].filter, sample.Len, trialRows)), nil)
		for k := range i {
			isCrowded = isCrowded || c.selectivity(&histograms[i], &histograms[k])*(float64(last)-float64(values[0])) > crowded
		}
	}
	if !isCrowded {
		return nil
	}
	for i, sample := range samples {
		passing := f.passingRows(columns[i].filter, sample.Len, trendRows)
		all := sampling.Stratified(sample.Len, trendRows)
		c.members = append(c.members, trendMember{bucketsOf(sample, passing), fractionsOf(bucketsOf(sample, all), nil)})
	}
	return c
}

// fractionsOf returns the fraction of some non-NULL rows that is in each bucket. If weights is nil, each row counts
// once.
func fractionsOf(buckets []uint8, weights []float64) (fractions histogram) {
	for row, at := range buckets {
		if weights == nil {
			fractions[at]++
		} else {
			fractions[at] += weights[row]
		}
	}
	total := 0.0
	for _, rows := range fractions[:trendBuckets] {
		total += rows
	}
	for at := range fractions {
		fractions[at] /= max(total, 1e-12)
	}
	return fractions
}

// selectivity returns the selectivity of an equi-join of two inputs with these histograms.
func (c *trendClass) selectivity(a, b *histogram) (sum float64) {
	for at, width := range c.widths {
		sum += a[at] * b[at] / width
	}
	return sum
}
