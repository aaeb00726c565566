package streaming

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/catalog"
	"github.com/rellab-db/rellab/internal/logical"
)

// Plan returns a plan that yields the rows of a query as its streams move on. stream returns the
// watermark over a scan, or the scan itself if it is of a table. The error says why the query could
// never yield a row, or would keep rows for ever.
func Plan(query algebra.Rel, ids *algebra.IDs, stream func(*algebra.Scan) algebra.Rel) (algebra.Rel, error) {
	query, err := unshared(algebra.Transform(query, func(r algebra.Rel) algebra.Rel {
		switch r := r.(type) {
		case *algebra.Scan:
			return stream(r)
		case *algebra.VersionJoin: // Versions that are all there are read as a table, so they may be in any order.
			if versions, ok := r.Right.(*algebra.Watermark); ok && !catalog.IsLive(versions.Input.(*algebra.Scan).Table.Source) {
				return algebra.WithInputs(r, r.Left, versions.Input)
			}
		}
		return r
	}), ids)
	if err != nil {
		return nil, err
	}
	if !query.Props().Streams {
		return nil, errors.New("the query reads no stream; a stream is a table that is declared with a WATERMARK")
	}
	plan, _, err := timed(placeConditions(query))
	return plan, err
}

// unshared copies each shared plan that streams to where it is read.
func unshared(query algebra.Rel, ids *algebra.IDs) (algebra.Rel, error) {
	const mostCopied = 10_000
	copied := 0
	var visit func(algebra.Rel) algebra.Rel
	visit = func(r algebra.Rel) algebra.Rel {
		if !r.Props().Streams || copied > mostCopied {
			return r
		}
		if scan, ok := r.(*algebra.SharedScan); ok {
			r, copied = scan.Inline(ids), copied+logical.Size(scan.Shared.Plan)
		}
		return algebra.MapInputs(r, visit)
	}
	query = visit(query)
	if copied > mostCopied {
		return nil, fmt.Errorf("the views and WITH queries over streams come to more than the limit of %d operators", mostCopied)
	}
	return query, nil
}

// timed makes a [algebra.Timed] of each operator that needs state.
func timed(r algebra.Rel) (_ algebra.Rel, _ Clocks, err error) {
	if !r.Props().Streams {
		return r, nil, nil
	}
	if s, ok := r.(*algebra.SetOp); ok && s.Kind == algebra.Union && !s.All {
		r = algebra.Distinct(algebra.NewSetOp(algebra.Union, true, s.Columns, s.Branches...))
	}
	inputs, clocks := slices.Clone(r.Inputs()), make([]Clocks, len(r.Inputs()))
	for i, input := range inputs {
		if inputs[i], clocks[i], err = timed(input); err != nil {
			return nil, nil, err
		}
	}
	r = algebra.WithInputs(r, inputs...)
	if !isStateless(r) {
		timing, err := timingOf(r, clocks)
		if err != nil {
			return nil, nil, err
		}
		r = algebra.NewTimed(r, timing)
	}
	return r, derive(r, clocks), nil
}

// isStateless reports whether an operator is done with each row of a stream as soon as it has seen it.
func isStateless(r algebra.Rel) bool {
	switch r := r.(type) {
	case *algebra.Filter, *algebra.Project, *algebra.Expand:
		return r.Props().IsClosed()
	case *algebra.Watermark:
		return algebra.Is[*algebra.Scan](r.Input)
	case *algebra.TimeWindow:
		return r.Kind != algebra.Session
	case *algebra.VersionJoin:
		return !r.Right.Props().Streams && r.Props().IsClosed()
	case *algebra.SetOp:
		return r.Kind == algebra.Union && r.All
	case *algebra.Join:
		if r.Right.Props().Streams {
			return !r.Left.Props().Streams && !r.IsDependent() && (r.Kind == algebra.InnerJoin || r.Kind == algebra.RightJoin)
		}
		return !r.Kind.Preserves(algebra.Right)
	}
	return false
}

