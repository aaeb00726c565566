package rellab_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/rellab-db/rellab"
)

func TestLineageTellsTablesApart(t *testing.T) {
	folder := t.TempDir()
	t.Chdir(folder)
	for name, text := range map[string]string{
		"one/f.csv": "x\n1\n", "two/f.csv": "x\n2\n",
		"model.json": `{version: '1.0', defaultSchema: 'main', schemas: [{name: 'main', type: 'custom',
			factory: 'org.apache.calcite.adapter.csv.CsvSchemaFactory', operand: {directory: 'one'}}]}`,
	} {
		if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(name, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	db, err := rellab.Open("model.json", "?files=any")
	if err == nil {
		_, err = db.Exec(t.Context(), `CREATE SCHEMA a; CREATE SCHEMA b; CREATE TABLE a.t (x INT); CREATE TABLE b.t (x INT);
			CREATE TABLE t (x INT); CREATE TABLE "a.t" (x INT); CREATE VIEW a.v AS TABLE a.t`)
	}
	if err != nil {
		t.Fatal(err)
	}
	for statement, want := range map[string]string{
		"SELECT p.x + q.x + r.x AS s FROM a.t p, B.T q, t r":        "[{s [a.t.x b.t.x t.x]}]",
		`TABLE a.v UNION TABLE "a.t"`:                               `[{x ["a.t".x a.t.x]}]`,
		"INSERT INTO a.t TABLE b.t":                                 "[{a.t.x [b.t.x]}]",
		"TABLE main.f UNION TABLE f":                                "[{x [f.x]}]",
		"SELECT x FROM 'one/f.csv' UNION SELECT x FROM 'two/f.csv'": "[{x ['one/f.csv'.x 'two/f.csv'.x]}]",
	} {
		script, err := db.Prepare("", statement)
		if err != nil {
			t.Fatal(err)
		}
		if columns, err := script[0].Lineage(t.Context()); fmt.Sprint(columns) != want {
			t.Errorf("%s\n got %v (%v)\nwant %s", statement, columns, err, want)
		}
	}
}
