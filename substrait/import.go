package substrait

import (
	"cmp"
	"fmt"
	"slices"

	pb "github.com/substrait-io/substrait-protobuf/go/substraitpb"
	"google.golang.org/protobuf/proto"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/catalog"
	rb "github.com/rellab-db/rellab/relbuilder"
	"github.com/rellab-db/rellab/vector"
)

// Import returns the root of a plan as a relation. Its tables, and their columns, are found by
// name in the builder's catalog. An error comes out when the relation is used.
func Import(b *rb.Builder, plan *pb.Plan) rb.Rel {
	i := &importer{builder: b, plan: plan, functions: make(map[uint32]declared), shared: make(map[int32]*relation), anchors: make(map[uint32][]string)}
	i.declareFunctions()
	roots := slices.DeleteFunc(slices.Clone(plan.GetRelations()), func(r *pb.PlanRel) bool { return r.GetRoot() == nil })
	if len(roots) != 1 {
		return b.Failed(fmt.Errorf("substrait: the plan has %d roots, and needs one", len(roots)))
	}
	root := i.relation(roots[0].GetRoot().GetInput())
	if i.err != nil {
		return b.Failed(i.err)
	}
	result, names := root.Project(references(root.names)...), nameList(roots[0].GetRoot().GetNames())
	if len(names) == len(root.names) {
		return result.As("", names...)
	}
	// The names of a struct's fields follow its own.
	built, err := result.Build()
	if err != nil {
		return b.Failed(err)
	}
	schema := schemaOf(algebra.Fields(built.Props().Output), func(int) bool { return false })
	if len(names) != len(schema.GetNames()) {
		return b.Failed(fmt.Errorf("substrait: the root has %d names, and needs %d", len(names), len(schema.GetNames())))
	}
	return result.Conform(i.fields(schema.GetStruct().GetTypes(), &names)...)
}

// importer gives each column a name of its own, by which the builder finds it at any depth.
type importer struct {
	builder   *rb.Builder
	plan      *pb.Plan
	functions map[uint32]declared
	// shared has the relations that others refer to. One that is being read is nil.
	shared map[int32]*relation
	// around has the rows around each enclosing subquery, and anchors those that go by number.
	around  [][]string
	anchors map[uint32][]string
	columns int
	err     error
}

// declareFunctions finds the extension of each function. A plan that lists none has its functions read by their names.
func (i *importer) declareFunctions() {
	urns := make(map[uint32]string)
	for _, urn := range i.plan.GetExtensionUrns() {
		urns[urn.GetExtensionUrnAnchor()] = urn.GetUrn()
	}
	for _, extension := range i.plan.GetExtensions() {
		if f := extension.GetExtensionFunction(); f != nil {
			urn, listed := urns[f.GetExtensionUrnReference()]
			if !listed && len(urns) > 0 && !i.isDataFusions() {
				i.malformed("the function %s is of the extension %d, which the plan does not list", f.GetName(), f.GetExtensionUrnReference())
			}
			i.functions[f.GetFunctionAnchor()] = declared{f.GetName(), urn}
		}
	}
}

// relation is a relation with the names of Substrait's columns. It may have other columns too.
type relation struct {
	rb.Rel
	names []string
}

func (i *importer) refuse(feature string) {
	i.err = cmp.Or(i.err, fmt.Errorf("substrait: %s is not supported", feature))
}

func (i *importer) malformed(format string, args ...any) {
	i.err = cmp.Or(i.err, fmt.Errorf("substrait: "+format, args...))
}

// chosen returns the name of the field that a message has set in its first choice.
func chosen(m proto.Message) string {
	message := m.ProtoReflect()
	if field := message.WhichOneof(message.Descriptor().Oneofs().Get(0)); field != nil {
		return string(field.Name())
	}
	return "of no kind"
}

func (i *importer) newNames(n int) []string {
	names := make([]string, n)
	for position := range names {
		i.columns++
		names[position] = fmt.Sprint("c", i.columns)
	}
	return names
}

