package text

import (
	"errors"
	"math"
	"strings"
	"unicode/utf8"

	"github.com/rellab-db/rellab/function"
	"github.com/rellab-db/rellab/function/internal/library"
	"github.com/rellab-db/rellab/function/native"
	"github.com/rellab-db/rellab/vector"
)

func addSlicing(s library.Scalars) {
	s.Generic("substring substr", "(text, bigint [, bigint]) → text, and the same for binary",
		"The characters from a position on: all, or so many.", 2, 3, bindSubstring)
	s.Add("left", "The first n characters; with a negative n, all but the last.", native.Func2("", left))
	s.Add("right", "The last n characters; with a negative n, all but the first.", native.Func2("", right))
	s.Add("overlay", "With the second text in place of the characters from a position: as many as it has, or so many.",
		library.Failing(native.Checked3("", func(text, part string, from int) (string, error) {
			return overlay(text, part, from, utf8.RuneCountInString(part))
		})), library.Failing(native.Checked4("", overlay)))
	s.Add("lpad", "Cut to a length, or filled to it on the left, with spaces or the third text.", padding(true)...)
	s.Add("rpad", "As lpad, but filled on the right.", padding(false)...)
}

// skip returns the size in bytes of the first n characters.
func skip(text string, n int) int {
	at := 0
	for ; n > 0 && at < len(text); n-- {
		for at++; at < len(text) && !utf8.RuneStart(text[at]); {
			at++
		}
	}
	return at
}

var errNegativeLength = errors.New("a substring's length must not be negative")

func bindSubstring(args []function.Arg) (*function.Scalar, error) {
	if len(args) == 2 && args[1].Type == vector.Text {
		return nil, nil // that is the form with a regular expression
	}
	t, traits := vector.Text, function.Strict|function.Costly
	if args[0].Type == vector.Binary {
		t = vector.Binary
	}
	if len(args) == 3 && (!args[2].Literal || !args[2].Type.IsInteger() || args[2].Value.Int() < 0) {
		traits |= function.MayFail
	}
	return library.Kernel(traits, substring, t, []vector.Type{t, vector.BigInt, vector.BigInt}[:len(args)]...), nil
}

// substring copies no text: its result points into its argument's heap.
func substring(out *vector.Vector, args []*vector.Vector, n int) error {
	function.Start(out, args, n)
	out.Heap, out.Stable = args[0].Heap, args[0].Stable
	advance, spans := skip, out.Spans()
	if out.Type == vector.Binary {
		advance = func(bytes string, n int) int { return min(max(n, 0), len(bytes)) }
	}
	for row, span := range args[0].Spans() {
		from, length := max(args[1].Ints()[row], -math.MaxInt64), int64(math.MaxInt64)
		if len(args) == 3 {
			length = args[2].Ints()[row]
			if length < 0 && !out.IsNull(row) {
				return errNegativeLength
			}
			length += min(from, 1) - 1 // positions before the first count too
		}
		text := span.In(out.Heap)
		start := advance(text, int(from-1))
		spans[row] = vector.NewSpan(span.Start()+start, advance(text[start:], int(length)))
	}
	return nil
}

func left(text string, n int) string {
	if n < 0 {
		n += utf8.RuneCountInString(text)
	}
	return text[:skip(text, n)]
}

func right(text string, n int) string {
	dropped := -max(n, -math.MaxInt)
	if n >= 0 {
		dropped += utf8.RuneCountInString(text)
	}
	return text[skip(text, dropped):]
}

func overlay(text, part string, from, length int) (string, error) {
	if from < 1 {
		return "", errNegativeLength
	}
	return text[:skip(text, from-1)] + part + text[skip(text, min(from-1, vector.MaxLength)+min(length, vector.MaxLength)):], nil
}

func padding(onLeft bool) []*function.Scalar {
	pad := func(text string, length int, fill string) (string, error) {
		text = text[:skip(text, length)]
		missing := max(length, 0) - utf8.RuneCountInString(text)
		switch {
		case fill == "":
			return text, nil
		case missing > vector.MaxLength/utf8.UTFMax:
			return "", vector.ErrTooLong
		}
		fill = left(strings.Repeat(fill, missing/utf8.RuneCountInString(fill)+1), missing)
		if onLeft {
			return fill + text, nil
		}
		return text + fill, nil
	}
	spaces := func(text string, length int) (string, error) { return pad(text, length, " ") }
	width := func(args []*vector.Vector, row int) float64 { return 2 * allocated(float64(args[1].Ints()[row])) }
	return []*function.Scalar{library.Failing(library.Growing(native.Checked2("", spaces), width)), library.Failing(library.Growing(native.Checked3("", pad), width))}
}
