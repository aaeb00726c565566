package benchmarks

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/rellab-db/rellab/benchmarks/internal/joingraph"
	"github.com/rellab-db/rellab/benchmarks/results"
)

// journal lets an interrupted run resume. Its file starts with a hash of all that the results depend on, and then has
// a line for each finished query. The file is removed when the run ends. A journal without a file keeps nothing.
type journal struct {
	file *os.File
	done []*results.Query
}

func (s *session) openJournal(ctx context.Context, setup results.Setup) (*journal, error) {
	j := new(journal)
	if s.Out == "" {
		return j, nil
	}
	identity, err := json.Marshal([]any{setup, s.Queries, s.inputs, s.Programs, s.Training, s.Hints, s.db.Costs(ctx).Weights})
	if err == nil {
		err = os.MkdirAll(s.Out, 0o750)
	}
	if err == nil {
		j.file, err = os.OpenFile(filepath.Join(s.Out, "unfinished.jsonl"), os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o600)
	}
	if err != nil {
		return nil, err
	}
	if err := j.resume(fmt.Appendf(nil, "%q\n", joingraph.KeyOf(string(identity))), len(s.queries)); err != nil {
		return nil, errors.Join(err, j.file.Close())
	}
	return j, nil
}

// resume reads the queries that are done, if the file begins with header, and cuts off the rest.
func (j *journal) resume(header []byte, queries int) error {
	content, err := io.ReadAll(j.file)
	if err != nil {
		return err
	}
	lines, same := bytes.CutPrefix(content, header)
	if !same {
		if err = j.file.Truncate(0); err == nil {
			_, err = j.file.Write(header)
		}
		return err
	}
	whole := len(header)
	for line := range bytes.Lines(lines) {
		q := new(results.Query)
		if len(j.done) == queries || !bytes.HasSuffix(line, []byte("\n")) || json.Unmarshal(line, q) != nil {
			break
		}
		j.done = append(j.done, q)
		whole += len(line)
	}
	return j.file.Truncate(int64(whole))
}

func (j *journal) add(q *results.Query) error {
	if j.file == nil {
		return nil
	}
	return json.NewEncoder(j.file).Encode(q)
}

func (j *journal) close(finished bool) error {
	if j.file == nil {
		return nil
	}
	if err := j.file.Close(); err != nil || !finished {
		return err
	}
	return os.Remove(j.file.Name())
}
