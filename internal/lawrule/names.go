package lawrule

import (
	"slices"
	"strings"

	. "github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/internal/slice"
)

// These functions name the parts of a plan as a student would.

func quoted(e Expr) string {
	const longest = 120
	if text := []rune(e.String()); len(text) > longest {
		return "`" + string(text[:longest]) + "…`"
	}
	return "`" + e.String() + "`"
}

// nameOf names a relation by its tables.
func nameOf(r Rel) string {
	var tables []string
	Walk(r, func(leaf Rel) {
		name := ""
		switch leaf := leaf.(type) {
		case *Scan:
			name = leaf.Table.Name
			if leaf.Alias != "" && leaf.Alias != name {
				name += " " + leaf.Alias
			}
		case *SharedScan:
			name = leaf.Shared.Name
		}
		if name != "" && !slices.Contains(tables, name) {
			tables = append(tables, name)
		}
	})
	switch len(tables) {
	case 0:
		return "the " + nameOfOperator(r)
	case 1:
		return tables[0]
	}
	return "(" + strings.Join(firstFew(tables), ", ") + ")"
}

func nameOfColumns(columns []*Column) string {
	return "`" + strings.Join(firstFew(slice.Map(columns, (*Column).String)), ", ") + "`"
}

func firstFew(words []string) []string {
	const few = 6
	if len(words) > few {
		return append(words[:few], "…")
	}
	return words
}

func nameOfOperator(r Rel) string {
	switch r := r.(type) {
	case *Scan:
		return "table"
	case *Values:
		return "list of values"
	case *Filter:
		return "selection"
	case *Project:
		return "projection"
	case *Join:
		if r.Kind == InnerJoin && len(r.On) == 0 {
			return "product"
		} else if r.Kind > InnerJoin && r.Kind <= FullJoin {
			return strings.ToUpper(r.Kind.String()) + " JOIN"
		}
		return strings.ToLower(r.Kind.String()) + " join"
	case *Aggregate:
		if r.IsDistinct() {
			return "DISTINCT"
		}
		return "aggregation"
	case *SetOp:
		if r.All {
			return strings.ToUpper(r.Kind.String()) + " ALL"
		}
		return strings.ToUpper(r.Kind.String())
	case *Sort:
		if r.Cuts() {
			return "limit"
		}
	}
	op, _ := r.Describe(new(Names))
	return strings.ToLower(op)
}

func withArticle(noun string) string {
	if strings.ContainsAny(noun[:1], "aeioAEIO") {
		return "an " + noun
	}
	return "a " + noun
}

// alternatives returns "a, b or c" for the forms that a law has.
func alternatives(words []string) string {
	const most = 4
	if len(words) > most {
		words = append(words[:most-1], "another of its forms")
	}
	if last := len(words) - 1; last > 0 {
		return strings.Join(words[:last], ", ") + " or " + words[last]
	}
	return words[0]
}
