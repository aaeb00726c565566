package web

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/rellab-db/rellab"
	"github.com/rellab-db/rellab/sqlfront/dialect"
)

type schemaView struct {
	Columns   []schemaColumn `json:"columns"`
	Functions []string       `json:"functions"`
	Example   string         `json:"example"`
	Sources   []sourceView   `json:"sources"`
	// Dialect is the one in which the page's SQL is read.
	Dialect string `json:"dialect"`
	// HasExercises says that the page needs that view.
	HasExercises bool `json:"hasExercises"`
}

// schemaColumn is a column of a table or view. Schema is nil at the top.
type schemaColumn struct {
	Schema   *string `json:"schema"`
	Relation string  `json:"relation"`
	Name     string  `json:"name"`
	Type     string  `json:"type"`
	Nullable bool    `json:"nullable"`
	// Source is the name of the dropped file that has the table.
	Source string `json:"source"`
}

type sourceView struct {
	Name    string            `json:"name"`
	Label   string            `json:"label"`
	Kind    kind              `json:"kind"`
	Options map[string]string `json:"options"`
	Groups  []string          `json:"groups"`
	// Notes has a sentence or more on each thing to know of it.
	Notes []string `json:"notes"`
	Error string   `json:"error"`
}

func (l *Lab) schema(ctx context.Context, _ struct{}) (view schemaView, err error) {
	now, functions := l.state(), l.DB.Functions()
	view.Functions = slices.Concat(functions.Scalars.Names(), functions.Aggregates.Names(), functions.Windows.Names())
	view.HasExercises = l.Exercises != nil
	inUse, err := dialectOf(ctx, now.db)
	if err != nil {
		return view, err
	}
	view.Dialect = inUse.String()
	if now.sources[0].isShown(now.sources) {
		view.Example = l.Example
	}
	owners := map[string]*source{}
	for _, s := range now.sources {
		described := s.describe(now.sources)
		described.Label = cmp.Or(s.name, l.Label, "Opened data")
		if s.name == "" {
			described.Notes = append(described.Notes, l.Unreadable(ctx)...)
			if inUse != dialect.Postgres {
				described.Notes = append(described.Notes, "SQL is read in the dialect "+view.Dialect+".")
			}
		}
		if s.isShown(now.sources) {
			described.Notes = append(described.Notes, s.claimTables(ctx, owners)...)
		}
		view.Sources = append(view.Sources, described)
	}
	for _, c := range ownColumns(ctx, now.db) {
		owner := cmp.Or(owners[tableKey(c)], now.sources[0])
		view.Columns = append(view.Columns, schemaColumn{c.TableSchema, c.TableName, c.ColumnName, c.DataType, c.IsNullable, owner.name})
	}
	return view, ctx.Err()
}

// dialectOf returns the setting dialect, which each statement carries.
func dialectOf(ctx context.Context, db *rellab.DB) (dialect.Dialect, error) {
	script, err := db.PrepareIn(ctx, "", queryName, "SELECT 1")
	if err != nil {
		return 0, err
	}
	return script[0].Dialect, nil
}

// Unreadable returns a sentence on each file of the DB whose table cannot be read, and so is not listed.
func (l *Lab) Unreadable(ctx context.Context) (sentences []string) {
	for _, entry := range l.DB.Builder().Config().Root.Entries() {
		if entry.Load == nil {
			continue
		}
		if _, err := entry.Load(ctx); err != nil {
			sentences = append(sentences, "The table "+entry.Name+" cannot be read: "+err.Error())
		}
	}
	return sentences
}

func (s *source) describe(sources []*source) sourceView {
	view := sourceView{Name: s.name, Kind: s.kind(), Options: map[string]string{}}
	maps.Copy(view.Options, s.options)
	if s.err != nil {
		view.Error = s.err.Error()
		return view
	}
	view.Groups = s.whole.Groups()
	if s.dialect != s.options["dialect"] {
		view.Notes = append(view.Notes, "It was read in the dialect "+s.dialect+".")
	}
	if next := slices.IndexFunc(sources, func(other *source) bool { return other.continues == s }); next >= 0 {
		view.Notes = append(view.Notes, "Its tables are under "+sources[next].name+", which continues it.")
	}
	if s.omissions != "" {
		view.Notes = append(view.Notes, strings.TrimSpace(s.omissions))
	}
	return view
}

// claimTables makes a source the owner of its tables, and returns a note if any had an owner before.
func (s *source) claimTables(ctx context.Context, owners map[string]*source) []string {
	var replaced []string
	for _, c := range ownColumns(ctx, s.db) {
		if old := owners[tableKey(c)]; old != nil && old != s && c.TableSchema == nil {
			replaced = append(replaced, c.TableName)
		}
		owners[tableKey(c)] = s
	}
	if replaced == nil {
		return nil
	}
	return []string{"It replaces the earlier " + strings.Join(replaced, ", ") + "."}
}

func tableKey(c rellab.ColumnInfo) string {
	if c.TableSchema == nil {
		return strings.ToLower(c.TableName)
	}
	return strings.ToLower(*c.TableSchema + "\x00" + c.TableName)
}

// ownColumns leaves out the tables that describe the catalog.
func ownColumns(ctx context.Context, db *rellab.DB) []rellab.ColumnInfo {
	return slices.DeleteFunc(db.Columns(ctx), func(c rellab.ColumnInfo) bool { return c.TableSchema != nil && *c.TableSchema == "metadata" })
}
