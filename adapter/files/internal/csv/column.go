package csv

import (
	"fmt"
	"maps"
	"math/bits"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/rellab-db/rellab/adapter/internal/datafile"
	"github.com/rellab-db/rellab/internal/slice"
	"github.com/rellab-db/rellab/internal/spelling"
	"github.com/rellab-db/rellab/vector"
)

// A column is a column of a file, and how its cells are read.
type column struct {
	vector.Field
	declared bool // its type was given
	// ofTable is set if that is the type of a table's column, which rounds as a cast does. Any other keeps the digits of its values.
	ofTable bool
	// lossless is set if the table refuses a number that would be rounded, as NUMERIC does.
	lossless bool
	unnamed  bool
	guessed  bool // from the first block alone
	seen     evidence
	mark     byte
	layout   string
	// doubt, if set, is why the column cannot be read.
	doubt error
}

// headerTypes are the types of a header such as EMPNO:int, as Calcite's CSV adapter names them,
// with a few of SQL's names. A time, and a decimal with no digits given, take those of their values.
var headerTypes = map[string]vector.Type{
	"string": vector.Text, "char": vector.Text, "varchar": vector.Text, "text": vector.Text, "boolean": vector.Boolean,
	"byte": vector.TinyInt, "short": vector.SmallInt, "int": vector.Integer, "integer": vector.Integer,
	"long": vector.BigInt, "bigint": vector.BigInt, "float": vector.Real, "double": vector.Double,
	"decimal": {Kind: vector.KindDecimal}, "date": vector.Date, "time": vector.Time, "timestamp": vector.Timestamp,
}

var typedName = regexp.MustCompile(`^(.*\S):([A-Za-z]+)(?:\((\d\d?)(?:, *(\d\d?))?\))?$`)

var listedName = regexp.MustCompile(`(?:\([^)]*\)|[^,])+`)

// ParseTypes reads a list for [Options.Types] that is spelled like a typed header: "zip:text, price:decimal(9,2)".
func ParseTypes(list string) (map[string]vector.Type, error) {
	types := map[string]vector.Type{}
	for _, item := range listedName.FindAllString(list, -1) {
		var c column
		if err := c.setName(strings.TrimSpace(item)); err != nil {
			return nil, err
		}
		if !c.declared {
			return nil, fmt.Errorf("%q is not name:type; the types are %s", item, strings.Join(slices.Sorted(maps.Keys(headerTypes)), ", "))
		}
		types[c.Name] = c.Type
	}
	return types, nil
}

// newColumns names the columns, each differently, and takes the types that are given.
func newColumns(names []string, options Options) ([]column, error) {
	if options.Columns != nil {
		return givenColumns(names, options.Columns, options.InOrder)
	}
	columns := make([]column, len(names))
	taken := map[string]bool{}
	for i, name := range names {
		c := &columns[i]
		c.seen = newEvidence()
		if err := c.setName(name); err != nil {
			return nil, err
		}
		c.unnamed = c.Name == ""
		if c.unnamed {
			c.Name = fmt.Sprint("column", i+1)
		}
		taken[strings.ToLower(c.Name)] = true
	}
	uses := map[string]int{}
	unused := maps.Clone(options.Types)
	inOrder := len(options.Expected) == len(columns) && strings.Join(names, "") == ""
	for i := range columns {
		c := &columns[i]
		key := strings.ToLower(c.Name)
		uses[key]++
		if uses[key] > 1 {
			for taken[fmt.Sprint(key, "_", uses[key])] {
				uses[key]++
			}
			c.Name = fmt.Sprint(c.Name, "_", uses[key])
		}
		if inOrder {
			c.fill(options.Expected[i].Type)
		} else if t, ok := datafile.TypeOf(options.Expected, c.Name); ok {
			c.fill(t)
		}
		for name, t := range options.Types {
			if strings.EqualFold(name, c.Name) {
				c.Type, c.declared = t, true
				delete(unused, name)
			}
		}
	}
	if len(unused) > 0 {
		return nil, fmt.Errorf("a type is given for %q, which is no column of the file", slices.Sorted(maps.Keys(unused))[0])
	}
	return columns, nil
}

// givenColumns pairs fields with the cells of a row: by name if the header has just theirs, and
// otherwise in order. One more cell with no name may be only a delimiter at the end of each line.
func givenColumns(names []string, fields []vector.Field, inOrder bool) ([]column, error) {
	if len(names) != len(fields) && (len(names) != len(fields)+1 || names[len(fields)] != "") {
		return nil, fmt.Errorf("the file has %d columns, but %d are expected", len(names), len(fields))
	}
	places := slice.Map(fields, func(f vector.Field) int { return spelling.Index(names, f.Name) })
	byName := !inOrder && !slices.Contains(places, -1) && len(slices.Compact(slices.Sorted(slices.Values(places)))) == len(places)
	columns := slices.Repeat([]column{{Field: vector.Field{Name: fmt.Sprint("column", len(names))}, unnamed: true, seen: newEvidence()}}, len(names))
	for i, field := range fields {
		if byName {
			i = places[i]
		}
		columns[i].Name, columns[i].unnamed = field.Name, false
		columns[i].fill(field.Type)
	}
	return columns, nil
}

// fill has the cells read for a table's column, whose values are cast to target.
func (c *column) fill(target vector.Type) {
	c.Type, c.declared, c.ofTable, c.lossless = target.Unmodified(), true, true, target.IsLossless()
}

