package export

import (
	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/vector"
)

// notation writes the builder's operators. Each method is given its parts as text.
type notation interface {
	valueNotation

	table(place algebra.Place) string
	// assign makes a shared relation known by name.
	assign(name, relation string) string
	reference(name string) string
	// inline writes the relation with one row and no columns if it has no columns.
	inline(columns []vector.Field, rows [][]algebra.Expr, write func(algebra.Expr) string) string
	tableFunction(name string, args []string, numbered bool) string

	alias(name, input string) string
	renameAll(names []string, input string) string
	filter(condition, input string) string
	project(items []string, input string) string
	distinct(input string) string
	// group has either keys or sets of them.
	group(keys []string, sets [][]string, results []string, input string) string
	sort(keys []string, offset, limit int64, input string) string
	sample(percent float64, seed uint64, input string) string
	lateral(input string) string
	stream(input string) string
	// windowed is given a window of time as a call of tumble or one of its kin.
	windowed(window string, partition []string, input string) string

	// join has an empty condition if it has none.
	join(kind algebra.JoinKind, on, left, right string) string
	joinAsOf(kind algebra.JoinKind, time, on, left, right string) string
	markJoin(mark, test, on, left, right string) string
	// setOperation is the operation on bags.
	setOperation(kind algebra.SetKind, operands []string) string
	divide(dividend, divisor string) string
	recursion(name string, all bool, seed, step string) string
}

// markingNotation is a notation that can point operators out.
type markingNotation interface {
	// marking returns the notation that marks each operator that it writes, or the one that marks none.
	marking(marks bool) notation
}

// valueNotation writes what operators take as arguments.
type valueNotation interface {
	column(label) string
	// literal writes a value that is not NULL and not nested, with its type if typed.
	literal(value vector.Value, typed bool) string
	null(t vector.Type) string
	// call writes a call of a scalar function, whose arguments write turns into text.
	call(c *algebra.Call, write func(algebra.Expr) string) string
	function(name string, args []string) string
	// named gives an item of a projection a name.
	named(value, name string) string
	star() string
	sortKey(column string, key algebra.SortKey) string
	aggregate(name string, args []string, distinct bool, order []string, where string) string
	// over has a frame unless start is empty.
	over(call string, partition, order []string, frame algebra.Frame, start, end string) string
	bound(kind algebra.BoundKind, offset string) string
	// choose writes CASE WHEN value = 0 THEN results[0] …, for the integers in results.
	choose(value string, results map[int64]int) string
}
