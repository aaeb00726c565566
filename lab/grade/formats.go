package grade

import (
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/rellab-db/rellab/internal/output"
	"github.com/rellab-db/rellab/internal/present"
	"github.com/rellab-db/rellab/verify"
)

// WriteCSV writes a row for each answer. Those of an assignment with questions have further columns.
func (r *Results) WriteCSV(out io.Writer) error {
	records := [][]string{{"file", "verdict", "counterexample", "expected", "got", "error", "student", "question", "points", "feedback"}}
	for _, student := range r.Students {
		for _, mark := range student.Marks {
			var setup string
			var results [2]strings.Builder
			for i := 0; i < len(results) && mark.Verdict == verify.Refuted; i++ {
				if setup = strings.Join(mark.Report.Setup, "\n"); i == 1 && mark.Report.Failure != nil {
					break
				} else if err := present.Result(present.Printer{Out: &results[i], Format: "csv"}, mark.Report.Results[i]); err != nil {
					return err
				}
			}
			records = append(records, output.AsText(mark.File, string(mark.Verdict), setup, results[0].String(), results[1].String(), mark.Error,
				student.Name, mark.Question, fmt.Sprint(mark.Points), mark.Feedback))
		}
	}
	for i := 0; i < len(records) && r.assignment.isOneSolution(); i++ {
		records[i] = records[i][:6]
	}
	return csv.NewWriter(out).WriteAll(records)
}

// WriteTotals writes a CSV with a row for each student, and a column for each question.
func (r *Results) WriteTotals(out io.Writer) error {
	records := [][]string{{"student", "total"}}
	for _, q := range r.assignment.Questions {
		records[0] = append(records[0], output.AsText(q.Name)...)
	}
	for _, student := range r.Students {
		record := output.AsText(student.Name, fmt.Sprint(student.Points))
		for _, mark := range student.Marks {
			record = append(record, fmt.Sprint(mark.Points))
		}
		records = append(records, record)
	}
	return csv.NewWriter(out).WriteAll(records)
}

// WriteJSON writes the results as they are declared.
func (r *Results) WriteJSON(out io.Writer) error { return encoderFor(out).Encode(r) }

func encoderFor(out io.Writer) *json.Encoder {
	encoder := json.NewEncoder(out)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder
}

// gradescopeResults is the results.json that Gradescope reads from an autograder.
type gradescopeResults struct {
	Score        float64          `json:"score"`
	Output       string           `json:"output"`
	OutputFormat string           `json:"output_format"`
	Tests        []gradescopeTest `json:"tests"`
}

type gradescopeTest struct {
	Name         string  `json:"name"`
	NameFormat   string  `json:"name_format"`
	Score        float64 `json:"score"`
	MaxScore     float64 `json:"max_score"`
	Status       string  `json:"status"`
	Output       string  `json:"output"`
	OutputFormat string  `json:"output_format"`
}

// WriteGradescope writes a student's results file for Gradescope. All its texts are marked as plain.
func (s *Student) WriteGradescope(out io.Writer) error {
	results := gradescopeResults{Score: s.Points, Output: strings.Join(s.Ignored, "\n"), OutputFormat: "text"}
	for _, mark := range s.Marks {
		var text strings.Builder
		screen := present.Printer{Out: &text, Format: "table"}
		err := screen.Show(present.Block{Text: mark.Explanation()})
		database, given := mark.Tables()
		for _, shown := range append(database, given...) {
			err = errors.Join(err, screen.Show(present.Block{Text: "\n" + shown.Caption}), present.Result(screen, shown.head()), screen.Show(present.Block{Text: shown.Rest()}))
		}
		if err != nil {
			return err
		}
		status := map[bool]string{true: "passed", false: "failed"}[mark.IsRight()]
		results.Tests = append(results.Tests, gradescopeTest{mark.Heading(), "text", mark.Points, mark.Possible, status, strings.ReplaceAll(text.String(), "\n\n\n", "\n\n"), "text"})
	}
	return encoderFor(out).Encode(results)
}

// IsRight reports whether the answer earns its points.
func (m *Mark) IsRight() bool { return m.Verdict == verify.Proved || m.Verdict == verify.NotRefuted }

// Heading names the question.
func (m *Mark) Heading() string { return strings.TrimSpace("Question " + m.Question) }

// Explanation is what a student is told of the verdict.
func (m *Mark) Explanation() string {
	switch m.Verdict {
	case verify.Proved:
		return "The answer is right on every database."
	case verify.NotRefuted:
		return "The answer is right on all databases that were tried."
	case Error, Forbidden:
		return m.Error
	}
	return m.Feedback
}
