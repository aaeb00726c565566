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

// LaTeX returns a table environment that needs no package. Where graphicx is loaded, a table that is too wide shrinks to fit.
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
\sbox0{\begin{tabular}{%s}
\hline
%s\hline
%s\hline
\end{tabular}}
\ifdefined\resizebox\ifdim\wd0>\linewidth\sbox0{\resizebox{\linewidth}{!}{\usebox0}}\fi\fi
\makebox[\linewidth]{\usebox0}
\end{table*}
`, latexEscapes.Replace(t.Title), latexEscapes.Replace(t.Caption), t.Name, columns, line(t.Head), slice.Join(t.Rows, "", line))
}
