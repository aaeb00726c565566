package corpus

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"
	"time"

	"github.com/rellab-db/rellab/benchmarks/peers/duck"
	"github.com/rellab-db/rellab/benchmarks/peers/subject"
	"github.com/rellab-db/rellab/internal/testing/sqllogictest"
)

// A Score counts records that ran.
type Score struct {
	Records   int
	DuckRight int
	Failures  []sqllogictest.Outcome // rellab's, among the records that DuckDB gets right
}

// Add counts the records of other too.
func (s *Score) Add(other Score) {
	s.Records += other.Records
	s.DuckRight += other.DuckRight
	s.Failures = append(s.Failures, other.Failures...)
}

// Share is the part of DuckDB's right records that rellab gets right too.
func (s Score) Share() float64 {
	return 1 - float64(len(s.Failures))/float64(max(s.DuckRight, 1))
}

func (s Score) String() string {
	return fmt.Sprintf("%d records, DuckDB right on %d, rellab on %d of those (%.3f%%)",
		s.Records, s.DuckRight, s.DuckRight-len(s.Failures), 100*s.Share())
}

// Files lists the .test and .test.gz files at or under path.
func Files(path string) ([]string, error) {
	var files []string
	err := filepath.WalkDir(path, func(file string, _ fs.DirEntry, err error) error {
		if strings.HasSuffix(strings.TrimSuffix(file, ".gz"), ".test") {
			files = append(files, file)
		}
		return err
	})
	if err == nil && files == nil {
		err = fmt.Errorf("no .test or .test.gz file in %s", path)
	}
	return files, err
}

// Run runs a file on rellab. DuckDB then runs the statements, and the
// queries that rellab got wrong; if thorough is false, it is taken to be right on the others.
func Run(ctx context.Context, file string, timeout time.Duration, thorough bool) (_ Score, err error) {
	records, err := sqllogictest.ParseFile(file)
	if err != nil {
		return Score{}, err
	}
	ours, err := subject.Open("")
	if err != nil {
		return Score{}, err
	}
	defer func() { err = errors.Join(err, ours.Close()) }()
	theirs, err := duck.Open(1)
	if err != nil {
		return Score{}, err
	}
	defer func() { err = errors.Join(err, theirs.Close()) }()
	rellab := sqllogictest.Runner{DB: ours, Corpus: true, Timeout: timeout}
	oracle := sqllogictest.Runner{DB: theirs, Corpus: true, Timeout: timeout}
	var score Score
	for outcome := range rellab.Run(ctx, records) {
		score.Records++
		ask := thorough || outcome.Err != nil || outcome.Record.Kind == sqllogictest.Statement
		if ask && oracle.Check(ctx, outcome.Record) != nil {
			continue
		}
		score.DuckRight++
		if outcome.Err != nil {
			score.Failures = append(score.Failures, outcome)
		}
	}
	return score, ctx.Err()
}
