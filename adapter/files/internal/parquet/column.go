package parquet

import (
	"bufio"
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"io"
	"os"
	"sync"
	"unsafe"

	"github.com/apache/arrow/go/v17/arrow"
	"github.com/parquet-go/parquet-go/format"

	"github.com/rellab-db/rellab/internal/simd"
	"github.com/rellab-db/rellab/vector"
)

// A flatReader decodes a flat column of one row group, a page at a time.
type flatReader struct {
	*leaf
	*workspace
	// header is that of the current data page, and dictionaryHeader that of the last dictionary page.
	header, dictionaryHeader pageHeader
	// dictionary is nil until a page needs it.
	dictionary *vector.Vector
	// entries counts the values and NULLs in all pages.
	entries int64
	// transient is set if a page's rows are not needed once the next is asked for.
	transient bool
}

// A workspace has the buffers that serve one page after another.
type workspace struct {
	pages             pageReader
	page, out, spread []byte
	nulls             []bool
	spans             []vector.Span
}

var workspaces = sync.Pool{New: func() any {
	return &workspace{pages: pageReader{in: bufio.NewReader(nil)}}
}}

func (s *source) openFlat(opened *os.File, group int, l *leaf, transient bool) *flatReader {
	stored := &s.footer.RowGroups[group].Columns[l.index].MetaData
	start := stored.DataPageOffset
	if offset := stored.DictionaryPageOffset; offset > 0 && (offset < start || start == 0) {
		start = offset
	}
	w := workspaces.Get().(*workspace)
	// Old writers understate a column's size, so only the count of rows ends it.
	w.pages.file, w.pages.next = io.NewSectionReader(opened, 0, s.file.Size()), start
	w.pages.in.Reset(w.pages.file)
	w.pages.codec, w.pages.limit = stored.Codec, s.file.BufferLimit()
	return &flatReader{leaf: l, workspace: w, entries: stored.NumValues, transient: transient}
}

func (r *flatReader) close() {
	r.releaseRows()
	workspaces.Put(r.workspace)
}

// releaseRows gives up the buffers that hold the last page's rows, if the caller may keep those.
func (r *flatReader) releaseRows() {
	if !r.transient {
		r.out, r.spread, r.nulls, r.spans = nil, nil, nil, nil
	}
}

// turn moves to the next data page that has rows.
func (r *flatReader) turn(ctx context.Context) (rows int, _ error) {
	for ctx.Err() == nil {
		switch h, err := r.pages.header(); {
		case err != nil:
			return 0, err
		case h.rows == 0:
		case h.kind == format.DictionaryPage:
			r.dictionaryHeader, r.dictionary = h, nil
		case h.kind == format.DataPage || h.kind == format.DataPageV2:
			r.header = h
			return h.rows, nil
		}
	}
	return 0, ctx.Err()
}

// sections decompresses the current page, and divides it.
func (r *flatReader) sections() (repetitions, definitions, values []byte, _ error) {
	r.releaseRows()
	var page []byte
	if r.transient || r.header.usesDictionary() {
		page = resize(&r.page, r.header.size)
	} else { // The vector may point into its page.
		page = make([]byte, r.header.size)
	}
	if err := r.pages.body(r.header, page); err != nil {
		return nil, nil, nil, err
	}
	return r.header.split(page, r.most)
}

func (h pageHeader) usesDictionary() bool {
	return h.encoding == format.PlainDictionary || h.encoding == format.RLEDictionary //nolint:staticcheck // Old files have it.
}

// readDictionary stores the entries as a table would: integers narrow, and texts as codes.
func (r *flatReader) readDictionary() error {
	const mostCodes = 1 << 15 // More would cost more to hash than they save.
	entries, page := r.dictionaryHeader.rows, make([]byte, r.dictionaryHeader.size)
	if entries == 0 {
		return errors.New("the file is corrupt: a dictionary is missing")
	}
	if err := r.pages.body(r.dictionaryHeader, page); err != nil {
		return err
	}
	values, err := r.values(format.Plain, page, entries, r.pages.limit)
	if err != nil {
		return err
	}
	if r.result.IsBytes() && entries > mostCodes {
		r.dictionary = values
	} else {
		r.dictionary = vector.Pack(r.result, []*vector.Vector{values}).Vector()
	}
	return nil
}

// presentValues decodes the n values of a page that are not NULL.
func (r *flatReader) presentValues(data []byte, n int) (*vector.Vector, error) {
	switch {
	case n == 0 || r.result == vector.Null:
		return r.nullRows(n), nil
	case r.header.usesDictionary():
		return r.lookUp(data, n)
	}
	v, err := r.storedValues(data, n)
	if err == nil && r.transient { // The next page will take the place of this one.
		v.Stable = false
	}
	return v, err
}

