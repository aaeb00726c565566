package json

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/rellab-db/rellab/adapter/internal/datafile"
	"github.com/rellab-db/rellab/vector"
)

// A parser reads values one by one, so that a file need not fit in memory. Unlike encoding/json it
// counts lines, refuses bytes that are not UTF-8, and takes NaN, Infinity, comments and a comma before a closing bracket.
type parser struct {
	ctx    context.Context
	in     io.Reader
	buffer []byte
	at     int
	passed int64 // the bytes before the buffer
	line   int
	// err is why no more can be read.
	err error
	// mostItems, if it is not zero, is how many items of an array or an object are kept.
	mostItems int
	// pending has the items of the arrays and objects that are open.
	pending []node
}

var errCutShort = errors.New("the file is cut short")

func newParser(ctx context.Context, in io.Reader) *parser {
	return &parser{ctx: ctx, in: in, line: 1}
}

// parserOf returns a parser of a text that is whole, and begins on a given line.
func parserOf(text []byte, line int) *parser {
	return &parser{buffer: text, line: line, err: io.EOF}
}

// fill reads more, keeping what has not been passed, and reports whether there was any.
func (p *parser) fill() bool {
	const step = 1 << 16
	if p.err != nil {
		return false
	}
	kept := len(p.buffer) - p.at
	if kept > vector.MaxLength {
		p.err = vector.ErrTooLong
	}
	if p.at > 0 {
		p.passed += int64(p.at)
		p.buffer, p.at = p.buffer[:copy(p.buffer, p.buffer[p.at:])], 0
	}
	p.buffer = slices.Grow(p.buffer, step)
	for p.err == nil && len(p.buffer) == kept {
		p.err = p.ctx.Err()
		if p.err == nil {
			var count int
			count, p.err = p.in.Read(p.buffer[kept:cap(p.buffer)])
			p.buffer = p.buffer[:kept+count]
		}
	}
	return len(p.buffer) > kept
}

// has reports whether there is a byte at a distance from the parser's place.
func (p *parser) has(distance int) bool {
	return p.at+distance < len(p.buffer) || p.fill()
}

// peek returns the next byte that is neither white space nor in a comment, or io.EOF.
func (p *parser) peek() (byte, error) {
	for p.has(0) {
		switch b := p.buffer[p.at]; b {
		case '\n':
			p.line++
		case ' ', '\t', '\r', '\x1e': // The last begins each record of RFC 7464.
		case '/':
			if !p.has(1) || p.buffer[p.at+1] != '/' {
				return b, nil
			}
			p.skipLine()
			continue
		default:
			return b, nil
		}
		p.at++
	}
	return 0, p.err
}

// inside is peek within a value, where the file may not end.
func (p *parser) inside() (byte, error) {
	b, err := p.peek()
	return b, cutShort(err)
}

// ready returns the next byte if that is at hand and has a meaning, and otherwise 0. Unlike inside, it is inlined.
func (p *parser) ready() byte {
	if p.at < len(p.buffer) && p.buffer[p.at] > ' ' && p.buffer[p.at] != '/' {
		return p.buffer[p.at]
	}
	return 0
}

func cutShort(err error) error {
	if err != nil && (errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF)) {
		return errCutShort
	}
	return err
}

// place puts the parser's line before an error, unless that is nil.
func (p *parser) place(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("line %d: %w", p.line, err)
}

func (p *parser) unexpected(wanted string) error {
	found, _, _ := bytes.Cut(p.buffer[p.at:min(p.at+20, len(p.buffer))], []byte("\n"))
	return fmt.Errorf("expected %s, but found %q", wanted, found)
}

