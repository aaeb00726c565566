package algebra

import (
	"fmt"

	"github.com/rellab-db/rellab/internal/hashing"
	"github.com/rellab-db/rellab/vector"
)

// TimeWindow pairs each row of Input with each window of time that has it. A row with no time is in none.
type TimeWindow struct {
	node
	TimeWindowSpec
	Input Rel
}

// TimeWindowSpec is a window of time without its input. Lengths are in microseconds.
type TimeWindowSpec struct {
	Kind TimeWindowKind
	Time *Column
	// Windows end every Step, counted from Offset after the start of 1970, and are at most Size long.
	// Of a session, Size is the gap that ends it.
	Step, Size, Offset int64
	// Partition is the columns on which the rows of a session agree.
	Partition []*Column
	// A window has the times from Start up to, but not at, End. Last is a millisecond before End.
	Start, End, Last *Column
}

// TimeWindowKind is a way to cut time into windows.
type TimeWindowKind uint8

// The kinds.
const (
	// Tumble has windows that follow one another.
	Tumble TimeWindowKind = iota
	// Hop has windows of one size that start every step.
	Hop
	// Cumulate has windows that start together, and are one step longer each.
	Cumulate
	// Session has a window for each run of rows that are at most a gap apart.
	Session
)

func (k TimeWindowKind) String() string {
	return [...]string{"Tumble", "Hop", "Cumulate", "Session"}[k]
}

// Millisecond is how long before its end a window's Last is.
const Millisecond = 1000

// NewTimeWindow returns the rows of input in their windows.
func NewTimeWindow(spec TimeWindowSpec, input Rel) *TimeWindow {
	w := &TimeWindow{TimeWindowSpec: spec, Input: input}
	w.start(spec.Kind.String(), input)
	w.use(spec.Time)
	w.useColumns(spec.Partition)
	w.mix(hashing.Mix(hashing.Mix(uint64(spec.Step), uint64(spec.Size)), uint64(spec.Offset)))
	w.passThrough(input, spec.Added()...)
	w.props.NotNull = w.props.NotNull.Union(SetOf(spec.Added()...)).With(spec.Time.ID)
	if spec.MostPerRow() > 1 {
		w.props.Keys = nil
	}
	return w
}

// Added returns the columns that describe the window.
func (s TimeWindowSpec) Added() []*Column { return []*Column{s.Start, s.End, s.Last} }

// MostPerRow returns the most windows that one row is in.
func (s TimeWindowSpec) MostPerRow() int64 {
	if s.Kind == Session {
		return 1
	}
	return (s.Size + s.Step - 1) / s.Step
}

// FirstEnd returns the first end of a window that lies after a time. It is not for sessions.
func (s TimeWindowSpec) FirstEnd(time int64) int64 {
	return floorTo(time, s.Step, s.Offset+s.Size) + s.Step
}

// StartOf returns the start of the window with an end. It is not for sessions.
func (s TimeWindowSpec) StartOf(end int64) int64 {
	if s.Kind == Cumulate {
		return floorTo(end-1, s.Size, s.Offset)
	}
	return end - s.Size
}

// floorTo returns the greatest origin + n × length that is at most time.
func floorTo(time, length, origin int64) int64 {
	rest := (time - origin) % length
	if rest < 0 {
		rest += length
	}
	return time - rest
}

// Map implements Rel.
func (w *TimeWindow) Map(m Mapping) Rel {
	input, spec := m.input(w.Input), w.TimeWindowSpec
	spec.Time, spec.Partition = m.column(spec.Time), m.columns(spec.Partition)
	spec.Start, spec.End, spec.Last = m.column(spec.Start), m.column(spec.End), m.column(spec.Last)
	return NewTimeWindow(spec, input)
}

// Describe implements Rel.
func (w *TimeWindow) Describe(names *Names) (op, detail string) {
	detail = names.Column(w.Time)
	switch w.Kind {
	case Tumble:
		detail += " SIZE " + length(w.Size)
	case Session:
		detail += " GAP " + length(w.Size)
	default:
		detail += fmt.Sprintf(" STEP %s SIZE %s", length(w.Step), length(w.Size))
	}
	if w.Offset != 0 {
		detail += " OFFSET " + length(w.Offset)
	}
	if len(w.Partition) > 0 {
		detail += " PARTITION BY " + names.columns(w.Partition)
	}
	return w.Kind.String(), fmt.Sprintf("%s AS [%s]", detail, names.columns(w.Added()))
}

// Length returns the INTERVAL of so many microseconds.
func Length(micros int64) *Literal {
	return &Literal{vector.IntervalValue(vector.Duration{Micros: micros})}
}

func length(micros int64) string { return Length(micros).Value.String() }
