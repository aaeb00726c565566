package substrait

import (
	pb "github.com/substrait-io/substrait-protobuf/go/substraitpb"

	"github.com/rellab-db/rellab/function"
	rb "github.com/rellab-db/rellab/relbuilder"
)

func (i *importer) expressions(exprs []*pb.Expression, row []string) []rb.Expr {
	all := make([]rb.Expr, len(exprs))
	for position, x := range exprs {
		all[position] = i.expression(x, row)
	}
	return all
}

func operands(exprs []rb.Expr) []rb.Operand {
	all := make([]rb.Operand, len(exprs))
	for position, x := range exprs {
		all[position] = x
	}
	return all
}

func (i *importer) expression(x *pb.Expression, row []string) rb.Expr {
	switch kind := x.GetRexType().(type) {
	case *pb.Expression_Literal_:
		return i.literal(kind.Literal)
	case *pb.Expression_Selection:
		return i.selection(kind.Selection, row)
	case *pb.Expression_ScalarFunction_:
		return i.call(kind.ScalarFunction, row, unmodified)
	case *pb.Expression_ExecutionContextVariable_:
		return i.variable(kind.ExecutionContextVariable)
	case *pb.Expression_WindowFunction_:
		return i.window(kind.WindowFunction, row)
	case *pb.Expression_Cast_:
		input, to := i.expression(kind.Cast.GetInput(), row), kind.Cast.GetType()
		switch {
		case kind.Cast.GetFailureBehavior() != pb.Expression_Cast_FAILURE_BEHAVIOR_RETURN_NULL:
			return i.cast(input, to)
		case i.isDataFusions():
			return rb.Call("try", i.cast(input, to))
		}
		return input.TryCast(i.typeOf(to))
	case *pb.Expression_IfThen_:
		var choice rb.Cases
		clauses := kind.IfThen.GetIfs()
		if len(clauses) > 1 && clauses[0].GetThen() == nil && i.isDataFusions() { // It is the value that the others are compared with.
			choice, clauses = rb.Case(i.expression(clauses[0].GetIf(), row)), clauses[1:]
		}
		for _, clause := range clauses {
			choice = choice.When(i.expression(clause.GetIf(), row), i.expression(clause.GetThen(), row))
		}
		return choice.Else(i.orNull(kind.IfThen.GetElse(), row))
	case *pb.Expression_SwitchExpression_:
		choice := rb.Case(i.expression(kind.SwitchExpression.GetMatch(), row))
		for _, clause := range kind.SwitchExpression.GetIfs() {
			choice = choice.When(i.literal(clause.GetIf()), i.expression(clause.GetThen(), row))
		}
		return choice.Else(i.orNull(kind.SwitchExpression.GetElse(), row))
	case *pb.Expression_SingularOrList_:
		return i.expression(kind.SingularOrList.GetValue(), row).In(operands(i.expressions(kind.SingularOrList.GetOptions(), row))...)
	case *pb.Expression_Subquery_:
		return i.subquery(kind.Subquery, row)
	case *pb.Expression_Nested_:
		if list := kind.Nested.GetList(); list != nil {
			return rb.List(operands(i.expressions(list.GetValues(), row))...)
		}
	}
	i.refuse("the expression " + chosen(x))
	return rb.Lit(nil)
}

func (i *importer) orNull(x *pb.Expression, row []string) rb.Expr {
	if x == nil {
		return rb.Lit(nil)
	}
	return i.expression(x, row)
}

func (i *importer) literal(l *pb.Expression_Literal) rb.Expr {
	if l.GetList() == nil {
		return rb.Lit(i.value(l))
	}
	var items []rb.Operand
	for _, item := range l.GetList().GetValues() {
		items = append(items, i.literal(item))
	}
	return rb.List(items...)
}

func (i *importer) selection(s *pb.Expression_FieldReference, row []string) rb.Expr {
	field := s.GetDirectReference().GetStructField()
	if field == nil || field.GetChild() != nil || s.GetExpression() != nil || s.GetLambdaParameterReference() != nil {
		i.refuse("a reference to anything but a whole column")
	}
	if outer := s.GetOuterReference(); outer.GetRelReference() > 0 {
		row = i.anchors[outer.GetRelReference()]
	} else if outer != nil {
		steps := int(outer.GetStepsOut()) //nolint:staticcheck // Most plans have it.
		row = nil
		if 0 < steps && steps <= len(i.around) {
			row = i.around[len(i.around)-steps]
		}
	}
	return rb.Col(i.at(row, field.GetField()))
}

