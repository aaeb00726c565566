package text

import (
	"errors"
	"strings"
	"unicode/utf8"

	"github.com/rellab-db/rellab/function"
	"github.com/rellab-db/rellab/function/internal/library"
	"github.com/rellab-db/rellab/internal/simd"
	"github.com/rellab-db/rellab/vector"
)

func addLike(s library.Scalars) {
	const usage = "(text, pattern [, escape]) → boolean"
	s.Generic("like ~~", usage, "LIKE: in the pattern, % is any text and _ any character. There is no escape character unless one is given.", 2, 3, bindLike(false))
	s.Generic("ilike ~~*", usage, "LIKE in any letter case.", 2, 3, bindLike(true))
}

func bindLike(anyCase bool) func([]function.Arg) (*function.Scalar, error) {
	return func(args []function.Arg) (*function.Scalar, error) {
		f := library.Kernel(function.Strict|function.Costly, nil, vector.Boolean, []vector.Type{vector.Text, vector.Text, vector.Text}[:len(args)]...)
		if len(args) == 3 {
			if _, err := new(likeParser).parse(args[1].Value.Text(), args[2].Value.Text()); err != nil || !args[1].Literal || !args[2].Literal {
				f.Traits |= function.MayFail
			}
		}
		f.NewKernel = func() function.Kernel { return (&likeKernel{anyCase: anyCase}).run }
		return f, nil
	}
}

type likeKernel struct {
	anyCase bool
	parser  likeParser
}

func (k *likeKernel) run(out *vector.Vector, args []*vector.Vector, n int) (err error) {
	function.Start(out, args, n)
	truths, texts := out.Ints(), args[0]
	constant := args[1].Constant && args[len(args)-1].Constant
	var pattern likePattern
	for row := range truths {
		if out.IsNull(row) {
			continue
		}
		if pattern == nil || !constant {
			if pattern, err = k.patternOf(args, row); err != nil {
				return err
			}
		}
		if constant && !k.anyCase {
			pattern.matchAll(truths, texts)
			return nil
		}
		text := texts.Text(row)
		if k.anyCase {
			text = strings.ToLower(text)
		}
		truths[row] = vector.Bit(pattern.matches(text))
	}
	return nil
}

func (k *likeKernel) patternOf(args []*vector.Vector, row int) (likePattern, error) {
	escape := ""
	if len(args) == 3 {
		escape = args[2].Text(row)
	}
	pattern, err := k.parser.parse(args[1].Text(row), escape)
	if k.anyCase {
		pattern.lower()
	}
	return pattern, err
}

// likePattern is the pieces between the % signs.
type likePattern []likePiece

// likePiece is the literal texts between the _ signs.
type likePiece []string

var (
	errEscapeLength = errors.New("an ESCAPE must be one character")
	errEscapeAtEnd  = errors.New("a pattern must not end with its escape character")
)

// likeParser reuses its memory, since each row may have a pattern of its own. So a pattern lasts until the next.
type likeParser struct {
	pattern  likePattern
	literals []string
}

func (p *likeParser) parse(source, escape string) (likePattern, error) {
	if utf8.RuneCountInString(escape) > 1 {
		return nil, errEscapeLength
	}
	p.pattern, p.literals = p.pattern[:0], p.literals[:0]
	// The literal at hand is unescaped, and then the source from start on. Its piece begins at first.
	var unescaped []byte
	start, first := 0, 0
	for i := 0; i <= len(source); i++ {
		switch escaped := escape != "" && strings.HasPrefix(source[i:], escape); {
		case escaped && i+len(escape) == len(source):
			return nil, errEscapeAtEnd
		case escaped:
			unescaped = append(unescaped, source[start:i]...)
			i += len(escape)
			start = i
		case i == len(source) || source[i] == '%' || source[i] == '_':
			literal := source[start:i]
			if unescaped != nil {
				literal = string(unescaped) + literal
			}
			p.literals = append(p.literals, literal)
			unescaped, start = nil, i+1
			if i == len(source) || source[i] == '%' {
				p.pattern, first = append(p.pattern, p.literals[first:]), len(p.literals)
			}
		}
	}
	return p.pattern, nil
}

func (p likePattern) lower() {
	for _, piece := range p {
		for i, literal := range piece {
			piece[i] = strings.ToLower(literal)
		}
	}
}

// cut returns what follows the piece, and whether text starts with it.
func (p likePiece) cut(text string) (rest string, ok bool) {
	for i, literal := range p {
		if i > 0 {
			if text == "" {
				return "", false
			}
			text = text[skip(text, 1):]
		}
		if text, ok = strings.CutPrefix(text, literal); !ok {
			return "", false
		}
	}
	return text, true
}

// find returns what follows the first place where the piece stands, or with atEnd, whether it stands last.
func (p likePiece) find(text string, atEnd bool) (rest string, ok bool) {
	if atEnd && len(p) == 1 {
		return "", strings.HasSuffix(text, p[0])
	}
	for {
		at := strings.Index(text, p[0])
		if at < 0 {
			return "", false
		}
		if rest, ok := p.cut(text[at:]); ok && (!atEnd || rest == "") || text[at:] == "" {
			return rest, ok
		}
		text = text[at+skip(text[at:], 1):]
	}
}

// matches never backtracks: the earliest place for each piece leaves the most for the next.
func (p likePattern) matches(text string) bool {
	text, ok := p[0].cut(text)
	for i := 1; i < len(p) && ok; i++ {
		text, ok = p[i].find(text, i == len(p)-1)
	}
	return ok && text == ""
}

// matchAll tests every row. If the rows lie one after another in their heap, it searches
// that for the pattern's longest literal, and tests only the rows in which that stands.
func (p likePattern) matchAll(truths []int64, texts *vector.Vector) {
	spans, literal := texts.Spans(), p.longestFloating()
	if len(literal) < 2 || !areAdjacent(spans) {
		for row, span := range spans {
			truths[row] = vector.Bit(p.matches(span.In(texts.Heap)))
		}
		return
	}
	clear(truths)
	heap := texts.Heap[:spans[len(spans)-1].End()]
	for row := 0; row < len(spans); row++ {
		at := simd.Index(heap[spans[row].Start():], literal)
		if at < 0 {
			return
		}
		for at += spans[row].Start(); spans[row].End() <= at; {
			row++
		}
		truths[row] = vector.Bit(p.matches(spans[row].In(heap)))
	}
}

// longestFloating returns the longest literal, unless a prefix or suffix rules rows out more cheaply.
func (p likePattern) longestFloating() (longest string) {
	if last := p[len(p)-1]; p[0][0] != "" || last[len(last)-1] != "" {
		return ""
	}
	for _, piece := range p {
		for _, literal := range piece {
			if len(literal) > len(longest) {
				longest = literal
			}
		}
	}
	return longest
}

// areAdjacent reports whether spans rise, with gaps that are small in all.
func areAdjacent(spans []vector.Span) bool {
	end, size := spans[0].Start(), 0
	for _, span := range spans {
		if span.Start() < end {
			return false
		}
		end, size = span.End(), size+span.Len()
	}
	return end-spans[0].Start() <= 3*size
}
