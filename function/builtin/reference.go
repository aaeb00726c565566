package builtin

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/rellab-db/rellab/function"
)

// Reference returns the documentation of a registry's functions, as Markdown: a table for each topic.
func Reference(r *function.Registry) string {
	entries := slices.Concat(entriesOf(&r.Scalars), entriesOf(&r.Aggregates), entriesOf(&r.Windows), entriesOf(&r.Tables))
	slices.SortStableFunc(entries, func(a, b entry) int { return cmp.Compare(a.topic, b.topic) })
	var page strings.Builder
	for i, e := range entries {
		if i == 0 || e.topic != entries[i-1].topic {
			fmt.Fprintf(&page, "\n## %s\n\n| Name | Takes and gives | Meaning |\n| --- | --- | --- |\n", e.topic)
		}
		cells := []string{"`" + strings.Join(e.names, "`, `") + "`", "`" + strings.Join(e.usages, "`, `") + "`", e.doc}
		for _, cell := range cells {
			page.WriteString("| " + strings.ReplaceAll(cell, "|", `\|`) + " ")
		}
		page.WriteString("|\n")
	}
	return page.String()
}

// entry is the overloads that share their names and their description.
type entry struct {
	topic, doc    string
	names, usages []string
}

func entriesOf[F function.Bound](family *function.Family[F]) []entry {
	var entries []entry
	for _, name := range family.Names() {
		for _, d := range family.Overloads(name) {
			// Each function of times has a twin in nanoseconds, which the reference does not list again.
			if !strings.EqualFold(d.Names[0], name) || strings.Contains(d.Usage, "(9)") {
				continue
			}
			i := slices.IndexFunc(entries, func(e entry) bool { return e.doc == d.Doc && slices.Equal(e.names, d.Names) })
			if i < 0 {
				i, entries = len(entries), append(entries, entry{topic: d.Topic, doc: d.Doc, names: d.Names})
			}
			entries[i].usages = append(entries[i].usages, d.Usage)
		}
	}
	return entries
}
