package sqlgen

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rellab-db/rellab/internal/slice"
	"github.com/rellab-db/rellab/vector"
)

// typedGenerator makes one query on tables of extremes. Its queries mix the types of a family wherever SQL
// lets them meet, take time in proportion to the tables, and yield few rows.
type typedGenerator struct {
	*choices
	tables []*typedTable
	// types are those that literals may have.
	types []vector.Type
	// holds tells whether a literal may have some value.
	holds   func(vector.Type, string) bool
	aliases int
}

// term is an expression. Its cells are values that it may have, for literals that will meet it.
type term struct {
	sql    string
	t      vector.Type
	cells  []string
	unique bool
}

// sameFamily reports whether values of two types can be compared.
func sameFamily(a, b vector.Type) bool {
	isMoment := func(t vector.Type) bool { return t == vector.Date || t.IsTimestamp() }
	return a == b || a.IsNumeric() && b.IsNumeric() || isMoment(a) && isMoment(b)
}

// unifiable reports whether engines agree on the type that holds values of both types. They do not for a REAL and an exact number.
func unifiable(a, b vector.Type) bool {
	return sameFamily(a, b) && (a != vector.Real && b != vector.Real || a.IsFloat() && b.IsFloat())
}

func (g *typedGenerator) query() string {
	from, row := g.from()
	from += g.where(row)
	id := term{sql: row[0].sql, t: vector.Integer}
	switch g.below(10) {
	case 0, 1, 2:
		return g.summary(from, id, g.value(row), g.value(row))
	case 3, 4:
		return g.grouped(from, row)
	case 5:
		return g.top(from, g.value(row), g.value(row), id)
	case 6:
		return g.summary(from, id, g.window(row))
	case 7:
		return g.setOperation(from, row)
	case 8:
		ranked := fmt.Sprintf("(%s) r WHERE c3 <= 2", selection(from, id, g.value(row), g.rank(row)))
		return g.summary(ranked, term{sql: "c1", t: vector.Integer}, term{sql: "c3", t: vector.BigInt})
	}
	return selection(from, g.aggregate(row), g.aggregate(row), g.aggregate(row))
}

func selection(from string, items ...term) string {
	list := make([]string, len(items))
	for i, item := range items {
		list[i] = fmt.Sprintf("%s AS c%d", item.sql, i+1)
	}
	return "SELECT " + strings.Join(list, ", ") + " FROM " + from
}

// summary returns a query of a few rows that depend on each row of a large result. The first item is a whole number.
func (g *typedGenerator) summary(from string, items ...term) string {
	if g.oneIn(4) {
		return g.top(from, items...)
	}
	return summarized(selection(from, items...), items...)
}

func summarized(query string, items ...term) string {
	results := []string{"c1 % 5", "count(*)"}
	for i, item := range items {
		name := fmt.Sprint("c", i+1)
		results = append(results, "count("+name+")")
		switch {
		case item.t == vector.Boolean:
			results = append(results, "sum(c1 % 1009) FILTER (WHERE "+name+")")
		case item.t.IsExact():
			results = append(results, "sum("+name+" % 1009)")
			fallthrough
		default:
			results = append(results, "min("+name+")", "max("+name+")")
		}
	}
	return fmt.Sprintf("SELECT %s FROM (%s) s GROUP BY 1", strings.Join(results, ", "), query)
}

// top sorts by every item, so that only equal rows tie.
func (g *typedGenerator) top(from string, items ...term) string {
	keys := make([]string, len(items))
	for i := range keys {
		keys[i] = fmt.Sprint(i+1, g.direction())
	}
	return selection(from, items...) + " ORDER BY " + strings.Join(keys, ", ") + pick(g.choices, " LIMIT 1", " LIMIT 20", " LIMIT 20 OFFSET 5", " LIMIT 10 OFFSET 4500")
}

func (g *typedGenerator) direction() string {
	return pick(g.choices, " NULLS LAST", " DESC NULLS FIRST", " NULLS FIRST", " DESC NULLS LAST")
}

