package aggregate

import (
	"github.com/rellab-db/rellab/function"
	"github.com/rellab-db/rellab/internal/slice"
	"github.com/rellab-db/rellab/vector"
)

// wideExtreme is wordExtreme for values that may need 128 bits.
type wideExtreme struct {
	typ     vector.Type
	flip    int64
	best    []vector.Int128
	seen    []bool
	scratch vector.Vector
}

func (e *wideExtreme) Grow(groups int) {
	e.best, e.seen = slice.Grown(e.best, groups), slice.Grown(e.seen, groups)
}

func (e *wideExtreme) flipped(x vector.Int128) vector.Int128 {
	return vector.Int128{Lo: x.Lo ^ uint64(e.flip), Hi: x.Hi ^ e.flip}
}

func (e *wideExtreme) offer(group int32, key vector.Int128) {
	if !e.seen[group] || e.best[group].Less(key) {
		e.best[group], e.seen[group] = key, true
	}
}

func (e *wideExtreme) Add(groups []int32, args []*vector.Vector) error {
	for i, x := range args[0].AsWides(&e.scratch) {
		if !args[0].IsNull(i) {
			e.offer(groups[i], e.flipped(x))
		}
	}
	return nil
}

func (e *wideExtreme) Merge(groups []int32, other function.Accumulator, from []int32) error {
	o := other.(*wideExtreme)
	for i, group := range groups {
		if o.seen[from[i]] {
			e.offer(group, o.best[from[i]])
		}
	}
	return nil
}

func (e *wideExtreme) Result() (*vector.Vector, error) {
	out := &vector.Vector{Type: e.typ}
	out.Reset(vector.Wides, len(e.best))
	for i, key := range e.best {
		out.Wides()[i] = e.flipped(key)
		if !e.seen[i] {
			out.SetNull(i)
		}
	}
	out.Narrow()
	return out, nil
}
