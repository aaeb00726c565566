package rafront

import (
	"regexp"
	"strings"
)

// IsAlgebra reports whether a text does not begin as SQL does. Settings at its start belong to either language.
func IsAlgebra(text string) bool {
	text, hasSettings := afterSettings(text)
	if hasSettings && twoWords.MatchString(text) && !algebraWords.MatchString(twoWords.FindString(text)) {
		return false // It is a statement that a dump may hold, such as LOCK TABLES.
	}
	start := beginning.FindStringSubmatch(text)
	word, next := strings.ToUpper(start[1]), start[2]
	return start[0] != text && word == "" && next != ";" || word != "" && (!sqlWords[word] || next != "")
}

// IsOnSets reports whether a text is algebra whose relations are sets, as they are unless it begins with "bags;".
func IsOnSets(text string) bool {
	query, _ := afterSettings(text)
	return IsAlgebra(text) && !bagsStatement.MatchString(query)
}

func afterSettings(text string) (_ string, hasSettings bool) {
	for {
		rest := text[len(blanks.FindString(text)):]
		setting := settingStatement.FindString(rest)
		if setting == "" {
			return text, hasSettings
		}
		text, hasSettings = rest[len(setting):], true
	}
}

const blank = `(?:\s|--[^\r\n]*|/\*.*?\*/)`

var (
	blanks        = regexp.MustCompile(`(?s)^` + blank + `*`)
	beginning     = regexp.MustCompile(`(?s)^(?:[(;]|` + blank + `)*([A-Za-z_]\w*)?\s*([=:←]|<-)?`)
	bagsStatement = regexp.MustCompile(`(?is)^(?:;|` + blank + `)*bags` + blank + `*;`)
	twoWords      = regexp.MustCompile(`(?s)^` + blank + `*[A-Za-z]\w*\s+[A-Za-z]\w*`)
	algebraWords  = regexp.MustCompile(`(?i)\b(pi|sigma|rho|tau|gamma|delta|mu|shared|sample|window|lateral|[xug]|union|intersect|except|join|inner|natural|left|right|full|semi|anti|cross|single|mark)\b`)
)

var sqlWords = func() map[string]bool {
	words := make(map[string]bool)
	for word := range strings.FieldsSeq(`SELECT WITH VALUES TABLE FROM CREATE DROP INSERT UPDATE DELETE TRUNCATE COPY ANALYZE SET RESET
		ATTACH DETACH EXPLAIN ALTER MERGE BEGIN COMMIT ROLLBACK START GRANT REVOKE SHOW DESCRIBE PRAGMA CALL VACUUM PREPARE EXECUTE`) {
		words[word] = true
	}
	return words
}()
