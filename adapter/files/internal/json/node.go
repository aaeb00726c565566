package json

// A kind is one of JSON's kinds of value, or a set of them.
type kind uint8

const (
	null    kind = 0
	boolean kind = 1 << iota
	number
	text
	array
	object
	// nonFinite is NaN or an infinity, which JSON lacks but Python writes.
	nonFinite
)

// A node is a JSON value. Unlike a Go map, it keeps the order of an object's keys.
type node struct {
	kind  kind
	key   string // in the object that has this node
	text  string // of a boolean, a number or a string
	items []node
	// size is the number of bytes of an array or an object in the file.
	size int64
}

func (n node) isNested() bool { return n.kind == array || n.kind == object }

// field returns the value under a key, or null.
func (n node) field(key string) node {
	for _, item := range n.items {
		if n.kind == object && item.key == key {
			return item
		}
	}
	return node{}
}

// holdsOnly reports whether n has items, and each is of the given kinds or null.
func (n node) holdsOnly(kinds kind) bool {
	var found kind
	for _, item := range n.items {
		found |= item.kind
	}
	return found != 0 && found&^kinds == 0
}

// spelling returns a node as JSON.
func (n node) spelling() []byte {
	w := NewWriter(nil, nil, Lines)
	n.write(w)
	return w.buffer.Bytes()
}

func (n node) write(w *Writer) {
	switch n.kind {
	case null:
		w.buffer.WriteString("null")
	case text:
		w.text(n.text)
	case array, object:
		brackets := "[]"
		if n.kind == object {
			brackets = "{}"
		}
		w.buffer.WriteByte(brackets[0])
		for i, item := range n.items {
			w.comma(i)
			if n.kind == object {
				w.text(item.key)
				w.buffer.WriteByte(':')
			}
			item.write(w)
		}
		w.buffer.WriteByte(brackets[1])
	default:
		w.buffer.WriteString(n.text)
	}
}
