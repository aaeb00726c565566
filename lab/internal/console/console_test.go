package console_test

import (
	"context"
	"encoding/json"
	"errors"
	"log"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rellab-db/rellab"
	"github.com/rellab-db/rellab/internal/present"
	"github.com/rellab-db/rellab/internal/sample"
	"github.com/rellab-db/rellab/lab/internal/console"
)

func open() *console.Console {
	db, err := rellab.Open()
	if err == nil {
		_, err = db.Exec(context.Background(), sample.Script)
	}
	if err != nil {
		log.Fatal(err)
	}
	c := console.New(db, console.Options{EquivTime: time.Minute})
	return c
}

func run(ctx context.Context, text string) (string, error) {
	var out strings.Builder
	err := open().Run(ctx, present.Printer{Out: &out, Format: "csv"}, text)
	return out.String(), err
}

func ExampleConsole_Run() {
	screen := present.Printer{Out: os.Stdout, Format: "csv"}
	if err := open().Run(context.Background(), screen, "!describe depts\nπ name σ deptno = 10 depts"); err != nil {
		log.Fatal(err)
	}
	// Output:
	// name,type,nullable
	// deptno,INTEGER,false
	// name,TEXT,false
	// name
	// Sales
}

const derive = "!derive SELECT * FROM book, depts WHERE price > 9;\n"

func TestOutput(t *testing.T) {
	for text, want := range map[string]string{
		"!tables":                   "female_emps,VIEW\n",
		"!TABLES; -- all":           "metadata.COLUMNS,SYSTEM TABLE\n",
		"!describe metadata.tables": "table_type,TEXT",
		"A = σ deptno = 10 depts;\n!tables\nπ name A;":                     "name\nSales\n",
		"V :- \\select_{deptno = 10} depts;\n!tables\n\\project_{name} V;": "name\nSales\n",
		"A = π name depts;\n!equiv A === SELECT DISTINCT name FROM depts":  "proved",
		"bags;\nA = π 1 → x depts;\nγ count(*) > 1 → repeats A;":           "true",
		"A = depts;\n!clear":     "Forgot A.",
		"!help":                  "!apply RULE [OPERATOR]",
		"!plan π title\nbook":    "Scan book",
		"!explain TABLE depts":   "(~3 rows)",
		"!estimates TABLE depts": "(~3 rows, 3 actual, q-error 1.0)",
		"!algebra TABLE emps":    "bags;",
		"!steps SELECT 1 + 1":    "fold-constants",
		"!rules commute":         "commute-join\n    R J[p] S",
		"!check merge-filters":   "merge-filters: ok",
		"!plans emps ⨝ depts":    "Plan 2 of 2",

		"!equiv SELECT DISTINCT '===' || title FROM book;\n=== SELECT '===' || title FROM book GROUP BY 1;": "proved",
		"!equiv SELECT title FROM book ≡ π title book":                                                      "refuted: they differ",
		derive + "!apply push-filter-into-join":                                                             "Step 1: push-filter-into-join",
		derive + "!apply commute-join\n!undo\n!apply push-filter-into-join\n!derivation":                    "\n1. push-filter-into-join",

		"bags;\nX = π deptno emps;\n\nγ deptno;\ncount(*) → n σ deptno = 20 X;\nSELECT 1 AS a": "20,2\na\n1\n",
		"V :- \\select_{deptno = 10} depts;\n\\project_{name} V;\n\\project_{deptno} V;":       "name\nSales\ndeptno\n10\n",
		"SELECT 'a;\n!tables\n' AS s":                     "\"a;\n!tables\n\"",
		"SELECT 1\n-- not yet;\n!= 2 AS b; -- now\n!help": "b\ntrue\n!help",
	} {
		if got, err := run(t.Context(), text); err != nil || !strings.Contains(got, want) {
			t.Errorf("%q: want %q in\n%s%v", text, want, got, err)
		}
	}
}

func TestErrors(t *testing.T) {
	for text, want := range map[string]string{
		"!tabels":                        `did you mean "!tables"`,
		"!describe":                      "usage: !describe TABLE",
		"!undo it":                       "usage: !undo",
		"!describe bok":                  `did you mean "book"`,
		"!check merge-filter":            `did you mean "merge-filters"`,
		"!equiv TABLE book":              "===",
		"!apply commute-join":            "there is no derivation",
		"!plan DROP TABLE book":          "expected a query",
		"SELECT 1;\n\n!plan π nam emps":  "input:3:9: ",
		"!equiv emps\n≡ π nam emps":      "input:2:5: ",
		derive + "!undo":                 "no step",
		derive + "!apply commute-join 9": "numbered from 1",
		derive + "!apply commute-join 1": "This is a selection",
		derive + "!apply merge-limit":    "applies at no operator; to see the form",
		"!derive SELECT DISTINCT price FROM book;\n!apply remove-distinct": "no operator\nAt 1: Two rows of book may agree on `book.price`",
		derive + "!apply comute-join":                                      `did you mean "commute-join"`,
	} {
		if _, err := run(t.Context(), text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: want %q, got %v", text, want, err)
		}
	}
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := run(cancelled, "TABLE book"); !errors.Is(err, console.ErrInterrupted) {
		t.Errorf("a cancelled query gives %v", err)
	}
}

