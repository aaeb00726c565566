package vecexec

import (
	"errors"
	"slices"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/catalog"
	"github.com/rellab-db/rellab/function"
	"github.com/rellab-db/rellab/vecexec/internal/pipeline"
	"github.com/rellab-db/rellab/vecexec/internal/sorting"
	"github.com/rellab-db/rellab/vector"
)

// isColumnar reports whether a scan reads a columnar source, and need not produce all its rows for a profile.
func (e *executor) isColumnar(s *algebra.Scan) bool {
	return e.snapshots[s.Table] == nil && catalog.IsColumnar(s.Table.Source) && !e.profile.countsAllRows()
}

// aggregateSummaries answers count, min and max of a whole table from its source's summaries, if those are enough.
func (e *executor) aggregateSummaries(a *algebra.Aggregate, d pipeline.Demand, out pipeline.Output) (done bool, err error) {
	below := a.Input
	for algebra.Is[*algebra.Project](below) {
		below = below.Inputs()[0]
	}
	scan, isScan := below.(*algebra.Scan)
	if !isScan || len(a.Keys) > 0 || a.Sets != nil || !e.isColumnar(scan) {
		return false, nil
	}
	var positions []int
	for _, call := range a.Calls {
		kind := call.Fn.Kind
		if kind != function.Count && kind != function.Min && kind != function.Max || call.Distinct || len(call.Where) > 0 || len(call.Args) > 1 {
			return false, nil
		}
		for _, arg := range call.Args {
			column, isColumn := arg.(*algebra.Column)
			if !isColumn || origin(a.Input, column) < 0 {
				return false, nil
			}
			positions = append(positions, origin(a.Input, column))
		}
	}
	if len(positions) == 0 { // A scan of no columns reads nothing as it is.
		return false, nil
	}
	summaries, err := e.summarize(scan.Table, positions)
	if summaries == nil || err != nil {
		return false, err
	}
	row, rows := &vector.Chunk{Len: 1}, summaries[0].Rows
	var columns []*algebra.Column
	for _, call := range a.Calls {
		summary := catalog.Summary{Values: rows}
		if len(call.Args) > 0 {
			summary, summaries = summaries[0], summaries[1:]
		}
		value := vector.IntValue(vector.BigInt, summary.Values)
		switch call.Fn.Kind {
		case function.Min:
			value = summary.Least
		case function.Max:
			value = summary.Greatest
		}
		columns, row.Columns = append(columns, call.Col), append(row.Columns, vector.FromValues(call.Col.Type(), value))
	}
	return true, e.runtime.Scan(columns, []*vector.Chunk{row}, d, out)
}

// summarize returns the summaries of a table's columns at some positions, or nil unless the source has them all.
func (e *executor) summarize(table *catalog.Table, positions []int) (_ []catalog.Summary, err error) {
	reader, err := table.Source.Open(e.runtime.Team().Context, catalog.Request{Columns: positions})
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, reader.Close()) }()
	totals := make([]catalog.Summary, len(positions))
	for part := range reader.Parts() {
		for column := range totals {
			summary, known := catalog.Summarize(reader, part, column)
			if !known {
				return nil, nil
			}
			totals[column].Add(summary)
		}
	}
	return totals, nil
}

// topNBound returns a predicate that the rows of a scan must pass to be among the first of a sort above it. To find
// that takes a scan of the first key alone. It pays if the rows are wide and so few that most pages have none of them,
// since the other columns of those pages are then never decoded.
func (e *executor) topNBound(s *algebra.Scan, d pipeline.Demand) (algebra.Conjuncts, error) {
	const rowsPerPage = 1 << 15
	top, isBelowSort := e.tops[s]
	counted, isCounted := s.Table.Source.(catalog.Counted)
	if !isBelowSort || len(top.Order) == 0 || !e.isColumnar(s) || !isCounted || top.Rows > counted.RowCount()/rowsPerPage {
		return nil, nil
	}
	first := top.Order[0]
	key := algebra.SortKey{Col: s.Columns[slices.Index(s.Positions, first.Column)], Descending: first.Descending, NullsFirst: first.NullsFirst}
	tested := d.Where.Cols().With(key.Col.ID)
	// A filter between the scan and the sort could drop the rows that set the bound.
	seesAll := len(top.where) == len(d.Where) && len(d.Filters) == 0 && !slices.ContainsFunc(d.Where, algebra.IsVolatile)
	if !seesAll || d.Cols.Union(tested).Len() < 3*tested.Len() {
		return nil, nil
	}
	byKey := algebra.NewSort(s, []algebra.SortKey{key}, 0, top.Rows)
	return sorting.Executor{Runtime: e.runtime, Spills: e.spills, Inputs: filteredScan{e, s, d.Where}}.Bound(byKey)
}

// filteredScan runs a scan with a predicate in the place of any input.
type filteredScan struct {
	*executor
	scan  *algebra.Scan
	where algebra.Conjuncts
}

func (f filteredScan) Run(_ algebra.Rel, d pipeline.Demand, out pipeline.Output) error {
	return f.scanSource(f.scan, pipeline.Demand{Cols: d.Cols, Where: f.where}, out)
}
