package export

import (
	"errors"
	"slices"
	"strings"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/vector"
)

// windowNames are those that the builder gives to the columns of a window of time, in place of any others that have them.
var windowNames = []string{"window_start", "window_end", "window_time"}

func (w *walker) timeWindow(t *algebra.TimeWindow) written {
	input := w.relation(t.Input)
	input = w.relabelled(input, t.Input.Props().Output, func(c *algebra.Column) string {
		if slices.Contains(windowNames, strings.ToLower(w.of[c].name)) {
			return unique(w.uses, w.of[c].name)
		}
		return w.of[c].name
	})
	lengths := []int64{t.Size}
	if t.Kind == algebra.Hop || t.Kind == algebra.Cumulate {
		lengths = []int64{t.Step, t.Size}
	}
	if t.Offset != 0 {
		lengths = append(lengths, t.Offset)
	}
	args := []string{w.value(t.Time)}
	for _, micros := range lengths {
		args = append(args, w.constantValue(vector.IntervalValue(vector.Duration{Micros: micros}), true))
	}
	text := w.windowed(w.function(strings.ToLower(t.Kind.String()), args), w.values(algebra.Exprs(t.Partition)), input.text)
	for i, c := range t.Added() {
		w.of[c] = label{name: windowNames[i]}
	}
	output := t.Props().Output
	return w.relabelled(exactIf(input.columns != nil, text, output), output, func(c *algebra.Column) string {
		if slices.Contains(t.Added(), c) {
			return unique(w.uses, w.of[c].name)
		}
		return w.of[c].name
	})
}

// relabelled gives columns other names by a projection, unless each is to keep its own.
func (w *walker) relabelled(r written, columns []*algebra.Column, nameOf func(*algebra.Column) string) written {
	items, renames := w.values(algebra.Exprs(columns)), false
	for i, c := range columns {
		if name := nameOf(c); name != w.of[c].name {
			items[i], w.of[c], renames = w.named(items[i], name), label{name: name}, true
		}
	}
	if !renames {
		return r
	}
	return written{w.project(items, r.text), columns}
}

// versionJoin writes the versions as a whole table, whose declaration says what they are versions of.
func (w *walker) versionJoin(j *algebra.VersionJoin) written {
	left, right := w.relation(j.Left), j.Right
	if stream, ok := right.(*algebra.Watermark); ok {
		right = stream.Input
	}
	scan, ok := right.(*algebra.Scan)
	if !ok {
		w.err = errors.New("versions that are not read straight from a table have no notation; the stage logical has them so")
		return written{}
	}
	versions := w.wholeTable(scan)
	text := w.joinAsOf(j.Kind, w.value(j.At), w.value(algebra.And(j.On...)), left.text, versions.text)
	return written{text: text}
}
