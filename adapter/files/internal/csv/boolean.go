package csv

import "strings"

// parseBoolean reads the words that programs and spreadsheets have for true and false, and their initials.
func parseBoolean(text []byte) (value, ok bool) {
	value = isOneOf(text, "true", "yes", "wahr", "vrai", "verdadero", "t", "y")
	return value, value || isOneOf(text, "false", "no", "falsch", "faux", "falso", "f", "n")
}

// spellings is a set of the ways in which a column spells booleans, of those that may mean something else.
type spellings uint8

const (
	letterT spellings = 1 << iota
	letterF
	letterY
	letterN
	// norway is NO in capitals, and trueWord any word for true.
	norway
	trueWord
)

func spellingOf(text []byte, value bool) spellings {
	switch {
	case len(text) == 1:
		return letterT << strings.IndexByte("tfyn", text[0]|' ')
	case value:
		return trueWord
	case string(text) == "NO":
		return norway
	}
	return 0
}

// areBooleans reports whether each doubtful spelling has its opposite. F alone may well be a sex, N a direction, or NO a country.
func (s spellings) areBooleans() bool {
	letters := s &^ (norway | trueWord)
	return (letters == 0 || letters == letterT|letterF || letters == letterY|letterN) && s != norway
}
