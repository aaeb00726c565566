package rafront_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rellab-db/rellab"
	"github.com/rellab-db/rellab/internal/testing/testrows"
	"github.com/rellab-db/rellab/rafront"
)

func course() *rellab.DB {
	db, err := rellab.Open("testdata/course.txt")
	if err != nil {
		log.Fatal(err)
	}
	return db
}

func ExampleParse() {
	queries, err := rafront.Parse(context.Background(), course().Builder(), "", "π a (σ d > 150 (R ⨝ S))")
	fmt.Print(queries[0].String(), err)
	// Output:
	// Distinct R.a
	// └─ Project R.a
	//    └─ Filter S.d > 150
	//       └─ InnerJoin ON R.b = S.b
	//          ├─ Scan R [a, b, c]
	//          └─ Scan S [b, d]
	// <nil>
}

func TestRows(t *testing.T) {
	db := course()
	for query, want := range map[string]string{
		"R":        "a|b|c: 1|a|d 3|c|c 4|d|f 5|NULL|x y",
		"second.R": "n: 7",
		"π a, R.b, a * 2 → e, f ← a + 1 σ a > 3 R":                "a|b|e|f: 4|d|8|5 5|NULL|10|6",
		"PI a->x, y<-a-1 SIGMA a<2 (R)":                           "x|y: 1|0",
		"πa σa≥4∧¬(b=null) R":                                     "a: 4",
		"π a σ b != null and c like 'f%' or a = 1 xor a < 4 R":    "a: 3 4",
		"π 7 / 2 → h, 7 % 2 → r, div(1, 4) → q R":                 "h|r|q: 3.5|1|0.25",
		"gamma ; count(b) -> n R":                                 "n: 3",
		"π a σ null = b R ∪ π a σ null ≠ b ∧ a < 2 R":             "a: 1 5",
		"π R.[2] σ R.[1] = 3 R":                                   "b: c",
		"π [2] σ [1] = 3 R":                                       "b: c",
		"π X.a ρ X R - π a σ a > 1 R":                             "a: 1",
		"π R.n, c ρ n ← a, b → c, c → b σ a = 1 R":                "n|c: 1|a",
		"R ⟖ σ d = 100 S":                                         "a|c|b|d: 1|d|a|100",
		"π S.b (R ⟖ S)":                                           "b: a d e",
		"A = σ a > 3 R  π A.a, R.c (A ⨝ A.b = S.b S)":             "a|c: 4|f",
		"A = π a R  B = π a R  π B.a σ A.a = 4 (A ⨝ A.a < B.a B)": "a: 5",
		"A = π a, b R  π A.a π A.a, A.b σ A.a = 1 A":              "a: 1",
		"π_{a} σ_{d > 100}(R ⨝_{R.b = S.b} S)":                    "a: 4",
		"--1. Which a?\nπ a σ a > 3\n--1\nR":                      "a: 4 5",
		"π a--1 → n σ a = 1 R":                                    "n: 2",
		"-- old line ends\r{ a, b\r1, x\r2, y }":                  "a|b: 1|x 2|y",
		"π नाम { नाम\nराम }":                                      "नाम: राम",
		"R ⨝ S":                                                   "a|b|c|d: 1|a|d|100 4|d|f|200.5",
		"π [1], [2], [4] (R ⟗ S) ∩ π a, b, d (R ⨝ S)":             "a|b|d: 1|a|100 4|d|200.5",
		"π R.b (R natural join S)":                                "b: a d",
		"π a, d (R ⨝ R.b = S.b ∧ d > 100 S)":                      "a|d: 4|200.5",
		"π a, d (R inner join (R.b = S.b) (σ d = 100 S))":         "a|d: 1|100",
		"π a, d (R ⟕ S)":                                          "a|d: 1|100 3|NULL 4|200.5 5|NULL",
		"π b, a (R right outer join S)":                           "b|a: a|1 d|4 e|NULL",
		"γ count(*) → n (R ⟗ R.b = S.b S)":                        "n: 5",
		"π a (R ⋉ S) ∪ π a (R ▷ S) ∩ π a σ a = 3 R":               "a: 1 3 4",
		"R ⋊ S":                                               "b|d: a|100 d|200.5",
		"γ count(*) → n (R x S ⨯ Course)":                     "n: 24",
		"σ R.b = 'e' (π b R ∪ π b S)":                         "b: e",
		`π b R \ π b S`:                                       "b: NULL c",
		"π Takes.student (Takes ÷ Course)":                    "student: ann",
		"γ student; count(course) → n, m ← max(course) Takes": "student|n|m: ann|2|os bob|1|db",
		"γ count(course) → n (π course Takes)":                "n: 2",
		"gamma student; Takes":                                "student: ann bob",
		"π year (Movie)":                                      "year: 1999 2009",
		"π title σ year(released) = year (Movie)":             "title: Up",
		"π title σ released < date('2010-01-01') Movie":       "title: Up",
		"π adddate(released, 3) → d, case when year > 2000 then ucase(title) end → u σ rownum() = 1 τ year desc Movie": "d|u: 2009-06-01|UP",
		"A = σ a > 1 R -- a comment\nB = π a A /* another */\nB − π a σ a = 3 A":                                       "a: 4 5",
		"π P.name σ born = null { id:number, P.name:string, born\n\n 1, Ada, 1815-12-10\n 2, 'van Rossum', null }":     "name: van Rossum",
		"{ a:number, b }":                                 "a|b:",
		"bags; π course Takes ∪ Course":                   "course: db db db os os",
		"bags; δ π course Takes − σ course = 'db' Course": "course: os",
		"τ a desc limit 1 offset 1 π a R":                 "a: 4",
		"μ n ({ i\n 1 }; π i + 1 σ i < 3 n)":              "i: 1 2 3",

		`\project_{a, a / 2} \select_{b is null or a < 3} R;`:                                  "a|R.a / 2: 1|0 5|2",
		`V :- \rename_{X: p, q} S; // a view` + "\n" + `\project_{V.q} (R \join_{R.b = p} V);`: "q: 100 200.5",
		`\project_{X.d} \rename_{X: *} (R \join S);`:                                           "d: 100 200.5",
		`\project_{b} R \diff \project_{b} S \union \project_{c} R;`:                           "b: NULL",
		`\aggr_{student: count(course)} Takes \cross \rename_{z} Course;`:                      "student|count: ann|4 bob|2",
		`\aggr_{sum(a)} R;`: "sum: 13",
	} {
		if got, err := testrows.Sorted(t.Context(), db, query); got != want || err != nil {
			t.Errorf("%s\n got %s, %v\nwant %s", query, got, err, want)
		}
	}
}

