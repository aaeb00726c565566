package substrait

import (
	"fmt"
	"slices"
	"strings"

	pb "github.com/substrait-io/substrait-protobuf/go/substraitpb"

	rb "github.com/rellab-db/rellab/relbuilder"
	"github.com/rellab-db/rellab/vector"
)

// readable lists the functions that are read from each of the specification's files, functions_<family>.yaml.
var readable = map[string]string{
	"aggregate_approx":         "approx_count_distinct",
	"aggregate_decimal_output": "count approx_count_distinct",
	"aggregate_generic":        "count any_value",
	"arithmetic": `add subtract multiply divide negate modulus power sqrt exp cos sin tan cosh sinh tanh acos asin atan atan2 radians degrees
		abs sign factorial bitwise_not bitwise_and bitwise_or bitwise_xor sum sum0 avg min max std_dev variance corr mode median
		row_number rank dense_rank percent_rank cume_dist ntile first_value last_value nth_value lead lag`,
	"arithmetic_decimal": "add subtract multiply divide negate modulus abs sqrt power sum sum0 avg min max",
	"boolean":            "or and and_not xor not bool_and bool_or",
	"comparison": `not_equal equal is_not_distinct_from is_distinct_from lt gt lte gte between is_true is_not_true is_false is_not_false
		is_null is_not_null is_nan is_finite is_infinite nullif coalesce least least_skip_null greatest greatest_skip_null`,
	"datetime":         "extract add subtract multiply add_intervals lt gt lte gte assume_timezone local_timestamp min max",
	"list":             "cardinality",
	"logarithmic":      "ln log10 log2 logb",
	"rounding":         "ceil floor round",
	"rounding_decimal": "ceil floor round",
	"string": `concat like substring starts_with ends_with contains strpos replace concat_ws repeat reverse lower upper initcap
		char_length bit_length octet_length ltrim rtrim trim lpad rpad left right string_agg`,
}

// declared is a function that a plan declares. Its URN is empty if the plan names no extension for it.
type declared struct{ name, urn string }

// isKnown reports whether the extension of a function gives its name the meaning that it is read with.
func (f declared) isKnown(name string) bool {
	family, isStandard := strings.CutPrefix(f.urn, standardURN(""))
	return f.urn == "" || isStandard && slices.Contains(strings.Fields(readable[family]), name) || f.urn == OwnURN && (name == "min" || name == "max")
}

// invocation is what the messages of scalar, aggregate and window functions share.
type invocation interface {
	GetFunctionReference() uint32
	GetArguments() []*pb.FunctionArgument
	GetOptions() []*pb.FunctionOption
	GetOutputType() *pb.Type
}

// call is a call of a function that is not one of rellab's own.
type call struct {
	name string
	args []rb.Expr
	// words are the arguments that are enumerations.
	words   []string
	options []*pb.FunctionOption
	// result is the type that the plan declares, or NULL.
	result vector.Type
	// modify gives an aggregate its DISTINCT, FILTER, order and window.
	modify func(rb.Expr) rb.Expr
}

// call reads a call of a function of any kind, and gives it the type that the plan says it has.
func (i *importer) call(m invocation, row []string, modify func(rb.Expr) rb.Expr) rb.Expr {
	f, known := i.functions[m.GetFunctionReference()]
	if !known {
		i.malformed("no function has the anchor %s", fmt.Sprint(m.GetFunctionReference()))
	}
	c := call{options: m.GetOptions(), modify: modify}
	c.name, _, _ = strings.Cut(strings.ToLower(f.name), ":")
	for _, argument := range m.GetArguments() {
		if argument.GetValue() != nil {
			c.args = append(c.args, i.expression(argument.GetValue(), row))
		} else {
			c.words = append(c.words, strings.ToUpper(argument.GetEnum()))
		}
	}
	if (c.name == "like" || c.name == "ilike") && len(c.args) == 3 && m.GetArguments()[2].GetValue().GetLiteral().GetNull() != nil { // It has no escape.
		c.args = c.args[:2]
	}
	if t := m.GetOutputType(); t.GetKind() != nil && t.GetStruct() == nil && t.GetList() == nil {
		c.result = i.typeOf(t)
	}
	value := rb.Lit(nil)
	switch own, isOwn := strings.CutPrefix(f.name, ownPrefix); {
	case isOwn && f.urn == OwnURN && own == "numeric" && len(c.args) == 1 && c.result.Kind == vector.KindDecimal:
		value = c.args[0].Cast(c.result.Lossless())
	case isOwn && f.urn == OwnURN:
		value = modify(apply(own, c.args))
	case f.isKnown(c.name):
		value = i.standardCall(c)
	default:
		i.refuse(fmt.Sprintf("the function %s of the extension %s", c.name, f.urn))
	}
	if c.result == vector.Null {
		return value
	}
	return i.cast(value, m.GetOutputType())
}

func unmodified(call rb.Expr) rb.Expr { return call }

func (i *importer) standardCall(c call) rb.Expr {
	if own, differs := dataFusionNames[c.name]; differs && i.isDataFusions() && len(c.options) == 0 {
		return apply(own, c.args)
	}
	if c.name == "extract" {
		return i.extract(c)
	}
	if c.name == "std_dev" || c.name == "variance" { // Earlier versions had an option for this argument.
		c.options = append(slices.Clip(c.options), &pb.FunctionOption{Name: "distribution", Preference: c.words})
	}
	if (standard{}).allows(c.options) {
		if value, ok := c.composed(); ok {
			return value
		}
	}
	if s, ok := preferredStandard(c.name, c.options); ok {
		return c.modify(apply(s.own, c.args))
	}
	i.refuse(strings.TrimSuffix(fmt.Sprintf("the function %s with the options %v", c.name, c.options), " with the options []"))
	return rb.Lit(nil)
}

