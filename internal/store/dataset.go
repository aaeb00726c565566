package store

import (
	"context"
	"fmt"
	"slices"

	"github.com/rellab-db/rellab/adapter/memory"
	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/catalog"
	rb "github.com/rellab-db/rellab/relbuilder"
	"github.com/rellab-db/rellab/vector"
)

// Keep makes a table of a relation's rows in a schema, which it makes if need be, and with
// atTop in the top schema too. It must come before any statement.
func (s *Store) Keep(ctx context.Context, schema, name string, rows rb.Rel, atTop bool) error {
	plan, err := s.Build(ctx, rows)
	if err != nil {
		return err
	}
	var chunks []*vector.Chunk
	err = s.config.Run(ctx, plan, func(chunk *vector.Chunk) error {
		chunks = append(chunks, chunk)
		return nil
	})
	if err != nil {
		return err
	}
	table, err := memory.FromChunks(name, algebra.Fields(plan.Props().Output), chunks...)
	if err != nil {
		return err
	}
	if !slices.Contains(s.groups, schema) {
		s.groups = append(s.groups, schema)
	}
	if atTop {
		s.firstGroups = append(s.firstGroups, name)
		if err := s.root.Add(catalog.TableEntry(table)); err != nil {
			return err
		}
	}
	parents := s.root.Find(catalog.Name{Text: schema, Exact: true})
	switch {
	case len(parents) == 0:
		parents = []catalog.Entry{{Name: schema, Schema: catalog.NewSchema()}}
		err = s.root.Add(parents[0])
	case parents[0].Schema == nil && atTop: // the group is named as one of its tables, which wins
		return nil
	case parents[0].Schema == nil:
		err = fmt.Errorf("the group %q has the name of a table", schema)
	}
	if err != nil {
		return err
	}
	return parents[0].Schema.Add(catalog.TableEntry(table))
}

// Groups returns the schemas that Keep was given.
func (s *Store) Groups() []string { return slices.Clone(s.groups) }

// ChooseGroup puts the tables of a group at the top of a store that was combined from another, in place of those that Keep put there.
func (s *Store) ChooseGroup(ctx context.Context, from *Store, group string) error {
	found := from.root.Find(catalog.Name{Text: group, Exact: true})
	if !slices.Contains(from.groups, group) || len(found) != 1 {
		return fmt.Errorf("there is no group %q", group)
	} else if found[0].Schema == nil { // A first group that is named as one of its tables has no schema.
		return nil
	}
	for _, name := range from.firstGroups {
		s.root.Remove(name)
	}
	s.share(ctx, from, found[0].Schema, s.root)
	return nil
}
