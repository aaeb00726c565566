package json

import (
	"cmp"
	"errors"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/rellab-db/rellab/adapter/files/internal/csv"
)

// A form is the way in which a value holds rows.
type form int

const (
	// sequence is values one after another. An object is a row, and an array has rows.
	sequence form = iota
	// listed is an array of rows.
	listed
	// keyed is an object with a row under each key.
	keyed
	// byColumn is an object with a column under each key: an array, or an object keyed by the row's name.
	byColumn
	// arrayLines is arrays one after another, of which each is a row.
	arrayLines
)

// A layout says where a file has its rows.
type layout struct {
	// path has the keys and positions that lead to the value that holds the rows.
	path []string
	form form
	// names are those of the items of a row that is an array, if the file gives them.
	names []string
	// header is set if the first row has those names.
	header bool
	// objectLines is set if the file is known to have an object for each row at its top.
	objectLines bool
}

const (
	// probedItems is how many items of each array and object show how a file is laid out.
	probedItems = 64
	// deepestRows is the length of the longest path at which rows are looked for.
	deepestRows = 3
	wholeValue  = "$"
)

// rowKeys are the keys under which interfaces and formats commonly have their rows.
var rowKeys = []string{"data", "results", "result", "items", "records", "rows", "features", "value", "values", "entries", "hits", "docs", "observations"}

// findLayout looks at the first value of a file.
func findLayout(p *parser, options Options) (layout, error) {
	if options.Rows == wholeValue {
		return layout{}, nil
	}
	top, alone, err := probe(p)
	var l layout
	switch {
	case err != nil:
		return l, err
	case options.Rows != "":
		return layoutAt(top, strings.Split(strings.TrimPrefix(options.Rows, "$."), "."), options.Header), nil
	case top.kind == array && (!alone || options.Lines) && len(top.items) > 0 && !top.holdsOnly(object):
		l.form = arrayLines
		second, _ := p.value(0) // A fault is reported when the rows are read.
		l.nameItems(top, second, options.Header)
	case !alone || options.Lines:
		l.objectLines = top.kind == object
	case top.kind == array && len(top.items) == 2 && top.items[0].kind == object && top.items[1].kind == array && top.items[1].holdsOnly(object):
		return layoutAt(top, []string{"1"}, options.Header), nil // A page's description, and then its rows.
	case top.kind == array:
		return layoutAt(top, nil, options.Header), nil
	default:
		if path, found := findRows(top, top.size, 0); found {
			return layoutAt(top, path, options.Header), nil
		}
	}
	return l, nil
}

// probe returns the first items of the first value, at every depth, and whether no other value follows.
func probe(p *parser) (top node, alone bool, err error) {
	p.mostItems = probedItems
	first, err := p.peek()
	if errors.Is(err, io.EOF) {
		return top, false, nil
	}
	if first == '[' { // A long array of objects is not read to its end.
		top.kind = array
		errEnough := errors.New("enough")
		err = p.items(func(string) error {
			if len(top.items) == probedItems && top.holdsOnly(object) {
				return errEnough
			}
			item, err := p.value(1)
			if len(top.items) < probedItems {
				top.items = append(top.items, item)
			}
			return err
		})
		if errors.Is(err, errEnough) {
			return top, false, nil
		}
	} else {
		top, err = p.value(0)
	}
	if err != nil {
		return top, false, err
	}
	_, end := p.peek()
	return top, end != nil, nil
}

