package sqlgen

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/rellab-db/rellab/vector"
)

// typedColumn is a column of a table of extremes.
type typedColumn struct {
	name string
	t    vector.Type
	// cells has its values as text, and null for NULL.
	cells []string
	// unique is set if only a few extreme values repeat, so that a join on it stays small.
	unique bool
}

const null = `\N`

type typedTable struct {
	name    string
	columns []typedColumn
}

// The extreme values lie at the edges of each width that a column may be stored in, and of each type.
var (
	extremeNumbers = strings.Fields(`0 1 -1 0.1 0.5 -0.01 0.0000000001 127 128 -128 -129 255 32767 32768 -32768 -32769 65536 16777217
		2147483647 2147483648 -2147483648 -2147483649 4294967296 4294967297 9999999999.99 -9999999999.99 9007199254740992 9007199254740993
		922337203.6854775807 922337203.6854775808 922337203685477.5807 99999999999999.9999 4611686018427387903 4611686018427387904 4611686018427387905
		9223372036854775806 9223372036854775807 9223372036854775808 -9223372036854775807 -9223372036854775808 -9223372036854775809
		18446744073709551615 18446744073709551616 18446744073709551617 -18446744073709551615 99999999999999999999
		9999999999999999999999999999.9999999999 99999999999999999999999999999999999999 -99999999999999999999999999999999999999`)
	extremeFloats = strings.Fields(`NaN Infinity -Infinity -0 1e38 -1e38 1.7976931348623157e308 -1.7976931348623157e308 5e-324 1e-37`)
	extremeTexts  = []string{
		"", " ", "a ", "A", "NULL", "0", "é", "\U0010FFFF", "it's", `"quoted", with a comma`, "two\nlines", "%", "_",
		"a common prefix 7", "a common prefix, and more", strings.Repeat("z", 5000),
	}
	extremeTimes = []string{
		"0001-01-01 00:00:00", "1677-09-21 00:00:00", "1677-09-23 00:00:00", "1969-12-31 23:59:59.999999", "1969-12-31 23:59:59.999999999", "1970-01-01 00:00:00",
		"2020-01-01 00:00:00.000001", "2020-01-01 00:00:00.000000001", "2020-02-29 00:00:00", "2262-04-11 00:00:00", "2262-04-12 00:00:00",
		"9999-12-31 00:00:00", "9999-12-31 23:59:59.999999",
	}
)

// extremesOf returns the extreme values that a type holds without rounding, or of a float nearly.
func extremesOf(t vector.Type) (values []string) {
	candidates := extremeNumbers
	switch {
	case t == vector.Text:
		return extremeTexts
	case t == vector.Boolean:
		return []string{"true", "false"}
	case t.IsFloat():
		candidates = slices.Concat(extremeNumbers, extremeFloats, extremeFloats)
	case !t.IsNumeric():
		candidates = extremeTimes
	}
	for _, text := range candidates {
		value, ok := vector.TryParse(t, text)
		if exact, _ := vector.ParseExact(text); t.IsExact() {
			ok = ok && exact.Type.Scale <= t.Scale
		} else if t.IsTimestamp() {
			ok = ok && value.String() == text
		}
		if ok {
			values = append(values, value.String())
		}
	}
	return values
}

// ordinary returns the value of a type that stands for a small number. Those of different types often compare as equal.
func ordinary(t vector.Type, n int, fractions bool) string {
	switch {
	case t == vector.Boolean:
		return strconv.FormatBool(n%2 == 0)
	case t == vector.Text && fractions:
		return "a common prefix " + strconv.Itoa(n)
	case t == vector.Text:
		return strconv.FormatInt(int64(n), 36)
	case t.IsInteger():
		return strconv.FormatInt(int64(n)%t.Range().Max, 10)
	case t.IsNumeric() && fractions && (t.IsFloat() || t.Scale >= 2):
		return strconv.FormatFloat(float64(n)/4, 'f', -1, 64)
	case t.IsNumeric():
		return strconv.Itoa(n)
	}
	const mostDays = 50_000
	moment := time.Date(2020, 1, 1, 0, 0, 0, 0, time.UTC)
	switch {
	case t == vector.Date || !fractions:
		moment = moment.AddDate(0, 0, n%mostDays)
	case t.HasNanos():
		moment = moment.Add(time.Duration(250 * n))
	default:
		moment = moment.Add(time.Duration(n) * time.Microsecond)
	}
	return vector.TimeValue(t, moment).String()
}

