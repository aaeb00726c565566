package algebra

import (
	"slices"
	"strings"

	"github.com/rellab-db/rellab/function"
	"github.com/rellab-db/rellab/internal/hashing"
	"github.com/rellab-db/rellab/internal/slice"
	"github.com/rellab-db/rellab/vector"
)

// Aggregate is γ: one row for each group of input rows that agree on Keys, with
// the keys and then the results of Calls. With no keys there is always one row;
// with no calls it is DISTINCT.
type Aggregate struct {
	node
	AggregateSpec
	Input Rel
}

// AggregateSpec is an aggregation without its input.
type AggregateSpec struct {
	// Keys are columns of the input, and keep their ids.
	Keys  []*Column
	Calls []AggregateCall
	// Sets, if any, are grouping sets. The result is then the union of one
	// aggregation for each, with NULL in the keys that the set lacks, and with
	// the set's position, an INTEGER, in a last column SetIndex.
	Sets     []ColSet
	SetIndex *Column
	// Sorted promises that the input is sorted by Keys, in any directions, and asks for the groups
	// in that order. It needs keys, and no Sets.
	Sorted bool
	// Implied is set for a δ that nobody wrote: it is there because relations are sets in the algebra's notation.
	// It changes only how the plan is shown.
	Implied bool
}

// IsDistinct reports whether the aggregation only drops duplicates.
func (s AggregateSpec) IsDistinct() bool {
	return len(s.Calls) == 0 && s.Sets == nil && len(s.Keys) > 0
}

// AggregateCall computes one column of an aggregation.
type AggregateCall struct {
	Col  *Column
	Fn   *function.Aggregate
	Args []Expr
	// Distinct leaves out rows that repeat the arguments of another.
	Distinct bool
	// Where leaves out the rows for which it does not hold, before Args are evaluated.
	Where Conjuncts
	// Order is the order in which the function sees the rows.
	Order []SortKey
}

// OnEmpty returns the call's result for no rows.
func (c AggregateCall) OnEmpty() *Literal {
	if c.Fn.Traits.Has(function.NeverNull) {
		return &Literal{vector.IntValue(c.Fn.Result, 0)}
	}
	return Null(c.Fn.Result)
}

// NewAggregate returns an aggregation.
func NewAggregate(spec AggregateSpec, input Rel) *Aggregate {
	a := &Aggregate{AggregateSpec: spec, Input: input}
	a.start("Aggregate", input)
	a.useColumns(spec.Keys)
	a.mix(uint64(vector.Bit(spec.Sorted)))
	columns, key := slices.Clone(spec.Keys), SetOf(spec.Keys...)
	notNull := a.CommonKeys().Intersect(input.Props().NotNull)
	for _, call := range spec.Calls {
		a.useCall(call)
		columns = append(columns, call.Col)
		if call.Fn.Traits.Has(function.NeverNull) || !a.HasEmptyGroup() && call.hasValue(input.Props().NotNull) {
			notNull = notNull.With(call.Col.ID)
		}
	}
	for _, set := range spec.Sets {
		a.useColumns(set.Pick(spec.Keys))
		a.mix(0)
	}
	if spec.SetIndex != nil {
		columns = append(columns, spec.SetIndex)
		notNull, key = notNull.With(spec.SetIndex.ID), key.With(spec.SetIndex.ID)
	}
	a.finish(columns)
	a.props.NotNull = notNull
	a.addKey(key)
	for _, inputKey := range input.Props().Keys {
		if spec.Sets == nil && inputKey.SubsetOf(key) {
			a.addKey(inputKey)
		}
	}
	return a
}

func (n *node) useCall(call AggregateCall) {
	n.use(call.Args...)
	n.mix(hashing.Text(call.Fn.Name) + uint64(vector.Bit(call.Distinct)))
	n.use(call.Where...)
	n.useSortKeys(call.Order)
	n.props.Traits |= call.Fn.Traits & inherited
}

// hasValue reports whether the result is not NULL for any group that has a row.
func (c AggregateCall) hasValue(notNull ColSet) bool {
	return len(c.Where) == 0 && !c.Fn.Traits.Has(function.MakesNulls) &&
		!slices.ContainsFunc(c.Args, func(arg Expr) bool { return !NeverNull(arg, notNull) })
}

// Distinct returns input without its repeated rows. input has at least one column.
func Distinct(input Rel) *Aggregate {
	return NewAggregate(AggregateSpec{Keys: input.Props().Output}, input)
}

// CommonKeys returns the keys that are in every grouping set.
func (s AggregateSpec) CommonKeys() ColSet {
	common := SetOf(s.Keys...)
	for _, set := range s.Sets {
		common = common.Intersect(set)
	}
	return common
}

// SeesOrder reports whether a result may depend on the order of the input's rows.
func (s AggregateSpec) SeesOrder() bool { return slices.ContainsFunc(s.Calls, AggregateCall.SeesOrder) }

// SeesOrder reports whether the call's result may depend on the order of its rows.
func (c AggregateCall) SeesOrder() bool {
	return c.Fn.Traits.Has(function.Ordered) || c.Fn.Kind == function.AnyValue
}

// HasEmptyGroup reports whether there is a result row even for an input with no rows.
func (s AggregateSpec) HasEmptyGroup() bool {
	return len(s.Keys) == 0 || slices.ContainsFunc(s.Sets, ColSet.IsEmpty)
}

// Map implements Rel.
func (a *Aggregate) Map(m Mapping) Rel {
	input := m.input(a.Input)
	spec := AggregateSpec{Keys: m.columns(a.Keys), Sorted: a.Sorted, Implied: a.Implied}
	for _, call := range a.Calls {
		spec.Calls = append(spec.Calls, m.call(call))
	}
	for _, set := range a.Sets {
		spec.Sets = append(spec.Sets, SetOf(m.columns(set.Pick(a.Keys))...))
	}
	spec.SetIndex = m.column(a.SetIndex)
	return NewAggregate(spec, input)
}

func (m Mapping) call(c AggregateCall) AggregateCall {
	c.Col, c.Args, c.Where, c.Order = m.column(c.Col), m.exprs(c.Args), m.exprs(c.Where), m.sortKeys(c.Order)
	return c
}

// Describe implements Rel.
func (a *Aggregate) Describe(names *Names) (op, detail string) {
	if a.Sorted {
		op = "Sorted"
	}
	if a.IsDistinct() {
		return op + "Distinct", names.columns(a.Keys)
	}
	detail = slice.Join(a.Calls, ", ", func(call AggregateCall) string { return names.as(names.call(call), call.Col) })
	if a.Sets != nil {
		sets := slice.Join(a.Sets, ", ", func(set ColSet) string { return "(" + names.columns(set.Pick(a.Keys)) + ")" })
		detail += " BY " + names.as("SETS("+sets+")", a.SetIndex)
	} else if len(a.Keys) > 0 {
		detail += " BY " + names.columns(a.Keys)
	}
	return op + "Aggregate", strings.TrimSpace(detail)
}

func (n *Names) call(c AggregateCall) string {
	args := slice.Join(c.Args, ", ", n.Expr)
	if len(c.Args) == 0 {
		args = "*"
	}
	if c.Distinct {
		args = "DISTINCT " + args
	}
	if len(c.Order) > 0 {
		args += " ORDER BY " + n.sortKeys(c.Order)
	}
	text := c.Fn.Name + "(" + args + ")"
	if len(c.Where) > 0 {
		text += " FILTER (WHERE " + n.Conjuncts(c.Where) + ")"
	}
	return text
}
