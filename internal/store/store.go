package store

import (
	"context"
	"fmt"
	"io"
	"os"
	"sync"
	"sync/atomic"
	"weak"

	"github.com/rellab-db/rellab/adapter/files"
	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/catalog"
	"github.com/rellab-db/rellab/cost"
	"github.com/rellab-db/rellab/function"
	"github.com/rellab-db/rellab/internal/freshness"
	"github.com/rellab-db/rellab/internal/matview"
	"github.com/rellab-db/rellab/internal/position"
	rb "github.com/rellab-db/rellab/relbuilder"
	"github.com/rellab-db/rellab/sqlfront"
	"github.com/rellab-db/rellab/sqlfront/ast"
	"github.com/rellab-db/rellab/sqlfront/dialect"
	"github.com/rellab-db/rellab/sqlfront/parser"
	"github.com/rellab-db/rellab/stats"
	"github.com/rellab-db/rellab/vecexec"
	"github.com/rellab-db/rellab/vector"
)

// Store is a catalog, and the files that it may reach. It is safe for concurrent use.
type Store struct {
	Builder *rb.Builder
	Views   *matview.Views

	config         Config
	root, metadata *catalog.Schema
	fence          fence
	// quoted has the files that statements name by path.
	quoted files.Cache
	input  files.Input
	// turn is held for the whole of a change, and guards made.
	turn     chan struct{}
	made     map[madeKey]*madeTable
	storages *storages
	// sequences are by their names in lower case, and are guarded by turn. So is script, which is set while one is loaded.
	sequences map[string]*sequence
	script    *Script
	// types maps a name in upper case to a *namedType.
	types sync.Map
	// viewColumns maps a *catalog.View to the []catalog.Column that it had when it was made.
	viewColumns sync.Map
	// viewRelations maps a *catalog.View that has no SQL to its rb.Rel.
	viewRelations sync.Map
	// published is locked while a change is made visible.
	published  sync.RWMutex
	generation atomic.Uint64
	// groups are those of the datasets that were opened, and firstGroups has the tables that they have put at the top.
	groups, firstGroups []string
	// isCombined is set if the tables belong to other stores.
	isCombined bool
}

type madeKey struct {
	schema *catalog.Schema
	name   string
}

// Config is what a store needs from around it.
type Config struct {
	Functions *function.Registry
	Dialect   parser.Dialect
	// AnyFile lets statements name files outside the paths that were opened.
	AnyFile bool
	// Stdin is what the path "-" reads. Nil stands for standard input.
	Stdin io.Reader
	// Runner runs the plans that belong to no statement.
	Runner
	// Statistics is told of each change to a table.
	Statistics *stats.Cache
}

// Runner runs plans with the settings of one session.
type Runner struct {
	// Run runs a plan, and passes its rows to emit.
	Run func(ctx context.Context, plan algebra.Rel, emit func(*vector.Chunk) error) error
	// Keeping returns the test that each chunk of a plan must pass, if its rows are to be kept.
	Keeping func(plan algebra.Rel) func(*vector.Chunk) error
	// Limits returns the threads and the memory with which a materialized view is computed.
	Limits func() vecexec.Options
}

