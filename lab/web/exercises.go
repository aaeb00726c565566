package web

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/rellab-db/rellab"
	"github.com/rellab-db/rellab/lab/grade"
	"github.com/rellab-db/rellab/verify"
)

var errNoExercises = errors.New("this lab has no exercises")

// exercisesView has the questions without their solutions.
type exercisesView struct {
	Title     string         `json:"title"`
	Questions []questionView `json:"questions"`
}

type questionView struct {
	Name      string          `json:"name"`
	Text      string          `json:"text"`
	Points    float64         `json:"points"`
	Language  rellab.Language `json:"language"`
	Forbidden []string        `json:"forbidden"`
}

func (l *Lab) exercises(context.Context, struct{}) (view exercisesView, _ error) {
	if l.Exercises == nil {
		return view, errNoExercises
	}
	view.Title = l.Exercises.Title
	for _, q := range l.Exercises.Questions {
		view.Questions = append(view.Questions, questionView{q.Name, q.Text, q.Points, q.Language, q.Forbidden})
	}
	return view, nil
}

type attempt struct {
	Question string `json:"question"`
	Text     string `json:"text"`
}

// markView is the grader's feedback. Like a student's page, it has neither the solution nor the names of its columns.
type markView struct {
	Verdict     verify.Verdict `json:"verdict"`
	IsRight     bool           `json:"isRight"`
	Explanation string         `json:"explanation"`
	// Database is the counter-example, Setup the same as SQL, and Results has what is expected on it and what the answer gives.
	Database []namedTable `json:"database"`
	Setup    []string     `json:"setup"`
	Results  []namedTable `json:"results"`
}

// grade marks one answer. It goes by the exercises' own schema, whatever has been dropped.
func (l *Lab) grade(ctx context.Context, answer attempt) (view markView, _ error) {
	if l.Exercises == nil {
		return view, errNoExercises
	}
	one := *l.Exercises
	at := slices.IndexFunc(one.Questions, func(q *grade.Question) bool { return q.Name == answer.Question })
	if at < 0 {
		return view, fmt.Errorf("there is no question %s", answer.Question)
	} else if strings.TrimSpace(answer.Text) == "" {
		return view, errors.New("the answer is empty")
	}
	one.Questions = one.Questions[at : at+1]
	results, err := one.Grade(ctx, []*grade.Submission{{Answers: []grade.Answer{{File: "answer", Text: answer.Text}}}}, grade.Options{})
	if err != nil {
		return view, err
	}
	mark := results.Students[0].Marks[0]
	database, given := mark.Tables()
	view = markView{Verdict: mark.Verdict, IsRight: mark.IsRight(), Explanation: mark.Explanation(), Database: namedTables(database), Results: namedTables(given)}
	if mark.Verdict == verify.Refuted {
		view.Setup = mark.Report.Setup
	}
	return view, nil
}

func namedTables(tables []grade.Table) (views []namedTable) {
	for _, table := range tables {
		view := newTableView(table.Fields)
		view.add(table.Rows)
		views = append(views, namedTable{table.Caption, *view})
	}
	return views
}
