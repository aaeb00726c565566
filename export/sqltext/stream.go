package sqltext

import (
	"fmt"
	"slices"
	"strings"

	. "github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/catalog"
	"github.com/rellab-db/rellab/function"
	"github.com/rellab-db/rellab/function/builtin"
	"github.com/rellab-db/rellab/internal/slice"
	"github.com/rellab-db/rellab/vector"
)

// overTime writes the operators that have to do with time, and returns nil for any other. Flink takes
// its watermarks from its own tables. The other engines get the query's meaning over tables.
func (w *writer) overTime(r Rel, needed ColSet) *block {
	switch r := r.(type) {
	case *Watermark:
		return w.relation(r.Input, needed)
	case *Timed:
		if over, ok := r.Op.(*Window); ok && w.is(flink) && losesTime(over.Input) && !SetOf(over.Partition...).Has(r.By[0].ID) {
			w.refuse("OVER in the order of time, after a join to a table")
		}
		return w.relation(r.Op, needed)
	case *VersionJoin:
		if w.is(flink) && r.Props().Streams {
			return w.temporalJoin(r, needed)
		}
		return w.relation(r.Expanded, needed)
	case *TimeWindow:
		switch {
		case !w.is(flink):
			return w.relation(w.withoutWindow(r), needed)
		case losesTime(r.Input):
			return w.relation(w.beforeJoins(r.TimeWindowSpec, r.Input), needed)
		}
		return w.windowFunction(r, needed)
	}
	return nil
}

// losesTime reports whether r joins a stream to a table. To Flink the stream's time is then a plain value.
func losesTime(r Rel) bool {
	return r.Props().Streams && (Is[*Join](r) || slices.ContainsFunc(r.Inputs(), losesTime))
}

// beforeJoins returns r in its windows, which are assigned before the stream is joined to any table.
func (w *writer) beforeJoins(spec TimeWindowSpec, r Rel) Rel {
	if !losesTime(r) {
		return NewTimeWindow(spec, r)
	}
	lowered := func(input Rel) Rel {
		if input.Props().Cols.Has(spec.Time.ID) {
			return w.beforeJoins(spec, input)
		}
		return input
	}
	switch p, isProject := r.(*Project); {
	case spec.Kind == Session:
	case Is[*Filter](r) || Is[*Join](r):
		return MapInputs(r, lowered)
	case isProject:
		if time, ok := p.Definitions()(spec.Time).(*Column); ok {
			spec.Time = time
			return NewProject(lowered(p.Input), append(Pass(spec.Added()), p.Items...))
		}
	}
	w.refuse("this %s window after a join to a table", strings.ToUpper(spec.Kind.String()))
	return r
}

// scanUnder returns the scan that r is, perhaps as a stream, or nil.
func scanUnder(r Rel) *Scan {
	if watermark, ok := r.(*Watermark); ok {
		r = watermark.Input
	}
	scan, _ := r.(*Scan)
	return scan
}

// windowFunction writes one of Flink's windowing table functions.
func (w *writer) windowFunction(r *TimeWindow, needed ColSet) *block {
	b, names := w.input(r, needed).unordered(), make(nameSet)
	added := []string{names.fresh("window_start"), names.fresh("window_end"), names.fresh("window_time")}
	labels, items := make(map[ID]string), w.valuesOf(Exprs(b.columns))
	var list []string
	for i, c := range b.columns {
		labels[c.ID] = names.fresh(label(c.Name, items[i]))
		list = append(list, labels[c.ID])
	}
	var data string
	if scan := scanUnder(r.Input); scan != nil && !slices.ContainsFunc(scan.Table.Columns, func(c catalog.Column) bool { return slices.Contains(added, c.Name) }) {
		data = "TABLE " + slice.Join(w.pathOf(scan), ".", w.name)
	} else { // Flink 2.1 cannot partition a subquery here, and of a union it reads only the first branch.
		table := w.name(w.ctes.names.fresh("events"))
		data, w.ctes.definitions = "TABLE "+table, append(w.ctes.definitions, table+" AS "+enclosed(query{b, items}.text(w, list)))
	}
	name := func(c *Column) string { return w.name(labels[c.ID]) }
	if len(r.Partition) > 0 {
		data += " PARTITION BY (" + slice.Join(r.Partition, ", ", name) + ")"
	}
	lengths := []int64{r.Size}
	if r.Kind == Hop || r.Kind == Cumulate {
		lengths = []int64{r.Step, r.Size}
	}
	if r.Offset != 0 {
		if r.Props().Streams && r.Offset%r.Step != 0 { // Flink 2.1 then closes windows before it has added all their rows.
			w.refuse("a window of a stream with an offset")
		}
		lengths = append(lengths, r.Offset)
	}
	s := w.newSource("w")
	s.text = fmt.Sprintf("TABLE(%s(%s, DESCRIPTOR(%s), %s)) AS %s", strings.ToUpper(r.Kind.String()), data, name(r.Time),
		slice.Join(lengths, ", ", func(micros int64) string { return w.interval(vector.Duration{Micros: micros}) }), s.alias)
	for i, c := range r.Added() {
		labels[c.ID] = added[i]
	}
	for id, text := range labels {
		w.values[id] = w.columnOf(s, text)
	}
	return &block{from: []*source{s}}
}

