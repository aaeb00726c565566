package shell_test

import (
	"context"
	"log"
	"os"
	"strings"

	"github.com/rellab-db/rellab"
	"github.com/rellab-db/rellab/lab/shell"
)

// A program runs the shell on its own tables. For a prompt, call Interact in place of Pipe.
func Example() {
	type Person struct {
		Name string
		Age  int64
	}
	ctx := context.Background()
	db, err := rellab.Open()
	if err == nil {
		err = db.RegisterStructs("people", []Person{{"Ada", 36}, {"Edgar", 79}})
	}
	if err != nil {
		log.Fatal(err)
	}
	console := shell.New(db, shell.Options{Out: os.Stdout, Messages: os.Stderr, Format: "csv"})
	err = console.Pipe(ctx, strings.NewReader("π name σ age > 40 people;"))
	if err != nil {
		log.Fatal(err)
	}
	// Output:
	// name
	// Edgar
}
