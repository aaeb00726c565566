package web

import (
	"context"
	"slices"
	"strings"

	"github.com/rellab-db/rellab/internal/law"
	"github.com/rellab-db/rellab/internal/law/catalogue"
	"github.com/rellab-db/rellab/internal/position"
	"github.com/rellab-db/rellab/internal/slice"
	"github.com/rellab-db/rellab/rewrite/engine"
	"github.com/rellab-db/rellab/verify"
	"github.com/rellab-db/rellab/verify/laws"
)

// lawText is the laws that a user has written.
type lawText struct {
	Text string `json:"text"`
}

func (t lawText) file() position.File { return position.File{Name: "laws", Text: t.Text} }

func checkLaws(_ context.Context, text lawText) ([]fault, error) {
	if _, err := law.Parse(text.file()); err != nil {
		return []fault{faultIn(text.file(), err)}, nil
	}
	return []fault{}, nil
}

// verdicts returns the laws of a text, each with its verdict.
func (s *server) verdicts(ctx context.Context, text lawText) ([]*laws.Law, error) {
	return s.checked.get(ctx, address{Laws: text.Text}, func() ([]*laws.Law, error) {
		return laws.Parse(ctx, laws.Options{AllowRefuted: true}, text.file().Name, text.Text)
	})
}

// provedRules returns the rules of those laws that are proved. A text with a fault has none, and the view of laws shows that fault.
func (s *server) provedRules(ctx context.Context, text string) []engine.Rule {
	if text == "" {
		return nil
	}
	checked, _ := s.verdicts(ctx, lawText{text})
	proved, _ := slice.Partition(checked, func(l *laws.Law) bool { return l.Report.Verdict == verify.Proved })
	return laws.Rules(proved)
}

// lawView is the verdict on a law. Equation is the one of its Equations that is not proved.
type lawView struct {
	Name           string              `json:"name"`
	Equations      string              `json:"equations"`
	Verdict        verify.Verdict      `json:"verdict"`
	Equation       string              `json:"equation"`
	Reason         string              `json:"reason"`
	Counterexample *counterexampleView `json:"counterexample"`
}

type counterexampleView struct {
	*laws.Counterexample
	Database []namedTable `json:"database"`
	// Results has what each side gives, unless it fails.
	Results [2]*tableView `json:"results"`
	Mends   []mendView    `json:"mends"`
}

// mendView is a condition that makes an equation true. Text is the user's text with that condition, unless it has no place there.
type mendView struct {
	Condition string `json:"condition"`
	Text      string `json:"text"`
}

func (s *server) laws(ctx context.Context, text lawText) ([]lawView, error) {
	checked, err := s.verdicts(ctx, text)
	if err != nil {
		return nil, err
	}
	parsed, err := law.Parse(text.file())
	if err != nil {
		return nil, err
	}
	views := make([]lawView, len(checked))
	for i, l := range checked {
		report := l.Report
		views[i] = lawView{Name: l.Name, Equations: strings.Join(parsed[i].Written, "\n"), Verdict: report.Verdict, Equation: report.Equation, Reason: report.Reason}
		if report.Counterexample != nil {
			if views[i].Counterexample, err = refutationOf(ctx, parsed[i], report); err != nil {
				return nil, err
			}
		}
	}
	return views, nil
}

func refutationOf(ctx context.Context, l *law.Law, report laws.Report) (view *counterexampleView, err error) {
	found := report.Counterexample
	view = &counterexampleView{Counterexample: found}
	for i, result := range found.Results {
		if result.Rows != nil {
			view.Results[i] = tableOf(result)
		}
	}
	for _, condition := range found.Mends {
		view.Mends = append(view.Mends, mendView{condition, mended(l, report.Equation, condition)})
	}
	view.Database, err = tablesAfter(ctx, found.Setup)
	return view, err
}

// mended returns the text in which a law is written, with one more condition on one of its equations. It returns "" if that does not parse.
func mended(l *law.Law, equation, condition string) string {
	i := slices.IndexFunc(l.Equations, func(e *law.Equation) bool { return e.WithExceptions() == equation })
	if i < 0 {
		return ""
	}
	file, end := l.File, l.Equations[i].Span.End
	file.Text = file.Text[:end] + " if " + condition + file.Text[end:]
	if _, err := law.Parse(file); err != nil {
		return ""
	}
	return file.Text
}

type topicView struct {
	Title string     `json:"title"`
	Laws  []namedLaw `json:"laws"`
}

type namedLaw struct {
	Name string `json:"name"`
	Text string `json:"text"`
}

// catalogue returns the laws that the lab was opened with, and then the built-in ones.
func (s *server) catalogue(context.Context, struct{}) ([]topicView, error) {
	named := func(l *law.Law) namedLaw {
		if l.Comment == "" {
			return namedLaw{l.Name, l.String()}
		}
		return namedLaw{l.Name, "-- " + strings.ReplaceAll(l.Comment, "\n", "\n-- ") + "\n" + l.String()}
	}
	topics := catalogue.Topics()
	if own := lawsAmong(s.db.Optimizer().Extra); len(own) > 0 {
		topics = slices.Concat([]catalogue.Topic{{Title: "This course's laws", Laws: own}}, topics)
	}
	return slice.Map(topics, func(topic catalogue.Topic) topicView { return topicView{topic.Title, slice.Map(topic.Laws, named)} }), nil
}

// lawsAmong returns the laws of those rules that are written in the law language.
func lawsAmong(rules []engine.Rule) (found []*law.Law) {
	for _, rule := range rules {
		if parsed, err := law.Parse(lawText{"law " + rule.Name + ":\n" + rule.Law}.file()); err == nil && rule.Match.IsLaw() {
			found = append(found, parsed...)
		}
	}
	return found
}