// isDataFusions reports whether DataFusion wrote the plan. It calls functions by its own names, whatever the extensions mean by them.
func (i *importer) isDataFusions() bool { return i.plan.GetVersion().GetProducer() == "datafusion" }

var dataFusionNames = map[string]string{"str_concat": "||", "concat": "concat", "greatest": "greatest", "least": "least", "log": "log"}

// sameName are functions that engines put in their plans under the names that rellab has for them.
var sameName = strings.Fields(`ilike substr length character_length date_part date_trunc btrim replace left right lpad rpad repeat cardinality string_agg
	concat_ws initcap octet_length bit_length sinh cosh tanh degrees radians factorial pow mod median mode stddev stddev_pop stddev_samp var_pop var_samp`)

// composed returns a function that rellab has under no name of [standards], or computes in another type.
func (c call) composed() (rb.Expr, bool) {
	switch {
	case slices.Contains(sameName, c.name):
		return c.modify(rb.Call(c.name, operands(c.args)...)), true
	case c.name == "count_star" && len(c.args) == 0:
		return c.modify(rb.Count()), true
	case (c.name == "greatest" || c.name == "least") && len(c.args) > 0: // NULL if any argument is
		unknown := make([]rb.Expr, len(c.args))
		for i, arg := range c.args {
			unknown[i] = arg.IsNull()
		}
		return rb.When(rb.Or(unknown...), nil).Else(rb.Call(c.name, operands(c.args)...)), true
	case len(c.args) == 1:
		return c.ofOne(c.args[0])
	case len(c.args) == 2:
		return c.ofTwo(c.args[0], c.args[1])
	case len(c.args) == 3:
		return c.ofThree(c.args[0], c.args[1], c.args[2])
	}
	return rb.Expr{}, false
}

func (c call) ofOne(x rb.Expr) (rb.Expr, bool) {
	switch truth := strings.HasSuffix(c.name, "true"); {
	case c.name == "is_true", c.name == "is_false":
		return x.Is(truth), true
	case c.name == "is_not_true", c.name == "is_not_false":
		return rb.Not(x.Is(truth)), true
	case c.name == "is_infinite":
		return rb.Not(rb.Call("isfinite", x).Or(rb.Call("isnan", x))), true
	case c.name == "sign" && c.result.IsFloat():
		return rb.When(rb.Call("isnan", x), x).Else(rb.Call("sign", x)), true
	case c.name == "sign":
		return rb.Call("sign", x), true
	case c.name == "approx_count_distinct":
		return c.modify(rb.Count(x).Distinct()), true
	case c.name == "sum0":
		return rb.Coalesce(c.modify(rb.Call("sum", x)), 0), true
	case c.name == "avg" && c.result.IsExact():
		return c.quotient(c.modify(rb.Call("sum", x)), c.modify(rb.Count(x))), true
	}
	return rb.Expr{}, false
}

func (c call) ofTwo(x, y rb.Expr) (rb.Expr, bool) {
	switch {
	case c.name == "is_distinct_from":
		return rb.Not(x.Same(y)), true
	case c.name == "xor":
		return x.Ne(y), true
	case c.name == "and_not":
		return x.And(rb.Not(y)), true
	case c.name == "logb":
		return rb.Call("log", y, x), true
	case c.name == "add_intervals":
		return x.Add(y), true
	case c.name == "local_timestamp", c.name == "assume_timezone":
		return rb.Call("timezone", y, x), true
	case c.name == "divide" && c.result.IsExact():
		return c.quotient(x, y), true
	case c.name == "power" && c.result.IsInteger():
		// A double holds half of the power exactly, and not all of it.
		half := rb.Call("power", x, y.Div(2)).Cast(vector.BigInt)
		return rb.When(y.Lt(0), rb.Call("power", x, y).TruncatingCast(vector.BigInt)).When(y.Mod(2).Eq(0), half.Mul(half)).Else(half.Mul(half).Mul(x)), true
	}
	return rb.Expr{}, false
}

func (c call) ofThree(x, y, z rb.Expr) (rb.Expr, bool) {
	switch c.name {
	case "between":
		return x.Between(y, z), true
	case "assume_timezone": // of a date, with a precision
		return rb.Call("timezone", y, x.Cast(vector.Timestamp)), true
	case "add": // months to an instant, by the calendar of a zone
		return rb.Call("timezone", z, rb.Call("timezone", z, x).Add(y)), true
	case "subtract":
		return rb.Call("timezone", z, rb.Call("timezone", z, x).Sub(y)), true
	}
	return rb.Expr{}, false
}

// quotient divides to the digits of the result: an integer is truncated, and a decimal is rounded.
func (c call) quotient(x, y rb.Expr) rb.Expr {
	if c.result.IsInteger() {
		return x.Div(y).TruncatingCast(c.result)
	}
	return rb.Call("div", x, y, int(c.result.Scale))
}

// apply calls one of rellab's functions or operators.
func apply(name string, args []rb.Expr) rb.Expr {
	switch {
	case name == "AND":
		return rb.And(args...)
	case name == "OR":
		return rb.Or(args...)
	case name == "||" && len(args) > 2:
		return apply(name, []rb.Expr{apply(name, args[:len(args)/2]), apply(name, args[len(args)/2:])})
	case len(args) != 1:
	case name == "||", name == "cast": // A call is cast to its declared type.
		return args[0]
	case name == "NOT":
		return rb.Not(args[0])
	case name == "IS NULL":
		return args[0].IsNull()
	case name == "IS NOT NULL":
		return args[0].IsNotNull()
	}
	return rb.Call(name, operands(args)...)
}
