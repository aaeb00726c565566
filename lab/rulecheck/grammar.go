package rulecheck

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
)

// tables are what the queries read: some with no constraints, one with a key, and one that refers to that.
const tables = `
CREATE TABLE r (x INTEGER, y INTEGER);
CREATE TABLE s (x INTEGER, y INTEGER);
CREATE TABLE t (x DECIMAL(4,1), y DOUBLE);
CREATE TABLE k (x INTEGER PRIMARY KEY, y INTEGER NOT NULL);
CREATE TABLE f (x INTEGER REFERENCES k, y INTEGER)`

// Every query has the columns x and y. In a template, A, B and C are relations: <A> is
// one in a FROM clause and @A its name. <p AB> is a predicate on A and B, <on AB> a join
// condition, <v A> a value, <c A> a column, and <q> any query. <a|b> is a or b.
// An ORDER BY names all the columns, so that each query has one right answer.
var queries = []string{
	"SELECT <v A> AS x, <v A> AS y FROM <A> <WHERE <p A>|>",
	"SELECT * FROM <A> WHERE <p A> AND <p A>",
	"SELECT <c AB> AS x, <v AB> AS y FROM <A> <join> <B> ON <on AB> <WHERE <p AB>|WHERE <p B>|>",
	"SELECT @A.x, @B.y FROM <A> JOIN <B> ON (<c A> = <c B> OR <c A> = <c B> <AND <p AB>|>) <AND <p AB>|>",
	"SELECT @A.x, @B.y FROM <A> LEFT JOIN <B> ON @A.x = @B.x WHERE <c B> IS NULL",
	"SELECT <DISTINCT|> @A.x, @A.y FROM <A> LEFT JOIN <B> ON <on AB>",
	"SELECT <c AB> AS x, <c BC> AS y FROM <A> <join> <B> ON <on AB> <join> <C> ON <<on AC>|<on BC>>",
	"SELECT <c AB> AS x, <c BC> AS y FROM <A> <join> (<B> <join> <C> ON <on BC>) ON <<on AB>|<on AC>>",
	"SELECT <c AB> AS x, <c BC> AS y FROM <A>, <B>, <C> WHERE <on AC> AND <on BC> AND <p C>",
	"SELECT <c AB> AS x, <c BC> AS y FROM <r|s> @A JOIN <r|s> @B ON @A.y = @B.x JOIN <r|s|f> @C ON @B.y = @C.x AND @C.y = @A.x",
	"SELECT <c A> AS x, <c B> AS y FROM <A>, <B> WHERE <p A> AND <p B> OR <p A> AND <p B>",
	"SELECT <c A> AS x, <c B> AS y FROM <A>, <B> WHERE @A.x = @B.x AND @A.<x|y> <cmp> <<n>|(SELECT y FROM t WHERE x = 1)>",
	"SELECT @B.x, @A.y FROM <f|f|r> @A JOIN k @B ON @A.<x|x|y> = @B.x",
	"SELECT * FROM <A> WHERE <NOT|> EXISTS (SELECT <DISTINCT|> @B.y FROM <B> WHERE <on AB>)",
	"SELECT * FROM <A> WHERE <c A> <NOT|> IN (SELECT <c B> FROM <B> <WHERE <on AB>|>)",
	"SELECT x, y FROM (SELECT x, y, <c A> IN (SELECT <c B> FROM <B>) AS m FROM <A>) @C WHERE <NOT|> m",
	"SELECT * FROM (SELECT @A.x, CAST(n AS INTEGER) AS y FROM <A>, generate_series(1, CAST(<c A> AS INTEGER)) @B(n)) @C JOIN k @B USING (x, y) WHERE @B.x <cmp> <n>",
	"SELECT @A.x, (SELECT <fn B> FROM <B> <WHERE <on AB>|WHERE <on AB>|>) AS y FROM <A>",
	"SELECT @A.x, (SELECT <<v AB> FROM k @B WHERE @B.x = @A.x|<v A>>) AS y FROM <A>",
	"SELECT @A.x, @C.y FROM <A>, LATERAL (SELECT * FROM <B> WHERE <on AB> ORDER BY x, y LIMIT <1|2>) @C",
	"SELECT @A.x, CAST(n AS INTEGER) AS y FROM <A>, generate_series(1, CAST(<c A> AS INTEGER)) @B(n) <WHERE <p A>|>",
	"SELECT @A.x, <fn A> AS y FROM <A> GROUP BY <@A.x|@A.x|@A.x, @A.y|ROLLUP (@A.x)> <HAVING @A.x <cmp> <n>|HAVING @A.x IS NULL|>",
	"SELECT <fn A> AS x, <<fn A>|1> AS y FROM <A> <WHERE <p A>|>",
	"SELECT @B.y AS x, <fn A> AS y FROM <A> JOIN <B> ON <on AB> GROUP BY @B.y",
	"SELECT count(DISTINCT <c A>) AS x, <fn A> AS y FROM <r|s> @A <GROUP BY @A.x|>",
	"SELECT x, y FROM (SELECT x, y, CASE WHEN <p A> THEN (ARRAY[x, <n>])[1:y] END AS l FROM <r|s> @A) @B WHERE y <= ANY|!= ALL> (l)",
	"SELECT DISTINCT <c A> AS x, @A.y FROM <A>",
	"SELECT @A.x, <fn A> OVER (<PARTITION BY <c A>|> <ORDER BY @A.y|||>) AS y FROM <A>",
	"SELECT * FROM (SELECT @A.x, count(*) OVER (PARTITION BY <c A>) AS y FROM <A>) @B WHERE <p B>",
	"SELECT x, CAST(extract(day FROM window_end) AS INTEGER) AS y FROM <TUMBLE|SESSION>((SELECT x, y, TIMESTAMP '2000-01-09' + y * INTERVAL '1' DAY AS t FROM <r|s|k>), " +
		"DESCRIPTOR(t), INTERVAL '<1|2>' DAY) @A WHERE <p A>",
	"(<q>) <setop> (<q>)",
	"SELECT <c A> AS x, <v A> AS y FROM ((<q>) <setop> (<q>)) @A <WHERE <p A>|>",
	"SELECT * FROM ((<q>) <setop> (<q>)) @A WHERE <p A>",
	"(<q>) <UNION|UNION ALL> (<q>) <UNION|UNION ALL> (<q>) <ORDER BY 1, 2 <limit>|>",
	"SELECT * FROM <A> ORDER BY x <DESC|>, y <<limit>|>",
	"SELECT <* FROM|x, max(y) AS y FROM> (SELECT * FROM k ORDER BY x, y <<limit>|>) @A <WHERE <p A>|> GROUP BY x, y",
	"SELECT * FROM (SELECT * FROM <A> ORDER BY x, y <<limit>|>) @B <WHERE <p B>|<limit>>",
	"SELECT @A.x, @A.y FROM <A> <join> <B> ON <on AB> ORDER BY 1, 2 <limit>",
	"WITH @C AS (<q>) SELECT @A.x, @B.y FROM @C @A, @C @B WHERE <p A> AND <p B>",
	"WITH @C AS (SELECT r.x, s.y FROM r <join> s ON r.y = s.x) SELECT @A.x, @B.y FROM @C @A, @C @B",
	"SELECT @A.x, @B.y FROM (SELECT x, max(y) AS y FROM r GROUP BY x) @A, (SELECT x, <max|min>(y) AS y FROM <r|r|s> GROUP BY x) @B",
	"SELECT length(CAST(@A.x AS TEXT)) AS x, length(CAST(<c A> AS TEXT) || 'a') AS y FROM <A>",
	"SELECT @A.x, @B.y FROM <A> <join> <B> ON CAST(<c A> AS TEXT) LIKE CAST(<c B> AS TEXT) || '%'",
	strings.Repeat("SELECT * FROM (", 32) + "TABLE <r|s>" + strings.Repeat(") @A WHERE <x|y> ≺ 3", 32),
}

