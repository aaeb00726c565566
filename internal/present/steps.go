package present

import (
	"encoding/json"
	"errors"
	"fmt"
	"html/template"
	"io"
	"runtime"
	"strings"

	"github.com/rellab-db/rellab"
	"github.com/rellab-db/rellab/export"
)

// StepFormats has a writer of derivations for each format. "html" is a whole page.
var StepFormats = map[string]func(io.Writer, []rellab.Step) error{
	"text": stepsAsText, "json": stepsAsJSON, "latex": stepsAsLaTeX, "html": stepsAsHTML,
}

// Steps shows a derivation. In HTML, each step has its before and after side by side.
func Steps(screen Screen, steps []rellab.Step) error {
	var text, markup strings.Builder
	if err := stepsAsText(&text, steps); err != nil {
		return err
	}
	if err := stepsTable.Execute(&markup, shownDerivation(steps)); err != nil {
		return err
	}
	return screen.Show(Block{Text: text.String(), HTML: markup.String()})
}

// Notebooks strip style sheets and inline pictures from saved output, so the table has neither.
var stepsTable = template.Must(template.New("table").Funcs(template.FuncMap{"lines": lines}).Parse(
	`{{define "plan"}}<pre style="text-align:left">{{range .Lines}}{{.Branches}}{{if .IsMarked}}<b><u>{{.Operator}}</u></b>{{else}}{{.Operator}}{{end}}
{{end}}</pre>{{end}}<table>
<tr><td colspan="3" style="text-align:left"><b>As written</b>, cost {{printf "%.0f" .Cost}}{{template "plan" .Written}}</td></tr>
{{range .Steps}}<tr><td colspan="3" style="text-align:left"><b>{{.Number}}. {{.Rule.Name}}</b>, cost {{printf "%.0f" .Cost}}{{range lines .Rule.Law}}<br>{{.}}{{end}}</td></tr>
<tr><td>{{template "plan" .Before}}</td><td>⇒</td><td>{{template "plan" .After}}</td></tr>
{{end}}<tr><td colspan="3" style="text-align:left"><b>Result</b>{{template "plan" .Result}}</td></tr></table>`))

func lines(text string) []string { return strings.Split(text, "\n") }

func stepsAsText(out io.Writer, steps []rellab.Step) error {
	d := shownDerivation(steps)
	text := []string{fmt.Sprintf("As written, cost %.0f\n%s", d.Cost, d.Written)}
	for i, step := range d.Steps {
		text = append(text, fmt.Sprintf("%d. %s, cost %.0f → %.0f\n  %s\n%s  becomes\n%s",
			step.Number, step.Rule.Name, steps[i].Cost, step.Cost, strings.ReplaceAll(step.Rule.Law, "\n", "\n  "), step.Before, step.After))
	}
	_, err := fmt.Fprintf(out, "%s\nResult\n%s", strings.Join(text, "\n"), d.Result)
	return err
}

func stepsAsJSON(out io.Writer, steps []rellab.Step) error {
	list := make([]struct {
		Rule    string  `json:"rule"`
		Law     string  `json:"law"`
		Algebra string  `json:"algebra"`
		Cost    float64 `json:"cost"`
	}, len(steps))
	for i, step := range steps {
		text, err := export.Algebra(step.Plan)
		if err != nil {
			return err
		}
		list[i].Rule, list[i].Law, list[i].Algebra, list[i].Cost = step.Rule.Name, step.Rule.Law, text, step.Cost
	}
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(list)
}

// stepsAsLaTeX writes each plan below the law that has led to it, and underlines what that has changed.
func stepsAsLaTeX(out io.Writer, steps []rellab.Step) error {
	var rows []string
	for i, step := range steps {
		sign, reason, view := "", fmt.Sprintf(`\textit{As written, cost %.0f}`, step.Cost), export.View{}
		if i > 0 {
			_, view.Marked = export.Changes(steps[i-1].Plan, step.Plan)
			sign, reason = "=", fmt.Sprintf(`\textit{%d. %s, cost %.0f:} {\small %s}`, i, export.LaTeXText(step.Rule.Name), step.Cost, export.LaTeXLaw(step.Rule.Law))
		}
		formula, err := view.LaTeX(step.Plan)
		if err != nil {
			return err
		}
		rows = append(rows, fmt.Sprintf(`%s{} & \parbox[t]{0.92\linewidth}{\raggedright%s\newline $%s$}`, sign, reason, strings.TrimSpace(formula)))
	}
	_, err := fmt.Fprintf(out, "\\begin{align*}\n%s\n\\end{align*}\n", strings.Join(rows, " \\displaybreak[0]\\\\[1ex]\n"))
	return err
}

var stepsPage = template.Must(template.New("steps").Funcs(template.FuncMap{
	// The picture has escaped every name and value in it.
	"picture": func(t tree) template.HTML { return template.HTML(t.view.SVG(t.outline)) },
}).Parse(`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<title>Derivation</title>
<style>
body { font-family: system-ui, sans-serif; margin: 2rem; }
div { display: flex; align-items: center; gap: 2rem; overflow-x: auto; }
svg { flex: none; }
p { white-space: pre-wrap; }
</style>
<h1>Derivation</h1>
<div>{{picture .Written}}</div>
<p>The plan costs {{printf "%.0f" .Cost}}.</p>
{{range .Steps}}<h2>{{.Number}}. {{.Rule.Name}}</h2>
<p>{{.Rule.Law}}</p>
<div>{{picture .Before}} ⇒ {{picture .After}}</div>
<p>The plan costs {{printf "%.0f" .Cost}}.</p>
{{end}}</html>
`))

func stepsAsHTML(out io.Writer, steps []rellab.Step) error {
	if runtime.GOOS == "js" { // A template may call any method, so the linker would keep all, and the lab's engine would be megabytes larger.
		return errors.ErrUnsupported
	}
	return stepsPage.Execute(out, shownDerivation(steps))
}
