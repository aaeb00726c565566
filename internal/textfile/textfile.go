// Package textfile reads the files in which people write queries and settings.
package textfile

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Read returns the text of a query's file. A byte-order mark, if it has one, tells its encoding.
func Read(r io.Reader) (string, error) {
	text, err := io.ReadAll(transform.NewReader(r, unicode.BOMOverride(encoding.Nop.NewDecoder())))
	return string(text), err
}

// ReadFile is [Read] for the file at a path, which any error names.
func ReadFile(path string) (string, error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return "", err
	}
	text, err := Read(bytes.NewReader(content))
	if err != nil {
		return "", fmt.Errorf("%s: %w", path, err)
	}
	return text, nil
}

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// WithLineFeeds returns a text in which each line ends in a line feed alone, whichever system it was saved on.
func WithLineFeeds(text string) string { return lineEnds.Replace(text) }