func TestCompletion(t *testing.T) {
	c := open()
	for text, want := range map[string][]string{
		"!ta|":                     {"!tables"},
		"!apply split-f|":          {"split-filter"},
		"π tit| book":              {"title"},
		"SELE|":                    {"SELECT"},
		"sele|":                    {"select"},
		"SELECT 1\nFROM fem|":      {"female_emps"},
		"SELECT depts.| FROM book": {"deptno", "name"},
		"SELECT b.pub|":            {"publish_year"},
		"TABLE metadata.c|":        {"COLUMNS"},
		"zzz|":                     nil,
	} {
		before, after, _ := strings.Cut(text, "|")
		if _, got := c.Complete(t.Context(), before+after, len([]rune(before))); !slices.Equal(got, want) {
			t.Errorf("%q completes to %q, want %q", text, got, want)
		}
	}
}

func TestManualPage(t *testing.T) {
	page, err := os.ReadFile("../../../docs/notebooks.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, example := range regexp.MustCompile("(?s)```rellab\n(.*?)```").FindAllSubmatch(page, -1) {
		if _, err := run(t.Context(), string(example[1])); err != nil {
			t.Error(err)
		}
	}
	help, _ := run(t.Context(), "!help")
	for line := range strings.Lines(help) {
		if usage, _, _ := strings.Cut(line, "  "); !strings.Contains(string(page), "`"+usage+"`") {
			t.Errorf("the page lacks %s", usage)
		}
	}
}

func TestLessonQuotesExample(t *testing.T) {
	lesson, lessonErr := os.ReadFile("../../../notebooks/8-writing-a-rule.ipynb")
	examples, examplesErr := os.ReadFile("../../../rewrite/example_test.go")
	var notebook struct{ Cells []struct{ Source []string } }
	if err := errors.Join(lessonErr, examplesErr, json.Unmarshal(lesson, &notebook)); err != nil {
		t.Fatal(err)
	}
	var text []string
	for _, cell := range notebook.Cells {
		text = append(text, cell.Source...)
	}
	squeezed := func(code string) string { return strings.Join(strings.Fields(code), " ") }
	code := regexp.MustCompile("(?s)```go\n(.*?)```").FindStringSubmatch(strings.Join(text, ""))[1]
	if !strings.Contains(squeezed(string(examples)), squeezed(code)) {
		t.Errorf("no example has\n%s", code)
	}
}

func TestAnAssignmentWithAFaultIsNotKept(t *testing.T) {
	var out strings.Builder
	c, screen := open(), present.Printer{Out: &out, Format: "csv"}
	for i, text := range []string{"A = π name σ deptno = 10 depts", "A = π nothing depts", "A"} {
		if err := c.Run(t.Context(), screen, text); (err != nil) != (i == 1) {
			t.Errorf("%s: %v", text, err)
		}
	}
	if out.String() != "name\nSales\n" {
		t.Error(out.String())
	}
}

func TestLateRowsAreReported(t *testing.T) {
	got, err := run(t.Context(), `CREATE TABLE s (t TIMESTAMP, WATERMARK FOR t AS t);
		INSERT INTO s VALUES ('2020-01-01 10:00:00'), ('2020-01-01 09:00:00'), ('2020-01-01 08:00:00');
		SELECT STREAM count(*) AS n FROM s GROUP BY TUMBLE(t, INTERVAL '1' HOUR);
		SELECT STREAM count(*) AS n FROM s GROUP BY TUMBLE(t, INTERVAL '1' DAY);`)
	if want := "n\n1\ns: 2 late rows dropped\nn\n3\n"; err != nil || got != want {
		t.Errorf("got %q, %v; want %q", got, err, want)
	}
}

func TestADumpLoads(t *testing.T) {
	path := filepath.Join(t.TempDir(), "shop.sql")
	if err := os.WriteFile(path, []byte("PRAGMA foreign_keys=OFF; CREATE TABLE [shelf] AS SELECT 7 AS n; CREATE VIEW odd AS SELECT mystery(n) FROM shelf;"), 0o600); err != nil {
		t.Fatal(err)
	}
	db, err := rellab.Open("?files=any")
	if err != nil {
		t.Fatal(err)
	}
	var out strings.Builder
	c, screen := console.New(db, console.Options{}), present.Printer{Out: &out, Format: "csv"}
	if err := c.Run(t.Context(), screen, "!load "+path); err == nil || !strings.Contains(err.Error(), "dialect sqlite") {
		t.Errorf("got %v", err)
	}
	if err := c.Run(t.Context(), screen, "-- PostgreSQL database dump\n\\restrict key\nSET lock_timeout = 0;"); err == nil || !strings.Contains(err.Error(), "!load FILE") {
		t.Errorf("got %v", err)
	}
	err = c.Run(t.Context(), screen, "SET dialect = sqlite;\n!load "+path+"\nSELECT n FROM shelf;")
	if err != nil || !strings.Contains(out.String(), "line 1: view odd") || !strings.HasSuffix(out.String(), "n\n7\n") {
		t.Errorf("got %v after\n%s", err, &out)
	}
}