func (g *typedGenerator) table() (string, []term) {
	t := pick(g.choices, g.tables...)
	g.aliases++
	alias := fmt.Sprint("x", g.aliases)
	return t.name + " " + alias, slice.Map(t.columns, func(c typedColumn) term { return term{alias + "." + c.name, c.t, c.cells, c.unique} })
}

// from returns a table, or a join in which a row finds few partners. The first term is the id of a table.
func (g *typedGenerator) from() (string, []term) {
	from, row := g.table()
	for joins := 0; joins < 2 && g.oneIn(3); joins++ {
		right, others := g.table()
		key := pick(g.choices, others...)
		left, found := g.among(row, key.t, sameFamily)
		if !found {
			break
		}
		kind, on := pick(g.choices, "JOIN", "JOIN", "LEFT JOIN", "RIGHT JOIN", "FULL JOIN"), "="
		g.aliases++
		alias := fmt.Sprint("x", g.aliases)
		switch {
		case g.oneIn(5):
			kind, on = pick(g.choices, "JOIN", "LEFT JOIN"), pick(g.choices, "<", "<=", ">", ">=", "IS NOT DISTINCT FROM")
			right = fmt.Sprintf("(SELECT DISTINCT %s AS k FROM %s ORDER BY 1%s LIMIT 3) %s", key.sql, right+g.where(others), g.direction(), alias)
			key.sql = alias + ".k"
			others = []term{key}
		case !key.unique:
			right = fmt.Sprintf("(SELECT %s AS k, count(*) AS n FROM %s GROUP BY 1) %s", key.sql, right+g.where(others), alias)
			key.sql = alias + ".k"
			others = []term{key, {sql: alias + ".n", t: vector.BigInt}}
		}
		from += fmt.Sprintf(" %s %s ON %s %s %s", kind, right, left.sql, on, key.sql)
		if g.oneIn(4) {
			from += " AND " + g.comparison(slices.Concat(row, others))
		}
		row = append(row, others...)
	}
	return from, row
}

// among picks one of the terms whose types suit t, if there is any.
func (g *typedGenerator) among(row []term, t vector.Type, suits func(a, b vector.Type) bool) (term, bool) {
	row = slices.DeleteFunc(slices.Clone(row), func(other term) bool { return !suits(other.t, t) })
	if len(row) == 0 {
		return term{}, false
	}
	return row[len(row)-1-g.below(len(row))], true
}

// partner returns a column or a literal to go with x.
func (g *typedGenerator) partner(x term, row []term, suits func(a, b vector.Type) bool) term {
	if other, found := g.among(row, x.t, suits); found && g.oneIn(3) {
		return other
	}
	return g.literal(x, suits)
}

// literal returns a value of x, or an ordinary or extreme one of any type that suits it.
func (g *typedGenerator) literal(x term, suits func(a, b vector.Type) bool) term {
	t := x.t
	var text string
	if len(x.cells) > 0 && !g.oneIn(3) {
		text = x.cells[g.below(len(x.cells))]
	}
	if text == "" || text == null {
		t = pick(g.choices, slices.DeleteFunc(append([]vector.Type{x.t}, g.types...), func(other vector.Type) bool { return !suits(other, x.t) })...)
		text = pick(g.choices, extremesOf(t)...)
		if g.oneIn(2) || !g.holds(t, text) {
			text = ordinary(t, g.below(12), g.oneIn(2))
		}
	}
	quoted := "'" + strings.ReplaceAll(text, "'", "''") + "'"
	switch {
	case t.IsExact() || t == vector.Boolean:
		return term{sql: "(" + text + ")", t: t}
	case t == vector.Text:
		return term{sql: quoted, t: t}
	case t == vector.Double:
		return term{sql: quoted + "::FLOAT8", t: t}
	}
	return term{sql: quoted + "::" + t.String(), t: t}
}

func (g *typedGenerator) where(row []term) string {
	if g.oneIn(3) {
		return ""
	}
	condition := g.predicate(row, 2)
	for g.oneIn(4) {
		condition += " AND " + g.predicate(row, 1)
	}
	return " WHERE " + condition
}

