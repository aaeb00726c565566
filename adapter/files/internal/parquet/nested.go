package parquet

import (
	"context"
	"errors"
	"math/bits"

	"github.com/rellab-db/rellab/vector"
)

// rowsPerChunk is the most rows that a scan emits at a time.
const rowsPerChunk = 1 << 17

// A nestedReader decodes a column of lists, maps or structs in one row group. It reads the values of each
// leaf, and puts them together as their levels say: see "Dremel: Interactive Analysis of Web-Scale Datasets".
type nestedReader struct {
	column *node
	open   func(*leaf) *flatReader
	rows   int
}

// A stripe is all that a row group stores of one leaf. It has an entry for each value, NULL and empty list.
type stripe struct {
	// definitions count, for each entry, the optional and repeated fields on its path that are there.
	definitions []int16
	// repetitions say at which depth of lists each entry begins a new element. Zero begins a row.
	repetitions []int16
	values      *vector.Vector
}

// A scope picks the entries that each stand for an element of the nearest list around a field, or for a row.
type scope levels

func (s scope) has(entries *stripe, i int) bool {
	return entries.definitions[i] >= s.definition && entries.repetitions[i] <= s.repetition
}

var errLevels = errors.New("the file is corrupt: the parts of a nested column do not agree")

// turn treats the whole row group as one page.
func (r *nestedReader) turn(context.Context) (int, error) { return r.rows, nil }

func (r *nestedReader) decode(ctx context.Context) (*vector.Vector, error) {
	v, _, err := r.assemble(ctx, r.column, scope{})
	return v, err
}

// assemble returns the values of a field, and the stripe of one of its leaves.
func (r *nestedReader) assemble(ctx context.Context, field *node, within scope) (*vector.Vector, *stripe, error) {
	switch t := field.result; t.Kind {
	case vector.KindList:
		inner := scope(field.levels)
		elements, entries, err := r.assemble(ctx, field.children[0], inner)
		if err != nil {
			return nil, nil, err
		}
		v, err := entries.lists(t, elements, within, inner)
		return v, entries, err
	case vector.KindStruct:
		v := &vector.Vector{Type: t, Layout: vector.Fields, Stable: true}
		var entries *stripe
		for i, member := range field.children {
			child, own, err := r.assemble(ctx, member, within)
			if err != nil {
				return nil, nil, err
			}
			if i > 0 && child.Len != v.Len {
				return nil, nil, errLevels
			}
			v.Children, v.Len, entries = append(v.Children, child), child.Len, own
		}
		v.AddNulls(entries.undefined(within, field.definition))
		return v, entries, nil
	}
	reader := r.open(field.leaf)
	defer reader.close()
	entries, err := reader.readStripe(ctx)
	if err != nil {
		return nil, nil, err
	}
	return entries.spread(entries.undefined(within, field.definition)), entries, nil
}

// undefined says for each entry in a scope whether it is defined to less than a level.
func (s *stripe) undefined(within scope, level int16) []bool {
	nulls := make([]bool, 0, len(s.definitions))
	for i, definition := range s.definitions {
		if within.has(s, i) {
			nulls = append(nulls, definition < level)
		}
	}
	return nulls
}

// spread returns the values with NULLs among them.
func (s *stripe) spread(nulls []bool) *vector.Vector {
	positions, present := make([]int32, len(nulls)), int32(0)
	for i, null := range nulls {
		positions[i] = -1
		if !null {
			positions[i] = present
			present++
		}
	}
	if int(present) == len(nulls) && s.values.Len == len(nulls) {
		return s.values
	}
	v := &vector.Vector{Type: s.values.Type}
	v.GatherOrNull(s.values, positions)
	return v
}

func (s *stripe) lists(t vector.Type, elements *vector.Vector, within, inner scope) (*vector.Vector, error) {
	nulls := s.undefined(within, inner.definition-1)
	v := vector.New(t, len(nulls))
	spans, list, start, end := v.Spans(), -1, 0, 0
	for i := range s.definitions {
		if within.has(s, i) {
			list, start = list+1, end
		}
		if inner.has(s, i) {
			end++
		}
		switch {
		case list < 0 && end > 0:
			return nil, errLevels
		case end-start > vector.MaxLength:
			return nil, vector.ErrTooLong
		case list >= 0:
			spans[list] = vector.NewSpan(start, end-start)
		}
	}
	if end != elements.Len {
		return nil, errLevels
	}
	v.Children, v.Stable = []*vector.Vector{elements}, true
	v.AddNulls(nulls)
	return v, nil
}

// readStripe reads all pages of a leaf.
func (r *flatReader) readStripe(ctx context.Context) (*stripe, error) {
	entries, values := new(stripe), vector.NewBuilder(r.result)
	for int64(len(entries.definitions)) < r.entries {
		count, err := r.turn(ctx)
		if err != nil {
			return nil, err
		}
		if 4*int64(len(entries.definitions)+count) > r.pages.limit {
			return nil, errors.New("a nested column has too many values in one row group")
		}
		repetitionRuns, definitionRuns, data, err := r.sections()
		if err != nil {
			return nil, err
		}
		repetitions, err := decodeLevels(repetitionRuns, count, r.most.repetition)
		if err != nil {
			return nil, err
		}
		definitions, err := decodeLevels(definitionRuns, count, r.most.definition)
		if err != nil {
			return nil, err
		}
		entries.repetitions, entries.definitions = append(entries.repetitions, repetitions...), append(entries.definitions, definitions...)
		present := 0
		for _, level := range definitions {
			present += int(vector.Bit(level == r.most.definition))
		}
		v, err := r.presentValues(data, present)
		if err != nil {
			return nil, err
		}
		values.Append(v)
	}
	entries.values = values.Vector()
	return entries, nil
}

// decodeLevels returns n levels from zero to most.
func decodeLevels(runs []byte, n int, most int16) ([]int16, error) {
	decoded := make([]int16, n)
	if most == 0 {
		return decoded, nil
	}
	table := make([]int16, most+1)
	for level := range table {
		table[level] = int16(level)
	}
	return decoded, decodeRuns(decoded, runs, levelWidth(most), table)
}

// levelWidth returns the bits that a level from zero to most is stored in.
func levelWidth(most int16) uint { return uint(bits.Len16(uint16(most))) }
