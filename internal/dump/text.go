package dump

import (
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"github.com/rellab-db/rellab/internal/textfile"
)

var scriptName = regexp.MustCompile(`(?i)\.(sql|ddl|dump)(\.gz)?$`)

// IsScript reports whether a path has the extension of a script.
func IsScript(path string) bool { return scriptName.MatchString(path) }

// ReadFile returns the text of a script, which may be compressed with gzip.
func ReadFile(path string) (text string, err error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer func() { err = errors.Join(err, file.Close()) }()
	return Read(path, file)
}

// Read is [ReadFile] for the content of a file with some path.
func Read(path string, content io.Reader) (text string, err error) {
	if strings.HasSuffix(strings.ToLower(path), ".gz") {
		content, err = gzip.NewReader(content)
	}
	if err == nil {
		text, err = textfile.Read(content)
	}
	switch {
	case err != nil:
		return "", fmt.Errorf("%s: %w", path, err)
	case strings.HasPrefix(text, "PGDMP"):
		return "", fmt.Errorf("%s is in the custom format of pg_dump; make a script of it with: pg_restore -f script.sql %[1]s", path)
	}
	return text, nil
}

var declaresLatin1 = regexp.MustCompile(`(?i)SET\s+(client_encoding\s*(=|TO)|NAMES)\s*'?(latin-?1|iso.?8859.?1|win1252)\b`)

// decoded returns a script in UTF-8, if it says at its start that it is in Latin-1. Lines that end with a carriage return alone get line feeds.
func decoded(text string) string {
	if !strings.Contains(text, "\n") {
		text = strings.ReplaceAll(text, "\r", "\n")
	}
	const start = 4096
	if utf8.ValidString(text) || !declaresLatin1.MatchString(text[:min(start, len(text))]) {
		return text
	}
	converted, _ := charmap.Windows1252.NewDecoder().String(text) // Every byte has a meaning.
	return converted
}
