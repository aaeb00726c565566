package lawrule

import (
	"slices"

	. "github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/internal/law"
	"github.com/rellab-db/rellab/internal/logical"
)

func (m *match) division(t *law.Term, r Rel) bool {
	d, ok := logical.AsDivision(r)
	if !ok {
		return false
	}
	m.unite(d.Dividend.Columns, slices.Concat(d.Definition.Columns, d.Divisor.Columns))
	return m.relation(t.Inputs[0], operand{d.Dividend.Input, d.Dividend.Columns}) && m.relation(t.Inputs[1], operand{d.Divisor.Input, d.Divisor.Columns})
}

// divided builds a division. It returns no relation if the dividend cannot be computed three times.
func (m *match) divided(dividend, divisor operand, isExposed bool) operand {
	shared := m.scopeOf(dividend).columns(divisor.columns())
	kept := dividend.cols().Minus(SetOf(shared...)).Pick(dividend.columns())
	if shared == nil || len(kept) == 0 || !IsRepeatable(dividend.Rel) {
		return operand{}
	}
	candidates := func() operand {
		copied := m.copied(operand{dividend.Rel, kept})
		return operand{Rel: Distinct(Keep(copied.Rel, copied.only))}
	}
	first := candidates()
	pairs := operand{Product(first.Rel, divisor.Rel), slices.Concat(first.columns(), divisor.columns())}
	missing := setOperation(Except, false, m.context.IDs.AllLike(pairs.only), []operand{pairs, {dividend.Rel, slices.Concat(kept, shared)}})
	return operand{Rel: setOperation(Except, false, m.setColumns(kept, isExposed), []operand{candidates(), {missing, missing.Columns[:len(kept)]}})}
}
