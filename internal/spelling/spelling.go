// Package spelling finds a name among others, and suggests good names for a bad one.
package spelling

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/agnivade/levenshtein"
)

// UnknownError is a name that was not found, with the good names that are most like it.
type UnknownError struct {
	Name    string
	Nearest []string

	kind, where string
}

// Unknown returns the error for a name that is not among the candidates. kind says
// what it should name, and where, such as " in book", follows it in the message.
func Unknown(kind, name, where string, candidates []string) error {
	return &UnknownError{name, nearest(name, candidates), kind, where}
}

func (e *UnknownError) Error() string {
	message := fmt.Sprintf("no %s %q%s", e.kind, e.Name, e.where)
	if len(e.Nearest) == 0 {
		return message
	}
	quoted := make([]string, len(e.Nearest))
	for i, near := range e.Nearest {
		quoted[i] = strconv.Quote(near)
	}
	return message + "; did you mean " + strings.Join(quoted, " or ") + "?"
}

// nearest returns the few candidates that are fewest edits from a name, if any are close.
func nearest(name string, candidates []string) []string {
	const most, longest = 3, 200
	if len(name) > longest {
		return nil
	}
	var best []string
	least := max(2, len(name)/3)
	for _, candidate := range candidates {
		distance := levenshtein.ComputeDistance(strings.ToLower(name), strings.ToLower(candidate))
		if distance >= max(len(name), len(candidate)) {
			continue
		}
		if distance < least {
			least, best = distance, nil
		}
		if distance == least && len(best) < most && !slices.Contains(best, candidate) {
			best = append(best, candidate)
		}
	}
	return best
}

// Index returns where a name is among some, in its own letter case or else in any, or -1.
func Index(names []string, name string) int {
	if i := slices.Index(names, name); i >= 0 {
		return i
	}
	return slices.IndexFunc(names, func(other string) bool { return strings.EqualFold(other, name) })
}
