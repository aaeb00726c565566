package verify

import (
	"slices"
	"strings"
	"testing"

	"github.com/rellab-db/rellab"
	"github.com/rellab-db/rellab/catalog"
)

const school = `
	CREATE TABLE pupil (id VARCHAR(3) PRIMARY KEY, name VARCHAR(20) NOT NULL, form VARCHAR(2), born TIMESTAMP(0), mentor VARCHAR(3) REFERENCES pupil);
	CREATE TABLE subject (id INTEGER PRIMARY KEY, hours INTEGER NOT NULL CHECK (hours BETWEEN 1 AND 4));
	CREATE TABLE mark (pupil VARCHAR(3) REFERENCES pupil, subject INTEGER REFERENCES subject, points INTEGER CHECK (points IN (0, 1, 2)), PRIMARY KEY (pupil, subject));
	CREATE TABLE link (a INTEGER NOT NULL, b INTEGER NOT NULL)`

func checkAnswer(t *testing.T, db *rellab.DB, solution, answer string, options Options) *Report {
	t.Helper()
	return must(CheckAnswer(t.Context(), must(db.SQL(solution).Build()), must(db.SQL(answer).Build()), options))
}

func openSchool(t *testing.T) *rellab.DB {
	db := must(rellab.Open())
	must(db.Exec(t.Context(), school))
	return db
}

// Each answer is the solution with one text in place of another. rows is the size of the least counter-example, if that is tested.
func TestWrongAnswersAreRefuted(t *testing.T) {
	const (
		sorted = "SELECT name, form FROM pupil ORDER BY form, name"
		hours  = "SELECT pupil FROM mark JOIN subject ON subject = id GROUP BY pupil HAVING sum(hours) >= 50"
		large  = "SELECT subject FROM mark JOIN pupil ON pupil = id WHERE form = '7b' GROUP BY subject HAVING count(*) >= 200"
		paths  = "WITH RECURSIVE p(a) AS (SELECT 1 UNION SELECT b FROM p JOIN link USING (a)) SELECT DISTINCT a FROM p"
	)
	db := openSchool(t)
	for _, c := range []struct {
		solution, old, now string
		rows               int
		failure            string
	}{
		{sorted, " ORDER BY form, name", "", 2, ""},
		{sorted, "form, name", "form", 2, ""},
		{sorted, "form, name", "random()", 2, ""},
		{sorted, "form, name", "form, name LIMIT 1000", 1001, ""},
		{sorted + " LIMIT 2", "FROM pupil", "FROM (SELECT * FROM pupil LIMIT 2) p", 3, ""},
		{sorted + " LIMIT 1", "form, name", "form", 2, ""},
		{"SELECT name FROM (" + sorted + " LIMIT 1) p JOIN subject ON hours = 1", "form, name", "form", 3, ""},
		{"SELECT form, min(name) FROM pupil GROUP BY form", "min", "any_value", 2, ""},
		{hours, ">=", ">", 0, ""},
		{large, ">=", ">", 401, ""},
		{large, "7b", "7a", 0, ""},
		{large, "count(*)", "count(points)", 401, ""},
		{"SELECT name FROM pupil p WHERE (SELECT count(*) FROM mark WHERE pupil = p.id) > 40", "40", "41", 83, ""},
		{"SELECT id FROM (SELECT id, rank() OVER (ORDER BY id) AS n FROM subject) s WHERE n <= 100", "<=", "<", 100, ""},
		{"SELECT subject FROM mark GROUP BY subject HAVING avg(points) > 1.95", ">", ">=", 0, ""},
		{"SELECT a FROM link WHERE a IN (SELECT id FROM subject)", "IN", "=", 3, "more than one row"},
		{"SELECT a FROM link WHERE a / nullif(b, 0) > 1", "nullif(b, 0)", "b", 1, "division by zero"},
		{"SELECT pupil FROM mark JOIN subject ON subject = id GROUP BY pupil HAVING count(*) >= 25 AND sum(hours) > 70", "> 70", ">= 70", 0, ""},
		{"SELECT subject FROM mark GROUP BY subject HAVING 100 * count(points) > 30 * count(*)", "> 30 * count(*)", "/ count(*) > 30", 0, ""},
		{"WITH RECURSIVE p(id, n) AS (SELECT '7', 0 UNION SELECT q.id, 0 FROM p JOIN pupil q ON mentor = p.id) SELECT DISTINCT id FROM p", "0 FROM p JOIN pupil q ON", "n + 1 FROM p JOIN pupil q ON n < 20 AND", 22, ""},
		{paths, "UNION", "UNION ALL", 1, "never ends"},
		{paths, "p(a) AS (SELECT 1 UNION SELECT b", "p(a, depth) AS (SELECT 1, 0 UNION SELECT b, depth + 1", 1, "never ends"},
	} {
		answer := strings.Replace(c.solution, c.old, c.now, 1)
		report, rows := checkAnswer(t, db, c.solution, answer, Options{}), 0
		for _, table := range report.Database {
			rows += table.Rows.Len
		}
		switch {
		case report.Verdict != Refuted || report.IsCut:
			t.Errorf("%s is %s", answer, report.Verdict)
		case c.rows > 0 && (rows != c.rows || report.IsUnshrunk):
			t.Errorf("%s is refuted by %d rows, want %d; unshrunk: %t", answer, rows, c.rows, report.IsUnshrunk)
		case (report.Failure != nil) != (c.failure != "") || c.failure != "" && !strings.Contains(report.Failure.Message, c.failure):
			t.Errorf("%s has the failure %+v", answer, report.Failure)
		default:
			must(must(rellab.Open()).Exec(t.Context(), strings.Join(report.Setup, "\n"))) // It keeps the constraints.
			if rows > 30 {
				continue // A second search would take long.
			}
			if again := checkAnswer(t, db, c.solution, answer, Options{}); !slices.Equal(again.Setup, report.Setup) {
				t.Errorf("%s is refuted by\n%s\nand then by\n%s", answer, report.Setup, again.Setup)
			}
		}
	}
}

