package datafile

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/rellab-db/rellab/vector"
)

const (
	// BlockSize is about how many bytes a block has.
	BlockSize = 1 << 20
	// MaxRow is the most bytes of a row. It also ends the search for a closing quote that is missing.
	MaxRow = vector.MaxLength / 4
)

// A Splitter cuts the text of a file into blocks, which can be read in parallel and in any order.
type Splitter struct {
	// Pending is the text that has been read, and is in no block yet. At first it is the top of the file.
	Pending []byte
	atEnd   bool
	in      io.Reader
	file    File
	opened  *os.File
	// inPlace is set while the file seems to be plain UTF-8, so that a block can be read from it again.
	inPlace bool
	spill   *Spill
}

// NewSplitter reads the top of the opened file, as [File.Text] decodes it.
func (f File) NewSplitter(opened *os.File, encoding string, spill *Spill) (*Splitter, error) {
	in, err := f.Text(opened, encoding)
	if err != nil {
		return nil, err
	}
	s := &Splitter{in: in, file: f, opened: opened, inPlace: encoding == "", spill: spill}
	return s, s.readMore()
}

// A Survey is what a format does with its blocks when a file is first read.
type Survey struct {
	// Start and Line are where the first row begins.
	Start, Line int
	// Cut returns the length of the whole rows that begin a text, and the number of their line ends.
	Cut func(text []byte, atEnd bool) (size, lines int)
	// Examine reads the text of a block, which it must not keep. It is called for the first block alone,
	// and then for several at a time. The functions that it returns are called one by one, in the order of the file.
	Examine func(b *Block, text []byte) (merge func() error, err error)
}

// Split surveys the rest of the file, up to its first fault.
func (s *Splitter) Split(ctx context.Context, survey Survey) error {
	workers, ctx := errgroup.WithContext(ctx)
	workers.SetLimit(runtime.GOMAXPROCS(0) + 1) // One may be waiting for its turn to merge.
	turn := make(chan error, 1)
	turn <- nil
	err := s.eachBlock(ctx, survey, func(b *Block, first bool) {
		before, after := turn, make(chan error, 1)
		turn = after
		if first {
			s.inPlace = s.inPlace && b.isStored(s.opened)
		}
		workers.Go(func() error {
			merge, err := s.examine(b, survey)
			if earlier := <-before; earlier != nil {
				err = earlier
			} else if err == nil {
				err = merge()
			}
			after <- err
			return err
		})
		if first {
			after <- <-after
		}
	})
	if fault := workers.Wait(); fault != nil {
		return fault
	}
	return err
}

func (s *Splitter) eachBlock(ctx context.Context, survey Survey, visit func(b *Block, first bool)) error {
	offset, line := int64(survey.Start), survey.Line
	for s.Pending = s.Pending[survey.Start:]; ctx.Err() == nil; {
		if size, lines := survey.Cut(s.Pending, s.atEnd); size > 0 {
			b := &Block{Line: line, Lines: lines, file: s.file, offset: offset, size: size, end: offset + int64(size), text: s.Pending[:size]}
			s.Pending = bytes.Clone(s.Pending[size:])
			visit(b, offset == int64(survey.Start))
			offset, line = offset+int64(size), line+lines
		}
		if s.atEnd {
			return nil
		}
		if len(s.Pending) >= MaxRow {
			return fmt.Errorf("line %d: the row is longer than the limit of %d bytes; is a quote left open?", line, MaxRow)
		}
		if err := s.readMore(); err != nil {
			return err
		}
	}
	return ctx.Err()
}

// readMore moves Pending to another buffer, and adds what follows it.
func (s *Splitter) readMore() error {
	buffer := bytes.NewBuffer(append((*buffers.Get().(*[]byte))[:0], s.Pending...))
	size := max(BlockSize-len(s.Pending), len(s.Pending))
	if len(s.Pending) > 0 {
		buffer.Grow(size + bytes.MinRead)
	}
	read, err := buffer.ReadFrom(io.LimitReader(s.in, int64(size)))
	s.Pending, s.atEnd = buffer.Bytes(), read < int64(size)
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return errors.New("the file is cut short")
	}
	return err
}

// examine surveys a block, and then lets go of its text if that can be read again.
func (s *Splitter) examine(b *Block, survey Survey) (merge func() error, err error) {
	merge, err = survey.Examine(b, b.text)
	stored := s.inPlace
	if !stored && err == nil {
		stored, err = s.spill.keep(b)
	}
	if text := b.text; stored {
		b.text = nil
		buffers.Put(&text)
	}
	return merge, err
}

// A Block is a run of whole rows of a text file.
type Block struct {
	// Line is the block's first line, and Lines the number of its line ends.
	Line, Lines int

	file   File
	offset int64
	size   int
	end    int64
	// text is nil if the file has these very bytes at offset, or else spilled has.
	text    []byte
	spilled *os.File
}

// End returns the length of the text up to the block's end.
func (b *Block) End() int64 { return b.end }

// buffers has memory for the text of a block.
var buffers = sync.Pool{New: func() any { return new([]byte) }}

// Use calls use with the block's text, which it must not keep. It fails if the file has changed.
func (b *Block) Use(use func(text []byte) error) error {
	if b.text != nil {
		return use(b.text)
	}
	buffer := buffers.Get().(*[]byte)
	defer buffers.Put(buffer)
	if err := b.file.Use(func(opened *os.File) error { return b.file.Name(b.read(opened, buffer)) }); err != nil {
		return err
	}
	return use(*buffer)
}

// isStored reports whether the file has the block's very bytes at its offset.
func (b *Block) isStored(opened *os.File) bool {
	var stored []byte
	return b.read(opened, &stored) == nil && bytes.Equal(stored, b.text)
}

func (b *Block) read(opened *os.File, buffer *[]byte) error {
	if b.spilled != nil {
		opened = b.spilled
	}
	*buffer = slices.Grow((*buffer)[:0], b.size)[:b.size]
	_, err := opened.ReadAt(*buffer, b.offset)
	return err
}
