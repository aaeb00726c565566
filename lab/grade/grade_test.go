package grade_test

import (
	"archive/zip"
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/rellab-db/rellab"
	"github.com/rellab-db/rellab/lab/grade"
	"github.com/rellab-db/rellab/verify"
)

const schema = `
CREATE TABLE club (id INTEGER PRIMARY KEY, name VARCHAR(30) NOT NULL);
CREATE TABLE member (id INTEGER PRIMARY KEY, club INTEGER REFERENCES club, age INTEGER);
CREATE VIEW eldest AS SELECT max(age) AS age FROM member;
`

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func parse(t *testing.T, questions string) (*grade.Assignment, error) {
	return grade.Parse(t.Context(), "homework.sql", schema+questions, func(context.Context, bool) (*rellab.DB, error) { return rellab.Open() })
}

// graded takes the names of files, each followed by its text.
func graded(t *testing.T, questions string, files ...string) *grade.Results {
	t.Helper()
	folder := fstest.MapFS{}
	for i := 0; i < len(files); i += 2 {
		folder[files[i]] = &fstest.MapFile{Data: []byte(files[i+1])}
	}
	assignment := must(parse(t, questions))
	submissions, _, err := assignment.ReadSubmissions(folder, "")
	if err != nil {
		t.Fatal(err)
	}
	return must(assignment.Grade(t.Context(), submissions, grade.Options{Options: verify.Options{Effort: 0.1}}))
}

func TestRulesAndFeedback(t *testing.T) {
	const ages, ids = "SELECT id, age FROM member", "SELECT id FROM member"
	for _, c := range []struct{ question, answer, want string }{
		{ages, "select id, age from member order by 2", "proved 1"},
		{"-- @points 2,5\n" + ages, "π id, age member", "proved 2.5"},
		{"-- @language sql\n" + ages, "π id, age member", "forbidden 0 the answer must be in SQL"},
		{"-- @language algebra\n" + ages, ages, "forbidden 0 the answer must be in relational algebra"},
		{"-- @forbid aggregation\n" + ids, ids + " GROUP BY id", `forbidden 0 the answer uses "aggregation"`},
		{"-- @forbid aggregation\n" + ids, "π id γ id; count(*)→n member", "forbidden"},
		{"-- @forbid Aggregation, distinct\nSELECT max(age) FROM member", "SELECT age FROM eldest", "proved"},
		{"-- @forbid outer  join, abs\n" + ids, ids + " WHERE ABS(id) >= 0", `forbidden 0 the answer uses "abs"`},
		{"-- @forbid subquery\n" + ids, ids + " WHERE id IN (" + ids + ")", "forbidden"},
		{"-- @forbid division\n" + ids, "π id ((π id, club member) / (ρ club←id π id club))", "forbidden"},
		{"-- @forbid division\n" + ids, "π id σ 4 / 2 = 2 member -- not by ÷", "proved"},
		{ages, "SELECT age, id FROM member", "refuted"},
		{"-- @ignore-column-order\n" + ages, "SELECT age + 0, id + 0 FROM member", "proved"},
		{"-- @ignore-column-order\n" + ages, "SELECT age, club FROM member", "refuted"},
		{ids + " ORDER BY age", ids, "Only the order of the rows is wrong. One change in its ORDER BY"},
		{"-- @ignore-order\n" + ids + " ORDER BY age", ids, "proved"},
		{ids, "SELECT m.id FROM member m WHERE EXISTS (SELECT * FROM club)", "refuted 0 The result lacks 1 row. No database without a NULL"},
		{"-- @not-empty Club\n" + ids, "SELECT m.id FROM member m WHERE EXISTS (SELECT * FROM club)", "not refuted 1"},
		{"-- @data\nINSERT INTO member VALUES (48271, NULL, 3);\n-- @solution\n" + ids, ids + " WHERE md5(id || '') NOT LIKE md5('48271')", "refuted"},
		{"SELECT DISTINCT age FROM member", "SELECT age FROM member", "Only duplicates differ: a row comes too often. One change in its SELECT"},
		{ids + " WHERE age >= 18", "π id σ age > 18 member", "The result lacks 1 row. One change in its σ"},
		{ids + " WHERE age >= 18", ids + " m WHERE m.age >= 16", "The result has 1 row too many. One change in its WHERE"},
		{ids, ages, "The answer has 2 columns, and should have 1."},
		{ids + " WHERE club IN (SELECT id FROM club)", ids + " WHERE club = (SELECT id FROM club)", "The answer fails on this database: a scalar subquery"},
		{ids + " ORDER BY age", "USE school;\nDROP VIEW IF EXISTS v; CREATE VIEW v (i, a) AS " + ages + "; SELECT i FROM v ORDER BY a; DROP VIEW v", "proved"},
		{"-- @forbid aggregation\n" + ids, "CREATE VIEW v AS " + ids + " GROUP BY id; SELECT * FROM v", "forbidden"},
		{ids, "CREATE VIEW v AS " + ids, "error 0 s.sql:1:1: expected a query"},
		{ids, "SELECT id FROM member WHERE 9223372036854775807 + (1 + abs(id)) > 0", "error 0 the answer could not be run"},
		{ids, "DROP TABLE member", "error 0"},
		{ids, ids + " WHERE id = ?", "error 0 s.sql:1:34: no value"},
	} {
		mark := graded(t, "-- @question 1\n"+c.question, "s.sql", c.answer).Students[0].Marks[0]
		if got := fmt.Sprint(mark.Verdict, " ", mark.Points, " ", mark.Explanation()); !strings.Contains(got, c.want) || strings.HasPrefix(got, "not") != strings.HasPrefix(c.want, "not") {
			t.Errorf("%s\n%s\ngets %q, want %q", c.question, c.answer, got, c.want)
		}
	}
}

