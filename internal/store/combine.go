package store

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"

	"github.com/rellab-db/rellab/catalog"
)

var errCombined = errors.New("the tables of a combined DB belong to others, and cannot be changed through it")

// Combine fills a new store with the tables and views of others, whose rows it shares and cannot change.
// An entry takes the place of an earlier one of its name, but schemas of one name are merged.
func (s *Store) Combine(ctx context.Context, parts ...*Store) {
	s.isCombined = true
	for _, part := range parts {
		part.WithReadLock(func() { s.share(ctx, part, part.root, s.root) })
		copyMap(&part.types, &s.types)
		copyMap(&part.viewColumns, &s.viewColumns)
		copyMap(&part.viewRelations, &s.viewRelations)
		s.fence.roots = append(s.fence.roots, part.fence.roots...)
		if main := "main"; part.root.HasAlias(catalog.Name{Text: main}) {
			s.root.AddAlias(main)
		}
	}
	s.dropDanglingKeys(ctx)
}

func copyMap(from, into *sync.Map) {
	for key, value := range from.Range {
		into.Store(key, value)
	}
}

// share adds to a schema all that can be named in one of another store.
func (s *Store) share(ctx context.Context, part *Store, from, into *catalog.Schema) {
	for _, name := range from.Names() {
		found := from.Find(catalog.Name{Text: name, Exact: true})
		if len(found) != 1 || found[0].Schema == part.metadata {
			continue
		}
		entry, namesakes := found[0], into.Find(catalog.Name{Text: name})
		if entry.Schema != nil && len(namesakes) == 1 && namesakes[0].Schema != nil && namesakes[0].Schema != s.metadata {
			s.share(ctx, part, entry.Schema, namesakes[0].Schema)
			continue
		}
		for _, old := range namesakes {
			// Names that differ only in letter case may stand side by side in one part.
			if old.Name == name || len(from.Find(catalog.Name{Text: old.Name, Exact: true})) == 0 {
				into.Remove(old.Name)
			}
		}
		if entry.Schema != nil {
			entry.Schema = catalog.NewSchema()
			s.share(ctx, part, found[0].Schema, entry.Schema)
		} else if table := tableOf(ctx, entry); table != nil {
			s.describeAs(table, part, table)
		}
		_ = into.Add(entry) // Its name is free.
	}
}

// tableOf returns nil for a view, a schema, and a file that cannot be read.
func tableOf(ctx context.Context, entry catalog.Entry) *catalog.Table {
	if entry.Load == nil || entry.Describes {
		return nil
	}
	table, _ := entry.Load(ctx) // A query of the table gets the error.
	return table
}

// describeAs gives a table the statistics and the storage that another store has for the original.
func (s *Store) describeAs(table *catalog.Table, part *Store, original *catalog.Table) {
	s.config.Statistics.Share(table, part.config.Statistics, original)
	s.storages.set(table, part.Storage(original))
}

// dropDanglingKeys drops each foreign key whose target has been replaced. The tables are not this store's to change,
// so those with foreign keys give way to copies of their definitions.
func (s *Store) dropDanglingKeys(ctx context.Context) {
	present := map[*catalog.Table]*catalog.Table{}
	for found := range walk(s.root, nil) {
		if table := tableOf(ctx, found.Entry); table != nil {
			present[table] = table
		}
	}
	dangles := func(key catalog.ForeignKey) bool { return present[key.Target] == nil }
	originals := slices.DeleteFunc(slices.Collect(maps.Keys(present)), func(table *catalog.Table) bool { return len(table.ForeignKeys) == 0 })
	if !slices.ContainsFunc(originals, func(table *catalog.Table) bool { return slices.ContainsFunc(table.ForeignKeys, dangles) }) {
		return
	}
	for _, table := range originals {
		present[table] = new(*table)
		s.describeAs(present[table], s, table)
	}
	for _, table := range originals {
		keys := slices.DeleteFunc(slices.Clone(table.ForeignKeys), dangles)
		for i := range keys {
			keys[i].Target = present[keys[i].Target]
		}
		present[table].ForeignKeys = keys
	}
	for found := range walk(s.root, nil) {
		if table := tableOf(ctx, found.Entry); slices.Contains(originals, table) {
			found.Load = catalog.TableEntry(present[table]).Load
			found.Parent.Remove(found.Name)
			_ = found.Parent.Add(found.Entry) // Its name is free.
		}
	}
}
