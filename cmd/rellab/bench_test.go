package main

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rellab-db/rellab/benchmarks"
	"github.com/rellab-db/rellab/benchmarks/results"
)

func TestBench(t *testing.T) {
	t.Chdir(t.TempDir())
	bench := func(args string) (int, string) {
		var out bytes.Buffer
		return run(t.Context(), strings.Fields("bench "+args), nil, &out, &out), out.String()
	}
	for name, text := range map[string]string{"q.sql": "SELECT title FROM book JOIN author ON author_id = author.id", "bad.sql": "SELECT 1 FROM nowhere", "t.csv": "a\n1\n"} {
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if code, out := bench("--queries q.sql --estimator default,true --enumerator greedy --cache= --out a/b"); code != 0 {
		t.Fatal(out)
	}
	content, _ := os.ReadFile(filepath.Join("a", "b", "results.json"))
	var saved []map[string]json.RawMessage
	if err := json.Unmarshal(content, &saved); err != nil || len(saved) != 2 {
		t.Fatalf("%v: %s", err, content)
	}
	for _, field := range []string{"query", "estimator", "enumerator", "plan_ms", "exec_ms", "rows", "q_error_max", "p_error"} {
		if value := string(saved[0][field]); value == "" || value == "null" {
			t.Errorf("%s is %q", field, value)
		}
	}
	if code, out := bench("compare a/b a/b/results.json"); code != 0 || !strings.Contains(out, "No query has another plan") {
		t.Error(code, out)
	}
	for args, want := range map[string]string{
		"--estimator ture": `did you mean "true"`, "--estimator noisy:x": "positive number", "--estimator true,true": "a name of its own", "--estimator m=none.txt": "none.txt",
		"--enumerator gredy": `did you mean "greedy"`, "--cost time": "there are calibrated, cout", "--without no-such-rule": "no-such-rule", "--aggregates no": "there are auto",
		"--queries none": "none", "--queries bad.sql": `"nowhere"`, "-d t.csv": "--queries PATH", "--shape ring": "no shape", "--skew -1": "skew", "--repeats -1": "not negative",
		"--run-on oracle": "there are postgres, duckdb", "--indexes some": "there are none", "--without topic:nothing": "the topics are",
		"--estimator duckdb --duckdb ./none": "was not found", "--graph --skew 2": "from 0 to 1", "--inserts t.csv": "inserts:1", "--train none.sql": "none.sql",
		"--memory-limit lots": "at least 1MB", "--diagram chain-99": "for the diagram", "--out t.csv": "t.csv",
		"--duckdb ./none": "add --run-on duckdb", "--estimator true=exec:cat": "another name", "--fill 10 --train q.sql": "find the tables empty",
	} {
		if code, out := bench("--cache= --rows 100 " + args); code != exitError || !strings.Contains(out, want) {
			t.Errorf("%s: exit %d with %q, want %q", args, code, out, want)
		}
	}
}

func TestBenchInsertsIntoCopiesOfFiles(t *testing.T) {
	t.Chdir(t.TempDir())
	files := map[string]string{"My table.csv": "a\n1\n", "q.sql": `SELECT count(*) FROM "My table" x JOIN "My table" y USING (a)`, "more.sql": `INSERT INTO "My table" VALUES (1), (1)`}
	for name, text := range files {
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	var out bytes.Buffer
	code := run(t.Context(), append(strings.Fields("bench --queries q.sql --inserts more.sql --repeats 0 --cache= -d"), "My table.csv"), nil, &out, &out)
	after, _ := os.ReadFile(filepath.Join("bench", "subplans-after-inserts.csv"))
	if file, _ := os.ReadFile("My table.csv"); code != 0 || !bytes.Contains(after, []byte("x y,1,9,")) || string(file) != files["My table.csv"] {
		t.Errorf("exit %d with %s; the sub-plans are %s, and the file has %q", code, &out, after, file)
	}
	if run(t.Context(), strings.Fields("bench compare bench bench"), nil, &out, &out); !strings.Contains(out.String(), "not timed") {
		t.Error(&out)
	}
}

func TestBenchGenerate(t *testing.T) {
	t.Chdir(t.TempDir())
	bench := func(args ...string) string {
		var out, messages bytes.Buffer
		if code := run(t.Context(), append([]string{"bench"}, args...), nil, &out, &messages); code != 0 {
			t.Fatalf("%q: exit %d: %s", args, code, &messages)
		}
		return out.String()
	}
	queries := bench("generate", "--count", "20", "--max-tables", "4")
	if lines := strings.Split(strings.TrimSpace(queries), "\n"); len(lines) != 20 || !strings.HasPrefix(lines[19], "SELECT count(*) FROM") {
		t.Fatal(queries)
	}
	bench("generate", "--count", "20", "--max-tables", "4", "--test", "0.5", "--out", "w")
	// The labelled sub-plans are a file of estimates too, and perfect ones.
	bench("--queries", "w/test.sql", "--estimator", "labels=w/test.jsonl", "--enumerator", "default", "--repeats", "0", "--cache=")
	_, all, err := results.Read("bench")
	if err != nil || len(all) == 0 {
		t.Fatal(all, err)
	}
	for _, r := range all {
		if r.QErrorMax != 1 || r.ExecMS.Known() || r.Rows.Known() || r.Status != results.OK {
			t.Errorf("%+v", r)
		}
	}
}

func TestCommandsKeepTheirCommas(t *testing.T) {
	var f benchFlags
	names := f.namesIn([]string{`default, a=exec:run "1,2" '3,4',"b=x,y.txt"`, "true"}, benchmarks.Estimates)
	if !slices.Equal(names, []string{"default", "b=x,y.txt", "true"}) || len(f.Programs) != 1 || f.Programs[0].Command != `run "1,2" '3,4'` {
		t.Errorf("the names are %q, and the programs %q", names, f.Programs)
	}
}
