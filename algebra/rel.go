package algebra

import (
	"slices"

	"github.com/rellab-db/rellab/function"
	"github.com/rellab-db/rellab/internal/hashing"
)

// Rel is a relation: an operator with its inputs.
type Rel interface {
	Inputs() []Rel
	Props() *Props
	// Map returns the same operator with its parts replaced as m says.
	Map(m Mapping) Rel
	// Describe returns the operator's name, and its arguments as text.
	Describe(names *Names) (op, detail string)
}

// Props are the properties that a constructor derives.
type Props struct {
	// Output is the columns in order, and Cols the same as a set.
	Output []*Column
	Cols   ColSet
	// NotNull is the output columns that are known never to be NULL.
	NotNull ColSet
	// Keys are sets of columns on which no two rows agree, where NULL agrees with
	// NULL. An empty key means that there is at most one row.
	Keys []ColSet
	// Uses is the columns that this operator itself reads.
	Uses ColSet
	// Outer is the columns that the tree reads and does not define.
	Outer ColSet
	// WorkTables is the work tables that the tree scans and does not define.
	WorkTables []*WorkTable
	// Traits is the union of the Traits of the expressions in the tree.
	Traits function.Traits
	// Hash is a hash of the tree's structure, column ids included.
	Hash uint64
	// Depth is the number of operators on the longest path to a leaf.
	Depth int
	// Streams is set if the tree has a [Watermark], so that its rows may never end.
	Streams bool

	idLimit ID
}

// HasKey reports whether no two rows agree on cols.
func (p *Props) HasKey(cols ColSet) bool {
	return slices.ContainsFunc(p.Keys, func(key ColSet) bool { return key.SubsetOf(cols) })
}

// AtMostOneRow reports whether the relation is known never to have two rows.
func (p *Props) AtMostOneRow() bool { return p.HasKey(ColSet{}) }

// IsClosed reports whether the relation can be computed with nothing from around it.
func (p *Props) IsClosed() bool { return p.Outer.IsEmpty() && len(p.WorkTables) == 0 }

// node is what all operators embed.
type node struct {
	props  Props
	inputs []Rel
}

// Props implements Rel.
func (n *node) Props() *Props { return &n.props }

// Inputs implements Rel.
func (n *node) Inputs() []Rel { return n.inputs }

// start begins to derive the properties: it takes over what holds for any tree with these inputs.
func (n *node) start(op string, inputs ...Rel) {
	n.inputs = inputs
	p := &n.props
	p.Hash, p.Depth = hashing.Text(op), 1
	for _, input := range inputs {
		from := input.Props()
		p.Outer = p.Outer.Union(from.Outer)
		p.Traits |= from.Traits
		p.Streams = p.Streams || from.Streams
		p.Depth, p.idLimit = max(p.Depth, from.Depth+1), max(p.idLimit, from.idLimit)
		n.mix(from.Hash)
		for _, table := range from.WorkTables {
			if !slices.Contains(p.WorkTables, table) {
				p.WorkTables = append(p.WorkTables, table)
			}
		}
	}
}

func (n *node) mix(word uint64) { n.props.Hash = hashing.Mix(n.props.Hash, word) }

// use records that the operator evaluates exprs.
func (n *node) use(exprs ...Expr) {
	for _, e := range exprs {
		n.props.Uses = n.props.Uses.Union(e.Cols())
		n.props.Traits |= e.Traits()
		n.mix(e.Hash())
	}
}

// useColumns records that the operator reads columns.
func (n *node) useColumns(columns []*Column) {
	n.props.Uses = n.props.Uses.Union(SetOf(columns...))
	for _, c := range columns {
		n.mix(c.Hash())
	}
}

// finish sets the output: that of the inputs passed, and then columns.
func (n *node) finish(columns []*Column, passed ...Rel) {
	p := &n.props
	p.Cols = SetOf(columns...)
	for _, c := range columns {
		p.idLimit = max(p.idLimit, c.ID+1)
		n.mix(c.Hash())
	}
	p.Output = columns
	for _, input := range slices.Backward(passed) {
		from := input.Props()
		p.Cols = p.Cols.Union(from.Cols)
		if len(p.Output) == 0 {
			p.Output = from.Output
		} else {
			p.Output = slices.Concat(from.Output, p.Output)
		}
	}
	p.Output = slices.Clip(p.Output)
	p.Outer = p.Outer.Union(p.Uses)
	for _, input := range n.inputs {
		p.Outer = p.Outer.Minus(input.Props().Cols)
	}
}

// passThrough finishes an operator that yields some of input's rows, with the columns added.
func (n *node) passThrough(input Rel, added ...*Column) {
	n.finish(added, input)
	n.props.NotNull, n.props.Keys = input.Props().NotNull, slices.Clip(input.Props().Keys)
}

// addKey records a key, unless it says nothing new. A few are enough.
func (n *node) addKey(key ColSet) {
	const most = 4
	if !n.props.HasKey(key) {
		keys := slices.DeleteFunc(slices.Clone(n.props.Keys), key.SubsetOf)
		n.props.Keys = append(keys[:min(len(keys), most-1)], key)
	}
}
