package site

import (
	"context"
	"os"

	"github.com/rellab-db/rellab"
	"github.com/rellab-db/rellab/internal/sample"
	"github.com/rellab-db/rellab/internal/textfile"
	"github.com/rellab-db/rellab/lab/grade"
	"github.com/rellab-db/rellab/lab/web"
	"github.com/rellab-db/rellab/sqlfront/dialect"
	"github.com/rellab-db/rellab/sqlfront/parser"
)

// Course names the files that a lab is opened with.
type Course struct {
	// Data has paths as [rellab.Open] takes them. With none, the lab has the schema of the exercises, or else the sample data.
	Data []string
	// Laws has files of laws, which the caller has checked.
	Laws []string
	// Exercises is the file of an assignment, if there is one.
	Exercises string
	// Dialect is that in which SQL is read.
	Dialect dialect.Dialect
}

// sampleQuery is what the page opens with on the sample data.
const sampleQuery = `SELECT title FROM book, author
WHERE author_id = author.id AND lname = 'Hugo' AND publish_year > 1830`

// Open returns a lab with the course's data and exercises. It leaves the laws to the caller.
func (c Course) Open(ctx context.Context) (lab *web.Lab, err error) {
	lab = &web.Lab{Label: "Course data"}
	open := func(ctx context.Context, hasSchema bool) (*rellab.DB, error) {
		db, err := rellab.OpenWith(ctx, rellab.Options{Dialect: parser.Dialect{Base: c.Dialect}}, c.Data...)
		if err == nil && !hasSchema && len(c.Data) == 0 {
			lab.Label, lab.Example = "Sample data", sampleQuery
			_, err = db.Session().Exec(ctx, "RESET dialect; "+sample.Script)
		}
		return db, err
	}
	if c.Exercises == "" {
		lab.DB, err = open(ctx, false)
		return lab, err
	}
	text, err := readText(c.Exercises)
	if err == nil {
		lab.Exercises, err = grade.Parse(ctx, c.Exercises, text, open)
	}
	if err != nil {
		return nil, err
	}
	// The page's laws and settings must have no bearing on grades.
	lab.DB = lab.Exercises.DB.Session()
	return lab, nil
}

func readText(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer func() { _ = file.Close() }() // It was only read.
	return textfile.Read(file)
}