func (i *importer) subquery(s *pb.Expression_Subquery, row []string) rb.Expr {
	inner := func(r *pb.Rel) rb.Rel {
		i.around = append(i.around, row)
		read := i.relation(r)
		i.around = i.around[:len(i.around)-1]
		return i.selecting(read.Rel, references(read.names)).Rel
	}
	switch kind := s.GetSubqueryType().(type) {
	case *pb.Expression_Subquery_Scalar_:
		return rb.Scalar(inner(kind.Scalar.GetInput()))
	case *pb.Expression_Subquery_InPredicate_:
		needles := i.expressions(kind.InPredicate.GetNeedles(), row)
		if len(needles) != 1 {
			needles = []rb.Expr{rb.Row(operands(needles)...)}
		}
		return needles[0].Any(rb.Equal, inner(kind.InPredicate.GetHaystack()))
	case *pb.Expression_Subquery_SetPredicate_:
		if kind.SetPredicate.GetPredicateOp() == pb.Expression_Subquery_SetPredicate_PREDICATE_OP_EXISTS {
			return rb.Exists(inner(kind.SetPredicate.GetTuples()))
		}
	case *pb.Expression_Subquery_SetComparison_:
		c := kind.SetComparison
		left, right := i.expression(c.GetLeft(), row), inner(c.GetRight())
		switch op, known := setComparisons[c.GetComparisonOp()]; {
		case known && c.GetReductionOp() == pb.Expression_Subquery_SetComparison_REDUCTION_OP_ANY:
			return left.Any(rb.Comparison(op), right)
		case known && c.GetReductionOp() == pb.Expression_Subquery_SetComparison_REDUCTION_OP_ALL:
			return left.All(rb.Comparison(op), right)
		}
	}
	i.refuse("this kind of subquery " + chosen(s))
	return rb.Lit(nil)
}

var setComparisons = map[pb.Expression_Subquery_SetComparison_ComparisonOp]function.Op{
	pb.Expression_Subquery_SetComparison_COMPARISON_OP_EQ: function.OpEq, pb.Expression_Subquery_SetComparison_COMPARISON_OP_NE: function.OpNe,
	pb.Expression_Subquery_SetComparison_COMPARISON_OP_LT: function.OpLt, pb.Expression_Subquery_SetComparison_COMPARISON_OP_LE: function.OpLe,
	pb.Expression_Subquery_SetComparison_COMPARISON_OP_GT: function.OpGt, pb.Expression_Subquery_SetComparison_COMPARISON_OP_GE: function.OpGe,
}

// cast converts a value to a type. DataFusion truncates where rellab rounds to an integer.
func (i *importer) cast(value rb.Expr, to *pb.Type) rb.Expr {
	if i.isDataFusions() {
		if t := i.typeOf(to); t != t.Unmodified() {
			i.refuse("DataFusion's cast to " + t.String())
		}
		return value.TruncatingCast(i.typeOf(to))
	}
	return value.Cast(i.typeOf(to))
}

// variable reads the clock, whose time zone is UTC.
func (i *importer) variable(v *pb.Expression_ExecutionContextVariable) rb.Expr {
	switch {
	case v.GetCurrentTimestamp() != nil:
		return i.cast(rb.Call("now"), &pb.Type{Kind: &pb.Type_PrecisionTimestampTz{PrecisionTimestampTz: v.GetCurrentTimestamp()}})
	case v.GetCurrentDate() != nil:
		return rb.Call("current_date")
	case v.GetCurrentTimezone() == nil:
		i.refuse("the variable " + chosen(v))
	}
	return rb.Lit(utc.Value)
}

// measured is what the messages of aggregate and window functions share.
type measured interface {
	invocation
	GetPhase() pb.AggregationPhase
	GetInvocation() pb.AggregateFunction_AggregationInvocation
}

func (i *importer) aggregateCall(m measured, row []string, modify func(rb.Expr) rb.Expr) rb.Expr {
	if phase := m.GetPhase(); phase != pb.AggregationPhase_AGGREGATION_PHASE_UNSPECIFIED && phase != pb.AggregationPhase_AGGREGATION_PHASE_INITIAL_TO_RESULT {
		i.refuse("an aggregate in the phase " + phase.String())
	}
	return i.call(m, row, func(call rb.Expr) rb.Expr {
		if m.GetInvocation() == pb.AggregateFunction_AGGREGATION_INVOCATION_DISTINCT {
			call = call.Distinct()
		}
		return modify(call)
	})
}

func (i *importer) window(w *pb.Expression_WindowFunction, row []string) rb.Expr {
	frame := rb.Rows
	if w.GetBoundsType() == pb.Expression_WindowFunction_BOUNDS_TYPE_RANGE {
		frame = rb.Range
	}
	window := rb.Window{
		PartitionBy: i.expressions(w.GetPartitions(), row), OrderBy: i.sortKeys(w.GetSorts(), row),
		Frame: frame(i.bound(w.GetLowerBound(), rb.UnboundedPreceding), i.bound(w.GetUpperBound(), rb.UnboundedFollowing)),
	}
	return i.aggregateCall(w, row, func(call rb.Expr) rb.Expr { return call.Over(window) })
}

func (i *importer) bound(bound *pb.Expression_WindowFunction_Bound, unbounded rb.Bound) rb.Bound {
	offset := func(x *pb.Expression, old int64) rb.Expr {
		if x == nil {
			return rb.Lit(old)
		}
		return i.expression(x, nil)
	}
	switch kind := bound.GetKind().(type) {
	case *pb.Expression_WindowFunction_Bound_CurrentRow_:
		return rb.CurrentRow
	case *pb.Expression_WindowFunction_Bound_Preceding_:
		return rb.Preceding(offset(kind.Preceding.GetOffsetExpr(), kind.Preceding.GetOffset())) //nolint:staticcheck // Most plans have it.
	case *pb.Expression_WindowFunction_Bound_Following_:
		return rb.Following(offset(kind.Following.GetOffsetExpr(), kind.Following.GetOffset())) //nolint:staticcheck // Most plans have it.
	}
	return unbounded
}
