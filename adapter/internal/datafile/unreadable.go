package datafile

import (
	"fmt"

	"github.com/rellab-db/rellab/vector"
)

// Unreadable has, by position, the reason why each of some columns of a file cannot be read. Such a column
// stays in its table, so that SELECT * fails and drops no data silently, while other queries work.
type Unreadable map[int]error

// Add records a column, and returns the field that stands for it in the table.
func (u Unreadable) Add(position int, name string, reason error) vector.Field {
	u[position] = fmt.Errorf("column %q: %w; the other columns can be selected by name", name, reason)
	return vector.Field{Name: name, Type: vector.Binary}
}

// Check fails if one of the columns at some positions is unreadable.
func (u Unreadable) Check(positions []int) error {
	for _, position := range positions {
		if err := u[position]; err != nil {
			return err
		}
	}
	return nil
}
