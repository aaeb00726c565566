package main

import (
	"encoding/csv"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func invoke(t *testing.T, stdin string, args ...string) (code int, out, messages string) {
	t.Helper()
	var stdout, stderr strings.Builder
	code = run(t.Context(), args, strings.NewReader(stdin), &stdout, &stderr)
	return code, stdout.String(), stderr.String()
}

func TestOutput(t *testing.T) {
	const counts = "SELECT d.name, count(*) AS n FROM emps e JOIN depts d USING (deptno) GROUP BY 1 ORDER BY n"
	for want, args := range map[string][]string{
		"name,n\nSales,1\nMarketing,2\n": {"query", "--format", "csv", counts},
		"│ Marketing │ 2 │":              {"query", counts},
		`{"a":1.50,"a_2":"<\n","b":[null],"c":"NaN"}` + "\n": {
			"query", "--format=json", `SELECT 1.50 AS a, E'<\n' AS a, ARRAY[NULL::INT] AS b, 'NaN'::DOUBLE AS c`,
		},
		"x\n1\ny\n2\n":                          {"query", "--format=csv", "-f", "-"},
		"After rewriting:\nScan emps [name]\n":  {"query", "--plans", "SELECT name FROM emps"},
		"Scan emps [name]  (~5 rows)\n":         {"query", "EXPLAIN PLAN FOR SELECT name FROM emps"},
		"from: TableName name=t":                {"explain", "--stage=ast", "TABLE t"},
		"SELECT d.deptno, d.name FROM depts AS": {"explain", "--stage=validated", "SELECT * FROM depts d"},
		`"est_rows":3,"rows":3,"time_ms":`:      {"explain", "--analyze", "--format=json", "TABLE depts"},
		`{"reads":["b"],"writes":[]}`:           {"lineage", "--format=json", "WITH a AS (TABLE b) TABLE a"},
		`{"rule":"","law":"","algebra":"bags;`:  {"steps", "--format=json", "SELECT 1 + 1"},
		"&lt;b&gt;":                             {"steps", "--format=html", `SELECT 1 + 1 AS "<b>"`},
		`\textit{1. prune-columns, cost`:        {"steps", "--format=latex", "--rules=prune-columns", "π title book"},
		`{"verdict":"proved","setup":[]`:        {"equiv", "--format=json", "--time=1m", "SELECT DISTINCT title FROM book", "π title book"},
		"depts.name ← book.title\n":             {"lineage", "-d", "../../internal/sample/sample.sql", "INSERT INTO depts SELECT id, title FROM book"},
	} {
		code, out, messages := invoke(t, "\uFEFFSELECT 1 AS x; CREATE TABLE t AS SELECT 2 AS y; TABLE t", args...)
		if code != 0 || messages != "" || !strings.Contains(out, want) {
			t.Errorf("%q: exit %d, want %q in\n%s%s", args, code, want, out, messages)
		}
	}
}

func TestReadmeQueryRuns(t *testing.T) {
	readme, err := readFile("../../README.md")
	if err != nil {
		t.Fatal(err)
	}
	_, rest, _ := strings.Cut(readme, `rellab query --plans "`)
	query, _, _ := strings.Cut(rest, `"`)
	if code, out, messages := invoke(t, "", "query", "--plans", query); code != 0 || !strings.Contains(out, "After rewriting:") || !strings.Contains(out, "Dumas") {
		t.Errorf("exit %d\n%s%s", code, out, messages)
	}
}

func TestBinaryFormatsReadBack(t *testing.T) {
	_, want, _ := invoke(t, "", "query", "TABLE book")
	for _, format := range []string{"arrow", "parquet"} {
		_, content, _ := invoke(t, "", "query", "--format", format, "TABLE book")
		path := filepath.Join(t.TempDir(), "saved."+format)
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, got, messages := invoke(t, "", "query", "-d", path, "TABLE saved"); got != want {
			t.Errorf("%s gives\n%s%s", format, got, messages)
		}
	}
}

func TestErrorsExitWithTwo(t *testing.T) {
	for want, args := range map[string][]string{
		"query:1:8: no column \"x\"\n  SELECT x\n         ^\n": {"query", "SELECT x"},
		"division by zero": {"query", "--format=csv", "SELECT 1 / (id - id) FROM book"},
		"missing.csv":      {"query", "-d", "missing.csv", "SELECT 1"},
		"--format xml":     {"query", "--format=xml", "SELECT 1"},
		"give the query":   {"query"},
		"is empty":         {"query", " ;"},
		"holds one result": {"query", "--format=parquet", "SELECT 1; SELECT 2"},
		`no stage "final"`: {"explain", "--stage=final", "SELECT 1"},
		"unknown command":  {"qeury"},
	} {
		if code, out, messages := invoke(t, "", args...); code != exitError || out != "" || !strings.Contains(messages, want) {
			t.Errorf("%q: exit %d, want %q in\n%s%s", args, code, want, out, messages)
		}
	}
}

func TestLabPageRuns(t *testing.T) {
	page, err := readFile("../../docs/lab.md")
	commands := regexp.MustCompile(`(?m)^rellab (\w+) "(.*)"$`).FindAllStringSubmatch(page, -1)
	if err != nil || len(commands) != 3 {
		t.Fatal(commands, err)
	}
	for i, want := range []string{"push-filter-into-join, cost", "split-filter, cost", "refuted: they differ"} {
		args := append([]string{commands[i][1]}, strings.Split(commands[i][2], `" "`)...)
		if code, out, messages := invoke(t, "", args...); code != i/2 || !strings.Contains(out, want) {
			t.Errorf("%q: exit %d, want %q in\n%s%s", args, code, want, out, messages)
		}
	}
}

func TestGrade(t *testing.T) {
	folder, secret := t.TempDir(), filepath.Join(t.TempDir(), "secret.csv")
	for path, text := range map[string]string{
		secret:                          "id\n7\n",
		filepath.Join(folder, "=a.ra"):  "π id σ ¬(price ≤ 10) book",
		filepath.Join(folder, "b.SQL"):  "\uFEFFselect id from book\r\nwhere price >= 10;\r\n",
		filepath.Join(folder, "c.sql"):  "DROP TABLE book",
		filepath.Join(folder, "d.sql"):  "SELECT id FROM '" + secret + "'",
		filepath.Join(folder, "e.docx"): "",
	} {
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	_, out, messages := invoke(t, "", "grade", "--time=1m", "SELECT id FROM book WHERE price > 10", folder)
	records, err := csv.NewReader(strings.NewReader(out)).ReadAll()
	var verdicts []string
	for _, record := range records {
		verdicts = append(verdicts, record[0], record[1])
	}
	if want := "file verdict '=a.ra proved b.SQL refuted c.sql error d.sql error"; err != nil || strings.Join(verdicts, " ") != want || !strings.Contains(records[2][2], "10.00") || !strings.Contains(messages, "e.docx") {
		t.Errorf("want %s in\n%s%s", want, out, messages)
	}
}
