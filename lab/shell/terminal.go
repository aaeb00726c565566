package shell

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"strings"
	"sync"

	"github.com/peterh/liner"

	"github.com/rellab-db/rellab/lab/internal/console"
)

// Interact reads from the process's terminal until !quit or Ctrl-D. An interrupt cancels only the
// entry that is running. historyPath is the file of earlier entries; if it is empty, none are kept.
func (s *Shell) Interact(ctx context.Context, historyPath string) (err error) {
	s.timing = true
	// While a signal has a listener, it does not end the process.
	between := make(chan os.Signal, 1)
	signal.Notify(between, os.Interrupt)
	defer signal.Stop(between)

	editor := liner.NewLiner()
	restore := sync.OnceValue(editor.Close)
	defer func() { err = errors.Join(err, restore()) }()
	// A prompt cannot be cancelled, so the process may end while it waits.
	defer context.AfterFunc(ctx, func() { _ = restore() })()
	editor.SetCtrlCAborts(true)
	editor.SetMultiLineMode(true)
	editor.SetTabCompletionStyle(liner.TabPrints)
	editor.SetWordCompleter(func(line string, cursor int) (string, []string, string) {
		word, matches := s.console.Complete(ctx, line, cursor)
		runes := []rune(line)
		// The editor puts in what several matches have in common, which is less than was typed if their cases differ.
		for i, match := range matches {
			if len(matches) > 1 && len(match) >= len(word) && strings.EqualFold(match[:len(word)], word) {
				matches[i] = word + match[len(word):]
			}
		}
		return strings.TrimSuffix(string(runes[:cursor]), word), matches, string(runes[cursor:])
	})
	past := history{path: historyPath, recall: editor.AppendHistory}
	s.report(past.load())
	fmt.Fprintln(s.messages, "End SQL or algebra with a semicolon. !help lists the commands, and Ctrl-D leaves.")
	for ctx.Err() == nil {
		entries, err := s.read(editor)
		if errors.Is(err, io.EOF) {
			fmt.Fprintln(s.messages)
			return nil
		} else if err != nil {
			return err
		}
		for _, entry := range entries {
			s.report(past.add(entry.Text))
			running, stop := signal.NotifyContext(ctx, os.Interrupt)
			err := s.run(running, entry)
			stop()
			if errors.Is(err, errQuit) {
				return nil
			}
			s.report(err)
		}
	}
	return ctx.Err()
}

// read prompts until an entry is complete. Ctrl-C drops the entry that has begun.
func (s *Shell) read(editor *liner.State) (entries []console.Entry, err error) {
	splitter := s.console.NewSplitter()
	for prompt := "rellab> "; ; prompt = "   ...> " {
		line, err := editor.Prompt(prompt)
		if errors.Is(err, liner.ErrPromptAborted) {
			return entries, nil
		} else if err != nil {
			return nil, err
		}
		if !splitter.Pending() && slices.Contains([]string{"help", "exit", "quit"}, strings.TrimSpace(line)) {
			line = "!" + strings.TrimSpace(line)
		}
		entries = append(entries, splitter.AddTyped(line+"\n")...)
		if !splitter.Pending() {
			return entries, nil
		}
	}
}

func (s *Shell) report(err error) {
	if err != nil {
		fmt.Fprintln(s.messages, err)
	}
}
