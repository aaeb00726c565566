package system

import (
	"slices"
	"strings"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/internal/slice"
)

// Order is the tree in which a plan brings its tables together. It is nil for a plan with no table.
type Order struct {
	// Scan is set for a table, and Inputs for a join. A join of rellab's has its build side second.
	Scan   *algebra.Scan
	Inputs []*Order
	name   string
}

// OrderOf returns that of a plan.
func OrderOf(r algebra.Rel) *Order {
	switch r := r.(type) {
	case *algebra.Scan:
		return &Order{Scan: r, name: r.Alias}
	case *algebra.Join:
		return joinOf([]*Order{OrderOf(r.Input(r.Build.Other())), OrderOf(r.Input(r.Build))})
	}
	return joinOf(slice.Map(r.Inputs(), OrderOf))
}

func joinOf(inputs []*Order) *Order {
	switch inputs = slices.DeleteFunc(inputs, func(o *Order) bool { return o == nil }); len(inputs) {
	case 0:
		return nil
	case 1:
		return inputs[0]
	}
	return &Order{Inputs: inputs}
}

// String returns the aliases, with each join in parentheses.
func (o *Order) String() string {
	if o.Scan != nil {
		return o.Scan.Alias
	}
	return "(" + slice.Join(o.Inputs, " ", (*Order).String) + ")"
}

// key is the same for orders that differ only in the sides of their joins.
func (o *Order) key() string {
	if o == nil {
		return ""
	} else if o.Scan != nil {
		return o.name
	}
	return "(" + strings.Join(slices.Sorted(slices.Values(slice.Map(o.Inputs, (*Order).key))), " ") + ")"
}
