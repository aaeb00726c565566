package web

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/json"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rellab-db/rellab"
	"github.com/rellab-db/rellab/lab/grade"
)

// drop returns the error of a file, or "" if it is loaded.
func (l lab) drop(name, content string) string {
	var refusal fault
	if response := l.send("POST", "/api/file?name="+url.QueryEscape(name), strings.NewReader(content)); response.Code != http.StatusOK {
		_ = json.Unmarshal(response.Body.Bytes(), &refusal)
	}
	return refusal.Message
}

func (l lab) loads(name, content string) {
	l.Helper()
	if message := l.drop(name, content); message != "" {
		l.Fatal(message)
	}
}

func (l lab) gives(query string, rows int) {
	l.Helper()
	if got := ask[tableView](l, "rows", address{Text: query, Engine: "phases", Step: -1}).Count; got != rows {
		l.Errorf("%s: %d rows, want %d", query, got, rows)
	}
}

func (l lab) lacks(table string) {
	l.Helper()
	l.refused(post(l, "rows", address{Text: "TABLE " + table}), "no table")
}

func (l lab) source(name string) sourceView {
	l.Helper()
	sources := ask[schemaView](l, "schema", struct{}{}).Sources
	at := slices.IndexFunc(sources, func(s sourceView) bool { return s.Name == name })
	if at < 0 {
		l.Fatalf("no source %s in %+v", name, sources)
	}
	return sources[at]
}

func (l lab) verdict(a, b string) string {
	l.Helper()
	return string(ask[reportView](l, "equivalence", pair{a, b}).Verdict)
}

func TestRemovingAFileBringsBackWhatItReplaced(t *testing.T) {
	const joined, alone = "SELECT title FROM book JOIN author ON author_id = author.id", "SELECT title FROM book WHERE author_id IS NOT NULL"
	l := newLab(t)
	l.loads("pets.csv", "a\n1\n")
	if l.verdict(joined, alone) != "proved" {
		t.Error("an unrelated file has cost a foreign key")
	}
	l.loads("Author.csv", "id\n77\n")
	l.gives(joined, 0)
	if l.verdict(joined, alone) != "refuted" || l.verdict("SELECT orderId FROM orders JOIN products USING (productId)", "SELECT orderId FROM orders WHERE productId IS NOT NULL") != "proved" {
		t.Error("just the foreign key to the replaced table must go")
	}
	for _, column := range ask[schemaView](l, "schema", struct{}{}).Columns {
		if want := map[string]string{"pets": "pets.csv", "Author": "Author.csv"}[column.Relation]; column.Source != want {
			t.Errorf("%+v", column)
		}
	}
	ask[struct{}](l, "remove", sourceRequest{Name: "Author.csv"})
	l.gives(joined, 8)
	ask[struct{}](l, "options", sourceRequest{Options: map[string]string{"hidden": "true"}})
	l.lacks("book")
	l.gives("TABLE pets", 1)
	ask[struct{}](l, "options", sourceRequest{})
	l.gives("TABLE female_emps", 2)
}

func TestAFailureLeavesTheLoadedFile(t *testing.T) {
	l := newLab(t)
	if message := l.drop("days.csv", "day\n01/02/2024\n"); !strings.Contains(message, "date_format") || l.source("days.csv").Error != message {
		t.Error(message)
	}
	ask[struct{}](l, "options", sourceRequest{"days.csv", map[string]string{"date_format": "DD/MM/YYYY"}})
	l.gives("SELECT * FROM days WHERE day = DATE '2024-02-01'", 1)
	l.refused(post(l, "options", sourceRequest{"days.csv", map[string]string{"skip": "many"}}), "the option skip")
	if l.drop("days.csv", "day,n\n1,2,3,4\n5,6\n7,8\n9\n") == "" {
		t.Error("a ragged file is loaded")
	}
	l.gives("TABLE days", 1)
	l.loads("days.csv", "day\n01/02/2024\n02/03/2024\n") // It keeps its options.
	l.gives("TABLE days", 2)
	l.refused(post(l, "options", sourceRequest{Name: "other.csv"}), "no longer loaded")
}

func TestAGroupIsChosen(t *testing.T) {
	const dataset = "group: One, the first\nR = { a\n1 }\nT = { a\n1 }\ngroup: Two\nR = { a\n1\n2 }\nS = { a\n1 }\n"
	path := filepath.Join(t.TempDir(), "course.txt")
	if err := os.WriteFile(path, []byte(dataset), 0o600); err != nil {
		t.Fatal(err)
	}
	dropped := newLab(t)
	dropped.loads("course.txt", dataset)
	for name, l := range map[string]lab{"": newLab(t, path), "course.txt": dropped} {
		if groups := l.source(name).Groups; !slices.Equal(groups, []string{"One, the first", "Two"}) {
			t.Error(groups)
		}
		ask[struct{}](l, "options", sourceRequest{name, map[string]string{"group": "Two"}})
		l.gives("SELECT * FROM R, S, book", 18)
		l.lacks("T")
		ask[struct{}](l, "options", sourceRequest{name, map[string]string{"group": "One, the first"}})
		l.gives("SELECT * FROM R, T, Two.R other", 2)
	}
}

