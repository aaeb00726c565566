package algebra

import (
	"strings"

	"github.com/rellab-db/rellab/function"
	"github.com/rellab-db/rellab/internal/hashing"
	"github.com/rellab-db/rellab/internal/slice"
	"github.com/rellab-db/rellab/vector"
)

// Window adds to each row of Input the results of Calls over the rows that agree
// with it on Partition, taken in the order of Order.
type Window struct {
	node
	WindowSpec
	Input Rel
}

// WindowSpec is a window without its input.
type WindowSpec struct {
	Partition []*Column
	Order     []SortKey
	Calls     []WindowCall
}

// WindowCall computes one column of a window: by Window, if that is set, and
// otherwise by the aggregate Fn over the frame.
type WindowCall struct {
	AggregateCall
	Window *function.Window
	Frame  Frame
}

// Signature returns the signature of the call's function.
func (c WindowCall) Signature() function.Signature {
	if c.Window != nil {
		return c.Window.Signature
	}
	return c.Fn.Signature
}

// Frame is the rows of its partition that a row's result is computed from.
type Frame struct {
	Unit       FrameUnit
	Start, End FrameBound
	// Exclude is set only for an aggregate.
	Exclude Exclusion
}

// Exclusion says which rows between a frame's bounds are left out.
type Exclusion uint8

// The exclusions: none; the row itself; it and its peers; its peers alone.
const (
	NoOthers Exclusion = iota
	OwnRow
	OwnGroup
	Ties
)

// Clause returns what follows the bounds of a frame in SQL, with a space before it.
func (e Exclusion) Clause() string {
	return [...]string{"", " EXCLUDE CURRENT ROW", " EXCLUDE GROUP", " EXCLUDE TIES"}[e]
}

// DefaultFrame reaches from the start of the partition to the row's last peer.
var DefaultFrame = Frame{Unit: Range, Start: FrameBound{Kind: UnboundedPreceding}, End: FrameBound{Kind: CurrentRow}}

// FrameUnit is what a frame's offsets count.
type FrameUnit uint8

// The units: rows, values of the one sort key, and groups of peers.
const (
	Rows FrameUnit = iota
	Range
	Groups
)

// FrameBound is one end of a frame.
type FrameBound struct {
	Kind BoundKind
	// Offset is set for Preceding and Following. For Rows and Groups it is a BIGINT
	// count. For Range it is the value that the sort key has at the bound, such as
	// x - 5, of a type alike to the key's.
	Offset Expr
}

// Distance returns the constant by which the bound precedes or follows the row, and whether it has one.
func (b FrameBound) Distance() (vector.Value, bool) {
	offset := b.Offset
	// A bound of Range is the key plus or minus the distance, perhaps cast.
	for call, ok := offset.(*Call); ok && len(call.Args) > 0; call, ok = offset.(*Call) {
		offset = call.Args[len(call.Args)-1]
	}
	if literal, ok := offset.(*Literal); ok {
		return literal.Value, true
	}
	return vector.Value{}, false
}

// BoundKind says where a frame ends.
type BoundKind uint8

// The bounds, from first to last.
const (
	UnboundedPreceding BoundKind = iota
	Preceding
	CurrentRow
	Following
	UnboundedFollowing
)

func (k BoundKind) String() string {
	return [...]string{"UNBOUNDED PRECEDING", "PRECEDING", "CURRENT ROW", "FOLLOWING", "UNBOUNDED FOLLOWING"}[k]
}

// NewWindow returns a window.
func NewWindow(spec WindowSpec, input Rel) *Window {
	w := &Window{WindowSpec: spec, Input: input}
	w.start("Window", input)
	w.useColumns(spec.Partition)
	w.useSortKeys(spec.Order)
	var added, notNull []*Column
	for _, call := range spec.Calls {
		if call.Window == nil {
			w.useCall(call.AggregateCall)
		} else {
			w.use(call.Args...)
			w.mix(hashing.Text(call.Window.Name))
			w.props.Traits |= call.Window.Traits & inherited
		}
		for _, bound := range [...]FrameBound{call.Frame.Start, call.Frame.End} {
			w.mix(uint64(call.Frame.Exclude)<<16 | uint64(call.Frame.Unit)<<8 | uint64(bound.Kind))
			if bound.Offset != nil {
				w.use(bound.Offset)
			}
		}
		added = append(added, call.Col)
		if call.Signature().Traits.Has(function.NeverNull) {
			notNull = append(notNull, call.Col)
		}
	}
	w.passThrough(input, added...)
	w.props.NotNull = w.props.NotNull.Union(SetOf(notNull...))
	return w
}

// Map implements Rel.
func (w *Window) Map(m Mapping) Rel {
	input := m.input(w.Input)
	spec := WindowSpec{Partition: m.columns(w.Partition), Order: m.sortKeys(w.Order)}
	for _, call := range w.Calls {
		call.AggregateCall = m.call(call.AggregateCall)
		call.Frame.Start.Offset, call.Frame.End.Offset = m.expr(call.Frame.Start.Offset), m.expr(call.Frame.End.Offset)
		spec.Calls = append(spec.Calls, call)
	}
	return NewWindow(spec, input)
}

// Describe implements Rel.
func (w *Window) Describe(names *Names) (op, detail string) {
	detail = slice.Join(w.Calls, ", ", func(call WindowCall) string {
		var text string
		if call.Window != nil {
			text = call.Window.Name + "(" + slice.Join(call.Args, ", ", names.Expr) + ")"
		} else {
			text = names.call(call.AggregateCall)
		}
		if call.Frame != DefaultFrame {
			text += " " + names.frame(call.Frame)
		}
		return names.as(text, call.Col)
	})
	if len(w.Partition) > 0 {
		detail += " PARTITION BY " + names.columns(w.Partition)
	}
	if len(w.Order) > 0 {
		detail += " ORDER BY " + names.sortKeys(w.Order)
	}
	return "Window", detail
}

func (n *Names) frame(f Frame) string {
	bound := func(b FrameBound) string {
		words := b.Kind.String()
		switch {
		case b.Offset == nil:
			return words
		case f.Unit == Range:
			return n.Expr(b.Offset)
		}
		return n.Expr(b.Offset) + " " + words
	}
	return strings.Join([]string{[...]string{"ROWS", "RANGE", "GROUPS"}[f.Unit], "BETWEEN", bound(f.Start), "AND", bound(f.End)}, " ") + f.Exclude.Clause()
}
