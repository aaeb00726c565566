package csv

import (
	"bytes"
	"context"
	"os"
	"slices"
	"unicode/utf8"

	"github.com/rellab-db/rellab/adapter/internal/datafile"
	"github.com/rellab-db/rellab/internal/slice"
	"github.com/rellab-db/rellab/vector"
)

// A block is a run of whole records, and one part of a scan.
type block struct {
	*datafile.Block
	// first is the number of the rows before it.
	first, rows int
	seen        []evidence
	// endsInTotal is set if the last row is labelled as a total.
	endsInTotal bool
	// converted has the cells as they were guessed, until the block is added.
	converted *[]converter
}

// survey reads the whole file: its header, where its blocks are, and what their cells show.
func (s *source) survey(ctx context.Context, opened *os.File, spill *datafile.Spill) error {
	splitter, err := s.file.NewSplitter(opened, s.options.Encoding, spill)
	if err != nil {
		return err
	}
	if s.head, err = readHead(splitter.Pending, s.options); err != nil {
		return err
	}
	if s.head.bareNA && s.options.Null == "" {
		s.options.Null = "NA"
	}
	if err := checkEncoding(splitter.Pending[:s.head.body], 1); err != nil {
		return err
	}
	if s.columns, err = newColumns(s.head.names, s.options); err != nil {
		return err
	}
	if s.head.doubt != nil && !slices.ContainsFunc(s.columns, func(c column) bool { return c.declared }) {
		return s.head.doubt
	}
	s.loading = ctx.Value(loadingKey{}) != nil
	examine := func(place *datafile.Block, text []byte) (func() error, error) {
		b := &block{Block: place}
		return func() error {
			s.add(b)
			return nil
		}, s.surveyBlock(b, text)
	}
	return splitter.Split(ctx, datafile.Survey{Start: s.head.body, Line: s.head.line, Cut: s.cut, Examine: examine})
}

// cut is [datafile.Survey.Cut]. It holds back what may prove to be notes below the rows.
func (s *source) cut(text []byte, atEnd bool) (size, lines int) {
	if atEnd {
		size = len(s.withoutFooter(text))
	} else {
		size = s.head.wholeRecords(text[:max(len(text)-footerRoom, 0)])
	}
	return size, countLines(text[:size])
}

// add takes in the next block of the file, which has been surveyed.
func (s *source) add(b *block) {
	b.first = int(s.rows)
	s.blocks, s.rows = append(s.blocks, b), s.rows+int64(b.rows)
	for i, seen := range b.seen {
		s.columns[i].seen.merge(seen)
	}
	b.seen = nil
	s.keep(b)
}

// surveyBlock gathers the evidence of a block. The first one is surveyed before any other, and makes the guesses.
func (s *source) surveyBlock(b *block, text []byte) error {
	if err := checkEncoding(text, b.Line); err != nil {
		return err
	}
	b.seen = make([]evidence, len(s.columns))
	// Many empty lines must not claim memory for rows that are not there.
	dense := b.Lines*len(s.columns) <= 2*len(text)
	if s.guesses != nil && dense {
		return s.surveyAsGuessed(b, text)
	}
	for i := range b.seen {
		b.seen[i] = newEvidence()
	}
	err := s.surveyGrids(b, text, func(g *grid, position int) { b.seen[position].addColumn(g, position, &s.options) })
	if err != nil || s.guesses != nil {
		return err
	}
	s.guesses = s.guessColumns(b)
	if !s.loading || !dense {
		return nil
	}
	s.builders, b.rows = slice.Map(s.guesses, func(c column) *vector.Builder { return vector.NewStorageBuilder(c.Type) }), 0
	return s.surveyAsGuessed(b, text)
}

// surveyGrids calls visit with each column of each grid of a block, and counts the grid's rows afterwards.
func (s *source) surveyGrids(b *block, text []byte, visit func(g *grid, position int)) error {
	return s.eachGrid(text, b.Line, func(g *grid) error {
		var label []byte
		for position := range g.width {
			visit(g, position)
			if len(label) == 0 {
				label = g.cell(g.rows-1, position).text
				b.endsInTotal = totalLabel.Match(label)
			}
		}
		b.rows += g.rows
		return nil
	})
}

// eachRow calls visit with the cells of each row that is not empty.
func (s *source) eachRow(text []byte, line int, visit func(cells []cell, line int) error) error {
	for reader := (recordReader{dialect: s.head.dialect, text: text, line: line}); reader.more(); {
		cells, err := s.nextRow(&reader)
		if cells != nil {
			err = visit(cells, reader.first)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// nextRow returns the cells of the next record, or nil if that is empty, a comment or the header again.
func (s *source) nextRow(reader *recordReader) ([]cell, error) {
	if rest := reader.text[reader.at:]; s.head.commented && rest[0] == '#' && commentMark.Match(rest[:min(len("# of "), len(rest))]) {
		reader.skipLine()
		return nil, nil
	}
	if err := reader.next(); err != nil {
		return nil, err
	}
	cells, width := reader.cells, len(s.head.names)
	isGap := cells[0].blank() && filled(cells) == 0 && (!s.options.fillsTable() || len(cells) < width)
	if isGap || s.head.repeatable && string(cells[0].text) == s.head.names[0] && s.head.isRepeatedBy(cells) {
		return nil, nil
	}
	for s.options.PadRows && len(cells) < width {
		cells = append(cells, cell{})
	}
	if len(cells) < width || len(cells) > width && filled(cells[width:]) > 0 {
		if s.head.commented && bytes.HasPrefix(cells[0].text, []byte("#")) && len(cells) == 1 {
			return nil, nil
		}
		return nil, raggedRow(*reader, width)
	}
	return cells, nil
}

func (h head) isRepeatedBy(cells []cell) bool {
	return cells[0].quoted == h.quotedNames && slices.EqualFunc(cells, h.names, func(c cell, name string) bool { return string(c.text) == name })
}

func raggedRow(reader recordReader, width int) error {
	remedy := "quote a cell that has the delimiter in it, or set the option skip or delimiter"
	if len(reader.cells) < width {
		remedy = "set the option null_padding to fill it with NULLs, or skip_last if it is a note below the rows"
	}
	return errorAt(reader.first, "the row has %d cells, but the first row has %d (the delimiter is %q); %s", len(reader.cells), width, reader.delimiter, remedy)
}

func checkEncoding(text []byte, line int) error {
	if utf8.Valid(text) {
		return nil
	}
	for at := 0; ; {
		r, size := utf8.DecodeRune(text[at:])
		if r == utf8.RuneError && size == 1 {
			return errorAt(line+countLines(text[:at]), "byte %#x is not UTF-8; save the file as UTF-8, or set the encoding option", text[at])
		}
		at += size
	}
}
