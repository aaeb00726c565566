package grade

import (
	"archive/zip"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/rellab-db/rellab/internal/textfile"
)

// Submission is what a student has handed in.
type Submission struct {
	Student string
	// Answers has one for each question, in their order. That of a question which was left out has no File.
	Answers []Answer
	// Ignored has a sentence on each file or text of the student's that is not graded.
	Ignored []string
}

// Answer is the text of one query.
type Answer struct {
	// File is where it stands, and Text has it on the same lines as there.
	File, Text string
	// Err is set if it could not be read.
	Err error
}

// mostAnswerBytes is far more than the answers to any assignment take.
const mostAnswerBytes = 1 << 20

var (
	errTooLarge = fmt.Errorf("the file is larger than %d bytes", mostAnswerBytes)
	errNoText   = errors.New("it is no .sql, .ra or .txt file")
)

// ReadSubmissions reads the answers in a folder. Each file or folder in it is a student's, unless student names the one whose
// it all is. For an assignment that is only a solution, each file is another student's answer, and ignored lists the other files.
func (a *Assignment) ReadSubmissions(folder fs.FS, student string) (submissions []*Submission, ignored []string, _ error) {
	byStudent := make(map[string]*Submission)
	submissionOf := func(student string) *Submission {
		if byStudent[student] == nil {
			byStudent[student] = &Submission{Student: student, Answers: make([]Answer, len(a.Questions))}
			submissions = append(submissions, byStudent[student])
		}
		return byStudent[student]
	}
	if student != "" {
		submissionOf(student)
	}
	hasText := student != ""
	err := walk(folder, "", func(name, text string, err error) {
		owner, question := a.ownerOf(name, student != "")
		if hasText = hasText || !errors.Is(err, errNoText); errors.Is(err, errNoText) && a.isOneSolution() && student == "" {
			ignored = append(ignored, fmt.Sprintf("%q is not graded, since %v", name, err))
		} else {
			a.addFile(submissionOf(cmp.Or(student, owner)), Answer{name, text, err}, question)
		}
	})
	if !hasText && err == nil {
		err = errors.New("it has no .sql, .ra or .txt file")
	}
	return submissions, ignored, err
}

func (a *Assignment) isOneSolution() bool { return a.Questions[0].Name == "" }

// leftovers are what operating systems put into folders and archives.
var leftovers = regexp.MustCompile(`(?i)^(?:\..+|__MACOSX|Thumbs\.db|desktop\.ini)$`)

// walk reads the files of a folder, and those of its ZIP archives. The name of an archive is that of a folder, and is empty outside one.
func walk(folder fs.FS, archive string, visit func(name, text string, err error)) error {
	return fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, err error) error {
		switch extension := strings.ToLower(path.Ext(name)); {
		case err != nil:
			return err
		case name != "." && leftovers.MatchString(entry.Name()) && entry.IsDir():
			return fs.SkipDir
		case entry.IsDir() || leftovers.MatchString(entry.Name()):
		case entry.Type().IsRegular() && extension == ".zip" && archive == "":
			if err := walkArchive(folder, name, visit); err != nil {
				visit(name, "", fmt.Errorf("%w, and no archive that can be read (%w)", errNoText, err))
			}
		case entry.Type().IsRegular() && slices.Contains([]string{".sql", ".ra", ".txt"}, extension):
			text, err := readAnswers(folder, name)
			visit(path.Join(archive, name), text, err)
		default:
			visit(path.Join(archive, name), "", errNoText)
		}
		return nil
	})
}

func walkArchive(folder fs.FS, name string, visit func(name, text string, err error)) error {
	content, err := readAtMost(folder, name, 64*mostAnswerBytes)
	if err != nil {
		return err
	}
	archive, err := zip.NewReader(bytes.NewReader(content), int64(len(content)))
	if err != nil {
		return err
	}
	return walk(archive, name, visit)
}

func readAtMost(folder fs.FS, name string, size int64) ([]byte, error) {
	file, err := folder.Open(name)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }() // It was only read.
	return io.ReadAll(io.LimitReader(file, size))
}

