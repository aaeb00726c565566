package laws

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/rellab-db/rellab/internal/law"
	"github.com/rellab-db/rellab/internal/position"
	"github.com/rellab-db/rellab/internal/slice"
	"github.com/rellab-db/rellab/internal/textfile"
	"github.com/rellab-db/rellab/verify"
)

// Load returns the laws of some files, each with its verdict. It is [Parse] for files.
func Load(ctx context.Context, options Options, paths ...string) ([]*Law, error) {
	var all []*law.Law
	for _, path := range paths {
		text, err := textfile.ReadFile(path)
		if err != nil {
			return nil, err
		}
		parsed, err := law.Parse(position.File{Name: path, Text: text})
		if err != nil {
			return nil, err
		}
		for _, l := range parsed {
			if i := slices.IndexFunc(all, func(other *law.Law) bool { return other.Name == l.Name }); i >= 0 {
				return nil, l.File.Errorf(l.Span, "there is a law named %q already, in %s", l.Name, all[i].File.Name)
			}
		}
		all = append(all, parsed...)
	}
	return admit(ctx, options, all)
}

// Parse returns the laws of a text, each with its verdict. Errors call the text by name.
//
// A fault in the text is a rellab.Error, with its line and column. If laws are refuted, and the
// options do not allow that, no law is returned, and the error has a [*RefutedError] for each.
func Parse(ctx context.Context, options Options, name, text string) ([]*Law, error) {
	parsed, err := law.Parse(position.File{Name: name, Text: text})
	if err != nil {
		return nil, err
	}
	return admit(ctx, options, parsed)
}

// Options say how laws are checked. The zero Options are ready.
type Options struct {
	// Time is the most time for the proof of one law. The default is DefaultTime.
	Time time.Duration
	// AllowRefuted loads refuted laws too. Queries may then give wrong rows.
	AllowRefuted bool
	// Test, if set, gives a second opinion. When laws are loaded, it is asked about those
	// that are neither proved nor refuted. rulecheck.Tester returns one.
	Test Tester
}

// DefaultTime is the default of [Options.Time].
const DefaultTime = 5 * time.Second

func (o Options) mostTime() time.Duration { return cmp.Or(o.Time, DefaultTime) }

// admit checks some laws, and returns them unless one must be refused.
func admit(ctx context.Context, options Options, parsed []*law.Law) (_ []*Law, err error) {
	laws := slice.Map(parsed, newLaw)
	var refusals []error
	for _, l := range laws {
		if l.proof, err = l.prove(ctx, options); err != nil {
			return nil, err
		}
		l.Report, l.allowed = l.proof, options.mostTime()
		if l.Report.Verdict == verify.NotRefuted {
			if l.Report, err = l.Check(ctx, options); err != nil {
				return nil, err
			}
		}
		if l.Report.Verdict == verify.Refuted && !options.AllowRefuted {
			refusals = append(refusals, &RefutedError{l})
		}
	}
	if len(refusals) > 0 {
		return nil, errors.Join(refusals...)
	}
	return laws, nil
}

// RefutedError says that a law was not loaded, because it is false.
type RefutedError struct {
	// Law has the counter-example in its Report.
	Law *Law
}

func (e *RefutedError) Error() string {
	place := e.Law.parsed.File.Errorf(e.Law.parsed.Span, "")
	return fmt.Sprintf("%s:%d:%d: the law %s is %s", place.Name, place.Line, place.Column, e.Law.Name, e.Law.Report)
}
