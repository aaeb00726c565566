package kernel

import (
	"fmt"
	"html"
	"strings"

	"github.com/rellab-db/rellab/adapter/files"
	"github.com/rellab-db/rellab/internal/present"
	"github.com/rellab-db/rellab/vector"
)

// screen publishes the output of a cell.
type screen func(kind string, content object)

func (s screen) Show(block present.Block) error {
	data := object{"text/plain": strings.Trim(block.Text, "\n")}
	if block.HTML != "" {
		data["text/html"] = block.HTML
	}
	if block.SVG != "" {
		data["image/svg+xml"] = block.SVG
	}
	s("display_data", object{"data": data, "metadata": object{}})
	return nil
}

// mostRows is how many rows of a table a notebook gets. The others are counted.
const mostRows = 1000

type table struct {
	screen       screen
	rows         int
	text, markup strings.Builder
	plain        files.Writer
}

func (s screen) Table(fields []vector.Field) (_ files.Writer, err error) {
	t := &table{screen: s}
	t.markup.WriteString("<table><thead><tr>")
	for _, field := range fields {
		fmt.Fprintf(&t.markup, "<th>%s</th>", html.EscapeString(field.Name))
	}
	t.markup.WriteString("</tr></thead><tbody>\n")
	t.plain, err = present.Printer{Out: &t.text, Format: "table"}.Table(fields)
	return t, err
}

func (t *table) Write(chunk *vector.Chunk) error {
	shown := &vector.Chunk{Len: min(chunk.Len, mostRows-t.rows)}
	t.rows += chunk.Len
	if shown.Len <= 0 {
		return nil
	}
	for _, column := range chunk.Columns {
		shown.Columns = append(shown.Columns, column.Slice(0, shown.Len))
	}
	for row := range shown.Len {
		t.markup.WriteString("<tr>")
		for _, column := range shown.Columns {
			cell := "<i>NULL</i>"
			if value := column.Value(row); !value.IsNull() {
				cell = html.EscapeString(value.String())
			}
			fmt.Fprintf(&t.markup, "<td>%s</td>", cell)
		}
		t.markup.WriteString("</tr>\n")
	}
	return t.plain.Write(shown)
}

func (t *table) Close() error {
	if err := t.plain.Close(); err != nil {
		return err
	}
	t.markup.WriteString("</tbody></table>")
	if t.rows > mostRows {
		note := fmt.Sprintf("The first %d of %d rows.", mostRows, t.rows)
		t.text.WriteString(note)
		t.markup.WriteString("<p>" + note + "</p>")
	}
	// tex2jax_ignore and its successor keep a value between dollar signs from being typeset.
	return t.screen.Show(present.Block{Text: t.text.String(), HTML: `<div class="tex2jax_ignore mathjax_ignore">` + t.markup.String() + "</div>"})
}
