package web

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/rellab-db/rellab/verify"
)

func operatorsOf(o *operatorView) []*operatorView {
	all := []*operatorView{o}
	for _, input := range o.Inputs {
		all = append(all, operatorsOf(input)...)
	}
	return all
}

// A plan removes duplicates late, but an operator that is shown without its δ must have the rows that the algebra gives it.
func TestEachOperatorAsWrittenHasItsOwnRows(t *testing.T) {
	l := newLab(t)
	for _, test := range []struct {
		text   string
		opened bool
		want   string
	}{
		{"σ author_id = 1 (π author_id (book))", false, "σ:1 π:5 book:9"},
		{"σ author_id = 1 (π author_id (book))", true, "δ:1 σ:4 π:9 book:9"},
		{"-- A comment.\nBAGS ; σ author_id = 1 (π author_id (book))", false, "σ:4 π:9 book:9"},
		{"π author_id (book) − π id (σ id = 1 (author))", false, "−:4 π:5 book:9 π:1 σ:1 author:5"},
		{"γ count(*) → n (π gender (emps))", false, "γ:1 π:3 emps:5"},
		{"π gender, deptno (emps) ÷ π deptno (σ deptno > 10 (emps))", false, "÷:2 π:5 emps:5 π:2 σ:4 emps:5"},
		{"π deptno, gender, 1 → c (emps) ÷ π gender (σ deptno = 20 (emps))", false, "÷:2 π:5 emps:5 π:2 σ:2 emps:5"},
		{"SELECT gender FROM emps", false, "π:5 emps:5"},
	} {
		at := address{Text: test.text, Opened: test.opened}
		plan := ask[plansView](l, "plans", at).Written
		var got []string
		for _, o := range operatorsOf(plan.Root) {
			at.Node, at.Sets = o.Node, plan.Sets
			got = append(got, fmt.Sprint(o.Op, ":", ask[tableView](l, "rows", at).Count))
		}
		if strings.Join(got, " ") != test.want {
			t.Errorf("%s: %s, want %s", test.text, got, test.want)
		}
	}
}

func TestTheRootOfEveryStepOnSetsHasTheResult(t *testing.T) {
	l := newLab(t)
	for text, want := range map[string]int{
		"π lname (σ author_id = author.id ∧ price > 7 (book ⨯ author))":                     4,
		"σ author_id > 1 (π author_id, publish_year (book) ÷ π publish_year σ id = 4 book)": 1,
		"π gender (σ empno > 100 (emps)) ∪ π gender (emps)":                                 3,
	} {
		for _, at := range []address{{Text: text, Engine: "textbook"}, {Text: text, Engine: "phases"}} {
			for at.Step = range len(ask[[]stepView](l, "steps", at)) {
				plan := ask[derivationView](l, "derivation", at).After
				at.Node, at.Sets = plan.Root.Node, plan.Sets
				if got := ask[tableView](l, "rows", at).Count; got != want {
					t.Errorf("%+v: %d rows, want %d", at, got, want)
				}
			}
		}
	}
}

func TestColumnsOfOneNameHaveTheirTables(t *testing.T) {
	got := ask[tableView](newLab(t), "rows", address{Text: "SELECT b.id, a.id, title FROM book b, author a"}).Columns
	if got[0].Table != "b" || got[1].Table != "a" || got[2].Table != "" {
		t.Error(got)
	}
}

func TestTheOperatorsOfAnOrderAddUpToItsCost(t *testing.T) {
	l := newLab(t)
	for model, held := range map[string]string{"": "build", "calibrated": "build", "cout": "build", "textbook": "inner"} {
		view := ask[ordersView](l, "orders", address{Text: hugo, Orders: true, CostModel: model, BufferPages: "3", Step: 1})
		for _, plan := range []*planView{view.Pinned.Plan, view.Shown.Plan} {
			sum, operators := 0.0, operatorsOf(plan.Root)
			for _, o := range operators {
				sum += o.Cost.Own
			}
			if math.Abs(sum-plan.Cost) > 1e-6 || !slices.ContainsFunc(operators, func(o *operatorView) bool { return o.Role == held }) {
				t.Errorf("under %q, the operators cost %v and the plan %v, or no input is the %s one", model, sum, plan.Cost, held)
			}
		}
	}
	l.refused(post(l, "orders", address{Text: hugo, CostModel: "guess"}), "no cost model")
	l.refused(post(l, "orders", address{Text: hugo, BufferPages: "1"}), "at least 3")
}

func TestALawIsMendedAndOnlyThenApplies(t *testing.T) {
	l := newLab(t)
	at := address{Text: "bags; σ lname = 'Hugo' (book ⟕ author_id = author.id author)", Moves: []move{{Rule: "unpad"}}}
	at.Laws = "law same: R ⨯ S → S ⨯ R\nlaw unpad: σ[p](R ⟕[q] S) → σ[p](R ⋈[q] S) -- A guess.\n"
	verdicts := ask[[]lawView](l, "laws", lawText{at.Laws})
	if verdicts[0].Verdict != verify.Proved || verdicts[1].Verdict != verify.Refuted || ask[derivationView](l, "derivation", at).Stopped == "" {
		t.Fatalf("%+v", verdicts)
	}
	found := verdicts[1].Counterexample
	if found.Results[0].Count != 1 || found.Results[1].Count != 0 || len(found.Database) != 2 {
		t.Errorf("%+v", found)
	}
	at.Laws = found.Mends[0].Text
	if stopped := ask[derivationView](l, "derivation", at).Stopped; stopped != "" {
		t.Errorf("%s: %s", at.Laws, stopped)
	}
	at.Laws = ""
	if ask[derivationView](l, "derivation", at).Stopped == "" {
		t.Error("the law outlasts its request")
	}
	l.refused(post(l, "laws", lawText{"law broken: σ["}), "laws:1:")
}

func TestEachBuiltInLawCanBeEdited(t *testing.T) {
	l := newLab(t)
	for _, topic := range ask[[]topicView](l, "catalogue", address{}) {
		for _, law := range topic.Laws {
			if faults := ask[[]fault](l, "checkLaws", lawText{law.Text}); len(faults) > 0 {
				t.Error(law.Name, faults)
			}
		}
	}
}
