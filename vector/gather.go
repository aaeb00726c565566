package vector

import "github.com/rellab-db/rellab/internal/simd"

// Gather fills v with the given rows of source. Narrow integers are widened to
// Ints; dictionary codes stay codes; texts keep pointing to source's heap.
func (v *Vector) Gather(source *Vector, rows []int32) {
	v.reuse(max(source.Layout, Ints), len(rows))
	v.share(source)
	if source.Nulls != nil {
		gather(v.ownNulls(), source.Nulls, rows)
	}
	switch source.Layout {
	case Int8s:
		gatherInts(v.Ints(), Data[int8](source), rows)
	case Int16s:
		gatherInts(v.Ints(), Data[int16](source), rows)
	case Int32s:
		gatherInts(v.Ints(), Data[int32](source), rows)
	case Ints, Floats, Spans:
		gatherInts(v.Ints(), source.Ints(), rows)
	case Wides:
		gather(v.Wides(), source.Wides(), rows)
	case Intervals:
		gather(v.Intervals(), source.Intervals(), rows)
	case Fields:
		v.Children = v.ownChildren()
		for i, child := range source.Children {
			v.Children[i].Gather(child, rows)
		}
	}
}

// Take returns a new vector with the given rows of v, as Gather makes it.
func (v *Vector) Take(rows []int32) *Vector {
	taken := &Vector{Type: v.Type}
	taken.Gather(v, rows)
	return taken
}

func gather[T bool | Int128 | Duration](out, values []T, rows []int32) {
	out = out[:len(rows)]
	for i, row := range rows {
		out[i] = values[row]
	}
}

func gatherInts[T Signed](out []int64, values []T, rows []int32) {
	out = out[:len(rows)]
	for i, row := range rows {
		out[i] = int64(values[row])
	}
}

// Widened returns v if its layout is not a narrow one, and otherwise fills
// scratch with the same rows as Ints.
func (v *Vector) Widened(scratch *Vector) *Vector {
	if v.Layout >= Ints {
		return v
	}
	scratch.Type = v.Type
	scratch.reuse(Ints, v.Len)
	scratch.share(v)
	scratch.Nulls = v.Nulls
	copyInts(scratch.Ints(), v)
	return scratch
}

// Plain returns v if it is plain, and otherwise fills scratch with the same rows
// in their plain layout. The children of a list or struct may stay as stored.
func (v *Vector) Plain(scratch *Vector) *Vector {
	if v.Dict == nil {
		return v.Widened(scratch)
	}
	scratch.Type = v.Type
	scratch.reuse(Spans, v.Len)
	scratch.Heap, scratch.Stable, scratch.Nulls = v.Dict.Heap, true, v.Nulls
	spans, entries := scratch.Ints(), v.Dict.Ints()
	copyInts(spans, v)
	for i, code := range spans {
		spans[i] = entries[code]
	}
	return scratch
}

// AsWides returns the rows of a vector of an exact type, in scratch if they must be converted.
func (v *Vector) AsWides(scratch *Vector) []Int128 {
	if v.Layout == Wides {
		return v.Wides()
	}
	scratch.reuse(Wides, v.Len)
	wides := scratch.Wides()
	for i, x := range v.Widened(new(Vector)).Ints() {
		wides[i] = Wide(x)
	}
	return wides
}

// Narrow turns a vector that was Reset to Wides into Ints, if all its rows fit.
func (v *Vector) Narrow() {
	wides := v.Wides()
	for i, x := range wides {
		if _, fits := x.Int64(); !fits && !v.IsNull(i) {
			return
		}
	}
	v.Layout, v.data = Ints, v.data[:len(v.data)/2]
	ints := v.Ints()
	for i := range ints {
		ints[i] = int64(wides[i].Lo)
	}
}

// copyInts converts the rows of a vector in any integer layout.
func copyInts[T Signed](out []T, source *Vector) {
	switch source.Layout {
	case Int8s:
		convert(out, Data[int8](source))
	case Int16s:
		convert(out, Data[int16](source))
	case Int32s:
		convert(out, Data[int32](source))
	default:
		convert(out, source.Ints())
	}
}

func convert[To, From Signed](out []To, values []From) {
	out = out[:len(values)]
	if wide, ok := any(&out).(*[]int64); ok {
		simd.Widen(*wide, values)
		return
	}
	for i, x := range values {
		out[i] = To(x)
	}
}

// GatherOrNull is Gather, with NULL for each negative row. It overwrites those in rows.
func (v *Vector) GatherOrNull(source *Vector, rows []int32) {
	missing, some := make([]bool, len(rows)), false
	for i, row := range rows {
		missing[i], rows[i], some = row < 0, max(row, 0), some || row < 0
	}
	if source.Len == 0 {
		source = FromValues(source.Type, Value{})
	}
	v.Gather(source, rows)
	if some {
		v.AddNulls(missing)
		v.Constant = false
	}
}

// NullsAs returns a vector of Ints or Floats with these bits in its NULL rows: v if it
// has none, and otherwise scratch. Loops over it then need not branch on NULL.
func (v *Vector) NullsAs(bits int64, scratch *Vector) *Vector {
	if v.Nulls == nil {
		return v
	}
	scratch.reuse(v.Layout, v.Len)
	words, filled := v.Ints()[:len(v.Nulls)], scratch.Ints()[:len(v.Nulls)]
	for i, null := range v.Nulls {
		filled[i] = words[i] ^ (words[i]^bits)&-Bit(null)
	}
	return scratch
}

// Warm reads a little of each text, if they are scattered over a large heap. In this loop, which has
// no branch that depends on them, the cache misses overlap. The result keeps it from being compiled away.
//
//go:noinline
func (v *Vector) Warm() (ignored byte) {
	const cachedBytes, nearBytes = 1 << 20, 256
	if v.Layout != Spans || len(v.Heap) < cachedBytes || v.Len < 2 {
		return 0
	}
	spans, last := v.Spans(), len(v.Heap)-1
	if reach := spans[v.Len-1].Start() - spans[0].Start(); reach >= 0 && reach < nearBytes*v.Len {
		return 0
	}
	for _, span := range spans {
		ignored += v.Heap[min(span.Start(), last)] + v.Heap[max(span.End()-1, 0)]
	}
	return ignored
}
