package present

import (
	"slices"
	"strings"

	"github.com/rellab-db/rellab"
	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/export"
	"github.com/rellab-db/rellab/rewrite/engine"
)

// derivation is a derivation as query trees.
type derivation struct {
	Written, Result tree
	// Cost is that of the plan as written.
	Cost  float64
	Steps []step
}

// step has the part of the plan that a rule has changed, before and after, and the cost of the whole plan after it.
type step struct {
	Number        int
	Rule          engine.Rule
	Cost          float64
	Before, After tree
}

func shownDerivation(steps []rellab.Step) derivation {
	d := derivation{Written: treeOf(steps[0].Plan, nil), Result: treeOf(steps[len(steps)-1].Plan, nil), Cost: steps[0].Cost}
	for i, s := range steps[1:] {
		gone, come := export.Changes(steps[i].Plan, s.Plan)
		before, after := narrowed(treeOf(steps[i].Plan, gone), treeOf(s.Plan, come), s.After)
		d.Steps = append(d.Steps, step{i + 1, s.Rule, s.Cost, before, after})
	}
	return d
}

// tree is a plan, or a part of one, in which some operators are marked.
type tree struct {
	outline *algebra.Outline
	view    export.View
}

func treeOf(plan algebra.Rel, marked map[algebra.Rel]bool) tree {
	view := export.View{Marked: marked}
	return tree{view.Outline(plan), view}
}

// narrowed descends in two trees to the smallest parts that have all their marks, but not below what the rule has made.
func narrowed(before, after tree, made algebra.Rel) (_, _ tree) {
	for {
		a, b := before.outline, after.outline
		if b.Rel == made && after.hasMarks(b) && len(before.view.Marked) == 0 || before.view.Marked[a.Rel] || after.view.Marked[b.Rel] || a.Op != b.Op || len(a.Inputs) != len(b.Inputs) {
			return before, after
		}
		var changed []int
		for i := range a.Inputs {
			if before.hasMarks(a.Inputs[i]) || after.hasMarks(b.Inputs[i]) {
				changed = append(changed, i)
			}
		}
		if len(changed) != 1 {
			return before, after
		}
		before.outline, after.outline = a.Inputs[changed[0]], b.Inputs[changed[0]]
	}
}

func (t tree) hasMarks(o *algebra.Outline) bool {
	return t.view.Marked[o.Rel] || slices.ContainsFunc(o.Inputs, t.hasMarks)
}

// line is an operator of a tree, after the lines that lead to it.
type line struct {
	Branches, Operator string
	IsMarked           bool
}

// Lines returns the tree with one operator a line.
func (t tree) Lines() (lines []line) {
	var add func(o *algebra.Outline, first, rest string)
	add = func(o *algebra.Outline, first, rest string) {
		lines = append(lines, line{first, strings.TrimSpace(o.Op + " " + o.Detail), t.view.Marked[o.Rel]})
		for i, input := range o.Inputs {
			if i < len(o.Inputs)-1 {
				add(input, rest+"├─ ", rest+"│  ")
			} else {
				add(input, rest+"└─ ", rest+"   ")
			}
		}
	}
	add(t.outline, "", "")
	return lines
}

// String returns the tree indented, with a star in the margin for each mark.
func (t tree) String() string {
	var text strings.Builder
	for _, l := range t.Lines() {
		margin := "    "
		if l.IsMarked {
			margin = "  * "
		}
		text.WriteString(margin + l.Branches + l.Operator + "\n")
	}
	return text.String()
}
