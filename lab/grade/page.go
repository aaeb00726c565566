package grade

import (
	_ "embed"
	"html/template"
	"io"
	"strings"

	"github.com/rellab-db/rellab/vector"
	"github.com/rellab-db/rellab/verify"
)

//go:embed page.html
var pageText string

var page = template.Must(template.New("page").Parse(pageText))

// answerView is a mark as the page shows it.
type answerView struct {
	*Mark
	Text, Answer, Setup string
	Database, Results   []Table
}

// WritePage writes a student's feedback as a web page that needs no other file.
func (r *Results) WritePage(out io.Writer, student *Student) error {
	view := struct {
		*Student
		Title   string
		Answers []answerView
	}{Student: student, Title: r.Title}
	for _, mark := range student.Marks {
		answer := answerView{Mark: mark, Text: mark.question.Text, Answer: mark.answer}
		if answer.Database, answer.Results = mark.Tables(); mark.Verdict == verify.Refuted {
			answer.Setup = strings.Join(mark.Report.Setup, "\n")
		}
		view.Answers = append(view.Answers, answer)
	}
	return page.Execute(out, view)
}

// shownRows is the most rows of one table that feedback shows. The SQL of a counter-example has all.
const shownRows = 40

func (t Table) head() verify.Result {
	rows := &vector.Chunk{Len: min(shownRows, t.Rows.Len)}
	for _, column := range t.Rows.Columns {
		values := make([]vector.Value, rows.Len)
		for i := range values {
			values[i] = column.Value(i)
		}
		rows.Columns = append(rows.Columns, vector.FromValues(column.Type, values...))
	}
	return verify.Result{Fields: t.Fields, Rows: rows}
}

// Cells returns the values that are shown, by rows.
func (t Table) Cells() [][]vector.Value {
	cells := make([][]vector.Value, min(shownRows, t.Rows.Len))
	for i := range cells {
		for _, column := range t.Rows.Columns {
			cells[i] = append(cells[i], column.Value(i))
		}
	}
	return cells
}

// Rest says what is not shown.
func (t Table) Rest() string {
	if t.Rows.Len <= shownRows {
		return ""
	}
	return "and " + counted(t.Rows.Len-shownRows, "further row")
}
