package web

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/export"
	"github.com/rellab-db/rellab/rafront"
)

const mostOperators = 1000

// planView is a plan as a tree and as text. A text is empty if the plan cannot be written that way.
type planView struct {
	Root *operatorView `json:"root"`
	Cost float64       `json:"cost"`
	// Abridged is "÷" if the plan has a division to open, or else "δ" if it has a δ that sets imply.
	Abridged string `json:"abridged"`
	// Sets is set if each operator stands for its rows without duplicates.
	Sets    bool   `json:"sets"`
	Algebra string `json:"algebra"`
	LaTeX   string `json:"latex"`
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
	// onSets is set if the query is algebra on sets.
	onSets, opened bool
	// changed has the operators to mark.
	changed map[algebra.Rel]bool
	// annotate, if set, adds to the view of each operator, once that has its inputs.
	annotate func(*operatorView, *algebra.Outline)
}

func (s *server) drawing(ctx context.Context, at address) drawing {
	return drawing{estimate: s.db.Costs(ctx).Rows, onSets: rafront.IsOnSets(at.Text), opened: at.Opened}
}

func (d drawing) of(plan algebra.Rel, cost float64) *planView {
	view, whole := &planView{Cost: finite(cost)}, relsOf(algebra.OutlineOf(plan))
	outline := export.View{}.Outline(plan)
	operators := numbering{whole, relsOf(outline)}
	hidden := slices.DeleteFunc(slices.Clone(whole), func(r algebra.Rel) bool { return slices.Contains(operators.abridged, r) })
	// What a step has changed must show. So must a δ, unless the rows below it are shown as sets.
	mustOpen := slices.ContainsFunc(hidden, func(r algebra.Rel) bool { return d.changed[r] || !d.onSets && isImpliedDistinct(r) })
	if len(hidden) > 0 && !mustOpen {
		view.Abridged = "δ"
		if slices.ContainsFunc(preorder(outline), isDivision) {
			view.Abridged = "÷"
		}
	}
	if len(hidden) > 0 && d.opened || mustOpen {
		outline, d.onSets = opened(plan, whole), false
	}
	view.Root, view.Sets = d.operator(outline, operators), d.onSets
	view.Algebra, _ = export.Algebra(plan)
	view.LaTeX, _ = export.LaTeX(plan)
	return view
}

// opened returns the outline of a plan that shows all of its operators.
func opened(plan algebra.Rel, all []algebra.Rel) *algebra.Outline {
	view := export.View{Marked: make(map[algebra.Rel]bool), Opened: func(algebra.Rel) bool { return true }}
	for _, r := range all {
		view.Marked[r] = true
	}
	return view.Outline(plan)
}

func isDivision(o *algebra.Outline) bool { return o.Op == "÷" && len(o.Inputs) == 2 }

func isImpliedDistinct(r algebra.Rel) bool {
	a, ok := r.(*algebra.Aggregate)
	return ok && a.Implied && a.IsDistinct()
}

func (d drawing) operator(o *algebra.Outline, operators numbering) *operatorView {
	_, isTable := o.Rel.(*algebra.Scan)
	rows := o.Rel
	if d.onSets {
		rows = asSet(rows, operators.whole[0])
	}
	view := &operatorView{
		Node: operators.numberOf(o.Rel), Op: o.Op, Table: isTable, Detail: o.Detail, Estimate: finite(d.estimate(rows)), Changed: d.changed[o.Rel],
	}
	for _, input := range o.Inputs {
		view.Inputs = append(view.Inputs, d.operator(input, operators))
	}
	if d.annotate != nil {
		d.annotate(view, o)
	}
	return view
}

// asSet returns an operator as the algebra on sets has it. A plan removes duplicates only once, as late as it can.
func asSet(r, plan algebra.Rel) algebra.Rel {
	_, isSort := r.(*algebra.Sort)
	switch props := r.Props(); {
	case r == plan || isSort || props.Streams || props.HasKey(props.Cols):
		return r
	case len(props.Output) == 0:
		return algebra.NewSort(r, nil, 0, 1)
	}
	return algebra.NewAggregate(algebra.AggregateSpec{Keys: r.Props().Output}, r)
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
