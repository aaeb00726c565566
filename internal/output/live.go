package output

import (
	"io"
	"strings"

	"github.com/jedib0t/go-pretty/v6/text"

	"github.com/rellab-db/rellab/adapter/files"
	"github.com/rellab-db/rellab/vector"
)

// NewLiveWriter is [NewWriter] for rows that must be shown as they come. A table's columns then widen as they need to.
func NewLiveWriter(format string, out io.Writer, fields []vector.Field) (files.Writer, error) {
	if format != "table" {
		return NewWriter(format, out, fields)
	}
	return &liveTable{out: out, fields: fields, widths: make([]int, len(fields))}, nil
}

type liveTable struct {
	out     io.Writer
	fields  []vector.Field
	widths  []int
	started bool
}

func (t *liveTable) Write(chunk *vector.Chunk) error {
	rows := make([][]string, chunk.Len)
	for i := range rows {
		for _, column := range chunk.Columns {
			rows[i] = append(rows[i], column.Value(i).String())
		}
	}
	var header []string
	for _, field := range t.fields {
		header = append(header, field.Name)
	}
	for _, row := range append(rows, header) {
		for i, cell := range row {
			row[i] = strings.ReplaceAll(printable(cell), "\n", `\n`)
			t.widths[i] = max(t.widths[i], text.StringWidth(row[i]))
		}
	}
	var lines strings.Builder
	if !t.started {
		lines.WriteString(t.rule("┌", "┬", "┐") + t.line(header) + t.rule("├", "┼", "┤"))
	}
	for _, row := range rows {
		lines.WriteString(t.line(row))
	}
	t.started = true
	_, err := io.WriteString(t.out, lines.String())
	return err
}

func (t *liveTable) line(cells []string) string {
	for i, field := range t.fields {
		align := text.AlignLeft
		if field.Type.IsNumeric() {
			align = text.AlignRight
		}
		cells[i] = align.Apply(cells[i], t.widths[i])
	}
	return "│ " + strings.Join(cells, " │ ") + " │\n"
}

func (t *liveTable) rule(left, middle, right string) string {
	parts := make([]string, len(t.widths))
	for i, width := range t.widths {
		parts[i] = strings.Repeat("─", width+2)
	}
	return left + strings.Join(parts, middle) + right + "\n"
}

func (t *liveTable) Close() error {
	if err := t.Write(new(vector.Chunk)); err != nil {
		return err
	}
	_, err := io.WriteString(t.out, t.rule("└", "┴", "┘"))
	return err
}
