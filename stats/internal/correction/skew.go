package correction

import (
	"cmp"
	"math"
	"slices"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/internal/slice"
	"github.com/rellab-db/rellab/stats/internal/estimate"
	"github.com/rellab-db/rellab/stats/internal/joinsize"
	"github.com/rellab-db/rellab/stats/internal/profile"
	"github.com/rellab-db/rellab/stats/internal/sketch"
)

// skewedJoins corrects joins on keys whose values have very unequal frequencies. It joins the sketches of a key value
// by value. It carries the fan-out of each row from one key of a table to another through the table's sample, as Wu
// and others do with bins in "FactorJoin".
type skewedJoins struct {
	graph *joinsize.Graph
	// classes is in falling order of fan-out.
	classes []skewedClass
	inputs  estimate.InputSet
	known   map[estimate.InputSet]float64
}

// skewedClass has the members of a class that have sketches. index is the position of the class in the graph.
type skewedClass struct {
	index   int
	members []sketched
	fanOut  float64
}

type sketched struct {
	*joinsize.Member
	sketch *sketch.Sketch
	table  *filteredTable
	// skewedWith has the inputs whose join with this one the formula would misjudge.
	skewedWith estimate.InputSet
}

// filteredTable is an input that is a table, possibly filtered.
type filteredTable struct {
	// hits has the rows of the sample that pass the filter. If too few do, it is nil, and all rows are taken to pass.
	hits []int32
	// scale is the number of the input's rows for each row that the sketches count.
	scale float64
	// alone caches the counts of each key before any join.
	alone map[*sketch.Sketch]sketch.Counts
}

func (f *Finder) skewedKeys(j *join) []joinsize.Correction {
	// Each subset of the inputs takes a pass over some samples.
	const maxInputs = 8
	s := &skewedJoins{graph: j.Graph}
	for index, class := range j.Classes {
		if len(class) > maxInputs || !j.isOffered(index) {
			continue
		}
		if members := f.sketched(j, class); members != nil {
			c := skewedClass{index: index, members: members}
			for _, m := range members {
				s.inputs = s.inputs.With(m.Input)
				c.fanOut = max(c.fanOut, m.sketch.Collision*f.tables.Table(m.Scan).Rows)
			}
			s.classes = append(s.classes, c)
		}
	}
	if len(s.classes) == 0 || s.inputs.Len() > maxInputs {
		return nil
	}
	slice.Sort(s.classes, func(a, b skewedClass) int { return cmp.Compare(b.fanOut, a.fanOut) })
	s.known = make(map[estimate.InputSet]float64)
	for _, c := range s.classes {
		j.claim(c.index)
	}
	return []joinsize.Correction{s}
}

// A key is skewed if two rows have the same value more than this many times as often as with equal frequencies. Values
// that are assigned at random, with one row for each on average, already reach 2.
const skewedCollisions = 3

// sketched returns the members of a class that have sketches, or nil if no join among them is skewed.
func (f *Finder) sketched(j *join, class joinsize.Class) []sketched {
	var members []sketched
	for i := range class {
		m := &class[i]
		if j.isTableColumn(m) {
			if found := f.tables.Table(m.Scan).Sketch(m.Position); found != nil {
				members = append(members, sketched{Member: m, sketch: found})
			}
		}
	}
	found := false
	for i := range members {
		a := &members[i]
		own := profile.OfScan(f.tables, a.Scan, a.Position)
		for _, b := range members {
			other := profile.OfScan(f.tables, b.Scan, b.Position)
			if a.Input != b.Input && a.sketch.Collision*max(own.Domain, other.Domain*other.Span.FractionIn(own.Span)) > skewedCollisions {
				a.skewedWith, found = a.skewedWith.With(b.Input), true
			}
		}
	}
	if !found {
		return nil
	}
	for i := range members {
		members[i].table = f.filteredTable(j.inputs[members[i].Input])
	}
	return members
}

func (f *Finder) filteredTable(r algebra.Rel) *filteredTable {
	const enoughHits = 16
	if known := f.filteredTables[r]; known != nil {
		return known
	}
	scan, filter := asTable(r)
	table := f.tables.Table(scan)
	sampledRows := table.SampledFrom()
	t := &filteredTable{scale: f.estimator.Rows(r) / sampledRows, alone: make(map[*sketch.Sketch]sketch.Counts)}
	if hits := f.hits[filter]; len(hits) >= enoughHits || len(hits) > 0 && table.IsSampledWhole() {
		t.hits, t.scale = hits, table.Rows/sampledRows
	}
	f.filteredTables[r] = t
	return t
}

