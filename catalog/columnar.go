package catalog

import (
	"context"

	"github.com/rellab-db/rellab/vector"
)

// Columnar is a source that may store its columns apart.
type Columnar interface {
	Source
	// IsColumnar reports that every scan gives the same rows, and that its readers are likely to be ColumnReaders.
	IsColumnar() bool
}

// IsColumnar reports whether a source is [Columnar], and says so.
func IsColumnar(s Source) bool {
	columnar, ok := s.(Columnar)
	return ok && columnar.IsColumnar()
}

// ColumnReader is a reader that saves the work for the columns of a chunk that no one loads.
// Its methods count columns as the request lists them.
type ColumnReader interface {
	Reader
	// ReadLazily is like Read. A chunk's columns can be loaded only until emit returns.
	ReadLazily(ctx context.Context, part int, emit func(LazyChunk) error) error
	// Summarize returns what is known of a column in a part, without reading it.
	Summarize(part, column int) (Summary, bool)
}

// LazyChunk is some rows whose columns are decoded on demand.
type LazyChunk struct {
	Len int
	// Load returns a column. It may be called more than once.
	Load func(column int) (*vector.Vector, error)
}

// Summary has exact facts about some rows of a column.
type Summary struct {
	// Values counts those of the Rows that are not NULL.
	Rows, Values int64
	// Least and Greatest are NULL if there are no values.
	Least, Greatest vector.Value
}

// Add makes s the summary of its rows and those of another.
func (s *Summary) Add(other Summary) {
	if other.Values > 0 && (s.Values == 0 || other.Least.Compare(s.Least) < 0) {
		s.Least = other.Least
	}
	if other.Values > 0 && (s.Values == 0 || other.Greatest.Compare(s.Greatest) > 0) {
		s.Greatest = other.Greatest
	}
	s.Rows, s.Values = s.Rows+other.Rows, s.Values+other.Values
}

// ReadLazily reads a part of any reader as a [ColumnReader] would.
func ReadLazily(ctx context.Context, r Reader, part int, emit func(LazyChunk) error) error {
	if columns, ok := r.(ColumnReader); ok {
		return columns.ReadLazily(ctx, part, emit)
	}
	return r.Read(ctx, part, func(chunk *vector.Chunk) error { return emit(Loaded(chunk)) })
}

// Summarize asks any reader as it would a [ColumnReader].
func Summarize(r Reader, part, column int) (Summary, bool) {
	if columns, ok := r.(ColumnReader); ok {
		return columns.Summarize(part, column)
	}
	return Summary{}, false
}

// Loaded returns a chunk as one whose columns take no work to load.
func Loaded(chunk *vector.Chunk) LazyChunk {
	return LazyChunk{chunk.Len, func(column int) (*vector.Vector, error) { return chunk.Columns[column], nil }}
}

// LoadingAll returns a function that loads all of so many columns of a lazy chunk, and passes them to emit.
func LoadingAll(columns int, emit func(*vector.Chunk) error) func(LazyChunk) error {
	return func(lazy LazyChunk) (err error) {
		chunk := &vector.Chunk{Len: lazy.Len, Columns: make([]*vector.Vector, columns)}
		for i := range chunk.Columns {
			if chunk.Columns[i], err = lazy.Load(i); err != nil {
				return err
			}
		}
		return emit(chunk)
	}
}
