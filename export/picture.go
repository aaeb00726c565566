package export

import (
	"fmt"
	"html"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/rellab-db/rellab/algebra"
)

// Dot returns a plan in the language of Graphviz.
func Dot(plan *algebra.Outline) string {
	var out strings.Builder
	out.WriteString("digraph plan {\n\tnode [shape=box, style=rounded];\n\tedge [dir=back];\n")
	count := 0
	var write func(*algebra.Outline) int
	write = func(o *algebra.Outline) int {
		count++
		id, escape := count, strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`)
		fmt.Fprintf(&out, "\tn%d [label=\"%s\"];\n", id, escape.Replace(strings.Join(linesOf(o), "\n")))
		for _, input := range o.Inputs {
			child := write(input)
			fmt.Fprintf(&out, "\tn%d -> n%d;\n", id, child)
		}
		return id
	}
	write(plan)
	return out.String() + "}\n"
}

// linesOf returns an operator's name, and then its arguments in a few short lines.
func linesOf(o *algebra.Outline) []string {
	const width, most = 36, 7
	lines := []string{o.Op}
	for i, word := range strings.Fields(o.Detail) {
		last := &lines[len(lines)-1]
		if i > 0 && utf8.RuneCountInString(*last+word) < width {
			*last += " " + word
		} else {
			lines = append(lines, fmt.Sprintf("%.60s", word))
			if len(lines) > most {
				return append(lines[:most], "…")
			}
		}
	}
	return lines
}

// The measures of a picture, in pixels. The font is monospaced, so a text's width is known.
const (
	letterWidth, lineHeight = 7.3, 16.0
	padding, gap, margin    = 9.0, 26.0, 8.0
)

// box is an operator in a picture. Its tree takes breadth, and it stands over the middle of that.
type box struct {
	lines                  []string
	fill                   string
	width, height, breadth float64
	inputs                 []*box
}

func (v View) measure(o *algebra.Outline) *box {
	b := &box{lines: linesOf(o), fill: "#f4f7fb", breadth: -gap}
	if v.Marked[o.Rel] {
		b.fill = "#ffe98a"
	}
	for _, line := range b.lines {
		b.width = max(b.width, letterWidth*float64(utf8.RuneCountInString(line))+2*padding)
	}
	for _, input := range o.Inputs {
		b.inputs = append(b.inputs, v.measure(input))
		b.breadth += b.inputs[len(b.inputs)-1].breadth + gap
	}
	b.height, b.breadth = lineHeight*float64(len(b.lines))+padding, max(b.breadth, b.width)
	return b
}

// SVG returns a picture of a plan, as a tree with its result on top.
func SVG(plan *algebra.Outline) string { return View{}.SVG(plan) }

// SVG is the function [SVG] with the marked operators in yellow.
func (v View) SVG(plan *algebra.Outline) string {
	var shapes strings.Builder
	root := v.measure(plan)
	height := root.draw(&shapes, margin+root.breadth/2, margin) + margin
	size := func(x float64) string { return strconv.Itoa(int(x + 1)) }
	return fmt.Sprintf(`<svg xmlns="http://www.w3.org/2000/svg" width="%[1]s" height="%[2]s" viewBox="0 0 %[1]s %[2]s" `+
		`font-family="monospace" font-size="12" text-anchor="middle">`+"\n%[3]s</svg>\n", size(root.breadth+2*margin), size(height), shapes.String())
}

// draw returns how far down the tree reaches.
func (b *box) draw(out *strings.Builder, middle, top float64) (bottom float64) {
	fmt.Fprintf(out, `<rect x="%.1f" y="%.1f" width="%.1f" height="%.1f" rx="6" fill="%s" stroke="#52667d"/>`+"\n", middle-b.width/2, top, b.width, b.height, b.fill)
	for i, line := range b.lines {
		weight := map[bool]string{true: "bold", false: "normal"}[i == 0]
		fmt.Fprintf(out, `<text x="%.1f" y="%.1f" font-weight="%s">%s</text>`+"\n", middle, top+lineHeight*float64(i+1), weight, html.EscapeString(line))
	}
	bottom, left := top+b.height, middle+gap/2
	for _, input := range b.inputs {
		left -= (input.breadth + gap) / 2
	}
	for _, input := range b.inputs {
		x, y := left+input.breadth/2, top+b.height+gap
		fmt.Fprintf(out, `<path d="M%.1f %.1f L%.1f %.1f" stroke="#52667d"/>`+"\n", middle, top+b.height, x, y)
		bottom, left = max(bottom, input.draw(out, x, y)), left+input.breadth+gap
	}
	return bottom
}
