package rellab_test

import (
	"context"
	"fmt"
	"log"

	"github.com/rellab-db/rellab"
)

func ExampleDB_Combine() {
	ctx := context.Background()
	open := func(script string) *rellab.DB {
		db, err := rellab.Open()
		if err == nil {
			_, err = db.Exec(ctx, script)
		}
		if err != nil {
			log.Fatal(err)
		}
		return db
	}
	course := open("CREATE TABLE a AS SELECT 1 AS x; CREATE TABLE b AS SELECT 20 AS y; CREATE VIEW total AS SELECT x + y FROM a, b")
	both, err := course.Combine(ctx, course, open("CREATE TABLE b AS SELECT 300 AS y"))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(rellab.Collect[int](ctx, both, both.SQL("TABLE total")))
	fmt.Println(rellab.Collect[int](ctx, course, course.SQL("TABLE total")))
	_, err = both.Exec(ctx, "DELETE FROM a")
	fmt.Println(err)
	// Output:
	// [301] <nil>
	// [21] <nil>
	// the tables of a combined DB belong to others, and cannot be changed through it
}
