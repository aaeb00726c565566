// Package textfile reads the files in which people write queries and settings.
package textfile

import (
	"io"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Read returns the text of a query's file. A byte-order mark, if it has one, tells its encoding.
func Read(r io.Reader) (string, error) {
	text, err := io.ReadAll(transform.NewReader(r, unicode.BOMOverride(encoding.Nop.NewDecoder())))
	return string(text), err
}
