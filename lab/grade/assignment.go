package grade

import (
	"context"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/rellab-db/rellab"
	"github.com/rellab-db/rellab/internal/position"
	"github.com/rellab-db/rellab/internal/textfile"
	"github.com/rellab-db/rellab/verify"
)

// Assignment is a schema and some questions on it.
type Assignment struct {
	Title     string
	Questions []*Question
	// DB has the schema. Answers are read in its dialect.
	DB *rellab.DB
}

// Question is a solution, with the terms on which answers are compared with it.
type Question struct {
	// Name is empty for the one question of an assignment that is only a solution.
	Name string
	// Text is the question as it was put, if the assignment has that.
	Text string
	Rules
	solution *query
}

// OfSolution returns the assignment whose one question has a solution in a text, which errors call by a name.
func OfSolution(ctx context.Context, db *rellab.DB, language rellab.Language, name, text string) (*Assignment, error) {
	solution, err := parse(ctx, db, language, Answer{File: name, Text: text})
	return &Assignment{DB: db, Questions: []*Question{{Rules: Rules{Points: 1}, solution: solution}}}, err
}

// Opener returns a DB with the tables that do not come from the assignment's own file. Each call returns another.
// hasSchema tells whether that file has any statements before its questions.
type Opener func(ctx context.Context, hasSchema bool) (*rellab.DB, error)

var (
	directiveLine = regexp.MustCompile(`(?m)^[ \t]*--[ \t]*@([\w-]*):?(.*)$`)
	questionLine  = regexp.MustCompile(`(?im)^[ \t]*--[ \t]*@question\b`)
)

// IsAssignment reports whether a text has questions, and so is more than a solution.
func IsAssignment(text string) bool { return questionLine.MatchString(textfile.WithLineFeeds(text)) }

// directive is a line that begins with "-- @", and the text up to the next.
type directive struct {
	name, argument string
	line, body     position.Span
}

// reader holds what lasts while an assignment is read.
type reader struct {
	position.File
	*Assignment
	open Opener
	// settings has the directives that say how the schema is read, and schema its text.
	settings []directive
	schema   string
}

// Parse reads an assignment. Errors call it by its name, and the files that it names are looked for beside that.
func Parse(ctx context.Context, name, text string, open Opener) (_ *Assignment, err error) {
	r := &reader{File: position.File{Name: name, Text: textfile.WithLineFeeds(text)}, Assignment: new(Assignment), open: open}
	sections := r.sections()
	if len(sections) < 2 {
		return nil, r.Errorf(position.Span{}, `the assignment has no line "-- @question NAME"`)
	}
	head := slices.DeleteFunc(slices.Clone(sections[0]), func(d directive) bool { return d.name == "dialect" || d.name == "title" })
	for _, d := range sections[0] {
		switch d.name {
		case "title":
			r.Title = d.argument
		case "dialect":
			r.settings = append(r.settings, d)
		}
	}
	r.schema = r.statementsOf(sections[0])
	if r.DB, err = r.loaded(ctx); err != nil {
		return nil, err
	}
	defaults := Rules{Points: 1}
	if err = r.addData(ctx, &defaults, r.DB); err == nil {
		err = r.apply(ctx, &defaults, head[1:])
	}
	for i := 1; i < len(sections) && err == nil; i++ {
		err = r.addQuestion(ctx, defaults, sections[i])
	}
	return r.Assignment, err
}

// sections returns the directives before the first question, and then those of each question. The very first has no name.
func (r *reader) sections() [][]directive {
	sections := [][]directive{{{body: position.Span{End: len(r.Text)}}}}
	for _, at := range directiveLine.FindAllStringSubmatchIndex(r.Text, -1) {
		last := sections[len(sections)-1]
		last[len(last)-1].body.End = at[0]
		d := directive{
			name: strings.ToLower(r.Text[at[2]:at[3]]), argument: strings.TrimSpace(r.Text[at[4]:at[5]]),
			line: position.Span{Start: at[2] - 1, End: at[3]}, body: position.Span{Start: at[1], End: len(r.Text)},
		}
		if d.name == "question" {
			sections = append(sections, nil)
		}
		sections[len(sections)-1] = append(sections[len(sections)-1], d)
	}
	return sections
}

// holdsData reports whether the text after a directive has rows, and not a schema or a solution.
func (d directive) holdsData() bool { return d.name == "data" && d.argument == "" }

// statementsOf returns the text after some directives, but for data.
func (r *reader) statementsOf(section []directive) string {
	var spans []position.Span
	for _, d := range section {
		if !d.holdsData() {
			spans = append(spans, d.body)
		}
	}
	return only(r.Text, spans...)
}

// only returns some parts of a text on their own lines, so that an error's place is the same in both.
func only(text string, spans ...position.Span) string {
	var kept strings.Builder
	at := 0
	for _, span := range spans {
		kept.WriteString(strings.Repeat("\n", strings.Count(text[at:span.Start], "\n")) + text[span.Start:span.End])
		at = span.End
	}
	return kept.String()
}

// loaded returns a new DB with the schema.
func (r *reader) loaded(ctx context.Context) (*rellab.DB, error) {
	db, err := r.open(ctx, !isBlank(r.schema))
	if err != nil {
		return nil, err
	}
	for _, d := range r.settings {
		if err := db.Set(d.name, d.argument); err != nil {
			return nil, r.Errorf(d.line, "%v", err)
		}
	}
	_, err = db.Load(ctx, r.Name, r.schema)
	return db, err
}

func (r *reader) addQuestion(ctx context.Context, defaults Rules, section []directive) (err error) {
	name, text, _ := strings.Cut(section[0].argument, " ")
	q := &Question{Name: strings.TrimRight(name, ".:)"), Text: strings.TrimSpace(text), Rules: defaults}
	if q.Name == "" {
		return r.Errorf(section[0].line, "the question needs a name, such as 1")
	} else if r.question(q.Name) >= 0 {
		return r.Errorf(section[0].line, "there are two questions %s", q.Name)
	}
	solution := r.statementsOf(section)
	if isBlank(solution) {
		return r.Errorf(section[0].line, `question %s has no solution; after "-- @data", put "-- @solution" before it`, q.Name)
	}
	if q.solution, err = parse(ctx, r.DB, "", Answer{File: r.Name, Text: solution}); err != nil {
		return err
	}
	r.Questions = append(r.Questions, q)
	return r.apply(ctx, &q.Rules, section[1:])
}

// readData adds the database that a directive has, or names the file of.
func (r *reader) readData(ctx context.Context, rules *Rules, d directive) error {
	name, script := r.Name, only(r.Text, d.body)
	if !d.holdsData() {
		name = filepath.Join(filepath.Dir(r.Name), d.argument)
		file, err := os.Open(name)
		if err != nil {
			return r.Errorf(d.line, "%v", err)
		}
		defer func() { _ = file.Close() }() // It was only read.
		if script, err = textfile.Read(file); err != nil {
			return r.Errorf(d.line, "%v", err)
		}
	}
	db, err := r.loaded(ctx)
	if err == nil {
		_, err = db.Load(ctx, name, script)
	}
	if err != nil {
		return err
	}
	return r.addData(ctx, rules, db)
}

// addData adds the rows of a DB with the assignment's schema, unless it has none.
func (r *reader) addData(ctx context.Context, rules *Rules, db *rellab.DB) error {
	data, err := contentsOf(ctx, db, r.DB)
	if slices.ContainsFunc(data, func(table verify.Content) bool { return table.Rows.Len > 0 }) {
		rules.Data = append(slices.Clip(rules.Data), data)
	}
	return err
}
