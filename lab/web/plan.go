package web

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/export"
)

const mostOperators = 1000

// planView is a plan as a tree and as text. A text is empty if the plan cannot be written that way.
type planView struct {
	Root *operatorView `json:"root"`
	Cost float64       `json:"cost"`
	// Abridged is "÷" if the plan has a division to open, or else "δ" if it has a δ that sets imply.
	Abridged string `json:"abridged"`
	Algebra  string `json:"algebra"`
	LaTeX    string `json:"latex"`
}

type operatorView struct {
	// Rules apply at Node. Its rows are those of Result, which differs if a hidden δ removes its duplicates.
	Node   int `json:"node"`
	Result int `json:"result"`
	// Op is a sign such as σ, or a word, or if Table is set a table's name.
	Op       string  `json:"op"`
	Table    bool    `json:"table"`
	Detail   string  `json:"detail"`
	Estimate float64 `json:"estimate"`
	Changed  bool    `json:"changed"`
	// Cost and Role, which is the part that it has in the join above it, are set in a join order.
	Cost   *costView       `json:"cost,omitempty"`
	Role   string          `json:"role,omitempty"`
	Inputs []*operatorView `json:"inputs"`
}

// drawing says how to show a plan.
type drawing struct {
	estimate func(algebra.Rel) float64
	opened   bool
	// changed has the operators to mark.
	changed map[algebra.Rel]bool
	// annotate, if set, adds to the view of each operator, once that has its inputs.
	annotate func(*operatorView, *algebra.Outline)
}

func (s *server) drawing(ctx context.Context, at address) drawing {
	return drawing{estimate: s.db.Costs(ctx).Rows, opened: at.Opened}
}

func (d drawing) of(plan algebra.Rel, cost float64) *planView {
	view := &planView{Cost: finite(cost)}
	outline := export.View{Marked: d.changed}.Outline(plan)
	operators := numbering{whole: relsOf(algebra.OutlineOf(plan)), abridged: relsOf(outline)}
	hidden := slices.DeleteFunc(slices.Clone(operators.whole), func(r algebra.Rel) bool { return slices.Contains(operators.abridged, r) })
	hidesChange := slices.ContainsFunc(hidden, func(r algebra.Rel) bool { return d.changed[r] })
	if len(hidden) > 0 && !hidesChange {
		view.Abridged = "δ"
		if slices.ContainsFunc(preorder(outline), isDivision) {
			view.Abridged = "÷"
		}
	}
	if d.opened || hidesChange {
		outline, hidden = opened(plan, hidden), nil
	}
	view.Root = d.operator(outline, operators, hidden)
	view.Algebra, _ = export.Algebra(plan)
	view.LaTeX, _ = export.LaTeX(plan)
	return view
}

// opened returns the outline of a plan with the operators that are usually hidden.
func opened(plan algebra.Rel, hidden []algebra.Rel) *algebra.Outline {
	view := export.View{Marked: make(map[algebra.Rel]bool), Opened: func(algebra.Rel) bool { return true }}
	for _, r := range hidden {
		view.Marked[r] = true
	}
	return view.Outline(plan)
}

func isDivision(o *algebra.Outline) bool { return o.Op == "÷" && len(o.Inputs) == 2 }

func (d drawing) operator(o *algebra.Outline, operators numbering, hidden []algebra.Rel) *operatorView {
	_, isTable := o.Rel.(*algebra.Scan)
	result := resultOf(o.Rel, hidden)
	view := &operatorView{
		Node: operators.numberOf(o.Rel), Result: operators.numberOf(result),
		Op: o.Op, Table: isTable, Detail: o.Detail, Estimate: finite(d.estimate(result)), Changed: d.changed[o.Rel],
	}
	for _, input := range o.Inputs {
		view.Inputs = append(view.Inputs, d.operator(input, operators, hidden))
	}
	if d.annotate != nil {
		d.annotate(view, o)
	}
	return view
}

// resultOf returns the operator whose rows are shown as those of r: a hidden δ right above it, or else r itself.
func resultOf(r algebra.Rel, hidden []algebra.Rel) algebra.Rel {
	for _, h := range hidden {
		if a, ok := h.(*algebra.Aggregate); ok && a.Implied && a.IsDistinct() && a.Input == r {
			return resultOf(a, hidden)
		}
	}
	return r
}

// numbering numbers the operators of a plan. Links hold such numbers, so they count the whole plan in preorder, whatever is hidden.
// Those after the last count the abridged outline, where the operands of a division may be no part of the plan.
type numbering struct{ whole, abridged []algebra.Rel }

func (n numbering) numberOf(r algebra.Rel) int {
	if i := slices.Index(n.whole, r); i >= 0 {
		return i
	}
	return len(n.whole) + slices.Index(n.abridged, r)
}

// operatorAt finds an operator by its [numbering].
func operatorAt(plan algebra.Rel, node int) (algebra.Rel, error) {
	operators := relsOf(algebra.OutlineOf(plan))
	if node >= len(operators) {
		operators = append(operators, relsOf(export.View{}.Outline(plan))...)
	}
	if node < 0 || node >= len(operators) {
		return nil, fmt.Errorf("the plan has no operator %d", node)
	}
	return operators[node], nil
}

func preorder(o *algebra.Outline) []*algebra.Outline {
	all := []*algebra.Outline{o}
	for _, input := range o.Inputs {
		all = append(all, preorder(input)...)
	}
	return all
}

func relsOf(outline *algebra.Outline) (rels []algebra.Rel) {
	for _, o := range preorder(outline) {
		rels = append(rels, o.Rel)
	}
	return rels
}

// finite returns a number that JSON can hold.
func finite(x float64) float64 {
	if x < math.MaxFloat64 {
		return x
	}
	return math.MaxFloat64
}
