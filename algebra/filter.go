package algebra

// Filter is σ: the rows of Input for which Where holds.
type Filter struct {
	node
	Input Rel
	Where Conjuncts
}

// NewFilter returns a filter.
func NewFilter(input Rel, where Conjuncts) *Filter {
	f := &Filter{Input: input, Where: where}
	f.start("Filter", input)
	f.use(where...)
	f.passThrough(input)
	f.props.NotNull = f.props.NotNull.Union(where.NullRejected().Intersect(f.props.Cols))
	return f
}

// Where returns input filtered by where, and input itself if where is empty.
func Where(input Rel, where Conjuncts) Rel {
	if len(where) == 0 {
		return input
	}
	return NewFilter(input, where)
}

// Map implements Rel.
func (f *Filter) Map(m Mapping) Rel { return NewFilter(m.input(f.Input), m.exprs(f.Where)) }

// Describe implements Rel.
func (f *Filter) Describe(names *Names) (op, detail string) {
	return "Filter", names.Conjuncts(f.Where)
}
