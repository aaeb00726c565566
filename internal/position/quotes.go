package position

import (
	"unicode"
	"unicode/utf8"
)

// AdviceOnQuote returns the end of an error's message, if a text begins with a quote that a word processor has curled.
func AdviceOnQuote(text string) string {
	if first, _ := utf8.DecodeRuneInString(text); first > unicode.MaxASCII && unicode.Is(unicode.Quotation_Mark, first) {
		return "; a text goes in straight quotes, as in 'text'"
	}
	return ""
}
