package pairs

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime/debug"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rellab-db/rellab"
	"github.com/rellab-db/rellab/benchmarks/peers/duck"
	"github.com/rellab-db/rellab/benchmarks/peers/oracle"
	"github.com/rellab-db/rellab/lab/equiv"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// TestMain lets the heap grow further, since the collector would otherwise take a quarter of the time.
func TestMain(m *testing.M) {
	debug.SetGCPercent(400)
	os.Exit(m.Run())
}

type pair struct{ solution, label, answer string }

// read pairs each line that begins with a label with the last line that does not.
func read(path string) (pairs []pair) {
	solution := ""
	for _, line := range strings.Split(string(must(os.ReadFile(path))), "\n") {
		if label, answer, _ := strings.Cut(line, " "); label == "=" || label == "≠" {
			pairs = append(pairs, pair{solution, label, answer})
		} else {
			solution = line
		}
	}
	return pairs
}

func TestPairs(t *testing.T) {
	t.Parallel()
	for _, path := range must(filepath.Glob("testdata/*/*.txt")) {
		db := must(rellab.Open(filepath.Join(filepath.Dir(path), "schema.sql")))
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			score(t, db, read(path))
		})
	}
}

func score(t *testing.T, db *rellab.DB, pairs []pair) {
	all, decided, quick := map[string]int{}, map[string]int{}, map[string]int{}
	for _, p := range pairs {
		start := time.Now()
		report, err := equiv.Check(t.Context(), db.Relation("", "", p.solution), db.Relation("", "", p.answer), equiv.DefaultTime)
		all[p.label]++
		switch {
		case err != nil:
			t.Errorf("%v\n%v", p, err)
		case report.Verdict == equiv.NotRefuted:
			t.Logf("undecided after %d databases:\n%s\n%s %s", report.Tried, p.solution, p.label, p.answer)
		case (report.Verdict == equiv.Proved) != (p.label == "="):
			t.Errorf("%v\nis %s %s", p, report.Verdict, report.Setup)
		default:
			decided[p.label]++
			if time.Since(start) < 2*time.Second {
				quick[p.label]++
			} else {
				t.Logf("slow, after %d databases: %v", report.Tried, p)
			}
			if p.label == "≠" {
				confirm(t, p, report.Setup)
			}
		}
	}
	t.Logf("%v of %v are decided, %v within 2 s", decided, all, quick)
	if decided["="] < all["="]*70/100 || decided["≠"] < all["≠"]*95/100 {
		t.Error("too few are decided")
	}
}

var endsSorted = regexp.MustCompile(`ORDER BY(?:[^()]|\([^()]*\))*\)\)$`)

// confirm replays a counter-example in DuckDB, which enforces its keys and checks.
func confirm(t *testing.T, p pair, setup []string) {
	peer := must(duck.Open(1))
	defer func() { must(0, peer.Close()) }()
	a, b, differ := inSQL(p.solution), inSQL(p.answer), false
	// DuckDB's optimizer takes some joins on inequalities that differ for one common sub-plan.
	_, err := peer.ExecContext(t.Context(), "PRAGMA disable_optimizer;"+strings.Join(setup, "\n"))
	if err == nil {
		err = peer.QueryRowContext(t.Context(), "SELECT EXISTS ("+a+" EXCEPT ALL "+b+") OR EXISTS ("+b+" EXCEPT ALL "+a+")").Scan(&differ)
	}
	// If only one query sorts, the other may give any two different rows in the opposite order.
	if sorted := slices.DeleteFunc([]string{a, b}, func(query string) bool { return !endsSorted.MatchString(query) }); err == nil && !differ && len(sorted) > 0 {
		first, second := must(oracle.Fetch(t.Context(), peer, sorted[0])).Rows, must(oracle.Fetch(t.Context(), peer, sorted[len(sorted)-1])).Rows
		if len(sorted) == 1 {
			slices.Reverse(second)
		}
		differ = fmt.Sprint(first) != fmt.Sprint(second)
	}
	if !differ {
		t.Errorf("%v\nDuckDB does not confirm %s: %v", p, setup, err)
	}
}

// inSQL returns a query as an operand of EXCEPT. Algebra has its SQL in a comment.
func inSQL(query string) string {
	if _, comment, found := strings.Cut(query, " -- "); found {
		query = comment
	}
	return "(FROM (" + query + "))"
}
