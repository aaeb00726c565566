package export

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/vector"
)

// Go returns a program whose function plan builds a plan. It runs that on the data that its arguments name.
func Go(plan algebra.Rel) (string, error) {
	n := new(golang)
	w := newWalker(n, plan, View{})
	query := w.query(plan)
	if w.err != nil {
		return "", w.err
	}
	var more string
	if n.usesTypes {
		more = "\n\t" + `"github.com/rellab-db/rellab/vector"`
	}
	return fmt.Sprintf(program, more, tabbed(strings.Join(w.assignments, "")+"return "+query)), nil
}

// tabbed indents each line but the first. The text is laid out as gofmt would, since go/format adds 600 kB to every program.
func tabbed(text string) string { return strings.ReplaceAll(text, "\n", "\n\t") }

const program = `package main

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/rellab-db/rellab"
	rb "github.com/rellab-db/rellab/relbuilder"%s
)

func plan(b *rb.Builder) rb.Rel {
	%s
}

func main() {
	db, err := rellab.Open(os.Args[1:]...)
	if err != nil {
		log.Fatal(err)
	}
	records, err := db.Run(context.Background(), plan(db.Builder()))
	if err != nil {
		log.Fatal(err)
	}
	defer records.Release()
	for records.Next() {
		fmt.Println(records.Record())
	}
	if err := records.Err(); err != nil {
		log.Print(err)
	}
}
`

// golang is the notation of the builder.
type golang struct {
	usesTypes bool
	variables []string
}

func invoke(function string, args ...string) string { return function + "(" + commas(args) + ")" }

func chain(input, method string, args ...string) string {
	return input + tabbed(".\n"+invoke(method, args...))
}

// goName returns a name as catalog.ParseName reads it, in a Go string.
func goName(parts ...string) string {
	parts = slices.DeleteFunc(slices.Clone(parts), func(part string) bool { return part == "" })
	for i, part := range parts {
		if !plainName.MatchString(part) {
			parts[i] = `"` + strings.ReplaceAll(part, `"`, `""`) + `"`
		}
	}
	return strconv.Quote(strings.Join(parts, "."))
}

func (g *golang) table(place algebra.Place) string {
	if place.File != "" {
		return invoke("b.ScanFile", strconv.Quote(place.File))
	}
	return invoke("b.Scan", goName(place.Path...))
}

func (g *golang) assign(name, relation string) string {
	return g.reference(name) + " := " + chain(relation, "Shared", strconv.Quote(name)) + "\n"
}

func (g *golang) reference(name string) string {
	if !slices.Contains(g.variables, name) {
		g.variables = append(g.variables, name)
	}
	return fmt.Sprint("relation", slices.Index(g.variables, name)+1)
}

func (g *golang) inline(columns []vector.Field, rows [][]algebra.Expr, write func(algebra.Expr) string) string {
	if columns == nil {
		return "b.Unit()"
	}
	var names, fields, tuples []string
	for _, c := range columns {
		names, fields = append(names, c.Name), append(fields, g.null(c.Type))
	}
	for _, row := range rows {
		var cells []string
		for _, e := range row {
			cells = append(cells, write(e))
		}
		tuples = append(tuples, invoke("rb.Row", cells...))
	}
	if len(rows) == 0 {
		return g.renameAll(names, invoke("b.Values", invoke("rb.Row", fields...))+".Limit(0)")
	}
	return g.renameAll(names, invoke("b.Values", tuples...))
}

func (g *golang) tableFunction(name string, args []string, numbered bool) string {
	method := "b.TableFunction"
	if numbered {
		method += "WithOrdinality"
	}
	return invoke(method, append([]string{strconv.Quote(name)}, args...)...)
}

func (g *golang) alias(name, input string) string {
	return input + "." + invoke("As", strconv.Quote(name))
}

func (g *golang) renameAll(names []string, input string) string {
	args := []string{`""`}
	for _, name := range names {
		args = append(args, strconv.Quote(name))
	}
	return input + "." + invoke("As", args...)
}

func (g *golang) filter(condition, input string) string { return chain(input, "Filter", condition) }

func (g *golang) project(items []string, input string) string {
	return chain(input, "Project", items...)
}

func (g *golang) distinct(input string) string { return chain(input, "Distinct") }

func (g *golang) group(keys []string, sets [][]string, results []string, input string) string {
	if sets != nil {
		for _, set := range sets {
			keys = append(keys, invoke("rb.Row", set...))
		}
		keys = []string{invoke("rb.GroupingSets", keys...)}
	}
	return chain(input, "Aggregate", append([]string{"[]rb.Expr{" + commas(keys) + "}"}, results...)...)
}

func (g *golang) sort(keys []string, offset, limit int64, input string) string {
	if offset == 0 && limit == algebra.NoLimit {
		return chain(input, "Sort", keys...)
	}
	return chain(input, "SortLimit", append([]string{fmt.Sprint(offset), fmt.Sprint(limit)}, keys...)...)
}

func (g *golang) sample(percent float64, seed uint64, input string) string {
	return chain(input, "Sample", fmt.Sprint(percent), fmt.Sprintf("uint64(%d)", seed))
}

func (g *golang) lateral(input string) string { return chain(input, "Lateral") }

func (g *golang) stream(input string) string { return chain(input, "Stream") }

func (g *golang) windowed(window string, partition []string, input string) string {
	return chain(input, "Windowed", append([]string{window}, partition...)...)
}

func (g *golang) joinAsOf(kind algebra.JoinKind, time, on, left, right string) string {
	return chain(left, "JoinAsOf", "rb."+kind.String(), right, time, on)
}

func (g *golang) join(kind algebra.JoinKind, on, left, right string) string {
	if on == "" && kind == algebra.InnerJoin {
		return chain(left, "Cross", right)
	}
	return chain(left, "Join", "rb."+kind.String(), right, on)
}

func (g *golang) markJoin(mark, test, on, left, right string) string {
	if on == "" {
		on = "rb.Lit(true)"
	}
	return chain(left, "MarkJoin", strconv.Quote(mark), right, on, test)
}

func (g *golang) setOperation(kind algebra.SetKind, operands []string) string {
	text := operands[0]
	for _, other := range operands[1:] {
		text = chain(text, kind.String()+"All", other)
	}
	return text
}

func (g *golang) divide(dividend, divisor string) string { return chain(dividend, "Divide", divisor) }

func (g *golang) recursion(name string, all bool, seed, step string) string {
	method := "Recursive"
	if all {
		method += "All"
	}
	return chain(seed, method, strconv.Quote(name), "func("+g.reference(name)+" rb.Rel) rb.Rel {"+tabbed("\nreturn "+step)+"\n}")
}
