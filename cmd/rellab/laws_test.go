package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const (
	// trueLaw is one that the optimizer does not apply by itself.
	trueLaw  = "law one-scan: σ[p](R) ∩ σ[q](R) → σ[p ∧ q](R)\n"
	twoScans = "SELECT * FROM depts WHERE deptno > 10 INTERSECT ALL SELECT * FROM depts WHERE name < 'N'"
	falseLaw = "law unpad: R ⟕[p] S → R ⋈[p] S\n"
	padded   = "SELECT count(*) AS n FROM author a LEFT JOIN book b ON a.id = b.author_id"
)

func saveLaws(t *testing.T) {
	t.Helper()
	t.Chdir(t.TempDir())
	for name, text := range map[string]string{
		"true.laws": trueLaw, "false.laws": falseLaw, "broken.laws": "law broken:\n  σ[p](R → R\n", "q.sql": twoScans, "none.laws": "-- Nothing yet.\n",
		"hiding.laws": strings.Replace(trueLaw, "one-scan", "commute-join", 1),
	} {
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

func TestVerbsTakeLaws(t *testing.T) {
	saveLaws(t)
	const oneScan = "Filter depts.deptno > 10 AND depts.name < 'N'"
	for _, c := range []struct {
		flags, query string
		code         int
		want         string
	}{
		{"query --plans --laws true.laws", twoScans, 0, oneScan},
		{"explain --laws true.laws", twoScans, 0, oneScan},
		{"explain --laws true.laws", "SET engine = memo; " + twoScans, 0, oneScan},
		{"explain --laws true.laws", "SET engine = textbook; " + twoScans, 0, oneScan},
		{"explain --laws true.laws", "SET disabled_rules = 'one-scan'; " + twoScans, 0, "Intersect"},
		{"steps --laws true.laws --rules one-scan", twoScans, 0, "1. one-scan"},
		{"explain --laws true.laws --rules one-scan", twoScans, 0, oneScan},
		{"steps --laws hiding.laws --rules commute-join", twoScans, 0, "σ deptno > 10 ∧ name < 'N'"},
		{"translate --to sqlite --laws true.laws", twoScans, 0, " AND "},
		{"shell --laws true.laws", "", 0, "one-scan\n    σ[p](R)"},
		{"query --laws false.laws", padded, exitError, "add --allow-refuted"},
		{"lab --port 0 --laws missing.laws", "", exitError, "missing.laws"},
		{"kernel install --prefix . --laws false.laws", "", exitError, "unpad is refuted"},
		{"query --format csv --laws false.laws --allow-refuted", padded, 0, "n\n8\nwarning: the law unpad is refuted"},
		{"bench subplans --laws false.laws", "", exitError, "unpad is refuted"},
		{"query --laws broken.laws", padded, exitError, "broken.laws:2:10: "},
		{"query --laws missing.laws", padded, exitError, "missing.laws"},
		{"query --laws true.laws --laws true.laws", padded, exitError, `a law named "one-scan" already`},
		{"rules --laws false.laws", "", 0, "Verdict: refuted"},
		{"rules --check --laws false.laws", "", exitFinding, "the right side gives no rows"},
		{"rules --check --laws none.laws --format json", "", 0, "[]"},
	} {
		args := strings.Fields(c.flags)
		if c.query != "" {
			args = append(args, c.query)
		}
		if code, out, messages := invoke(t, "!laws", args...); code != c.code || !strings.Contains(out+messages, c.want) {
			t.Errorf("%q: exit %d, want %q in\n%s%s", args, code, c.want, out, messages)
		}
	}
}

func TestVerdictsInJSON(t *testing.T) {
	saveLaws(t)
	type verdict struct{ Name, Verdict, Kind string }
	for flags, want := range map[string][]verdict{
		"--laws true.laws --laws false.laws": {{"one-scan", "proved", "law"}, {"unpad", "refuted", "law"}},
		"merge-filters prune-columns":        {{"merge-filters", "proved", "law"}, {"prune-columns", "not refuted", "pass"}},
	} {
		code, out, _ := invoke(t, "", strings.Fields("rules --check --plans 4 --format json "+flags)...)
		var got []verdict
		if err := json.Unmarshal([]byte(out), &got); err != nil || !slices.Equal(got, want) || (code == exitFinding) != (want[1].Verdict == "refuted") {
			t.Errorf("%s: exit %d, %v\n%s", flags, code, err, out)
		}
	}
}

func TestBenchRecordsItsLaws(t *testing.T) {
	saveLaws(t)
	if code, _, messages := invoke(t, "", strings.Fields("bench --queries q.sql --estimator default --enumerator default --cache= --laws true.laws --without one-scan")...); code != 0 {
		t.Fatal(messages)
	}
	var run struct {
		Laws    string
		Summary []struct {
			Cost float64 `json:"true_cost"`
		}
	}
	content, _ := os.ReadFile(filepath.Join("bench", "run.json"))
	if err := json.Unmarshal(content, &run); err != nil || !strings.HasPrefix(run.Laws, "law one-scan:") || run.Summary[0].Cost >= run.Summary[1].Cost {
		t.Errorf("%v\n%s", err, content)
	}
}