// newTypedTable makes a table whose column id numbers its rows, and whose others have some of the types.
func newTypedTable(random *rand.Rand, name string, rows int, types []vector.Type, holds func(vector.Type, string) bool) *typedTable {
	id := typedColumn{name: "id", t: vector.Integer, unique: true}
	for row := range rows {
		id.cells = append(id.cells, strconv.Itoa(row))
	}
	table := &typedTable{name, []typedColumn{id}}
	for i := range 6 {
		c := typedColumn{name: string(rune('a' + i)), t: types[random.IntN(len(types))], cells: make([]string, rows)}
		c.fill(random)
		c.addExtremes(random, slices.DeleteFunc(slices.Clone(extremesOf(c.t)), func(text string) bool { return !holds(c.t, text) }))
		c.addNulls(random)
		table.columns = append(table.columns, c)
	}
	return table
}

// fill gives the column ordinary values: all different, or in runs, or drawn from few or many.
func (c *typedColumn) fill(random *rand.Rand) {
	const scatter = 1_000_003 // a prime above any number of rows
	rows, fractions := len(c.cells), random.IntN(2) == 0
	shape, domain := random.IntN(6), []int{1, 3, 100, 3000, rows + 1, 50 * (rows + 1)}[random.IntN(6)]
	shift := []int{0, 0, 0, domain / 2}[random.IntN(4)]
	c.unique = shape < 2 && (c.t == vector.Text || c.t.IsNumeric() && c.t.Kind >= vector.KindInteger)
	for row := range c.cells {
		var n int
		switch shape {
		case 0:
			n = row
		case 1:
			n = row * scatter % rows
		case 2:
			n = row * domain / rows
		case 3: // A few values are frequent.
			n = int(math.Pow(random.Float64(), 6) * float64(domain))
		default:
			n = random.IntN(domain)
		}
		if c.unique && c.t == vector.Real {
			n %= 1 << 22
		}
		c.cells[row] = ordinary(c.t, n-shift, fractions)
	}
}

// addExtremes adds none, one outlier late in the column, a few anywhere, or many.
func (c *typedColumn) addExtremes(random *rand.Rand, extremes []string) {
	rows, count, from := len(c.cells), 0, 0
	switch shape := random.IntN(6); {
	case rows == 0 || shape == 0:
	case shape <= 2:
		count, from = 1, rows-1-random.IntN(rows/20+1)
	case shape <= 4:
		count = min(rows/2+1, 20)
	default:
		count, c.unique = rows/3+1, false
	}
	for range count {
		extreme := extremes[random.IntN(len(extremes))]
		if len(extreme) > 100 && count > 100 {
			extreme = extreme[:100]
		}
		c.cells[from+random.IntN(rows-from)] = extreme
	}
}

// addNulls adds none, scattered ones, or blocks of them, which may cover the first batches, the last or all.
func (c *typedColumn) addNulls(random *rand.Rand) {
	rows := len(c.cells)
	block := func(from, to int) {
		for row := from; row < min(to, rows); row++ {
			c.cells[row] = null
		}
	}
	switch random.IntN(12) {
	case 0, 1, 2:
		for range rows/8 + 1 {
			from := random.IntN(rows + 1)
			block(from, from+1)
		}
	case 3, 4:
		for range 3 {
			from := random.IntN(rows + 1)
			block(from, from+min(3*vector.BatchSize, rows/5))
		}
	case 5:
		block(0, rows-random.IntN(rows/2+1))
	case 6:
		block(random.IntN(rows+1), rows)
	}
}

// definition returns CREATE TABLE, with the names that an engine has for the types.
func (t *typedTable) definition(typeName func(vector.Type) string) string {
	definitions := make([]string, len(t.columns))
	for i, c := range t.columns {
		definitions[i] = c.name + " " + typeName(c.t)
	}
	return fmt.Sprintf("CREATE TABLE %s (%s)", t.name, strings.Join(definitions, ", "))
}

// csv returns the rows under a header. Each text is quoted, so that none is taken for NULL.
func (t *typedTable) csv() (text []byte) {
	for row := -1; row < len(t.columns[0].cells); row++ {
		for _, c := range t.columns {
			switch {
			case row < 0:
				text = append(text, c.name...)
			case c.t == vector.Text && c.cells[row] != null:
				text = append(append(append(text, '"'), strings.ReplaceAll(c.cells[row], `"`, `""`)...), '"')
			default:
				text = append(text, c.cells[row]...)
			}
			text = append(text, ',')
		}
		text[len(text)-1] = '\n'
	}
	return text
}
