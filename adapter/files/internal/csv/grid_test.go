package csv

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"
)

// randomRows returns rows of three cells, of which some are irregular if oddness is not zero.
func randomRows(random *rand.Rand, rows, oddness int) string {
	usual := []string{"", "a", "b", "12", " x ", `""`, `"a,b"`, "\"1\n2\"", "\"\r\n\"", `"say ""x"""`, `\N`, strings.Repeat("long", 20)}
	odd := []string{`5"`, ` "x"`, `"x" `, `"x"y`, `"`, "\r", "\n", "\r\n", ",", "# c", `"\""`, " "}
	end := []string{"\n", "\r\n"}[random.IntN(2)]
	var text strings.Builder
	for i := range 3 * rows {
		if oddness > 0 && random.IntN(oddness) == 0 {
			text.WriteString(odd[random.IntN(len(odd))])
		} else {
			text.WriteString(usual[random.IntN(len(usual))])
		}
		text.WriteString([]string{",", ",", end}[i%3])
	}
	return strings.TrimSuffix(text.String(), []string{end, ""}[random.IntN(2)])
}

func TestGridsHaveTheCellsOfTheRows(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	inPlace := 0
	for trial := range 4000 {
		either := func() bool { return random.IntN(4) == 0 }
		s := &source{options: Options{PadRows: either()}, head: head{names: []string{"a", "b", "12"}, commented: either(), repeatable: either()}}
		s.head.dialect = (dialect{delimiter: ',', quote: '"', keepSpaces: either()})
		if either() {
			s.head.escape = '\\'
		}
		text := []byte(randomRows(random, 1+random.IntN(12), trial%2*30))
		if trial%200 < 2 {
			text = []byte(strings.ReplaceAll(randomRows(random, 6000, trial%2*9000), "\n,,", "\n1,,"))
		}
		var want, got []string
		spell := func(line int, c cell) string { return fmt.Sprintf("%d %q %t", line, c.text, c.quoted) }
		wantErr := s.eachRow(text, 5, func(cells []cell, line int) error {
			want = append(want, spell(line, cells[0]), spell(line, cells[1]), spell(line, cells[2]))
			return nil
		})
		err := s.eachGrid(text, 5, func(g *grid) error {
			for i := range 3 * g.rows {
				got = append(got, spell(g.lines[i/3], g.cell(i/3, i%3)))
			}
			if g.quote != NoQuote {
				inPlace++
			}
			return nil
		})
		if fmt.Sprint(err) != fmt.Sprint(wantErr) || err == nil && strings.Join(got, "|") != strings.Join(want, "|") {
			t.Fatalf("%.500q: got %.500v and %v, want %.500v and %v", text, got, err, want, wantErr)
		}
	}
	if inPlace < 1000 {
		t.Errorf("only %d grids were cut in place", inPlace)
	}
}

func TestShortNumbersOfAWord(t *testing.T) {
	random, valid := rand.New(rand.NewPCG(1, 1)), regexp.MustCompile(`^-?(0|[1-9]\d*)(\.\d+)?$`)
	for range 100_000 {
		line := make([]byte, 20)
		for i := range line {
			line[i] = "000112345678999..-/:\xb1\xfa"[random.IntN(22)]
		}
		text := line[:random.IntN(11)]
		var inWord, byBytes shortNumber
		ok := inWord.parse(text)
		if ok != valid.Match(text) || ok != byBytes.parse(text[:len(text):len(text)]) || ok && inWord != byBytes {
			t.Fatalf("%q is read as %v, %t", text, inWord, ok)
		}
	}
}