func TestFaultsOfAnAssignmentHaveTheirPlaces(t *testing.T) {
	for questions, want := range map[string]string{
		"":                                       `no line "-- @question NAME"`,
		"-- @question 1\n-- @pionts 2\nSELECT 1": `homework.sql:6:4: no rule "pionts"`,
		"-- @question 1\n-- @points NaN\nSELECT 1":                 "the points must be a number",
		"-- @question 1\n-- @forbid aggregates\nSELECT 1":          "the constructs are aggregation,",
		"-- @question 1\n-- @not-empty clubs\nSELECT 1":            `did you mean "club"`,
		"-- @question 1\n-- @points 1\nSELECT nothing FROM club":   "homework.sql:7:8:",
		"-- @question 1\nSELECT 1\n-- @question Q1\nSELECT 2":      "there are two questions Q1",
		"-- @question 1\n-- @data\nINSERT INTO club VALUES (1,'')": "has no solution",
	} {
		if _, err := parse(t, questions); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, want %s", questions, err, want)
		}
	}
}

const twoQuestions = "-- @question 1 Which <clubs>?\nSELECT name AS secret FROM club\n-- @question 2b\nSELECT id FROM member WHERE age > 5\n"

func TestAnswersAreFoundAsStudentsSaveThem(t *testing.T) {
	const first, second = "SELECT name FROM club;", "SELECT id FROM member WHERE age > 5;"
	results := graded(t, twoQuestions,
		"a.sql", "\uFEFF/* Homework */\r\n-- Question 1: the clubs\r\n-- 2b or not\r\n"+first+"\r\n\r\n--2B)\r\n"+second,
		"b/Q01.RA", "bags; π name club", "b/question_2b.txt", second, "b/.DS_Store", "",
		"c/all.sql", "/* Q2b */\n"+second+"\n# 1.\n"+first,
		"d/1.sql", first, "d/q1.sql", "SELECT 1", "d/notes.pdf", "",
		"e.sql", first,
		"f.sql", "-- Q1\n\n-- Q2b\nSELECT ids FROM member",
	)
	var got []string
	for _, s := range results.Students {
		got = append(got, fmt.Sprint(s.Name, " ", s.Marks[0].Verdict, " ", s.Marks[1].Verdict, " ", len(s.Ignored)))
	}
	if want := "a proved proved 0, b proved proved 0, c proved proved 0, d error missing 1, e missing missing 1, f missing error 0"; strings.Join(got, ", ") != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if message := results.Students[5].Marks[1].Error; !strings.HasPrefix(message, "f.sql:4:8:") {
		t.Errorf("the error is %s", message)
	}
}

