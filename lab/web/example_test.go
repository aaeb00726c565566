package web_test

import (
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"

	"github.com/rellab-db/rellab"
	"github.com/rellab-db/rellab/lab/web"
)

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
