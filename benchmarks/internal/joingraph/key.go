package joingraph

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/zeebo/xxh3"

	"github.com/rellab-db/rellab/algebra"
	"github.com/rellab-db/rellab/catalog"
	"github.com/rellab-db/rellab/internal/slice"
	"github.com/rellab-db/rellab/vector"
)

// Key is a hash of 128 bits, which stands for a sub-plan or a part of one.
type Key [2]uint64

// KeyOf returns the key of a text.
func KeyOf(text string) Key { return keyFrom(xxh3.HashString128(text)) }

func keyFrom(hash xxh3.Uint128) Key { return Key{hash.Hi, hash.Lo} }

// Plus combines two keys. It is commutative and associative, so a sum identifies a set.
func (k Key) Plus(other Key) Key { return Key{k[0] + other[0], k[1] + other[1]} }

// mixed hashes a key again, so that a sum that contains it cannot be confused with one that contains its parts.
func (k Key) mixed(seed uint64) Key {
	var bytes [16]byte
	binary.LittleEndian.PutUint64(bytes[:], k[0])
	binary.LittleEndian.PutUint64(bytes[8:], k[1])
	return keyFrom(xxh3.Hash128Seed(bytes[:], seed))
}

func (k Key) String() string { return fmt.Sprintf("%016x%016x", k[0], k[1]) }

// Namer makes graphs, and gives their parts keys. It belongs to one goroutine. The zero Namer is ready.
type Namer struct {
	tables      map[*catalog.Table]Key
	inputs      map[algebra.Rel]Key
	expressions map[algebra.Expr]Key
}

// Fingerprint reads a table and returns the key of its rows, on which the keys of its sub-plans then depend.
// A table with no fingerprint is known by its name alone.
func (n *Namer) Fingerprint(ctx context.Context, table *catalog.Table) (_ Key, err error) {
	if key, known := n.tables[table]; known {
		return key, nil
	}
	var request catalog.Request
	hashes := make([]*xxh3.Hasher, len(table.Columns))
	for i := range table.Columns {
		request.Columns = append(request.Columns, i)
		hashes[i] = xxh3.New()
	}
	reader, err := table.Source.Open(ctx, request)
	if err != nil {
		return Key{}, err
	}
	var bytes []byte
	for part := 0; part < reader.Parts() && err == nil; part++ {
		err = reader.Read(ctx, part, func(chunk *vector.Chunk) error {
			for i, column := range chunk.Columns {
				bytes = bytes[:0]
				for row := range chunk.Len {
					bytes = column.AppendKey(bytes, row)
				}
				_, _ = hashes[i].Write(bytes) // A hash takes any bytes.
			}
			return ctx.Err()
		})
	}
	if err := errors.Join(err, reader.Close()); err != nil {
		return Key{}, err
	}
	key := KeyOf(fmt.Sprint(slice.Map(table.Columns, definitionOf)))
	for _, hash := range hashes {
		key = key.Plus(keyFrom(hash.Sum128())).mixed(0)
	}
	return remember(&n.tables, table, func() Key { return key }), nil
}

// definitionOf returns what a fingerprint has of a column. Stored runs are compared by their fingerprints, so the text must stay as it is.
func definitionOf(c catalog.Column) string {
	text := fmt.Sprintf("{%s %v %v}", c.Name, c.Type, c.NotNull)
	if c.Order != nil {
		text += fmt.Sprint(*c.Order)
	}
	return text
}

// Forget lets go of the plans that were seen. Fingerprints stay.
func (n *Namer) Forget() { n.inputs, n.expressions = nil, nil }

func remember[K comparable](known *map[K]Key, thing K, compute func() Key) Key {
	key, ok := (*known)[thing]
	if !ok {
		key = compute()
		if *known == nil {
			*known = make(map[K]Key)
		}
		(*known)[thing] = key
	}
	return key
}

func (n *Namer) input(r algebra.Rel) Key {
	return remember(&n.inputs, r, func() Key {
		if scan, ok := r.(*algebra.Scan); ok {
			return n.tables[scan.Table].Plus(KeyOf(scan.Table.Name + "\x00" + scan.Alias)).mixed(0)
		}
		// The text of a plan leaves out the types of its constants, and the rows of a long list.
		key := KeyOf(algebra.Format(r))
		algebra.WalkAll(r, func(r algebra.Rel) {
			if algebra.Is[*algebra.Scan](r) {
				key = key.Plus(n.input(r)).mixed(0)
			}
			algebra.VisitExprs(r, func(e algebra.Expr) { key = key.Plus(n.expression(e)).mixed(0) })
		})
		return key
	})
}

func (n *Namer) expression(e algebra.Expr) Key {
	return remember(&n.expressions, e, func() Key { return KeyOf(e.Type().String() + e.String()) })
}
