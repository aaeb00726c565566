package export

import (
	"regexp"
	"strings"
	"unicode"
)

// pieceOfLaw is a sign with its arguments in brackets, a word, or any other character.
var pieceOfLaw = regexp.MustCompile(`[^\w\s(]\[[^\[\]]*\]|\w+|(?s:.)`)

// LaTeXLaw returns the text of a law for a paragraph of LaTeX, with its signs in math mode.
func LaTeXLaw(law string) string {
	return pieceOfLaw.ReplaceAllStringFunc(strings.Join(strings.Fields(law), " "), func(piece string) string {
		sign, arguments, hasArguments := strings.Cut(piece, "[")
		switch {
		case hasArguments && sign != "":
			return `\(` + math(sign) + "_{" + math(strings.TrimSuffix(arguments, "]")) + `}\)`
		case latexSigns[piece] != "" && piece[0] > unicode.MaxASCII:
			return `\(` + latexSigns[piece] + `\)`
		}
		return LaTeXText(piece)
	})
}
