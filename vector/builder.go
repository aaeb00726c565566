package vector

import (
	"slices"

	"github.com/rellab-db/rellab/internal/selection"
	"github.com/rellab-db/rellab/internal/slice"
)

// Builder collects rows into one vector, in the narrowest layout that holds
// them. It only ever appends, so a vector that it has returned never changes,
// and may be read while the builder goes on.
type Builder struct {
	built    Vector
	children []*Builder
	// reserve is how many rows to make room for, when room is next made.
	reserve int
	// stored is set for a table's column, which owns its text and has exact bounds.
	stored bool
	// entries is the dictionary of a stored column, while it has one.
	entries *TextSet
	// borrowed is set while the built vector points to another's heap.
	borrowed bool
	zones    []Bounds
	// rising is how many of the first rows are known to be in order.
	rising         int
	scratch, codes *Vector
}

// NewBuilder returns a builder for a query's intermediate rows. It keeps pointing
// to the dictionary or stable heap of its input, where it can, and copies no text.
func NewBuilder(t Type) *Builder { return newBuilder(t, false) }

// NewStorageBuilder returns a builder for a table's column. It keeps nothing of
// its input alive, and stores repeated texts as dictionary codes.
func NewStorageBuilder(t Type) *Builder { return newBuilder(t, true) }

func newBuilder(t Type, stored bool) *Builder {
	b := &Builder{built: Vector{Type: t, Layout: t.Layout(), Stable: true}, stored: stored}
	if stored && t.IsBytes() {
		b.entries = new(TextSet)
	}
	if b.built.Layout == Ints || b.entries != nil {
		b.built.Layout = Int8s
	}
	for _, field := range t.Fields() {
		b.children = append(b.children, newBuilder(field.Type, stored))
	}
	return b
}

// Pack returns a storage builder that holds the rows of parts, with no room to spare.
func Pack(t Type, parts []*Vector) *Builder {
	b := NewStorageBuilder(t)
	b.appendAll(parts)
	b.trim(64)
	return b
}

// Finish gives up most of a storage builder's spare room, and does the work of the next [Builder.Vector].
// The rows get the type t, which may be a decimal of fewer digits than they began with.
func (b *Builder) Finish(t Type) {
	b.built.Type, b.reserve = t, 0
	b.trim(8)
	b.Vector()
}

// trim moves each buffer that has more than one part in so many to spare.
func (b *Builder) trim(parts int) {
	if heap := b.built.Heap; cap(heap) > len(heap)+len(heap)/parts {
		b.built.Heap = slices.Clone(heap)
	}
	if data := b.built.data; cap(data) > len(data)+len(data)/parts+8 {
		b.built.data = bytesOf(make([]uint64, (len(data)+7)/8))[:len(data)]
		copy(b.built.data, data)
	}
	b.scratch, b.codes = nil, nil
	if b.entries != nil {
		b.entries.shed()
	}
}

// Len returns the number of rows so far.
func (b *Builder) Len() int { return b.built.Len }

// Bytes returns the memory that the builder has taken for itself.
func (b *Builder) Bytes() int {
	size := cap(b.built.data) + cap(b.built.Nulls) + cap(b.built.Heap)*int(Bit(!b.borrowed))
	for _, child := range b.children {
		size += child.Bytes()
	}
	return size
}

// Reserve announces that the builder will come to hold this many rows.
func (b *Builder) Reserve(rows int) { b.reserve = rows }

// Vector returns the rows so far.
func (b *Builder) Vector() *Vector {
	v := b.built
	if b.entries != nil {
		if b.entries.Len() == 0 {
			b.entries.Add("")
		}
		v.Dict = b.entries.Vector(v.Type)
		v.Bounds = Between(0, int64(v.Dict.Len-1))
	}
	for b.stored && v.Layout <= Ints && len(b.zones) < v.Len/BatchSize {
		from := len(b.zones) * BatchSize
		b.zones = append(b.zones, v.Slice(from, from+BatchSize).Measure())
	}
	if v.Layout <= Ints {
		v.Zones = b.zones
		for b.stored && b.rising < v.Len && (b.rising == 0 || v.Int(b.rising-1) <= v.Int(b.rising)) {
			b.rising++
		}
		v.Sorted = b.stored && b.rising == v.Len && v.Nulls == nil
	}
	for _, child := range b.children {
		v.Children = append(v.Children, child.Vector())
	}
	return &v
}

