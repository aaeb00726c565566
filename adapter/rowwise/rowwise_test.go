package rowwise_test

import (
	"context"
	"database/sql"
	"math/big"
	"strings"
	"testing"
	"time"

	"github.com/rellab-db/rellab"
	"github.com/rellab-db/rellab/adapter/rowwise"
	"github.com/rellab-db/rellab/catalog"
	"github.com/rellab-db/rellab/internal/testing/testrows"
	"github.com/rellab-db/rellab/vector"
)

func TestCellsKeepTheirValueOrFail(t *testing.T) {
	for _, c := range []struct {
		typ  vector.Type
		cell any
		want string
	}{
		{vector.Integer, 7, "7"},
		{vector.Integer, "7.00", "7"},
		{vector.Integer, 7.5, "error"},
		{vector.Integer, int64(1) << 40, "error"},
		{vector.Decimal(5, 2), 1.25, "1.25"},
		{vector.Decimal(5, 2), "1.255", "error"},
		{vector.Decimal(5, 2), "1.255e-1", "error"},
		{vector.Decimal(5, 2), "125e-2", "1.25"},
		{vector.Boolean, int64(1), "true"},
		{vector.Text, []byte{0xff}, "error"},
		{vector.Date, time.Date(2020, 2, 29, 0, 0, 0, 0, time.UTC), "2020-02-29"},
		{vector.Interval, time.Minute, "00:01:00"},
		{vector.Double, nil, "NULL"},
		{vector.Text, new("Emma"), "Emma"},
		{vector.Text, (*string)(nil), "NULL"},
		{vector.Text, sql.NullString{String: "Emma", Valid: true}, "Emma"},
		{vector.Text, sql.NullString{}, "NULL"},
		{vector.Text, (*sql.NullString)(nil), "NULL"},
		{vector.Date, new(time.Date(2020, 2, 29, 0, 0, 0, 0, time.UTC)), "2020-02-29"},
		{vector.BigInt, big.NewInt(12), "12"},
	} {
		value, err := rowwise.Value(c.typ, c.cell)
		if (err != nil) != (c.want == "error") || err == nil && value.String() != c.want {
			t.Errorf("%v as %s: %v, %v", c.cell, c.typ, value, err)
		}
	}
}

func TestErrorsNameThePlace(t *testing.T) {
	db, _ := rellab.Open()
	columns := []catalog.Column{{Name: "n", Type: vector.Integer, NotNull: true}}
	table := rowwise.Table("t", columns, func(_ context.Context, _ catalog.Request, out *rowwise.Writer) (err error) {
		for i := 0; i < 5000 && err == nil; i++ {
			err = out.Add(i)
		}
		if err != nil {
			return err
		}
		return out.Add(nil)
	})
	table.Source = rowwise.Counted(table.Source, 5001)
	if err := db.RegisterTable(table); err != nil {
		t.Fatal(err)
	}
	if _, _, err := testrows.Of(t.Context(), db, "SELECT sum(n) FROM t"); err == nil || !strings.Contains(err.Error(), "table t, row 5001, column n: NULL") {
		t.Error(err)
	}
}
