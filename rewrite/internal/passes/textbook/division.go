package textbook

import (
	. "github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/internal/logical"
	"github.com/rellab-db/rellab/rewrite/engine"
)

// Divisions is a [engine.Phase.Composite]. It lets rules see the dividend and the divisor, and not the definition of ÷, which stays one operator.
func Divisions(c *engine.Context, r Rel) Rel {
	d, ok := logical.AsDivision(r)
	if !ok || len(d.Definition.Columns) == 0 {
		return nil
	}
	dividend, divisor := d.Operands()
	return &division{Rel: r, parts: d, inputs: []Rel{dividend, divisor}, ids: c.IDs}
}

// division stands in for the definition while its inputs are rewritten. It is never part of a plan.
type division struct {
	Rel
	parts  logical.Division
	inputs []Rel
	ids    *IDs
}

func (d *division) Inputs() []Rel { return d.inputs }

func (d *division) Map(m Mapping) Rel {
	dividend := m.Input(d.inputs[0])
	return d.parts.Over(dividend, m.Input(d.inputs[1]), d.ids)
}
