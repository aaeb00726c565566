package generate

import (
	"math"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/rellab-db/rellab/internal/slice"
	"github.com/rellab-db/rellab/vector"
)

// column is one that gets filters, whose constants are drawn from its own values.
type column struct {
	position int
	values   *vector.Vector
	// sample is in order. isCategory is set if it has few different values.
	sample     []vector.Value
	isCategory bool
}

// columnOf returns nil for a column with just one value, or of a type that is seldom compared with a constant.
func columnOf(t *table, position int) *column {
	const sampleSize, fewValues = 1000, 12
	c := &column{position: position, values: t.Rows.Columns[position]}
	if of := c.values.Type; !of.IsNumeric() && !of.IsString() && !slices.Contains([]vector.Kind{vector.KindBoolean, vector.KindDate, vector.KindTimestamp}, of.Kind) {
		return nil
	}
	for row := 0; row < t.Rows.Len; row += max(1, t.Rows.Len/sampleSize) {
		if value := c.values.Value(row); isPlain(value) {
			c.sample = append(c.sample, value)
		}
	}
	slices.SortFunc(c.sample, vector.Value.Compare)
	distinct := len(slices.CompactFunc(slices.Clone(c.sample), vector.Value.Identical))
	if c.isCategory = distinct <= fewValues; distinct < 2 {
		return nil
	}
	return c
}

// isPlain reports whether a value makes a short constant, on one line, that every engine reads alike.
func isPlain(value vector.Value) bool {
	const longest = 100
	switch {
	case value.IsNull():
		return false
	case value.Type.IsFloat():
		return !math.IsNaN(value.Float()) && !math.IsInf(value.Float(), 0)
	}
	text := value.String()
	return len(text) <= longest && !strings.ContainsFunc(text, func(r rune) bool { return r == '\\' || !unicode.IsPrint(r) })
}

var shortPrefix = regexp.MustCompile(`^[\pL\pN]{1,2}`)

// testFor returns what follows the column's name in a predicate that a row passes, or nothing.
func (c *column) testFor(random *rand.Rand, row int) string {
	value := c.values.Value(row)
	switch isExact := !value.Type.IsFloat(); {
	case value.IsNull() && random.IntN(4) == 0:
		return "IS NULL"
	case !isPlain(value):
		return ""
	case value.Type.IsString() && !c.isCategory && shortPrefix.MatchString(value.Text()) && random.IntN(2) == 0:
		return "LIKE '" + shortPrefix.FindString(value.Text()) + "%'"
	case isExact && (c.isCategory || value.Type.IsString()):
		list := []vector.Value{value}
		for range random.IntN(3) {
			list = append(list, c.sample[random.IntN(len(c.sample))])
		}
		slices.SortFunc(list, vector.Value.Compare)
		if list = slices.CompactFunc(list, vector.Value.Identical); len(list) > 1 {
			return "IN (" + slice.Join(list, ", ", vector.Value.SQL) + ")"
		}
		return "= " + value.SQL()
	}
	rank, _ := slices.BinarySearchFunc(c.sample, value, vector.Value.Compare)
	around := slices.Insert(slices.Clone(c.sample), rank, value)
	low, high := around[random.IntN(rank+1)].SQL(), around[rank+random.IntN(len(around)-rank)].SQL()
	return []string{">= " + low, "<= " + high, "BETWEEN " + low + " AND " + high}[random.IntN(3)]
}
