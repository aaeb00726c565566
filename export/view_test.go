package export_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/rellab-db/rellab"
	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/export"
	"github.com/rellab-db/rellab/internal/sample"
	"github.com/rellab-db/rellab/rewrite"
)

func ExampleView() {
	plan, _ := open(sample.Script).Algebra("π deptno (π deptno, gender emps ÷ π gender σ name = 'Wilma' emps)").Build()
	fmt.Print(export.View{}.Outline(plan))
	opened := export.View{Opened: func(algebra.Rel) bool { return true }}.Outline(plan)
	fmt.Println(strings.Count(opened.String(), "−"), "differences")
	// Output:
	// ÷
	// ├─ π deptno, gender
	// │  └─ emps
	// └─ π gender
	//    └─ σ name = 'Wilma'
	//       └─ emps
	// 2 differences
}

func TestAlgebraIsAsATeacherWritesIt(t *testing.T) {
	db := open(sample.Script)
	for query, want := range map[string]string{
		"SELECT title FROM book":                           "bags; π title (book)",
		"SELECT id, title FROM book":                       "π id, title (book)",
		"SELECT DISTINCT title FROM book ORDER BY title":   "τ title (π title (book))",
		"SELECT id FROM book ORDER BY price":               "bags; π id (τ price (π id, price (book)))",
		"SELECT count(*) AS n FROM emps":                   "bags; γ count(*) → n (emps)",
		"SELECT DISTINCT round(price) AS p FROM book":      "bags; δ (π round(price) → p (book))",
		"SELECT id, price / 2 FROM book WHERE price > 9.5": "π id, price / 2 → `price / 2` (σ price > 9.5 (book))",

		"SELECT author_id, count(*) AS n FROM book GROUP BY 1 HAVING avg(price) > 10": "π author_id, n (σ avg > 10 (γ author_id; avg(price) → avg, count(*) → n (book)))",
		"SELECT * FROM book WHERE price > (SELECT avg(price) FROM book)":              "π id, title, price, publish_year, author_id ( σ price > avg_price (book ⨯ γ avg(price) → avg_price (book)) )",
		"TABLE author EXCEPT SELECT * FROM author WHERE id > 1":                       "author − σ id > 1 (author)",
		"SELECT deptno FROM emps UNION ALL SELECT deptno FROM depts":                  "bags; π deptno (emps) ∪ π deptno (depts)",

		"SELECT * FROM author WHERE NOT EXISTS (SELECT * FROM book WHERE author_id = author.id)": "author ▷ author_id = author.id book",

		"π gender, deptno emps ÷ π gender female_emps":                         "π gender, deptno (emps) ÷ π gender (σ gender = 'F' (emps))",
		"π deptno, empno + 1 → n emps ÷ π 111 → n depts":                       "π deptno, empno + 1 → n (emps) ÷ π 111 → n (depts)",
		"(π deptno, name depts ⨯ π empno emps) ÷ π empno emps ÷ π name depts":  "",
		"(π name depts ⨯ π name, empno emps) ÷ π empno emps":                   "",
		"π deptno, name, gender emps ÷ π gender, name (σ name = 'Wilma' emps)": "",
		"γ deptno; count(*) → n π deptno, gender emps":                         "γ deptno; count(*) → n (π deptno, gender (emps))",
	} {
		text, err := db.Explain(t.Context(), db.Relation("", "", query), rellab.ExplainOptions{Stage: rellab.Logical, Format: "algebra"})
		if got := strings.Join(strings.Fields(text), " "); err != nil || want != "" && got != want {
			t.Errorf("%s\n got %s, %v\nwant %s", query, got, err, want)
		}
		if !requireRoundTrip(t, db, query) {
			t.Errorf("%s does not run", query)
		}
	}
}

func TestOnlyADeltaThatWasTypedIsShown(t *testing.T) {
	db := open(sample.Script)
	for query, want := range map[string]int{
		"π deptno emps": 0, "γ count(*) → n π deptno emps": 0, "τ deptno π deptno emps": 0, "emps ⟗ depts": 0,
		"δ π deptno emps": 1, "bags; δ π deptno emps": 1, "SELECT DISTINCT deptno FROM emps": 1,
	} {
		plan, err := db.Relation("", "", query).Build()
		if err != nil {
			t.Fatal(err)
		}
		if tree := (export.View{}).Outline(plan).String(); strings.Count(tree, "δ") != want {
			t.Errorf("%s\n%s", query, tree)
		}
	}
}

func TestOnlyWhatChangedIsMarked(t *testing.T) {
	db := open(sample.Script)
	marks := func(plan algebra.Rel, marked map[algebra.Rel]bool) (signs []string) {
		for queue := []*algebra.Outline{export.View{Marked: marked}.Outline(plan)}; len(queue) > 0; queue = append(queue[1:], queue[0].Inputs...) {
			if marked[queue[0].Rel] {
				signs = append(signs, queue[0].Op)
			}
		}
		return signs
	}
	for _, c := range [][3]string{
		{"π title σ price > 9 (book ⨯ author)", "push-filter-into-join", "[σ] [σ]"},
		{"π title σ author_id = author.id (book ⨯ author)", "merge-filter-into-join", "[σ ⨯] [⨝]"},
		{"π title (book ⨯ author)", "push-project-into-join", "[] [π π]"},
		{"π title (book ⨯ author)", "commute-join", "[⨯] [⨯]"},
		{"σ price > 9 π title, price book", "push-filter-into-project", "[σ] [σ]"},
		{"π id book", "remove-distinct", "[δ] []"},
	} {
		d, err := db.Derive(t.Context(), db.Algebra(c[0]))
		if err == nil {
			err = d.Optimize(t.Context(), c[1])
		}
		if err != nil || len(d.Steps) < 2 {
			t.Fatal(c, err)
		}
		gone, come := export.Changes(d.Steps[0].Plan, d.Steps[1].Plan)
		if got := fmt.Sprint(marks(d.Steps[0].Plan, gone), marks(d.Steps[1].Plan, come)); got != c[2] {
			t.Errorf("%s by %s: %s, want %s", c[0], c[1], got, c[2])
		}
	}
}

// pdfLaTeX knows no signs of mathematics outside math mode.
func TestLawsAreTypesetInASCII(t *testing.T) {
	for _, rule := range slices.Concat(rewrite.Rules(), rewrite.TextbookPhases()[2].Rules) {
		if text := export.LaTeXLaw(rule.Law); strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxASCII }) {
			t.Errorf("%s: %s", rule.Name, text)
		}
	}
}
