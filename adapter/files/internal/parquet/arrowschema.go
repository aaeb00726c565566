package parquet

import (
	"encoding/base64"

	"github.com/apache/arrow/go/v17/arrow"

	"github.com/rellab-db/rellab/adapter/files/internal/ipc"
)

// arrowSchemaKey is where Arrow's writers keep their own schema in the footer. Parquet
// has no type for a duration, so only that schema tells one from an integer, and gives its unit.
const arrowSchemaKey = "ARROW:schema"

// findDurations marks the leaves that a stored Arrow schema declares as durations. It ignores a
// schema that it cannot decode, or that has other leaves, as when a program has copied the metadata of another file.
func findDurations(stored string, columns []*element) {
	message, err := base64.StdEncoding.DecodeString(stored)
	if err != nil || stored == "" {
		return
	}
	schema, err := ipc.ReadSchema(message)
	if err != nil {
		return
	}
	for i, column := range columns {
		positions := schema.FieldIndices(column.Name)
		if len(positions) > 1 && len(columns) == schema.NumFields() { // The name is repeated.
			positions = []int{i}
		}
		if len(positions) != 1 {
			continue
		}
		if leaves, declared := column.leaves(), arrowLeaves(schema.Field(positions[0]).Type); len(leaves) == len(declared) {
			for at, l := range leaves {
				l.duration, _ = declared[at].(*arrow.DurationType)
			}
		}
	}
}

func (e *element) leaves() (leaves []*leaf) {
	if e.leaf != nil {
		return []*leaf{e.leaf}
	}
	for _, child := range e.children {
		leaves = append(leaves, child.leaves()...)
	}
	return leaves
}

func arrowLeaves(t arrow.DataType) (leaves []arrow.DataType) {
	switch t := t.(type) {
	case arrow.ExtensionType:
		return arrowLeaves(t.StorageType())
	case *arrow.DictionaryType:
		return arrowLeaves(t.ValueType)
	case arrow.NestedType:
		for _, field := range t.Fields() {
			leaves = append(leaves, arrowLeaves(field.Type)...)
		}
		return leaves
	}
	return []arrow.DataType{t}
}

// encodeArrowSchema returns the value for [arrowSchemaKey].
func encodeArrowSchema(fields []arrow.Field) (string, error) {
	message, err := ipc.SchemaMessage(arrow.NewSchema(fields, nil))
	return base64.StdEncoding.EncodeToString(message), err
}