func (g *typedGenerator) predicate(row []term, depth int) string {
	switch choice := g.below(10); {
	case depth > 0 && choice == 9:
		return g.quantified(pick(g.choices, row...))
	case depth > 0 && choice == 8:
		return "NOT (" + g.predicate(row, depth-1) + ")"
	case depth > 0 && choice >= 6:
		return "(" + g.predicate(row, depth-1) + pick(g.choices, " OR ", " OR ", " AND ") + g.predicate(row, depth-1) + ")"
	}
	return g.comparison(row)
}

func (g *typedGenerator) comparison(row []term) string {
	x := pick(g.choices, row...)
	if g.oneIn(6) {
		x = g.mixture(x, row)
	}
	other := func() string { return g.partner(x, row, sameFamily).sql }
	switch g.below(10) {
	case 4, 5:
		// In a list, engines convert the values to one type, so it has no float beside an exact number.
		sameSort := func(a, b vector.Type) bool { return sameFamily(a, b) && a.IsFloat() == b.IsFloat() }
		list := make([]string, pick(g.choices, 1, 2, 3, 5, 40))
		for i := range list {
			list[i] = g.literal(x, sameSort).sql
		}
		return x.sql + pick(g.choices, " IN (", " NOT IN (", " IN (NULL, ") + strings.Join(list, ", ") + ")"
	case 6:
		return fmt.Sprintf("(%s = %s OR %[1]s = %[3]s)", x.sql, other(), other())
	case 7:
		return x.sql + pick(g.choices, " BETWEEN ", " NOT BETWEEN ") + other() + " AND " + other()
	case 8:
		return x.sql + pick(g.choices, " IS NULL", " IS NOT NULL")
	case 9:
		if x.t == vector.Text {
			return x.sql + pick(g.choices, " LIKE 'a%'", " LIKE '%1_'", " NOT LIKE '%prefix%7'", " LIKE '_'")
		}
		return x.sql + pick(g.choices, " IS DISTINCT FROM ", " IS NOT DISTINCT FROM ") + other()
	}
	return x.sql + pick(g.choices, " < ", " <= ", " > ", " >= ", " = ", " <> ") + other()
}

// quantified compares x with the rows of a subquery.
func (g *typedGenerator) quantified(x term) string {
	from, row := g.table()
	y, found := g.among(row, x.t, sameFamily)
	if !found {
		return x.sql + " IS NOT NULL"
	}
	from += " WHERE " + g.comparison(row)
	if g.oneIn(2) {
		return fmt.Sprintf("%s %s (SELECT %s FROM %s)", x.sql, pick(g.choices, "IN", "NOT IN"), y.sql, from)
	}
	form := pick(g.choices, "< ANY", ">= ANY", "> ALL", "<= ALL", "<> ANY")
	return fmt.Sprintf("%s %s (SELECT %s FROM %s ORDER BY 1%s LIMIT 4)", x.sql, form, y.sql, from, g.direction())
}

// mixture returns an expression that has the values of x in some rows, and those of another type in others.
func (g *typedGenerator) mixture(x term, row []term) term {
	y := g.partner(x, row, unifiable)
	form := pick(g.choices, "coalesce(%s, %s)", "greatest(%s, %s)", "least(%s, %s)", "CASE WHEN "+row[0].sql+" %% 3 = 1 THEN %s ELSE %s END")
	mixed := term{sql: fmt.Sprintf(form, x.sql, y.sql), t: x.t, cells: x.cells}
	if y.t.IsFloat() && y.t != x.t {
		mixed.t, mixed.cells = vector.Double, nil
	}
	return mixed
}

