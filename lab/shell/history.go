package shell

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/rellab-db/rellab/internal/secret"
)

// keptLines is as many as the editor recalls. A file with twice as many is cut back to those.
const keptLines = 1000

// history keeps what was typed in a file that only its owner can read. Shells that
// run at the same time may share the file, since they append to it, and seldom cut it.
type history struct {
	path string
	// recall hands a line to the editor.
	recall func(line string)
}

func (h *history) load() error {
	if h.path == "" {
		return nil
	}
	text, err := os.ReadFile(h.path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	lines := slices.Collect(strings.Lines(string(text)))
	latest := lines[max(0, len(lines)-keptLines):]
	for _, line := range latest {
		h.recall(strings.TrimRight(line, "\r\n"))
	}
	if err == nil && len(lines) > 2*keptLines {
		err = os.WriteFile(h.path, []byte(strings.Join(latest, "")), 0o600)
	}
	return h.giveUp(err)
}

// needsLines finds a comment, an inline relation, or a line that may end within quotes.
var needsLines = regexp.MustCompile(`(?m)--|//|\$|\{[^}\n]*$|^[^'\n]*('[^'\n]*'[^'\n]*)*'[^'\n]*$|^[^"\n]*("[^"\n]*"[^"\n]*)*"[^"\n]*$`)

// add keeps an entry as one line, unless its line breaks may mean something.
func (h *history) add(entry string) error {
	entry = strings.TrimSpace(entry)
	if !needsLines.MatchString(entry) {
		entry = strings.ReplaceAll(entry, "\n", " ")
	}
	for line := range strings.SplitSeq(entry, "\n") {
		h.recall(line)
	}
	if h.path == "" {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(h.path), 0o700); err != nil {
		return h.giveUp(err)
	}
	file, err := os.OpenFile(h.path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return h.giveUp(err)
	}
	_, err = fmt.Fprintln(file, secret.Hide(entry))
	return h.giveUp(errors.Join(err, file.Close()))
}

// giveUp leaves the file alone after an error, so that the error is told once.
func (h *history) giveUp(err error) error {
	if err == nil {
		return nil
	}
	h.path = ""
	return fmt.Errorf("the history will not be saved: %w", err)
}