func TestScriptsKeepTheirKeysAndMayContinueOneAnother(t *testing.T) {
	l := newLab(t)
	var packed bytes.Buffer
	writer := gzip.NewWriter(&packed)
	_, _ = writer.Write([]byte("INSERT INTO item VALUES (3);"))
	_ = writer.Close()
	l.drop("more.sql.gz", packed.String())
	l.drop("rows.sql", "INSERT INTO item VALUES (1), (2);")
	l.loads("other.sql", "CREATE TABLE other (a INT) WITH ('rows' = '5000');")
	l.loads("schema.sql", "CREATE TABLE `item` (`id` int PRIMARY KEY) ENGINE=InnoDB;\nCREATE TRIGGER t BEFORE INSERT ON item FOR EACH ROW SET NEW.id = 1;")
	l.gives("TABLE item", 3)
	if notes := strings.Join(l.source("schema.sql").Notes, " "); !strings.Contains(notes, "dialect mysql") || !strings.Contains(notes, "line 2: trigger t") {
		t.Error(notes)
	}
	if l.verdict("SELECT id FROM item", "SELECT DISTINCT id FROM item") != "proved" {
		t.Error("the key is lost")
	}
	if rows := ask[derivationView](l, "derivation", address{Text: "TABLE other"}).After.Root.Estimate; rows != 5000 {
		t.Error("the declared statistics are lost:", rows)
	}
	l.loads("rows.sql", "INSERT INTO item VALUES (1);")
	l.gives("TABLE item", 2)
	l.loads("schema.sql", "CREATE TABLE item (id INT); INSERT INTO item VALUES (0);")
	l.gives("TABLE item", 3)
	ask[struct{}](l, "remove", sourceRequest{Name: "more.sql.gz"})
	l.gives("TABLE item", 2)
	ask[struct{}](l, "remove", sourceRequest{Name: "schema.sql"})
	l.lacks("item")
	if message := l.source("rows.sql").Error; !strings.Contains(message, `no table "item"`) {
		t.Error(message)
	}
}

func TestADroppedScriptTouchesNoFileAndNoOtherTable(t *testing.T) {
	folder := t.TempDir()
	path := filepath.ToSlash(filepath.Join(folder, "given.csv"))
	if err := os.WriteFile(path, []byte("a\n1\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	l := newLab(t, folder)
	for _, script := range []string{"CREATE TABLE t AS SELECT * FROM '" + path + "'", "COPY (SELECT 2 AS a) TO '" + path + "'", "DELETE FROM shipments"} {
		if l.drop("script.sql", script) == "" {
			t.Error(script)
		}
	}
	l.loads("script.sql", "DROP TABLE IF EXISTS book; CREATE TABLE t (a INT);")
	l.gives("SELECT * FROM book, '"+path+"' WHERE a = 1", 9)
}

func TestExercisesAreGradedOnTheirOwnSchemaAndKeepTheirSolutions(t *testing.T) {
	assignment, err := grade.Parse(t.Context(), "homework.sql",
		"CREATE TABLE t (a INT PRIMARY KEY);\n-- @question 1 Which are large?\nSELECT a AS secret FROM t WHERE a >= 10;\n-- @question 2\n-- @language algebra\nTABLE t;",
		func(context.Context, bool) (*rellab.DB, error) { return rellab.Open() })
	if err != nil {
		t.Fatal(err)
	}
	handler, token := (&Lab{DB: assignment.DB, Exercises: assignment}).Handler()
	l := lab{t, handler, token}
	l.loads("t.csv", "b\n1\n")
	for answer, want := range map[attempt]string{
		{"1", "σ a > 9 t"}: "proved", {"1", "σ a > 10 t"}: "refuted", {"1", "SELECT a, a FROM t"}: "refuted", {"1", "π b t"}: "error",
		{"1", "DELETE FROM t"}: "error", {"2", "SELECT a FROM t"}: "forbidden",
	} {
		if mark := ask[markView](l, "grade", answer); string(mark.Verdict) != want || strings.Contains(post(l, "grade", answer).Body.String(), "secret") {
			t.Errorf("%v: %+v", answer, mark)
		}
	}
	if listed := post(l, "exercises", struct{}{}).Body.String(); !strings.Contains(listed, "Which are large?") || strings.Contains(listed, "secret") {
		t.Error(listed)
	}
	l.refused(post(l, "grade", attempt{"3", "t"}), "no question 3")
	l.refused(post(newLab(t), "grade", attempt{"1", "t"}), "no exercises")
}
