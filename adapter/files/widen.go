package files

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/rellab-db/rellab/catalog"
	"github.com/rellab-db/rellab/function"
	"github.com/rellab-db/rellab/internal/slice"
	"github.com/rellab-db/rellab/internal/spelling"
	"github.com/rellab-db/rellab/vector"
)

// widest returns the columns of the first table, in types that also hold those of the others, where there are such.
// Writers choose a type by the values in each file: pandas has no type for NULLs alone, and makes doubles of integers among them.
func widest(tables []*catalog.Table) []catalog.Column {
	columns, positions := slices.Clone(tables[0].Columns), map[string]int{}
	for i, c := range columns {
		positions[strings.ToLower(c.Name)] = i
	}
	for _, table := range tables[1:] {
		for _, c := range table.Columns {
			if i, known := positions[strings.ToLower(c.Name)]; known {
				columns[i].Type = wider(columns[i].Type, c.Type)
			}
		}
	}
	return columns
}

// wider returns a type to which both widen, or else a. Structs get all fields of both, which are matched by name.
func wider(a, b vector.Type) vector.Type {
	switch {
	case a == b:
		return a
	case a.Kind == vector.KindList && b.Kind == vector.KindList:
		return vector.List(wider(a.Element(), b.Element()))
	case a.Kind == vector.KindStruct && b.Kind == vector.KindStruct:
		fields := slices.Clone(a.Fields())
		for i, at := range matchFields(b, a) {
			if field := b.Fields()[i]; at >= 0 {
				fields[at].Type = wider(fields[at].Type, field.Type)
			} else {
				fields = append(fields, field)
			}
		}
		return vector.Struct(fields...)
	}
	if common, ok := function.CommonType(a, b); ok && widens(a, common) && widens(b, common) {
		return common
	}
	return a
}

// matchFields returns for each field of a struct the position of its namesake in another, or -1. No two get the same.
// A name in another letter case counts only if no field has it exactly.
func matchFields(from, to vector.Type) []int {
	names := slice.Map(to.Fields(), func(f vector.Field) string { return f.Name })
	positions := slices.Repeat([]int{-1}, len(from.Fields()))
	for _, find := range []func([]string, string) int{slices.Index[[]string], spelling.Index} {
		for i, field := range from.Fields() {
			if at := find(names, field.Name); positions[i] < 0 && at >= 0 && !slices.Contains(positions, at) {
				positions[i] = at
			}
		}
	}
	return positions
}

// widens reports whether values keep their meaning in another type. Where only some numbers do, they are checked as they are read.
func widens(from, to vector.Type) bool {
	switch {
	case from == to || from == vector.Null || from.IsExact() && to == vector.Double:
		return true
	case from.IsExact() && to.Kind == vector.KindDecimal && to.Precision == vector.MaxPrecision:
		return from.Scale <= to.Scale
	case from.Kind == vector.KindList && to.Kind == vector.KindList:
		return widens(from.Element(), to.Element())
	case from.Kind == vector.KindStruct && to.Kind == vector.KindStruct:
		for i, at := range matchFields(from, to) {
			if at < 0 || !widens(from.Fields()[i].Type, to.Fields()[at].Type) {
				return false
			}
		}
		return true
	}
	conversion, err := function.Cast(from, to)
	return err == nil && conversion.Traits.Has(function.Lossless) &&
		(from.IsNumeric() && to.IsNumeric() || from.Kind == to.Kind || from == vector.Date && to.Kind == vector.KindTimestamp)
}

// widen converts a vector to a type that its own widens to.
func widen(v *vector.Vector, to vector.Type) (_ *vector.Vector, err error) {
	switch {
	case v.Type == to:
		return v, nil
	case v.Type == vector.Null:
		return nulls(to, v.Len), nil
	case to.IsNested():
		return widenNested(v, to)
	case v.Type.IsExact() && to == vector.Double:
		if err := checkExactInDouble(v); err != nil {
			return nil, err
		}
	}
	return cast(v, to)
}

func widenNested(v *vector.Vector, to vector.Type) (_ *vector.Vector, err error) {
	children := make([]*vector.Vector, len(to.Fields()))
	for i, at := range matchFields(v.Type, to) { // A list has one field, with no name.
		if children[at], err = widen(v.Children[i], to.Fields()[at].Type); err != nil {
			return nil, err
		}
	}
	for i, field := range to.Fields() {
		if children[i] == nil {
			children[i] = nulls(field.Type, v.Len)
		}
	}
	wide := &vector.Vector{Layout: vector.Fields, Len: v.Len}
	if to.Kind == vector.KindList {
		wide = vector.Wrap(to, vector.Spans, v.Spans())
	}
	wide.Type, wide.Nulls, wide.Children = to, v.Nulls, children
	return wide, nil
}

func nulls(t vector.Type, n int) *vector.Vector {
	rows := vector.NewBuilder(t)
	rows.AppendNulls(n)
	return rows.Vector()
}

// checkExactInDouble refuses a number that would not come back from a double with all its digits.
func checkExactInDouble(v *vector.Vector) error {
	safe := vector.Between(-1<<53, 1<<53)
	if v.Type.Scale > 0 {
		safe = vector.Decimal(15, 0).Range()
	}
	for row := range v.Len {
		if x, fits := v.Wide(row).Int64(); !v.IsNull(row) && (!fits || !safe.Has(x)) {
			value := v.Value(row)
			back, ok := vector.TryParse(v.Type, strconv.FormatFloat(value.Float(), 'f', -1, 64))
			if !ok || back.Compare(value) != 0 {
				return fmt.Errorf("it is DOUBLE in another file, and has %s here, which a double would round", value)
			}
		}
	}
	return nil
}

// widened reads a file's columns in the types of a table that it is a part of.
type widened struct {
	path   string
	source catalog.Source
	// columns are the table's, in the order of the file's.
	columns []catalog.Column
}

// Open starts a scan. The file could not compare its values with the request's ranges.
func (w widened) Open(ctx context.Context, request catalog.Request) (catalog.Reader, error) {
	request.Ranges, request.Predicates, request.Top = nil, nil, nil
	reader, err := w.source.Open(ctx, request)
	return widenedReader{reader, w, request.Columns}, err
}

type widenedReader struct {
	catalog.Reader
	widened
	positions []int
}

func (r widenedReader) Read(ctx context.Context, part int, emit func(*vector.Chunk) error) error {
	return r.Reader.Read(ctx, part, func(stored *vector.Chunk) (err error) {
		chunk := &vector.Chunk{Len: stored.Len, Columns: make([]*vector.Vector, len(stored.Columns))}
		for i, v := range stored.Columns {
			to := r.columns[r.positions[i]]
			if chunk.Columns[i], err = widen(v, to.Type); err != nil {
				return fmt.Errorf("%s: column %q: %w", r.path, to.Name, err)
			}
		}
		return emit(chunk)
	})
}