// appendAll appends each of parts.
func (b *Builder) appendAll(parts []*Vector) {
	b.reserve = b.Len()
	for _, part := range parts {
		b.reserve += part.Len
	}
	for _, part := range parts {
		b.Append(part)
	}
}

// AppendValue appends one value of the builder's type.
func (b *Builder) AppendValue(value Value) { b.Append(FromValues(b.built.Type, value)) }

// AppendNulls appends n NULLs.
func (b *Builder) AppendNulls(n int) {
	b.grow(n)
	nulls := b.growNulls()
	for i := b.Len() - n; i < b.Len(); i++ {
		nulls[i] = true
	}
	if b.built.Layout == Fields {
		for _, child := range b.children {
			child.AppendNulls(n)
		}
	}
}

// Append copies the rows of v, which has the builder's type and any layout.
func (b *Builder) Append(v *Vector) {
	if v.Nulls != nil && !slices.Contains(v.Nulls, false) || v.Len == 0 {
		if v.Len > 0 {
			b.AppendNulls(v.Len)
		}
		return
	}
	before := b.Len()
	switch t := b.built.Type; {
	case t.IsBytes():
		b.appendTexts(v)
	case t.Kind == KindList:
		b.appendLists(v)
	case t.Kind == KindStruct:
		b.grow(v.Len)
		for i, child := range b.children {
			child.Append(v.Children[i])
		}
	case t.Layout() == Ints:
		b.appendInts(v)
	default:
		copy(b.grow(v.Len), v.data)
	}
	if b.built.Nulls != nil || slices.Contains(v.Nulls, true) {
		copy(b.growNulls()[before:], v.Nulls)
	}
}

// grow adds n rows of zeros, and returns their bytes.
func (b *Builder) grow(n int) []byte {
	v := &b.built
	used := len(v.data)
	v.Len += n
	size := v.Len * v.Layout.Size()
	if size > cap(v.data) {
		room := b.reserve * v.Layout.Size()
		if room < size {
			room = max(size, 2*cap(v.data))
		}
		grown := bytesOf(make([]uint64, (room+7)/8))
		copy(grown, v.data)
		v.data = grown
	}
	v.data = v.data[:size]
	return v.data[used:]
}

func (b *Builder) growNulls() []bool {
	if b.built.Nulls == nil {
		b.built.Nulls = make([]bool, 0, max(b.reserve, b.Len()))
	}
	b.built.Nulls = slice.Grown(b.built.Nulls, b.Len())
	return b.built.Nulls
}

// takeRows empties the builder's rows, which it returns, and sets a new layout for them.
func (b *Builder) takeRows(layout Layout) *Vector {
	old := b.built
	b.built.Layout, b.built.Len, b.built.data = layout, 0, nil
	return &old
}

func (b *Builder) appendInts(v *Vector) {
	layout := Wides
	if v.Layout != Wides && b.built.Layout != Wides {
		bounds := v.Bounds
		if !bounds.Known || b.stored && b.entries == nil {
			bounds = v.Measure()
		}
		if b.built.Bounds.Known {
			bounds = bounds.Union(b.built.Bounds)
		}
		b.built.Bounds, layout = bounds, bounds.narrowest()
	} else {
		b.built.Bounds = Bounds{}
	}
	if layout > b.built.Layout {
		b.copyInts(b.takeRows(layout))
	}
	b.copyInts(v)
}

// copyInts appends integers that the builder's layout can hold.
func (b *Builder) copyInts(v *Vector) {
	if v.Len == 0 {
		return
	}
	added := Vector{Layout: b.built.Layout, data: b.grow(v.Len)}
	added.fillRows(v)
}

func (b *Builder) appendLists(v *Vector) {
	added := Vector{data: b.grow(v.Len)}
	var rows []int32
	for i, span := range v.Spans() {
		if !v.IsNull(i) {
			added.Spans()[i] = NewSpan(b.children[0].Len()+len(rows), span.Len())
			rows = selection.AppendRange(rows, span.Start(), span.End())
		}
	}
	b.children[0].Append(v.Children[0].Take(rows))
}
