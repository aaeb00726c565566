package parquet

import (
	"bufio"
	"context"
	"encoding/binary"
	"errors"
	"io"
	"os"
	"sync"

	"github.com/apache/arrow/go/v17/arrow"
	"github.com/parquet-go/parquet-go/format"

	"github.com/rellab-db/rellab/vector"
)

// A flatReader decodes a flat column of one row group, a page at a time.
type flatReader struct {
	*leaf
	*workspace
	dictionary *vector.Vector
	// entries counts the values and NULLs in all pages.
	entries int64
	// transient is set if a page's rows are not needed once the next is asked for.
	transient bool
}

// A workspace has the buffers that serve one page after another.
type workspace struct {
	pages     pageReader
	page, out []byte
	nulls     []bool
	positions []int32
	spread    *vector.Vector
}

var workspaces = sync.Pool{New: func() any {
	return &workspace{pages: pageReader{in: bufio.NewReader(nil)}, spread: new(vector.Vector)}
}}

func (s *source) openFlat(opened *os.File, group int, l *leaf, transient bool) *flatReader {
	stored := &s.footer.RowGroups[group].Columns[l.index].MetaData
	start := stored.DataPageOffset
	if offset := stored.DictionaryPageOffset; offset > 0 && (offset < start || start == 0) {
		start = offset
	}
	w := workspaces.Get().(*workspace)
	// Old writers understate a column's size, so only the count of rows ends it.
	w.pages.in.Reset(io.NewSectionReader(opened, start, s.file.Size()-start))
	w.pages.codec, w.pages.limit = stored.Codec, s.file.BufferLimit()
	return &flatReader{leaf: l, workspace: w, entries: stored.NumValues, transient: transient}
}

func (r *flatReader) close() { workspaces.Put(r.workspace) }

// next returns the rows of the next page.
func (r *flatReader) next(ctx context.Context) (*vector.Vector, error) {
	h, page, err := r.nextPage(ctx)
	if err != nil {
		return nil, err
	}
	return r.decode(h, page)
}

// nextPage returns the next page that has rows.
func (r *flatReader) nextPage(ctx context.Context) (pageHeader, []byte, error) {
	for ctx.Err() == nil {
		h, err := r.pages.header()
		if err != nil {
			return h, nil, err
		}
		if !r.transient {
			r.out, r.nulls, r.spread = nil, nil, new(vector.Vector)
		}
		// A vector may point into its page, and texts outlive even a transient chunk.
		var page []byte
		if h.kind != format.DictionaryPage && (h.usesDictionary() || r.transient && !r.result.IsBytes()) {
			page = resize(&r.page, h.size)
		} else {
			page = make([]byte, h.size)
		}
		err = r.pages.body(h, page)
		switch {
		case err != nil || h.rows == 0:
		case h.kind == format.DictionaryPage:
			err = r.setDictionary(page, h.rows)
		case h.kind == format.DataPage || h.kind == format.DataPageV2:
			return h, page, nil
		}
		if err != nil {
			return h, nil, err
		}
	}
	return pageHeader{}, nil, ctx.Err()
}

func (h pageHeader) usesDictionary() bool {
	return h.encoding == format.PlainDictionary || h.encoding == format.RLEDictionary //nolint:staticcheck // Old files have it.
}

// setDictionary stores the entries as a table would: integers narrow, and texts as codes.
func (r *flatReader) setDictionary(page []byte, entries int) (err error) {
	const mostCodes = 1 << 15 // More would cost more to hash than they save.
	r.dictionary, err = r.values(format.Plain, page, entries, r.pages.limit)
	if err == nil && (!r.result.IsBytes() || entries <= mostCodes) {
		r.dictionary = vector.Pack(r.result, []*vector.Vector{r.dictionary}).Vector()
	}
	return err
}

// presentValues decodes the n values of a page that are not NULL.
func (r *flatReader) presentValues(h pageHeader, data []byte, n int) (*vector.Vector, error) {
	switch {
	case n == 0 || r.result == vector.Null:
		return r.nullRows(n), nil
	case h.usesDictionary():
		return r.lookUp(data, n)
	}
	return r.values(h.encoding, data, n, r.pages.limit)
}

func (r *flatReader) nullRows(n int) *vector.Vector {
	nulls := vector.NewBuilder(r.result)
	nulls.AppendNulls(n)
	return nulls.Vector()
}

func (r *flatReader) decode(h pageHeader, page []byte) (v *vector.Vector, err error) {
	_, definitions, data, err := h.split(page, r.most)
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
	v, err = r.presentValues(h, data, present)
	if err != nil || present == h.rows {
		return v, err
	}
	r.spread.Type = r.result
	r.spread.Gather(v, r.positions[:h.rows])
	r.spread.Nulls = r.nulls[:h.rows]
	return r.spread, nil
}

// readNulls returns the number of rows that have a value. If some have none, it sets
// r.nulls, and r.positions to where each row is among the values.
func (r *flatReader) readNulls(levels []byte, rows int) (int, error) {
	if run, size := binary.Uvarint(levels); size > 0 && run == uint64(rows)<<1 && levels[size] == 1 {
		return rows, nil
	}
	nulls, positions := resize(&r.nulls, rows), resize(&r.positions, rows)
	err := decodeRuns(nulls, levels, 1, []bool{true, false})
	var present int32
	for i, null := range nulls {
		present += int32(vector.Bit(!null))
		positions[i] = max(present-1, 0)
	}
	return int(present), err
}

// lookUp decodes n positions in the dictionary.
func (r *flatReader) lookUp(data []byte, n int) (*vector.Vector, error) {
	if r.dictionary == nil {
		return nil, errors.New("the file is corrupt: a dictionary is missing")
	}
	out := resize(&r.out, n*r.dictionary.Layout.Size())
	switch r.dictionary.Layout.Size() {
	case 1:
		return lookUp[int8](out, data, r.dictionary)
	case 2:
		return lookUp[int16](out, data, r.dictionary)
	case 4:
		return lookUp[int32](out, data, r.dictionary)
	case 8:
		return lookUp[int64](out, data, r.dictionary)
	case 16:
		return lookUp[vector.Int128](out, data, r.dictionary)
	}
	return lookUp[vector.Duration](out, data, r.dictionary)
}

func lookUp[T vector.Element](out, data []byte, dictionary *vector.Vector) (*vector.Vector, error) {
	rows := vector.Data[T](vector.Wrap(dictionary.Type, vector.Int8s, arrow.GetData[int8](out)))
	v := vector.Wrap(dictionary.Type, dictionary.Layout, rows)
	v.Bounds, v.Dict, v.Heap, v.Stable = dictionary.Bounds, dictionary.Dict, dictionary.Heap, true
	return v, decodeRuns(rows, data[1:], uint(data[0]), vector.Data[T](dictionary))
}
