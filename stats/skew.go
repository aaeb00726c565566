package stats

import (
	"cmp"
	"math"
	"slices"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/internal/slice"
)

// skewedJoins corrects the formulas for the keys whose rows are not spread evenly over their values.
// It joins the sketches of a key value by value, and carries matches from one key of a table
// to another through the table's sample, as Wu and others do with bins in "FactorJoin".
type skewedJoins struct {
	graph *joinGraph
	// classes has the members that have sketches, the class with the largest fan-out first.
	classes []skewedClass
	inputs  InputSet
	known   map[InputSet]float64
}

type skewedClass struct {
	index   int
	members []sketched
	fanOut  float64
}

type sketched struct {
	*member
	sketch *keySketch
	table  *filteredTable
	// uneven has the inputs whose join with this one the formulas would miss.
	uneven InputSet
}

// filteredTable is an input that is some rows of a table.
type filteredTable struct {
	// hits are the rows of the sample that pass, unless all are taken to. Each of those counts for scale rows.
	hits  []int32
	scale float64
	// alone has the rows of each key before any join.
	alone map[*keySketch]keyRows
}

func (e *estimator) skewedJoins(g *joinGraph, inputs []algebra.Rel) *skewedJoins {
	// Each subset of the inputs takes a pass over some samples.
	const mostInputs = 8
	s := &skewedJoins{graph: g}
	for index, class := range g.classes {
		if len(class) > mostInputs || g.trends.covers(index) {
			continue
		}
		if members := e.sketched(inputs, class); members != nil {
			c := skewedClass{index: index, members: members}
			for _, m := range members {
				s.inputs, c.fanOut = s.inputs.With(m.input), max(c.fanOut, m.sketch.collision*e.table(m.scan).Rows)
			}
			s.classes = append(s.classes, c)
		}
	}
	if len(s.classes) == 0 || s.inputs.Len() > mostInputs {
		return nil
	}
	slice.Sort(s.classes, func(a, b skewedClass) int { return cmp.Compare(b.fanOut, a.fanOut) })
	s.known = make(map[InputSet]float64)
	return s
}

// Values dealt at random, one to a row on average, collide twice as often as if dealt evenly.
const unevenCollisions = 3

// sketched returns the members of a class that have sketches, or nil if all of those join evenly.
func (e *estimator) sketched(inputs []algebra.Rel, class []member) []sketched {
	var members []sketched
	for i := range class {
		m := &class[i]
		if scan, _ := asTable(inputs[m.input]); scan != nil && scan == m.scan {
			if sketch := e.table(scan).sketch(m.position); sketch != nil {
				members = append(members, sketched{member: m, sketch: sketch})
			}
		}
	}
	found := false
	for i := range members {
		a := &members[i]
		own := e.baseProfile(a.scan, a.position)
		for _, b := range members {
			other := e.baseProfile(b.scan, b.position)
			if a.input != b.input && a.sketch.collision*max(own.domain, other.domain*other.span.shareIn(own.span)) > unevenCollisions {
				a.uneven, found = a.uneven.With(b.input), true
			}
		}
	}
	if !found {
		return nil
	}
	for i := range members {
		members[i].table = e.filteredTable(inputs[members[i].input])
	}
	return members
}

// asTable returns the scan whose rows r has, and the filter that picks them, if there is no more to r.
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

func (e *estimator) filteredTable(r algebra.Rel) *filteredTable {
	const enoughHits = 16
	if known := e.filteredTables[r]; known != nil {
		return known
	}
	scan, filter := asTable(r)
	table := e.table(scan)
	sampledRows := float64(table.synopsis.rows)
	t := &filteredTable{scale: e.Rows(r) / sampledRows, alone: make(map[*keySketch]keyRows)}
	if hits := e.hits[filter]; len(hits) >= enoughHits || len(hits) > 0 && table.synopsis.design.rate == 1 {
		t.hits, t.scale = hits, table.Rows/sampledRows
	}
	e.filteredTables[r] = t
	return t
}

