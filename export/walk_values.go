package export

import (
	"errors"
	"slices"
	"strings"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/function"
	"github.com/rellab-db/rellab/vector"
)

func (w *walker) values(exprs []algebra.Expr) []string {
	texts := make([]string, len(exprs))
	for i, e := range exprs {
		texts[i] = w.value(e)
	}
	return texts
}

func (w *walker) value(e algebra.Expr) string {
	switch e := e.(type) {
	case *algebra.Column:
		return w.column(w.labelOf(e))
	case *algebra.Literal:
		return w.constantValue(e.Value, true)
	}
	c := e.(*algebra.Call)
	if c.Type().Kind == vector.KindStruct && c.Fn.Name == "row" {
		return w.structOf(c.Type(), w.values(c.Args))
	}
	// A number needs no type beside a value that lends it one, or where only its size matters.
	typed := c.Fn.Op > function.OpIn && !slices.ContainsFunc(c.Args, func(arg algebra.Expr) bool {
		return !isConstant(arg) && arg.Type() == c.Type()
	}) || c.Fn.Op == function.OpCall && c.Type().IsNumeric() && slices.Contains(c.Fn.Params, c.Type())
	args, isCompared := c.Args, (c.Fn.Op.IsComparison() || c.Fn.Op == function.OpIn) && !c.Cols().IsEmpty()
	_, isProgram := w.notation.(*golang)
	if !isProgram {
		args = withoutImpliedCasts(c)
	}
	return w.call(c, func(arg algebra.Expr) string {
		literal, ok := arg.(*algebra.Literal)
		switch {
		case !ok:
			return w.value(args[slices.Index(c.Args, arg)])
		case !isProgram && (isCompared || literal.Type() == vector.Double && !typed && isArithmetic(c)):
			return w.constantValue(withFewestDigits(literal.Value), typed)
		}
		return w.constantValue(literal.Value, typed)
	})
}

func isConstant(e algebra.Expr) bool {
	_, ok := e.(*algebra.Literal)
	return ok
}

func isColumn(e algebra.Expr) bool {
	_, ok := e.(*algebra.Column)
	return ok
}

func isArithmetic(e algebra.Expr) bool {
	_, level := infixOf(e)
	return level == sumLevel || level == productLevel
}

// withoutImpliedCasts returns the arguments of a call, without the casts to DOUBLE that the builder puts in again.
// It does so for an exact number that is compared with a double, or that is part of a division.
func withoutImpliedCasts(c *algebra.Call) []algebra.Expr {
	args := slices.Clone(c.Args)
	if len(args) != 2 {
		return args
	}
	for i := range args {
		cast, other := algebra.As(args[i], function.OpCast), args[1-i]
		if cast == nil || cast.Type() != vector.Double || !cast.Args[0].Type().IsExact() || !isColumn(cast.Args[0]) {
			continue
		}
		if other.Type() == vector.Double && c.Fn.Op.IsComparison() && !isConstant(other) || c.Fn.Op == function.OpDivide {
			args[i] = cast.Args[0]
		}
	}
	return args
}

// withFewestDigits returns a number as a person would write it where its type does not matter: 10 for 10.00, and for the double 10.
func withFewestDigits(v vector.Value) vector.Value {
	const exactInDouble = 15
	if v.IsNull() || v.Type != vector.Double && v.Type.Kind != vector.KindDecimal {
		return v
	}
	text := v.String()
	if strings.Contains(text, ".") {
		text = strings.TrimRight(text, "0")
	}
	whole, fraction, _ := strings.Cut(text, ".")
	if len(text) > exactInDouble || strings.ContainsAny(text, "eIN") || text == "-0" {
		return v
	}
	short, err := vector.Parse(vector.Decimal(len(whole)+len(fraction), len(fraction)), strings.TrimSuffix(text, "."))
	if err != nil {
		return v
	}
	return short
}

