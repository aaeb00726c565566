package kernel

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/go-zeromq/zmq4"

	"github.com/rellab-db/rellab/internal/version"
	"github.com/rellab-db/rellab/lab/internal/console"
)

// handler returns the content of a request's reply.
type handler func(*kernel, context.Context, *message) object

var (
	shellHandlers = map[string]handler{
		"kernel_info_request": (*kernel).info,
		"execute_request":     (*kernel).execute,
		"complete_request":    (*kernel).complete,
		"is_complete_request": (*kernel).isComplete,
		"inspect_request":     always(object{"status": "ok", "found": false, "data": object{}, "metadata": object{}}),
		"history_request":     always(object{"status": "ok", "history": []string{}}),
		"comm_info_request":   always(object{"status": "ok", "comms": object{}}),
		"shutdown_request":    (*kernel).shutdown,
	}
	controlHandlers = map[string]handler{
		"kernel_info_request": (*kernel).info,
		"interrupt_request":   (*kernel).interrupt,
		"shutdown_request":    (*kernel).shutdown,
	}
)

// always answers a request for something that this kernel has none of. Some frontends wait for that.
func always(reply object) handler {
	return func(*kernel, context.Context, *message) object { return reply }
}

func (k *kernel) answer(ctx context.Context, socket zmq4.Socket, m *message, handle handler) {
	k.publish(m, "status", object{"execution_state": "busy"})
	if handle != nil {
		k.send(socket, m.route, m, strings.TrimSuffix(m.Type, "_request")+"_reply", handle(k, ctx, m))
	}
	k.publish(m, "status", object{"execution_state": "idle"})
	if m.Type == "shutdown_request" {
		k.shutDown()
	}
}

func (k *kernel) info(context.Context, *message) object {
	return object{
		"status": "ok", "protocol_version": protocolVersion, "implementation": "rellab", "implementation_version": version.Module(),
		"banner": "rellab: SQL and relational algebra. !help lists the commands.",
		"language_info": object{
			"name": "sql", "version": "", "mimetype": "text/x-sql", "file_extension": ".sql", "codemirror_mode": "sql", "pygments_lexer": "text",
		},
	}
}

func (k *kernel) interrupt(context.Context, *message) object {
	if cancel := k.cancelCell.Load(); cancel != nil {
		(*cancel)()
	}
	return object{"status": "ok"}
}

func (k *kernel) shutdown(_ context.Context, m *message) object {
	var request struct{ Restart bool }
	if err := json.Unmarshal(m.content, &request); err != nil {
		return failure(err)
	}
	return object{"status": "ok", "restart": request.Restart}
}

func failure(err error) object {
	name := "Error"
	if errors.Is(err, console.ErrInterrupted) {
		name = "Interrupted"
	}
	return object{"status": "error", "ename": name, "evalue": err.Error(), "traceback": strings.Split(err.Error(), "\n")}
}

func (k *kernel) execute(ctx context.Context, m *message) object {
	request := struct {
		Code         string
		Silent       bool
		StoreHistory bool `json:"store_history"`
		StopOnError  bool `json:"stop_on_error"`
	}{StoreHistory: true, StopOnError: true}
	if err := json.Unmarshal(m.content, &request); err != nil {
		return failure(err)
	}
	if m.arrived.Before(k.failed) {
		return object{"status": "aborted", "execution_count": k.cells}
	}
	if request.StoreHistory && !request.Silent {
		k.cells++
	}
	publish := func(kind string, content object) {
		if !request.Silent {
			k.publish(m, kind, content)
		}
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	k.cancelCell.Store(&cancel)
	publish("execute_input", object{"code": request.Code, "execution_count": k.cells})
	err := k.console.Run(ctx, screen(publish), request.Code)
	if err == nil {
		return object{"status": "ok", "execution_count": k.cells, "user_expressions": object{}, "payload": []object{}}
	}
	reply := failure(err)
	publish("error", object{"ename": reply["ename"], "evalue": reply["evalue"], "traceback": reply["traceback"]})
	if request.StopOnError && !request.Silent {
		k.failed = time.Now()
	}
	reply["execution_count"] = k.cells
	return reply
}

func (k *kernel) complete(ctx context.Context, m *message) object {
	var request struct {
		Code   string
		Cursor int `json:"cursor_pos"`
	}
	if err := json.Unmarshal(m.content, &request); err != nil {
		return failure(err)
	}
	word, matches := k.console.Complete(ctx, request.Code, request.Cursor)
	return object{
		"status": "ok", "matches": append([]string{}, matches...), "metadata": object{},
		"cursor_start": request.Cursor - utf8.RuneCountInString(word), "cursor_end": request.Cursor,
	}
}

// isComplete lets a terminal frontend end entries as the shell does.
func (k *kernel) isComplete(_ context.Context, m *message) object {
	var request struct{ Code string }
	if err := json.Unmarshal(m.content, &request); err != nil {
		return failure(err)
	}
	splitter := k.console.NewSplitter()
	for line := range strings.Lines(request.Code + "\n") {
		splitter.AddTyped(line)
	}
	if splitter.Pending() {
		return object{"status": "incomplete", "indent": ""}
	}
	return object{"status": "complete"}
}
