package web

import (
	"bytes"
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/rellab-db/rellab"
	"github.com/rellab-db/rellab/internal/dump"
	"github.com/rellab-db/rellab/relbuilder"
)

// loadScript runs a script in a DB of its own. A schema and its rows are often in two files,
// so a script that misses a table is tried after each of the other scripts, the latest first.
func (l *Lab) loadScript(ctx context.Context, s *source, others []*source) error {
	err := s.runInSomeDialect(ctx)
	others = slices.DeleteFunc(slices.Clone(others), func(other *source) bool { return other.isOrContinues(s.name) })
	for _, other := range slices.Backward(others) {
		if isMissingTable(err) && other.kind() == scriptKind && other.isShown(others) {
			s.continues = other
			err = s.runInSomeDialect(ctx)
		}
	}
	return err
}

func (s *source) isOrContinues(name string) bool {
	return s != nil && (s.name == name || s.continues.isOrContinues(name))
}

// scriptError has a message that suits the page, and the error that it was made from.
type scriptError struct {
	message string
	cause   error
}

func (e *scriptError) Error() string { return e.message }
func (e *scriptError) Unwrap() error { return e.cause }

func isMissingTable(err error) bool {
	missing, ok := errors.AsType[*relbuilder.Error](err)
	return ok && missing.Name != ""
}

// advisedDialect finds the dialects that the error of a script suggests.
var advisedDialect = regexp.MustCompile(`--dialect (\w+)`)

// runInSomeDialect reads a script in the dialect of its options. Without one, it takes the default, or else one that the script seems to be in.
func (s *source) runInSomeDialect(ctx context.Context) error {
	err := s.run(ctx, s.options["dialect"])
	if err != nil && s.options["dialect"] == "" {
		for _, advice := range advisedDialect.FindAllStringSubmatch(err.Error(), -1) {
			if err = s.run(ctx, advice[1]); err == nil {
				break
			}
		}
	}
	if err == nil {
		return nil
	}
	return &scriptError{inThePage.Replace(err.Error()), err}
}

// inThePage rewords advice that is meant for the command line.
var inThePage = strings.NewReplacer("--dialect ", "the dialect ", ", or change the setting dialect", "",
	"the option files=any allows it", "a dropped script can read no other file")

// run makes the DB of a script, after those that it continues.
func (s *source) run(ctx context.Context, dialect string) (err error) {
	s.dialect = dialect
	if s.whole, err = rellab.Open(); err != nil {
		return err
	}
	omissions, err := s.runIn(ctx, s.whole)
	s.omissions = dump.Summary(omissions)
	return err
}

func (s *source) runIn(ctx context.Context, db *rellab.DB) ([]rellab.Omission, error) {
	if s.continues != nil {
		if _, err := s.continues.runIn(ctx, db); err != nil {
			return nil, err
		}
	}
	if s.dialect != "" {
		if err := db.Set("dialect", s.dialect); err != nil {
			return nil, err
		}
	}
	text, err := dump.Read(s.name, bytes.NewReader(s.content))
	if err != nil {
		return nil, err
	}
	return db.Load(ctx, s.name, text)
}

// relink loads anew each script that continues one which is gone, and after a new script, each that missed a table.
func (l *Lab) relink(ctx context.Context, before, sources []*source) {
	isNew := func(s *source) bool { return s.err == nil && s.kind() == scriptKind && !slices.Contains(before, s) }
	for mayHelp, i := slices.ContainsFunc(sources, isNew), 0; i < len(sources) && ctx.Err() == nil; i++ {
		s := sources[i]
		isOrphan := s.continues != nil && !slices.Contains(sources, s.continues)
		if isOrphan || mayHelp && isMissingTable(s.err) {
			sources[i] = &source{name: s.name, content: s.content, options: s.options}
			l.load(ctx, sources[i], slices.DeleteFunc(slices.Clone(sources), func(other *source) bool { return other.hasLost(sources) }))
			if isOrphan || sources[i].err == nil {
				i = -1 // An earlier script may continue this one.
			}
		}
	}
}

// hasLost reports whether a script continues one that is no longer among the sources.
func (s *source) hasLost(sources []*source) bool {
	return s.continues != nil && (!slices.Contains(sources, s.continues) || s.continues.hasLost(sources))
}
