package rafront

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rellab-db/rellab/catalog"
	"github.com/rellab-db/rellab/internal/position"
	rb "github.com/rellab-db/rellab/relbuilder"
)

// scanner is a place in a text. There are no tokens: what a sign or a word means, and even
// where it ends, depends on what is expected. An error ends the parse, by a panic with a *position.Error.
type scanner struct {
	file position.File
	// at is always past any blanks, and end is where the last thing read ended.
	at, end int
	radb    bool
	depth   int
	// done is closed when the parse is to stop.
	done <-chan struct{}
}

// maxDepth is how deep operators and parentheses may nest.
const maxDepth = 50_000

// here is at. As a call, it is evaluated before the calls that follow it in a statement.
func (s *scanner) here() int { return s.at }

func (s *scanner) rest() string { return s.file.Text[s.at:] }

func (s *scanner) failAt(start, end int, format string, args ...any) {
	panic(s.file.Errorf(position.Span{Start: start, End: end}, format, args...))
}

func (s *scanner) expected(what string) {
	_, size := utf8.DecodeRuneInString(s.rest())
	size = max(size, len(s.word()))
	if size == 0 {
		s.failAt(s.end, s.end, "expected %s, but the text ends", what)
	}
	s.failAt(s.at, s.at+size, "expected %s, found %q%s", what, s.rest()[:size], position.AdviceOnQuote(s.rest()))
}

func (s *scanner) nest() (unnest func()) {
	s.depth++
	if s.depth > maxDepth {
		s.failAt(s.at, s.at, "operators nest deeper than the limit of %d", maxDepth)
	}
	return func() { s.depth-- }
}

// advance passes n bytes, and then blanks and comments.
func (s *scanner) advance(n int) {
	position.StopIf(s.done)
	s.at += n
	for s.end = s.at; ; {
		rest := strings.TrimLeftFunc(s.rest(), unicode.IsSpace)
		s.at = len(s.file.Text) - len(rest)
		switch {
		case strings.HasPrefix(rest, "/*"):
			length := strings.Index(rest[2:], "*/")
			if length < 0 {
				s.failAt(s.at, s.at+2, "this comment is never closed")
			}
			s.at += length + 4
		case s.radb && strings.HasPrefix(rest, "//"), !s.radb && strings.HasPrefix(rest, "--") && (!startsOperand(rest[2:]) || s.isFirstInLine()):
			s.at += len(firstLine(rest))
		default:
			return
		}
	}
}

// startsOperand tells a--1 from a comment.
func startsOperand(text string) bool { return text != "" && (text[0] == '(' || isDigit(text[0])) }

// isFirstInLine reports whether a line has ended since the last thing read.
func (s *scanner) isFirstInLine() bool {
	return s.end == 0 || strings.ContainsAny(s.file.Text[s.end:s.at], "\r\n")
}

func isDigit(b byte) bool { return '0' <= b && b <= '9' }

func firstLine(text string) string {
	if end := strings.IndexAny(text, "\r\n"); end >= 0 {
		return text[:end]
	}
	return text
}

// operatorLetters are the Greek letters that are signs, and so start no name.
const operatorLetters = "πσρτγδμ"

// word returns the name that starts here without quotes, if any.
func (s *scanner) word() string {
	rest := s.rest()
	if first, _ := utf8.DecodeRuneInString(rest); !unicode.IsLetter(first) && first != '_' || strings.ContainsRune(operatorLetters, first) {
		return ""
	}
	return rest[:len(rest)-len(strings.TrimLeftFunc(rest, func(r rune) bool { return unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) || r == '_' }))]
}

// accept passes the first of some spellings that stands here. One may have several words, in any letter case.
func (s *scanner) accept(spellings ...string) bool {
	start := *s
	for _, spelling := range spellings {
		matches := true
		for part := range strings.SplitSeq(spelling, " ") {
			matches = s.isAt(part)
			if !matches {
				break
			}
			s.advance(len(part))
		}
		if matches {
			return true
		}
		*s = start
	}
	return false
}

func (s *scanner) isAt(part string) bool {
	if letter := part[0] | ' '; 'a' <= letter && letter <= 'z' {
		return strings.EqualFold(s.word(), part)
	}
	return strings.HasPrefix(s.rest(), part)
}

// sees is accept without moving on.
func (s *scanner) sees(spellings ...string) bool {
	ahead := *s
	return ahead.accept(spellings...)
}

func (s *scanner) expect(spelling string) {
	if !s.accept(spelling) {
		s.expected(spelling)
	}
}

func (s *scanner) seesName() bool { return s.word() != "" || s.sees("`", `"`) }

func (s *scanner) name() catalog.Name {
	if s.sees("`", `"`) {
		return catalog.Name{Text: s.quoted(), Exact: true}
	}
	word := s.word()
	if word == "" {
		s.expected("a name")
	}
	s.advance(len(word))
	return catalog.Name{Text: word}
}

// path reads a name with its qualifiers.
func (s *scanner) path() []catalog.Name {
	path := []catalog.Name{s.name()}
	for s.at == s.end && s.sees(".") && !s.sees(".*", ".[") {
		s.advance(1)
		path = append(path, s.name())
	}
	return path
}

// quoted reads a text in the quotes that stand here. Within it, two of them stand for one.
func (s *scanner) quoted() string {
	text, size, closed := unquote(s.rest())
	if !closed {
		s.failAt(s.at, s.at+1, "this quote is never closed")
	}
	s.advance(size)
	return text
}

func unquote(rest string) (text string, size int, closed bool) {
	for size = 1; size < len(rest); size++ {
		if rest[size] == rest[0] {
			size++
			if size == len(rest) || rest[size] != rest[0] {
				return strings.ReplaceAll(rest[1:size-1], rest[:1]+rest[:1], rest[:1]), size, true
			}
		}
	}
	return "", 0, false
}

// list reads items with commas between them.
func list[T any](s *scanner, item func() T) []T {
	items := []T{item()}
	for s.accept(",") {
		items = append(items, item())
	}
	return items
}

// Locate implements [rb.Source].
func (s *scanner) Locate(start, end int, fault *rb.Error) error {
	located := s.file.Errorf(position.Span{Start: start, End: end}, "%s", fault.Message)
	located.Err = fault
	return located
}

// since returns the place of what was read from start on.
func (s *scanner) since(start int) rb.Origin { return rb.Origin{Source: s, Start: start, End: s.end} }
