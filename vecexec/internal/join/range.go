package join

import (
	"cmp"
	"encoding/binary"
	"math"
	"slices"
	"strings"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/function"
	"github.com/rellab-db/rellab/internal/logical"
	"github.com/rellab-db/rellab/internal/slice"
	"github.com/rellab-db/rellab/vecexec/internal/order"
	"github.com/rellab-db/rellab/vecexec/internal/parallel"
	"github.com/rellab-db/rellab/vector"
)

// bound is an inequality of a join: an expression of the build row is at most, or at least, an expression of the probe
// row.
type bound struct {
	build, probe algebra.Expr
	// values has, for each row in the order of the index, the running maximum of the build values within its key.
	values []int64
	// failed is set if evaluating a build value failed.
	failed bool
	// commonPrefix is what all build values begin with, if they are texts.
	commonPrefix string
}

// rangeSearch narrows the rows of a key by inequalities. They are sorted by the value that has an upper bound, so one
// binary search finds where the candidates end. A second, on the running maximum of the value that has a lower bound,
// finds where they start. That is exact for a band of points, and close for the intervals that contain a point. The
// residual predicate still tests every candidate.
type rangeSearch struct{ upper, lower *bound }

// rowsToSearch is how many rows a key must have on average for searching to beat testing.
const rowsToSearch = 12

// findBounds picks an upper and a lower bound from the residual, on the same build value if it can.
func (m *Matcher) findBounds() (r rangeSearch) {
	buildCols := algebra.SetOf(m.rows.Schema...)
	for _, conjunct := range m.residual {
		call, ok := cmp.Or(logical.Screened(conjunct), conjunct).(*algebra.Call)
		if !ok || !call.Fn.Op.IsInequality() || call.Traits().Has(function.Volatile) {
			continue
		}
		for i, op := range [...]function.Op{call.Fn.Op, call.Fn.Op.Flipped()} {
			b := &bound{build: call.Args[i], probe: call.Args[1-i]}
			if !b.build.Cols().SubsetOf(buildCols) || b.probe.Cols().Intersects(buildCols) ||
				!algebra.IsRangeSearchable(b.build.Type()) || !algebra.IsRangeSearchable(b.probe.Type()) {
				continue
			}
			own, other := &r.upper, r.lower
			if op == function.OpGt || op == function.OpGe {
				own, other = &r.lower, r.upper
			}
			if *own == nil || other != nil && algebra.Equal(other.build, b.build) {
				*own = b
			}
		}
	}
	return r
}

// orNull returns e, but NULL where it fails. Such a row is then not narrowed, and the residual decides.
func orNull(e algebra.Expr) algebra.Expr {
	if e.Traits().Has(function.Fails) {
		return algebra.Try(e)
	}
	return e
}

// evaluateOrNull computes e. If that fails it computes [orNull] of e, and reports that a NULL may stand for a failure.
func evaluateOrNull(e algebra.Expr, compute func(algebra.Expr) (*vector.Vector, error)) (_ *vector.Vector, failed bool, err error) {
	values, err := compute(e)
	failed = err != nil
	if failed {
		values, err = compute(orNull(e))
	}
	return values, failed, err
}

// prefixAt is [order.PrefixAt] for texts too. The prefix of a text is its eight bytes after those that all build
// values have in common.
func (b *bound) prefixAt(v *vector.Vector, row int32, unknown int64) int64 {
	if !v.Type.IsBytes() || v.IsNull(int(row)) {
		return order.PrefixAt(v, row, unknown)
	}
	switch rest, hasPrefix := strings.CutPrefix(v.Text(int(row)), b.commonPrefix); {
	case hasPrefix:
		var start [8]byte
		copy(start[:], rest)
		return int64(binary.BigEndian.Uint64(start[:])) ^ math.MinInt64
	case rest < b.commonPrefix:
		return math.MinInt64
	}
	return math.MaxInt64
}

// commonPrefix returns what all of a vector's texts begin with, as addresses and paths often do.
func commonPrefix(v *vector.Vector) (prefix string) {
	for row, isFirst := 0, true; row < v.Len && v.Type.IsBytes(); row++ {
		if v.IsNull(row) {
			continue
		}
		text := v.Text(row)
		if isFirst {
			prefix, isFirst = text, false
		}
		if !strings.HasPrefix(text, prefix) {
			same := 0
			for same < len(text) && text[same] == prefix[same] {
				same++
			}
			prefix = prefix[:same]
		}
	}
	return prefix
}

