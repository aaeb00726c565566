package main

import (
	"bytes"
	"context"
	"fmt"
	"syscall/js"

	"github.com/rellab-db/rellab/lab/site"
	"github.com/rellab-db/rellab/lab/web"
)

// main gives the worker the function answer(request, body, done), and calls done(text, isError) once for each request.
// The first request is "open", whose body is the archive of the course.
func main() {
	var e engine
	js.Global().Set("answer", js.FuncOf(func(_ js.Value, args []js.Value) any {
		request, body, done := args[0].String(), make([]byte, args[1].Length()), args[2]
		js.CopyBytesToGo(body, args[1])
		go func() { // A function that JavaScript calls must not block.
			if answer, err := e.answer(request, body); err != nil {
				done.Invoke(err.Error(), true)
			} else {
				done.Invoke(string(answer), false)
			}
		}()
		return nil
	}))
	select {}
}

type engine struct{ lab *web.Lab }

func (e *engine) answer(request string, body []byte) (_ []byte, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("internal error: %v", cause)
		}
	}()
	if request == "open" {
		if e.lab, err = site.OpenArchive(context.Background(), body); err != nil {
			return nil, err
		}
		return nil, e.lab.DB.Set("memory_limit", "512MiB") // A browser does not tell how much it has.
	}
	return e.lab.Answer(context.Background(), request, bytes.NewReader(body))
}
