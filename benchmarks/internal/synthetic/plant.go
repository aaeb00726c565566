package synthetic

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/benchmarks/internal/joingraph"
	"github.com/rellab-db/rellab/function"
	"github.com/rellab-db/rellab/internal/eval"
	"github.com/rellab-db/rellab/vector"
)

// plant adds one row to each table of a join. If the search finds values that satisfy the predicates, these rows join.
func (f *filling) plant(g *joingraph.Graph) {
	// Each class is replaced by one of its columns, so that all its predicates constrain the same value.
	standIn := make(algebra.Replacements)
	for _, class := range g.Classes {
		for _, m := range class.Members {
			standIn[m.Column.ID] = class.Members[0].Column
		}
	}
	var where algebra.Conjuncts
	for _, p := range g.Predicates {
		where = append(where, standIn.In(p.Expr))
	}
	values := make(map[algebra.Expr]vector.Value)
	for _, linked := range linkedPredicates(where) {
		f.solve(g, linked, values)
	}
	for _, input := range g.Inputs {
		scan, ok := input.(*algebra.Scan)
		if !ok || f.drafts[scan.Table] == nil {
			continue
		}
		d := f.drafts[scan.Table]
		row := make([]vector.Value, len(d.columns))
		for i, c := range scan.Columns {
			column := d.columns[scan.Positions[i]]
			value, solved := values[standIn.Of(c)]
			if solved && column.domain == nil {
				column.wanted = append(column.wanted, value)
			} else if !solved && column.domain != nil {
				column.domain.root().planted++
				value = numbered(c.Type(), column.domain.root().planted)
				values[standIn.Of(c)] = value
			} else if !solved {
				continue
			}
			if cast, err := function.CastValue(value, c.Type()); err == nil && (!cast.IsNull() || !column.NotNull) {
				row[scan.Positions[i]] = cast
			}
		}
		d.planted = append(d.planted, row)
	}
}

// linkedPredicates groups the conjuncts that have columns in common. Each group can be solved by itself.
func linkedPredicates(where algebra.Conjuncts) (groups []algebra.Conjuncts) {
	for _, e := range where {
		var merged algebra.Conjuncts
		groups = slices.DeleteFunc(groups, func(group algebra.Conjuncts) bool {
			overlaps := group.Cols().Intersects(e.Cols())
			if overlaps {
				merged = append(merged, group...)
			}
			return overlaps
		})
		groups = append(groups, append(merged, e))
	}
	return groups
}

// solve tries rows of values that are derived from the constants in where, and adds the first that satisfies it to
// solution.
func (f *filling) solve(g *joingraph.Graph, where algebra.Conjuncts, solution map[algebra.Expr]vector.Value) {
	var columns []*algebra.Column
	for _, input := range g.Inputs {
		columns = append(columns, where.Cols().Pick(input.Props().Output)...)
	}
	for _, tries := range []int{32, vector.BatchSize, vector.BatchSize, vector.BatchSize} {
		chunk := &vector.Chunk{Len: tries}
		for _, c := range columns {
			constants, values := constantsNear(c, where), make([]vector.Value, tries)
			for i := range values {
				values[i] = f.candidate(c.Type(), constants)
			}
			chunk.Columns = append(chunk.Columns, vector.FromValues(c.Type(), values...))
		}
		if passing, err := eval.Select(chunk, columns, where); err == nil && len(passing) > 0 {
			for i, c := range columns {
				solution[c] = chunk.Columns[i].Value(int(passing[0]))
			}
			return
		}
	}
}

// constantsNear returns the constants that are arguments of the same calls as expressions of a column.
func constantsNear(c *algebra.Column, exprs []algebra.Expr) (constants []vector.Value) {
	for _, e := range exprs {
		call, ok := e.(*algebra.Call)
		if !ok || !call.Cols().Has(c.ID) {
			continue
		}
		written := slices.Clone(call.Fn.Constants)
		for _, arg := range call.Args {
			if literal, ok := arg.(*algebra.Literal); ok {
				written = append(written, literal.Value)
			}
		}
		for _, constant := range written {
			if value, err := function.CastValue(constant, c.Type()); err == nil && !value.IsNull() {
				constants = append(constants, value)
			}
		}
		constants = append(constants, constantsNear(c, call.Args)...)
	}
	return constants
}

var withoutWildcards = strings.NewReplacer("%", "", "_", "x")

// candidate returns a constant, a value near one, a text that some patterns match, or any value.
func (f *filling) candidate(t vector.Type, constants []vector.Value) vector.Value {
	const kinds, anyValues, near = 8, 100, 10
	pick := func() vector.Value { return constants[f.random.IntN(len(constants))] }
	switch kind := f.random.IntN(kinds); {
	case kind == 0:
		return vector.NullOf(t)
	case kind == 1 || len(constants) == 0:
		return numbered(t, f.random.IntN(anyValues))
	case t.Kind == vector.KindText && kind > 2:
		var text string
		for range max(1, kind-4) {
			text += withoutWildcards.Replace(pick().Text())
		}
		return vector.TextValue(text)
	case t.Layout() == vector.Ints && kind > 4:
		if x := pick().Int() + f.random.Int64N(2*near+1) - near; t.Range().Has(x) {
			return vector.IntValue(t, x)
		}
	case t.IsFloat() && kind > 4:
		return vector.FloatValue(t, pick().Float()+f.random.NormFloat64())
	}
	return pick()
}

// numbered returns the n-th value of a type. Values repeat only where the type has too few.
func numbered(t vector.Type, n int) vector.Value {
	switch {
	case t == vector.Date || t.IsTimestamp():
		return vector.TimeValue(t, time.Date(1995, time.January, n, 0, 0, 0, 0, time.UTC))
	case t == vector.Boolean:
		return vector.BoolValue(n%2 == 0)
	}
	for ; n > 0; n /= 10 {
		if value, ok := vector.TryParse(t, strconv.Itoa(n)); ok {
			return value
		}
	}
	if value, ok := vector.TryParse(t, "0"); ok {
		return value
	}
	return vector.NullOf(t)
}
