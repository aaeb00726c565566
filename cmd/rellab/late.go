package main

import (
	"errors"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/rellab-db/rellab"
	"github.com/rellab-db/rellab/adapter/files"
	"github.com/rellab-db/rellab/internal/present"
)

// lateReport tells of the late rows of a script's streams, and saves them if it has a path.
type lateReport struct {
	path     string
	messages io.Writer
	counts   present.Late
	streams  []*lateStream
}

type lateStream struct {
	name   string
	file   *os.File
	writer files.Writer
}

// format returns that of the file, which is CSV unless its name says otherwise.
func (r *lateReport) format() files.Format {
	if format, known := files.FormatOf(r.path); known {
		return format
	}
	return files.CSV
}

// start empties the file, so that it never has the rows of an earlier run.
func (r *lateReport) start() error {
	if r.path == "" {
		return nil
	}
	return os.WriteFile(r.path, nil, 0o666)
}

func (r *lateReport) add(rows rellab.LateRows) error {
	stream, err := r.streamOf(rows)
	if err != nil {
		return err
	}
	if _, err := io.WriteString(r.messages, r.counts.Add(rows)); err != nil || stream.writer == nil {
		return err
	}
	return stream.writer.Write(rows.Chunk)
}

// streamOf returns the record of a stream. Streams differ in their columns, so each after the first gets a file with its name.
func (r *lateReport) streamOf(rows rellab.LateRows) (_ *lateStream, err error) {
	for _, stream := range r.streams {
		if stream.name == rows.Stream {
			return stream, nil
		}
	}
	stream, path := &lateStream{name: rows.Stream}, r.path
	if len(r.streams) > 0 {
		path = strings.TrimSuffix(path, filepath.Ext(path)) + "." + url.PathEscape(rows.Stream) + filepath.Ext(path)
	}
	if r.path != "" {
		if stream.file, err = os.Create(path); err != nil {
			return nil, err
		}
		if stream.writer, err = r.format().NewWriter(stream.file, rows.Fields, files.Options{}); err != nil {
			return nil, errors.Join(err, stream.file.Close())
		}
	}
	r.streams = append(r.streams, stream)
	return stream, nil
}

// sumUp prints the counts of the statement that has just ended.
func (r *lateReport) sumUp() {
	_, _ = io.WriteString(r.messages, r.counts.SumUp()) // There is nowhere else to say it.
}

func (r *lateReport) close() (err error) {
	for _, stream := range r.streams {
		if stream.file != nil {
			err = errors.Join(err, stream.writer.Close(), stream.file.Close())
		}
	}
	return err
}
