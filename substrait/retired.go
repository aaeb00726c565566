package substrait

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	pb "github.com/substrait-io/substrait-protobuf/go/substraitpb"
	"github.com/substrait-io/substrait-protobuf/go/substraitpb/extensions"
	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/descriptorpb"

	"github.com/rellab-db/rellab/vector"
)

// retired has the fields that Substrait has removed, and that most engines still write or read.
var retired = map[string][]*descriptorpb.FieldDescriptorProto{
	"substrait.Plan":                  {messages("extension_uris", 1, "Plan.URI")},
	"substrait.FetchRel":              {number("offset", 3), number("count", 4)},
	"substrait.AggregateRel.Grouping": {messages("grouping_expressions", 1, "Expression")},
	"substrait.ReadRel.VirtualTable":  {messages("values", 1, "Expression.Literal.Struct")},
	"substrait.Type":                  {message("timestamp", 14, "Type.Date"), message("time", 17, "Type.Date"), message("timestamp_tz", 29, "Type.Date")},
	"substrait.Expression.Literal":    {number("timestamp", 14), number("time", 17), number("timestamp_tz", 27)},

	"substrait.Expression.Literal.IntervalDayToSecond":                       {number("microseconds", 3)},
	"substrait.Expression.ScalarFunction":                                    {messages("args", 2, "Expression")},
	"substrait.Expression.WindowFunction":                                    {messages("args", 8, "Expression")},
	"substrait.AggregateFunction":                                            {messages("args", 2, "Expression")},
	"substrait.extensions.SimpleExtensionDeclaration.ExtensionFunction":      {number("extension_uri_reference", 1)},
	"substrait.extensions.SimpleExtensionDeclaration.ExtensionType":          {number("extension_uri_reference", 1)},
	"substrait.extensions.SimpleExtensionDeclaration.ExtensionTypeVariation": {number("extension_uri_reference", 1)},
}

func field(name string, tag int32, t descriptorpb.FieldDescriptorProto_Type) *descriptorpb.FieldDescriptorProto {
	return &descriptorpb.FieldDescriptorProto{Name: &name, Number: &tag, Type: &t, Label: descriptorpb.FieldDescriptorProto_LABEL_OPTIONAL.Enum()}
}

func number(name string, tag int32) *descriptorpb.FieldDescriptorProto {
	return field(name, tag, descriptorpb.FieldDescriptorProto_TYPE_INT64)
}

func message(name string, tag int32, typeName string) *descriptorpb.FieldDescriptorProto {
	f := field(name, tag, descriptorpb.FieldDescriptorProto_TYPE_MESSAGE)
	f.TypeName = new(".substrait." + typeName)
	return f
}

func messages(name string, tag int32, typeName string) *descriptorpb.FieldDescriptorProto {
	f := message(name, tag, typeName)
	f.Label = descriptorpb.FieldDescriptorProto_LABEL_REPEATED.Enum()
	return f
}

