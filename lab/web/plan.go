package web

import (
	"context"
	"fmt"
	"math"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/export"
)

const mostOperators = 1000

// planView is a plan as a tree and as text. A text is empty if the plan cannot be written that way.
type planView struct {
	Root    *operatorView `json:"root"`
	Algebra string        `json:"algebra"`
	LaTeX   string        `json:"latex"`
}

type operatorView struct {
	Node     int             `json:"node"`
	Op       string          `json:"op"`
	Detail   string          `json:"detail"`
	Estimate float64         `json:"estimate"`
	Changed  bool            `json:"changed"`
	Inputs   []*operatorView `json:"inputs"`
}

// viewOf describes a plan. changed has the hashes of the operators to mark.
func (s *server) viewOf(ctx context.Context, plan algebra.Rel, changed map[uint64]bool) *planView {
	costs, count := s.db.Costs(ctx), 0
	var describe func(*algebra.Outline) *operatorView
	describe = func(o *algebra.Outline) *operatorView {
		view := &operatorView{Node: count, Op: o.Op, Detail: clipped(o.Detail), Estimate: finite(costs.Rows(o.Rel)), Changed: changed[o.Rel.Props().Hash]}
		count++
		for _, input := range o.Inputs {
			view.Inputs = append(view.Inputs, describe(input))
		}
		return view
	}
	view := &planView{Root: describe(algebra.OutlineOf(plan))}
	view.Algebra, _ = export.Algebra(plan)
	view.LaTeX, _ = export.LaTeX(plan)
	return view
}

// operatorAt finds an operator by the number that viewOf gives it.
func operatorAt(plan algebra.Rel, node int) (algebra.Rel, error) {
	var operators []algebra.Rel
	var list func(*algebra.Outline)
	list = func(o *algebra.Outline) {
		operators = append(operators, o.Rel)
		for _, input := range o.Inputs {
			list(input)
		}
	}
	list(algebra.OutlineOf(plan))
	if node < 0 || node >= len(operators) {
		return nil, fmt.Errorf("the plan has no operator %d", node)
	}
	return operators[node], nil
}

// onlyIn returns the hashes of the operators that one side of a step has and the other has not.
func onlyIn(side, other algebra.Rel) map[uint64]bool {
	hashes := make(map[uint64]bool)
	if side != nil && other != nil {
		algebra.WalkAll(side, func(r algebra.Rel) { hashes[r.Props().Hash] = true })
		algebra.WalkAll(other, func(r algebra.Rel) { delete(hashes, r.Props().Hash) })
	}
	return hashes
}

// finite returns a number that JSON can hold.
func finite(x float64) float64 {
	if x < math.MaxFloat64 {
		return x
	}
	return math.MaxFloat64
}

func clipped(text string) string {
	if short := fmt.Sprintf("%.500s", text); len(short) < len(text) {
		return short + "…"
	}
	return text
}