// value reads a value that is inside depth others.
func (p *parser) value(depth int) (n node, err error) {
	kind, content, err := p.begin(depth)
	n = (node{kind: kind, text: string(content)})
	if err != nil || !n.isNested() {
		return n, err
	}
	start, base := p.passed+int64(p.at), len(p.pending)
	err = p.items(func(key string) error {
		item, err := p.value(depth + 1)
		item.key = key
		if p.mostItems == 0 || len(p.pending)-base < p.mostItems {
			p.pending = append(p.pending, item)
		}
		return err
	})
	n.items, p.pending = slices.Clone(p.pending[base:]), p.pending[:base]
	n.size = p.passed + int64(p.at) - start
	return n, err
}

// begin reads a plain value, whose content lasts until more is read. It stops before the bracket of an array or an object.
func (p *parser) begin(depth int) (_ kind, content []byte, err error) {
	first := p.ready()
	if first == 0 {
		first, err = p.inside()
	}
	switch {
	case err != nil:
		return null, nil, err
	case first == '"':
		content, err = p.text()
		return text, content, err
	case first != '[' && first != '{':
		return p.word()
	case depth >= datafile.MaxDepth:
		return null, nil, fmt.Errorf("values nest deeper than the limit of %d", datafile.MaxDepth)
	case first == '[':
		return array, nil, nil
	}
	return object, nil, nil
}

// items reads the array or object whose bracket is next. It leaves it to read to read each value.
func (p *parser) items(read func(key string) error) error {
	end := byte(']')
	if p.buffer[p.at] == '{' {
		end = '}'
	}
	for count := 0; ; count++ {
		more, err := p.nextItem(count, end)
		var key string
		if more && end == '}' {
			key, err = p.key()
		}
		if more && err == nil {
			err = read(key)
		}
		if !more || err != nil {
			return err
		}
	}
}

// nextItem passes the bracket or the comma that follows count items of an array or an object.
// It reports whether there is another item, and otherwise passes the end.
func (p *parser) nextItem(count int, end byte) (more bool, err error) {
	next := p.ready()
	if next == 0 {
		next, err = p.inside()
	}
	if err == nil && (count == 0 || next == ',') {
		p.at++
		next = p.ready()
		if next == 0 {
			next, err = p.inside()
		}
		if err == nil && next != end {
			return true, nil
		}
	}
	if err != nil {
		return false, err
	} else if next != end {
		return false, p.unexpected(fmt.Sprintf("a comma or %c", end))
	}
	p.at++
	return false, nil
}

func (p *parser) key() (string, error) {
	if p.buffer[p.at] != '"' {
		return "", p.unexpected("a key in double quotes")
	}
	content, err := p.text()
	if err != nil {
		return "", err
	}
	key := string(content)
	if next, err := p.inside(); err != nil {
		return "", err
	} else if next != ':' {
		return "", p.unexpected("a colon")
	}
	p.at++
	return key, nil
}

func (p *parser) atLineEnd() bool {
	return !p.has(0) || p.buffer[p.at] == '\n' || p.buffer[p.at] == '\r' && p.has(1) && p.buffer[p.at+1] == '\n'
}

// skipLine goes to the end of the line.
func (p *parser) skipLine() {
	for p.has(0) {
		if length := bytes.IndexByte(p.buffer[p.at:], '\n'); length >= 0 {
			p.at += length
			return
		}
		p.at = len(p.buffer)
	}
}

// skip passes a value, and checks no more than it must.
func (p *parser) skip() (err error) {
	for depth := 0; ; {
		next := p.ready()
		if next == 0 {
			next, err = p.inside()
		}
		switch {
		case err != nil:
		case next == '"':
			_, _, err = p.quoted()
		case next == '[' || next == '{':
			p.at, depth = p.at+1, depth+1
		case next == ']' || next == '}':
			p.at, depth = p.at+1, depth-1
		case depth > 0:
			for p.at++; p.at < len(p.buffer) && inWord[p.buffer[p.at]]; {
				p.at++
			}
		default:
			p.at += p.wordLength()
		}
		if err != nil || depth <= 0 {
			return err
		}
	}
}