// constantValue writes a number with its type only if that matters, and is not the one that its digits imply.
func (w *walker) constantValue(v vector.Value, typeMatters bool) string {
	t := v.Type
	switch {
	case v.IsNull():
		return w.null(t)
	case t.IsNested():
		items := make([]string, len(v.Items()))
		for i, item := range v.Items() {
			items[i] = w.constantValue(item, true)
		}
		if t.Kind == vector.KindStruct {
			return w.structOf(t, items)
		}
		list := w.function("list_value", items)
		cast, _ := function.Cast(t, t)
		return w.call(algebra.NewCall(cast, algebra.True), func(algebra.Expr) string { return list })
	case t.IsFloat():
		return w.literal(v, t == vector.Real || v.SQL() != v.String() && v.SQL() != v.String()+"e0")
	case t.IsExact():
		return w.literal(v, typeMatters && t != vector.Integer && t.Scale == 0)
	}
	return w.literal(v, t != vector.Text && t != vector.Boolean)
}

func (w *walker) structOf(t vector.Type, values []string) string {
	for i, field := range t.Fields() {
		values[i] = w.named(values[i], field.Name)
	}
	return w.function("struct", values)
}

func (w *walker) sortKeys(keys []algebra.SortKey) []string {
	texts := make([]string, len(keys))
	for i, key := range keys {
		texts[i] = w.sortKey(w.value(key.Col), key)
	}
	return texts
}

func (w *walker) aggregateCall(c algebra.AggregateCall) string {
	return w.aggregate(c.Fn.Name, w.values(c.Args), c.Distinct, w.sortKeys(c.Order), w.condition(c.Where))
}

func (w *walker) aggregation(a *algebra.Aggregate) written {
	output := a.Props().Output
	if a.IsDistinct() {
		return written{w.distinct(w.keeping(w.relation(a.Input), a.Keys).text), output}
	}
	leave := func() {}
	if len(a.Keys) == 0 && a.Props().IsClosed() {
		leave = w.enter(a.Input)
	}
	input := w.relation(w.withoutImpliedDistinct(a.Input))
	leave()
	keys := w.values(algebra.Exprs(a.Keys))
	var results []string
	for _, call := range a.Calls {
		results = append(results, w.named(w.aggregateCall(call), w.define(call.Col)))
	}
	if len(output) == 0 {
		results = append(results, w.named(w.aggregate("count", nil, false, nil, ""), unique(w.uses, "count")))
	}
	if a.Sets == nil {
		return exactIf(true, w.group(keys, nil, results, input.text), output)
	}
	// The index of a set follows from which keys it lacks.
	indexes, grouping := make(map[int64]int), w.value(&algebra.Literal{Value: vector.IntValue(vector.Integer, 0)})
	for i, set := range a.Sets {
		var lacking int64
		for _, key := range a.Keys {
			lacking = lacking<<1 | vector.Bit(!set.Has(key.ID))
		}
		indexes[lacking] = i
	}
	if len(keys) > 0 {
		grouping = w.function("grouping", keys)
	}
	results = append(results, w.named(w.choose(grouping, indexes), w.define(a.SetIndex)))
	return w.keeping(written{text: w.group(nil, w.groupingSets(a), results, input.text)}, output)
}

func (w *walker) groupingSets(a *algebra.Aggregate) [][]string {
	sets := make([][]string, len(a.Sets))
	for i, set := range a.Sets {
		sets[i] = w.values(algebra.Exprs(set.Pick(a.Keys)))
	}
	return sets
}

func (w *walker) window(r *algebra.Window) written {
	input, items := w.relation(r.Input), []string{w.star()}
	if len(r.Input.Props().Output) == 0 {
		items = nil
	}
	for _, call := range r.Calls {
		var text, start, end string
		if call.Window != nil {
			text = w.function(call.Window.Name, w.values(call.Args))
		} else {
			text = w.aggregateCall(call.AggregateCall)
		}
		if call.Frame != algebra.DefaultFrame {
			start, end = w.frameBound(call.Frame.Start), w.frameBound(call.Frame.End)
		}
		text = w.over(text, w.values(algebra.Exprs(r.Partition)), w.sortKeys(r.Order), call.Frame, start, end)
		items = append(items, w.named(text, w.define(call.Col)))
	}
	return exactIf(input.columns != nil, w.project(items, input.text), r.Props().Output)
}

func (w *walker) frameBound(bound algebra.FrameBound) string {
	if bound.Offset == nil {
		return w.bound(bound.Kind, "")
	}
	distance, ok := bound.Distance()
	if !ok {
		w.err = errors.New("a window frame whose offset is no constant has no notation")
		return ""
	}
	return w.bound(bound.Kind, w.constantValue(distance, false))
}
