package kernel

import (
	"context"
	"encoding/json"
	"fmt"
	"net"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/go-zeromq/zmq4"

	"github.com/rellab-db/rellab"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// frontend stands in for Jupyter.
type frontend struct {
	wire
	t                                *testing.T
	shell, control, iopub, heartbeat zmq4.Socket
	served                           chan error
}

func start(t *testing.T) *frontend {
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	t.Cleanup(cancel)
	c := Connection{Transport: "tcp", IP: "127.0.0.1", Scheme: "hmac-sha256", Key: "secret"}
	var listeners []net.Listener
	for _, port := range []*int{&c.Shell, &c.Control, &c.IOPub, &c.Stdin, &c.Heartbeat} {
		listener := must(net.Listen("tcp", "127.0.0.1:0"))
		*port, listeners = listener.Addr().(*net.TCPAddr).Port, append(listeners, listener)
	}
	for _, listener := range listeners {
		must(0, listener.Close())
	}
	f := &frontend{wire: wire{key: c.Key}, t: t, served: make(chan error, 1)}
	go func() { f.served <- Serve(ctx, must(rellab.Open()), c, Options{}) }()
	dial := func(create func(context.Context, ...zmq4.Option) zmq4.Socket, port int) zmq4.Socket {
		socket := create(ctx, zmq4.WithDialerRetry(10*time.Millisecond), zmq4.WithDialerMaxRetries(-1))
		t.Cleanup(func() { _ = socket.Close() })
		return must(socket, socket.Dial(c.endpoint(port)))
	}
	f.shell, f.control = dial(zmq4.NewDealer, c.Shell), dial(zmq4.NewDealer, c.Control)
	f.iopub, f.heartbeat = dial(zmq4.NewSub, c.IOPub), dial(zmq4.NewReq, c.Heartbeat)
	must(0, f.iopub.SetOption(zmq4.OptionSubscribe, ""))
	// What is published before the subscription has arrived is lost, so ask until something comes.
	subscribed := make(chan struct{})
	go func() {
		_, _ = f.iopub.Recv()
		close(subscribed)
	}()
	for {
		f.send(f.shell, "kernel_info_request", object{})
		f.expect(f.shell, "kernel_info_reply", `"protocol_version":"5.3"`)
		select {
		case <-subscribed:
			return f
		case <-time.After(10 * time.Millisecond):
		}
	}
}

func (f *frontend) send(socket zmq4.Socket, kind string, content object) {
	must(0, socket.Send(zmq4.NewMsgFrom(must(f.encode(nil, []byte("{}"), kind, content))...)))
}

// expect reads up to the next message of a kind, whose content must have some texts.
func (f *frontend) expect(socket zmq4.Socket, kind string, texts ...string) {
	f.t.Helper()
	m := new(message)
	for m.Type != kind {
		m = must(f.decode(must(socket.Recv()).Frames))
	}
	content := strings.NewReplacer(`\u003c`, "<", `\u003e`, ">", `\u0026`, "&").Replace(string(m.content))
	for _, text := range texts {
		if !strings.Contains(content, text) {
			f.t.Errorf("%s lacks %s: %.500s", kind, text, content)
		}
	}
}

func (f *frontend) execute(code string) { f.send(f.shell, "execute_request", object{"code": code}) }

func TestCells(t *testing.T) {
	f := start(t)
	for i, test := range [][2]string{
		{`CREATE TABLE "tåble" AS SELECT '<b>' AS "<i>", NULL::INT AS n; TABLE "tåble"`, "<th>&lt;i&gt;</th>"},
		{`TABLE "tåble"`, "<td>&lt;b&gt;</td><td><i>NULL</i></td>"},
		{`!plan TABLE "tåble"`, `"image/svg+xml":"<svg`},
		{`!steps SELECT 1 + 1 AS "<u>"`, "&lt;u&gt;"},
		{"SELECT * FROM generate_series(1, 5000)", "<td>1000</td></tr>\\n</tbody></table><p>The first 1000 of 5000 rows."},
	} {
		f.execute(test[0])
		f.expect(f.iopub, "display_data", test[1])
		f.expect(f.shell, "execute_reply", `"status":"ok"`, fmt.Sprintf(`"execution_count":%d`, i+1))
	}
	f.execute("SELECT nothing")
	f.expect(f.iopub, "error", "input:1:8")
	f.expect(f.shell, "execute_reply", `"status":"error"`)
	f.send(f.shell, "complete_request", object{"code": "π n tå", "cursor_pos": 6})
	f.expect(f.shell, "complete_reply", `"cursor_start":4`, `"cursor_end":6`, "tåble")
	f.send(f.shell, "is_complete_request", object{"code": "bags;"})
	f.expect(f.shell, "is_complete_reply", `"incomplete"`)
}

func TestInterruptAndShutdown(t *testing.T) {
	f := start(t)
	f.execute("SELECT sum(i % 7) FROM generate_series(1, 1000000000000000) g(i)")
	f.expect(f.iopub, "execute_input")
	must(0, f.heartbeat.Send(zmq4.NewMsgString("ping")))
	if pong := must(f.heartbeat.Recv()); string(pong.Bytes()) != "ping" {
		t.Errorf("the heartbeat is %v", pong)
	}
	f.send(f.control, "interrupt_request", object{})
	f.expect(f.control, "interrupt_reply", `"ok"`)
	f.expect(f.shell, "execute_reply", `"ename":"Interrupted"`)
	f.execute("SELECT 1")
	f.expect(f.shell, "execute_reply", `"status":"ok"`)
	f.send(f.control, "shutdown_request", object{"restart": true})
	f.expect(f.control, "shutdown_reply", `"restart":true`)
	must(0, <-f.served)
}

func TestBadMessagesAreNotRun(t *testing.T) {
	f := start(t)
	for _, key := range []string{"wrong", ""} {
		(&frontend{wire: wire{key: key}, shell: f.shell}).execute("CREATE TABLE t (a INT)")
	}
	must(0, f.shell.Send(zmq4.NewMsgFromString([]string{delimiter, "short"})))
	f.execute("TABLE t")
	f.expect(f.shell, "execute_reply", `"status":"error"`, `"execution_count":1`)
}

func TestInstall(t *testing.T) {
	t.Setenv("JUPYTER_DATA_DIR", t.TempDir())
	path := must(Install(must(DataFolder()), []string{"/my programs/rellab", "kernel"}))
	var spec struct{ Argv []string }
	must(0, json.Unmarshal(must(os.ReadFile(path)), &spec))
	if got := strings.Join(spec.Argv, "|"); got != "/my programs/rellab|kernel|{connection_file}" || !strings.HasPrefix(path, os.Getenv("JUPYTER_DATA_DIR")) {
		t.Errorf("%s has %s", path, got)
	}
}
