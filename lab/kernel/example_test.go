package kernel_test

import (
	"context"
	"log"
	"os"

	"github.com/rellab-db/rellab"
	"github.com/rellab-db/rellab/lab/kernel"
)

// A program registers itself once. Jupyter then starts it for each notebook.
func ExampleInstall() {
	program, err := os.Executable()
	if err != nil {
		log.Fatal(err)
	}
	folder, err := kernel.DataFolder()
	if err == nil {
		_, err = kernel.Install(folder, []string{program})
	}
	if err != nil {
		log.Fatal(err)
	}
}

// When Jupyter starts the program, its last argument is the connection file.
func ExampleServe() {
	db, err := rellab.Open("data/")
	if err != nil {
		log.Fatal(err)
	}
	connection, err := kernel.ReadConnection(os.Args[len(os.Args)-1])
	if err == nil {
		err = kernel.Serve(context.Background(), db, connection, kernel.Options{Log: os.Stderr})
	}
	if err != nil {
		log.Fatal(err)
	}
}
