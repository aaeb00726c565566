package rellab_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/rellab-db/rellab"
	"github.com/rellab-db/rellab/algebra"
)

const threeTables = "SELECT * FROM products p, orders o, shipments s WHERE p.productId = o.productId AND o.orderId = s.orderId AND name = 'Beer'"

func ExampleDB_JoinOrders() {
	db := library()
	orders := check(db.JoinOrders(ctx, db.SQL(threeTables), rellab.JoinOrderOptions{CostModel: "cout"}))
	fmt.Printf("%d orders, from %.0f to %.0f\n", len(orders.Orders), orders.Orders[0].Cost, orders.Orders[len(orders.Orders)-1].Cost)
	for _, subset := range orders.Tables[0].Subsets {
		fmt.Printf("%s %.0f\n", subset.Tables, subset.Plans[0].Cost)
	}
	// Output:
	// 8 orders, from 8 to 12
	// [p] 0
	// [o] 0
	// [s] 0
	// [p o] 4
	// [o s] 8
	// [p o s] 8
}

func TestJoinOrdersDifferAndExplainTheirCosts(t *testing.T) {
	db := library()
	from, where := []string{"book b0"}, []string{"TRUE"}
	for i := 1; i <= 14; i++ {
		from, where = append(from, fmt.Sprint("book b", i)), append(where, fmt.Sprintf("b%d.author_id = b%d.id", i-1, i))
	}
	for query, count := range map[string]int{
		threeTables: 8, "TABLE book": 1,
		"SELECT b0.title FROM " + strings.Join(from, ", ") + " WHERE " + strings.Join(where, " AND "): 50,
	} {
		for _, model := range []string{"", "textbook"} {
			orders, seen := check(db.JoinOrders(ctx, db.SQL(query), rellab.JoinOrderOptions{CostModel: model})), map[string]bool{}
			for i, order := range orders.Orders {
				sum := 0.0
				algebra.Walk(order.Plan, func(r algebra.Rel) {
					c := orders.CostOf(r)
					sum += c.Own
					if isJoin := algebra.Is[*algebra.Join](r); isJoin != (c.Build != nil) || isJoin && c.Method == "" {
						t.Errorf("%s: %+v", order.Tree, c)
					}
				})
				if seen[order.Tree] || math.Abs(sum-order.Cost) > 1e-6*order.Cost || i > 0 && order.Cost < orders.Orders[i-1].Cost {
					t.Errorf("%q, order %d: %s costs %g, and its operators %g", model, i, order.Tree, order.Cost, sum)
				}
				seen[order.Tree] = true
			}
			if len(seen) != count {
				t.Errorf("%q: %d orders of %s, want %d", model, len(seen), query, count)
			}
		}
	}
	if _, err := db.JoinOrders(ctx, db.SQL(threeTables), rellab.JoinOrderOptions{CostModel: "pages"}); err == nil {
		t.Error("an unknown cost model is taken")
	}
}
