package present

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/rellab-db/rellab"
	"github.com/rellab-db/rellab/adapter/files"
	"github.com/rellab-db/rellab/internal/output"
	"github.com/rellab-db/rellab/sqlfront/ast"
	"github.com/rellab-db/rellab/vector"
)

// Screen is where results go.
type Screen interface {
	// Table starts a table, which is complete when the writer is closed.
	Table(fields []vector.Field) (files.Writer, error)
	Show(Block) error
}

// Block is one piece of output. It always has a text, and may say the same in HTML or as a picture.
type Block struct {
	Text, HTML, SVG string
}

// Printer is a Screen of plain text.
type Printer struct {
	Out io.Writer
	// Format is that of tables: "table", "csv", "json", "arrow" or "parquet".
	Format string
}

// Table implements [Screen].
func (p Printer) Table(fields []vector.Field) (files.Writer, error) {
	return output.NewWriter(p.Format, p.Out, fields)
}

// Show implements [Screen].
func (p Printer) Show(block Block) error {
	_, err := fmt.Fprintln(p.Out, strings.TrimSuffix(block.Text, "\n"))
	return err
}

// IsExplain reports whether a statement is an EXPLAIN.
func IsExplain(statement *rellab.Statement) bool {
	_, ok := statement.Statement.(*ast.Explain)
	return ok
}

// Run runs a statement. It shows nothing, not even a header, for one that fails before its first row.
func Run(ctx context.Context, screen Screen, statement *rellab.Statement, args ...any) error {
	rows, err := statement.Run(ctx, args...)
	if err != nil || rows.Fields == nil {
		return err
	}
	defer rows.Close()
	first, err := rows.Next()
	if err != nil {
		return err
	}
	if printer, isPrinter := screen.(Printer); IsExplain(statement) && (!isPrinter || printer.Format == "table") {
		return screen.Show(Block{Text: first.Columns[0].Value(0).String()})
	}
	if printer, isPrinter := screen.(Printer); isPrinter && rows.IsStream() {
		return printer.follow(rows, first)
	}
	writer, err := screen.Table(rows.Fields)
	if err == nil && first != nil {
		err = writer.Write(first)
	}
	if err == nil {
		err = rows.Each(writer.Write)
	}
	if err != nil {
		return err
	}
	return writer.Close()
}

// follow prints the rows of a stream as they come. What has been printed is complete however the stream ends.
func (p Printer) follow(rows *rellab.Rows, first *vector.Chunk) error {
	writer, err := output.NewLiveWriter(p.Format, p.Out, rows.Fields)
	if err != nil {
		return err
	}
	if first != nil {
		err = writer.Write(first)
	}
	if err == nil {
		err = rows.Each(writer.Write)
	}
	return cmp.Or(err, writer.Close())
}