func TestErrorsNameThePlace(t *testing.T) {
	db := course()
	for query, want := range map[string]string{
		"π aa R":                          `1:3: no column "aa" in R; did you mean "a"?`,
		`σ b = "text" R`:                  `1:7: no column "text" in R (a text goes in single quotes)`,
		"SELECT ‘a’":                      "1:8: unexpected character \"‘\"; a text goes in straight quotes",
		"R ⨝ Movi":                        `1:5: no table "Movi"; did you mean "Movie"?`,
		"σ a > 1":                         "1:8: expected a relation, but the text ends",
		"π a (R":                          "1:7: expected )",
		"R ∪ S":                           "1:3: one side has 3 columns and the other has 2",
		"σ b = 'x R":                      "1:7: this quote is never closed",
		"{ a, b\n 1 }":                    "2:2: this row has 1 values",
		"{ a:number\n x }":                `2:2: cannot read "x" as DOUBLE`,
		"R S":                             `1:3: expected an operator or the end, found "S"`,
		`\select_{a >} R;`:                "1:13: expected a column or a value",
		strings.Repeat("(", 60_000) + "R": "nest deeper than the limit",
	} {
		if _, err := testrows.Sorted(t.Context(), db, query); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40s: got %.200v, want %s", query, err, want)
		}
	}
}

func TestIsAlgebra(t *testing.T) {
	for text, want := range map[string]bool{
		"π a R": true, "R": true, `\project_{a} R;`: true, "-- note\n(R ⨝ S)": true, "Table = R Table": true, "{ a }": true,
		"select 1": false, " /* c */ (VALUES (1))": false, "": false, ";": false, "-- only a note": false,
	} {
		if rafront.IsAlgebra(text) != want {
			t.Errorf("%q: want %t", text, want)
		}
	}
}

func TestDatasetsAsEditorsSaveThem(t *testing.T) {
	clean, err := os.ReadFile("testdata/course.txt")
	if err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(t.TempDir(), "COURSE.TXT")
	if err := os.WriteFile(path, []byte("\ufeff"+strings.ReplaceAll(string(clean), "\n", " \r\n")), 0o600); err != nil {
		t.Fatal(err)
	}
	db, err := rellab.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	const query = "`first steps`.R ⨝ S ⨯ Movie"
	want, _ := testrows.Sorted(t.Context(), course(), query)
	if got, err := testrows.Sorted(t.Context(), db, query); got != want || err != nil {
		t.Errorf("got %s, %v, want %s", got, err, want)
	}
}

func TestSemicolonsSeparateQueries(t *testing.T) {
	queries, err := rafront.Parse(t.Context(), course().Builder(), "", "R; A = π b S; A;")
	if err != nil || len(queries) != 2 || !strings.Contains(queries[1].String(), "Scan S") {
		t.Errorf("got %v, %v", queries, err)
	}
}

func TestRelationsThatEachUseTheLastTwice(t *testing.T) {
	relax, radb, divisions := "A0 = π a R\n", `A0 :- \project_{a} R;`, "π a R"
	for i := range 60 {
		relax += fmt.Sprintf("A%d = A%d ∪ A%[2]d\n", i+1, i)
		radb += fmt.Sprintf(`A%d :- A%d \join A%[2]d;`, i+1, i)
		divisions = "(" + divisions + " ⨯ Course) ÷ Course"
	}
	for _, query := range []string{relax + "π R.a σ A60.a > 4 A60", radb + `\select_{A60.a > 4} A60;`, "σ R.a > 4 (" + divisions + ")"} {
		db := course()
		if got, err := rellab.Collect[float64](t.Context(), db, db.Algebra(query)); err != nil || !slices.Equal(got, []float64{5}) {
			t.Errorf("%.40s…: got %v, %v", query, got, err)
		}
	}
}
