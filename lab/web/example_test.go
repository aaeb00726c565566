package web_test

import (
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"time"

	"github.com/rellab-db/rellab"
	"github.com/rellab-db/rellab/lab/web"
)

// A program serves the page on its own DB.
func Example() {
	db, err := rellab.Open("data/")
	if err != nil {
		log.Fatal(err)
	}
	handler, token := web.New(db, "SELECT 1 + 1")
	server := &http.Server{Addr: "127.0.0.1:7352", Handler: handler, ReadTimeout: time.Minute}
	fmt.Printf("Open http://%s/?token=%s\n", server.Addr, token)
	log.Fatal(server.ListenAndServe())
}

func ExampleNew() {
	db, err := rellab.Open()
	if err != nil {
		log.Fatal(err)
	}
	handler, token := web.New(db, "SELECT 1 + 1")
	server := httptest.NewServer(handler)
	defer server.Close()
	response, err := http.Head(server.URL + "/?token=" + token)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(response.Status)
	// Output: 200 OK
}
