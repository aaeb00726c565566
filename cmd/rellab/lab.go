package main

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"time"

	"github.com/spf13/cobra"

	"github.com/rellab-db/rellab/internal/dump"
	"github.com/rellab-db/rellab/lab/site"
	"github.com/rellab-db/rellab/lab/web"
)

func labCommand() *cobra.Command {
	var course site.Course
	var own lawFlags
	var port uint16
	var folder string
	command := &cobra.Command{
		Use:   "lab [flags]",
		Short: "Serve the web page on this machine, or export it as a static site: plans, derivations, join orders, equivalence and exercises",
		Example: `  rellab lab
  rellab lab -d data/ --port 0
  rellab lab --export site/ --exercises homework.sql`,
		Args: cobra.NoArgs,
	}
	dataFlag(command, &course.Data)
	own.add(command)
	flags := command.Flags()
	flags.Uint16Var(&port, "port", 7352, "the port to listen on; 0 is any free one")
	flags.StringVar(&course.Exercises, "exercises", "", "add the questions of an assignment file, as grade reads it, for students to work through")
	flags.StringVar(&folder, "export", "", "write a static site to this folder, with the data, laws and exercises, and serve nothing")
	command.MarkFlagsMutuallyExclusive("port", "export")
	command.RunE = func(command *cobra.Command, _ []string) error {
		ctx := command.Context()
		course.Laws, course.Dialect = own.paths, dialectOf(ctx)
		lab, err := course.Open(ctx)
		if err == nil {
			command.PrintErr(dump.Summary(lab.DB.Omissions()))
			err = own.addTo(lab.DB, command)
		}
		if err != nil {
			return err
		} else if !flags.Changed("export") {
			return serve(command, lab, port)
		}
		for _, sentence := range lab.Unreadable(ctx) {
			command.PrintErrln("warning:", sentence)
		}
		return course.Export(ctx, folder, command.ErrOrStderr())
	}
	return command
}

func serve(command *cobra.Command, lab *web.Lab, port uint16) error {
	listener, err := net.Listen("tcp", fmt.Sprintf("127.0.0.1:%d", port))
	if err != nil {
		return fmt.Errorf("%w; --port chooses another port", err)
	}
	handler, token := lab.Handler()
	server := &http.Server{Handler: handler, ReadTimeout: time.Minute}
	context.AfterFunc(command.Context(), func() { _ = server.Close() }) // Serve tells how it ended.
	fmt.Fprintf(command.OutOrStdout(), "The lab is at http://%s/?token=%s (Ctrl-C stops it)\n", listener.Addr(), token)
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}
