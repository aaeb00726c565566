package store

import (
	"slices"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/catalog"
	"github.com/rellab-db/rellab/function"
	"github.com/rellab-db/rellab/internal/eval"
	"github.com/rellab-db/rellab/sqlfront/ast"
)

func (c change) addConstraints(table *catalog.Table, n *ast.CreateTable) error {
	var foreign []*ast.Constraint
	for _, constraint := range n.Constraints {
		columns, err := c.positions(table, constraint.Columns)
		switch {
		case err != nil:
			return err
		case constraint.Check != nil:
			if err := c.addCheck(table, constraint); err != nil {
				return err
			}
		case constraint.NotEnforced: // No rule may trust it.
		case constraint.Kind == "FOREIGN KEY":
			foreign, table.ForeignKeys = append(foreign, constraint), append(table.ForeignKeys, catalog.ForeignKey{Columns: columns})
		case constraint.Kind == "UNIQUE":
			table.Keys = append(table.Keys, catalog.Key{Columns: columns})
		case primaryKey(table) != nil:
			return c.errorf(constraint, "a table can have only one PRIMARY KEY")
		default:
			table.Keys = slices.Insert(table.Keys, 0, catalog.Key{Columns: columns, Primary: true})
		}
	}
	for i, constraint := range foreign {
		if err := c.resolveReference(&table.ForeignKeys[i], constraint, table, n.Name); err != nil {
			return err
		}
	}
	return nil
}

func primaryKey(table *catalog.Table) []int {
	if len(table.Keys) == 0 || !table.Keys[0].Primary {
		return nil
	}
	return table.Keys[0].Columns
}

// resolveReference finds the target of a foreign key of own, which is being made under ownName.
func (c change) resolveReference(key *catalog.ForeignKey, n *ast.Constraint, own *catalog.Table, ownName ast.Name) (err error) {
	key.Target = own
	if !slices.EqualFunc(n.References, ownName, func(a, b ast.Ident) bool { return a.Matches(b.Name) }) {
		if key.Target, err = c.table(n.References); err != nil {
			return err
		}
	}
	if n.Referenced != nil {
		key.TargetColumns, err = c.positions(key.Target, n.Referenced)
	} else {
		key.TargetColumns = primaryKey(key.Target)
		if key.TargetColumns == nil {
			err = c.errorf(n.References, "table %q has no PRIMARY KEY to reference", key.Target.Name)
		}
	}
	return err
}

// addCheck binds the condition of a CHECK constraint. It may read only the row, so that rows that have passed stay right.
func (c change) addCheck(table *catalog.Table, n *ast.Constraint) error {
	if len(c.Args) > 0 {
		return c.errorf(n, "a table with a CHECK constraint cannot have parameters")
	}
	plan, err := c.Build(c.ctx, c.Store.Builder.ScanTable(table).Filter(c.Expr(n.Check).Is(false).At(c.Origin(n.Check))))
	if err != nil {
		return err
	}
	filter, ok := plan.(*algebra.Filter)
	if !ok || !algebra.Is[*algebra.Scan](filter.Input) {
		return c.errorf(n.Check, "a CHECK constraint cannot have a subquery")
	}
	if plan.Props().Traits.Has(function.Volatile | function.ReadsClock) {
		return c.errorf(n.Check, "a CHECK constraint cannot depend on the clock or on chance")
	}
	violation := &eval.Violation{Columns: plan.Props().Output, Where: filter.Where}
	check := catalog.Check{SQL: ast.Format(n.Check), Condition: violation}
	for position, column := range violation.Columns {
		if plan.Props().Uses.Has(column.ID) {
			check.Columns = append(check.Columns, position)
		}
	}
	table.Checks = append(table.Checks, check)
	return nil
}
