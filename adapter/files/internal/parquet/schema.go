package parquet

import (
	"errors"
	"fmt"
	"slices"

	"github.com/parquet-go/parquet-go/format"

	"github.com/rellab-db/rellab/adapter/internal/datafile"
	"github.com/rellab-db/rellab/vector"
)

// A node is a column, or a part of one: a list, a struct or a leaf. A map is a list of structs.
type node struct {
	result vector.Type
	// levels are those of an entry in which the node is not NULL, or for a list, in which it has an element.
	levels
	// children are a struct's fields, or a list's element.
	children []*node
	leaf     *leaf
}

// levels count the fields on a path from the root: those that are optional or repeated, and those that are repeated.
type levels struct{ definition, repetition int16 }

func (l levels) repeated() levels { return levels{l.definition + 1, l.repetition + 1} }

// An element is a field as the footer declares it. A list takes up to three of them.
type element struct {
	*format.SchemaElement
	children []*element
	// leaf is set if the element stores values.
	leaf *leaf
}

var errSchema = errors.New("its schema is corrupt, or is nested too deeply")

// parseSchema returns the columns and the leaves of a tree whose elements each give the number of their children, which follow them.
func parseSchema(rest []format.SchemaElement) (columns []*element, leaves []*leaf, _ error) {
	var parse func(path []string, isRoot bool) (*element, error)
	parse = func(path []string, isRoot bool) (*element, error) {
		if len(rest) == 0 || len(path) > 2*datafile.MaxDepth { // A list adds two to the depth.
			return nil, errSchema
		}
		e := &element{SchemaElement: &rest[0]}
		rest = rest[1:]
		if !isRoot {
			path = append(slices.Clip(path), e.Name)
		}
		if !isRoot && e.NumChildren.V == 0 && e.Type.Valid {
			e.leaf = &leaf{index: len(leaves), path: path, element: e.SchemaElement, physical: e.Type.V}
			leaves = append(leaves, e.leaf)
		}
		for range e.NumChildren.V {
			child, err := parse(path, false)
			if err != nil {
				return nil, err
			}
			e.children = append(e.children, child)
		}
		return e, nil
	}
	root, err := parse(nil, true)
	if err != nil || len(rest) > 0 {
		return nil, nil, errSchema
	}
	return root.children, leaves, nil
}

func (e *element) isRepeated() bool { return e.RepetitionType.V == format.Repeated }

// field interprets an element whose parent has the given levels. One that is repeated is a list.
func (e *element) field(parent levels) (*node, error) {
	if e.isRepeated() {
		item, err := e.value(parent.repeated())
		return listOf(item, parent.repeated(), err)
	}
	if e.RepetitionType.V == format.Optional {
		parent.definition++
	}
	return e.value(parent)
}

// value interprets one occurrence of an element, which has the given levels.
func (e *element) value(own levels) (*node, error) {
	if l := e.leaf; l != nil {
		l.most = own
		err := l.interpret()
		return &node{result: l.result, levels: own, leaf: l}, err
	}
	if len(e.children) == 1 && e.children[0].isRepeated() {
		switch logicalTypeOf(e.SchemaElement).(type) {
		case *format.ListType:
			item, err := e.listItem(own.repeated())
			return listOf(item, own.repeated(), err)
		case *format.MapType:
			entry, err := e.children[0].mapEntry(own.repeated())
			return listOf(entry, own.repeated(), err)
		}
	}
	return e.structOf(own, nil)
}

// listItem follows the backward-compatibility rules of LogicalTypes.md. A list's repeated
// element usually wraps the item, but old writers made it the item itself.
func (e *element) listItem(inner levels) (*node, error) {
	repeated := e.children[0]
	if len(repeated.children) != 1 || repeated.children[0].isRepeated() || repeated.Name == "array" || repeated.Name == e.Name+"_tuple" {
		return repeated.value(inner)
	}
	return repeated.children[0].field(inner)
}

// mapEntry interprets the repeated element of a map. One with no values is a list of its keys.
func (e *element) mapEntry(inner levels) (*node, error) {
	switch len(e.children) {
	case 1:
		return e.children[0].field(inner)
	case 2:
		return e.structOf(inner, []string{"key", "value"})
	}
	return e.value(inner)
}

func listOf(item *node, inner levels, err error) (*node, error) {
	if err != nil {
		return nil, err
	}
	return &node{result: vector.List(item.result), levels: inner, children: []*node{item}}, nil
}

// structOf gives the fields their own names, unless others are given.
func (e *element) structOf(own levels, names []string) (*node, error) {
	if len(e.children) == 0 {
		return nil, fmt.Errorf("the struct %q has no fields", e.Name)
	}
	n, fields := &node{levels: own}, make([]vector.Field, len(e.children))
	for i, child := range e.children {
		member, err := child.field(own)
		if err != nil {
			return nil, err
		}
		n.children, fields[i] = append(n.children, member), vector.Field{Name: child.Name, Type: member.result}
		if names != nil {
			fields[i].Name = names[i]
		}
	}
	n.result = vector.Struct(fields...)
	return n, nil
}
