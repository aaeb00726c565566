package catalog

import (
	"context"
	"sort"

	"github.com/rellab-db/rellab/vector"
)

// Source supplies a table's rows. It is safe for concurrent use.
type Source interface {
	// Open starts a scan.
	Open(ctx context.Context, request Request) (Reader, error)
}

// Request says what a scan needs.
type Request struct {
	// Columns are the positions of the columns to read, in the order wanted. With
	// none, only the chunks' lengths matter.
	Columns []int
	// Ranges are hints: the query drops every row that is outside one of them, so
	// the source may skip such rows, and need not.
	Ranges []Range
	// Predicates are hints likewise: the query drops every row that fails one of them. The source may
	// apply any of them, and leave out those whose operator it does not know.
	Predicates []Predicate
	// Top, if it is set, is a hint for a source that applies all the Predicates, exactly. That may then
	// leave out the rows beyond the first, and need not sort those that it gives.
	Top *TopN
	// Drops, if it is set, is a hint too: it reports that the query drops every row
	// with these values in the columns at these positions, as a partition has them.
	Drops func(columns []int, values []vector.Value) bool
	// Limit, if it is positive, is a hint that no more rows than this are wanted. With Spread,
	// those are for statistics: they should come from all over the table, and be the same each time.
	Limit  int64
	Spread bool
	// Transient promises that the caller is done with a chunk when emit returns, so
	// the source may use its memory again, except for dictionaries and stable heaps.
	Transient bool
	// Streaming asks for the rows as they arrive. The parts are then read one after another.
	Streaming bool
}

// Range bounds the column at a position of the table, ends included. A NULL end
// is open. A NULL in the column is outside the range.
type Range struct {
	Column    int
	Low, High vector.Value
	// Values, if it is set, lists in order the only values within the bounds that count.
	Values []vector.Value
}

// Excludes reports whether the range is known to have no value from least to greatest.
// A NULL stands for a bound that is unknown.
func (r Range) Excludes(least, greatest vector.Value) bool {
	below := func(a, b vector.Value) bool {
		return !a.IsNull() && !b.IsNull() && a.Type.Alike(b.Type) && a.Compare(b) < 0
	}
	next := sort.Search(len(r.Values), func(i int) bool { return !below(r.Values[i], least) })
	inGap := len(r.Values) > 0 && (next == len(r.Values) || below(greatest, r.Values[next]))
	return inGap || below(greatest, r.Low) || below(r.High, least)
}

// Option is a setting of a source, as SQL spells it.
type Option struct {
	Name, Value string
}

// Reader is one scan, split into parts that may be read at the same time. The
// table's rows are those of part 0, then those of part 1, and so on.
type Reader interface {
	Parts() int
	// Read passes the rows of a part to emit, in chunks of any length and layout,
	// and stops at emit's first error. emit may keep a chunk, so Read must not
	// use its memory again, unless the request is Transient.
	Read(ctx context.Context, part int, emit func(*vector.Chunk) error) error
	Close() error
}

// Resident is a source whose rows are in memory, one vector a column. The
// executor reads those directly.
type Resident interface {
	Source
	// Snapshot returns all columns as they are now. The result never changes.
	Snapshot() *vector.Chunk
}

// Keyed is a resident source that can find a row by one of its table's keys.
type Keyed interface {
	Resident
	// Find returns all columns as they are now, and the row that has a value of the key at a position, or -1. The value is the
	// key's columns as [vector.Vector.AppendKey] writes them. The chunk is nil if the source cannot tell without a scan.
	Find(key int, value string) (*vector.Chunk, int)
}

// Counted is a source that knows its number of rows, or nearly, without a scan.
type Counted interface {
	Source
	RowCount() int64
}

// Versioned is a source whose rows can change.
type Versioned interface {
	Source
	// Version is different after each change.
	Version() uint64
}

// Arriving is a source whose rows may come from outside as time passes.
type Arriving interface {
	Source
	// IsLive reports whether a scan may have to wait for rows, and uses them up.
	IsLive() bool
}

// IsLive reports whether a source is [Arriving], and live.
func IsLive(s Source) bool {
	arriving, ok := s.(Arriving)
	return ok && arriving.IsLive()
}
