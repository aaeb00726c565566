package algebra

import (
	"strings"

	"github.com/rellab-db/rellab/function"
)

// Join pairs the rows of two relations. A left and a right row match if On holds
// for them. An inner join with no condition is a product.
//
// If Right reads columns of Left the join is dependent: Right is computed anew
// for each left row. A right or full join cannot be.
type Join struct {
	node
	JoinSpec
	Left, Right Rel
}

// JoinSpec is a join without its inputs.
type JoinSpec struct {
	Kind JoinKind
	On   Conjuncts
	// Mark is the BOOLEAN column that a mark join adds, and Test its comparison, if any.
	Mark *Column
	Test Conjuncts
	// Build is the input that the executor holds in memory. It does not change the rows.
	Build Side
	// Method is how the executor finds the matches.
	Method JoinMethod
}

// JoinMethod is a way to run a join.
type JoinMethod uint8

// The methods.
const (
	// HashJoin works for any join.
	HashJoin JoinMethod = iota
	// MergeJoin is for an inner join whose inputs are both sorted, ascending with NULLs last, by their
	// sides of the equalities in On, in that order. It builds on the right, and keeps the left's order.
	MergeJoin
	// NestedLoop tests equalities pair by pair, as other conditions are. Only a hint or a user's rule asks for it.
	NestedLoop
	// MultiwayJoin runs an inner join, together with the joins below it that are WithinMultiway, as one worst-case optimal join.
	// Where that cannot be done, both stand for HashJoin.
	MultiwayJoin
	WithinMultiway
)

// JoinKind says what a join makes of the matches.
type JoinKind uint8

// The kinds of join.
const (
	// InnerJoin has a row for each match.
	InnerJoin JoinKind = iota
	// LeftJoin also has each left row without a match, padded with NULLs.
	LeftJoin
	// RightJoin also has each right row without a match, padded with NULLs.
	RightJoin
	// FullJoin has both.
	FullJoin
	// SemiJoin has the left rows that have a match.
	SemiJoin
	// AntiJoin has the left rows that have none.
	AntiJoin
	// MarkJoin has each left row, and in Mark the OR, over its matches, of the AND
	// of Test. So with no Test the mark is EXISTS; with x = y it is x IN (SELECT y …),
	// which is NULL if no match has an equal y and one has an unknown.
	MarkJoin
	// SingleJoin is a left join that fails if a left row has two matches, as a scalar subquery does.
	SingleJoin
)

func (k JoinKind) String() string {
	return [...]string{"Inner", "Left", "Right", "Full", "Semi", "Anti", "Mark", "Single"}[k]
}

// OutputsRight reports whether the join has the columns of its right input.
func (k JoinKind) OutputsRight() bool { return k != SemiJoin && k != AntiJoin && k != MarkJoin }

// Pads reports whether the join may fill the columns of a side with NULLs.
func (k JoinKind) Pads(side Side) bool {
	if side == Left {
		return k == RightJoin || k == FullJoin
	}
	return k == LeftJoin || k == FullJoin || k == SingleJoin
}

// Preserves reports whether the join may yield a row of a side that has no match.
func (k JoinKind) Preserves(side Side) bool {
	return k.Pads(side.Other()) || side == Left && (k == AntiJoin || k == MarkJoin)
}

// Side is one input of a join.
type Side uint8

// The sides. The right one is the default to build on.
const (
	Right Side = iota
	Left
)

// Other returns the other side.
func (s Side) Other() Side { return 1 - s }

// NewJoin returns a join.
func NewJoin(spec JoinSpec, left, right Rel) *Join {
	j := &Join{JoinSpec: spec, Left: left, Right: right}
	j.start("Join", left, right)
	j.mix(uint64(spec.Method)<<16 | uint64(spec.Kind)<<2 | uint64(spec.Build))
	j.use(spec.On...)
	j.mix(uint64(len(spec.Test)))
	j.use(spec.Test...)
	switch {
	case spec.Kind.OutputsRight():
		j.finish(nil, left, right)
	case spec.Mark != nil:
		j.finish([]*Column{spec.Mark}, left)
	default:
		j.finish(nil, left)
	}
	j.deriveNotNull()
	j.deriveKeys()
	return j
}

func (j *Join) deriveNotNull() {
	matched := j.Left.Props().NotNull.Union(j.Right.Props().NotNull).Union(j.On.NullRejected())
	for _, side := range [...]Side{Left, Right} {
		switch from := j.Input(side).Props(); {
		case j.Kind.Pads(side):
		case j.Kind.Preserves(side):
			j.props.NotNull = j.props.NotNull.Union(from.NotNull)
		default:
			j.props.NotNull = j.props.NotNull.Union(matched.Intersect(from.Cols).Intersect(j.props.Cols))
		}
	}
	if j.Mark != nil && NeverNull(And(j.Test...), matched) {
		j.props.NotNull = j.props.NotNull.With(j.Mark.ID)
	}
}

