package substrait

import (
	"slices"

	pb "github.com/substrait-io/substrait-protobuf/go/substraitpb"

	. "github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/vector"
)

var joinTypes = map[JoinKind]pb.JoinRel_JoinType{
	InnerJoin: pb.JoinRel_JOIN_TYPE_INNER, LeftJoin: pb.JoinRel_JOIN_TYPE_LEFT, RightJoin: pb.JoinRel_JOIN_TYPE_RIGHT,
	FullJoin: pb.JoinRel_JOIN_TYPE_OUTER, SemiJoin: pb.JoinRel_JOIN_TYPE_LEFT_SEMI, AntiJoin: pb.JoinRel_JOIN_TYPE_LEFT_ANTI,
	SingleJoin: pb.JoinRel_JOIN_TYPE_LEFT_SINGLE, MarkJoin: pb.JoinRel_JOIN_TYPE_LEFT_MARK,
}

func (e *exporter) join(j *Join) written {
	left := e.relation(j.Left)
	if output := j.Right.Props().Output; j.Kind == MarkJoin {
		return e.extend(left, []*Column{j.Mark}, []*pb.Expression{e.mark(j, layoutOf(left.columns))})
	} else if j.Kind == SingleJoin && len(output) == 1 && len(j.On) == 0 {
		scalar := &pb.Expression_Subquery_Scalar{Input: e.subquery(j.Right, output[0], layoutOf(left.columns))}
		return e.extend(left, output, []*pb.Expression{subquery(&pb.Expression_Subquery{SubqueryType: &pb.Expression_Subquery_Scalar_{Scalar: scalar}})})
	}
	e.anchors++
	anchor := e.anchors
	e.around = append(e.around, outerRow{layoutOf(left.columns), anchor})
	right := e.relation(j.Right)
	e.around = e.around[:len(e.around)-1]

	result, on := written{new(pb.Rel), left.columns}, e.condition(j.On, layoutOf(left.columns, right.columns))
	if j.Kind.OutputsRight() {
		result.columns = slices.Concat(left.columns, right.columns)
	}
	if j.Kind == RightJoin || j.Kind == FullJoin {
		e.makeNullable(left.columns)
	}
	if j.Kind == LeftJoin || j.Kind == FullJoin || j.Kind == SingleJoin {
		e.makeNullable(right.columns)
	}
	switch {
	case j.IsDependent():
		result.RelType = &pb.Rel_LateralJoin{LateralJoin: &pb.LateralJoinRel{
			Common: &pb.RelCommon{RelAnchor: &anchor}, Left: left.Rel, Right: right.Rel, Expression: on, Type: joinTypes[j.Kind],
		}}
	case j.Kind == InnerJoin && len(j.On) == 0:
		result.RelType = &pb.Rel_Cross{Cross: &pb.CrossRel{Left: left.Rel, Right: right.Rel}}
	default:
		result.RelType = &pb.Rel_Join{Join: &pb.JoinRel{Left: left.Rel, Right: right.Rel, Expression: on, Type: joinTypes[j.Kind]}}
	}
	return result
}

// mark writes a mark join as EXISTS or IN, on whose NULLs engines agree better than on a mark join's.
func (e *exporter) mark(j *Join, row layout) *pb.Expression {
	matches := Where(j.Right, j.On)
	if len(j.Test) == 0 {
		exists := &pb.Expression_Subquery_SetPredicate{PredicateOp: pb.Expression_Subquery_SetPredicate_PREDICATE_OP_EXISTS, Tuples: e.subquery(matches, True, row)}
		return e.typed(subquery(&pb.Expression_Subquery{SubqueryType: &pb.Expression_Subquery_SetPredicate_{SetPredicate: exists}}), true)
	}
	member, ok := j.Test.AsMembership(j.Left.Props().Cols, j.Right.Props().Cols)
	if !ok { // The OR of any test is whether TRUE is among its results.
		member = Equality{Left: True, Right: And(j.Test...)}
	}
	sides := e.alike([]Expr{member.Left, member.Right})
	in := &pb.Expression_Subquery_InPredicate{Needles: e.expressions(sides[:1], row), Haystack: e.subquery(matches, sides[1], row)}
	return subquery(&pb.Expression_Subquery{SubqueryType: &pb.Expression_Subquery_InPredicate_{InPredicate: in}})
}

// subquery returns a relation with one value for each row of r, which may read a row around it.
func (e *exporter) subquery(r Rel, value Expr, around layout) *pb.Rel {
	e.around = append(e.around, outerRow{layout: around})
	defer func() { e.around = e.around[:len(e.around)-1] }()
	return e.project(e.relation(r), []Item{{Col: e.ids.New("", "value", vector.Null), Expr: value}}).Rel
}

func subquery(s *pb.Expression_Subquery) *pb.Expression {
	return &pb.Expression{RexType: &pb.Expression_Subquery_{Subquery: s}}
}

// reference reads a column of the row at hand, or else of one around it.
func (e *exporter) reference(c *Column, row layout) *pb.Expression {
	out := &pb.Expression_FieldReference{RootType: &pb.Expression_FieldReference_RootReference_{RootReference: new(pb.Expression_FieldReference_RootReference)}}
	position, found := row[c.ID]
	for i, steps := len(e.around)-1, uint32(0); !found && i >= 0; i-- {
		outer := new(pb.Expression_FieldReference_OuterReference)
		if anchor := e.around[i].anchor; anchor > 0 {
			outer.OuterReferenceType = &pb.Expression_FieldReference_OuterReference_RelReference{RelReference: anchor}
		} else {
			steps++
			outer.OuterReferenceType = &pb.Expression_FieldReference_OuterReference_StepsOut{StepsOut: steps} //nolint:staticcheck // Engines read only this.
		}
		position, found = e.around[i].layout[c.ID]
		out.RootType = &pb.Expression_FieldReference_OuterReference_{OuterReference: outer}
	}
	if !found {
		e.refuse("a plan that reads the unknown column " + c.String())
	}
	out.ReferenceType = &pb.Expression_FieldReference_DirectReference{DirectReference: fieldAt(position)}
	return e.typed(&pb.Expression{RexType: &pb.Expression_Selection{Selection: out}}, e.requiredColumns[c.ID])
}

func fieldAt(position int32) *pb.Expression_ReferenceSegment {
	return &pb.Expression_ReferenceSegment{ReferenceType: &pb.Expression_ReferenceSegment_StructField_{StructField: &pb.Expression_ReferenceSegment_StructField{Field: position}}}
}