func TestRightAnswersAreNotRefuted(t *testing.T) {
	db, filled := openSchool(t), func(*catalog.Table) bool { return true }
	for _, c := range []struct {
		solution, answer string
		options          Options
		isProved         bool
	}{
		{"SELECT name FROM pupil", "SELECT name FROM pupil ORDER BY form", Options{}, true},
		{"SELECT name FROM pupil ORDER BY form", "SELECT name FROM pupil ORDER BY form, id", Options{}, true},
		{"SELECT name FROM pupil ORDER BY form LIMIT 2", "SELECT name FROM pupil ORDER BY form, id DESC LIMIT 2", Options{}, true},
		{"SELECT name FROM pupil LIMIT 2", "SELECT name FROM pupil ORDER BY form LIMIT 2", Options{}, true},
		{"SELECT name FROM pupil ORDER BY form", "SELECT name FROM pupil", Options{IgnoreOrder: true}, true},
		{"SELECT name FROM pupil ORDER BY form LIMIT 3 OFFSET 1", "SELECT name FROM (SELECT * FROM pupil ORDER BY form, id LIMIT 3 OFFSET 1) p ORDER BY id", Options{IgnoreOrder: true}, false},
		{"SELECT form, any_value(name) FROM pupil GROUP BY form", "SELECT form, max(name) FROM pupil GROUP BY form", Options{}, false},
		{"SELECT a FROM link WHERE a = (SELECT id FROM subject)", "SELECT a FROM link WHERE a IN (SELECT id FROM subject)", Options{}, false},
		{"SELECT id FROM pupil", "SELECT id FROM pupil WHERE length(id) < 4", Options{}, false},
		{"SELECT id FROM pupil WHERE born > '2001-01-01'", "SELECT id FROM pupil WHERE born - INTERVAL '1' SECOND >= '2001-01-01'", Options{}, false},
		{"SELECT a FROM link", "SELECT a * 2000000000 / 2000000000 FROM link", Options{}, false},
		{"SELECT a FROM link", "SELECT a FROM link WHERE EXISTS (SELECT * FROM subject)", Options{NeverEmpty: filled}, false},
		{"SELECT 1", "WITH RECURSIVE p(a, n) AS (SELECT 1, 0 UNION ALL SELECT a, n + 1 FROM p JOIN link USING (a) WHERE n < 2) SELECT min(a) FROM p", Options{}, false},
	} {
		c.options.Effort = 0.15
		if report := checkAnswer(t, db, c.solution, c.answer, c.options); report.Verdict == Refuted || c.isProved && report.Verdict != Proved {
			t.Errorf("%s is %s: %s", c.answer, report.Verdict, report.Setup)
		}
	}
}

func TestACounterexampleIsTriedOnAnotherAnswer(t *testing.T) {
	const solution = "SELECT name FROM pupil WHERE form = '7b'"
	db := openSchool(t)
	first := checkAnswer(t, db, solution, "SELECT name FROM pupil WHERE form = '7a'", Options{})
	if want := `INSERT INTO "pupil" VALUES ('101', 'Name A', '7`; !strings.Contains(strings.Join(first.Setup, ""), want) {
		t.Errorf("the counter-example is %s", first.Setup)
	}
	known := Options{Databases: []Database{nil, first.Database}}
	for answer, want := range map[string][]int{"SELECT name FROM pupil WHERE form <> '7b'": {1}, solution + " AND name <> 'x'": nil} {
		var got []int
		for position, err := range Screen(t.Context(), must(db.SQL(solution).Build()), must(db.SQL(answer).Build()), known) {
			got = append(got, must(position, err))
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s is refuted by the databases %v, want %v", answer, got, want)
		}
	}
}