// New returns a store that has only the schema metadata.
func New(config Config) *Store {
	s := &Store{config: config, root: catalog.NewSchema(), turn: make(chan struct{}, 1)}
	s.fence.open = config.AnyFile
	s.input.Reader = config.Stdin
	if config.Stdin == nil {
		s.input.Reader = os.Stdin
	}
	s.quoted.Options.Allow = s.fence.allow
	s.made = make(map[madeKey]*madeTable)
	s.sequences = make(map[string]*sequence)
	s.root.AddAlias("public")
	s.storages = &storages{declared: make(map[weak.Pointer[catalog.Table]]cost.Storage)}
	s.Builder = rb.New(rb.Config{
		Root:           s.root,
		Functions:      config.Functions,
		NamedType:      s.typeNamed,
		OpenFile:       s.openFile,
		ParseWatermark: func(b *rb.Builder, table *catalog.Table) rb.Expr { return sqlfront.Watermark(b, config.Dialect, table) },
		ExpandView: func(name string, view *catalog.View) rb.Rel {
			if relation, ok := s.viewRelations.Load(view); ok {
				return relation.(rb.Rel)
			}
			inside := s.Builder.Config()
			inside.Path = view.Path
			written := config.Dialect
			written.Base, _ = dialect.Named(view.Dialect) // With no name it is the default.
			return sqlfront.Query(rb.New(inside), written, position.File{Name: "view " + name, Text: view.SQL})
		},
	})
	s.Views = matview.New(config.Statistics, s.WithReadLock)
	s.addMetadata()
	return s
}

// CheckPath returns an error if statements may not name a file.
func (s *Store) CheckPath(path string) error { return s.fence.allow(path) }

// OpenPath adds the tables of a file, folder or pattern. It must come before any statement.
func (s *Store) OpenPath(path string) error {
	entries, err := s.admitted(path, files.Options{})
	if err != nil {
		return err
	}
	for _, entry := range entries {
		if entry.Name == metadataName {
			// The user's data comes before the description of it.
			s.root.Remove(metadataName)
		}
		if err := s.root.Add(entry); err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
	}
	return nil
}

// admitted returns the tables at a path, and lets statements name the files there.
func (s *Store) admitted(path string, options files.Options) ([]catalog.Entry, error) {
	// A link in a folder may lead out of it. A file that was named is wanted wherever it is.
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		options.Allow = s.fence.allow
	}
	entries, err := files.Open(path, options)
	if err == nil {
		s.fence.admit(path)
	}
	return entries, err
}

func (s *Store) openFile(ctx context.Context, path string, options []catalog.Option) (*catalog.Table, error) {
	// This comes first so that no error tells which files exist outside.
	if err := s.fence.allow(path); err != nil {
		return nil, err
	}
	return s.quoted.Table(ctx, path, options)
}

// Register adds a table, in place of any table of its name.
// It creates the schema if there is none. "" is the top schema.
func (s *Store) Register(schema string, table *catalog.Table) error {
	s.turn <- struct{}{}
	defer func() { <-s.turn }()
	path := []catalog.Name{{Text: table.Name}}
	if parent := (catalog.Name{Text: schema, Exact: true}); schema != "" {
		path = []catalog.Name{parent, path[0]}
		if len(s.root.Find(parent)) == 0 {
			if err := s.root.Add(catalog.Entry{Name: schema, Schema: catalog.NewSchema()}); err != nil {
				return err
			}
		}
	}
	if found := s.root.Find(path[0]); schema == "" && len(found) == 1 && found[0].Schema == s.metadata {
		s.root.Remove(metadataName) // The user's data comes before the description of it.
	}
	target, err := s.place(path)
	if err != nil {
		return err
	}
	s.config.Statistics.Refresh(context.Background(), table)
	return s.put(target, catalog.TableEntry(table))
}

// WithReadLock calls read under the read lock of the catalog, so that no change is published meanwhile.
func (s *Store) WithReadLock(read func()) {
	s.published.RLock()
	defer s.published.RUnlock()
	read()
}

// Generation returns a number that is different after any change to the catalog, and after ANALYZE. Changes to rows leave it as it is.
func (s *Store) Generation() uint64 { return s.generation.Load() }

// publish makes a change to the catalog visible.
func (s *Store) publish(change func() error) error {
	return s.publishRows(func() error {
		defer s.generation.Add(1)
		return change()
	})
}

func (s *Store) publishRows(change func() error) error {
	s.published.Lock()
	defer s.published.Unlock()
	return change()
}

// Build resolves a relation against the catalog as it is between two statements.
func (s *Store) Build(ctx context.Context, relation rb.Rel) (plan algebra.Rel, err error) {
	s.WithReadLock(func() { plan, err = freshness.Build(ctx, relation.BuildContext) })
	return plan, err
}