// findRows returns the path to the rows in an object, unless that is itself more like a row.
// whole is the size of the file's value.
func findRows(n node, whole int64, depth int) (path []string, found bool) {
	if n.kind != object || len(n.items) == 0 {
		return nil, false
	}
	if isByColumn(n) || isKeyed(n) {
		return nil, true
	}
	largest := slices.MaxFunc(n.items, func(a, b node) int { return cmp.Compare(a.size, b.size) })
	for _, item := range n.items {
		if slices.Contains(rowKeys, strings.ToLower(item.key)) && item.kind == array && item.holdsOnly(object|array) && !slices.Contains(rowKeys, strings.ToLower(largest.key)) {
			largest = item
		}
	}
	isRecord := n.field("id").kind != null && largest.key != "features"
	named := slices.Contains(rowKeys, strings.ToLower(largest.key)) && !isRecord
	rivalled := slices.ContainsFunc(n.items, func(item node) bool {
		return item.key != largest.key && item.kind == array && item.holdsOnly(object) && 10*item.size > largest.size
	})
	prevails := len(n.items) == 1 || 10*largest.size > 8*whole && !rivalled && (!isRecord || len(largest.items) == probedItems)
	switch {
	case !named && !prevails || depth == deepestRows:
		return nil, false
	case largest.kind == array:
		hasRows := largest.holdsOnly(object) && (named || len(largest.items) > 1 || len(n.items) == 1) || largest.holdsOnly(array) && named
		return []string{largest.key}, hasRows
	}
	path, found = findRows(largest, whole, depth+1)
	return append([]string{largest.key}, path...), found
}

// isByColumn reports whether an object has several columns of one length, as pandas writes them by default.
func isByColumn(n node) bool {
	first := n.items[0]
	differs := func(column node) bool {
		return column.kind != first.kind || slices.ContainsFunc(column.items, node.isNested) ||
			!slices.EqualFunc(column.items, first.items, func(a, b node) bool { return a.key == b.key })
	}
	return len(n.items) > 1 && len(first.items) > 1 && !slices.ContainsFunc(n.items, differs) &&
		(first.kind == array || isWholeNumber(first.items[0].key) && !isWholeNumber(first.key))
}

func isWholeNumber(key string) bool {
	_, err := strconv.Atoi(key)
	return err == nil
}

// isKeyed reports whether the keys of an object are data: it has objects with like keys, or very many plain values of one kind.
func isKeyed(n node) bool {
	first := n.items[0]
	if !first.isNested() {
		return len(n.items) == probedItems && n.holdsOnly(first.kind)
	}
	unlike := func(item node) bool {
		shared := 0
		for _, field := range item.items {
			if slices.ContainsFunc(first.items, func(other node) bool { return other.key == field.key }) {
				shared++
			}
		}
		return item.kind != object || len(n.items) < probedItems && (shared == 0 || 2*shared < min(len(item.items), len(first.items)))
	}
	return len(n.items) > 1 && !slices.ContainsFunc(n.items, unlike)
}

// layoutAt describes the rows at a path.
func layoutAt(top node, path []string, header csv.Header) layout {
	l, parent, rows := layout{path: path, form: listed}, node{}, top
	for _, step := range path {
		parent, rows = rows, rows.field(step)
		if position, err := strconv.Atoi(step); err == nil && parent.kind == array && position >= 0 && position < len(parent.items) {
			rows = parent.items[position]
		}
	}
	switch {
	case rows.kind == object && len(rows.items) > 0 && isByColumn(rows):
		l.form = byColumn
	case rows.kind == object:
		l.form = keyed
	case len(rows.items) > 0 && rows.items[0].kind == array:
		l.names = listedNames(parent, len(rows.items[0].items))
		if l.names == nil {
			l.nameItems(rows.items[0], rows.items[min(1, len(rows.items)-1)], header)
		}
	}
	return l
}

// listedNames finds the names of the columns beside rows that are arrays, as pandas, Socrata and CKAN give them.
func listedNames(parent node, width int) []string {
	for _, list := range []node{parent.field("columns"), parent.field("column_names"), parent.field("fields"), parent.field("meta").field("view").field("columns")} {
		var names []string
		for _, item := range list.items {
			for _, name := range []node{item, item.field("name"), item.field("id")} {
				if name.kind == text {
					names = append(names, name.text)
					break
				}
			}
		}
		if len(names) == width && width > 0 && width < probedItems {
			return names
		}
	}
	return nil
}

// nameItems takes the first row for a header if it has only words, and the second has a number or a date.
func (l *layout) nameItems(first, second node, header csv.Header) {
	isValue := func(n node) bool {
		var guess csv.Guesser
		guess.Add([]byte(n.text))
		return !guess.Type().IsBytes()
	}
	l.header = header == csv.WithHeader ||
		header == csv.DetectHeader && first.holdsOnly(text) && !slices.ContainsFunc(first.items, isValue) && slices.ContainsFunc(second.items, isValue)
}
