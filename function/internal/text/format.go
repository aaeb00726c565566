package text

import (
	"errors"
	"fmt"
	"regexp"

	"github.com/rellab-db/rellab/function"
	"github.com/rellab-db/rellab/function/internal/library"
	"github.com/rellab-db/rellab/function/native"
	"github.com/rellab-db/rellab/vector"
)

func addFormatting(s library.Scalars) {
	s.Add("quote_literal", "As a SQL literal.", native.Func1("", quoteLiteral))
	s.Generic("format", "(text, T, …) → text", "The template with an argument in place of each %s, or quoted as a literal for %L. %% is a percent sign.", 1, library.Many,
		func(args []function.Arg) (*function.Scalar, error) {
			return library.ByValue(function.MayFail, format, vector.Text, append([]vector.Type{vector.Text}, library.Types(args[1:])...)...), nil
		})
	s.Generic("typeof", "(T) → text", "The name of the argument's type.", 1, 1, func(args []function.Arg) (*function.Scalar, error) {
		name := vector.TextValue(args[0].Type.String())
		f := library.ByValue(function.NeverNull, func([]vector.Value) (vector.Value, error) { return name, nil }, vector.Text, args[0].Type)
		return f, nil
	})
}

func quoteLiteral(text string) string { return vector.TextValue(text).SQL() }

var specifier = regexp.MustCompile(`(?s)%.?`)

func format(args []vector.Value) (_ vector.Value, err error) {
	template, values := args[0], args[1:]
	if template.IsNull() {
		return template, nil
	}
	text := specifier.ReplaceAllStringFunc(template.Text(), func(found string) string {
		switch {
		case found == "%%":
			return "%"
		case found != "%s" && found != "%L":
			err = fmt.Errorf("format: %q is not supported; use %%s, %%L or %%%%", found)
			return ""
		case len(values) == 0:
			err = errors.New("format: too few arguments")
			return ""
		}
		value := values[0]
		values = values[1:]
		if found == "%L" && !value.IsNull() {
			return quoteLiteral(value.String())
		} else if found == "%s" && value.IsNull() {
			return ""
		}
		return value.String()
	})
	return vector.TextValue(text), err
}