// change is one statement that is being run.
type change struct {
	*Store
	*sqlfront.Lowering
	Runner
	ctx context.Context //nolint:containedctx // a change lasts as long as its statement
}

// Exec runs a statement that is no query, and returns how many rows it wrote.
func (s *Store) Exec(ctx context.Context, runner Runner, lowering *sqlfront.Lowering, statement ast.Statement) (int64, error) {
	c := change{s, lowering, runner, ctx}
	switch n := statement.(type) {
	case *ast.Analyze:
		defer s.generation.Add(1)
		return 0, c.analyze(n)
	case *ast.Copy:
		if n.To {
			return c.copyTo(n)
		}
	}
	release, err := s.takeTurn(ctx)
	if err != nil {
		return 0, err
	}
	defer release()
	if s.script != nil && c.isPassedOver(statement) {
		return 0, nil
	}
	switch n := statement.(type) {
	case *ast.CreateTable:
		return c.createTable(n)
	case *ast.CreateView:
		return c.createView(n)
	case *ast.AlterTable:
		return 0, c.alterTable(n)
	case *ast.CreateType:
		return 0, c.createType(n)
	case *ast.AddLabel:
		return 0, c.addLabel(n)
	case *ast.Sequence:
		return 0, c.defineSequence(n)
	case *ast.SetSequence:
		return 0, c.setSequence(n)
	case *ast.Refresh:
		return c.refresh(n)
	case *ast.CreateSchema:
		return 0, c.createSchema(n)
	case *ast.CreateIndex:
		return 0, c.createIndex(n)
	case *ast.Attach:
		return 0, c.attach(n)
	case *ast.Drop:
		return 0, c.drop(n)
	case *ast.Insert:
		return c.insert(n)
	case *ast.Update:
		return c.update(n)
	case *ast.Delete:
		return c.delete(n)
	case *ast.Copy:
		if n.Inline != nil {
			return c.copyInline(n)
		}
		return c.copyFrom(n)
	}
	return 0, c.errorf(statement, "nothing is set up to run this statement")
}

// takeTurn waits until no other change is under way, and keeps others out until release is called.
func (s *Store) takeTurn(ctx context.Context) (release func(), err error) {
	if s.isCombined {
		return nil, errCombined
	}
	if ctx.Value(scriptKey{s}) != nil {
		return func() {}, nil
	}
	select {
	case s.turn <- struct{}{}:
		return func() { <-s.turn }, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (c change) errorf(at ast.Node, format string, args ...any) error {
	return c.File.Errorf(at.Pos(), format, args...)
}

// locate gives an error, if there is one, a place in the statement.
func (c change) locate(at ast.Node, err error) error {
	if err == nil {
		return nil
	}
	located := c.File.Errorf(at.Pos(), "%v", err)
	located.Err = err
	return located
}

// rows is the whole result of a query.
type rows struct {
	output []*algebra.Column
	fields []vector.Field
	chunks []*vector.Chunk
	count  int64
	// loaded, if it is set, has the rows in place of chunks.
	loaded []*vector.Builder
}

func (c change) collect(relation rb.Rel) (rows, error) {
	plan, err := c.Build(c.ctx, relation)
	if err != nil {
		return rows{}, err
	}
	return c.collectPlan(plan)
}

func (c change) collectPlan(plan algebra.Rel) (rows, error) {
	if err := c.checkParentsUnread(plan); err != nil {
		return rows{}, err
	}
	result, fits := rows{output: plan.Props().Output, fields: algebra.Fields(plan.Props().Output)}, c.Keeping(plan)
	err := c.Run(c.ctx, plan, func(chunk *vector.Chunk) error {
		result.chunks, result.count = append(result.chunks, chunk), result.count+int64(chunk.Len)
		return fits(chunk)
	})
	return result, err
}