func (g *typedGenerator) value(row []term) term {
	x := pick(g.choices, row...)
	switch choice := g.below(10); {
	case choice == 9:
		return term{sql: "(" + g.predicate(row, 1) + ")", t: vector.Boolean}
	case choice == 8:
		return g.mixture(x, row)
	case choice < 6:
	case x.t.IsExact():
		exact := func(a, b vector.Type) bool { return a.IsExact() && b.IsExact() }
		forms := []string{"(%s + %s)", "(%s - %s)", "(%s * %s)", "abs(%.0[2]s%[1]s)", "(%.0[2]s- %[1]s)", "CAST(%.0[2]s%[1]s AS DECIMAL(38,1))"}
		return term{sql: fmt.Sprintf(pick(g.choices, forms...), x.sql, g.partner(x, row, exact).sql), t: vector.Numeric.Unmodified()}
	case x.t == vector.Text:
		return term{sql: fmt.Sprintf(pick(g.choices, "substring(%s, 2, 17)", "(%s || '!')", "left(%s, 1)"), x.sql), t: x.t}
	case x.t == vector.Date || x.t == vector.Timestamp: // DuckDB would first round nanoseconds, perhaps into the next day.
		if g.oneIn(2) {
			return term{sql: "EXTRACT(" + pick(g.choices, "YEAR", "DOY") + " FROM " + x.sql + ")", t: vector.BigInt}
		}
		return term{sql: "CAST(" + x.sql + " AS DATE)", t: vector.Date}
	}
	return x
}

func (g *typedGenerator) aggregate(row []term) term {
	x := g.value(row)
	call := term{sql: pick(g.choices, "count(", "count(DISTINCT ") + x.sql + ")", t: vector.BigInt}
	switch choice := g.below(5); {
	case choice == 4 && x.t.IsExact():
		call = term{sql: "sum(" + x.sql + ")", t: vector.Numeric.Unmodified()}
	case choice > 0 && x.t != vector.Boolean:
		call = term{sql: pick(g.choices, "min(", "max(") + x.sql + ")", t: x.t}
	}
	if g.oneIn(6) {
		call.sql += " FILTER (WHERE " + g.comparison(row) + ")"
	}
	return call
}

func (g *typedGenerator) grouped(from string, row []term) string {
	count, first := term{sql: "count(*)", t: vector.BigInt}, g.value(row)
	if g.oneIn(2) {
		return g.summary(from+" GROUP BY 2", count, first, g.aggregate(row))
	}
	return g.summary(from+" GROUP BY 2, 3", count, first, g.value(row), g.aggregate(row))
}

// over returns a window whose peers are equal in the column that it returns too.
func (g *typedGenerator) over(row []term) (string, term) {
	var partition string
	if !g.oneIn(3) {
		partition = "PARTITION BY " + pick(g.choices, row...).sql
	}
	key := pick(g.choices, row...)
	return " OVER (" + partition + " ORDER BY " + key.sql + g.direction() + ")", key
}

func (g *typedGenerator) rank(row []term) term {
	over, _ := g.over(row)
	return term{sql: pick(g.choices, "rank()", "dense_rank()") + over, t: vector.BigInt}
}

func (g *typedGenerator) window(row []term) term {
	over, key := g.over(row)
	switch x := pick(g.choices, row...); {
	case g.oneIn(4):
		return g.rank(row)
	case g.oneIn(4):
		return term{sql: "first_value(" + key.sql + ")" + over, t: key.t}
	case x.t.IsExact() && g.oneIn(2):
		return term{sql: "sum(" + x.sql + ")" + over, t: vector.Numeric.Unmodified()}
	case x.t == vector.Boolean:
		return term{sql: "count(" + x.sql + ")" + over, t: vector.BigInt}
	default:
		return term{sql: pick(g.choices, "min(", "max(") + x.sql + ")" + over, t: x.t}
	}
}

func (g *typedGenerator) setOperation(from string, row []term) string {
	x, one := pick(g.choices, row...), term{sql: "1", t: vector.Integer}
	right, others := g.table()
	y, found := g.among(others, x.t, unifiable)
	if !found {
		y = g.literal(x, unifiable)
	}
	operator := pick(g.choices, " UNION ", " UNION ALL ", " INTERSECT ", " EXCEPT ", " INTERSECT ALL ", " EXCEPT ALL ")
	query := selection(from, one, x) + operator + selection(right+g.where(others), one, y)
	if y.t.IsFloat() {
		x.t = vector.Double
	}
	return summarized(query, one, x)
}