func references(names []string) []rb.Expr {
	exprs := make([]rb.Expr, len(names))
	for position, name := range names {
		exprs[position] = rb.Col(name)
	}
	return exprs
}

// selecting returns a relation of values, under new names.
func (i *importer) selecting(from rb.Rel, values []rb.Expr) relation {
	names := i.newNames(len(values))
	items := []rb.Expr{rb.Lit(true).As(i.newNames(1)[0])} // for a relation with no columns
	if len(values) > 0 {
		items = named(values, names)
	}
	return relation{from.Project(items...), names}
}

func named(values []rb.Expr, names []string) []rb.Expr {
	items := make([]rb.Expr, len(values))
	for position, value := range values {
		items[position] = value.As(names[position])
	}
	return items
}

// relation reads an operator, and then picks the columns that it emits.
func (i *importer) relation(r *pb.Rel) relation {
	if i.err != nil {
		return relation{Rel: i.builder.Unit()}
	}
	result, common := i.operator(r)
	if emit := common.GetEmit(); emit != nil {
		var names []string
		for _, position := range emit.GetOutputMapping() {
			names = append(names, i.at(result.names, position))
		}
		result = i.selecting(result.Rel, references(names))
	}
	if anchor := common.GetRelAnchor(); anchor > 0 && r.GetLateralJoin() == nil {
		i.anchors[anchor] = result.names
	}
	return result
}

func (i *importer) at(names []string, position int32) string {
	if position < 0 || int(position) >= len(names) {
		i.malformed("there is no field %s in a row of %s", fmt.Sprint(position), fmt.Sprint(len(names)))
		return "missing"
	}
	return names[position]
}

func (i *importer) operator(r *pb.Rel) (relation, *pb.RelCommon) {
	switch kind := r.GetRelType().(type) {
	case *pb.Rel_Read:
		return i.read(kind.Read), kind.Read.GetCommon()
	case *pb.Rel_Filter:
		return i.filter(i.relation(kind.Filter.GetInput()), kind.Filter.GetCondition()), kind.Filter.GetCommon()
	case *pb.Rel_Project:
		input := i.relation(kind.Project.GetInput())
		return i.extend(input, i.expressions(kind.Project.GetExpressions(), input.names)), kind.Project.GetCommon()
	case *pb.Rel_Sort:
		input := i.relation(kind.Sort.GetInput())
		return relation{input.Sort(i.sortKeys(kind.Sort.GetSorts(), input.names)...), input.names}, kind.Sort.GetCommon()
	case *pb.Rel_Fetch:
		input := i.relation(kind.Fetch.GetInput())
		return relation{input.SortLimit(i.count(kind.Fetch.GetOffsetExpr(), 0), i.count(kind.Fetch.GetCountExpr(), -1)), input.names}, kind.Fetch.GetCommon()
	case *pb.Rel_Aggregate:
		return i.aggregation(kind.Aggregate), kind.Aggregate.GetCommon()
	case *pb.Rel_Cross:
		return i.join(&pb.JoinRel{Left: kind.Cross.GetLeft(), Right: kind.Cross.GetRight(), Type: pb.JoinRel_JOIN_TYPE_INNER}, 0), kind.Cross.GetCommon()
	case *pb.Rel_Join:
		return i.join(kind.Join, 0), kind.Join.GetCommon()
	case *pb.Rel_LateralJoin:
		j := kind.LateralJoin
		plain := &pb.JoinRel{Left: j.GetLeft(), Right: j.GetRight(), Expression: j.GetExpression(), PostJoinFilter: j.GetPostJoinFilter(), Type: j.GetType()}
		return i.join(plain, j.GetCommon().GetRelAnchor()), j.GetCommon()
	case *pb.Rel_Set:
		return i.set(kind.Set), kind.Set.GetCommon()
	case *pb.Rel_Reference:
		return i.reference(kind.Reference.GetSubtreeOrdinal()), nil
	}
	i.refuse("the relation " + chosen(r))
	return relation{Rel: i.builder.Unit()}, nil
}

func (i *importer) filter(input relation, condition *pb.Expression) relation {
	if condition == nil {
		return input
	}
	return relation{input.Filter(i.expression(condition, input.names)), input.names}
}

