package structs_test

import (
	"database/sql"
	"math"
	"reflect"
	"testing"
	"time"

	"github.com/rellab-db/rellab/adapter/structs"
	at "github.com/rellab-db/rellab/internal/testing/adaptertest"
	"github.com/rellab-db/rellab/vector"
)

type keyed struct{ AuthorID int }

type book struct {
	keyed
	HTMLTitle string
	Born      time.Time `rellab:"birth,date"`
	Pages     *int16
	Price     sql.Null[float64]
	Serial    uint64 `db:"isbn"`
	Tags      []string
	Shelf     *struct{ Row sql.NullInt32 }
	Loan      time.Duration
	Skipped   chan int `rellab:"-"`
}

func decode[T any](fields []vector.Field, chunks ...*vector.Chunk) (rows []T, err error) {
	decoder, err := structs.NewDecoder[T](fields)
	for i := 0; i < len(chunks) && err == nil; i++ {
		rows, err = decoder.Append(rows, chunks[i])
	}
	return rows, err
}

func TestRoundTrip(t *testing.T) {
	var books []book
	for i := range vector.BatchSize + 2 {
		b := book{keyed: keyed{i}, Born: time.Date(1802, 2, 26, 0, 0, 0, 0, time.UTC), Tags: []string{}}
		if i%2 == 1 {
			b.HTMLTitle, b.Pages, b.Serial, b.Tags, b.Loan = "Emma", new(int16(300)), math.MaxUint64, []string{"a", ""}, 50*time.Hour
			b.Price, b.Shelf = sql.Null[float64]{V: 1.5, Valid: true}, new(struct{ Row sql.NullInt32 })
		}
		books = append(books, b)
	}
	fields, chunks, err := structs.Encode(books)
	at.Must(t, err)
	at.Equal(t, at.Header(fields[:6]), "author_id BIGINT|html_title TEXT|birth DATE|pages SMALLINT|price DOUBLE|isbn DECIMAL(20,0)\n")
	got, err := decode[book](fields, chunks...)
	at.Must(t, err)
	if !reflect.DeepEqual(got, books) {
		t.Errorf("got %+v, want %+v", got[:2], books[:2])
	}
}

func TestMisfitsAreRefused(t *testing.T) {
	type node struct{ Next *node }
	for message, slice := range map[string]any{
		"contains itself": []node{}, "slice of structs": []int{}, "not <nil>": nil,
		"element 0 is nil": []*book{nil}, "no SQL type": []struct{ M map[int]int }{},
	} {
		_, _, err := structs.Encode(slice)
		at.Fails(t, err, message)
	}
	fields := []vector.Field{{Name: "AUTHORID", Type: vector.Decimal(30, 2)}}
	for cell, message := range map[string]string{"NULL": "use a pointer", "1.50": "1.50 does not fit int", "1e20": "does not fit"} {
		_, err := decode[keyed](fields, at.Chunk(t, fields, "1", cell))
		at.Fails(t, err, "row 2", "AUTHORID", message)
	}
	_, err := decode[struct{ Other int }](fields)
	at.Fails(t, err, `no field for column "AUTHORID"`)
	_, err = decode[bool](fields)
	at.Fails(t, err, "cannot be stored in bool")
	texts, err := decode[string](fields, at.Chunk(t, fields, "1.5"))
	at.Must(t, err)
	at.Equal(t, texts[0], "1.50")
}
