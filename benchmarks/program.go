package benchmarks

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"time"

	"github.com/rellab-db/rellab/benchmarks/internal/child"
)

// Program is an estimator, a cost model or an enumerator in any language. It is started once, and then answers each line of
// JSON on its input with one on its output. docs/bench-programs.md has the lines.
type Program struct {
	Role Role
	Name string
	// Command is a line for the shell.
	Command string
}

// Role is the part of the optimizer that a program stands for.
type Role string

// The roles.
const (
	Estimates  Role = "estimator"
	Costs      Role = "cost model"
	Enumerates Role = "enumerator"
)

// program is one that runs.
type program struct {
	Program
	// process is nil until the first question, so that its start-up shares the machine with no other work.
	command *exec.Cmd
	process *child.Process
	// lifetime is the run's context. A planning that times out must not end a program which is only slow.
	lifetime context.Context //nolint:containedctx // see above
	timeout  time.Duration
	// startup is the time from its start to its first answer, and is zero before that.
	startup time.Duration
	// bytes is the size that it has reported last.
	bytes *float64
	// broken is why it is asked no more.
	broken error
}

// trainingVariable names the file of labelled sub-plans in a program's environment.
const trainingVariable = "RELLAB_TRAINING"

// preparePrograms writes any training data, and makes all programs ready to start. stop must be called even after an error.
func (s *session) preparePrograms(ctx context.Context) (stop func(), err error) {
	var training string
	stop = func() {
		for _, p := range s.programs {
			if p.process != nil {
				p.process.Stop(ctx)
			}
		}
		_ = os.Remove(training) // There may be none.
	}
	if len(s.programs) > 0 && len(s.Training) > 0 {
		file, err := os.CreateTemp("", "rellab-training-*.jsonl")
		if err != nil {
			return stop, err
		}
		training = file.Name()
		config := Config{Queries: s.Training, Cache: s.Cache, Timeout: s.Timeout, Threads: s.Threads, MemoryLimit: s.MemoryLimit}
		if err := errors.Join(WriteLines(ctx, s.db, config, file, Lines{Counts: true, JSON: true}), file.Close()); err != nil {
			return stop, fmt.Errorf("the training queries: %w", err)
		}
	}
	for _, p := range s.programs {
		p.command, p.lifetime, p.timeout = s.commandOf(p, training), ctx, s.Timeout
	}
	return stop, nil
}

func (s *session) commandOf(p *program, training string) *exec.Cmd {
	command := exec.Command(child.Shell[0], child.Shell[1], p.Command) //nolint:gosec,noctx // It is the user's own command, and each exchange has a context.
	command.Stderr = s.Messages
	if s.Messages == nil {
		command.Stderr = io.Discard
	}
	if training != "" {
		command.Env = append(os.Environ(), trainingVariable+"="+training)
	}
	return command
}

// reply has what the answer of any program may have.
type reply struct {
	ID    json.RawMessage `json:"id"`
	Bytes *float64        `json:"bytes"`
	Error string          `json:"error"`
	// Rows is an estimator's answer, and Cost a cost model's. An enumerator answers with a Plan, or asks for the CostOf one.
	Rows   json.RawMessage `json:"rows"`
	Cost   json.RawMessage `json:"cost"`
	Plan   json.RawMessage `json:"plan"`
	CostOf json.RawMessage `json:"cost_of"`
}

var (
	answerMembers = map[Role]string{Estimates: "rows", Costs: "cost", Enumerates: "plan"}
	// notFinite matches what Python writes for numbers that JSON lacks. Read as a text, it fails only the one answer.
	notFinite = regexp.MustCompile(`("(?:rows|cost)"\s*:\s*)(NaN|-?Infinity)`)
)

// ask sends a request, which may have an id. A program that ends, stalls or prints anything but its answer is asked no
// more, since its lines could no longer be matched with their requests.
func ask[Request any](p *program, id string, request Request) (answer reply, err error) {
	// The first answer may have to wait for a model to be loaded or trained.
	const firstPatience = 3
	if p.broken != nil {
		return answer, p.broken
	}
	var text bytes.Buffer
	if err := writeJSONLine(&text, request); err != nil {
		return answer, err
	}
	timeout, line, start := p.timeout, "", time.Now()
	if p.process == nil {
		timeout *= firstPatience
		if p.process, err = child.Start(p.command); err != nil {
			p.broken = p.failure(err)
			return answer, p.broken
		}
	}
	err = guarded(p.lifetime, timeout, func(ctx context.Context) error {
		return p.process.Exchange(ctx, strings.TrimSpace(text.String()), func(read string) bool {
			line = strings.TrimSpace(read)
			return line == ""
		})
	})
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		err = fmt.Errorf("it gave no answer, perhaps because it does not flush its output: %w", err)
	case err != nil:
	case !strings.HasPrefix(line, "{") || json.Unmarshal([]byte(notFinite.ReplaceAllString(line, `$1"$2"`)), &answer) != nil:
		err = fmt.Errorf("it printed %.80q, which is no answer in JSON; other output belongs on standard error", line)
	case id != "" && answer.ID != nil && string(answer.ID) != `"`+id+`"`:
		err = fmt.Errorf("it answered %.40s when it was asked about %q", answer.ID, id)
	case answer.Rows == nil && answer.Cost == nil && answer.Plan == nil && answer.CostOf == nil && answer.Error == "":
		err = fmt.Errorf("it printed %.80q, which has no %q; other output belongs on standard error", line, answerMembers[p.Role])
	case p.process.HasUnread():
		err = errors.New("it printed more lines than it was asked questions")
	}
	if err != nil {
		p.broken = p.failure(err)
		return answer, p.broken
	}
	if p.startup == 0 {
		p.startup = time.Since(start)
	}
	if answer.Bytes != nil {
		p.bytes = answer.Bytes
	}
	if answer.Error != "" {
		return answer, p.failure(fmt.Errorf("%.200s", answer.Error))
	}
	return answer, nil
}

func (p *program) failure(err error) error {
	return fmt.Errorf("the %s %s failed: %w", p.Role, p.Name, err)
}

// amount reads a member of an answer that must be a number, and not a negative one.
func (p *program) amount(name string, member json.RawMessage) (float64, error) {
	const largest = 1e100 // Sums and products of amounts must stay finite.
	var number *float64
	if member == nil {
		return 0, p.failure(fmt.Errorf("its answer has no %q", name))
	} else if json.Unmarshal(member, &number) != nil || number == nil || *number < 0 {
		return 0, p.failure(fmt.Errorf("%q must be a number that is not negative, but is %.40s", name, member))
	}
	return min(*number, largest), nil
}