func timingOf(r algebra.Rel, inputs []Clocks) (algebra.Timing, error) {
	if !r.Props().IsClosed() {
		return algebra.Timing{}, errors.New("a subquery over a stream can read the row around it only in the conditions of its WHERE, and only under EXISTS or IN; write it as a join")
	}
	switch r := r.(type) {
	case *algebra.Aggregate:
		return waitFor(r.Input, inputs[0], r.CommonKeys().Pick(r.Keys),
			"the groups of a stream would never be complete, so no row could be emitted; group by TUMBLE, HOP or SESSION, or by a column that moves forward")
	case *algebra.Sort:
		if len(r.Keys) == 0 {
			return algebra.Timing{}, nil
		}
		return waitFor(r.Input, inputs[0], leading(r.Keys),
			"a stream would never be sorted, so no row could be emitted; the first key of ORDER BY must be ascending, and a column that moves forward")
	case *algebra.TimeWindow:
		return waitFor(r.Input, inputs[0], []*algebra.Column{r.Time}, "a session would never end; its time must be a column that moves forward")
	case *algebra.Window:
		return overTiming(r, inputs[0])
	case *algebra.Join:
		return joinTiming(r, inputs[0], inputs[1])
	case *algebra.VersionJoin:
		if inputs[0][r.At.ID] == nil || inputs[1][r.From().ID] == nil {
			return algebra.Timing{}, errors.New("every version would be kept for ever; the time after FOR SYSTEM_TIME AS OF must be a column of a stream that moves forward")
		}
		return algebra.Timing{By: []*algebra.Column{r.At, r.From()}}, nil
	case *algebra.SetOp:
		for i := range r.Columns {
			if branchClocks(r, i, inputs) != nil {
				return algebra.Timing{By: []*algebra.Column{r.Branches[0].Columns[i], r.Branches[1].Columns[i]}}, nil
			}
		}
		return algebra.Timing{}, fmt.Errorf("%s of streams would keep their rows for ever; it needs a column that moves forward on both sides", strings.ToUpper(r.Kind.String()))
	}
	op, _ := r.Describe(new(algebra.Names))
	return algebra.Timing{}, fmt.Errorf("the operator %s is not supported over a stream", op)
}

// leading returns the first key, if it is ascending.
func leading(keys []algebra.SortKey) []*algebra.Column {
	if len(keys) == 0 || keys[0].Descending {
		return nil
	}
	return []*algebra.Column{keys[0].Col}
}

// waitFor picks, of some columns of an input, the one that moves forward in the shortest steps.
func waitFor(input algebra.Rel, clocks Clocks, candidates []*algebra.Column, problem string) (algebra.Timing, error) {
	var best *algebra.Column
	for _, c := range candidates {
		if clock := clocks[c.ID]; clock != nil && (best == nil || clock.Span < clocks[best.ID].Span) {
			best = c
		}
	}
	if best == nil {
		return algebra.Timing{}, fmt.Errorf("%s (here: %s)", problem, clocks.names(input))
	}
	return algebra.Timing{By: []*algebra.Column{best}}, nil
}

// names lists the columns of r that move forward, for an error.
func (c Clocks) names(r algebra.Rel) string {
	var names []string
	for _, column := range r.Props().Output {
		if c[column.ID] != nil {
			names = append(names, column.Name)
		}
	}
	if names == nil {
		return "none"
	}
	return strings.Join(names, ", ")
}

// CheckRewrite returns an error unless after, which has the rows of before, can take its place in a
// stream: the same rows reach the same operators with state, and the same columns move forward.
func CheckRewrite(before, after algebra.Rel) error {
	if algebra.Contains(after, func(r algebra.Rel) bool {
		return r.Props().Streams && !algebra.Is[*algebra.Timed](r) && !isStateless(r)
	}) {
		return errors.New("the result would keep the rows of a stream for ever")
	}
	if !maps.Equal(landmarks(before), landmarks(after)) {
		return errors.New("the result would change which rows of a stream are late")
	}
	kept := ClocksOf(after)
	for id := range ClocksOf(before) {
		if kept[id] == nil {
			return errors.New("in the result a column of a stream would no longer move forward")
		}
	}
	return nil
}

// landmarks counts the watermarks and the operators with state, by the columns that they go by.
func landmarks(r algebra.Rel) map[algebra.ID]int {
	counts := make(map[algebra.ID]int)
	algebra.Walk(r, func(r algebra.Rel) {
		switch r := r.(type) {
		case *algebra.Watermark:
			counts[r.Time.ID]++
		case *algebra.Timed:
			for _, c := range r.By {
				counts[c.ID]++
			}
		}
	})
	return counts
}

// OverTables returns the plan that reads the streams of another as tables. If no row is late, they have the same rows.
func OverTables(plan algebra.Rel) algebra.Rel {
	return algebra.Transform(plan, func(r algebra.Rel) algebra.Rel {
		if t, ok := r.(*algebra.Timed); ok {
			r = t.Op
		}
		switch r := r.(type) {
		case *algebra.Watermark:
			return r.Input
		case *algebra.VersionJoin:
			return r.Expanded
		}
		return r
	})
}