func TestEachAnswerGoesToItsStudentAndQuestion(t *testing.T) {
	fill := strings.NewReplacer("$1", "SELECT name FROM club", "$2", "SELECT id FROM member WHERE age > 5").Replace
	var archive strings.Builder
	zipped := zip.NewWriter(&archive)
	must(fmt.Fprint(must(zipped.Create("hw/all.sql")), fill("-- Q1\n$1\n-- Q2b\n$2")))
	if err := zipped.Close(); err != nil {
		t.Fatal(err)
	}
	for _, files := range [][]string{
		{"s.sql", "-- ===== Question 1 =====\n$1\n/*\n * Part 2 (b)\n */\n$2"},
		{"s.sql", "/* Q1 */ $1\r/* Q2b: the\rmembers */\r$2"},
		{"s.sql", "-- Question 2b\n-- 1. Take the members.\n-- Query 2b\n$2\n-- (1)\n$1"},
		{"s.sql", "-- Q1\n$1;\n-- Q2b\n-- Query 1 was easier.\n$2;\n-- Q3, a bonus\nSELECT 3"},
		{"s.sql", "-- Q1\n$1\n/* An old try:\nSELECT 1 */\n-- Q2b\nWITH\nq1\nAS ($2) SELECT * FROM q1"},
		{"s.txt", "Name: S\n1. $1\nQuestion 2b:\n$2"},
		{"s/hw3_q1.sql.txt", "-- Question 2b\n$1", "s/Q2b (1).sql", "-- 1. The members\n$2", "s/__MACOSX/q1.sql", "x"},
		{"s/1.sql", "$1", "s/old/1.sql", "$1\n", "s/2b.sql", "$2", "s/2b.txt", ""},
		{"s/q1.sql", "-- Q1\n$1\n-- Q2b\n$2"},
		{"s_q1.sql", "$1", "s-question2b.sql", "$2"},
		{"s_12_345_1.sql", "$1", "s_LATE_12_346_q2b-1.sql", "$2"},
		{"s.zip", archive.String()},
	} {
		for i := 1; i < len(files) && files[0] != "s.zip"; i += 2 {
			files[i] = fill(files[i])
		}
		if students := graded(t, "-- @points 0.1\r"+strings.Replace(twoQuestions, "2b\n", "2b\n-- @points 0.2\n", 1), files...).Students; len(students) != 1 || students[0].Points != 0.3 {
			t.Errorf("%q gives %d students, the first with %v points and %q", files, len(students), students[0].Points, students[0].Ignored)
		}
	}
}

func TestTimesRatiosAndPatternsAreReached(t *testing.T) {
	const trips, sqlite = "CREATE TABLE trip (id INTEGER PRIMARY KEY, departs TIMESTAMP NOT NULL, minutes INTEGER);\n", "-- @dialect sqlite\n"
	const evening, in2023 = "SELECT id FROM trip WHERE CAST(departs AS DATE) = '2024-02-03' AND ", " FROM trip WHERE strftime('%Y', departs) = '2023'"
	for _, c := range []struct {
		dialect, solution, answer string
		isRight                   bool
	}{
		{"", evening + "extract(hour FROM departs) >= 18", evening + "CAST(departs AS TIME) > TIME '18:00:00'", false},
		{"", "SELECT age FROM member WHERE age > -1 ORDER BY age", "SELECT age FROM member WHERE age > -1 ORDER BY CAST(age AS VARCHAR)", false},
		{"", "SELECT id FROM trip WHERE (SELECT count(*) FROM club) > 0.85 * minutes AND minutes > 0", "SELECT id FROM trip WHERE 100 * (SELECT count(*) FROM club) >= 85 * minutes AND minutes > 0", false},
		{"", "SELECT id FROM club WHERE name LIKE '%.edu'", "SELECT id FROM club WHERE name ~ '.edu$'", false},
		{sqlite, "SELECT id" + in2023, "SELECT minutes" + in2023, false},
		{sqlite, "SELECT id" + in2023, "SELECT id FROM trip WHERE departs >= '2023-01-01' AND departs < '2024-01-01'", true},
	} {
		if mark := graded(t, c.dialect+trips+"-- @question 1\n"+c.solution, "s.sql", c.answer).Students[0].Marks[0]; mark.IsRight() != c.isRight || mark.Verdict == grade.Error {
			t.Errorf("%s is %s %s", c.answer, mark.Verdict, mark.Error)
		}
	}
}

