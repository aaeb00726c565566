package export_test

import (
	"fmt"
	"log"
	"strings"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/export"
	"github.com/rellab-db/rellab/internal/sample"
)

func Example() {
	db := open(sample.Script)
	plan, err := db.SQL("SELECT title FROM book WHERE price < 10").Build()
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(export.Algebra(plan))
	picture := export.SVG(algebra.OutlineOf(plan))
	fmt.Println(strings.HasPrefix(picture, "<svg"))
	// Output:
	// bags;
	// π title (σ price < 10 (book))
	//  <nil>
	// true
}
