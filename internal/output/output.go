// Package output prints rows in the formats of the command.
package output

import (
	"fmt"
	"io"

	"github.com/rellab-db/rellab/adapter/files"
	"github.com/rellab-db/rellab/vector"
)

// Formats are the names that [NewWriter] takes.
var Formats = []string{"table", "csv", "json", "arrow", "parquet"}

// NewWriter starts writing rows with the given columns. "arrow" is Arrow's stream format.
func NewWriter(format string, out io.Writer, fields []vector.Field) (files.Writer, error) {
	switch format {
	case "table":
		return newTableWriter(out, fields), nil
	case "json":
		return files.JSONLines.NewWriter(out, fields, files.Options{})
	case "arrow":
		return files.ArrowStream.NewWriter(out, fields, files.Options{})
	case "csv", "parquet":
		return files.Format(format).NewWriter(out, fields, files.Options{})
	}
	return nil, fmt.Errorf("no format %q", format)
}