// storedValues decodes n values that are not positions in a dictionary. The most common kinds use the workspace.
func (r *flatReader) storedValues(data []byte, n int) (*vector.Vector, error) {
	switch {
	case r.header.encoding != format.Plain:
	case r.physical == format.ByteArray:
		return r.fromBytes(plainBytes(data, resize(&r.spans, n)))
	case r.physical == format.Int64 && r.holdsSignedIntegers():
		// Filters test 32-bit integers twice as fast, and to copy them costs no more than to find their bounds.
		narrow := arrow.GetData[int32](resize(&r.out, 4*n))
		if low, high, fits := simd.Narrow(narrow, arrow.GetData[int64](data[:8*n])); fits && r.result.Range().Covers(vector.Between(low, high)) {
			v := vector.Wrap(r.result, vector.Int32s, narrow)
			v.Bounds = vector.Between(low, high)
			return v, nil
		}
	}
	return r.values(r.header.encoding, data, n, r.pages.limit)
}

func (r *flatReader) nullRows(n int) *vector.Vector {
	nulls := vector.NewBuilder(r.result)
	nulls.AppendNulls(n)
	return nulls.Vector()
}

func (r *flatReader) decode(context.Context) (v *vector.Vector, err error) {
	h := r.header
	_, definitions, data, err := r.sections()
	if err != nil {
		return nil, err
	}
	present := h.rows
	if r.most.definition > 0 {
		if present, err = r.readNulls(definitions, h.rows); err != nil {
			return nil, err
		}
	}
	if present == 0 || r.result == vector.Null {
		return r.nullRows(h.rows), nil
	}
	v, err = r.presentValues(data, present)
	if err != nil || present == h.rows {
		return v, err
	}
	all := rowsLike(v, &r.spread, h.rows)
	all.Nulls = r.nulls[:h.rows]
	bySize[v.Layout.Size()].spread(all, v)
	return all, nil
}

// rowsLike returns n rows in a buffer, for the caller to fill with rows of model.
func rowsLike(model *vector.Vector, buffer *[]byte, n int) *vector.Vector {
	v := vector.Wrap(model.Type, model.Layout, arrow.GetData[int8](resize(buffer, n*model.Layout.Size())))
	v.Len, v.Bounds, v.Dict, v.Heap, v.Stable = n, model.Bounds, model.Dict, model.Heap, model.Stable
	return v
}

// readNulls returns the number of rows that have a value. If some have none, it sets r.nulls.
func (r *flatReader) readNulls(levels []byte, rows int) (int, error) {
	if run, size := binary.Uvarint(levels); size > 0 && run == uint64(rows)<<1 && levels[size] == 1 {
		return rows, nil
	}
	nulls := resize(&r.nulls, rows)
	flags := unsafe.Slice((*byte)(unsafe.Pointer(&nulls[0])), rows) // As bytes, they are decoded and counted many at a time.
	err := decodeRuns(arrow.GetData[int8](flags), levels, 1, isNullAtLevel)
	return bytes.Count(flags, []byte{0}), err
}

var isNullAtLevel = []int8{1, 0}

// lookUp decodes n positions in the dictionary.
func (r *flatReader) lookUp(data []byte, n int) (*vector.Vector, error) {
	if r.dictionary == nil {
		if err := r.readDictionary(); err != nil {
			return nil, err
		}
	}
	v := rowsLike(r.dictionary, &r.out, n)
	return v, bySize[v.Layout.Size()].lookUp(v, data, r.dictionary)
}

// bySize has the loops that move values, by the bytes in one.
var bySize = [...]struct {
	lookUp func(out *vector.Vector, data []byte, dictionary *vector.Vector) error
	spread func(out, values *vector.Vector)
}{
	1: {lookUp[int8], spread[int8]}, 2: {lookUp[int16], spread[int16]}, 4: {lookUp[int32], spread[int32]}, 8: {lookUp[int64], spread[int64]},
	16: {lookUp[vector.Int128], spread[vector.Int128]}, 24: {lookUp[vector.Duration], spread[vector.Duration]},
}

func lookUp[T vector.Element](out *vector.Vector, data []byte, dictionary *vector.Vector) error {
	return decodeRuns(vector.Data[T](out), data[1:], uint(data[0]), vector.Data[T](dictionary))
}

// spread puts values in the rows of out that are not NULL. The others get the value of a neighbour.
func spread[T vector.Element](out, values *vector.Vector) {
	rows, present, next := vector.Data[T](out)[:len(out.Nulls)], vector.Data[T](values), 0
	last := len(out.Nulls) - 1
	for out.Nulls[last] {
		last--
	}
	for i, null := range out.Nulls[:last] {
		rows[i] = present[next]
		next += int(vector.Bit(!null))
	}
	fill(rows[last:], present[next])
}
