package relbuilder

import (
	"slices"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/catalog"
	"github.com/rellab-db/rellab/vector"
)

// Project is π: it computes the items for each row, and keeps repeated rows. If
// an item holds an aggregate, all rows are one group.
func (r Rel) Project(items ...Expr) Rel {
	return r.block("Project", Block{Items: append([]Expr{}, items...)})
}

// Extend adds columns after those that the relation has.
func (r Rel) Extend(items ...Expr) Rel {
	return r.block("Extend", Block{Items: append([]Expr{Star()}, items...)})
}

// Distinct is δ: it drops repeated rows.
func (r Rel) Distinct() Rel { return r.block("Distinct", Block{Distinct: true}) }

// AsSet is Distinct for a notation whose relations are sets. A plan that is shown as it was written has no δ for it.
func (r Rel) AsSet() Rel {
	return r.Distinct().then("Distinct", func(_ *binder, _ setting, set *relation) *relation {
		if a, ok := set.plan.(*algebra.Aggregate); ok {
			spec := a.AggregateSpec
			spec.Implied = true
			set.plan = algebra.NewAggregate(spec, a.Input)
		}
		return set
	})
}

// Block is all that SQL's SELECT does after FROM and WHERE. Each part is optional.
//
// Its parts name the columns of the input, and failing that, the items. As in
// SQL, a key of OrderBy or DistinctOn that is just a name prefers the item.
type Block struct {
	// Items are the columns of the result. Nil means all of the input's.
	Items   []Expr
	GroupBy []Expr
	// GroupByAll groups by each item that holds no aggregate.
	GroupByAll bool
	// DistinctSets drops the grouping sets that are repeated, as GROUP BY DISTINCT does.
	DistinctSets bool
	// Grouped makes one group of all rows even if there is no key and no aggregate.
	Grouped bool
	// Having filters the groups, and Qualify the rows after windows are computed.
	Having, Qualify Expr
	// HavingFilters is set if Having does not group by itself. If nothing else does, it filters the rows.
	HavingFilters bool
	Distinct      bool
	// DistinctOn keeps, of the rows that agree on it, the first in the order of OrderBy.
	DistinctOn []Expr
	// OrderBy may have a [Star], which stands for each item in turn.
	OrderBy []SortKey
	// Offset and Limit are constants. WithTies also keeps the rows that tie with the last.
	Offset, Limit Expr
	WithTies      bool

	// keysFirst puts the keys before the items.
	keysFirst bool
}

// Select applies a block. It is for what takes several steps otherwise, such as
// sorting by a column that the result does not have.
func (r Rel) Select(block Block) Rel {
	block.Items, block.GroupBy = slices.Clone(block.Items), slices.Clone(block.GroupBy)
	block.DistinctOn, block.OrderBy = slices.Clone(block.DistinctOn), slices.Clone(block.OrderBy)
	return r.block("Select", block)
}

func (r Rel) block(step string, block Block) Rel {
	return r.then(step, func(b *binder, s setting, input *relation) *relation {
		g := &grouping{
			keys:      b.clause("a grouping key", &input.scope, s.outer),
			arguments: b.clause("another aggregate", &input.scope, s.outer),
			active:    block.Grouped || len(block.GroupBy) > 0 || block.Having.node != nil && !block.HavingFilters,
		}
		g.arguments.argumentsOf = g
		q := &blockBinder{Block: block, clause: b.clause("", &input.scope, s.outer), label: s.label}
		q.grouping = g
		return q.bind(input.plan)
	})
}

// blockBinder binds one Block.
type blockBinder struct {
	Block
	*clause
	label string
	// items are the block's with stars expanded, and output their columns once they are bound.
	items  []item
	output scope
	out    projection
	// byName has the items' names, for the clauses that are bound before the items.
	byName scope
}

type item struct {
	Expr
	// value is set once the item is bound, or found to be a key.
	value algebra.Expr
	// source is the column that the item is, if it is no more than that.
	source *binding
}

func (q *blockBinder) bind(input algebra.Rel) *relation {
	q.listItems()
	q.bindKeys()
	var having, qualify predicate
	if q.Having.node != nil {
		q.place, q.alias = "HAVING", q.itemAlias(q.clause)
		having = q.predicate(q.Having)
	}
	q.windowed, q.alias = true, nil
	q.bindItems()
	q.alias = q.itemAlias(q.clause)
	var beforeQualify []*stage
	if q.Qualify.node != nil {
		if slices.ContainsFunc(q.stages, func(s *stage) bool { return s.expand != nil }) {
			q.failf("QUALIFY is not supported beside a table function in the select list; put that in FROM")
		}
		qualify = q.predicate(q.Qualify)
		beforeQualify = qualify.stages
	}
	order := q.bindOrder()
	plan := having.filter(q.grouping.over(q.binder, input))
	// Windows that only the order reads must see the rows that QUALIFY drops.
	plan = algebra.Where(stack(stack(plan, beforeQualify), q.takeStages()), qualify.where)
	return &relation{q.finish(q.out.over(plan), order), q.output}
}

