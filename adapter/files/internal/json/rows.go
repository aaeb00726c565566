package json

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/rellab-db/rellab/adapter/internal/datafile"
	"github.com/rellab-db/rellab/vector"
)

// A rowReader finds the rows of a file, and has visit read each as an object.
type rowReader struct {
	*parser
	layout
	visit func(*parser) error
	// found is set once the layout's path has been reached.
	found bool
}

func (r *rowReader) readAll() error {
	for {
		first, err := r.peek()
		switch {
		case errors.Is(err, io.EOF) && len(r.path) > 0 && !r.found:
			return fmt.Errorf("the file has no array or object at %q; set the option rows", strings.Join(r.path, "."))
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return cutShort(err)
		case first == ',' && r.found: // Rows that were cut out of an array still have its commas.
			r.at++
		case r.form == arrayLines || r.form == sequence && first == '{':
			r.found = true
			err = r.readRow("")
		default:
			err = r.descend(r.path)
		}
		if err != nil {
			return err
		}
	}
}

// descend reads a value that has rows at the end of a path.
func (r *rowReader) descend(path []string) error {
	first, err := r.inside()
	switch {
	case err != nil:
		return err
	case first != '[' && first != '{' && len(r.path) == 0:
		return r.unexpected("an object or an array")
	case first != '[' && first != '{':
		_, err = r.value(0)
		return err
	case len(path) == 0:
		r.found = true
		if r.form == byColumn {
			return r.readColumns()
		}
		return r.items(r.readRow)
	}
	position := -1
	return r.items(func(key string) error {
		position++
		if first == '[' {
			key = strconv.Itoa(position)
		}
		if key == path[0] {
			return r.descend(path[1:])
		}
		r.mostItems = 1
		_, err := r.value(0)
		r.mostItems = 0
		return err
	})
}

func (r *rowReader) readRow(key string) error {
	if first, err := r.inside(); err == nil && first == '{' && r.form != keyed {
		return r.visit(r.parser)
	}
	row, err := r.value(0)
	switch {
	case err != nil:
		return err
	case row.kind == object, row.kind == null && r.form != keyed:
	case row.kind != array || r.form == keyed:
		row.key = "value"
		row = node{items: []node{row}}
	case r.header:
		r.header, r.names = false, namesIn(row)
		return nil
	default:
		if err := r.name(row.items); err != nil {
			return err
		}
	}
	row.kind = object
	if r.form == keyed {
		row.items = withKey(row, key)
	}
	return r.visitMade(row)
}

// visitMade has visit read an object that the file does not spell as such.
func (r *rowReader) visitMade(row node) error {
	return r.visit(parserOf(row.spelling(), r.line))
}

// withKey returns the items of a row, after its key under a name that none of them has.
func withKey(row node, key string) []node {
	name := "key"
	for slices.ContainsFunc(row.items, func(item node) bool { return item.key == name }) {
		name = "_" + name
	}
	return slices.Insert(row.items, 0, node{kind: text, key: name, text: key})
}

func namesIn(header node) []string {
	fields := make([]vector.Field, len(header.items))
	for i, item := range header.items {
		fields[i].Name = item.text
	}
	return datafile.DistinctNames(fields)
}

// name gives keys to the items of a row that is an array.
func (r *rowReader) name(items []node) error {
	if r.names == nil {
		r.names = []string{}
		for i := range items {
			r.names = append(r.names, fmt.Sprint("column", i+1))
		}
	}
	if len(items) != len(r.names) {
		return fmt.Errorf("the row has %d values, but the first row has %d", len(items), len(r.names))
	}
	for i := range items {
		items[i].key = r.names[i]
	}
	return nil
}

// readColumns reads an object of columns, which it must hold whole, and turns them into rows.
func (r *rowReader) readColumns() error {
	table, err := r.value(0)
	if err != nil || len(table.items) == 0 {
		return err
	}
	first := table.items[0]
	for _, column := range table.items {
		if !slices.EqualFunc(column.items, first.items, func(a, b node) bool { return a.key == b.key }) {
			return fmt.Errorf("the columns %q and %q have different rows; set the option rows '$' to read the file as one row", first.key, column.key)
		}
	}
	for i, named := range first.items {
		row := node{kind: object, items: make([]node, len(table.items))}
		for j, column := range table.items {
			row.items[j] = column.items[i]
			row.items[j].key = column.key
		}
		if first.kind == object {
			row.items = withKey(row, named.key)
		}
		if err := errors.Join(r.ctx.Err(), r.visitMade(row)); err != nil {
			return err
		}
	}
	return nil
}