// LogFactor implements [joinsize.Correction]. The factor is the ratio of the sketches' estimate to the formula's.
func (s *skewedJoins) LogFactor(set estimate.InputSet) float64 {
	set = set.Intersect(s.inputs)
	sum, ok := s.known[set]
	if ok {
		return sum
	}
	w := skewWalk{skewedJoins: s, set: set, used: make([]bool, len(s.classes))}
	for root := range s.classes {
		if w.used[root] || !w.isSkewed(root) {
			continue
		}
		w = skewWalk{skewedJoins: s, set: set, used: w.used, rate: 1}
		rows := w.join(root, -1).Total()
		if w.cyclic || math.IsInf(rows, 0) || math.IsNaN(rows) {
			continue
		}
		// The samples can miss a join that is smaller than what one sampled row represents. Below that size, trust the
		// formula.
		sum += max(joinsize.Log(rows)+w.scale, min(w.formula, joinsize.Log(0.5/w.rate)+w.scale)) - w.formula
	}
	s.known[set] = sum
	return sum
}

// skewWalk visits a tree of inputs that skewed keys connect.
type skewWalk struct {
	*skewedJoins
	set, reached estimate.InputSet
	used         []bool
	cyclic       bool
	// formula is the formula's estimate for the tree, and scale is what one counted row represents. Both are logarithms.
	formula, scale float64
	// rate is the lowest probability with which a value was sampled.
	rate float64
}

func (w *skewWalk) isSkewed(class int) bool {
	return slices.ContainsFunc(w.classes[class].members, func(m sketched) bool { return w.set.Has(m.Input) && m.skewedWith.Intersects(&w.set) })
}

// join returns the rows for each value of a class. It joins all members but the one in the input from, each with the
// subtree beyond it.
func (w *skewWalk) join(class, from int) sketch.Counts {
	w.used[class] = true
	var present estimate.InputSet
	var sides []sketch.Counts
	for _, m := range w.classes[class].members {
		if !w.set.Has(m.Input) {
			continue
		}
		w.cyclic = w.cyclic || present.Has(m.Input)
		present = present.With(m.Input)
		if m.Input != from {
			sides = append(sides, w.rowsOf(m))
		}
	}
	w.formula += w.graph.Classes[w.classes[class].index].LogSelectivity(&present)
	// Unique keys come last, so that they are looked up for the values that the rest have.
	slice.Sort(sides, func(a, b sketch.Counts) int { return cmp.Compare(a.UniqueRate, b.UniqueRate) })
	joined := sides[0]
	for _, side := range sides[1:] {
		joined = joined.Join(side)
	}
	return joined
}

// rowsOf returns the rows for each value of a member, after its input is joined with the subtrees on its other keys.
func (w *skewWalk) rowsOf(m sketched) sketch.Counts {
	w.cyclic = w.cyclic || w.reached.Has(m.Input)
	if w.cyclic {
		return sketch.Counts{}
	}
	w.reached, w.rate = w.reached.With(m.Input), min(w.rate, m.sketch.LowestRate())
	w.formula += w.graph.Rows[m.Input]
	w.scale += joinsize.Log(m.table.scale)
	var weights []float32
	for class := range w.classes {
		members := w.classes[class].members
		i := slices.IndexFunc(members, func(other sketched) bool { return other.Input == m.Input })
		if i < 0 || w.used[class] || !w.isSkewed(class) {
			continue
		}
		if weights == nil {
			weights = m.passing()
		}
		members[i].sketch.Multiply(weights, w.join(class, m.Input))
	}
	if weights != nil {
		return m.sketch.Weigh(weights)
	}
	if _, ok := m.table.alone[m.sketch]; !ok {
		m.table.alone[m.sketch] = m.sketch.Weigh(m.passing()).Indexed()
	}
	return m.table.alone[m.sketch]
}

// passing returns a weight for each row of the sample: 1 if it passes the filter, and otherwise 0.
func (m sketched) passing() []float32 {
	if m.table.hits == nil {
		return slices.Repeat([]float32{1}, m.sketch.SampleRows())
	}
	weights := make([]float32, m.sketch.SampleRows())
	for _, row := range m.table.hits {
		weights[row] = 1
	}
	return weights
}
