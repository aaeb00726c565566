package csv

import (
	"math"
	"regexp"
	"strconv"
)

var totalLabel = regexp.MustCompile(`(?i)^(grand )?(totals?|sum|summe|gesamt|insgesamt):?$`)

// checkTotal refuses a file that ends in a spreadsheet's row of totals, which would double every sum.
// Such a row is labelled as one, and has the sum of a column.
func (s *source) checkTotal() error {
	var last *block
	for _, b := range s.blocks {
		if b.rows > 0 {
			last = b
		}
	}
	if s.options.Header != DetectHeader || s.rows < 3 || !last.endsInTotal {
		return nil
	}
	sums, final := make([]float64, 2*len(s.columns)), make([]float64, 2*len(s.columns))
	var finalLine int
	addRow := func(cells []cell, line int) error {
		for i := range sums { // each column, with each decimal mark
			sums[i] += final[i]
			final[i], finalLine = 0, line
			if n, ok := parseAmount(trimmed(cells[i/2]), decimalMarks[i%2], nil); ok {
				final[i], _ = strconv.ParseFloat(view(n.plain), 64)
			}
		}
		return nil
	}
	for _, b := range s.blocks {
		if err := b.Use(func(text []byte) error { return s.file.Name(s.eachRow(text, b.Line, addRow)) }); err != nil {
			return err
		}
	}
	for i, sum := range sums {
		if sum != 0 && math.Abs(sum-final[i]) <= 1e-6*math.Abs(sum) {
			return s.file.Name(errorAt(finalLine, "the last row holds totals, which a query would count twice; set the option skip_last 1 to leave it out, or header true to read it as data"))
		}
	}
	return nil
}
