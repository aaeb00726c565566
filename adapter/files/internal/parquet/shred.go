package parquet

import (
	"slices"

	"github.com/rellab-db/rellab/internal/selection"
	"github.com/rellab-db/rellab/vector"
)

// shred takes a column apart into a stripe for each leaf, as a [nestedReader] puts it together.
// Every field of the column must be optional.
func shred(column *node, v *vector.Vector, emit func(*leaf, *stripe) error) error {
	rows := entryList{make([]int16, v.Len), make([]int16, v.Len), selection.AppendRange(make([]int32, 0, v.Len), 0, v.Len)}
	return rows.descend(column, v, emit)
}

// An entryList has the entries of a stripe, as far as the fields from the root down to one have decided them.
type entryList struct {
	definitions, repetitions []int16
	// rows says where each entry is in the field's vector. It has -1 for one that has ended at a NULL or an empty list.
	rows []int32
}

// descend goes on into a field. It changes the list.
func (e entryList) descend(field *node, v *vector.Vector, emit func(*leaf, *stripe) error) error {
	for i, row := range e.rows {
		if row >= 0 && !v.IsNull(int(row)) && v.Type != vector.Null {
			e.definitions[i]++
		} else {
			e.rows[i] = -1
		}
	}
	switch v.Type.Kind {
	case vector.KindList:
		return e.elements(field.levels, v.Spans()).descend(field.children[0], v.Children[0], emit)
	case vector.KindStruct:
		for i, child := range field.children {
			own := entryList{slices.Clone(e.definitions), e.repetitions, slices.Clone(e.rows)}
			if err := own.descend(child, v.Children[i], emit); err != nil {
				return err
			}
		}
		return nil
	}
	values := v.Take(slices.DeleteFunc(e.rows, func(row int32) bool { return row < 0 }))
	values.Nulls = nil
	return emit(field.leaf, &stripe{e.definitions, e.repetitions, values.Plain(new(vector.Vector))})
}

// elements gives each element of some lists an entry of its own, which has the levels inner, except that the first repeats nothing.
func (e entryList) elements(inner levels, lists []vector.Span) (expanded entryList) {
	add := func(definition, repetition int16, row int) {
		expanded.definitions, expanded.repetitions = append(expanded.definitions, definition), append(expanded.repetitions, repetition)
		expanded.rows = append(expanded.rows, int32(row))
	}
	for i, row := range e.rows {
		if row < 0 || lists[row].Len() == 0 {
			add(e.definitions[i], e.repetitions[i], -1)
			continue
		}
		add(inner.definition, e.repetitions[i], lists[row].Start())
		for element := lists[row].Start() + 1; element < lists[row].End(); element++ {
			add(inner.definition, inner.repetition, element)
		}
	}
	return expanded
}
