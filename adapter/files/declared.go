package files

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"sync/atomic"

	"github.com/apache/arrow/go/v17/arrow/ipc"

	"github.com/rellab-db/rellab/adapter/files/internal/csv"
	"github.com/rellab-db/rellab/adapter/files/internal/json"
	"github.com/rellab-db/rellab/adapter/internal/datafile"
	"github.com/rellab-db/rellab/adapter/live"
	"github.com/rellab-db/rellab/catalog"
	"github.com/rellab-db/rellab/function"
	"github.com/rellab-db/rellab/internal/slice"
	"github.com/rellab-db/rellab/internal/spelling"
	"github.com/rellab-db/rellab/vector"
)

// Input is standard input, or whatever the path "-" stands for. Only one scan can read it.
type Input struct {
	Reader io.Reader
	used   atomic.Bool
}

// Declared returns the source of a table whose columns are declared, and whose rows are at a path: in
// a file, a named pipe or, for "-", input. Nothing is read before a scan, and each reads the path anew.
func Declared(table *catalog.Table, path string, input *Input, options Options) (_ catalog.Source, err error) {
	if path == "-" && options.Format == "" {
		options.Format = CSV
	}
	if options.Format, err = options.formatOf(path); err != nil {
		return nil, err
	}
	if path == "-" && options.needsWhole() {
		return nil, errors.New("the options skip_last and rows need a whole file, and standard input is read as it arrives")
	}
	if !options.Format.isText() && options.Format != Parquet && options.Format != Arrow && options.Format != ArrowStream {
		return nil, options.Format.unknown()
	}
	return &declared{table, path, input, options}, options.allow(path)
}

// needsWhole reports whether the rows cannot be told from the rest before the end of a file.
func (o Options) needsWhole() bool { return o.CSV.SkipLastLines > 0 || o.Rows != "" }

type declared struct {
	table   *catalog.Table
	path    string
	input   *Input
	options Options
}

// IsLive implements [catalog.Arriving].
func (d *declared) IsLive() bool {
	if d.path == "-" {
		return true
	}
	info, err := os.Stat(d.path)
	return err == nil && !info.Mode().IsRegular() && !info.IsDir()
}

// Open starts a scan, which has one part.
func (d *declared) Open(_ context.Context, request catalog.Request) (catalog.Reader, error) {
	columns := slices.Clone(d.table.Columns)
	if request.Streaming && d.table.Watermark != nil {
		columns[d.table.Watermark.Column].NotNull = true
	}
	return datafile.Scan{Count: 1, ReadPart: func(ctx context.Context, _ int, emit func(*vector.Chunk) error) error {
		var stopped error // by emit, and so through no fault of the file
		err := d.read(ctx, columns, func(chunk *vector.Chunk) error {
			stopped = emit(datafile.Pick(chunk, request.Columns))
			return stopped
		})
		if err == nil || stopped != nil || ctx.Err() != nil {
			return cmp.Or(stopped, ctx.Err())
		}
		return fmt.Errorf("table %q: %w", d.table.Name, err)
	}}, d.options.allow(d.path)
}

func (d *declared) read(ctx context.Context, columns []catalog.Column, emit func(*vector.Chunk) error) error {
	if d.path == "-" {
		if d.input.used.Swap(true) {
			return errors.New("standard input has been read already")
		}
		return d.decode(ctx, datafile.File{Path: "standard input"}, func() (io.Reader, error) { return d.input.Reader, nil }, columns, emit)
	}
	if info, err := os.Stat(d.path); d.options.needsWhole() || !d.IsLive() && (!d.options.Format.isText() || err != nil || info.IsDir()) {
		// Folders, patterns and the formats that know their own types are opened as any table is.
		options := d.options
		options.CSV.Expected = slice.Map(columns, catalog.Column.AssignedField)
		table, err := Table(ctx, d.path, options)
		if err != nil {
			return err
		}
		return readAs(ctx, table, columns, emit)
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	return d.decode(ctx, datafile.File{Path: d.path}, func() (io.Reader, error) {
		file, err := os.Open(d.path)
		if err == nil {
			context.AfterFunc(ctx, func() { _ = file.Close() }) // Nothing was written.
		}
		return file, err
	}, columns, emit)
}

// decode reads the rows of a file or a pipe from the start, as they come.
func (d *declared) decode(ctx context.Context, file datafile.File, open func() (io.Reader, error), columns []catalog.Column, emit func(*vector.Chunk) error) error {
	format := d.options.Format
	in := datafile.NewArriving(ctx, func() (io.Reader, error) {
		in, err := open()
		if err != nil || !format.isText() {
			return in, err
		}
		return file.Text(in, d.options.CSV.Encoding)
	})
	defer in.Close()
	switch format {
	case CSV, TSV:
		return file.Name(csv.ReadEach(in, !d.IsLive(), columns, format.csvOptions(d.options.CSV), emit))
	case JSON, JSONLines:
		return file.Name(json.ReadEach(ctx, in, columns, emit))
	case Parquet:
		return file.Name(errors.New("a Parquet file cannot be read as it arrives, since its index is at the end"))
	}
	return file.Decode(func() error {
		records, err := ipc.NewReader(in)
		if err != nil {
			return err
		}
		defer records.Release()
		table, err := live.Records(keepDeclared(records, columns)).Table(d.table.Name)
		if err != nil {
			return err
		}
		return readAs(ctx, table, columns, emit)
	})
}

// readAs reads, in order, the columns of a table that have the declared names, and casts them to the declared types.
func readAs(ctx context.Context, table *catalog.Table, columns []catalog.Column, emit func(*vector.Chunk) error) error {
	var names []string
	for _, c := range table.Columns {
		names = append(names, c.Name)
	}
	var request catalog.Request
	for i, c := range columns {
		position := spelling.Index(names, c.Name)
		if position < 0 && len(names) == len(columns) && names[i] == fmt.Sprint("column", i+1) { // There is no header.
			position = i
		}
		request.Columns = append(request.Columns, position)
		if position < 0 {
			return fmt.Errorf("the data has no column %q", c.Name)
		}
	}
	reader, err := table.Source.Open(ctx, request)
	if err != nil {
		return err
	}
	for part := 0; part < reader.Parts() && err == nil; part++ {
		err = reader.Read(ctx, part, func(chunk *vector.Chunk) (err error) {
			cast := &vector.Chunk{Len: chunk.Len, Columns: make([]*vector.Vector, len(columns))}
			for i, c := range columns {
				if cast.Columns[i], err = conformed(chunk.Columns[i], c); err != nil {
					return err
				}
			}
			return emit(cast)
		})
	}
	return errors.Join(err, reader.Close())
}

func conformed(v *vector.Vector, to catalog.Column) (*vector.Vector, error) {
	if to.NotNull && slices.Contains(v.Nulls, true) {
		return nil, datafile.Missing(to)
	} else if v.Type == to.Type {
		return v, nil
	}
	result, err := cast(v, to.Assigned())
	if err != nil {
		return nil, fmt.Errorf("column %q: %w", to.Name, err)
	}
	return result, nil
}

func cast(v *vector.Vector, to vector.Type) (*vector.Vector, error) {
	conversion, err := function.Cast(v.Type, to)
	if err != nil {
		return nil, err
	}
	result := &vector.Vector{Type: conversion.Result}
	return result, conversion.NewKernel()(result, []*vector.Vector{v.Plain(&vector.Vector{Type: v.Type})}, v.Len)
}
