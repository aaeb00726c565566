package web

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/url"
	"slices"

	"github.com/rellab-db/rellab"
)

// source is where some of the page's tables come from: a dropped file, or with no name the lab's own DB.
// Each has a DB to itself, so that it can be removed or loaded anew. Once it is in a state it never changes.
type source struct {
	name    string
	content []byte
	// options are those of a data file, or else "dialect" for a script, "group" for a dataset, and "hidden" for the lab's own DB.
	options map[string]string
	// whole is what was loaded, and db is the same with its group chosen. If the file could not be loaded, only err is set.
	whole, db *rellab.DB
	err       error
	// continues is set for a script that needs the tables of another. Its DB then has those of both.
	continues *source
	// dialect is the one in which a script was read, and omissions tells what it was loaded without.
	dialect, omissions string
}

const mostFileBytes = 64 << 20

// file returns the handler that takes in a dropped file, and answers with the names of its tables. The parameters are its name and its options.
// A file that cannot be loaded stays in the list with its error, so that it can be given options.
func (l *Lab) file(parameters url.Values) handler {
	return func(ctx context.Context, body io.Reader) (_ []byte, err error) {
		s := &source{name: parameters.Get("name"), options: map[string]string{}}
		for name := range parameters {
			if name != "name" && name != "token" {
				s.options[name] = parameters.Get(name)
			}
		}
		if s.name == "" {
			return nil, fmt.Errorf("%q is no data file", s.name)
		} else if s.content, err = readAtMost(body, mostFileBytes); err != nil {
			return nil, fmt.Errorf("%s: %w", s.name, err)
		}
		err = l.change(ctx, func(sources []*source) ([]*source, error) {
			if old := named(sources, s.name); old != nil && len(s.options) == 0 {
				s.options = old.options
			}
			return l.with(ctx, sources, s)
		})
		if err = cmp.Or(err, s.err); err != nil {
			return nil, err
		}
		var names []string
		for _, column := range ownColumns(ctx, s.db) {
			if column.TableSchema == nil && column.OrdinalPosition == 1 {
				names = append(names, column.TableName)
			}
		}
		return json.Marshal(names)
	}
}

// sourceRequest names a source, and may have all the options that it is to have.
type sourceRequest struct {
	Name    string            `json:"name"`
	Options map[string]string `json:"options"`
}

func (l *Lab) setOptions(ctx context.Context, request sourceRequest) (struct{}, error) {
	s := &source{name: request.Name, options: request.Options}
	err := l.change(ctx, func(sources []*source) ([]*source, error) {
		old := named(sources, request.Name)
		if old == nil {
			return nil, fmt.Errorf("%s is no longer loaded", request.Name)
		}
		s.content = old.content
		return l.with(ctx, sources, s)
	})
	return struct{}{}, cmp.Or(err, s.err)
}

func (l *Lab) remove(ctx context.Context, request sourceRequest) (struct{}, error) {
	return struct{}{}, l.change(ctx, func(sources []*source) ([]*source, error) {
		return slices.DeleteFunc(sources, func(s *source) bool { return s.name != "" && s.name == request.Name }), nil
	})
}

func named(sources []*source, name string) *source {
	if at := slices.IndexFunc(sources, func(s *source) bool { return s.name == name }); at >= 0 {
		return sources[at]
	}
	return nil
}

// with loads a source, and puts it in the place of its namesake or else last. One that fails does not replace one that is loaded.
func (l *Lab) with(ctx context.Context, sources []*source, s *source) ([]*source, error) {
	old := named(sources, s.name)
	l.load(ctx, s, sources)
	switch {
	case old == nil:
		return append(sources, s), nil
	case s.err != nil && old.err == nil:
		return nil, s.err
	}
	sources[slices.Index(sources, old)] = s
	return sources, nil
}

// change makes the next state from an edited list of sources. After an error, nothing has changed.
func (l *Lab) change(ctx context.Context, edit func([]*source) ([]*source, error)) error {
	l.changing.Lock()
	defer l.changing.Unlock()
	before := l.state().sources
	sources, err := edit(slices.Clone(before))
	if err != nil {
		return cmp.Or(ctx.Err(), err)
	}
	l.relink(ctx, before, sources)
	var parts []*rellab.DB
	for _, s := range sources {
		if s.isShown(sources) {
			parts = append(parts, s.db)
		}
	}
	db := l.DB
	if len(parts) != 1 || parts[0] != l.DB {
		db, err = l.DB.Combine(ctx, parts...)
	}
	if err = cmp.Or(ctx.Err(), err); err == nil {
		l.current.Store(&state{&server{db: db}, sources})
	}
	return err
}

// isShown reports whether the page has the source's DB. A script that another continues is a part of that one's.
func (s *source) isShown(sources []*source) bool {
	return s.err == nil && s.options["hidden"] == "" && !slices.ContainsFunc(sources, func(other *source) bool { return other.continues == s })
}
