package relbuilder

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/internal/spelling"
)

// Hint tells the optimizer how to join the tables that r scans, which it names by their aliases.
// The text is what SQL has between /*+ and */, in the notation of pg_hint_plan:
//
//	Leading(a b c)      join a with b, and then with c
//	Leading((a b) c)    the same, and hold the second of each pair in memory
//	HashJoin(a b)       join these before others, by this method; and so for MergeJoin and NestLoop
//	Rows(a b #1000)     take their join to have 1,000 rows; with *10, ten times its estimate
//
// Other words, such as the hints of other systems, are passed over. No hint changes the rows.
func (r Rel) Hint(text string) Rel {
	return r.builder.start("Hint", func(b *binder, s setting) *relation {
		input := b.relation(r, s)
		reader := hintReader{binder: b, words: hintWord.FindAllString(text, -1)}
		reader.read()
		for _, h := range reader.hints {
			for _, table := range h.Tables {
				input.plan = b.hintTable(input.plan, table, h)
			}
		}
		return input
	})
}

var hintWord = regexp.MustCompile(`"[^"]*"|[()]|[^\s(),]+`)

// hintTable returns plan with a hint on the one scan that has an alias.
func (b *binder) hintTable(plan algebra.Rel, alias string, h *algebra.Hint) algebra.Rel {
	var aliases []string
	found := 0
	var visit func(algebra.Rel) algebra.Rel
	visit = func(r algebra.Rel) algebra.Rel {
		scan, ok := r.(*algebra.Scan)
		if !ok {
			return algebra.MapInputs(r, visit)
		}
		aliases = append(aliases, scan.Alias)
		if !strings.EqualFold(scan.Alias, alias) {
			return r
		}
		found++
		return scan.WithHint(h)
	}
	plan = algebra.MapPlans(plan, visit)
	if found == 0 {
		b.check(spelling.Unknown("table", alias, " for the hint", aliases))
	} else if found > 1 {
		b.failf("the hint names %q, and %d tables are called that; give them aliases", alias, found)
	}
	return plan
}

type hintReader struct {
	*binder
	words []string
	hints []*algebra.Hint
}

func (r *hintReader) read() {
	const mostWords = 512
	if len(r.words) > mostWords {
		r.failf("hints have at most %d words", mostWords)
	}
	for len(r.words) > 0 {
		name := r.next()
		if len(r.words) == 0 || r.words[0] != "(" {
			continue
		}
		switch strings.ToLower(name) {
		case "leading":
			r.order(false)
		case "hashjoin":
			r.together(&algebra.Hint{Tables: r.list(name), Method: algebra.HashJoin})
		case "mergejoin":
			r.together(&algebra.Hint{Tables: r.list(name), Method: algebra.MergeJoin})
		case "nestloop":
			r.together(&algebra.Hint{Tables: r.list(name), Method: algebra.NestedLoop})
		case "rows":
			r.rows(r.list(name))
		}
	}
}

func (r *hintReader) next() string {
	if len(r.words) == 0 {
		r.failf("a parenthesis in the hint is never closed")
	}
	word := r.words[0]
	r.words = r.words[1:]
	return word
}

// list reads words in parentheses.
func (r *hintReader) list(hint string) (words []string) {
	r.next()
	for word := r.next(); word != ")"; word = r.next() {
		if word == "(" {
			r.failf("%s takes a list of tables, with no parentheses in it", hint)
		}
		words = append(words, strings.Trim(word, `"`))
	}
	return words
}

// order reads tables and orders in parentheses, and returns the tables. It asks that each be joined to those before it.
func (r *hintReader) order(nested bool) (tables []string) {
	r.next()
	for len(r.words) == 0 || r.words[0] != ")" {
		var added []string
		if len(r.words) > 0 && r.words[0] == "(" {
			added, nested = r.order(true), true
		} else {
			added = []string{strings.Trim(r.next(), `"`)}
		}
		h := &algebra.Hint{Tables: slices.Concat(tables, added)}
		if nested {
			h.Build = added
		}
		if len(tables) > 0 {
			r.together(h)
		}
		tables = h.Tables
	}
	r.next()
	if len(tables) < 2 {
		r.failf("Leading needs two or more tables in each pair of parentheses")
	}
	return tables
}

func (r *hintReader) together(h *algebra.Hint) {
	h.Together = true
	if len(h.Tables) < 2 {
		r.failf("a join method needs two or more tables")
	}
	for _, other := range r.hints {
		if n := common(h.Tables, other.Tables); other.Together && n > 0 && n < min(len(h.Tables), len(other.Tables)) {
			r.failf("no plan joins both (%s) and (%s) before other tables", strings.Join(other.Tables, " "), strings.Join(h.Tables, " "))
		}
	}
	r.add(h)
}

func (r *hintReader) add(h *algebra.Hint) {
	if common(h.Tables, h.Tables) > len(h.Tables) {
		r.failf("the hint for (%s) names a table twice", strings.Join(h.Tables, " "))
	}
	r.hints = append(r.hints, h)
}

// common counts the pairs of equal names.
func common(these, those []string) (pairs int) {
	for _, a := range these {
		for _, b := range those {
			if strings.EqualFold(a, b) {
				pairs++
			}
		}
	}
	return pairs
}

func (r *hintReader) rows(words []string) {
	const usage = "Rows takes tables and then a number after #, *, + or -, as in Rows(a b #1000)"
	last := len(words) - 1
	if last < 1 || words[last] == "" {
		r.failf(usage)
	}
	number, err := strconv.ParseFloat(words[last][1:], 64)
	if err != nil || number < 0 || math.IsInf(number, 0) || math.IsNaN(number) {
		r.failf(usage)
	}
	h, known := map[byte]algebra.Hint{
		'#': {Rows: number}, '*': {Scale: number}, '+': {Rows: number, Scale: 1}, '-': {Rows: -number, Scale: 1},
	}[words[last][0]]
	h.Tables = words[:last]
	if !known {
		r.failf(usage)
	}
	r.add(&h)
}