// correction returns the logarithm of how many times more rows the sketches give a set than the formulas do.
func (s *skewedJoins) correction(set InputSet) float64 {
	set = set.Intersect(s.inputs)
	sum, ok := s.known[set]
	if ok {
		return sum
	}
	w := walk{skewedJoins: s, set: set, used: make([]bool, len(s.classes))}
	for root := range s.classes {
		if w.used[root] || !w.isUneven(root) {
			continue
		}
		w.reached, w.formula, w.scale, w.rate, w.cyclic = InputSet{}, 0, 0, 1, false
		rows := w.join(root, -1).total()
		if w.cyclic || math.IsInf(rows, 0) || math.IsNaN(rows) {
			continue
		}
		// Samples can miss a join that has fewer rows than one of theirs stands for.
		sum += max(logarithm(rows)+w.scale, min(w.formula, logarithm(0.5/w.rate)+w.scale)) - w.formula
	}
	s.known[set] = sum
	return sum
}

// walk goes over a tree of inputs that uneven keys connect.
type walk struct {
	*skewedJoins
	set, reached InputSet
	used         []bool
	cyclic       bool
	// formula is what the formulas give for the tree, and scale what a counted row stands for, as logarithms.
	formula, scale float64
	// rate is the least chance that a value had of being sampled.
	rate float64
}

func (w *walk) isUneven(class int) bool {
	return slices.ContainsFunc(w.classes[class].members, func(m sketched) bool { return w.set.Has(m.input) && m.uneven.Intersects(&w.set) })
}

// join returns the rows for each value of a class, in the join of its members but for the input from, and all beyond them.
func (w *walk) join(class, from int) keyRows {
	w.used[class] = true
	var present InputSet
	var sides []keyRows
	for _, m := range w.classes[class].members {
		if !w.set.Has(m.input) {
			continue
		}
		w.cyclic = w.cyclic || present.Has(m.input)
		if present = present.With(m.input); m.input != from {
			sides = append(sides, w.rowsOf(m))
		}
	}
	w.formula += matching(w.graph.classes[w.classes[class].index], &present)
	// Unique keys come last, so that they are looked up for the values that the rest have.
	slice.Sort(sides, func(a, b keyRows) int { return cmp.Compare(a.uniqueRate, b.uniqueRate) })
	joined := sides[0]
	for _, side := range sides[1:] {
		joined = joined.join(side)
	}
	return joined
}

// rowsOf returns the rows for each value of a member, joined with all that its input's other keys lead to.
func (w *walk) rowsOf(m sketched) keyRows {
	if w.cyclic = w.cyclic || w.reached.Has(m.input); w.cyclic {
		return keyRows{}
	}
	w.reached, w.rate = w.reached.With(m.input), min(w.rate, m.sketch.rate, m.sketch.design.rate)
	w.formula, w.scale = w.formula+w.graph.rows[m.input], w.scale+logarithm(m.table.scale)
	var worth []float32
	for class := range w.classes {
		members := w.classes[class].members
		i := slices.IndexFunc(members, func(other sketched) bool { return other.input == m.input })
		if i < 0 || w.used[class] || !w.isUneven(class) {
			continue
		}
		if worth == nil {
			worth = m.passing()
		}
		members[i].sketch.multiply(worth, w.join(class, m.input))
	}
	if worth != nil {
		return m.sketch.weigh(worth)
	}
	if _, ok := m.table.alone[m.sketch]; !ok {
		m.table.alone[m.sketch] = m.sketch.weigh(m.passing()).indexed()
	}
	return m.table.alone[m.sketch]
}

// passing returns 1 for each row of the sample that the input has, and 0 for the others.
func (m sketched) passing() []float32 {
	if m.table.hits == nil {
		return slices.Repeat([]float32{1}, len(m.sketch.slots))
	}
	worth := make([]float32, len(m.sketch.slots))
	for _, row := range m.table.hits {
		worth[row] = 1
	}
	return worth
}
