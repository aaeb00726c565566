package relbuilder

import (
	"slices"
	"strings"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/catalog"
	"github.com/rellab-db/rellab/internal/logical"
	"github.com/rellab-db/rellab/vector"
)

// Tumble cuts a time into windows of one size that follow one another. Like the other windows of
// time it is a key of [Rel.Aggregate], which then yields window_start and window_end first, or the
// argument of [Rel.Windowed]. A length is an [Interval] or a time.Duration, and an offset moves all windows.
func Tumble(time, size Operand, offset ...Operand) Expr {
	return Call("tumble", append([]Operand{time, size}, offset...)...)
}

// Hop has windows of one size that start every slide, so a row may be in several, or in none.
func Hop(time, slide, size Operand, offset ...Operand) Expr {
	return Call("hop", append([]Operand{time, slide, size}, offset...)...)
}

// Cumulate has windows that start together every size, and end after one step, two steps, and so on.
func Cumulate(time, step, size Operand, offset ...Operand) Expr {
	return Call("cumulate", append([]Operand{time, step, size}, offset...)...)
}

// Session has a window for each run of rows that are at most a gap apart, and agree on the other keys.
func Session(time, gap Operand) Expr { return Call("session", time, gap) }

// Windowed pairs each row with each window that has it, as the table functions TUMBLE, HOP, CUMULATE
// and SESSION do. It adds window_start, window_end and window_time, which is a millisecond before
// the end, in place of any columns of those names. Only a [Session] has a partition.
func (r Rel) Windowed(window Expr, partition ...Expr) Rel {
	partition = slices.Clone(partition)
	return r.then("Windowed", func(b *binder, s setting, input *relation) *relation {
		c := b.clause("a window of time", &input.scope, s.outer)
		if n := b.node(window); !isWindowKey(n.call) {
			b.failf("the window must be a Tumble, Hop, Cumulate or Session")
		}
		spec := c.timeWindow(window.node, s.label)
		if len(partition) > 0 && spec.Kind != algebra.Session {
			b.failf("only a session has a partition")
		}
		for _, key := range partition {
			spec.Partition = append(spec.Partition, c.column(c.expr(key), ""))
		}
		kept := slices.DeleteFunc(input.columns, func(column binding) bool {
			return slices.ContainsFunc(spec.Added(), func(added *algebra.Column) bool { return catalog.Name{Text: added.Name}.Matches(column.name) })
		})
		plan := algebra.NewTimeWindow(spec, stack(input.plan, c.stages))
		return &relation{plan, scope{columns: append(kept, scopeOf(spec.Added(), nil).columns...)}}
	})
}

// windowForms has each kind of window by its name, with the lengths that it needs.
var windowForms = map[string]struct {
	kind    algebra.TimeWindowKind
	lengths []string
}{
	"tumble": {algebra.Tumble, []string{"size"}}, "hop": {algebra.Hop, []string{"slide", "size"}},
	"cumulate": {algebra.Cumulate, []string{"step", "size"}}, "session": {algebra.Session, []string{"gap"}},
}

func isWindowKey(f *call) bool { return f != nil && windowForms[f.name].lengths != nil }

// mostWindowsPerRow bounds the work for one row.
const mostWindowsPerRow = 100_000

// timeWindow binds a call of TUMBLE or one of its kin.
func (c *clause) timeWindow(n *node, label string) algebra.TimeWindowSpec {
	defer c.leave(c.enter(n.origin))
	time, spec := c.windowArguments(n.call.name, n.call.args)
	spec.Time = c.column(time, "")
	spec.Start, spec.End = c.ids.New(label, "window_start", time.Type()), c.ids.New(label, "window_end", time.Type())
	spec.Last = c.ids.New(label, "window_time", time.Type())
	return spec
}

// windowArguments returns the time, and a window that has only its kind and lengths.
func (c *clause) windowArguments(name string, args []Expr) (algebra.Expr, algebra.TimeWindowSpec) {
	form, title := windowForms[name], strings.ToUpper(name)
	spec, needed := algebra.TimeWindowSpec{Kind: form.kind}, 1+len(form.lengths)
	if len(args) != needed && (len(args) != needed+1 || form.kind == algebra.Session) {
		c.failf("%s takes (time, %s)", title, strings.Join(form.lengths, ", "))
	}
	time := c.expr(args[0])
	if !time.Type().IsTimestamp() {
		time = c.typed(args[0], vector.Timestamp, "the time of "+title)
	} else if form.kind != algebra.Session {
		// Windows begin and end on whole microseconds, so those decide which windows a time is in.
		time = c.wholeMicros(time)
	}
	for i, role := range form.lengths {
		role = "the " + role + " of " + title
		spec.Size = c.micros(c.constant(args[1+i], vector.Interval, role), role)
		if spec.Size <= 0 {
			c.failf("%s must be positive", role)
		}
		if i == 0 && form.kind != algebra.Session {
			spec.Step = spec.Size
		}
	}
	if len(args) > needed { // Calcite aligns windows by a time of day.
		role := "the offset of " + title
		if offset := c.fold(c.expr(args[needed]), role); offset.Type == vector.Time && !offset.IsNull() {
			spec.Offset = offset.Int()
		} else {
			spec.Offset = c.micros(c.constant(args[needed], vector.Interval, role), role)
		}
	}
	switch {
	case form.kind == algebra.Cumulate && spec.Size%spec.Step != 0:
		c.failf("the size of CUMULATE must be a whole number of steps")
	case spec.MostPerRow() > mostWindowsPerRow:
		c.failf("%s would put each row in %d windows, and the limit is %d", title, spec.MostPerRow(), mostWindowsPerRow)
	}
	return time, spec
}

