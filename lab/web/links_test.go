package web

import (
	"net/url"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/rellab-db/rellab/internal/slice"
)

// released returns the address of the last plan of a link that the first release has made.
func released(t *testing.T, text string, moves []string) address {
	at := address{Text: text, Step: -1, Opened: true}
	for _, written := range moves {
		rule, digits, _ := strings.Cut(written, ".")
		node, err := strconv.Atoi(digits)
		if err != nil {
			t.Fatal(err)
		}
		at.Moves = append(at.Moves, move{rule, node, true})
	}
	return at
}

func shapeOf(o *operatorView) string { return "(" + slice.Join(o.Inputs, "", shapeOf) + ")" }

// Each line of the file has a link to moves that the first release offered, the shape of the tree that it drew after them, and its count of rows.
func TestLinksOfTheFirstReleaseOpenWhole(t *testing.T) {
	content, err := os.ReadFile("testdata/released_links.txt")
	if err != nil {
		t.Fatal(err)
	}
	l := newLab(t)
	for line := range strings.Lines(string(content)) {
		fields := strings.Fields(line)
		link, err := url.ParseQuery(strings.TrimPrefix(fields[0], "#"))
		if err != nil {
			t.Fatal(err)
		}
		at := released(t, link.Get("q"), link["move"])
		if view := ask[derivationView](l, "derivation", at); len(view.Steps) != len(at.Moves)+1 || shapeOf(view.After.Root) != fields[1] {
			t.Errorf("%v: %d steps lead to %s, want %s. %s", link, len(view.Steps), shapeOf(view.After.Root), fields[1], view.Stopped)
		} else if count := ask[tableView](l, "rows", at).Count; strconv.Itoa(count) != fields[2] {
			t.Errorf("%v: %d rows, want %s", link, count, fields[2])
		}
	}
}

func TestLinksOfTheFirstReleaseOpenWherePlansHaveChanged(t *testing.T) {
	l := newLab(t)
	for text, moves := range map[string]string{
		"γ lname; count(*) → n σ id > 0 σ id < 9 author ⟗ n = m γ author_id; count(*) → m book":                     "merge-filters.3 drop-determined-keys.6 commute-join.0",
		"bags; π round(id) → r, concat(lname, '!') → s σ id > 0 σ id < 9 (author ⨯ {})":                             "merge-filters.1",
		"π round(id) → r, concat(lname, '!') → s, substring(lname, 2) → t σ id > 0 σ id < 9 author":                 "merge-filters.2",
		"σ emps.deptno > 10 ∧ empno > 1 (emps ⨝ emps.deptno = depts.deptno ∧ empno < 200 ∧ depts.name ≠ 'x' depts)": "order-joins.0 split-filter.2 merge-filters.2 order-joins.0",
	} {
		at := released(t, text, strings.Fields(moves))
		if view := ask[derivationView](l, "derivation", at); len(view.Steps) != len(at.Moves)+1 {
			t.Errorf("%s: %d steps. %s", text, len(view.Steps), view.Stopped)
		}
	}
}
