package results

import (
	"fmt"
	"strings"

	"github.com/rellab-db/rellab/internal/slice"
)

// Table is one of a report, ready to print.
type Table struct {
	// Name suits a file.
	Name, Title, Caption string
	Head                 []string
	// Rows each begin with a name. All further cells are numbers, but for the last if EndsInText is set.
	Rows       [][]string
	EndsInText bool
}

var latexEscapes = strings.NewReplacer(
	`\`, `\textbackslash{}`, "{", `\{`, "}", `\}`, "$", `\$`, "&", `\&`, "#", `\#`, "%", `\%`, "_", `\_`, "^", `\textasciicircum{}`, "~", `\textasciitilde{}`,
	"<", `\textless{}`, ">", `\textgreater{}`, "|", `\textbar{}`, "[", "{[}", "*", "{*}", "–", "--", "\n", " ", "\r", " ",
)

// LaTeX returns a table environment that needs no package.
func (t Table) LaTeX() string {
	line := func(cells []string) string { return slice.Join(cells, " & ", latexEscapes.Replace) + " \\\\\n" }
	columns := "l" + strings.Repeat("r", len(t.Head)-1)
	if t.EndsInText {
		columns = columns[:len(columns)-1] + "p{4cm}"
	}
	return fmt.Sprintf(`\begin{table*}
\centering\footnotesize\setlength{\tabcolsep}{4pt}
\caption{%s. %s}
\label{tab:%s}
\begin{tabular}{%s}
\hline
%s\hline
%s\hline
\end{tabular}
\end{table*}
`, latexEscapes.Replace(t.Title), latexEscapes.Replace(t.Caption), t.Name, columns, line(t.Head), slice.Join(t.Rows, "", line))
}
