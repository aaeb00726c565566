// Package explain shows a plan with its row counts, in any format.
package explain

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/cost"
	"github.com/rellab-db/rellab/export"
	"github.com/rellab-db/rellab/internal/joinmethod"
	"github.com/rellab-db/rellab/internal/matview"
	"github.com/rellab-db/rellab/rewrite/engine"
	"github.com/rellab-db/rellab/rewrite/joinorder"
)

// Plan is a plan and what is known of it.
type Plan struct {
	Root     algebra.Rel
	Estimate func(algebra.Rel) float64
	// Arithmetic, if set, says how an estimate came about.
	Arithmetic func(algebra.Rel) string
	// Costs is the cost model. ShowCosts adds each operator's cost, and CostDetails what that is made of.
	Costs                  *cost.Model
	ShowCosts, CostDetails bool
	Search                 Search
	// Run, if set, tells what happened in a run.
	Run Run
	// Profiled is set if that run took the executor's short cuts.
	Profiled bool
	// Physical adds how each join is run, and to the text, the estimates.
	Physical bool
}

// Search is what the optimizer tried on its way to the plan.
type Search struct {
	// Subsets shows the Tables, and Alternatives shows the Choices and the orders of joins that lost.
	Subsets, Alternatives bool
	Tables                []joinorder.Table
	Choices               []engine.Choice
	// Views, if set, is shown too.
	Views *matview.Report
}

// finite returns a number that JSON can hold, whatever a program's own estimator or cost function has returned.
func finite(x float64) float64 {
	if math.IsNaN(x) {
		return 0
	}
	return max(-math.MaxFloat64, min(x, math.MaxFloat64))
}

func (p Plan) arithmetic(r algebra.Rel) string {
	if p.Arithmetic == nil {
		return ""
	}
	return p.Arithmetic(r)
}

// Formats are the names that As knows.
var Formats = []string{"text", "json", "dot", "svg", "algebra", "latex", "go"}

// As returns the plan in a format. The last three show no row counts.
func (p Plan) As(format string) (string, error) {
	switch format {
	case "json":
		return p.JSON()
	case "dot":
		return export.Dot(p.outline()), nil
	case "svg":
		return export.SVG(p.outline()), nil
	case "algebra":
		return export.Algebra(p.Root)
	case "latex":
		return export.LaTeX(p.Root)
	case "go":
		return export.Go(p.Root)
	}
	text := p.outline().String()
	if whole := p.wholeCost(); whole != nil {
		text += "With its materialized CTEs, the plan costs " + cost.FormatNumber(*whole) + ".\n"
	}
	if p.Search.Subsets {
		text += p.subsetsText()
	}
	if p.Search.Alternatives {
		text += p.choicesText()
	}
	if p.Search.Views != nil {
		text += p.viewsText()
	}
	return text, nil
}

func (p Plan) outline() *algebra.Outline {
	outline := algebra.OutlineOf(p.Root)
	if p.Physical || p.Run != nil || p.ShowCosts {
		p.annotate(outline)
	}
	return outline
}

func (p Plan) annotate(o *algebra.Outline) {
	notes := []string{fmt.Sprintf("~%.0f rows", p.Estimate(o.Rel))}
	if arithmetic := p.arithmetic(o.Rel); arithmetic != "" {
		notes[0] += " = " + arithmetic
	}
	if method := p.method(o.Rel); method != "" {
		notes = slices.Insert(notes, 0, method)
	}
	if p.ShowCosts {
		c := p.costOf(o.Rel)
		notes, o.Notes = append(notes, c.String()), c.lines()
	}
	if p.Run != nil {
		notes = append(notes, p.measured(o.Rel).String())
	}
	o.Detail = strings.TrimSpace(o.Detail + "  (" + strings.Join(notes, ", ") + ")")
	for _, input := range o.Inputs {
		p.annotate(input)
	}
}

func (p Plan) method(r algebra.Rel) string {
	if p.ShowCosts && p.Costs.PageIO != nil {
		return p.Costs.Ways(r)[0].Method
	}
	join, isJoin := r.(*algebra.Join)
	if !isJoin || !p.Physical {
		return ""
	}
	if join.IsDependent() {
		return "once for each left row"
	}
	if join.Method == algebra.MergeJoin {
		return "merge"
	} else if multiway := joinmethod.MultiwayOf(join); multiway != nil {
		return fmt.Sprintf("multiway, of %d inputs", len(multiway.Inputs))
	} else if join.Method == algebra.WithinMultiway {
		return "within the multiway join"
	}
	method := "nested loop"
	if join.Method != algebra.NestedLoop && join.On.And(join.Test...).Equates(join.Left.Props().Cols, join.Right.Props().Cols) {
		method = "hash"
	} else if joinmethod.IsRanged(join) {
		method = "search"
	}
	if join.Build == algebra.Left {
		return method + ", builds left"
	}
	return method + ", builds right"
}

type node struct {
	Op         string  `json:"op"`
	Detail     string  `json:"detail,omitempty"`
	Method     string  `json:"method,omitempty"`
	Estimated  float64 `json:"est_rows"`
	Arithmetic string  `json:"arithmetic,omitempty"`
	*costing
	*measurement
	Inputs []node `json:"inputs"`
}

// root is the first operator, with what is known of the whole plan.
type root struct {
	node
	WholeCost    *float64        `json:"plan_cost,omitempty"`
	SubsetTables []SubsetTable   `json:"subset_tables,omitempty"`
	Choices      [][]alternative `json:"choices,omitempty"`
	Views        []viewOutcome   `json:"views,omitempty"`
}

// JSON returns the plan as nested objects.
func (p Plan) JSON() (string, error) {
	whole := root{node: p.node(algebra.OutlineOf(p.Root)), WholeCost: p.wholeCost()}
	if p.Search.Subsets {
		whole.SubsetTables = p.SubsetTables()
	}
	if p.Search.Alternatives {
		whole.Choices = p.choices()
	}
	if p.Search.Views != nil {
		whole.Views = p.views()
	}
	return JSON(whole)
}

func (p Plan) node(o *algebra.Outline) node {
	n := node{Op: o.Op, Detail: o.Detail, Method: p.method(o.Rel), Inputs: []node{}}
	n.Estimated = finite(p.Estimate(o.Rel))
	n.Arithmetic = p.arithmetic(o.Rel)
	if p.ShowCosts {
		n.costing = p.costOf(o.Rel)
	}
	if p.Run != nil {
		n.measurement = p.measured(o.Rel)
	}
	for _, input := range o.Inputs {
		n.Inputs = append(n.Inputs, p.node(input))
	}
	return n
}

// JSON returns a value as one line of JSON, with < and > left readable.
func JSON(value any) (string, error) {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return text.String(), err
}