func (q *blockBinder) listItems() {
	exprs := q.Items
	if exprs == nil && !q.keysFirst && q.Distinct && len(q.scope.columns) == 0 {
		// Rows without columns are all equal.
		q.Distinct, q.Limit = false, Lit(1)
		return
	}
	if exprs == nil && !q.keysFirst {
		exprs = q.scope.starWithSides()
	}
	for _, e := range q.expandStars(exprs) {
		it := item{Expr: e, source: e.column}
		switch e.form {
		case positionForm:
			if columns := q.scope.visible(); 1 <= e.position && e.position <= len(columns) {
				it.source = &columns[e.position-1]
			}
		case columnForm:
			previous := q.enter(e.origin)
			if found, ok := q.lookUp(e.path); ok && len(found.fields) == 0 {
				it.source = found.column
			}
			q.leave(previous)
		}
		q.items = append(q.items, it)
	}
	if len(q.items) == 0 && (!q.keysFirst || len(q.GroupBy) == 0) {
		q.failf("the result has no columns")
	}
}

// knownName returns the name that an item has before it is bound, if any.
func (it *item) knownName() string {
	switch {
	case it.name != "":
		return it.name
	case it.source != nil:
		return it.source.name
	case it.form == columnForm:
		return it.path[len(it.path)-1].Text
	}
	return ""
}

// itemsNamed returns the positions of the items that have a name.
func (q *blockBinder) itemsNamed(name catalog.Name) []int {
	for i := len(q.byName.columns); i < len(q.items); i++ {
		q.byName.columns = append(q.byName.columns, binding{name: q.items[i].knownName()})
	}
	return q.byName.positions(name)
}

// itemAlias lets a clause use an item's name for the item's value.
func (q *blockBinder) itemAlias(c *clause) func(catalog.Name) algebra.Expr {
	return func(name catalog.Name) algebra.Expr {
		named := q.itemsNamed(name)
		if len(named) == 0 {
			return nil
		}
		if len(named) > 1 {
			q.failf("%q is ambiguous: two items have that name", name.Text)
		}
		it := q.items[named[0]]
		if it.value != nil && c == q.clause {
			return it.value
		}
		alias := c.alias
		c.alias = nil
		value := c.expr(it.Expr)
		c.alias = alias
		return value
	}
}

func (q *blockBinder) bindKeys() {
	g := q.grouping
	keys := q.GroupBy
	if q.GroupByAll {
		g.active = true
		for i, it := range q.items {
			if !q.holdsAggregate(it.Expr) {
				keys = append(slices.Clip(keys), Nth(i+1))
			}
		}
	}
	if len(keys) == 0 {
		return
	}
	var keyItems []item
	if !q.keysFirst {
		g.keys.alias = q.itemAlias(g.keys)
	}
	keys, window := q.takeWindow(keys)
	sets := q.product(keys, func(e Expr) *algebra.Column {
		it := &item{Expr: e}
		if i, ok := q.keyItem(e); ok {
			it = &q.items[i]
		}
		if key, isKey := it.value.(*algebra.Column); isKey {
			return key
		}
		key, isNew := g.addKey(q.shown(g.keys.expr(it.Expr)), it.name)
		it.value = key
		if isNew && q.keysFirst {
			if found, ok := q.lookUp(e.path); ok && len(found.fields) == 0 {
				it.source = found.column
			}
			keyItems = append(keyItems, *it)
		}
		return key
	})
	q.items = append(keyItems, q.items...)
	if q.DistinctSets {
		sets = distinctSets(sets)
	}
	if len(sets) > 1 {
		g.spec.Sets, g.spec.SetIndex = sets, q.ids.New("", "set", vector.Integer)
	}
	if window != nil {
		q.groupByWindow(window)
	}
}

// keyItem returns the item that a grouping key names, by its position or by a name that no column has.
func (q *blockBinder) keyItem(key Expr) (int, bool) {
	switch {
	case q.keysFirst:
	case key.form == positionForm:
		return q.position(key.node, len(q.items)), true
	case key.form == columnForm && len(key.path) == 1:
		if _, isColumn := q.lookUp(key.path); !isColumn {
			if named := q.itemsNamed(key.path[0]); len(named) == 1 {
				return named[0], true
			}
		}
	}
	return 0, false
}

func (q *blockBinder) holdsAggregate(e Expr) bool {
	n := q.node(e)
	defer q.leave(q.enter(n.origin))
	q.checkSize(n)
	return q.isAggregate(n.call) || n.call != nil && n.call.over != nil || slices.ContainsFunc(n.args, q.holdsAggregate)
}

func (q *blockBinder) bindItems() {
	q.output.columns = make([]binding, len(q.items))
	q.out.items = make([]algebra.Item, 0, len(q.items))
	for i := range q.items {
		it := &q.items[i]
		if it.value == nil {
			it.value = q.settle(q.shown(q.expr(it.Expr)))
		}
		column := binding{name: it.knownName(), untyped: q.argOf(it.value).IsUntyped() && q.conventions().Convert == nil}
		if column.name == "" {
			column.name = defaultName(it.value)
		}
		if it.source != nil && it.name == "" {
			column.from, column.also = it.source.from, it.source.also
			column.isSide = it.source.isSide && q.Items == nil && !q.keysFirst
			column.merged = column.isSide
		}
		column.col = q.out.add(q.binder, it.value, column.name, q.label, q.isLocal(it.value))
		q.output.columns[i] = column
	}
}