// temporalJoin writes FOR SYSTEM_TIME AS OF. Flink's table must have the key of the versions as its primary key.
func (w *writer) temporalJoin(j *VersionJoin, needed ColSet) *block {
	read, scan := needed.Union(j.Props().Uses), scanUnder(j.Right)
	left := w.relation(j.Left, read).unordered()
	if !left.isOpen() || len(left.from) != 1 || w.values[j.At.ID].level != levelColumn {
		left = w.derive(left)
	}
	if scan == nil {
		w.refuse("FOR SYSTEM_TIME AS OF over anything but a table")
		return left
	}
	s := w.scan(scan).from[0]
	s.text = fmt.Sprintf("%s FOR SYSTEM_TIME AS OF %s AS %s", slice.Join(w.pathOf(scan), ".", w.name), w.values[j.At.ID].text, s.alias)
	left.from = append(left.from, s)
	if j.Kind == LeftJoin {
		s.padded, s.on = true, w.conjoin(nil, j.On)
	} else {
		left.where = w.conjoin(left.where, j.On)
	}
	return left
}

// withoutWindow pairs each row with the distances from its first window's end to the ends of the others.
func (w *writer) withoutWindow(r *TimeWindow) Rel {
	const mostListed = 1000
	if r.Kind == Session || r.MostPerRow() > mostListed || w.is(sqlite) {
		w.refuse("this %s window", strings.ToUpper(r.Kind.String()))
		return r.Input
	}
	call := func(name string, args ...Expr) Expr {
		types := make([]vector.Type, len(args))
		for i, arg := range args {
			types[i] = arg.Type()
		}
		fn, _ := builtin.Registry().Scalars.Resolve(name, function.Args(types...)) // These calls all exist.
		return NewCall(fn, args...)
	}
	bin := func(length, origin int64) Expr {
		return call("date_bin", Length(length), r.Time, &Literal{Value: vector.IntValue(r.Time.Type(), origin%length)})
	}
	start := bin(r.Size, r.Offset)
	end, rows := call("+", start, Length(r.Size)), Where(r.Input, Conjuncts{IsNotNull(r.Time)})
	if r.Kind != Tumble {
		distance, values := w.ids.New("", "distance", vector.Interval), make([][]Expr, r.MostPerRow())
		for i := range values {
			values[i] = []Expr{Length(int64(i+1) * r.Step)}
		}
		end = call("+", bin(r.Step, r.Offset+r.Size), distance)
		inside := Compare(function.OpLe, end, call("+", start, Length(r.Size)))
		if r.Kind == Hop {
			start = call("-", end, Length(r.Size))
			inside = Compare(function.OpLe, start, r.Time)
		}
		rows = Where(Product(r.Input, NewValues([]*Column{distance}, values)), Conjuncts{inside})
		w.oneTable = false
	}
	return Extend(rows, Item{Col: r.Start, Expr: start}, Item{Col: r.End, Expr: end}, Item{Col: r.Last, Expr: call("-", end, Length(Millisecond))})
}