func (c *column) setName(name string) error {
	c.Name = name
	parts := typedName.FindStringSubmatch(name)
	if parts == nil {
		return nil
	}
	c.Type, c.declared = headerTypes[strings.ToLower(parts[2])]
	if c.declared {
		c.Name = parts[1]
	}
	if c.Type.Kind == vector.KindDecimal && parts[3] != "" {
		precision, _ := strconv.Atoi(parts[3])
		scale, _ := strconv.Atoi(parts[4])
		if precision < max(scale, 1) || precision > vector.MaxPrecision {
			return fmt.Errorf("the header %q has no valid precision and scale", name)
		}
		c.Type = vector.Decimal(precision, scale)
	}
	return nil
}

// habits returns the readings that some column of a file can only have. They settle those of its
// columns that could be read in two ways. A file has one decimal mark: that of the most columns, or else the point.
func habits(columns []column) readings {
	var proven readings
	var votes [len(decimalMarks)]int
	for _, c := range columns {
		if !c.seen.digits || bits.OnesCount32(uint32(c.seen.possible)) != 1 {
			continue
		}
		proven |= c.seen.possible
		for i, numbers := range c.seen.numbers {
			votes[i] += int(vector.Bit(c.seen.possible == asPointNumber<<i && numbers.scale > 0))
		}
	}
	switch {
	case min(votes[0], votes[1]) == 0:
		return proven
	case votes[0] >= votes[1]:
		return proven &^ asCommaNumber
	}
	return proven &^ asPointNumber
}

// decide sets the column's type and reading from its evidence.
func (c *column) decide(proven readings, delimiter byte, options Options) {
	found := vector.Text
	c.mark, c.layout = '.', dateLayouts[0]
	possible := c.seen.possible
	if options.DecimalMark != 0 {
		c.mark = options.DecimalMark
		possible &^= asCommaNumber >> slices.Index(decimalMarks[:], c.mark)
	}
	if options.DateFormat != "" {
		c.layout = options.DateFormat
	}
	numbers := numberEvidence{}
	switch {
	case !c.seen.values:
	case possible&asBoolean != 0 && c.seen.spellings.areBooleans():
		found = vector.Boolean
	case !c.seen.digits:
	case possible == asTimeOfDay:
		found = keepingDigits(vector.Time, c.seen.secondDigits)
	case possible&anyDate != 0 && (!c.declared || !c.Type.IsNumeric()):
		found = c.decideDate(possible&anyDate, proven, options)
	case (possible == asPointNumber || possible == asCommaNumber) && possible&proven == 0 && !c.declared && options.DecimalMark == 0:
		// The file's decimal mark is the other one, so these are lists like 1,10 or versions like 1.10.
	case possible&anyNumber != 0:
		numbers = c.decideNumber(possible&^anyDate, proven, delimiter)
		found = numbers.bestType()
	}
	switch {
	case !c.declared:
		c.Type = found
	case c.ofTable:
	case c.Type.HasClock() && c.seen.secondDigits > nanoDigits:
		c.doubt = fmt.Errorf("column %q: a time has more than the %d digits of a second that a %s can keep; give it the type text", c.Name, nanoDigits, c.Type.Kind)
	case c.Type.HasClock():
		c.Type = keepingDigits(c.Type, c.seen.secondDigits)
	case c.Type == headerTypes["decimal"]:
		scale := max(numbers.scale, numbers.places)
		c.Type = vector.Decimal(min(max(18, numbers.whole+scale), vector.MaxPrecision), min(scale, vector.MaxPrecision))
		if numbers.whole+scale > vector.MaxPrecision {
			c.doubt = fmt.Errorf("column %q: the numbers need more than the %d digits of a decimal; give it the type text or double", c.Name, vector.MaxPrecision)
		}
	}
	if c.Type == vector.Text {
		c.doubt = nil
	}
}

// narrow keeps the readings that the file's other columns have, if there are any such.
func narrow(possible, proven readings) readings {
	if possible&proven != 0 {
		return possible & proven
	}
	return possible
}

func (c *column) decideNumber(possible, proven readings, delimiter byte) numberEvidence {
	possible = narrow(possible, proven)
	if possible == asCommaNumber {
		c.mark = ','
		return c.seen.numbers[1]
	}
	if c.seen.numbers[0].unit == '$' || c.seen.numbers[0].unit == '£' {
		return c.seen.numbers[0]
	}
	// Where commas separate cells, decimal commas are all but unknown. Semicolons are used because of them.
	doubtful := delimiter == ';' || delimiter != ',' && c.seen.numbers[0].grouped
	if possible != asPointNumber && c.seen.twoWays != "" && doubtful {
		c.doubt = errorAt(c.seen.twoWaysLine, "column %q: the mark in %q may set off decimals or thousands; set the option decimal_mark%s", c.Name, c.seen.twoWays, c.orAsText())
	}
	return c.seen.numbers[0]
}

// orAsText ends the message of a doubt with the way out that a column of no given type has.
func (c *column) orAsText() string {
	if c.declared {
		return ""
	}
	return fmt.Sprintf(", or write %q in the header to read it as text", c.Name+":string")
}

func (c *column) decideDate(possible, proven readings, options Options) vector.Type {
	possible = narrow(possible, proven)
	first := bits.TrailingZeros32(uint32(possible / asDate))
	for order, dates := range c.seen.calendars {
		if possible == 3*asDate<<first && dates.isMonthly() {
			possible, first = asDate<<(first+order), first+order
		}
	}
	if options.DateFormat == "" {
		c.layout = dateLayouts[first]
	}
	if first >= dayFirst && bits.OnesCount32(uint32(possible)) > 1 && c.seen.twoWays != "" {
		c.doubt = errorAt(c.seen.twoWaysLine, "column %q: the date %q may have its day or its month first; set the option date_format%s", c.Name, c.seen.twoWays, c.orAsText())
	}
	if c.seen.clock {
		return keepingDigits(vector.Timestamp, c.seen.secondDigits)
	}
	return vector.Date
}