// addRetired says in the retired fields of a message what it says in today's.
func addRetired(m proto.Message) (err error) {
	addNumber := func(to proto.Message, tag protowire.Number, x int64) {
		to.ProtoReflect().SetUnknown(protowire.AppendVarint(protowire.AppendTag(to.ProtoReflect().GetUnknown(), tag, protowire.VarintType), uint64(x)))
	}
	addMessage := func(to proto.Message, tag protowire.Number, inner proto.Message) {
		data, marshalErr := proto.Marshal(inner)
		to.ProtoReflect().SetUnknown(protowire.AppendBytes(protowire.AppendTag(to.ProtoReflect().GetUnknown(), tag, protowire.BytesType), data))
		err = errors.Join(err, marshalErr)
	}
	switch m := m.(type) {
	case *pb.Plan:
		for _, urn := range m.GetExtensionUrns() { // An anchor and a text, then as now.
			uri := urn.GetUrn()
			if file, ok := strings.CutPrefix(uri, standardPrefix); ok {
				uri = "https://github.com/substrait-io/substrait/blob/main/extensions/" + file + ".yaml"
			}
			addMessage(m, 1, &extensions.SimpleExtensionURN{ExtensionUrnAnchor: urn.GetExtensionUrnAnchor(), Urn: uri})
		}
	case *extensions.SimpleExtensionDeclaration_ExtensionFunction:
		addNumber(m, 1, int64(m.GetExtensionUrnReference()))
	case *pb.FetchRel:
		addNumber(m, 3, m.GetOffsetExpr().GetLiteral().GetI64())
		if m.GetCountExpr() == nil {
			addNumber(m, 4, -1)
		} else {
			addNumber(m, 4, m.GetCountExpr().GetLiteral().GetI64())
		}
	case *pb.AggregateRel:
		for _, grouping := range m.GetGroupings() {
			for _, key := range grouping.GetExpressionReferences() {
				if int(key) < len(m.GetGroupingExpressions()) {
					addMessage(grouping, 1, m.GetGroupingExpressions()[key])
				}
			}
		}
	case *pb.ReadRel_VirtualTable:
		for _, row := range m.GetExpressions() {
			// What is no literal goes as a literal of no kind, which an engine refuses.
			literals := new(pb.Expression_Literal_Struct)
			for _, cell := range row.GetFields() {
				literals.Fields = append(literals.Fields, cell.GetLiteral())
			}
			addMessage(m, 1, literals)
		}
	}
	return err
}

// oldFields are the retired fields that a message has.
type oldFields struct {
	numbers  map[protowire.Number]int64
	messages map[protowire.Number][][]byte
}

// takeRetired removes and returns the retired fields of a message. Any other unknown field is an error.
func takeRetired(m proto.Message) (old oldFields, _ error) {
	name, data := m.ProtoReflect().Descriptor().FullName(), m.ProtoReflect().GetUnknown()
	if len(data) == 0 {
		return old, nil
	}
	m.ProtoReflect().SetUnknown(nil)
	old = oldFields{make(map[protowire.Number]int64), make(map[protowire.Number][][]byte)}
	for len(data) > 0 { // Unmarshal has checked that they are well formed.
		tag, kind, size := protowire.ConsumeField(data)
		_, _, start := protowire.ConsumeTag(data)
		known := slices.ContainsFunc(retired[string(name)], func(f *descriptorpb.FieldDescriptorProto) bool {
			return f.GetNumber() == int32(tag) && f.GetName() != "args"
		})
		switch {
		case known && kind == protowire.VarintType:
			x, _ := protowire.ConsumeVarint(data[start:])
			old.numbers[tag] = int64(x)
		case known && kind == protowire.BytesType:
			inner, _ := protowire.ConsumeBytes(data[start:])
			old.messages[tag] = append(old.messages[tag], inner)
		default:
			return old, fmt.Errorf("the field %d of %s is not supported", tag, name)
		}
		data = data[size:]
	}
	return old, nil
}

// replaceRetired moves what the retired fields of a message say into today's, unless those say it too.
func replaceRetired(m proto.Message) error {
	if a, ok := m.(*pb.AggregateRel); ok {
		if err := replaceGroupings(a); err != nil {
			return err
		}
	}
	old, err := takeRetired(m)
	switch m := m.(type) {
	case *pb.Plan:
		if len(m.ExtensionUrns) == 0 {
			err = errors.Join(err, replaceURIs(m, old.messages[1]))
		}
	case *pb.FetchRel:
		if offset, ok := old.numbers[3]; ok && m.OffsetExpr == nil {
			m.OffsetExpr = count(offset)
		}
		if limit, ok := old.numbers[4]; ok && m.CountExpr == nil && limit != -1 {
			m.CountExpr = count(limit)
		}
	case *pb.ReadRel_VirtualTable:
		if len(m.Expressions) == 0 {
			err = errors.Join(err, replaceValues(m, old.messages[1]))
		}
	case *pb.Expression_Literal_IntervalDayToSecond:
		if fraction, ok := old.numbers[3]; ok {
			m.Precision, m.Subseconds = micros, fraction
		}
	case *pb.Expression_Literal:
		for tag, x := range old.numbers {
			m.LiteralType = exportValue(vector.IntValue(retiredTimes[tag], x)).LiteralType
		}
	case *pb.Type:
		for tag := range old.messages {
			m.Kind = exportType(retiredTimes[tag], false).Kind
		}
	}
	return err
}