// In these, ? stands for the relations that the symbol was given, ?1 for the first and ?2 for the second.
var symbols = map[string][]string{
	"q": {"SELECT * FROM <r|s|t|k|f>", "SELECT * FROM <r|s|t|k|f>", "SELECT * FROM <r|s> WHERE <x = 1|y IS NULL|1 = 0>"},
	"p": {
		"<c ?> <cmp> <n>", "<c ?> <cmp> <n>", "<v ?> <cmp> <v ?>", "<c ?> IS <NOT|> NULL", "<c ?> IN (1, <2|NULL>)",
		"(<p ?> <AND|OR> <p ?>)", "NOT (<p ?>)", "<n> <cmp> <c ?>", "<c ?> <cmp> <1.5|2.0>", "<1 = 0|1 = 1>",
		"(@?1.x <cmp> <n> <AND|AND|OR> @?1.x <cmp> <n>)", "(@?1.x = 1 AND <p ?> OR @?1.x = <1|2> AND <p ?>)", "(@?1.y = 0 OR @?1.y = 2)",
		"<c ?> IS NOT DISTINCT FROM <c ?>", "(@?1.y != 0 AND 6 / @?1.y <cmp> 3)", "6 / <c ?> <cmp> 3", "@?1.y <=|<cmp>> @?1.y",
	},
	"on": {
		"<c ?1> = <c ?2>", "<c ?1> = <c ?2>", "@?1.x = @?2.x", "<c ?1> <cmp> <c ?2>", "<c ?1> IS NOT DISTINCT FROM <c ?2>",
		"<c ?1> = <c ?2> AND <p ?>", "<v ?1> = <v ?2>",
	},
	"v": {
		"<c ?>", "<c ?>", "<c ?>", "<c ?>", "<c ?>", "<n>", "(<c ?> <+|-|*> <<c ?>|<n>>)", "coalesce(<<c ?>|<c ?>|1|CAST(NULL AS INTEGER)>, <v ?>)",
		"CASE WHEN <p ?> THEN <c ?> ELSE <n> END",
	},
	"fn":    {"count(*)", "<count|sum|min|max>(<c ?>)", "<min|max>(<c ?>)", "<count|sum>(DISTINCT <c ?>)"},
	"n":     {"0", "1", "2"},
	"cmp":   {"=", "=", "!=", "≺", "≻", "≺=", "≻="},
	"join":  {"JOIN", "JOIN", "LEFT JOIN", "LEFT JOIN", "RIGHT JOIN", "FULL JOIN"},
	"setop": {"UNION", "UNION ALL", "UNION ALL", "EXCEPT", "EXCEPT ALL", "INTERSECT", "INTERSECT ALL"},
	"limit": {"LIMIT <0|1|1|2|2>", "LIMIT 1 OFFSET 1"},
}

