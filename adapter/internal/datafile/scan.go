package datafile

import (
	"context"

	"github.com/rellab-db/rellab/vector"
)

// Scan is a catalog.Reader that holds nothing open between its parts.
type Scan struct {
	Count    int
	ReadPart func(ctx context.Context, part int, emit func(*vector.Chunk) error) error
}

// Parts returns Count.
func (s Scan) Parts() int { return s.Count }

// Read calls ReadPart, and stops it when the context ends.
func (s Scan) Read(ctx context.Context, part int, emit func(*vector.Chunk) error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	return s.ReadPart(ctx, part, func(chunk *vector.Chunk) error {
		if err := ctx.Err(); err != nil || chunk.Len == 0 {
			return err
		}
		return emit(chunk)
	})
}

// Close does nothing.
func (Scan) Close() error { return nil }

// Loaded is a source that may have read all its rows when it was opened.
type Loaded interface {
	// TakeColumns returns them as a table stores them, at most once, or else nil.
	TakeColumns() []*vector.Builder
}
