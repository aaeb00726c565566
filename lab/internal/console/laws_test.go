package console_test

import (
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rellab-db/rellab"
	"github.com/rellab-db/rellab/internal/present"
	"github.com/rellab-db/rellab/lab/internal/console"
)

const (
	guess    = "law unpad: σ[p](R ⟕[q] S) → σ[p](R ⋈[q] S)"
	mended   = guess + "\n  if p rejects nulls of S;\n"
	oneScan  = "-- One is enough.\nlaw one-scan:\n  σ[p](R) ∩ σ[q](R) → σ[p ∧ q](R)\n\n"
	twoScans = "SELECT * FROM depts WHERE deptno > 10 INTERSECT ALL SELECT * FROM depts WHERE name < 'N';\n"
)

// Each step is some input and a part of its output, or of its error.
func TestASessionWithLaws(t *testing.T) {
	const count = "SELECT count(*) AS n FROM author a LEFT JOIN book b ON a.id = b.author_id WHERE b.price IS NULL OR b.price > 15"
	c := open()
	for _, step := range [][2]string{
		{"!laws", "No law is loaded"},
		{guess, "if p rejects nulls of S\nIt is not loaded"},
		{count, "n\n2\n"},
		{"!force unpad\n" + count, "n\n1\n"},
		{mended + count, "unpad: proved\nn\n2\n"},
		{"SET engine = textbook;\n" + oneScan + "!steps " + twoScans, "1. one-scan"},
		{"!steps SELECT * FROM book, depts WHERE id > 1 AND price > 1", "split-filter"},
		{"!laws", "One is enough.\n    Verdict: proved"},
		{"!rules your", "== Your rules ==\n\nunpad\n"},
		{"!check one-scan", "databases; proved"},
		{"!derive " + twoScans + "!apply one-scan", "Step 1: one-scan"},
		{"SET rules = 'one-scan';\n!drop one-scan", "first RESET rules"},
		{"RESET rules;\n!drop one-scan", "Dropped one-scan."},
		{"SET rules = 'one-scan'", "no rule"},
		{"!drop unpda", `did you mean "unpad"`},
		{"SELECT 1;\nlaw broken:\n  δ(R) → S", "input:3:10: "},
		{"law grouped: δ(γ[K;\n F](R)) → γ[K; F](R);", "grouped: proved"},
		{"law = π name depts;\nlaw x law", "Sales"},
	} {
		var out strings.Builder
		if err := c.Run(t.Context(), present.Printer{Out: &out, Format: "csv"}, step[0]); err != nil {
			out.WriteString(err.Error())
		}
		if !strings.Contains(out.String(), step[1]) {
			t.Errorf("%q: want %q in\n%s", step[0], step[1], out.String())
		}
	}
	for _, text := range []string{"!drop unp", "!apply unp", "SET rules = 'split-filter, unp"} {
		if _, got := c.Complete(t.Context(), text, len(text)); !slices.Equal(got, []string{"unpad"}) {
			t.Errorf("%q completes to %q", text, got)
		}
	}
}

func TestLawsKeepToTheLimitsOfTheDB(t *testing.T) {
	path := filepath.Join(t.TempDir(), "my own.laws")
	if err := os.WriteFile(path, []byte(oneScan), 0o600); err != nil {
		t.Fatal(err)
	}
	free, err := rellab.OpenWith(t.Context(), rellab.Options{AnyFile: true})
	if err != nil {
		t.Fatal(err)
	}
	fenced, err := rellab.Open()
	if err != nil {
		t.Fatal(err)
	}
	for i, c := range []struct {
		db        *rellab.DB
		text      string
		isAllowed bool
	}{
		{free, "!load '" + path + "'", true},
		{fenced, oneScan, true},
		{fenced, "!load " + path, false},
		{free.Confined(), "!load " + path, false},
		{free.Confined(), oneScan, false},
	} {
		if err := console.New(c.db, console.Options{}).Run(t.Context(), present.Printer{Out: io.Discard}, c.text); (err == nil) != c.isAllowed {
			t.Errorf("case %d: %v", i, err)
		}
	}
}
