package ipc

import (
	"slices"

	flatbuffers "github.com/google/flatbuffers/go"

	"github.com/rellab-db/rellab/adapter/internal/datafile"
	"github.com/rellab-db/rellab/vector"
)

// Arrow 17 refuses a whole schema that has a decimal of 32 or 64 bits, and a vector holds no decimal of over 38
// digits or with a negative scale. So the schema is edited to declare those as bytes, which are converted here.

// The numbers of two types in Schema.fbs, and of the fields of their tables.
const (
	typeDecimal         = 7
	typeFixedSizeBinary = 15

	decimalPrecision = 0
	decimalScale     = 1
	decimalBitWidth  = 2
	binaryByteWidth  = 0
)

// A rawDecimals tree mirrors a schema or a field, and says where it has decimals that are read as bytes.
type rawDecimals struct {
	// result is NULL, except for such a decimal.
	result   vector.Type
	scale    int
	children []rawDecimals
}

// declareAsBytes edits the fields in a list of a table.
func declareAsBytes(table *flatbuffers.Table, fields int) (raw rawDecimals) {
	first, count := list(table, fields)
	for i := range flatbuffers.UOffsetT(count) {
		field := follow(table, first+i*flatbuffers.SizeUOffsetT)
		child := declareAsBytes(field, fieldChildren)
		if field.GetByteSlot(slot(fieldTypeType), 0) == typeDecimal {
			child = declareDecimal(field)
		}
		raw.children = append(raw.children, child)
	}
	return raw
}

func declareDecimal(field *flatbuffers.Table) rawDecimals {
	decimal := member(field, fieldType)
	precision, scale := int(decimal.GetInt32Slot(slot(decimalPrecision), 0)), int(decimal.GetInt32Slot(slot(decimalScale), 0))
	bits, digits := decimal.GetInt32Slot(slot(decimalBitWidth), 128), max(precision, precision-scale, scale)
	if bits >= 128 && scale >= 0 && digits <= vector.MaxPrecision || precision < 1 || digits > datafile.MaxDigits {
		return rawDecimals{}
	}
	field.MutateByteSlot(slot(fieldTypeType), typeFixedSizeBinary)
	decimal.MutateInt32Slot(slot(binaryByteWidth), bits/8)
	if digits > vector.MaxPrecision {
		return rawDecimals{result: vector.Text, scale: scale}
	}
	return rawDecimals{result: vector.Decimal(digits, max(scale, 0)), scale: scale}
}

// typeOf returns the type that [rawDecimals.convert] gives to a column.
func (r rawDecimals) typeOf(stored vector.Type) vector.Type {
	switch {
	case r.result != vector.Null:
		return r.result
	case stored.Kind == vector.KindList:
		return vector.List(r.children[0].typeOf(stored.Element()))
	case stored.Kind == vector.KindStruct:
		fields := slices.Clone(stored.Fields())
		for i := range fields {
			fields[i].Type = r.children[i].typeOf(fields[i].Type)
		}
		return vector.Struct(fields...)
	}
	return stored
}

// convert turns the raw decimals in a column into values of the type t. It may change the column.
func (r rawDecimals) convert(v *vector.Vector, t vector.Type) (_ *vector.Vector, err error) {
	if v.Type == t {
		return v, nil
	}
	if t.IsNested() {
		v.Type = t
		for i := 0; i < len(v.Children) && err == nil; i++ {
			v.Children[i], err = r.children[i].convert(v.Children[i], t.Fields()[i].Type)
		}
		return v, err
	}
	values := make([]vector.Value, v.Len)
	for row := range values {
		if v.IsNull(row) {
			continue
		}
		bytes := []byte(v.Text(row))
		slices.Reverse(bytes)
		if values[row], err = vector.Parse(t, datafile.DecimalText(bytes, r.scale)); err != nil {
			return nil, err
		}
	}
	return vector.FromValues(t, values...), nil
}
