package sqltext

import (
	"regexp"
	"slices"

	"github.com/rellab-db/rellab/function"
	"github.com/rellab-db/rellab/vector"
)

// ieeeNaN are the engines in which a comparison with NaN is false, but for <>. In rellab NaN equals itself, and is above all numbers.
const ieeeNaN = trino | flink

var isNaNSignature = function.Signature{Name: "isnan", Result: vector.Boolean, Traits: function.Standard}

var nanComparisonForms = slices.Concat([]form{
	{"= <> < <= > >=(ordinary, ordinary)", ieeeNaN, "$1 $N $2"},
	{"= <> < <=(float, ordinary)", ieeeNaN, "$1 $N $2"},
	{"= <> > >=(ordinary, float)", ieeeNaN, "$1 $N $2"},
}, testingForNaN([]form{
	{"> >=(float, finite)", ieeeNaN, "($1 $N $2 OR is_nan($1))"},
	{"=(float, float)", ieeeNaN, "($1 = $2 OR is_nan($1) AND is_nan($2))"},
	{"<>(float, float)", ieeeNaN, "($1 <> $2 AND NOT (is_nan($1) AND is_nan($2)))"},
	{"<(float, float)", ieeeNaN, "($1 < $2 OR is_nan($2) AND NOT is_nan($1))"},
	{">(float, float)", ieeeNaN, "($1 > $2 OR is_nan($1) AND NOT is_nan($2))"},
	{"<=(float, float)", ieeeNaN, "($1 <= $2 OR is_nan($2) AND $1 IS NOT NULL)"},
	{">=(float, float)", ieeeNaN, "($1 >= $2 OR is_nan($1) AND $2 IS NOT NULL)"},
	{"nullif(float, float)", ieeeNaN, "CASE WHEN is_nan($1) AND is_nan($2) THEN NULL ELSE nullif($1, $2) END"},
	{"greatest(float, float)", ieeeNaN, "CASE WHEN is_nan($1) THEN $1 WHEN is_nan($2) THEN $2 ELSE coalesce(greatest($1, $2), $1, $2) END"},
	{"least(float, float)", flink, "CASE WHEN is_nan($1) THEN coalesce($2, $1) WHEN is_nan($2) THEN coalesce($1, $2) ELSE coalesce(least($1, $2), $1, $2) END"},
	{"isnan(any)", ieeeNaN, "is_nan($1)"},
}))

var nanAggregateForms = testingForNaN([]form{
	{"max(float)", ieeeNaN, "coalesce({max(CASE WHEN is_nan($1) THEN $1 END)}, {max($1)})"},
	{"min(float)", flink, "coalesce({min(CASE WHEN NOT is_nan($1) THEN $1 END)}, {min($1)})"},
})

// testingForNaN returns forms with Flink's spelling of is_nan before each. Its optimizer takes x <> x to be false.
func testingForNaN(forms []form) (both []form) {
	test := regexp.MustCompile(`is_nan\((\$\d)\)`)
	for _, f := range forms {
		both = append(both, form{f.calls, flink, test.ReplaceAllString(f.template, "(CAST(${1} AS STRING) = 'NaN')")}, f)
	}
	return both
}