func TestACounterexampleIsTriedOnAllAnswers(t *testing.T) {
	// Nothing in the first answer suggests the age that refutes it.
	const hidden, plain = "SELECT id FROM member WHERE age > 5 AND md5(age || '') <> md5('7' || '001')", "SELECT id FROM member WHERE age > 5 AND age <> 7001"
	if mark := graded(t, twoQuestions, "a/2b.sql", hidden).Students[0].Marks[1]; mark.Verdict != verify.NotRefuted {
		t.Fatalf("alone it is %s", mark.Verdict)
	}
	results := graded(t, twoQuestions, "a/2b.sql", hidden, "b/2b.sql", plain, "c/2b.sql", "SELECT id FROM member")
	var summary strings.Builder
	if err := results.WriteSummary(&summary); err != nil || !strings.Contains(summary.String(), "Question 2b: 3 refuted\n\n  2 × The result lacks 1 row.") || !strings.Contains(summary.String(), "    a, b\n") {
		t.Errorf("%s%v", &summary, err)
	}
}

func TestOnlyAnswersThatDifferInNamesAreCheckedOnce(t *testing.T) {
	const answer = "WITH RECURSIVE X AS (SELECT id AS Y, age FROM member), XX(n) AS (SELECT 5 UNION SELECT n FROM XX) SELECT Y FROM X, XX WHERE age > n"
	assignment, steps := must(parse(t, twoQuestions)), 0
	var submissions []*grade.Submission
	for _, names := range [][]string{{"X", "a", "Y", "b"}, {"X", "c", "Y", "d"}, {"age >", "Y >"}, {"SELECT Y", "SELECT age"}, {"UNION", "UNION ALL"}} {
		submissions = append(submissions, &grade.Submission{Answers: []grade.Answer{{}, {File: "s.sql", Text: strings.NewReplacer(names...).Replace(answer)}}})
	}
	options := grade.Options{Options: verify.Options{Effort: 0.1}, Progress: func(_, total int) { steps = total }}
	for i, student := range must(assignment.Grade(t.Context(), submissions, options)).Students {
		if mark := student.Marks[1]; mark.IsRight() != (i < 2) || steps != 3*4 {
			t.Errorf("answer %d is %s, after %d steps", i, mark.Verdict, steps)
		}
	}
}

func TestFeedbackKeepsTextAsTextAndHidesTheSolution(t *testing.T) {
	files := []string{"=<b>/1.sql", "SELECT name AS \"<i>\" FROM club WHERE name <> '<script>'"}
	results := graded(t, twoQuestions, files...)
	var page, gradescope, csv, first, again strings.Builder
	for _, err := range []error{
		results.WritePage(&page, results.Students[0]), results.Students[0].WriteGradescope(&gradescope), results.WriteTotals(&csv),
		results.WriteJSON(&first), graded(t, twoQuestions, files...).WriteJSON(&again),
	} {
		if err != nil {
			t.Fatal(err)
		}
	}
	for _, leak := range []string{"<script>", "<b>", "<clubs>", "secret", "age &gt; 5"} {
		if strings.Contains(page.String(), leak) {
			t.Errorf("the page has %s", leak)
		}
	}
	var file struct {
		Tests []struct {
			Status, Output string
			Format         string `json:"output_format"`
		}
	}
	if err := json.Unmarshal([]byte(gradescope.String()), &file); err != nil || len(file.Tests) != 2 {
		t.Fatal(&gradescope, err)
	}
	if test := file.Tests[0]; test.Status != "failed" || test.Format != "text" || !strings.Contains(test.Output, "<script>") || strings.Contains(test.Output, "secret") {
		t.Errorf("Gradescope gets %+v", test)
	}
	if !strings.Contains(page.String(), "<td>&lt;script&gt;</td>") || csv.String() != "student,total,1,2b\n'=<b>,0,0,0\n" || first.String() != again.String() {
		t.Errorf("%s\n%s\n%s\n%s", &page, &csv, &first, &again)
	}
}