// wholeMicros rounds a timestamp in nanoseconds down to one in microseconds, and returns any other value as it is.
func (b *binder) wholeMicros(time algebra.Expr) algebra.Expr {
	if t := time.Type(); !t.IsTimestamp() || !t.HasNanos() {
		return time
	}
	return b.apply("date_trunc", &algebra.Literal{Value: vector.TextValue("microsecond")}, time)
}

func (b *binder) micros(length vector.Value, role string) int64 {
	micros, ok := logical.Micros(length)
	if !ok {
		b.failf("%s must be an interval of days or less, in whole microseconds, up to a thousand years; for months, group by date_trunc", role)
	}
	return micros
}

// groupWindow is the window of time that a block groups by, and its arguments as they were bound.
type groupWindow struct {
	algebra.TimeWindowSpec
	time algebra.Expr
}

// takeWindow returns the keys without the window of time among them, and that window or nil.
func (q *blockBinder) takeWindow(keys []Expr) (others []Expr, window *node) {
	for _, key := range keys {
		switch {
		case key.node == nil || !isWindowKey(key.call) || q.functions.Scalars.Has(key.call.name):
			others = append(others, key)
		case window != nil:
			q.enter(key.origin)
			q.failf("rows can be grouped by only one window of time")
		default:
			window = key.node
		}
	}
	return others, window
}

// groupByWindow adds a window's start and end to the keys, once the others are bound.
func (q *blockBinder) groupByWindow(n *node) {
	g := q.grouping
	spec := g.keys.timeWindow(n, "")
	if spec.Kind == algebra.Session {
		spec.Partition = slices.Clone(g.spec.Keys)
		if g.spec.Sets != nil {
			q.failf("SESSION is not supported beside grouping sets")
		}
	}
	time, _ := g.keys.windowArguments(n.call.name, n.call.args)
	g.window = &groupWindow{spec, time}
	g.keys.stages = append(g.keys.stages, &stage{
		defines: algebra.SetOf(spec.Added()...),
		expand:  func(input algebra.Rel) algebra.Rel { return algebra.NewTimeWindow(spec, input) },
	})
	g.addCommonKey(spec.Start)
	g.addCommonKey(spec.End)
	if q.keysFirst {
		q.items = append([]item{{Expr: Col(spec.Start.Name), value: spec.Start}, {Expr: Col(spec.End.Name), value: spec.End}}, q.items...)
	}
}

// addCommonKey groups by a column in every grouping set.
func (g *grouping) addCommonKey(c *algebra.Column) {
	g.addKey(c, "")
	for i, set := range g.spec.Sets {
		g.spec.Sets[i] = set.With(c.ID)
	}
}

// isWindowCall reports whether a call is of TUMBLE, TUMBLE_START or one of their kin.
func (c *clause) isWindowCall(f *call) bool {
	name, part, _ := strings.Cut(f.name, "_")
	return (part == "" || part == "start" || part == "end" || part == "rowtime") && windowForms[name].lengths != nil && !c.functions.Scalars.Has(f.name)
}

// windowPart binds TUMBLE_START, TUMBLE_END, TUMBLE_ROWTIME and their kin.
func (c *clause) windowPart(f *call) algebra.Expr {
	name, part, _ := strings.Cut(f.name, "_")
	title, g := strings.ToUpper(name), c.grouping
	if part == "" {
		c.failf("%[1]s can only be a whole key of GROUP BY, or a table function; for its times use %[1]s_START and %[1]s_END", title)
	}
	if g != nil && g.window != nil {
		time, spec := g.keys.windowArguments(name, f.args)
		if w := g.window; algebra.Equal(time, w.time) && spec.Kind == w.Kind && spec.Step == w.Step && spec.Size == w.Size && spec.Offset == w.Offset {
			column := map[string]*algebra.Column{"start": w.Start, "end": w.End, "rowtime": w.Last}[part]
			g.addCommonKey(column)
			return column
		}
	}
	c.failf("%s needs GROUP BY %s with the same arguments", strings.ToUpper(f.name), title)
	return nil
}

// CeilTo is SQL's CEIL(e TO unit): the first moment from e on at which an "hour", a "day" or another unit starts.
func (e Expr) CeilTo(unit string) Expr {
	return newExpr(otherForm, func(c *clause, n *node) algebra.Expr {
		moment, tick := c.expr(n.args[0]), vector.Duration{Micros: 1}
		if moment.Type().HasNanos() {
			tick = vector.Duration{Nanos: 1}
		}
		before := c.apply("-", moment, &algebra.Literal{Value: vector.IntervalValue(tick)})
		return c.apply("+", c.apply("date_trunc", c.expr(n.args[1]), before), c.expr(n.args[2]))
	}, e, Lit(unit), Interval(1, unit))
}
