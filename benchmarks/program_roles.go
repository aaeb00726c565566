package benchmarks

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/benchmarks/internal/joingraph"
	"github.com/rellab-db/rellab/benchmarks/internal/system"
	"github.com/rellab-db/rellab/benchmarks/results"
	"github.com/rellab-db/rellab/cost"
	"github.com/rellab-db/rellab/rewrite/joinorder"
	"github.com/rellab-db/rellab/stats"
)

// addPrograms adds a variant for each program.
func (c *Config) addPrograms() (programs []*program, _ error) {
	for _, given := range c.Programs {
		p := &program{Program: given}
		if p.Role == Estimates && p.Name == "true" || p.Role == Enumerates && p.Name == results.OwnPlan {
			return nil, fmt.Errorf("the tables have a meaning for the %s %q; give the program another name", p.Role, p.Name)
		}
		switch p.Role {
		case Estimates:
			c.Estimators = append(c.Estimators, p.estimator())
		case Costs:
			c.CostModels = append(c.CostModels, CostModel{p.Name, p.costs()})
		case Enumerates:
			c.Enumerators = append(c.Enumerators, Enumerator{p.Name, p.enumerate})
		default:
			return nil, unknown("role", string(p.Role), []string{string(Estimates), string(Costs), string(Enumerates)})
		}
		programs = append(programs, p)
	}
	return programs, nil
}

func (p *program) estimator() Estimator {
	open := func(s *session) (stats.Factory, error) {
		return s.askingOnce(func(subPlan joingraph.SubPlan) (float64, error) {
			description, err := s.current.describe(subPlan)
			if err != nil {
				return 0, err
			}
			before := p.startup
			answer, err := ask(p, description.ID, description)
			s.startups += p.startup - before
			if err != nil {
				return 0, err
			}
			return p.amount("rows", answer.Rows)
		}), nil
	}
	return Estimator{Name: p.Name, open: open, statistics: func(*session) (ms, bytes results.Number) {
		ms, bytes = results.None(), results.None()
		if p.startup > 0 {
			ms = results.Number(milliseconds(p.startup))
		}
		if p.bytes != nil {
			bytes = results.Number(*p.bytes)
		}
		return ms, bytes
	}}
}

// operatorLine is what a cost model is asked about.
type operatorLine struct {
	Operator string  `json:"operator"`
	Rows     float64 `json:"rows"`
	// Nanoseconds is the operator's cost by the calibrated model.
	Nanoseconds float64 `json:"nanoseconds"`
	Table       string  `json:"table,omitempty"`
	*joinLine
}

type joinLine struct {
	Method       string  `json:"method,omitempty"`
	BuildRows    float64 `json:"build_rows"`
	ProbeRows    float64 `json:"probe_rows"`
	BuildColumns float64 `json:"build_columns"`
}

func lineOf(o cost.Operator) operatorLine {
	line := operatorLine{Operator: "join", Rows: o.Rows, Nanoseconds: o.Time}
	if o.Join == nil {
		op, _ := o.Rel.Describe(new(algebra.Names))
		line.Operator = strings.ToLower(op)
		if scan, ok := o.Rel.(*algebra.Scan); ok {
			line.Table = scan.Table.Name
		}
		return line
	}
	line.joinLine = &joinLine{"nested-loop", o.Join.Build.Rows, o.Join.Probe.Rows, o.Join.BuildWidth}
	switch {
	case o.Join.Merged:
		line.Method = "merge"
	case o.Join.Hashed:
		line.Method = "hash"
	case o.Join.Ranged:
		line.Method = "range"
	}
	return line
}

// costs asks about each operator whenever it is costed, so that the program's time is part of each planning's.
func (p *program) costs() cost.Func {
	return func(o cost.Operator) float64 {
		return orAbort(p.amount("cost", orAbort(ask(p, "", lineOf(o))).Cost))
	}
}

// graphLine is what an enumerator is asked about. The inputs are known by their positions.
type graphLine struct {
	Tables  []string  `json:"tables"`
	Aliases []string  `json:"aliases"`
	Rows    []float64 `json:"rows"`
	Edges   [][2]int  `json:"edges"`
}

// costLine answers an enumerator's question. Its members are null for a tree that is not legal.
type costLine struct {
	Rows results.Number `json:"rows"`
	Cost results.Number `json:"cost"`
}

func graphLineOf(g *joinorder.Graph) graphLine {
	line, leaves := graphLine{Edges: [][2]int{}}, g.Leaves()
	for i, leaf := range leaves {
		table, alias := "", fmt.Sprint("input", i)
		if order := system.OrderOf(g.Relation(i)); order != nil && order.Scan != nil {
			table, alias = order.Scan.Table.Name, order.Scan.Alias
		}
		line.Tables, line.Aliases, line.Rows = append(line.Tables, table), append(line.Aliases, alias), append(line.Rows, leaf.Cost().Rows)
		for k, earlier := range leaves[:i] {
			if g.Connected(earlier, leaf) {
				line.Edges = append(line.Edges, [2]int{k, i})
			}
		}
	}
	return line
}

func (p *program) enumerate(g *joinorder.Graph) *joinorder.Plan {
	answer := orAbort(ask(p, "", graphLineOf(g)))
	for start := time.Now(); answer.Plan == nil && answer.CostOf != nil; {
		if time.Since(start) > p.timeout {
			p.broken = p.failure(fmt.Errorf("it gave no plan: %w", timeoutError(p.timeout)))
		}
		line := costLine{results.None(), results.None()}
		if plan := planOf(g, answer.CostOf); plan != nil {
			line = costLine{results.Number(plan.Cost().Rows), results.Number(plan.Cost().Total())}
		}
		answer = orAbort(ask(p, "", line))
	}
	plan := planOf(g, answer.Plan)
	if plan == nil || plan.Leaves().Len() < len(g.Leaves()) {
		abort(p.failure(fmt.Errorf(`"plan" must be a legal tree of pairs that has each input once, but is %.80s`, cmp.Or(string(answer.Plan), "missing"))))
	}
	return plan
}

// planOf reads a tree, which is the position of a leaf or a list of two trees. It returns nil if that is no legal plan.
func planOf(g *joinorder.Graph, tree json.RawMessage) *joinorder.Plan {
	var leaf *int
	var pair []json.RawMessage
	if json.Unmarshal(tree, &leaf) == nil && leaf != nil && 0 <= *leaf && *leaf < len(g.Leaves()) {
		return g.Leaves()[*leaf]
	} else if json.Unmarshal(tree, &pair) == nil && len(pair) == 2 {
		return g.Join(planOf(g, pair[0]), planOf(g, pair[1]))
	}
	return nil
}