// retiredTimes are the types of the retired fields of literals and types.
var retiredTimes = map[protowire.Number]vector.Type{14: vector.Timestamp, 17: vector.Time, 27: vector.TimestampTZ, 29: vector.TimestampTZ}

// replaceURIs gives a plan's functions the URNs of the files that it names by their URIs.
func replaceURIs(plan *pb.Plan, uris [][]byte) error {
	listed := make(map[uint32]bool)
	for _, data := range uris {
		urn := new(extensions.SimpleExtensionURN)
		if err := proto.Unmarshal(data, urn); err != nil {
			return err
		}
		urn.Urn, listed[urn.GetExtensionUrnAnchor()] = urnOf(urn.GetUrn()), true
		plan.ExtensionUrns = append(plan.ExtensionUrns, urn)
	}
	for _, extension := range plan.GetExtensions() {
		if f := extension.GetExtensionFunction(); f != nil && len(uris) > 0 {
			old, err := takeRetired(f)
			if err != nil {
				return err
			}
			// Producers of that time gave their own functions an anchor that leads nowhere.
			f.ExtensionUrnReference = uint32(old.numbers[1])
			if !listed[f.ExtensionUrnReference] {
				listed[f.ExtensionUrnReference] = true
				plan.ExtensionUrns = append(plan.ExtensionUrns, &extensions.SimpleExtensionURN{ExtensionUrnAnchor: f.ExtensionUrnReference})
			}
		}
	}
	return nil
}

// standardURI matches where producers have had the specification's files: in its repository, on its site, or under a path with no host.
var standardURI = regexp.MustCompile(`^(?:https?://(?:(?:github\.com|raw\.githubusercontent\.com)/substrait-io/substrait|substrait\.io)/(?:.*/)?|/?(?:[\w/]*extensions/)?)(?:(functions_\w+)\.yaml)?$`)

// urnOf returns the URN of a standard file, nothing for the folder of them all, and any other URI as it is.
func urnOf(uri string) string {
	switch match := standardURI.FindStringSubmatch(uri); {
	case match == nil:
		return uri
	case match[1] == "":
		return ""
	default:
		return standardPrefix + match[1]
	}
}

func replaceGroupings(a *pb.AggregateRel) error {
	for _, grouping := range a.GetGroupings() {
		old, err := takeRetired(grouping)
		if err != nil {
			return err
		}
		if len(grouping.GetExpressionReferences()) > 0 {
			continue
		}
		for _, data := range old.messages[1] {
			key := new(pb.Expression)
			if err := (proto.UnmarshalOptions{RecursionLimit: mostDepth}).Unmarshal(data, key); err != nil {
				return err
			}
			position := slices.IndexFunc(a.GroupingExpressions, func(other *pb.Expression) bool { return proto.Equal(key, other) })
			if position < 0 {
				position, a.GroupingExpressions = len(a.GroupingExpressions), append(a.GroupingExpressions, key)
			}
			grouping.ExpressionReferences = append(grouping.ExpressionReferences, uint32(position))
		}
	}
	return nil
}

func replaceValues(table *pb.ReadRel_VirtualTable, rows [][]byte) error {
	for _, data := range rows {
		literals, row := new(pb.Expression_Literal_Struct), new(pb.Expression_Nested_Struct)
		if err := (proto.UnmarshalOptions{RecursionLimit: mostDepth}).Unmarshal(data, literals); err != nil {
			return err
		}
		for _, literal := range literals.GetFields() {
			row.Fields = append(row.Fields, &pb.Expression{RexType: &pb.Expression_Literal_{Literal: literal}})
		}
		table.Expressions = append(table.Expressions, row)
	}
	return nil
}
