package rellab_test

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/rellab-db/rellab"
	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/internal/testing/sqllogictest"
	"github.com/rellab-db/rellab/internal/testing/testrows"
)

const fuzzTables = `SET memory_limit = '32MB'; SET threads = 1;
	CREATE TABLE r (a INTEGER PRIMARY KEY, b INTEGER); INSERT INTO r VALUES (1, 2), (2, NULL), (3, 2);
	CREATE TABLE s (a INTEGER, c TEXT, d DATE); INSERT INTO s VALUES (1, 'x', '2020-02-29'), (1, NULL, NULL), (NULL, '', '1960-01-01')`

func fuzzDB() *rellab.DB {
	db := check(rellab.Open())
	check(db.Exec(ctx, fuzzTables))
	return db
}

// runBriefly runs a text, which may fail in any way but by a fault of rellab's.
func runBriefly(t *testing.T, db *rellab.DB, language rellab.Language, text string) {
	t.Helper()
	brief, cancel := context.WithTimeout(ctx, 200*time.Millisecond)
	defer cancel()
	script, err := db.PrepareIn(t.Context(), language, "fuzz", text)
	for _, statement := range script {
		if statement.IsQuery() {
			if plan, err := statement.Relation().BuildContext(brief); err == nil {
				must(t, algebra.Verify(plan))
			}
		}
	}
	if err == nil {
		_, _, err = testrows.Run(brief, script)
	}
	if err != nil && strings.Contains(err.Error(), "internal error") && !strings.Contains(text, "internal error") {
		t.Error(err)
	}
}

func FuzzSQL(f *testing.F) {
	for _, path := range check(filepath.Glob("testdata/*.slt")) {
		for i, record := range check(sqllogictest.ParseFile(path)) {
			if i%4 == 0 && !strings.Contains(record.SQL, "generate_series") {
				f.Add(record.SQL)
			}
		}
	}
	f.Fuzz(func(t *testing.T, text string) { runBriefly(t, fuzzDB(), rellab.SQL, text) })
}

func FuzzAlgebra(f *testing.F) {
	for _, seed := range []string{
		"π a → x σ c = 'c' (r ⟕ s) ÷ { b:string\n c }", "A = ρ t (r)\nτ b desc γ b; count(*) → n, sum(a) → m (A ⨝ t.a < s.a s) ∪ (r − r)",
		`V :- \aggr_{b: sum(a)} r; V \join V; \rename_{t: x, y} \select_{not a = 1} r \cross \project_{c || 'x'} s;`,
		"bags; pi case when a > 1 then 'x' else c end -> k (r full outer join s) anti join r intersect r",
	} {
		f.Add(seed)
	}
	db := fuzzDB()
	f.Fuzz(func(t *testing.T, text string) { runBriefly(t, db, rellab.Algebra, text) })
}

// fuzzFile opens a file with any content beside the sales tables, and reads all that it describes.
func fuzzFile(f *testing.F, name string, seeds ...string) {
	for _, seed := range seeds {
		f.Add(seed)
	}
	path := writeSales(f, name, "")
	f.Fuzz(func(t *testing.T, content string) {
		// It names no server, and nothing outside its folder.
		if strings.Contains(strings.ToLower(content), "jdbc") || strings.Contains(content, "..") || outside.MatchString(content) {
			return
		}
		must(t, os.WriteFile(path, []byte(content), 0o644))
		if db, err := rellab.Open(path); err == nil {
			runBriefly(t, db, rellab.SQL, "TABLE metadata.COLUMNS")
		}
	})
}

var outside = regexp.MustCompile(`['"]/|\\[^']`)

func FuzzModel(f *testing.F) { fuzzFile(f, "model.json", salesModel) }

func FuzzDataset(f *testing.F) {
	fuzzFile(f, "data.txt", "group: first\ndescription[[ two\nlines ]]\nR = {\n a:number, b:string, c:date\n 1, 'x', 2020-01-01\n null, y, null\n}\nS = pi a (R)\n\ngroup: second\nT = { t.a, b\n true, 1.5 }")
}

func FuzzStatistics(f *testing.F) {
	var exported bytes.Buffer
	if err := fuzzDB().ExportStatistics(ctx, &exported); err != nil {
		f.Fatal(err)
	}
	f.Add(exported.String())
	f.Fuzz(func(t *testing.T, text string) {
		db := fuzzDB()
		if db.ImportStatistics(ctx, strings.NewReader(text)) != nil {
			return
		}
		// Statistics may be wrong, and the rows still right.
		for _, estimator := range []string{"default", "textbook"} {
			const query = "; SELECT count(*), count(DISTINCT c) FROM r JOIN s USING (a) WHERE b < 5 AND (c >= 'a' OR d IS NULL) AND a IN (1, 2) GROUP BY b"
			if _, rows, err := testrows.Of(ctx, db, "SET estimator = '"+estimator+"'"+query); err != nil || len(rows) != 1 || rows[0] != "2|1" {
				t.Error(rows, err)
			}
		}
	})
}
