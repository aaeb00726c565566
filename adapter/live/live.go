package live

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"sync/atomic"

	"github.com/apache/arrow/go/v17/arrow/array"

	"github.com/rellab-db/rellab/adapter/internal/datafile"
	"github.com/rellab-db/rellab/adapter/structs"
	"github.com/rellab-db/rellab/catalog"
	"github.com/rellab-db/rellab/vector"
)

// Rows is rows that keep arriving, and their columns.
type Rows struct {
	fields []vector.Field
	err    error
	read   func(ctx context.Context, emit func(*vector.Chunk) error) error
}

// Channel returns the structs that are sent on a channel, until that is closed. Package structs
// says how fields become columns. A later query goes on with the rows that no earlier one has taken.
// Sending a row hands over its slices and pointers: the sender must not change what they point to.
func Channel[T any](rows <-chan T) Rows {
	rowType, encode, err := structs.Encoder[T]()
	if rows == nil {
		err = errors.New("the channel is nil")
	}
	return Rows{rowType.Fields(), err, func(ctx context.Context, emit func(*vector.Chunk) error) error {
		return receive(ctx, rows, vector.BatchSize, func(arrived []T) (fault error) {
			values := make([]vector.Value, 0, len(arrived))
			for value := range converted(slices.Values(arrived), encode, &fault) {
				values = append(values, value)
			}
			if len(values) == 0 {
				return fault
			}
			return cmp.Or(emit(chunkOf(rowType, values)), fault) // The rows before one at fault still count.
		})
	}}
}

// Seq returns the structs that an iterator yields. Each query calls it anew, on a goroutine of its own.
// A row is copied before yield returns, so the iterator may use its memory again.
func Seq[T any](rows iter.Seq[T]) Rows {
	rowType, encode, err := structs.Encoder[T]()
	return Rows{rowType.Fields(), err, func(ctx context.Context, emit func(*vector.Chunk) error) error {
		var fault error
		err := pull(ctx, converted(rows, encode, &fault), vector.BatchSize, func(values []vector.Value) error { return emit(chunkOf(rowType, values)) })
		if err != nil {
			return err
		}
		return fault
	}}
}

// converted yields each row as a value, up to the first that cannot be converted, whose error it puts in fault.
func converted[T any](rows iter.Seq[T], encode func(T) (vector.Value, error), fault *error) iter.Seq[vector.Value] {
	return func(yield func(vector.Value) bool) {
		for row := range rows {
			var value vector.Value
			value, *fault = encode(row)
			if *fault != nil || !yield(value) {
				return
			}
		}
	}
}

func chunkOf(rowType vector.Type, rows []vector.Value) *vector.Chunk {
	return &vector.Chunk{Len: len(rows), Columns: vector.FromValues(rowType, rows...).Children}
}

// Records returns the rows of a record reader, which the caller may then release. Only one query can read them.
func Records(reader array.RecordReader) Rows {
	fields, err := vector.FieldsFromArrow(reader.Schema().Fields())
	reader.Retain()
	var used atomic.Bool
	return Rows{fields, err, func(ctx context.Context, emit func(*vector.Chunk) error) error {
		if used.Swap(true) {
			return errors.New("the records have been read by an earlier query")
		}
		var fault error
		chunks := func(yield func(*vector.Chunk) bool) {
			defer reader.Release()
			for more := true; more && fault == nil && reader.Next(); {
				var chunk *vector.Chunk
				if chunk, fault = vector.FromRecord(reader.Record()); fault == nil {
					more = yield(copied(chunk))
				}
			}
			fault = errors.Join(fault, reader.Err())
		}
		if err := pull(ctx, chunks, 1, func(arrived []*vector.Chunk) error { return emit(arrived[0]) }); err != nil {
			return err
		}
		return fault
	}}
}

// copied returns a chunk that keeps nothing of a record, whose memory the reader may use again.
func copied(chunk *vector.Chunk) *vector.Chunk {
	for i, v := range chunk.Columns {
		markUnstable(v)
		chunk.Columns[i] = v.Compacted()
	}
	return chunk
}

// markUnstable makes a copy of v copy its texts, at any depth, and not point to them.
func markUnstable(v *vector.Vector) {
	v.Stable = false
	for _, child := range v.Children {
		markUnstable(child)
	}
}

// receive waits for an item, and passes it to emit with those that are ready behind it, up to most.
func receive[T any](ctx context.Context, items <-chan T, most int, emit func([]T) error) error {
	var batch []T
	for open := true; open; batch = batch[:0] {
		var item T
		select {
		case item, open = <-items:
		case <-ctx.Done():
			return ctx.Err()
		}
		for ready := true; open && ready; {
			batch = append(batch, item)
			if len(batch) == most {
				break
			}
			select {
			case item, open = <-items:
			default:
				ready = false
			}
		}
		if len(batch) > 0 {
			if err := emit(batch); err != nil {
				return err
			}
		}
	}
	return nil
}

// pull runs an iterator at most so many items ahead of emit. It does not wait for one that is blocked when the query ends.
func pull[T any](ctx context.Context, all iter.Seq[T], most int, emit func([]T) error) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	items := make(chan T, most)
	var fault error
	go func() {
		defer close(items)
		defer func() {
			if cause := recover(); cause != nil {
				fault = fmt.Errorf("panic in the source of a stream: %v", cause)
			}
		}()
		for item := range all {
			select {
			case items <- item:
			case <-ctx.Done():
				return
			}
		}
	}()
	if err := receive(ctx, items, most, emit); err != nil || ctx.Err() != nil {
		return cmp.Or(err, ctx.Err())
	}
	return fault
}

// Table returns the rows as a table with no watermark.
func (r Rows) Table(name string) (*catalog.Table, error) {
	if r.err != nil {
		return nil, fmt.Errorf("stream %q: %w", name, r.err)
	}
	return &catalog.Table{Name: name, Columns: catalog.ColumnsOf(r.fields), Source: source{r}}, nil
}

type source struct{ Rows }

// IsLive implements [catalog.Arriving].
func (source) IsLive() bool { return true }

// Open starts a scan, which has one part.
func (s source) Open(_ context.Context, request catalog.Request) (catalog.Reader, error) {
	return datafile.Scan{Count: 1, ReadPart: func(ctx context.Context, _ int, emit func(*vector.Chunk) error) error {
		return s.read(ctx, func(chunk *vector.Chunk) error { return emit(datafile.Pick(chunk, request.Columns)) })
	}}, nil
}