func readAnswers(folder fs.FS, name string) (string, error) {
	content, err := readAtMost(folder, name, mostAnswerBytes+1)
	if err != nil {
		return "", err
	} else if len(content) > mostAnswerBytes {
		return "", errTooLarge
	}
	text, err := textfile.Read(bytes.NewReader(content))
	return textfile.WithLineFeeds(text), err
}

var (
	extensions = regexp.MustCompile(`(?i)(?:\.(?:sql|ra|txt|zip))+$`)
	// copyNumber is what a browser or Canvas adds to the name of a second upload.
	copyNumber = regexp.MustCompile(`(?: ?\(\d+\)|-\d+)$`)
	// canvasName has the student's name and number, the number of the file, and the file's own name.
	canvasName = regexp.MustCompile(`^(.+?)(?:_LATE|_late)?(_\d+)_\d+_(.+)$`)
	// endsInQuestion matches a name such as hw3_q1.
	endsInQuestion = regexp.MustCompile(`(?i)^(.+?)[ _.-]+((?:` + questionWords + `)[ _.-]?\d.*)$`)
)

// ownerOf returns the student whose file it is, and the position of the question that it is named after, or -1.
func (a *Assignment) ownerOf(file string, isInFolder bool) (student string, question int) {
	if a.isOneSolution() {
		return file, 0
	}
	top, _, hasFolder := strings.Cut(file, "/")
	name := extensions.ReplaceAllString(path.Base(file), "")
	student, own := extensions.ReplaceAllString(top, ""), name
	prefix := ""
	if parts := canvasName.FindStringSubmatch(name); parts != nil {
		prefix, own = parts[1]+parts[2], parts[3]
	}
	if parts := endsInQuestion.FindStringSubmatch(own); parts != nil && a.question(own) < 0 {
		prefix, own = cmp.Or(prefix, parts[1]), parts[2]
	}
	if question = a.question(own); question < 0 {
		question = a.question(copyNumber.ReplaceAllString(own, ""))
	}
	switch {
	case hasFolder || isInFolder:
	case prefix != "" && question >= 0:
		student = prefix
	default: // The name is only the student's, even if it is a number.
		question = -1
	}
	if len(a.Questions) == 1 {
		question = 0
	}
	return student, question
}

// useLine chooses a database in MySQL's and SQL Server's clients.
var useLine = regexp.MustCompile("(?im)^[ \t]*USE[ \t]+[\\w`]+[ \t]*;")

// addFile adds the answers of a file. They follow headings, or else belong to the question that the file is named after.
func (a *Assignment) addFile(s *Submission, file Answer, named int) {
	ignore := func(format string, args ...any) { s.Ignored = append(s.Ignored, fmt.Sprintf(format, args...)) }
	file.Text = useLine.ReplaceAllString(file.Text, "")
	switch {
	case errors.Is(file.Err, errNoText), file.Err != nil && named < 0:
		ignore("%q is not graded, since %v", file.File, file.Err)
		return
	case file.Err != nil, a.isOneSolution():
		s.add(named, file)
		return
	}
	parts := a.split(file.File, file.Text, named)
	if len(parts) == 1 && named >= 0 { // A heading may have been copied from another file.
		parts[0].question = named
	}
	for _, p := range parts {
		switch {
		case p.question >= 0:
			s.add(p.question, Answer{File: file.File, Text: only(file.Text, p.body)})
		case p.name != "":
			ignore("the text after %q in %q is not graded, since there is no such question", p.name, file.File)
		case len(parts) > 1:
			ignore("the text before the first question in %q is not graded", file.File)
		default:
			ignore(`%q is not graded, since neither its name nor a line such as "-- Question %s" tells the question`, file.File, a.Questions[0].Name)
		}
	}
}

// add takes a second answer to a question for an error, unless it is a copy of the first.
func (s *Submission) add(question int, answer Answer) {
	if earlier := s.Answers[question]; earlier.File != "" {
		if strings.TrimSpace(earlier.Text) == strings.TrimSpace(answer.Text) {
			return
		}
		answer.Err = fmt.Errorf("the question is answered twice, in %s and in %s", earlier.File, answer.File)
	}
	s.Answers[question] = answer
}
