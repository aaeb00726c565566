package correction

import (
	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/stats/internal/estimate"
	"github.com/rellab-db/rellab/stats/internal/joinsize"
	"github.com/rellab-db/rellab/stats/internal/synopsis"
)

// kind names a correction. A set of kinds is their bitwise OR.
type kind uint8

const (
	trend kind = 1 << iota
	skew
	commonValues
	narrowedRange
	compositeKey
)

// kinds lists the corrections in the order in which they are tried. Two that would explain the same excess of rows must
// not both count it, so a correction is not offered the classes that one in its yieldsTo has claimed.
var kinds = [...]struct {
	kind, yieldsTo kind
	find           func(*Finder, *join) []joinsize.Correction
}{
	{kind: trend, find: (*Finder).trends},
	{kind: skew, yieldsTo: trend, find: (*Finder).skewedKeys},
	{kind: commonValues, yieldsTo: skew, find: (*Finder).commonValues},
	{kind: narrowedRange, find: (*Finder).narrowedRanges},
	{kind: compositeKey, find: (*Finder).compositeKeys},
}

// Finder finds the corrections for the joins of one query.
type Finder struct {
	estimator estimate.Estimator
	tables    *synopsis.View
	hits      map[*algebra.Filter][]int32

	// These keep work that the joins of a query have in common.
	filteredTables map[algebra.Rel]*filteredTable
	trendClasses   map[trendKey]*trendClass
}

// NewFinder returns a finder that asks an estimator for the cardinalities of inputs. The estimator records in hits,
// for each filter over a scan that it has estimated, the rows of the table's sample that pass.
func NewFinder(estimator estimate.Estimator, tables *synopsis.View, hits map[*algebra.Filter][]int32) Finder {
	return Finder{
		estimator: estimator, tables: tables, hits: hits,
		filteredTables: make(map[algebra.Rel]*filteredTable),
		trendClasses:   make(map[trendKey]*trendClass),
	}
}

// For returns the corrections that apply to the join of some inputs.
func (f *Finder) For(g *joinsize.Graph, inputs []algebra.Rel) (all []joinsize.Correction) {
	if len(g.Classes) == 0 {
		return nil
	}
	j := &join{Graph: g, inputs: inputs, claims: make([]kind, len(g.Classes))}
	for _, k := range kinds {
		j.trying, j.yieldsTo = k.kind, k.yieldsTo
		all = append(all, k.find(f, j)...)
	}
	return all
}

// join is an inner join for which corrections are being found.
type join struct {
	*joinsize.Graph
	inputs []algebra.Rel
	// claims has, for each class, the corrections that have claimed it.
	claims           []kind
	trying, yieldsTo kind
}

// isOffered reports whether the correction that is being tried may use a class.
func (j *join) isOffered(class int) bool { return j.claims[class]&j.yieldsTo == 0 }

// claim records that the correction that is being tried accounts for a class.
func (j *join) claim(class int) { j.claims[class] |= j.trying }

// isTableColumn reports whether a member's input is just a table, possibly filtered, and the member is a column of it.
// Only then do the table's sample and sketches describe the member.
func (j *join) isTableColumn(m *joinsize.Member) bool {
	scan, _ := asTable(j.inputs[m.Input])
	return scan != nil && scan == m.Scan
}

// asTable returns the scan and the filter of an input that is just a table, possibly filtered. Otherwise the scan is
// nil.
func asTable(r algebra.Rel) (*algebra.Scan, *algebra.Filter) {
	switch r := r.(type) {
	case *algebra.Scan:
		return r, nil
	case *algebra.Project:
		return asTable(r.Input)
	case *algebra.Filter:
		scan, _ := r.Input.(*algebra.Scan)
		return scan, r
	}
	return nil, nil
}
