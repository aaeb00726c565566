package parquet

import (
	"math"
	"strings"

	"github.com/apache/arrow/go/v17/arrow"
	"github.com/parquet-go/parquet-go/format"

	"github.com/rellab-db/rellab/catalog"
	"github.com/rellab-db/rellab/vector"
)

// outside reports whether a row group's statistics show that it has no row in a range.
func (s *source) outside(group int, r catalog.Range) bool {
	l := s.flatLeaf(r.Column)
	if l == nil || !s.hasOrderedBounds(l) {
		return false
	}
	stored := &s.footer.RowGroups[group].Columns[l.index].MetaData.Statistics
	return l.excludes(r, stored.MinValue, stored.MaxValue, lacksNaN(stored))
}

func lacksNaN(stored *format.Statistics) bool {
	count, known := stored.NaNCount.Get()
	return known && count == 0
}

// excludes reports whether the stored bounds of a row group or a page show that it has no value in a range.
func (l *leaf) excludes(r catalog.Range, storedLeast, storedGreatest []byte, lacksNaN bool) bool {
	least, greatest := l.bound(storedLeast), l.bound(storedGreatest)
	if l.result.IsFloat() {
		// A writer that let NaN into one bound has compared it with numbers, and may have spoiled the other.
		if least.IsNull() || greatest.IsNull() || math.IsNaN(least.Float()) || math.IsNaN(greatest.Float()) {
			return false
		}
		// The bounds leave NaN out, and here it is greater than every number.
		if !lacksNaN {
			greatest = vector.NullOf(l.result)
		}
	}
	if !least.IsNull() && !greatest.IsNull() && least.Compare(greatest) > 0 { // They were found in another order.
		return false
	}
	return r.Excludes(least, greatest)
}

// summarize returns a column's statistics in a row group, if the writer states that they are exact.
// Without that, the format lets a bound be any value beyond the true one.
func (s *source) summarize(group, position int) (_ catalog.Summary, exact bool) {
	l := s.flatLeaf(position)
	if l == nil || !s.hasOrderedBounds(l) {
		return catalog.Summary{}, false
	}
	rows, stored := s.footer.RowGroups[group].NumRows, &s.footer.RowGroups[group].Columns[l.index].MetaData.Statistics
	least, greatest := l.bound(stored.MinValue), l.bound(stored.MaxValue)
	switch {
	case stored.NullCount == rows:
		exact = least.IsNull() && greatest.IsNull()
	case stored.NullCount < 0 || stored.NullCount > rows || least.IsNull() || greatest.IsNull():
	case l.result.IsFloat() && (!lacksNaN(stored) || math.IsNaN(greatest.Float()) || least.Float() == 0 || greatest.Float() == 0):
		// The bounds leave NaN out, and a zero among them has either sign whatever the rows have.
	default:
		exact = stored.IsMinValueExact.V && stored.IsMaxValueExact.V && least.Compare(greatest) <= 0
	}
	return catalog.Summary{Rows: rows, Values: rows - stored.NullCount, Least: least, Greatest: greatest}, exact
}

// hasOrderedBounds reports whether a leaf's min_value and max_value are in the order of its values.
// The older min and max are never used: they may compare bytes and unsigned integers as signed ones.
func (s *source) hasOrderedBounds(l *leaf) bool {
	switch {
	case l.annotation != nil || l.result == vector.Null || l.result == vector.JSON || l.physical == format.Int96 || l.physical == format.Boolean:
		return false
	case l.holdsBytes() && !l.result.IsBytes(): // Several writers have misordered decimals that are stored as bytes.
		return false
	case l.index < len(s.footer.ColumnOrders):
		return s.footer.ColumnOrders[l.index].Value != nil
	}
	// With no declared order only signed numbers are safe, and the files of DuckDB, which long declared none.
	return !l.holdsBytes() && !arrow.IsUnsignedInteger(l.declared.ID()) || strings.HasPrefix(s.footer.CreatedBy, "DuckDB")
}

// bound decodes the least or the greatest value of a column's statistics, or returns NULL.
// A text that was cut short is still a bound, since the writer must then round the greatest one up.
func (l *leaf) bound(stored []byte) vector.Value {
	var v *vector.Vector
	var err error
	switch {
	case len(stored) == 0, l.result == vector.UUID && len(stored) != l.width:
	case l.result.IsBytes():
		v, err = l.fromBytes(vector.FromValues(vector.Binary, vector.BinaryValue(stored)), nil)
	case len(stored) == l.width:
		v, err = l.fromFixed(append([]byte(nil), stored...), 1) // The copy is aligned.
	}
	if v == nil || err != nil {
		return vector.NullOf(l.result)
	}
	return v.Value(0)
}

// longestBound is the most bytes of a text in the statistics.
const longestBound = 4096

// statisticsOf summarizes a stripe, whose values have the given bytes.
func (l *leaf) statisticsOf(entries *stripe, bytes *vector.Vector) format.Statistics {
	v := entries.values
	statistics := format.Statistics{NullCount: int64(len(entries.definitions) - v.Len)}
	if v.Type == vector.JSON { // Parquet orders it by its bytes, which tells nothing of the values.
		return statistics
	}
	least, greatest, nans := -1, -1, int64(0)
	compare, isFloat := vector.Comparer(v, v), v.Type.IsFloat()
	for row := range v.Len {
		switch {
		case isFloat && math.IsNaN(v.Floats()[row]):
			nans++
		case least < 0:
			least, greatest = row, row
		case compare(row, greatest) > 0:
			greatest = row
		case compare(row, least) < 0:
			least = row
		}
	}
	if isFloat {
		statistics.NaNCount.Set(nans)
	}
	if least < 0 || l.annotation != nil || max(len(bytes.Text(least)), len(bytes.Text(greatest))) > longestBound {
		return statistics
	}
	statistics.MinValue, statistics.MaxValue = append([]byte{}, bytes.Text(least)...), append([]byte{}, bytes.Text(greatest)...)
	statistics.IsMinValueExact.Set(!isFloat || v.Floats()[least] != 0)
	statistics.IsMaxValueExact.Set(!isFloat || v.Floats()[greatest] != 0)
	if signByte := len(statistics.MinValue) - 1; isFloat { // A bound of zero must cover both zeros.
		if v.Floats()[least] == 0 {
			statistics.MinValue[signByte] = 0x80
		}
		if v.Floats()[greatest] == 0 {
			statistics.MaxValue[signByte] = 0
		}
	}
	return statistics
}