func (i *importer) extend(input relation, values []rb.Expr) relation {
	if len(values) == 0 {
		return input
	}
	names := i.newNames(len(values))
	return relation{input.Extend(named(values, names)...), slices.Concat(input.names, names)}
}

// count returns a constant number of rows.
func (i *importer) count(x *pb.Expression, otherwise int) int {
	if x == nil {
		return otherwise
	}
	if x.GetLiteral() == nil {
		i.refuse("a fetch whose count or offset is no literal")
		return otherwise
	}
	switch v := i.value(x.GetLiteral()); {
	case v.IsNull():
	case !v.Type.IsInteger() || v.Int() < 0:
		i.malformed("%s is no number of rows", v.SQL())
	default:
		return int(v.Int())
	}
	return otherwise
}

func (i *importer) read(read *pb.ReadRel) relation {
	schemaNames := nameList(read.GetBaseSchema().GetNames())
	fields := i.fields(read.GetBaseSchema().GetStruct().GetTypes(), &schemaNames)
	columns, table := make([]rb.Expr, len(fields)), i.builder.Unit()
	switch kind := read.GetReadType().(type) {
	case *pb.ReadRel_NamedTable_:
		var path []catalog.Name
		for _, name := range kind.NamedTable.GetNames() {
			path = append(path, catalog.Name{Text: name})
		}
		table = i.builder.ScanNamed(path...)
		for position, field := range fields {
			columns[position] = rb.ColNamed(catalog.Name{Text: field.Name}).Cast(field.Type)
		}
	case *pb.ReadRel_VirtualTable_:
		table = i.virtualTable(kind.VirtualTable, fields)
		for position := range fields {
			columns[position] = rb.Nth(position + 1)
		}
	default:
		i.refuse("a read of " + chosen(read))
	}
	result := i.filter(i.selecting(table, columns), read.GetFilter())
	if mask := read.GetProjection().GetSelect(); mask != nil {
		var names []string
		for _, item := range mask.GetStructItems() {
			names = append(names, i.at(result.names, item.GetField()))
			if item.GetChild() != nil {
				i.refuse("a projection within a column")
			}
		}
		return i.selecting(result.Rel, references(names))
	}
	return result
}

func (i *importer) virtualTable(table *pb.ReadRel_VirtualTable, fields []vector.Field) rb.Rel {
	row := func(cell func(position int) rb.Expr) rb.Operand {
		var cells []rb.Operand
		for position, field := range fields {
			cells = append(cells, cell(position).Cast(field.Type))
		}
		return rb.Row(append(cells, true)...) // There may be no fields.
	}
	if len(table.GetExpressions()) == 0 {
		return i.builder.Values(row(func(int) rb.Expr { return rb.Lit(nil) })).Limit(0)
	}
	var rows []rb.Operand
	for _, cells := range table.GetExpressions() {
		if len(cells.GetFields()) != len(fields) {
			i.malformed("a row of a virtual table has %s fields, not %s", fmt.Sprint(len(cells.GetFields())), fmt.Sprint(len(fields)))
			return i.builder.Unit()
		}
		rows = append(rows, row(func(position int) rb.Expr { return i.expression(cells.GetFields()[position], nil) }))
	}
	return i.builder.Values(rows...)
}

func (i *importer) reference(ordinal int32) relation {
	shared, known := i.shared[ordinal]
	if known && shared == nil || ordinal < 0 || int(ordinal) >= len(i.plan.GetRelations()) {
		i.malformed("the reference to relation %s leads nowhere, or in a circle", fmt.Sprint(ordinal))
		return relation{Rel: i.builder.Unit()}
	}
	if !known {
		i.shared[ordinal] = nil
		target := i.plan.GetRelations()[ordinal]
		body := i.relation(cmp.Or(target.GetRel(), target.GetRoot().GetInput()))
		shared = &relation{body.Shared(fmt.Sprint("relation", ordinal)), body.names}
		i.shared[ordinal] = shared
	}
	return i.selecting(shared.Rel, references(shared.names))
}
