package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/rellab-db/rellab"
	"github.com/rellab-db/rellab/internal/present"
	"github.com/rellab-db/rellab/lab/equiv"
	rb "github.com/rellab-db/rellab/relbuilder"
)

// comparison is the flags that equiv and grade share.
type comparison struct {
	language string
	data     []string
	time     time.Duration
}

func (c *comparison) flags(command *cobra.Command) {
	dataFlag(command, &c.data)
	languageFlag(command, &c.language)
	command.Flags().DurationVar(&c.time, "time", equiv.DefaultTime, "the most time for one comparison")
	command.Args = cobra.ExactArgs(2)
}

// query returns the query that an argument is, or names the file of.
func (c *comparison) query(db *rellab.DB, name, argument string) rb.Rel {
	extension := strings.ToLower(filepath.Ext(argument))
	if info, err := os.Stat(argument); err == nil && !info.IsDir() && extension != "" || extension == ".sql" || extension == ".ra" {
		return c.file(db, argument)
	}
	return db.Relation(rellab.Language(c.language), name, argument)
}

func (c *comparison) file(db *rellab.DB, path string) rb.Rel {
	text, err := readFile(path)
	if err != nil {
		return db.Builder().Failed(err)
	}
	return db.Relation(rellab.Language(c.language), path, text)
}

func equivCommand() *cobra.Command {
	var c comparison
	var format string
	command := &cobra.Command{
		Use:   "equiv [flags] A B",
		Short: "Prove two queries equivalent, or find a small database on which they differ",
		Long:  "A and B are queries, or their files. The exit code is 1 if they differ.",
		Example: `  rellab equiv "SELECT count(*) FROM book" "SELECT count(author_id) FROM book"
  rellab equiv -d schema.sql --format json answer.sql answer.ra`,
	}
	c.flags(command)
	command.Flags().StringVar(&format, "format", "text", "text or json")
	command.RunE = func(command *cobra.Command, args []string) error {
		if err := checkFormat(format, "text", "json"); err != nil {
			return err
		}
		db, err := openData(command.Context(), c.data)
		if err != nil {
			return err
		}
		report, err := equiv.Check(command.Context(), c.query(db, "A", args[0]), c.query(db, "B", args[1]), c.time)
		switch {
		case err != nil:
		case format == "json":
			err = json.NewEncoder(command.OutOrStdout()).Encode(report)
		default:
			err = present.Verdict(present.Printer{Out: command.OutOrStdout(), Format: "table"}, report)
		}
		if err == nil && report.Verdict == equiv.Refuted {
			return errFinding
		}
		return err
	}
	return command
}
