package vector

import "slices"

// Concat returns the rows of parts as one vector, which may be one of them.
func Concat(t Type, parts []*Vector) *Vector {
	all, fills := PlanConcat(t, parts)
	for _, fill := range fills {
		fill()
	}
	return all
}

// PlanConcat is Concat for several threads. The vector is ready once each of fills has
// been called. They may run at the same time, and there is one for each part where layouts allow.
func PlanConcat(t Type, parts []*Vector) (all *Vector, fills []func()) {
	if len(parts) == 1 {
		return parts[0], nil
	}
	all = &Vector{Type: t}
	if !all.adopt(parts) {
		return all, []func(){func() {
			b := NewBuilder(t)
			b.appendAll(parts)
			*all = *b.Vector()
		}}
	}
	ownsText := all.Layout == Spans && all.Heap == nil
	row, used := 0, 0
	for _, part := range parts {
		place, heapStart := all.Slice(row, row+part.Len), used
		fills = append(fills, func() {
			copy(place.Nulls, part.Nulls)
			if ownsText {
				place.Heap = all.Heap[:heapStart]
				place.fillTexts(part)
			} else {
				place.fillRows(part)
			}
		})
		row += part.Len
		if ownsText {
			used += part.textSize()
		}
	}
	if ownsText {
		all.Heap = make([]byte, used)
	}
	return all, fills
}

// adopt gives v room for the rows of parts, if they are stored enough alike.
func (v *Vector) adopt(parts []*Vector) bool {
	if len(parts) == 0 || v.Type.IsNested() {
		return false
	}
	first := parts[0]
	v.Layout, v.Bounds, v.Dict, v.Heap, v.Stable = first.Layout, first.Bounds, first.Dict, first.Heap, true
	for _, part := range parts {
		if part.Dict != v.Dict || part.Layout != v.Layout && max(part.Layout, v.Layout) > Ints {
			return false
		}
		v.Len, v.Layout = v.Len+part.Len, max(v.Layout, part.Layout)
		if !part.Stable || !sameHeap(part.Heap, first.Heap) {
			v.Heap = nil
		}
		if v.Bounds.Known && part.Bounds.Known {
			v.Bounds = v.Bounds.Union(part.Bounds)
		} else {
			v.Bounds = Bounds{}
		}
	}
	size := v.Len * v.Layout.Size()
	v.data = bytesOf(make([]uint64, (size+7)/8))[:size]
	if slices.ContainsFunc(parts, func(part *Vector) bool { return part.Nulls != nil }) {
		v.Nulls = make([]bool, v.Len)
	}
	return true
}

// fillRows copies rows into v, whose layout is the same, or another that holds those integers.
func (v *Vector) fillRows(source *Vector) {
	switch v.Layout {
	case source.Layout:
		copy(v.data, source.data)
	case Int8s:
		copyInts(Data[int8](v), source)
	case Int16s:
		copyInts(Data[int16](v), source)
	case Int32s:
		copyInts(Data[int32](v), source)
	case Ints:
		copyInts(v.Ints(), source)
	default:
		copy(v.Wides(), source.AsWides(new(Vector)))
	}
}

// textSize returns the sum of the lengths of a vector's spans.
func (v *Vector) textSize() (size int) {
	for _, span := range v.Spans() {
		size += span.Len()
	}
	return size
}

// fillTexts copies the texts of a plain vector to the end of v's heap, which has room for them.
func (v *Vector) fillTexts(source *Vector) {
	spans, heap := v.Spans(), v.Heap
	from, to := 0, 0 // Texts that follow one another are copied at once.
	for i, span := range source.Spans() {
		if source.IsNull(i) {
			continue
		}
		if span.Start() != to {
			heap, from = append(heap, source.Heap[from:to]...), span.Start()
		}
		spans[i], to = NewSpan(len(heap)+span.Start()-from, span.Len()), span.End()
	}
	v.Heap = append(heap, source.Heap[from:to]...)
}