func (j *Join) deriveKeys() {
	left, right := j.Left.Props(), j.Right.Props()
	if j.Kind == SingleJoin && !j.MatchesAtMostOne(Right) {
		j.props.Traits |= function.MayFail
	}
	if len(left.Keys) > 0 && !j.Kind.Pads(Left) && (j.Kind >= SemiJoin || j.MatchesAtMostOne(Right)) {
		j.props.Keys = left.Keys
	}
	if len(right.Keys) > 0 && (j.Kind == InnerJoin || j.Kind == RightJoin) && !j.IsDependent() && j.MatchesAtMostOne(Left) {
		for _, key := range right.Keys {
			j.addKey(key)
		}
	}
	if len(j.props.Keys) == 0 && j.Kind < FullJoin && len(left.Keys) > 0 && len(right.Keys) > 0 {
		j.addKey(left.Keys[0].Union(right.Keys[0]))
	}
}

// MatchesAtMostOne reports whether each row of the other side is known to match at most one row of side.
func (j *Join) MatchesAtMostOne(side Side) bool {
	own := j.Input(side).Props()
	if len(own.Keys) == 0 {
		return false
	}
	var fixed ColSet
	for _, e := range j.On {
		if equality, ok := AsEquality(e, own.Cols, j.Input(side.Other()).Props().Cols); ok {
			if c, ok := equality.Left.(*Column); ok {
				fixed = fixed.With(c.ID)
			}
		}
	}
	return own.HasKey(fixed)
}

// Input returns one of the inputs.
func (j *Join) Input(side Side) Rel {
	if side == Left {
		return j.Left
	}
	return j.Right
}

// With returns the same join of other inputs.
func (j *Join) With(left, right Rel) *Join { return NewJoin(j.JoinSpec, left, right) }

// IsDependent reports whether the right input reads columns of the left.
func (j *Join) IsDependent() bool { return j.Right.Props().Outer.Intersects(j.Left.Props().Cols) }

// Map implements Rel.
func (j *Join) Map(m Mapping) Rel {
	left, right, spec := m.input(j.Left), m.input(j.Right), j.JoinSpec
	spec.On, spec.Test, spec.Mark = m.exprs(spec.On), m.exprs(spec.Test), m.column(spec.Mark)
	return NewJoin(spec, left, right)
}

// Describe implements Rel.
func (j *Join) Describe(names *Names) (op, detail string) {
	op = j.Kind.String() + "Join"
	if j.Kind == InnerJoin && len(j.On) == 0 {
		op = "CrossJoin"
	}
	if j.Method == MergeJoin {
		op = "MergeJoin"
	}
	if j.IsDependent() {
		op = "Dependent" + op
	}
	var parts []string
	if j.Mark != nil && len(j.Test) > 0 {
		parts = append(parts, names.as("ANY("+names.Conjuncts(j.Test)+")", j.Mark))
	} else if j.Mark != nil {
		parts = append(parts, names.as("EXISTS", j.Mark))
	}
	if len(j.On) > 0 {
		parts = append(parts, "ON "+names.Conjuncts(j.On))
	}
	return op, strings.Join(parts, " ")
}

// MergeKeys returns the pairs of a left and a right column by which a join could be merged, and its other conjuncts.
// There are no pairs if it cannot be.
func (j *Join) MergeKeys() (pairs [][2]*Column, rest Conjuncts) {
	if j.Kind != InnerJoin || j.IsDependent() || !j.On.AreSafe() {
		return nil, nil
	}
	for _, e := range j.On {
		equality, ok := AsEquality(e, j.Left.Props().Cols, j.Right.Props().Cols)
		if !ok {
			rest = append(rest, e)
			continue
		}
		left, _ := equality.Left.(*Column)
		right, _ := equality.Right.(*Column)
		if left == nil || right == nil || equality.NullsMatch || left.Type() != right.Type() {
			return nil, nil
		}
		pairs = append(pairs, [2]*Column{left, right})
	}
	return pairs, rest
}

// NewMergeJoin returns a merge join by the results of [Join.MergeKeys]. sorted gives each input in an order.
func NewMergeJoin(pairs [][2]*Column, rest Conjuncts, sorted func(Side, []SortKey) Rel) *Join {
	var on Conjuncts
	var left, right []SortKey
	for _, pair := range pairs {
		on = append(on, Compare(function.OpEq, pair[0], pair[1]))
		left, right = append(left, SortKey{Col: pair[0]}), append(right, SortKey{Col: pair[1]})
	}
	return NewJoin(JoinSpec{On: append(on, rest...), Method: MergeJoin}, sorted(Left, left), sorted(Right, right))
}
