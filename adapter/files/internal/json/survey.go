package json

import (
	"bytes"
	"context"
	"fmt"
	"os"

	"github.com/rellab-db/rellab/adapter/internal/datafile"
)

var errCrowded = fmt.Errorf("the rows have more than the limit of %d different keys; if they are inside this object, set the option rows", maxKeys)

// survey reads the whole file, to count its rows and to add them to the shape. Rows on lines of their own are read in parallel.
func (s *source) survey(ctx context.Context, spill *datafile.Spill) error {
	if s.layout.objectLines {
		err := s.file.Use(func(opened *os.File) error { return s.file.Name(s.surveyBlocks(ctx, opened, spill)) })
		if err != nil || s.blocks != nil {
			return err
		}
	}
	return s.parse(ctx, func(p *parser) (err error) {
		s.rows, s.irregular, err = s.surveyText(p, s.shape)
		return err
	})
}

// surveyBlocks does nothing if the top of the file has no place at which to cut it.
func (s *source) surveyBlocks(ctx context.Context, opened *os.File, spill *datafile.Spill) error {
	splitter, err := s.file.NewSplitter(opened, s.encoding, spill)
	if err != nil || wholeLines(splitter.Pending) == 0 {
		return err
	}
	cut := func(text []byte, atEnd bool) (size, lines int) {
		size = len(text)
		if !atEnd {
			size = wholeLines(text)
		}
		return size, bytes.Count(text[:size], []byte("\n"))
	}
	examine := func(b *datafile.Block, text []byte) (func() error, error) {
		p, seen := parserOf(text, b.Line), new(shape)
		rows, irregular, err := s.surveyText(p, seen)
		return func() error {
			s.blocks, s.rows, s.irregular = append(s.blocks, b), s.rows+rows, s.irregular || irregular
			s.shape.merge(seen)
			if s.shape.crowded {
				return p.place(errCrowded)
			}
			return nil
		}, p.place(err)
	}
	return splitter.Split(ctx, datafile.Survey{Line: 1, Cut: cut, Examine: examine})
}

// surveyText adds the rows of a text to a shape, counts them, and tells whether one does not end the line on which it begins.
func (s *source) surveyText(p *parser, seen *shape) (rows int64, irregular bool, err error) {
	err = s.each(p, func(p *parser) error {
		line := p.line
		if err := seen.read(p, 0); err != nil {
			return err
		} else if seen.crowded {
			return errCrowded
		}
		rows++
		irregular = irregular || p.line != line || !p.atLineEnd()
		return nil
	})
	return rows, irregular, err
}

// wholeLines returns the length of the rows that begin a text, up to the last place where it is sure
// that another begins: a bracket after a whole object on a line of its own. Inside a row, a comma would be due.
func wholeLines(text []byte) int {
	for {
		end := bytes.LastIndex(text, []byte("\n{"))
		if end < 0 {
			return 0
		}
		text = text[:end]
		line := bytes.TrimRight(text, " \t\r\n")
		p := parserOf(line[bytes.LastIndexByte(line, '\n')+1:], 0)
		if first, _ := p.peek(); first == '{' && p.skip() == nil && p.at == len(p.buffer) {
			return end + 1
		}
	}
}
