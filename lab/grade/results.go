package grade

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/rellab-db/rellab/internal/present"
	"github.com/rellab-db/rellab/vector"
	"github.com/rellab-db/rellab/verify"
	"github.com/rellab-db/rellab/verify/smalldb"
)

// The verdicts beside those of package verify. Only [verify.Proved] and [verify.NotRefuted] earn points.
const (
	// Error is for an answer that is no query on the schema, or cannot be run.
	Error verify.Verdict = "error"
	// Forbidden is for one that breaks a rule of its question.
	Forbidden verify.Verdict = "forbidden"
	// Missing is for a question without an answer.
	Missing verify.Verdict = "missing"
)

// Results are the grades of some students.
type Results struct {
	Title      string     `json:"title,omitempty"`
	Students   []*Student `json:"students"`
	assignment *Assignment
}

// Student has the marks of one submission.
type Student struct {
	Name     string   `json:"student"`
	Points   float64  `json:"points"`
	Possible float64  `json:"possible"`
	Marks    []*Mark  `json:"answers"`
	Ignored  []string `json:"ignored,omitempty"`
}

// Mark is the grade of one answer.
type Mark struct {
	Question string         `json:"question"`
	File     string         `json:"file"`
	Verdict  verify.Verdict `json:"verdict"`
	Points   float64        `json:"points"`
	Possible float64        `json:"possible"`
	// Feedback tells the student how the answer differs, without showing the solution.
	Feedback string `json:"feedback,omitempty"`
	// Error says why the answer is no query, breaks a rule or fails.
	Error string `json:"error,omitempty"`
	// Report is set if the answer was compared with the solution.
	Report *verify.Report `json:"report,omitempty"`

	question *Question
	answer   string
	query    *query
	// columns are the answer's own, whose names may not be those of its query.
	columns []vector.Field
}

func (m *Mark) conclude() {
	q := m.query
	var report *verify.Report
	if q != nil && q.check != nil {
		report = q.check.Report()
	}
	switch {
	case q == nil:
	case q.err != nil:
		m.Verdict, m.Error = Error, q.err.Error()
	case report == nil: // The grading was stopped.
	case report.Verdict == verify.Refuted:
		m.Verdict, m.Report, m.Feedback = verify.Refuted, report, difference(report)
		if report.NeedsNull {
			m.Feedback += " No database without a NULL was found on which the answer is wrong."
		}
		if q.hint != "" {
			m.Feedback += " One change in its " + q.hint + " would make the answer right."
		}
		if report.Failure != nil {
			m.Error = "the answer fails on this database: " + report.Failure.Message
		}
	case report.Obstacle != "":
		m.Verdict, m.Report, m.Error = Error, report, "the answer could not be run on any database on which it should give rows: "+report.Obstacle
		if report.IsCut {
			m.Error = "the answer did not finish within the time limit"
		}
	default:
		m.Verdict, m.Report, m.Points = report.Verdict, report, m.Possible
	}
	if m.Report != nil && present.Caveats(m.Report) != "" {
		m.Feedback = strings.TrimSpace(m.Feedback + " (Note: " + strings.TrimPrefix(present.Caveats(m.Report), "; ") + ".)")
	}
}

// difference says in a sentence how an answer's result departs from the one that is expected.
func difference(report *verify.Report) string {
	expected, got := report.Results[0], report.Results[1]
	switch {
	case report.Failure != nil:
		return "The answer fails on this database: " + report.Failure.Message + "."
	case len(expected.Fields) != len(got.Fields):
		return fmt.Sprintf("The answer has %s, and should have %d.", counted(len(got.Fields), "column"), len(expected.Fields))
	}
	sentence := rowsDiffer(countsOf(expected.Rows), countsOf(got.Rows))
	if report.Choice != nil {
		return "The answer leaves a choice open, and may give the rows shown. " + sentence
	}
	return sentence
}

func rowsDiffer(expected, got map[string]int) string {
	var missing, extra, fewer, more int
	for row, count := range expected {
		if got[row] == 0 {
			missing += count
		}
		fewer += max(0, count-got[row])
	}
	for row, count := range got {
		if expected[row] == 0 {
			extra += count
		}
		more += max(0, count-expected[row])
	}
	switch {
	case fewer == 0 && more == 0:
		return "Only the order of the rows is wrong."
	case missing == 0 && extra == 0:
		return "Only duplicates differ: " + map[bool]string{true: "a row comes too often.", false: "a row does not come often enough."}[more > 0]
	case more == 0:
		return "The result lacks " + counted(fewer, "row") + "."
	case fewer == 0:
		return "The result has " + counted(more, "row") + " too many."
	}
	return "The result lacks " + counted(fewer, "row") + ", and has " + counted(more, "wrong row") + "."
}

func countsOf(rows *vector.Chunk) map[string]int {
	counts, row := make(map[string]int), make([]vector.Value, len(rows.Columns))
	for i := range rows.Len {
		nulls := ""
		for c, column := range rows.Columns {
			row[c], nulls = column.Value(i), nulls+fmt.Sprint(column.IsNull(i))
		}
		counts[smalldb.Fingerprint(row)+nulls]++
	}
	return counts
}

func counted(count int, noun string) string {
	if count == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", count, noun)
}

// Table is some rows that a student is shown.
type Table struct {
	Caption string
	verify.Result
}

// Tables returns the counter-example and both results. The names of the solution's columns, which may quote it, are left out.
func (m *Mark) Tables() (database, results []Table) {
	if m.Verdict != verify.Refuted {
		return nil, nil
	}
	for _, content := range m.Report.Database {
		database = append(database, Table{content.Table.Name, verify.Result{Fields: content.Table.Fields(), Rows: content.Rows}})
	}
	for i, result := range m.Report.Results {
		result.Fields = slices.Clone(result.Fields)
		for c := range result.Fields {
			switch {
			case len(m.columns) != len(result.Fields):
				result.Fields[c].Name = fmt.Sprint("column ", c+1)
			case m.question.IgnoreColumnOrder:
				result.Fields[c].Name = m.Report.Results[1].Fields[c].Name
			default:
				result.Fields[c].Name = cmp.Or(m.columns[c].Name, "?")
			}
		}
		if i == 0 || m.Report.Failure == nil {
			results = append(results, Table{[...]string{"Expected", "Your result"}[i], result})
		}
	}
	return database, results
}
