package algebra

import (
	"fmt"

	"github.com/rellab-db/rellab/function"
	"github.com/rellab-db/rellab/internal/hashing"
	"github.com/rellab-db/rellab/internal/slice"
)

// Expand calls a table function, such as unnest, for each row of Input, and pairs
// that row with each row that the call yields. Over [Unit] it is a plain call.
type Expand struct {
	node
	Input Rel
	Fn    *function.Table
	Args  []Expr
	// Columns are new: one for each of the function's.
	Columns []*Column
	// Ordinality, if set, is a last BIGINT column that numbers each call's rows from 1.
	Ordinality *Column
}

// NewExpand returns a call of a table function.
func NewExpand(input Rel, fn *function.Table, args []Expr, columns []*Column, ordinality *Column) *Expand {
	e := &Expand{Input: input, Fn: fn, Args: args, Columns: columns, Ordinality: ordinality}
	e.start("Expand", input)
	e.mix(hashing.Text(fn.Name))
	e.use(args...)
	e.props.Traits |= fn.Traits & inherited
	if ordinality != nil {
		columns = append(columns[:len(columns):len(columns)], ordinality)
	}
	e.finish(columns, input)
	e.props.NotNull = input.Props().NotNull
	return e
}

// Map implements Rel.
func (e *Expand) Map(m Mapping) Rel {
	return NewExpand(m.input(e.Input), e.Fn, m.exprs(e.Args), m.columns(e.Columns), m.column(e.Ordinality))
}

// Describe implements Rel.
func (e *Expand) Describe(names *Names) (op, detail string) {
	added := e.props.Output[len(e.Input.Props().Output):]
	return "Expand", fmt.Sprintf("%s(%s) AS [%s]", e.Fn.Name, slice.Join(e.Args, ", ", names.Expr), names.columns(added))
}
