package substrait

import (
	"slices"
	"strings"

	pb "github.com/substrait-io/substrait-protobuf/go/substraitpb"

	. "github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/function"
	"github.com/rellab-db/rellab/internal/civil"
	rb "github.com/rellab-db/rellab/relbuilder"
	"github.com/rellab-db/rellab/vector"
)

// extracted are the components of Substrait's extract that are fields of rellab's.
var extracted = map[string]string{"year": "YEAR", "isoyear": "ISO_YEAR", "hour": "HOUR", "minute": "MINUTE"}

// indexed are those that are so when they are counted from one.
var indexed = map[string]string{"quarter": "QUARTER", "month": "MONTH", "day": "DAY", "dayofyear": "DAY_OF_YEAR", "week": "ISO_WEEK", "isodow": "MONDAY_DAY_OF_WEEK"}

// extract returns a call that takes a field from a date as the standard extract, or nil.
func (e *exporter) extract(c *Call, row layout) *pb.Expression {
	field, args := c.Fn.Name, c.Args
	if literal, ok := slices.Concat(args, []Expr{nil})[0].(*Literal); ok && field == "date_part" {
		field, args = strings.ToLower(literal.Value.Text()), args[1:]
	}
	words := []string{extracted[field]}
	if indexed[field] != "" {
		words = []string{indexed[field], "ONE"}
	}
	if words[0] == "" || !c.Fn.Traits.Has(function.Standard) {
		return nil
	}
	t, ofClock := args[0].Type(), field == "hour" || field == "minute"
	name := "extract:" + strings.Repeat("req_", len(words)) + shortName(t)
	switch {
	case t.Kind == vector.KindTimestampTZ:
		name, args = name+"_str", []Expr{args[0], utc}
	case t.Kind != vector.KindTimestamp && (t != vector.Date || ofClock):
		return nil
	}
	b := binding{reference: e.declare(standardURN("datetime"), name), args: e.arguments(words, args, row), result: c.Type()}
	b.required = e.areRequired(b.args)
	return e.scalar(b, c.Type())
}

var utc = &Literal{Value: vector.TextValue("UTC")}

// extract reads a call with a component, perhaps the number that it is counted from, a moment, and perhaps a time zone.
func (i *importer) extract(c call) rb.Expr {
	words := c.words
	for _, name := range []string{"component", "indexing"} { // Some producers give them as options.
		for _, option := range c.options {
			if strings.EqualFold(option.GetName(), name) && len(option.GetPreference()) > 0 {
				words = append(words, strings.ToUpper(option.GetPreference()[0]))
			}
		}
	}
	if len(words) == 0 || len(words) > 2 || len(c.args) == 0 || len(c.args) > 2 || len(c.options) > len(words)-len(c.words) {
		i.refuse("extract with these arguments and options")
		return rb.Lit(nil)
	}
	instant, local := c.args[0], c.args[0]
	if len(c.args) == 2 {
		instant, local = rb.Call("timezone", "UTC", instant), rb.Call("timezone", c.args[1], instant)
	}
	counted, isCounted := countedComponent(words[0], local)
	switch indexing := strings.Join(words[1:], ""); {
	case isCounted && (indexing == "" || indexing == "ONE"):
		return counted
	case isCounted && indexing == "ZERO":
		return counted.Sub(1)
	case indexing == "":
		if value, ok := component(words[0], local, instant); ok {
			return value
		}
	}
	i.refuse("extract of " + strings.Join(words, " from "))
	return rb.Lit(nil)
}

func datePart(field string, moment rb.Expr) rb.Expr { return rb.Call("date_part", field, moment) }

// weekdayOf returns the date that is so many days after the first of a moment's week. daysIntoWeek is the moment's own distance from that.
func weekdayOf(moment, daysIntoWeek rb.Expr, days int) rb.Expr {
	return moment.Cast(vector.Date).Sub(daysIntoWeek).Add(days)
}

// wednesdayOf returns the day that decides the year and the number of a week in the US, where it starts on Sunday.
func wednesdayOf(moment rb.Expr) rb.Expr { return weekdayOf(moment, datePart("dow", moment), 3) }

// countedComponent returns a component that may be counted from zero or one, counted from one.
func countedComponent(name string, moment rb.Expr) (rb.Expr, bool) {
	// A year's nth week has the year's nth Monday, Sunday or Wednesday.
	ordinal := func(weekday rb.Expr) rb.Expr { return datePart("doy", weekday).Add(6).Div(7) }
	switch name {
	case "SUNDAY_DAY_OF_WEEK":
		return datePart("dow", moment).Add(1), true
	case "MONDAY_WEEK":
		return ordinal(weekdayOf(moment, datePart("isodow", moment).Sub(1), 0)), true
	case "SUNDAY_WEEK":
		return ordinal(weekdayOf(moment, datePart("dow", moment), 0)), true
	case "US_WEEK":
		return ordinal(wednesdayOf(moment)), true
	}
	field, known := keyOf(indexed, name)
	return datePart(field, moment), known
}

// component returns any other. local is what a clock shows in the call's time zone, and instant what it shows in UTC.
func component(name string, local, instant rb.Expr) (rb.Expr, bool) {
	micros := datePart("microsecond", local) // of the minute
	switch name {
	case "US_YEAR":
		return datePart("year", wednesdayOf(local)), true
	case "SECOND":
		return micros.Div(civil.MicrosPerSecond), true
	case "MILLISECOND":
		return micros.Div(1000).Mod(1000), true
	case "MICROSECOND":
		return micros.Mod(1000), true
	case "SUBSECOND":
		return micros.Mod(civil.MicrosPerSecond), true
	case "NANOSECOND":
		return datePart("nanosecond", local).Mod(1000), true
	case "PICOSECOND":
		return micros.Mul(0), true
	case "UNIX_TIME":
		return rb.Call("date_diff", "second", rb.Date("1970-01-01"), instant), true
	case "TIMEZONE_OFFSET":
		return rb.Call("date_diff", "second", instant, local), true
	}
	field, known := keyOf(extracted, name)
	return datePart(field, local), known
}
