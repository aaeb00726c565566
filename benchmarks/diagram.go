package benchmarks

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"math"
	"slices"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/benchmarks/internal/joingraph"
	"github.com/rellab-db/rellab/benchmarks/results"
	"github.com/rellab-db/rellab/internal/slice"
	"github.com/rellab-db/rellab/stats"
)

// diagram plans one query by the first variant, for a grid of selectivities of its two largest tables. A hint sets each.
func (s *session) diagram(ctx context.Context) (d *results.Diagram, err error) {
	const steps, timeouts = 32, 3
	s.current = s.diagramQuery()
	if s.current == nil {
		return nil, errors.New("it needs a query that joins two tables")
	}
	p := planner{factory: s.factories[0], enumerator: s.Enumerators[0], model: s.CostModels[0], rules: s.RuleSets[0]}
	d = &results.Diagram{Query: s.current.Name, Variant: results.Variant{
		Estimator: s.Estimators[0].Name, Enumerator: p.enumerator.Name, CostModel: p.model.Name, Rules: p.rules.Name,
	}}
	size := func(scan *algebra.Scan) float64 { return max(2, s.db.Statistics().Of(ctx, scan.Table).Rows) }
	scans := slices.SortedStableFunc(slices.Values(scansOf(s.current.largest())), func(a, b *algebra.Scan) int { return cmp.Compare(size(b), size(a)) })[:2]
	for axis, scan := range scans {
		d.Tables[axis] = scan.Alias
		for i := range steps {
			d.Selectivities[axis] = append(d.Selectivities[axis], math.Pow(size(scan), float64(i)/(steps-1)-1))
		}
	}
	shapes, counts := make([][]string, steps), make(map[string]int)
	err = guarded(ctx, timeouts*s.Timeout, func(ctx context.Context) error {
		// One estimator serves all cells, and the query is simplified once, so that each cell only orders the joins.
		estimator := p.factory(ctx, s.db.Statistics())
		p.factory = func(context.Context, *stats.Cache) stats.Estimator { return estimator }
		simple, err := s.simplified(ctx, s.current.plan, p.rules)
		for cell := 0; cell < steps*steps && err == nil; cell++ {
			x, y := cell/steps, cell%steps
			plan := withRows(withRows(simple, scans[0], size(scans[0])*d.Selectivities[0][x]), scans[1], size(scans[1])*d.Selectivities[1][y])
			var found planned
			found, err = s.optimize(ctx, plan, p, false)
			if err == nil {
				shapes[x] = append(shapes[x], shapeOf(found.plan))
				counts[shapes[x][y]]++
			}
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	d.Shapes = slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) })
	d.Cells = slice.Map(shapes, func(column []string) []int {
		return slice.Map(column, func(shape string) int { return slices.Index(d.Shapes, shape) })
	})
	return d, nil
}

func (s *session) diagramQuery() (chosen *query) {
	const idealTables = 5
	distance := func(q *query) float64 { return math.Abs(float64(len(q.largest().Inputs) - idealTables)) }
	for _, q := range s.queries {
		if q.err != nil || len(scansOf(q.largest())) < 2 || s.Diagram != "" && s.Diagram != q.Name {
			continue
		}
		if chosen == nil || distance(q) < distance(chosen) {
			chosen = q
		}
	}
	return chosen
}

func scansOf(g *joingraph.Graph) (scans []*algebra.Scan) {
	if g == nil {
		return nil
	}
	for _, input := range g.Inputs {
		if scan, ok := input.(*algebra.Scan); ok {
			scans = append(scans, scan)
		}
	}
	return scans
}

// withRows returns a plan in which a table has a given cardinality after its filters.
func withRows(plan algebra.Rel, table *algebra.Scan, rows float64) algebra.Rel {
	hint := &algebra.Hint{Tables: []string{table.Alias}, Rows: rows}
	var visit func(algebra.Rel) algebra.Rel
	visit = func(r algebra.Rel) algebra.Rel {
		if scan, ok := r.(*algebra.Scan); ok && scan.Table == table.Table && scan.Alias == table.Alias {
			return scan.WithHint(hint)
		}
		return algebra.MapInputs(r, visit)
	}
	return algebra.MapPlans(plan, visit)
}
