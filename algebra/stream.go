package algebra

import (
	"fmt"
	"slices"

	"github.com/rellab-db/rellab/function"
	"github.com/rellab-db/rellab/internal/hashing"
)

// Watermark reads a scan as a stream. After each row the watermark is the greatest value that Mark
// has had, and says that no more rows are expected whose Time is before it. Nothing moves through it.
type Watermark struct {
	node
	// Input is a [*Scan].
	Input Rel
	Time  *Column
	Mark  Expr
}

// NewWatermark returns a stream.
func NewWatermark(input Rel, time *Column, mark Expr) *Watermark {
	w := &Watermark{Input: input, Time: time, Mark: mark}
	w.start("Watermark", input)
	w.use(time, mark)
	w.passThrough(input)
	w.props.Streams = true
	return w
}

// Map implements Rel.
func (w *Watermark) Map(m Mapping) Rel {
	return NewWatermark(m.input(w.Input), m.column(w.Time), m.expr(w.Mark))
}

// Describe implements Rel.
func (w *Watermark) Describe(names *Names) (op, detail string) {
	return "Watermark", fmt.Sprintf("FOR %s AS %s", names.Column(w.Time), names.Expr(w.Mark))
}

// Timed is an operator that keeps state, over streams. It has the inputs and the rows of Op, but
// yields each row as soon as no other can change it, and drops the rows that come too late for that.
//
// Which rows are late depends on which reach it. So it is an operator of its own,
// which the laws of Op do not match, and nothing moves through it.
type Timed struct {
	node
	Timing
	Op Rel
}

// Timing says what a [Timed] waits for.
type Timing struct {
	// By has for each input the column whose progress ends state. A bare limit has none.
	By []*Column
	// Of a join: rows match only if the right one's time is from Low to High microseconds after the left one's.
	Low, High int64
}

// NewTimed returns an operator over streams.
func NewTimed(op Rel, timing Timing) *Timed {
	t := &Timed{Timing: timing, Op: op}
	t.props, t.inputs = *op.Props(), op.Inputs()
	t.mix(hashing.Text("Timed"))
	t.useColumns(timing.By)
	return t
}

// Map implements Rel.
func (t *Timed) Map(m Mapping) Rel {
	op, timing := t.Op.Map(m), t.Timing
	timing.By = m.columns(timing.By)
	return NewTimed(op, timing)
}

// Describe implements Rel.
func (t *Timed) Describe(names *Names) (op, detail string) {
	op, detail = t.Op.Describe(names)
	if len(t.By) > 0 {
		detail += " TIMED BY " + names.columns(t.By)
	}
	return "Stream" + op, detail
}

// VersionJoin is FOR SYSTEM_TIME AS OF. A right row is a version of those that agree with it on a key,
// and is valid from its time until that of the next. A left row matches only what is valid At its time.
type VersionJoin struct {
	node
	VersionJoinSpec
	Left, Right Rel
	// Expanded is the same relation as a plain join with a window.
	Expanded *Join
}

// VersionJoinSpec is a join with versions, without its inputs.
type VersionJoinSpec struct {
	// Kind is InnerJoin or LeftJoin.
	Kind JoinKind
	On   Conjuncts
	At   *Column
	// Versions is partitioned by the key and ordered by the time. Its one call is the time of the next version.
	Versions WindowSpec
}

// NewVersionJoin returns a join with versions.
func NewVersionJoin(spec VersionJoinSpec, left, right Rel) *VersionJoin {
	j := &VersionJoin{VersionJoinSpec: spec, Left: left, Right: right}
	window, until := NewWindow(spec.Versions, right), spec.Versions.Calls[0].Col
	valid := Conjuncts{Compare(function.OpLe, j.From(), spec.At), Coalesce(Compare(function.OpLt, spec.At, until), True)}
	j.Expanded = NewJoin(JoinSpec{Kind: spec.Kind, On: slices.Concat(valid, spec.On)}, left, window)
	j.props, j.inputs = *j.Expanded.Props(), []Rel{left, right}
	j.props.Uses = j.props.Uses.Union(window.props.Uses).Minus(until.Cols())
	j.mix(hashing.Text("VersionJoin"))
	return j
}

// From returns the time from which a right row is valid.
func (s VersionJoinSpec) From() *Column { return s.Versions.Order[0].Col }

// Map implements Rel.
func (j *VersionJoin) Map(m Mapping) Rel {
	left, spec := m.input(j.Left), j.VersionJoinSpec
	window := j.Expanded.Right.Map(m).(*Window)
	spec.On, spec.At, spec.Versions = m.exprs(spec.On), m.column(spec.At), window.WindowSpec
	return NewVersionJoin(spec, left, window.Input)
}

// Describe implements Rel.
func (j *VersionJoin) Describe(names *Names) (op, detail string) {
	detail = fmt.Sprintf("AS OF %s VERSIONS OF [%s] FROM %s", names.Column(j.At), names.columns(j.Versions.Partition), names.Column(j.From()))
	if len(j.On) > 0 {
		detail += " ON " + names.Conjuncts(j.On)
	}
	return j.Kind.String() + "VersionJoin", detail
}