var (
	relationName = regexp.MustCompile(`@[ABC]`)
	comparisons  = strings.NewReplacer("≺", "<", "≻", ">")
)

// writer makes random queries.
type writer struct {
	*rand.Rand
	names int
}

func pick[T any](random *rand.Rand, choices []T) T { return choices[random.IntN(len(choices))] }

// query returns a query from a template, with others nested in it to a depth.
func (w *writer) query(template string, depth int) string {
	w.names++
	own := w.names
	text := comparisons.Replace(w.expand(template, depth))
	return relationName.ReplaceAllStringFunc(text, func(name string) string { return fmt.Sprint(strings.ToLower(name[1:]), own) })
}

// expand replaces each outermost <…> of text.
func (w *writer) expand(text string, depth int) string {
	var out strings.Builder
	var choices []string
	start, open := 0, 0
	for i, c := range text {
		switch {
		case c == '<':
			open++
			if open == 1 {
				start, choices = i+1, nil
			}
		case open == 0:
			out.WriteRune(c)
		case open == 1 && (c == '|' || c == '>'):
			choices, start = append(choices, text[start:i]), i+1
			if c == '>' {
				open = 0
				out.WriteString(w.choose(choices, depth))
			}
		case c == '>':
			open--
		}
	}
	return out.String()
}

func (w *writer) choose(choices []string, depth int) string {
	if len(choices) > 1 {
		return w.expand(pick(w.Rand, choices), depth)
	}
	symbol, relations, _ := strings.Cut(choices[0], " ")
	nests := depth > 0 && w.IntN(2) == 0
	switch {
	case symbol == "c":
		return w.expand("@"+string(pick(w.Rand, []rune(relations)))+".<x|y>", depth)
	case symbol == "q" && nests:
		return w.query(pick(w.Rand, queries), depth-1)
	case symbols[symbol] == nil && nests:
		return "(" + w.query(pick(w.Rand, queries), depth-1) + ") @" + symbol
	case symbols[symbol] == nil:
		return w.expand("<r|s|t|k|f> @"+symbol, depth)
	}
	text := pick(w.Rand, symbols[symbol])
	if relations != "" {
		text = strings.NewReplacer("?1", relations[:1], "?2", relations[len(relations)-1:], "?", relations).Replace(text)
	}
	return w.expand(text, depth)
}
