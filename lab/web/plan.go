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
	Node int `json:"node"`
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
	whole, abridged := algebra.OutlineOf(plan), export.View{Marked: d.changed}.Outline(plan)
	outline, shown := abridged, relsOf(abridged)
	hidden := slices.DeleteFunc(relsOf(whole), func(r algebra.Rel) bool { return slices.Contains(shown, r) })
	hidesChange := slices.ContainsFunc(hidden, func(r algebra.Rel) bool { return d.changed[r] })
	if d.opened || hidesChange {
		outline = opened(plan, hidden)
	}
	if len(hidden) > 0 && !hidesChange {
		view.Abridged = "δ"
		if slices.ContainsFunc(preorder(abridged), isDivision) {
			view.Abridged = "÷"
		}
	}
	view.Root = d.operator(outline, relsOf(whole), shown)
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

// operator describes an operator. It numbers it as [operatorAt] does, given all operators of the plan and those of its abridged outline.
func (d drawing) operator(o *algebra.Outline, all, shown []algebra.Rel) *operatorView {
	_, isTable := o.Rel.(*algebra.Scan)
	view := &operatorView{
		Node: slices.Index(all, o.Rel), Op: o.Op, Table: isTable, Detail: o.Detail, Estimate: finite(d.estimate(o.Rel)), Changed: d.changed[o.Rel],
	}
	if view.Node < 0 {
		view.Node = len(all) + slices.Index(shown, o.Rel)
	}
	for _, input := range o.Inputs {
		view.Inputs = append(view.Inputs, d.operator(input, all, shown))
	}
	if d.annotate != nil {
		d.annotate(view, o)
	}
	return view
}

// operatorAt finds an operator by its number. Links hold such numbers, so they count the whole plan in preorder, whatever is hidden.
// Those after the last count the abridged outline, where the operands of a division may be no part of the plan.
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