// sortForBounds puts each key's rows in order, if that pays.
func (m *Matcher) sortForBounds(team parallel.Team, count int) error {
	x, r := m.index, m.findBounds()
	if r == (rangeSearch{}) || x.Starts == nil || len(x.Rows) < rowsToSearch*x.Distinct() {
		return nil
	}
	sorted := false
	for _, b := range [...]*bound{r.upper, r.lower} {
		if b == nil {
			continue
		}
		values, failed, err := evaluateOrNull(b.build, func(e algebra.Expr) (*vector.Vector, error) { return m.evaluate(team, e, count) })
		if err != nil {
			return err
		}
		b.failed, b.commonPrefix = failed, commonPrefix(values)
		// A NULL matches nothing, so it is sorted to where no search reaches it. A row that failed must be reached.
		unknown := int64(math.MaxInt64)
		if (b == r.upper) == failed {
			unknown = math.MinInt64
		}
		words := make([]int64, count)
		for row := range words {
			words[row] = b.prefixAt(values, int32(row), unknown)
		}
		if !sorted {
			keys := []order.Key{
				{Values: vector.Wrap(vector.Integer, vector.Int32s, x.Numbers)},
				{Values: vector.Wrap(vector.BigInt, vector.Ints, words)},
			}
			rows, err := order.Sort(team, keys, count)
			if err != nil {
				return err
			}
			x.Rows, sorted = rows[count-len(x.Rows):], true // the rows without a key come first
		}
		b.values = make([]int64, len(x.Rows))
		for i, row := range x.Rows {
			b.values[i] = words[row]
			if i > 0 && x.Numbers[row] == x.Numbers[x.Rows[i-1]] {
				b.values[i] = max(b.values[i], b.values[i-1])
			}
		}
	}
	if r.upper != nil && r.lower != nil && slices.Equal(r.upper.values, r.lower.values) {
		r.lower.values = r.upper.values // The second search then finds them in the cache.
	}
	m.rangeSearch = r
	return nil
}

// narrow shrinks each candidate's span of build rows to those within the bounds.
func (c candidates) narrow() error {
	if c.rangeSearch == (rangeSearch{}) {
		return nil
	}
	c.whole = append(c.whole[:0], c.spans...)
	c.searched, c.limits = slice.Sized(c.searched, len(c.spans)), slice.Sized(c.limits, len(c.spans))
	for _, b := range [...]*bound{c.rangeSearch.upper, c.rangeSearch.lower} {
		if b == nil {
			continue
		}
		limits, failed, err := evaluateOrNull(b.probe, func(e algebra.Expr) (*vector.Vector, error) { return c.in.Compile(e).Eval() })
		if err != nil {
			return err
		}
		isUpper := b == c.rangeSearch.upper
		for i, row := range c.probes {
			c.limits[i] = b.prefixAt(limits, row, 0) + vector.Bit(isUpper)
		}
		copy(c.searched, c.whole)
		searchAll(b.values, c.searched, c.limits)
		for i, row := range c.probes {
			switch span, place := &c.spans[i], c.searched[i].From; {
			case limits.IsNull(int(row)) && !failed && !b.failed:
				span.To = span.From
			case limits.IsNull(int(row)):
			case !isUpper:
				span.From = min(place, span.To)
			case c.limits[i] != math.MinInt64: // which is one more than the greatest integer
				span.To = place
			}
		}
	}
	return nil
}

// searchAll moves the start of each span of sorted values past those below its limit. The binary searches
// have no branches, and several take each step together, so that they wait for memory at the same time.
func searchAll(sorted []int64, spans []function.Rows, limits []int64) {
	const together = 32
	for from := 0; from < len(spans); from += together {
		spans, limits := spans[from:min(len(spans), from+together)], limits[from:]
		for left := int32(1); left > 0; {
			left = 0
			for i := range spans {
				span := &spans[i]
				if n := span.To - span.From; n > 0 {
					// The next length is the same either way, so only the start waits for the value.
					middle := span.From + n/2
					span.From += (n - n/2) & -int32(vector.Bit(sorted[middle] < limits[i]))
					span.To, left = span.From+n/2, left|n/2
				}
			}
		}
	}
}
