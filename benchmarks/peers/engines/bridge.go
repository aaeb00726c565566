package engines

import (
	"context"
	"database/sql"
	"database/sql/driver"
	_ "embed"
	"encoding/json"
	"errors"
	"io"
)

//go:embed bridge.py
var bridgeScript string

// bridge is a database/sql connection to an engine that runs within bridge.py.
type bridge struct {
	engine  *Engine
	queries *json.Encoder
	answers *json.Decoder
}

func (e *Engine) startBridge(ctx context.Context, prefix string) (stop func(), err error) {
	command, stop, err := e.launch(ctx, prefix, "bin/python", "-c", bridgeScript, e.Name)
	in, inErr := command.StdinPipe()
	out, outErr := command.StdoutPipe()
	if err = errors.Join(err, inErr, outErr); err == nil {
		err = command.Start()
	}
	if err != nil {
		return stop, err
	}
	e.Pool = sql.OpenDB(&bridge{e, json.NewEncoder(in), json.NewDecoder(out)})
	e.Pool.SetMaxOpenConns(1)
	return stop, nil
}

func (b *bridge) Connect(context.Context) (driver.Conn, error) { return b, nil }
func (b *bridge) Driver() driver.Driver                        { return nil }
func (b *bridge) Prepare(string) (driver.Stmt, error)          { return nil, errors.ErrUnsupported }
func (b *bridge) Begin() (driver.Tx, error)                    { return nil, errors.ErrUnsupported }
func (b *bridge) Close() error                                 { return nil }

func (b *bridge) ExecContext(ctx context.Context, text string, args []driver.NamedValue) (driver.Result, error) {
	_, err := b.QueryContext(ctx, text, args)
	return driver.ResultNoRows, err
}

func (b *bridge) QueryContext(_ context.Context, text string, _ []driver.NamedValue) (driver.Rows, error) {
	a := new(answer)
	if err := errors.Join(b.queries.Encode(text), b.answers.Decode(a)); err != nil {
		return nil, b.engine.logged(err)
	}
	if a.Error != "" {
		return nil, errors.New(a.Error)
	}
	return a, nil
}

// answer has each value as its text.
type answer struct {
	Names []string
	Rows  [][]*string
	Error string
}

func (a *answer) Columns() []string { return a.Names }
func (a *answer) Close() error      { return nil }

func (a *answer) Next(cells []driver.Value) error {
	if len(a.Rows) == 0 {
		return io.EOF
	}
	for i, text := range a.Rows[0] {
		cells[i] = nil
		if text != nil {
			cells[i] = *text
		}
	}
	a.Rows = a.Rows[1:]
	return nil
}
